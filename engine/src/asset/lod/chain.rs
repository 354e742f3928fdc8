//! Builds the LOD chain: makes many candidates, measures their errors, and keeps those that save enough for their error.

use rayon::prelude::*;

use super::baked::Baker;
use super::bounds::morph_limits;
use super::measure::{SampledMesh, distances};
use super::posing::PalettePose;
use super::reference_views::ReferenceViews;
use super::rig::Rig;
use super::sample_poses::SamplePoses;
use super::surface::Surface;
use super::triangles::samples::subsample;
use super::{Geometry, Lod, MAX_LODS, PipelineKey, authored, exact, owners, prune, textured};
use crate::model::Model;
use crate::{Cancelled, Progress};

/// A model with more triangles is first simplified to this many, and the rest of the chain is made from that LOD.
const MAX_REFERENCE_FACES: usize = 48_000;
/// A mesh with no more triangles than this gains little from a coarser LOD.
const COARSE_FACES: usize = 20;
/// The share of its predecessor's triangles that each textured LOD keeps.
const TEXTURED_RATIO: f32 = 0.55;
/// The estimated error, in unit space, past which baked LODs do better than textured ones.
const MAX_TEXTURED_ERROR: f32 = 0.03;
/// A measured error is multiplied by this, to allow for the poses and the points that were not sampled.
const ERROR_MARGIN: f32 = 1.15;
/// An LOD is sampled at twice this many points. Its faces are large, and stray farthest in the middle, where they web over a gap.
const LOD_SAMPLES: usize = 4096;
/// No sample lies exactly on the edge of a cut-out, so that edge may be off by about half their spacing more than was
/// measured.
const CUTOUT_MARGIN: f32 = 0.005;
/// The share of a textured LOD's estimated error that pruning bones may add, and that pruning morph offsets may add again.
const PRUNING_SHARE: f32 = 0.25;

/// Baked LODs are opaque, so a model that is translucent over more of its area than this has none.
const MAX_TRANSLUCENT_SHARE: f32 = 0.33;

const BAKED: PipelineKey = PipelineKey::PLAIN;

/// What every candidate LOD of one model is made with.
struct ChainBuilder<'a> {
    model: &'a Model,
    pipeline_keys: &'a [PipelineKey],
    rig: &'a Rig,
    poses: SamplePoses,
    morph_limits: Vec<f32>,
}

/// Adds the coarser LODs to a `geometry` that has the exact one.
pub(super) fn add_lods(model: &Model, geometry: &mut Geometry, progress: &Progress) -> Result<(), Cancelled> {
    let levels = exact::merge_authored(model, geometry, &progress.stage(0.0, 0.0))?;
    let Some((mut rig, exact)) = Rig::new(model, geometry) else { return Ok(()) };
    if exact.face_count() <= COARSE_FACES {
        return Ok(());
    }
    let levels = levels.into_iter().map(|level| rig.add_authored(model, geometry, &level));
    let mut levels: Vec<_> = levels.filter(authored::can_be_measured).collect();
    let Some(poses) = SamplePoses::new(model, &rig, &exact) else { return Ok(()) };
    let mut pipeline_keys = geometry.pipeline_keys.clone();
    if !pipeline_keys.contains(&BAKED) {
        pipeline_keys.push(BAKED);
    }
    let builder =
        ChainBuilder { model, pipeline_keys: &pipeline_keys, rig: &rig, poses, morph_limits: morph_limits(model) };
    let mut lods = builder.reduce_large(&exact, &progress.stage(0.0, 0.2))?;
    let coarser = builder.candidates(lods.last().unwrap_or(&exact), &mut levels, &progress.stage(0.2, 1.0))?;
    lods.extend(coarser);
    let exact_vertices = geometry.lods[0].vertices.len().min(exact.vertices.len());
    let mut levels = authored::usable(levels, &exact, exact_vertices);
    let room = MAX_LODS - 1 - levels.len();
    let generated = match levels.last() {
        Some(last) => select_chain(authored::below(last, lods), last, last.vertices.len(), room),
        None => select_chain(lods, &exact, exact_vertices, room),
    };
    levels.extend(generated);
    let lods = levels;
    if lods.iter().any(|lod| lod.indices.len() > geometry.pipeline_keys.len()) {
        geometry.pipeline_keys.push(BAKED);
        geometry.lods[0].indices.push(Vec::new());
    }
    for lod in &lods {
        rig.add_to_geometry(lod, geometry);
    }
    progress.report(1.0)
}

impl ChainBuilder<'_> {
    /// A textured LOD with about `share` of the triangles of `lod`. `None` if less than a tenth of them can be removed.
    fn simplify(&self, lod: &Lod, share: f32) -> Option<Lod> {
        let frames = self.poses.extreme.get(1..).unwrap_or_default();
        let frames = &frames[..frames.len().min(textured::MOTION_POSES)];
        let simpler = textured::simplify(lod, (lod.face_count() as f32 * share) as usize, frames);
        (1..lod.face_count() * 9 / 10).contains(&simpler.face_count()).then_some(simpler)
    }

    /// Measured LODs from a large `exact` down to one that is small enough to render reference views of. Empty if
    /// `exact` is small enough already.
    fn reduce_large(&self, exact: &Lod, progress: &Progress) -> Result<Vec<Lod>, Cancelled> {
        let mut lods: Vec<Lod> = Vec::new();
        loop {
            let finer = lods.last().unwrap_or(exact);
            if finer.face_count() <= MAX_REFERENCE_FACES {
                break;
            }
            progress.report(0.5 - 0.5 * finer.face_count() as f32 / exact.face_count() as f32)?;
            let share = if finer.face_count() > 4 * MAX_REFERENCE_FACES { 0.25 } else { TEXTURED_RATIO };
            let Some(lod) = self.simplify(finer, share) else { break };
            lods.push(lod);
        }
        if !lods.is_empty() {
            let frames = &self.poses.extreme[..(4_000_000 / exact.face_count()).max(3).min(self.poses.extreme.len())];
            measure(&SampledMesh::of_whole(exact, 16_384), 0.0, &mut lods, frames, &progress.stage(0.5, 1.0))?;
        }
        Ok(lods)
    }

    /// Measured LODs, textured and baked, that are coarser than `source`. It measures the `authored` ones too.
    fn candidates(&self, source: &Lod, authored: &mut [Lod], progress: &Progress) -> Result<Vec<Lod>, Cancelled> {
        let surface = Surface::new(self.model, self.pipeline_keys, source);
        let reference_views = ReferenceViews::new(&surface, &self.poses, &progress.stage(0.0, 0.15))?;
        let baking = progress.stage(0.15, 0.8);
        let has_holes = self.pipeline_keys.iter().any(|pipeline_key| pipeline_key.alpha_cutoff.is_some());
        let baker = Baker {
            reference_views: &reference_views,
            rig: self.rig,
            poses: &self.poses,
            morph_limits: &self.morph_limits,
            has_holes,
        };
        let bake = || {
            if surface.translucent_share() > MAX_TRANSLUCENT_SHARE {
                Ok(Vec::new())
            } else {
                baker.lods(&surface, &baking)
            }
        };
        let (textured, baked) = rayon::join(|| self.textured(source, &reference_views, &baking.stage(0.0, 0.0)), bake);
        let (mut lods, mut baked) = (textured?, baked?);
        baked.retain(|lod| lod.face_count() > 0);
        let slot = self.pipeline_keys.iter().position(|pipeline_key| *pipeline_key == BAKED).unwrap_or(0);
        let (first_baked, mut min_errors) = (lods.len(), Vec::new());
        for mut lod in baked {
            min_errors.push(lod.error);
            lod.merged = true;
            owners::assign(&mut lod, &surface, &reference_views);
            // The baker gives one index list, which belongs at the position of its pipeline key.
            lod.indices.splice(..0, vec![Vec::new(); slot]);
            lods.push(lod);
        }
        let visible = SampledMesh::new(source, subsample(&reference_views.visible, 6144));
        measure(&visible, source.error, &mut lods, &self.poses.extreme, &progress.stage(0.8, 1.0))?;
        if !authored.is_empty() {
            measure(&visible, source.error, authored, &self.poses.extreme, &progress.stage(1.0, 1.0))?;
        }
        let cutout_margin = if has_holes { CUTOUT_MARGIN } else { 0.0 };
        for (lod, min_error) in lods[first_baked..].iter_mut().zip(min_errors) {
            lod.error = (lod.error + cutout_margin).max(min_error);
        }
        Ok(lods)
    }

    /// Ever coarser textured LODs, until their error is too large or their covered area cannot be restored.
    fn textured(
        &self,
        source: &Lod,
        reference_views: &ReferenceViews,
        progress: &Progress,
    ) -> Result<Vec<Lod>, Cancelled> {
        let area = |lod: &Lod| textured::covered_area(lod, &self.poses.typical, &reference_views.views);
        let wanted = area(source).max(1.0);
        let mut lods: Vec<Lod> = Vec::new();
        while let Some(mut lod) = self.simplify(lods.last().unwrap_or(source), TEXTURED_RATIO) {
            progress.report(0.0)?;
            if lod.error > MAX_TEXTURED_ERROR || (textured::inflate(&mut lod, wanted, area) - 1.0).abs() > 0.03 {
                break;
            }
            lods.push(lod);
        }
        Ok(lods.par_iter().map(|lod| self.pruned(lod, PRUNING_SHARE * lod.error)).collect())
    }

    /// A copy without the influences and the morph offsets that move it by less than `tolerance`.
    fn pruned(&self, lod: &Lod, tolerance: f32) -> Lod {
        let mut influences: Vec<_> = lod.vertices.iter().map(|vertex| lod.influences_of(vertex).to_vec()).collect();
        prune::influences(self.rig, &self.poses.extreme, &lod.points(), &mut influences, tolerance);
        let mut pruned = Lod { indices: lod.indices.clone(), ..Lod::default() };
        for (vertex, influences) in lod.vertices.iter().zip(influences) {
            pruned.push(
                vertex.clone(),
                &influences,
                &prune::morphs(lod.morphs_of(vertex), &self.morph_limits, tolerance),
            );
        }
        pruned
    }
}

/// Sets each LOD's error: its distance from `source`, which is itself `source_error` from the exact surface.
fn measure(
    source: &SampledMesh,
    source_error: f32,
    lods: &mut [Lod],
    frames: &[PalettePose],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let sampled: Vec<_> = lods.par_iter().map(|lod| SampledMesh::of_whole(lod, LOD_SAMPLES)).collect();
    let distances = distances(source, &sampled, frames, progress)?;
    lods.iter_mut()
        .zip(distances)
        .for_each(|(lod, distance)| lod.error = source_error + (distance * ERROR_MARGIN).max(1e-6));
    Ok(())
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
