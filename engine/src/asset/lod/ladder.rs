//! Making many candidate levels, measuring them, and keeping those that are worth their place.

use rayon::prelude::*;

use super::baked::Baker;
use super::bounds::morph_limits;
use super::measure::{Gauge, distances};
use super::posing::Frame;
use super::probe::spots::thinned;
use super::repertoire::Repertoire;
use super::rig::Rig;
use super::study::{Study, Surface};
use super::{Geometry, Level, MAX_LODS, PipelineKey, lineage, textured, thin};
use crate::model::Model;
use crate::{Cancelled, Progress};

/// A model with more triangles is first brought down to this many, and the rest is made from that level.
const STUDIED_FACES: usize = 48_000;
/// Fewer triangles than this are not worth much error.
const ALREADY_COARSE: usize = 20;
/// Each textured level's share of the triangles of the one before.
const TEXTURED_STEP: f32 = 0.55;
/// The estimated error, in unit space, past which textured levels cannot compete.
const TEXTURED_LIMIT: f32 = 0.03;
/// What poses and points that were not tried may add to a measured error.
const MARGIN: f32 = 1.15;
/// No spot lies on the edge of a cut-out, so it may be about half their spacing farther than was measured.
const CUT_EDGE: f32 = 0.005;
/// The share of a textured level's estimated error that fewer bones, and again fewer morphs, may add.
const THINNING: f32 = 0.25;

/// Baked levels are opaque, so a model that is translucent over more of its area than this has none.
const MOST_TRANSLUCENT: f32 = 0.33;

const BAKED: PipelineKey = PipelineKey::PLAIN;

struct Workshop<'a> {
    model: &'a Model,
    pipeline_keys: &'a [PipelineKey],
    rig: &'a Rig,
    poses: Repertoire,
    morph_limits: Vec<f32>,
}

/// Adds the coarser levels to a `geometry` that has the exact one.
pub(super) fn add_levels(model: &Model, geometry: &mut Geometry, progress: &Progress) -> Result<(), Cancelled> {
    let Some((rig, exact)) = Rig::new(model, geometry) else { return Ok(()) };
    if exact.face_count() <= ALREADY_COARSE {
        return Ok(());
    }
    let Some(poses) = Repertoire::new(model, &rig, &exact) else { return Ok(()) };
    let mut pipeline_keys = geometry.pipeline_keys.clone();
    if !pipeline_keys.contains(&BAKED) {
        pipeline_keys.push(BAKED);
    }
    let shop = Workshop { model, pipeline_keys: &pipeline_keys, rig: &rig, poses, morph_limits: morph_limits(model) };
    let mut levels = shop.reduce(&exact, &progress.stage(0.0, 0.2))?;
    let coarser = shop.candidates(levels.last().unwrap_or(&exact), &progress.stage(0.2, 1.0))?;
    levels.extend(coarser);
    let levels = choose(levels, &exact, geometry.levels[0].vertices.len());
    if levels.iter().any(|level| level.indices.len() > geometry.pipeline_keys.len()) {
        geometry.pipeline_keys.push(BAKED);
        geometry.levels[0].indices.push(Vec::new());
    }
    for level in &levels {
        rig.publish(level, geometry);
    }
    progress.report(1.0)
}

impl Workshop<'_> {
    fn simplify(&self, level: &Level, share: f32) -> Option<Level> {
        let frames = self.poses.extreme.get(1..).unwrap_or_default();
        let frames = &frames[..frames.len().min(textured::MOTION_POSES)];
        let simpler = textured::simplify(level, (level.face_count() as f32 * share) as usize, frames);
        (1..level.face_count() * 9 / 10).contains(&simpler.face_count()).then_some(simpler)
    }

    /// Measured levels from a large `exact` down to one that is small enough to study. None for a small one.
    fn reduce(&self, exact: &Level, progress: &Progress) -> Result<Vec<Level>, Cancelled> {
        let mut levels: Vec<Level> = Vec::new();
        while let Some(above) = Some(levels.last().unwrap_or(exact)).filter(|above| above.face_count() > STUDIED_FACES)
        {
            progress.report(0.5 - 0.5 * above.face_count() as f32 / exact.face_count() as f32)?;
            let share = if above.face_count() > 4 * STUDIED_FACES { 0.25 } else { TEXTURED_STEP };
            let Some(level) = self.simplify(above, share) else { break };
            levels.push(level);
        }
        if !levels.is_empty() {
            let frames = &self.poses.extreme[..(4_000_000 / exact.face_count()).max(3).min(self.poses.extreme.len())];
            measure(&Gauge::all_over(exact, 16_384), 0.0, &mut levels, frames, &progress.stage(0.5, 1.0))?;
        }
        Ok(levels)
    }

    /// Measured levels, textured and baked, that are coarser than `source`.
    fn candidates(&self, source: &Level, progress: &Progress) -> Result<Vec<Level>, Cancelled> {
        let surface = Surface::new(self.model, self.pipeline_keys, source);
        let study = Study::new(&surface, &self.poses, &progress.stage(0.0, 0.15))?;
        let making = progress.stage(0.15, 0.8);
        let has_holes = self.pipeline_keys.iter().any(|pipeline_key| pipeline_key.alpha_cutoff.is_some());
        let baker =
            Baker { study: &study, rig: self.rig, poses: &self.poses, morph_limits: &self.morph_limits, has_holes };
        let bake = || match surface.translucent_share() > MOST_TRANSLUCENT {
            true => Ok(Vec::new()),
            false => baker.levels(&surface, &making),
        };
        let (textured, baked) = rayon::join(|| self.textured(source, &study, &making.stage(0.0, 0.0)), bake);
        let (mut levels, mut baked) = (textured?, baked?);
        baked.retain(|level| level.face_count() > 0);
        let slot = self.pipeline_keys.iter().position(|pipeline_key| *pipeline_key == BAKED).unwrap_or(0);
        let (first_baked, mut floors) = (levels.len(), Vec::new());
        for mut level in baked {
            floors.push(level.error);
            level.merged = true;
            lineage::trace(&mut level, &surface, &study);
            level.indices.splice(..0, vec![Vec::new(); slot]);
            levels.push(level);
        }
        let seen = Gauge::new(source, thinned(&study.seen, 6144));
        measure(&seen, source.error, &mut levels, &self.poses.extreme, &progress.stage(0.8, 1.0))?;
        let unsure = if has_holes { CUT_EDGE } else { 0.0 };
        for (level, floor) in levels[first_baked..].iter_mut().zip(floors) {
            level.error = (level.error + unsure).max(floor);
        }
        Ok(levels)
    }

    fn textured(&self, source: &Level, study: &Study, progress: &Progress) -> Result<Vec<Level>, Cancelled> {
        let area = |level: &Level| textured::covered_area(level, &self.poses.typical, &study.sights);
        let wanted = area(source).max(1.0);
        let mut levels: Vec<Level> = Vec::new();
        while let Some(mut level) = self.simplify(levels.last().unwrap_or(source), TEXTURED_STEP) {
            progress.report(0.0)?;
            if level.error > TEXTURED_LIMIT || (textured::inflate(&mut level, wanted, area) - 1.0).abs() > 0.03 {
                break;
            }
            levels.push(level);
        }
        Ok(levels.par_iter().map(|level| self.thinned(level, THINNING * level.error)).collect())
    }

    fn thinned(&self, level: &Level, tolerance: f32) -> Level {
        let mut pulls: Vec<_> = level.vertices.iter().map(|vertex| level.influences_of(vertex).to_vec()).collect();
        thin::influences(self.rig, &self.poses.extreme, &level.points(), &mut pulls, tolerance);
        let mut thinned = Level { indices: level.indices.clone(), ..Level::default() };
        for (vertex, pulls) in level.vertices.iter().zip(pulls) {
            thinned.push(vertex.clone(), &pulls, &thin::morphs(level.morphs_of(vertex), &self.morph_limits, tolerance));
        }
        thinned
    }
}

/// Sets each level's error: its distance from `source`, which is itself `source_error` from the exact surface.
fn measure(
    source: &Gauge,
    source_error: f32,
    levels: &mut [Level],
    frames: &[Frame],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let gauges: Vec<_> = levels.par_iter().map(|level| Gauge::all_over(level, 1024)).collect();
    let distances = distances(source, &gauges, frames, progress)?;
    levels
        .iter_mut()
        .zip(distances)
        .for_each(|(level, distance)| level.error = source_error + (distance * MARGIN).max(1e-6));
    Ok(())
}

/// The levels that no other beats in both error and size, from fine to coarse, thinned out to fit [`MAX_LODS`].
fn choose(mut levels: Vec<Level>, exact: &Level, exact_vertices: usize) -> Vec<Level> {
    levels.sort_by(|a, b| a.error.total_cmp(&b.error).then(a.face_count().cmp(&b.face_count())));
    let mut last = (exact.face_count(), exact_vertices.min(exact.vertices.len()));
    levels.retain(|level| {
        let size = (level.face_count(), level.vertices.len());
        // A few triangles less are no gain on a character that is under two pixels across.
        let limit = if last.0 <= ALREADY_COARSE { 0.5 } else { f32::MAX };
        let worthwhile = level.error < limit && 10 * size.0 <= 9 * last.0 && size.1 < last.1;
        last = if worthwhile { size } else { last };
        worthwhile
    });
    while levels.len() >= MAX_LODS {
        // Without a level, the one before it is drawn until the one after it will do. Far
        // characters outnumber near ones.
        let waste = |index: usize| {
            let before = index.checked_sub(1).map_or(exact, |before| &levels[before]);
            let span = (levels[index + 1].error / levels[index].error).ln();
            (before.face_count() as f32 / levels[index].face_count() as f32).ln() * span * levels[index].error.sqrt()
        };
        let least = (0..levels.len() - 1).min_by(|&a, &b| waste(a).total_cmp(&waste(b))).unwrap_or(0);
        levels.remove(least);
    }
    levels
}
