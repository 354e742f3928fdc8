//! Measures an LOD's error: a sampled, two-sided Hausdorff distance to another surface, over many poses.

use glam::Vec3A;
use rayon::prelude::*;

use super::Lod;
use super::posing::PalettePose;
use super::triangles::Face;
use super::triangles::nearest::{Bvh, Nearest, PosedBvh};
use super::triangles::samples::{self, SurfaceSample};
use crate::{Cancelled, Progress};

/// A sample is tested in one pose out of this many, unless it is suspect.
const POSE_STRIDE: usize = 3;
/// A sample is suspect while its squared distance is more than this share of the worst.
const SUSPECT: f32 = 0.5;

/// A mesh with a BVH, and the samples on it from which distances to the other surface are measured.
pub(super) struct SampledMesh<'a> {
    lod: &'a Lod,
    faces: Vec<Face>,
    bvh: Bvh,
    samples: Vec<SurfaceSample>,
}

impl<'a> SampledMesh<'a> {
    pub fn new(lod: &'a Lod, samples: Vec<SurfaceSample>) -> Self {
        let faces = lod.faces();
        Self { lod, bvh: Bvh::new(&lod.points(), &faces), faces, samples }
    }

    /// Samples the whole of `lod`: up to `count` vertices, and twice as many points between them. A face that is small
    /// at rest may be large in a pose, so most points are spread by face and not by area.
    pub fn of_whole(lod: &'a Lod, count: usize) -> Self {
        let (points, faces) = (lod.points(), lod.faces());
        let mut samples = samples::subsample(&samples::at_corners(&points, &faces), count);
        samples.extend(samples::by_face(&faces, count * 3 / 2));
        samples.extend(samples::by_area(&points, &faces, count / 2));
        Self::new(lod, samples)
    }
}

/// A [`SampledMesh`] in one pose.
struct PosedMesh<'a> {
    faces: &'a [Face],
    points: &'a [Vec3A],
    bvh: PosedBvh<'a>,
    samples: Vec<Vec3A>,
}

impl<'a> PosedMesh<'a> {
    fn new(mesh: &'a SampledMesh, points: &'a [Vec3A]) -> Self {
        let samples = mesh.samples.iter().map(|sample| sample.on(points, &mesh.faces)).collect();
        Self { faces: &mesh.faces, points, bvh: mesh.bvh.pose(points), samples }
    }

    /// Raises `worst`, a squared distance, to that of the farthest of `samples` that are due in the `pose_index`th
    /// pose. `last_nearest` has each one's last nearest face, which is usually still near enough to save a search.
    fn raise_to_farthest(&self, samples: &[Vec3A], last_nearest: &mut [Nearest], pose_index: usize, worst: &mut f32) {
        let mut previous = 0;
        for (index, (&sample, last)) in samples.iter().zip(last_nearest).enumerate() {
            if (index + pose_index).is_multiple_of(POSE_STRIDE) || last.distance_squared > *worst * SUSPECT {
                *last =
                    Nearest::at(self.points, self.faces, if pose_index == 0 { previous } else { last.face }, sample);
                if last.distance_squared > *worst * SUSPECT {
                    *last = self.bvh.nearest(sample, *last, *worst * SUSPECT / 2.0);
                    *worst = worst.max(last.distance_squared);
                }
                previous = last.face;
            }
        }
    }
}

/// What is known of one LOD after some poses.
struct Measurement {
    /// The largest squared distance so far.
    worst: f32,
    /// The last nearest face for each of the exact surface's samples, and for each of the LOD's.
    from_exact: Vec<Nearest>,
    to_exact: Vec<Nearest>,
}

/// For each of `lods`, the largest distance from its samples to `exact`, or back, in any of `frames`. No mesh may be empty.
pub(super) fn distances(
    exact: &SampledMesh,
    lods: &[SampledMesh],
    frames: &[PalettePose],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    let unknown = |mesh: &SampledMesh| vec![Nearest::NOTHING; mesh.samples.len()];
    let start = |lod| Measurement { worst: 0.0, from_exact: unknown(exact), to_exact: unknown(lod) };
    let mut measurements: Vec<_> = lods.iter().map(start).collect();
    for (pose_index, frame) in frames.iter().enumerate() {
        progress.report(pose_index as f32 / frames.len() as f32)?;
        let points = frame.points(exact.lod);
        let exact = PosedMesh::new(exact, &points);
        lods.par_iter().zip(&mut measurements).for_each(|(lod, Measurement { worst, from_exact, to_exact })| {
            let points = frame.points(lod.lod);
            let lod = PosedMesh::new(lod, &points);
            lod.raise_to_farthest(&exact.samples, from_exact, pose_index, worst);
            exact.raise_to_farthest(&lod.samples, to_exact, pose_index, worst);
        });
    }
    Ok(measurements.iter().map(|measurement| measurement.worst.sqrt()).collect())
}
