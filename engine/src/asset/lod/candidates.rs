//! Makes the LODs that a chain is chosen from, of a whole model or of one part, and measures their errors.

use rayon::prelude::*;

use super::baked::Baker;
use super::measure::{SampledMesh, distances};
use super::posing::PalettePose;
use super::reference_views::{ReferenceViews, Survey};
use super::rig::Rig;
use super::sample_poses::SamplePoses;
use super::surface::Surface;
use super::textured::Borders;
use super::triangles::samples::{SurfaceSample, subsample};
use super::{Lod, PipelineKey, owners, prune, textured};
use crate::model::Model;
use crate::{Cancelled, Progress};

/// A model with more triangles is first simplified to this many, and the rest of the chain is made from that LOD.
const MAX_REFERENCE_FACES: usize = 48_000;
/// The share of its predecessor's triangles that each textured LOD keeps.
const TEXTURED_RATIO: f32 = 0.55;
/// The estimated error, in unit space, past which baked LODs do better than textured ones.
const MAX_TEXTURED_ERROR: f32 = 0.03;
/// A measured error is multiplied by this, to allow for the poses and the points that were not sampled.
const ERROR_MARGIN: f32 = 1.15;
/// No sample lies exactly on the edge of a cut-out, so that edge may be off by about half their spacing more than was
/// measured.
const CUTOUT_MARGIN: f32 = 0.005;
/// The share of a textured LOD's estimated error that pruning bones may add, and that pruning morph offsets may add again.
const PRUNING_SHARE: f32 = 0.25;

/// Baked LODs are opaque, so a model that is translucent over more of its area than this has none.
pub(super) const MAX_TRANSLUCENT_SHARE: f32 = 0.33;

pub(super) const BAKED: PipelineKey = PipelineKey::PLAIN;

/// What every candidate LOD of one model is made with.
pub(super) struct Simplifier<'a> {
    pub model: &'a Model,
    pub pipeline_keys: &'a [PipelineKey],
    pub rig: &'a Rig,
    pub poses: SamplePoses,
    pub morph_limits: Vec<f32>,
    /// False for a model that is too translucent for baked LODs.
    pub bakes: bool,
}

/// What is simplified.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    WholeModel,
    Part {
        /// Its longest side.
        extent: f32,
        /// Its share of the model's triangles.
        share: f32,
        borders: &'a Borders,
    },
}

impl Subject<'_> {
    /// A count that suits a whole model, scaled down for a part, but not under `least`.
    fn scaled(self, count: usize, least: usize) -> usize {
        match self {
            Self::WholeModel => count,
            Self::Part { share, .. } => ((count as f32 * share) as usize).max(least),
        }
    }

    /// An LOD is sampled at twice this many points. Its faces are large, and stray farthest in the middle, where they web over
    /// a gap.
    fn lod_samples(self) -> usize {
        self.scaled(4096, 192)
    }
}

/// The measured LODs of a subject.
pub(super) struct Candidates {
    /// Textured ones from fine to coarse, and then baked ones.
    pub lods: Vec<Lod>,
    /// The index of the one that the coarser ones were made from and measured against; `None` if that is the exact one.
    pub source: Option<usize>,
    /// Points of that which can be seen.
    visible: Vec<SurfaceSample>,
}

impl Simplifier<'_> {
    pub fn candidates(&self, exact: &Lod, subject: Subject, progress: &Progress) -> Result<Candidates, Cancelled> {
        let mut lods = self.reduce_large(exact, subject, &progress.stage(0.0, 0.2))?;
        let source = lods.len().checked_sub(1);
        let (coarser, visible) = self.coarser(lods.last().unwrap_or(exact), subject, &progress.stage(0.2, 1.0))?;
        lods.extend(coarser);
        Ok(Candidates { lods, source, visible })
    }

    /// Sets the errors of further `lods` of a subject.
    pub fn measure(
        &self,
        exact: &Lod,
        subject: Subject,
        candidates: &Candidates,
        lods: &mut [Lod],
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        if lods.is_empty() {
            return Ok(());
        }
        let source = candidates.source.map_or(exact, |index| &candidates.lods[index]);
        let visible = SampledMesh::new(source, candidates.visible.clone());
        measure(&visible, source.error, lods, subject, &self.poses.extreme, progress)
    }

    /// A textured LOD with about `share` of the triangles of `lod`. `None` if less than a tenth of them can be removed.
    fn simplify(&self, lod: &Lod, subject: Subject, share: f32) -> Option<Lod> {
        let frames = self.poses.extreme.get(1..).unwrap_or_default();
        let frames = &frames[..frames.len().min(textured::MOTION_POSES)];
        let borders = match subject {
            Subject::WholeModel => &Borders::default(),
            Subject::Part { borders, .. } => borders,
        };
        let simpler = textured::simplify(lod, (lod.face_count() as f32 * share) as usize, frames, borders);
        (1..lod.face_count() * 9 / 10).contains(&simpler.face_count()).then_some(simpler)
    }

    /// Measured LODs from a large `exact` down to one that is small enough to render reference views of. Empty if
    /// `exact` is small enough already.
    fn reduce_large(&self, exact: &Lod, subject: Subject, progress: &Progress) -> Result<Vec<Lod>, Cancelled> {
        let most_faces = subject.scaled(MAX_REFERENCE_FACES, 1000);
        let mut lods: Vec<Lod> = Vec::new();
        loop {
            let finer = lods.last().unwrap_or(exact);
            if finer.face_count() <= most_faces {
                break;
            }
            progress.report(0.5 - 0.5 * finer.face_count() as f32 / exact.face_count() as f32)?;
            let share = if finer.face_count() > 4 * most_faces { 0.25 } else { TEXTURED_RATIO };
            let Some(lod) = self.simplify(finer, subject, share) else { break };
            lods.push(lod);
        }
        if !lods.is_empty() {
            let count = (subject.scaled(4_000_000, 0) / exact.face_count()).max(3).min(self.poses.extreme.len());
            let sampled = SampledMesh::of_whole(exact, subject.scaled(16_384, 512));
            measure(&sampled, 0.0, &mut lods, subject, &self.poses.extreme[..count], &progress.stage(0.5, 1.0))?;
        }
        Ok(lods)
    }

    /// Measured LODs, textured and baked, that are coarser than `source`; and the samples of that which they were held against.
    fn coarser(
        &self,
        source: &Lod,
        subject: Subject,
        progress: &Progress,
    ) -> Result<(Vec<Lod>, Vec<SurfaceSample>), Cancelled> {
        let surface = Surface::new(self.model, self.pipeline_keys, source);
        let survey = if matches!(subject, Subject::WholeModel) { Survey::WHOLE_MODEL } else { Survey::ONE_PART };
        let reference_views = ReferenceViews::new(&surface, &self.poses, survey, &progress.stage(0.0, 0.15))?;
        let baking = progress.stage(0.15, 0.8);
        let mut drawn = self.pipeline_keys.iter().zip(&source.indices).filter(|(_, list)| !list.is_empty());
        let has_holes = drawn.any(|(pipeline_key, _)| pipeline_key.alpha_cutoff.is_some());
        let baker = Baker {
            reference_views: &reference_views,
            rig: self.rig,
            poses: &self.poses,
            morph_limits: &self.morph_limits,
            has_holes,
        };
        let bake = || match subject {
            _ if !self.bakes => Ok(Vec::new()),
            Subject::WholeModel => baker.lods(&surface, &baking),
            Subject::Part { extent, .. } => baker.lods_of_part(&surface, extent, &baking),
        };
        let (textured, baked) =
            rayon::join(|| self.textured(source, subject, &reference_views, &baking.stage(0.0, 0.0)), bake);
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
        let visible = subsample(&reference_views.visible, subject.scaled(6144, 384));
        let sampled = SampledMesh::new(source, visible.clone());
        measure(&sampled, source.error, &mut lods, subject, &self.poses.extreme, &progress.stage(0.8, 1.0))?;
        let cutout_margin = if has_holes { CUTOUT_MARGIN } else { 0.0 };
        for (lod, min_error) in lods[first_baked..].iter_mut().zip(min_errors) {
            lod.error = (lod.error + cutout_margin).max(min_error);
        }
        Ok((lods, visible))
    }

    /// Ever coarser textured LODs, until their error is too large or a whole model's covered area cannot be restored.
    fn textured(
        &self,
        source: &Lod,
        subject: Subject,
        reference_views: &ReferenceViews,
        progress: &Progress,
    ) -> Result<Vec<Lod>, Cancelled> {
        let area = |lod: &Lod| textured::covered_area(lod, &self.poses.typical, &reference_views.views);
        let wanted = area(source).max(1.0);
        let mut lods: Vec<Lod> = Vec::new();
        while let Some(mut lod) = self.simplify(lods.last().unwrap_or(source), subject, TEXTURED_RATIO) {
            progress.report(0.0)?;
            let is_too_coarse = match subject {
                Subject::WholeModel => {
                    lod.error > MAX_TEXTURED_ERROR || (textured::inflate(&mut lod, wanted, area) - 1.0).abs() > 0.03
                }
                // Its area is restored among the other parts.
                Subject::Part { extent, .. } => lod.error * extent > MAX_TEXTURED_ERROR || area(&lod) < 0.85 * wanted,
            };
            if is_too_coarse {
                break;
            }
            lods.push(lod);
        }
        let extent = if let Subject::Part { extent, .. } = subject { extent } else { 1.0 };
        Ok(lods.par_iter().map(|lod| self.pruned(lod, PRUNING_SHARE * lod.error * extent)).collect())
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
    subject: Subject,
    frames: &[PalettePose],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let sampled: Vec<_> = lods.par_iter().map(|lod| SampledMesh::of_whole(lod, subject.lod_samples())).collect();
    let distances = distances(source, &sampled, frames, progress)?;
    lods.iter_mut()
        .zip(distances)
        .for_each(|(lod, distance)| lod.error = source_error + (distance * ERROR_MARGIN).max(1e-6));
    Ok(())
}
