//! What culling and LOD selection need to know of each clip: its bounding box, and how fast it moves.
//!
//! A skinned vertex is a weighted mean of the positions that its joints would each give it. So a bound that holds for a
//! few boxes that ride on each joint holds for the skin.

use glam::{Affine3A, Vec3A};
use rayon::prelude::*;
use throng_shaders::layout::{ClipInfo, LodInfo, SHARING_ALLOWANCE};

use crate::animation::Pose;
use crate::asset::lod::{Geometry, Sphere};
use crate::model::{ClipId, Interpolation, Keys, Model, Skinning, Track};
use crate::{Cancelled, Progress};

/// The most phases of one clip that the characters at one LOD share poses at.
pub(super) const MAX_PHASES: u32 = 512;
/// The most that all of a model's builds have together.
const MAX_PHASES_OF_BUILDS: usize = 1536;
/// The most vertices in all the shared poses of a coarsest LOD, for which room is always kept. Each of the first four builds adds
/// as many.
const COARSEST_VERTICES: usize = 1 << 19;
/// A clip that needs more samples than this keeps the box around its sphere, and shares poses only for lack of memory.
const MAX_SAMPLES: usize = 16_384;
/// A margin on distances between samples, since a point moves on a curve between them, and not at an even speed.
const CURVE_MARGIN: f32 = 1.25;
/// Dual-quaternion skinning can take a vertex outside the weighted mean, by up to the girth of a joint: this share of
/// the model's radius.
const DUAL_BULGE: f32 = 0.15;

#[derive(Clone, Copy)]
struct Aabb {
    low: Vec3A,
    high: Vec3A,
}

impl Aabb {
    const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    fn around(center: Vec3A, half: Vec3A) -> Self {
        Self { low: center - half, high: center + half }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn center(self) -> Vec3A {
        (self.low + self.high) / 2.0
    }

    fn half(self) -> Vec3A {
        (self.high - self.low) / 2.0
    }

    fn transformed(self, matrix: Affine3A) -> Self {
        Self::around(matrix.transform_point3a(self.center()), matrix.matrix3.abs() * self.half())
    }

    /// The farthest that a point of the box moves from one matrix to another.
    fn max_displacement(self, from: Affine3A, to: Affine3A) -> f32 {
        let moved = self.transformed(Affine3A {
            matrix3: to.matrix3 - from.matrix3,
            translation: to.translation - from.translation,
        });
        moved.low.abs().max(moved.high.abs()).length()
    }
}

/// Boxes that ride on the joints and together hold every LOD.
struct JointBoxes<'a> {
    model: &'a Model,
    /// The model in each of its builds.
    skeletons: Vec<Model>,
    geometry: &'a Geometry,
    /// Each box is in the bind space of the palette entry that it is paired with.
    boxes: Vec<(usize, Aabb)>,
    /// The farthest that each morph moves a vertex at weight 1, in model units at rest.
    morph_reach: Vec<f32>,
}

/// The description of the rest pose, then of each clip.
pub(super) fn describe(model: &Model, geometry: &Geometry, progress: &Progress) -> Result<Vec<ClipInfo>, Cancelled> {
    let boxes = JointBoxes::new(model, geometry);
    let describe =
        |(slot, &sphere): (usize, &Sphere)| boxes.describe(slot.checked_sub(1).map(ClipId::new), sphere, progress);
    geometry.bounds.par_iter().enumerate().map(describe).collect()
}

fn palette_of(geometry: &Geometry, pose: &Pose) -> Vec<Affine3A> {
    geometry.palette.iter().map(|entry| pose.model_from_joint[entry.joint.index()] * entry.joint_from_bind).collect()
}

impl<'a> JointBoxes<'a> {
    fn new(model: &'a Model, geometry: &'a Geometry) -> Self {
        let (limits, rest) =
            (crate::asset::lod::morph_limits(model), palette_of(geometry, &Pose::sample(model, None, 0.0)));
        let mut morph_reach = vec![0.0f32; limits.len()];
        let mut points = vec![Vec::new(); rest.len()];
        for (lod, vertex) in geometry.all_lods().flat_map(|lod| lod.vertices.iter().map(move |vertex| (lod, vertex))) {
            let (offsets, influences) = (lod.morphs_of(vertex), lod.influences_of(vertex));
            let half: glam::Vec3 =
                offsets.iter().map(|offset| offset.position.abs() * limits[offset.morph.index()]).sum();
            for offset in offsets {
                let reach = rest[influences[0].entry as usize].transform_vector3(offset.position).length();
                morph_reach[offset.morph.index()] = morph_reach[offset.morph.index()].max(reach);
            }
            for influence in influences {
                points[influence.entry as usize].push(Aabb::around(vertex.position.into(), half.into()));
            }
        }
        let boxes =
            points.iter().enumerate().flat_map(|(entry, points)| octants(points).map(move |aabb| (entry, aabb)));
        Self { model, skeletons: model.skeletons(), geometry, boxes: boxes.collect(), morph_reach }
    }

    fn describe(&self, clip: Option<ClipId>, sphere: Sphere, progress: &Progress) -> Result<ClipInfo, Cancelled> {
        let tracks = clip.map_or(&[][..], |clip| &self.model.clips()[clip.index()].tracks);
        let duration_s = clip.map_or(0.0, |clip| self.model.clips()[clip.index()].duration_s());
        let (times, mut aabb) =
            (sample_times(tracks, duration_s), Aabb::around(sphere.center.into(), Vec3A::splat(sphere.radius)));
        let mut travel = f32::MAX;
        if times.len() <= MAX_SAMPLES && !self.boxes.is_empty() {
            let Sweep { bounds, longest_step, speed } = self.sweep(clip, &times, progress)?;
            // A path strays from the line between its samples by a small share of that line.
            let margin = (CURVE_MARGIN - 1.0) * longest_step + 1e-5 * sphere.radius;
            aabb = Aabb { low: (bounds.low - margin).max(aabb.low), high: (bounds.high + margin).min(aabb.high) };
            // No number of phases hides a jump.
            let jump = if tracks.iter().any(jumps) { 2.0 * MAX_PHASES as f32 * longest_step } else { 0.0 };
            travel = (CURVE_MARGIN * speed * duration_s).max(jump).min(f32::MAX);
        }
        let Sphere { center, radius } = sphere;
        let box_center = aabb.center().into();
        let box_half = glam::Vec3::from(aabb.half());
        let bulge = if self.model.skinning() == Skinning::DualQuaternion { DUAL_BULGE * radius } else { 0.0 };
        Ok(ClipInfo { center, radius: radius + bulge, box_center, duration_s, box_half: box_half + bulge, travel })
    }

    /// Poses the boxes at each of `times`, in each build.
    fn sweep(&self, clip: Option<ClipId>, times: &[f32], progress: &Progress) -> Result<Sweep, Cancelled> {
        let mut sweep = Sweep { bounds: Aabb::EMPTY, longest_step: 0.0, speed: 0.0 };
        self.skeletons.iter().try_for_each(|skeleton| self.add_to(&mut sweep, skeleton, clip, times, progress))?;
        Ok(sweep)
    }

    fn add_to(
        &self,
        sweep: &mut Sweep,
        skeleton: &Model,
        clip: Option<ClipId>,
        times: &[f32],
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let mut last: Option<(f32, Vec<Affine3A>, Vec<f32>)> = None;
        for &time_s in times {
            progress.report(0.0)?;
            let pose = Pose::sample(skeleton, clip, time_s);
            let palette = palette_of(self.geometry, &pose);
            sweep.bounds = self
                .boxes
                .iter()
                .fold(sweep.bounds, |bounds, &(entry, aabb)| bounds.union(aabb.transformed(palette[entry])));
            if let Some((last_s, last_palette, last_weights)) = last {
                let shifts =
                    self.boxes.iter().map(|&(entry, aabb)| aabb.max_displacement(last_palette[entry], palette[entry]));
                let changes = pose.morph_weights.iter().zip(last_weights).map(|(now, last)| (now - last).abs());
                let step = shifts.fold(0.0, f32::max)
                    + changes.zip(&self.morph_reach).map(|(change, reach)| change * reach).sum::<f32>();
                sweep.longest_step = sweep.longest_step.max(step);
                // Over a very short step, rounding would pass for speed.
                sweep.speed =
                    sweep.speed.max(step / (time_s - last_s).max(times[times.len() - 1] / (4 * MAX_PHASES) as f32));
            }
            last = Some((time_s, palette, pose.morph_weights));
        }
        Ok(())
    }
}

struct Sweep {
    /// The box around all the poses.
    bounds: Aabb,
    /// The farthest that any point moves from one sample to the next.
    longest_step: f32,
    /// The greatest speed of any point, in model units a second.
    speed: f32,
}

/// A box for each octant of `points` that has any, which is tighter than one box once it turns.
fn octants(points: &[Aabb]) -> impl Iterator<Item = Aabb> + use<> {
    let (middle, mut boxes) = (points.iter().copied().fold(Aabb::EMPTY, Aabb::union).center(), [Aabb::EMPTY; 8]);
    for &point in points {
        let octant = &mut boxes[point.center().cmpgt(middle).bitmask() as usize];
        *octant = octant.union(point);
    }
    boxes.into_iter().filter(|aabb| aabb.low.x <= aabb.high.x)
}

/// Every key's time, with samples in between: always one, and enough for 32 over the clip.
fn sample_times(tracks: &[Track], duration_s: f32) -> Vec<f32> {
    let mut lists: Vec<_> = tracks.iter().map(Track::times_s).collect();
    lists.dedup();
    let mut keys: Vec<f32> = lists.concat().into_iter().chain([0.0]).map(|time| time.max(0.0)).collect();
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    let curved = tracks.iter().any(|track| interpolation(track) == Interpolation::CubicSpline);
    let between = |span: &[f32]| {
        let (from, to) = (span[0], span[1]);
        let steps = ((to - from) / duration_s * 32.0).ceil().max(if curved { 6.0 } else { 2.0 });
        (0..steps as u32).map(move |step| from + (to - from) * (step as f32 / steps))
    };
    keys.windows(2).flat_map(between).chain([duration_s]).collect()
}

fn interpolation(track: &Track) -> Interpolation {
    match track {
        Track::Position(_, keys) | Track::Scale(_, keys) => keys.interpolation,
        Track::Rotation(_, keys) => keys.interpolation,
        Track::Morph(_, keys) => keys.interpolation,
    }
}

/// Whether the track's value may be discontinuous.
fn jumps(track: &Track) -> bool {
    fn changes<T: PartialEq>(keys: &Keys<T>) -> bool {
        keys.values.windows(2).any(|pair| pair[0] != pair[1])
    }
    let sudden =
        interpolation(track) == Interpolation::Step || track.times_s().windows(2).any(|pair| pair[0] == pair[1]);
    sudden
        && match track {
            Track::Position(_, keys) | Track::Scale(_, keys) => changes(keys),
            Track::Rotation(_, keys) => changes(keys),
            Track::Morph(_, keys) => changes(keys),
        }
}

/// How many phases of a clip to share poses at: enough that the nearest is within the LOD's allowance of any moment, as
/// far as the limits on memory go.
pub(super) fn shared_phases(lod: &LodInfo, clip: &ClipInfo, clips: usize, builds: usize, coarsest: bool) -> u32 {
    if lod.palette_size == 0 || clip.travel == 0.0 {
        return 1;
    }
    let max_poses = if coarsest {
        COARSEST_VERTICES * builds.min(4) / clips / lod.vertex_count.max(lod.palette_size) as usize
    } else {
        usize::MAX
    };
    let max_phases = max_poses.min(MAX_PHASES_OF_BUILDS) / builds;
    let needed = (0.5 * clip.travel / (SHARING_ALLOWANCE * lod.error)).ceil() as u32;
    needed.min(max_phases.min(MAX_PHASES as usize) as u32).max(1)
}
