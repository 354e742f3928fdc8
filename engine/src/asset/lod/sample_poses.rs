//! The sample poses, in which LODs are fitted and measured.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::bounds::morph_limits;
use super::posing::PalettePose;
use super::rig::Rig;
use super::triangles::golden_sequence;
use super::triangles::samples::subsample;
use super::{Lod, MorphOffset, Vertex};
use crate::animation::Pose;
use crate::model::{ClipId, Model};

/// How many typical poses there are, and how many extreme ones at most before those that try morphs.
const TYPICAL_POSES: usize = 32;
const EXTREME_POSES: usize = 48;
/// The extreme poses are picked from this many candidates for each clip, within the limits below.
const CANDIDATES_PER_CLIP: usize = 8;
const MIN_CANDIDATES: usize = 96;
const MAX_CANDIDATES: usize = 1024;
/// How many vertices describe a pose, by their distances from each other.
const LANDMARKS: usize = 24;
/// The most poses that try morphs at full weight, since an application may set what no clip does.
const MAX_MORPH_POSES: usize = 12;
/// How far from the origin of unit space, on each axis, an LOD's vertices may go. The model reaches half as far.
pub(super) const MAX_COORDINATE: f32 = 1.0;
/// About the farthest that a pose may take any such vertex. Fitting sums the sixth powers of distances.
const MAX_POSED_COORDINATE: f32 = 1e4;

/// Poses in unit space. Neither list is empty.
pub(super) struct SamplePoses {
    /// Spread evenly over the clips.
    pub typical: Vec<PalettePose>,
    /// The rest pose; then, one by one, the pose that is least like all before it; then the rest pose with morphs at
    /// full weight.
    pub extreme: Vec<PalettePose>,
}

impl SamplePoses {
    /// `None` if a pose is too large for distances in it to be measured in single precision.
    pub fn new(model: &Model, rig: &Rig, lod: &Lod) -> Option<Self> {
        let rest = rig.frame(Pose::sample(model, None, 0.0));
        let clips = model.clips().len();
        let skeletons = model.skeletons();
        // Consecutive poses are of one clip, so each clip is seen in several builds.
        let in_build = |index: usize| &skeletons[index % skeletons.len()];
        let spread = |count: usize| -> Vec<PalettePose> {
            let frame = |index: usize| {
                let clip = index * clips / count;
                let time_s = golden_sequence(index) * model.clips()[clip].duration_s();
                rig.frame(Pose::sample(in_build(index), Some(ClipId::new(clip)), time_s))
            };
            if clips == 0 {
                skeletons.iter().map(|built| rig.frame(Pose::sample(built, None, 0.0))).collect()
            } else {
                (0..count).into_par_iter().map(frame).collect()
            }
        };
        let typical = spread(TYPICAL_POSES);
        let mut candidates = spread((clips * CANDIDATES_PER_CLIP).clamp(MIN_CANDIDATES, MAX_CANDIDATES));
        candidates.insert(0, rest.clone());
        let largest_entry = MAX_POSED_COORDINATE / morphed_reach(model, lod)?;
        let is_in_range = |frame: &PalettePose| {
            frame.model_from_bind.iter().flat_map(|matrix| matrix.to_cols_array()).all(|x| x.abs() < largest_entry)
        };
        if !typical.iter().chain(&candidates).all(is_in_range) {
            return None;
        }
        let mut extreme = most_dissimilar(&candidates, lod);
        let morphed = model.morphs().len().min(MAX_MORPH_POSES);
        for first in 0..morphed {
            let mut frame = rest.clone();
            frame.morph_weights.iter_mut().skip(first).step_by(morphed).for_each(|weight| *weight = 1.0);
            extreme.push(frame);
        }
        Some(Self { typical, extreme })
    }
}

/// How far morphs can take a vertex that is within [`MAX_COORDINATE`]. `None` if rounding has left a vertex outside
/// that, or on overflow.
fn morphed_reach(model: &Model, lod: &Lod) -> Option<f32> {
    let limits = morph_limits(model);
    let shift = |offset: &MorphOffset| offset.position.length() * limits[offset.morph.index()];
    let widen = |most: f32, vertex: &Vertex| {
        let reach = MAX_COORDINATE + lod.morphs_of(vertex).iter().map(shift).sum::<f32>();
        let is_inside = vertex.position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        (is_inside && reach.is_finite()).then(|| most.max(reach))
    };
    lod.vertices.iter().try_fold(MAX_COORDINATE, widen)
}

/// The candidates that differ most from each other in shape, wherever they stand and however they face.
fn most_dissimilar(candidates: &[PalettePose], lod: &Lod) -> Vec<PalettePose> {
    let vertices = subsample(&lod.vertices.iter().collect::<Vec<_>>(), 4096);
    let landmarks = farthest_first(&vertices, LANDMARKS, |a, b| a.position.distance_squared(b.position));
    let describe = |frame: &PalettePose| -> Vec<f32> {
        let points: Vec<Vec3A> = landmarks.iter().map(|&index| frame.position(lod, vertices[index])).collect();
        (0..points.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| points[a].distance(points[b]))
            .collect()
    };
    let shapes: Vec<_> = candidates.iter().map(describe).collect();
    let picked = farthest_first(&shapes, EXTREME_POSES, |a, b| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum());
    picked.iter().map(|&index| candidates[index].clone()).collect()
}

/// Farthest-point sampling. Returns the indices of up to `count` distinct items, starting with the first.
fn farthest_first<T>(items: &[T], count: usize, gap_squared: impl Fn(&T, &T) -> f32) -> Vec<usize> {
    let (mut picked, mut gaps) = (vec![0], vec![f32::INFINITY; items.len()]);
    while picked.len() < count {
        let last = &items[picked[picked.len() - 1]];
        gaps.iter_mut().zip(items).for_each(|(gap, item)| *gap = gap.min(gap_squared(last, item)));
        match gaps.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)) {
            Some((index, &gap)) if gap > 1e-10 => picked.push(index),
            _ => break,
        }
    }
    picked
}
