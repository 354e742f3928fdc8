//! Builds the LOD chains: makes many candidates, and keeps those that save enough for their error.

use super::bounds::morph_limits;
use super::candidates::{BAKED, MAX_TRANSLUCENT_SHARE, Simplifier, Subject};
use super::rig::{Chain, Rig};
use super::sample_poses::SamplePoses;
use super::surface::Surface;
use super::{Geometry, Lod, MAX_LODS, authored, exact, parted};
use crate::model::Model;
use crate::{Cancelled, Progress};

/// A mesh with no more triangles than this gains little from a coarser LOD.
const COARSE_FACES: usize = 20;

/// Adds the coarser LODs to a `geometry` that has the exact one.
pub(super) fn add_lods(model: &Model, geometry: &mut Geometry, progress: &Progress) -> Result<(), Cancelled> {
    let levels = exact::merge_authored(model, geometry, &progress.stage(0.0, 0.0))?;
    let Some((mut rig, exact)) = Rig::new(model, geometry) else { return Ok(()) };
    if exact.face_count() <= COARSE_FACES {
        return Ok(());
    }
    let levels = levels.into_iter().map(|level| rig.add_authored(model, geometry, &level));
    let levels: Vec<_> = levels.filter(authored::can_be_measured).collect();
    let Some(poses) = SamplePoses::new(model, &rig, &exact) else { return Ok(()) };
    let mut pipeline_keys = geometry.pipeline_keys.clone();
    if !pipeline_keys.contains(&BAKED) {
        pipeline_keys.push(BAKED);
    }
    let bakes = Surface::new(model, &pipeline_keys, &exact).translucent_share() <= MAX_TRANSLUCENT_SHARE;
    let simplifier =
        Simplifier { model, pipeline_keys: &pipeline_keys, rig: &rig, poses, morph_limits: morph_limits(model), bakes };
    let exact_vertices = geometry.lods[0].vertices.len().min(exact.vertices.len());
    let parted_chain = |progress: &Progress| {
        let lods = parted::lods(&simplifier, &exact, &levels, progress)?;
        Ok(select_chain(lods, &exact, exact_vertices, MAX_LODS - 1))
    };
    let whole_chain = |progress: &Progress| whole_chain(&simplifier, &exact, exact_vertices, levels.clone(), progress);
    let (main, parted) = match model.parts().len() {
        _ if model.wardrobe().is_some() => (parted_chain(progress), Ok(Vec::new())),
        1 => (whole_chain(progress), Ok(Vec::new())),
        _ => rayon::join(|| whole_chain(&progress.stage(0.0, 0.95)), || parted_chain(&progress.stage(0.0, 0.0))),
    };
    let (main, parted) = (main?, parted?);
    if main.iter().chain(&parted).any(|lod| lod.indices.len() > geometry.pipeline_keys.len()) {
        geometry.pipeline_keys.push(BAKED);
        geometry.lods[0].indices.push(Vec::new());
    }
    main.iter().for_each(|lod| rig.add_to_geometry(lod, geometry, Chain::Main));
    parted.iter().for_each(|lod| rig.add_to_geometry(lod, geometry, Chain::Parted));
    progress.report(1.0)
}

/// The LODs of the model as one mesh: the `authored` ones that can be used, and then generated ones.
fn whole_chain(
    simplifier: &Simplifier,
    exact: &Lod,
    exact_vertices: usize,
    mut authored: Vec<Lod>,
    progress: &Progress,
) -> Result<Vec<Lod>, Cancelled> {
    let candidates = simplifier.candidates(exact, Subject::WholeModel, progress)?;
    simplifier.measure(exact, Subject::WholeModel, &candidates, &mut authored, &progress.stage(1.0, 1.0))?;
    let mut lods = authored::usable(authored, exact, exact_vertices);
    let room = MAX_LODS - 1 - lods.len();
    lods.extend(match lods.last() {
        Some(last) => select_chain(authored::below(last, candidates.lods), last, last.vertices.len(), room),
        None => select_chain(candidates.lods, exact, exact_vertices, room),
    });
    Ok(lods)
}

/// The LODs that no other beats in both error and size, from fine to coarse, to follow `finer`. There are at most `room`.
fn select_chain(mut lods: Vec<Lod>, finer: &Lod, finer_vertices: usize, room: usize) -> Vec<Lod> {
    lods.sort_by(|a, b| a.error.total_cmp(&b.error).then(a.face_count().cmp(&b.face_count())));
    let mut last_faces = finer.face_count();
    let mut last_vertices = finer_vertices;
    lods.retain(|lod| {
        // A few triangles less are no gain on a character that is under two pixels across.
        let max_error = if last_faces <= COARSE_FACES { 0.5 } else { f32::MAX };
        let is_smaller = 10 * lod.face_count() <= 9 * last_faces && lod.vertices.len() < last_vertices;
        let is_worthwhile = lod.error < max_error && is_smaller;
        if is_worthwhile {
            last_faces = lod.face_count();
            last_vertices = lod.vertices.len();
        }
        is_worthwhile
    });
    while lods.len() > room {
        // Without an LOD, the finer one before it is drawn over its range of distances. The waste is weighted towards
        // the coarse end, since far characters outnumber near ones.
        let waste = |index: usize| {
            let before = index.checked_sub(1).map_or(finer, |before| &lods[before]);
            let span = (lods[index + 1].error / lods[index].error).ln();
            (before.face_count() as f32 / lods[index].face_count() as f32).ln() * span * lods[index].error.sqrt()
        };
        let least = (0..lods.len() - 1).min_by(|&a, &b| waste(a).total_cmp(&waste(b))).unwrap_or(0);
        lods.remove(least);
    }
    lods
}
