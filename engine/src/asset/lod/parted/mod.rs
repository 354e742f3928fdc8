//! Per-part LODs, in which each part keeps triangles of its own, so that any character can hide any of them.
//!
//! Each part is simplified by itself (`part`). A level takes, for each part, its cheapest version that is within one error, and
//! leaves out the parts that are smaller than that. Parts that were fitted apart poke through each other and part at their
//! borders, so each is then grown or shrunk until it shows as much as it should in sample outfits (`balance`).
//!
//! A level's error is the largest of its parts', each measured as if no other covered it. So it holds for any set of them.
//! The coarsest levels are the same for all builds (`resizing`).

mod balance;
mod part;
mod resizing;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use self::balance::{Balance, Balanced};
use self::part::PartLods;
use self::resizing::Resizing;
use super::Lod;
use super::candidates::Simplifier;
use super::textured::Borders;
use crate::{Cancelled, Progress};

/// The error of the finest level that is tried, in unit space, the ratio from each to the next, and how many there are.
const FIRST_ERROR: f32 = 0.0015;
const ERROR_RATIO: f32 = 1.35;
const LEVELS: i32 = 20;
/// The parts that a level leaves out show no more than this share of a character.
const MAX_DROPPED_SHARE: f32 = 0.04;
/// A level whose area is off gets a finer version of the part that is most to blame so many times, before it is given up.
const MAX_REFINEMENTS: usize = 3;

/// For each part, the index of one of its versions, or `None` if it is left out.
type Selection = Vec<Option<usize>>;

/// One level before its parts are joined.
struct Level {
    /// For each part. One that is left out has no triangles.
    pieces: Vec<Lod>,
    /// For each, whether it has moved since its error was measured.
    has_moved: Vec<bool>,
}

/// Measured per-part LODs in unit space, to choose a chain from.
pub(super) fn lods(
    simplifier: &Simplifier,
    exact: &Lod,
    authored: &[Lod],
    progress: &Progress,
) -> Result<Vec<Lod>, Cancelled> {
    let borders = Borders::between_parts(exact);
    let (pieces, done) = (part::split(exact), AtomicUsize::new(1));
    let authored: Vec<_> = authored.iter().filter(|lod| !lod.merged).map(part::split).collect();
    let (count, silent) = (pieces.len(), progress.stage(0.0, 0.0));
    let simplify = |(number, piece): (u8, Lod)| {
        let authored = authored.iter().filter_map(|pieces| pieces.get(&number).cloned()).collect();
        let part = PartLods::new(simplifier, piece, authored, exact.face_count(), &borders, &silent)?;
        progress.report(0.8 * done.fetch_add(1, Relaxed) as f32 / count as f32)?;
        Ok(part)
    };
    let parts: Vec<_> =
        Vec::from_iter(pieces).into_par_iter().with_max_len(1).map(simplify).collect::<Result<_, _>>()?;
    let balance = Balance::new(simplifier, &parts);

    let errors = (0..LEVELS).map(|level| FIRST_ERROR * ERROR_RATIO.powi(level));
    let mut selections: Vec<_> = errors.map(|error| select(&parts, &balance, error)).collect();
    let mut last_faces = exact.face_count();
    selections.retain(|selection| {
        let faces = parts.iter().zip(selection).filter_map(|(part, &at)| Some(part.version(at?).face_count())).sum();
        let is_worthwhile = faces > 0 && 10 * faces <= 9 * last_faces;
        last_faces = if is_worthwhile { faces } else { last_faces };
        is_worthwhile
    });
    let level = |selection: &Selection| balanced_level(&parts, &balance, selection.clone(), &borders, &silent);
    let levels: Vec<_> = selections.par_iter().with_max_len(1).map(level).collect::<Result<_, Cancelled>>()?;
    let mut levels: Vec<_> = levels.into_iter().flatten().collect();
    progress.report(0.9)?;
    measure_again(simplifier, &parts, &mut levels, &silent)?;
    let resizing = (simplifier.model.builds().len() > 1).then(|| Resizing::new(simplifier));
    let finish = |Level { pieces, .. }| {
        let resized_error = resizing.as_ref().and_then(|resizing| resizing.error_of(&pieces));
        let lod = part::join(&parts, pieces);
        Lod { error: resized_error.unwrap_or(lod.error), is_resized: resized_error.is_some(), ..lod }
    };
    Ok(levels.into_par_iter().map(finish).collect())
}

/// The cheapest version of each part that is within `error`.
fn select(parts: &[PartLods], balance: &Balance, error: f32) -> Selection {
    let mut selection: Selection = parts.iter().map(|part| Some(part.cheapest_within(error))).collect();
    let mut specks: Vec<_> = (0..parts.len()).filter(|&index| parts[index].speck_size <= error).collect();
    specks.sort_by(|&a, &b| balance.share_when_shown(a).total_cmp(&balance.share_when_shown(b)));
    let mut dropped = 0.0;
    for index in specks {
        dropped += balance.share_when_shown(index);
        if dropped <= MAX_DROPPED_SHARE {
            selection[index] = None;
        }
    }
    selection
}

/// `None` if its area cannot be made right.
fn balanced_level(
    parts: &[PartLods],
    balance: &Balance,
    mut selection: Selection,
    borders: &Borders,
    progress: &Progress,
) -> Result<Option<Level>, Cancelled> {
    let piece = |(part, &at): (&PartLods, &Option<usize>)| match at {
        Some(at) => part.version(at).clone(),
        None => Lod { error: part.speck_size, ..Lod::default() },
    };
    for _ in 0..=MAX_REFINEMENTS {
        let mut pieces: Vec<_> = parts.iter().zip(&selection).map(piece).collect();
        // The exact version of a part, and one that an artist has made, stay as they are.
        let may_move: Vec<_> =
            pieces.iter().zip(&selection).map(|(it, &at)| at != Some(0) && !it.is_authored).collect();
        let blame = match balance.correct(&mut pieces, &may_move, borders, progress)? {
            Balanced::Right(has_moved) => return Ok(Some(Level { pieces, has_moved })),
            Balanced::Wrong(blame) => blame,
        };
        let finer =
            (0..parts.len()).filter_map(|part| Some((part, parts[part].finer_than(pieces[part].face_count())?)));
        let Some((part, version)) = finer.max_by(|a, b| blame[a.0].total_cmp(&blame[b.0])) else { break };
        selection[part] = Some(version);
    }
    Ok(None)
}

/// Raises the errors of the pieces that have moved, where they have grown.
fn measure_again(
    simplifier: &Simplifier,
    parts: &[PartLods],
    levels: &mut [Level],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let errors_of = |(index, part): (usize, &PartLods)| {
        let moved = levels.iter().filter(|level| level.has_moved[index]);
        part.errors_of(simplifier, moved.map(|level| level.pieces[index].clone()).collect(), progress)
    };
    let errors: Vec<_> = parts.par_iter().enumerate().map(errors_of).collect::<Result<_, _>>()?;
    for (index, errors) in errors.into_iter().enumerate() {
        for (level, error) in levels.iter_mut().filter(|level| level.has_moved[index]).zip(errors) {
            level.pieces[index].error = level.pieces[index].error.max(error);
        }
    }
    Ok(())
}
