//! The poses on which levels are fitted and measured.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::bounds::morph_limits;
use super::posing::Frame;
use super::probe::golden;
use super::probe::spots::thinned;
use super::rig::Rig;
use super::{Level, MorphOffset, Vertex};
use crate::animation::Pose;
use crate::model::{ClipId, Model};

const TYPICAL: usize = 32;
const EXTREME: usize = 48;
/// The poses that the extreme ones are picked from: so many a clip, within these limits.
const CANDIDATES_PER_CLIP: usize = 8;
const CANDIDATES: (usize, usize) = (96, 1024);
/// The vertices whose distances from each other describe a pose.
const LANDMARKS: usize = 24;
/// The poses that try morphs at full weight, since an application may set what no clip does.
const MORPHED: usize = 12;
/// How far from the origin of unit space, on each axis, a level's vertices may go. The model reaches half as far.
pub(super) const ROOM: f32 = 1.0;
/// About the farthest that a pose may take any such vertex. Fitting sums the sixth powers of distances.
const FARTHEST: f32 = 1e4;

/// Poses in unit space. Neither list is empty.
pub(super) struct Repertoire {
    /// Spread evenly over the clips.
    pub typical: Vec<Frame>,
    /// The rest pose, and then always the pose least like those before it.
    pub extreme: Vec<Frame>,
}

impl Repertoire {
    /// Nothing if a pose is too large for single precision to say anything about.
    pub fn new(model: &Model, rig: &Rig, level: &Level) -> Option<Self> {
        let rest = rig.frame(Pose::sample(model, None, 0.0));
        let clips = model.clips().len();
        let spread = |count: usize| -> Vec<Frame> {
            let frame = |index: usize| {
                let clip = index * clips / count;
                let time_s = golden(index) * model.clips()[clip].duration_s();
                rig.frame(Pose::sample(model, Some(ClipId::new(clip)), time_s))
            };
            if clips == 0 { vec![rest.clone()] } else { (0..count).into_par_iter().map(frame).collect() }
        };
        let typical = spread(TYPICAL);
        let mut candidates = spread((clips * CANDIDATES_PER_CLIP).clamp(CANDIDATES.0, CANDIDATES.1));
        candidates.insert(0, rest.clone());
        let largest_entry = FARTHEST / morphed_reach(model, level)?;
        let sane = |frame: &Frame| {
            frame.model_from_bind.iter().flat_map(|matrix| matrix.to_cols_array()).all(|x| x.abs() < largest_entry)
        };
        if !typical.iter().chain(&candidates).all(sane) {
            return None;
        }
        let mut extreme = most_unlike(&candidates, level);
        let morphed = model.morphs().len().min(MORPHED);
        for first in 0..morphed {
            let mut frame = rest.clone();
            frame.morph_weights.iter_mut().skip(first).step_by(morphed).for_each(|weight| *weight = 1.0);
            extreme.push(frame);
        }
        Some(Self { typical, extreme })
    }
}

/// How far morphs can take a vertex that is within [`ROOM`]. Nothing if rounding has left one outside, or on overflow.
fn morphed_reach(model: &Model, level: &Level) -> Option<f32> {
    let limits = morph_limits(model);
    let shift = |offset: &MorphOffset| offset.position.length() * limits[offset.morph.index()];
    let widen = |most: f32, vertex: &Vertex| {
        let reach = ROOM + level.morphs_of(vertex).iter().map(shift).sum::<f32>();
        let is_inside = vertex.position.abs().cmple(Vec3::splat(ROOM)).all();
        (is_inside && reach.is_finite()).then(|| most.max(reach))
    };
    level.vertices.iter().try_fold(ROOM, widen)
}

fn most_unlike(candidates: &[Frame], level: &Level) -> Vec<Frame> {
    let vertices = thinned(&level.vertices.iter().collect::<Vec<_>>(), 4096);
    let landmarks = farthest_first(&vertices, LANDMARKS, |a, b| a.position.distance_squared(b.position));
    let describe = |frame: &Frame| -> Vec<f32> {
        let points: Vec<Vec3A> = landmarks.iter().map(|&index| frame.position(level, vertices[index])).collect();
        (0..points.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| points[a].distance(points[b]))
            .collect()
    };
    let shapes: Vec<_> = candidates.iter().map(describe).collect();
    let picked = farthest_first(&shapes, EXTREME, |a, b| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum());
    picked.iter().map(|&index| candidates[index].clone()).collect()
}

/// Up to `count` distinct items: the first, then always the farthest from those taken.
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
