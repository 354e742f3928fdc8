//! The visible surface in a few poses, arranged for measuring distances both ways: probes on it, and a distance field
//! around it.

use std::collections::HashSet;

use glam::{IVec3, Vec3A};
use rayon::prelude::*;

use super::proxy::ProxyMesh;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::surface::Surface;
use crate::asset::lod::triangles::nearest::{Bvh, Nearest};
use crate::asset::lod::triangles::samples::{SurfaceSample, subsample};
use crate::asset::lod::triangles::{area_normal, bounding_box, corners};

#[derive(Clone, Copy)]
pub(super) struct Density {
    /// How many probes there are over all poses together. A probe is a point of the surface that a proxy mesh must stay near.
    pub probes: usize,
    /// The resolution, in cells for each unit, of the grid that evens out the density of the probes.
    pub grid: f32,
    /// About how many cells a pose's grid of nearest points has.
    pub field_cells: f32,
}

/// How many probes a pose gains at each [`focus`], and how many such batches it keeps.
const FOCUS_PROBES: usize = 16;
const FOCUS_BATCHES: usize = 3;
/// How many of a pose's points one [`focus`] chooses from.
const FOCUS_POOL: usize = 768;

/// The surface in one pose.
pub(super) struct PosedTarget<'a> {
    pub frame: &'a PalettePose,
    /// This pose's share of the probes. Each pose has different ones.
    pub probes: Vec<Vec3A>,
    pub field: DistanceField,
    /// How many batches of probes [`focus`] has added.
    batches: usize,
}

impl<'a> PosedTarget<'a> {
    /// A target for each of `frames`. `visible` must not be empty.
    pub fn all(surface: &Surface, visible: &[SurfaceSample], frames: &'a [PalettePose], density: Density) -> Vec<Self> {
        // With one sample for each cell, a thin blade counts by its length and not by its small area.
        let (points, mut taken) = (surface.lod.points(), HashSet::new());
        let cell = |sample: &SurfaceSample| (sample.on(&points, &surface.faces) * density.grid).floor().as_ivec3();
        let even: Vec<SurfaceSample> = visible.iter().copied().filter(|sample| taken.insert(cell(sample))).collect();
        let count = (density.probes / frames.len()).min(even.len());
        let target = |(index, frame): (usize, &'a PalettePose)| {
            let points = frame.points(surface.lod);
            let place = |sample: &SurfaceSample| sample.on(&points, &surface.faces);
            let normal = |sample: &SurfaceSample| {
                area_normal(corners(&points, surface.faces[sample.face as usize])).normalize_or_zero()
            };
            let first = index * even.len() / count / frames.len();
            let probes = subsample(&even[first..], count).iter().map(place).collect();
            Self {
                frame,
                probes,
                batches: 0,
                field: DistanceField::new(
                    even.iter().map(|sample| (place(sample), normal(sample))).collect(),
                    density.field_cells,
                ),
            }
        };
        frames.par_iter().enumerate().map(target).collect()
    }

    /// The face of `proxy` that is nearest to each probe.
    pub fn owners(&self, proxy: &ProxyMesh, bvh: &Bvh) -> Vec<Nearest> {
        let points = proxy.posed(self.frame);
        let bvh = bvh.pose(&points);
        let mut last = 0;
        let owner = |&probe: &Vec3A| {
            let found = bvh.nearest(probe, Nearest::at(&points, &proxy.faces, last, probe), 0.0);
            last = found.face;
            found
        };
        self.probes.iter().map(owner).collect()
    }
}

/// Puts more probes where `proxy` is farthest from the surface, since the error is decided there.
pub(super) fn focus(targets: &mut [PosedTarget], proxy: &ProxyMesh) {
    let bvh = Bvh::new(&proxy.points(), &proxy.faces);
    targets.par_iter_mut().for_each(|target| {
        let points = proxy.posed(target.frame);
        let bvh = bvh.pose(&points);
        let count = FOCUS_PROBES.min(target.field.points.len());
        // The farthest points so far, each after its squared distance, the farthest first.
        let mut worst: Vec<(f32, Vec3A)> = vec![(0.0, target.probes[0]); count];
        let mut last = 0;
        let step = target.field.points.len().div_ceil(FOCUS_POOL);
        for &(point, _) in target.field.points.iter().skip(target.batches % step).step_by(step) {
            let hint = Nearest::at(&points, &proxy.faces, last, point);
            let found = bvh.nearest(point, hint, worst[count - 1].0);
            last = found.face;
            if found.distance_squared > worst[count - 1].0 {
                worst.pop();
                worst.insert(
                    worst.partition_point(|known| known.0 >= found.distance_squared),
                    (found.distance_squared, point),
                );
            }
        }
        if target.batches >= FOCUS_BATCHES {
            let oldest = target.probes.len() - FOCUS_BATCHES * count;
            target.probes.drain(oldest..oldest + count);
        }
        target.probes.extend(worst.iter().map(|&(_, point)| point));
        target.batches += 1;
    });
}

/// An approximate distance field: a grid that holds, for each cell, the index of a near point of the surface.
pub(super) struct DistanceField {
    /// The points of the surface, each with its normal.
    points: Vec<(Vec3A, Vec3A)>,
    nearest: Vec<u16>,
    low: Vec3A,
    cell: f32,
    cells: IVec3,
}

impl DistanceField {
    fn new(points: Vec<(Vec3A, Vec3A)>, cell_count: f32) -> Self {
        let (low, high) = bounding_box(points.iter().map(|point| point.0));
        let margin = 0.04 * (high - low).max_element().max(1e-3);
        let (low, size) = (low - margin, high - low + 2.0 * margin);
        let cell = (size.element_product() / cell_count).cbrt();
        let cells = (size / cell).as_ivec3() + 1;
        let mut field = Self { nearest: vec![0; cells.element_product() as usize], points, low, cell, cells };
        let mut gaps = vec![f32::INFINITY; field.nearest.len()];
        for point in 0..field.points.len() {
            field.offer(field.cell_of(field.points[point].0), point as u16, &mut gaps);
        }
        for step in [IVec3::X, IVec3::Y, IVec3::Z] {
            field.sweep(step, &mut gaps);
            field.sweep(-step, &mut gaps);
        }
        field
    }

    fn cell_of(&self, point: Vec3A) -> IVec3 {
        ((point - self.low) / self.cell).max(Vec3A::ZERO).min((self.cells - 1).as_vec3a()).as_ivec3()
    }

    fn slot(&self, cell: IVec3) -> usize {
        ((cell.z * self.cells.y + cell.y) * self.cells.x + cell.x) as usize
    }

    /// Makes `point` the cell's if it is nearer to the cell's centre than the present one. `gaps` has those squared
    /// distances.
    fn offer(&mut self, cell: IVec3, point: u16, gaps: &mut [f32]) {
        let center = self.low + (cell.as_vec3a() + 0.5) * self.cell;
        let (slot, gap) = (self.slot(cell), self.points[usize::from(point)].0.distance_squared(center));
        if gap < gaps[slot] {
            (gaps[slot], self.nearest[slot]) = (gap, point);
        }
    }

    /// Offers each cell's point to the next one along `step`.
    fn sweep(&mut self, step: IVec3, gaps: &mut [f32]) {
        let counts = self.cells - step.abs();
        for z in 0..counts.z {
            for y in 0..counts.y {
                for x in 0..counts.x {
                    let cell =
                        if step.element_sum() > 0 { IVec3::new(x, y, z) } else { self.cells - 1 - IVec3::new(x, y, z) };
                    self.offer(cell + step, self.nearest[self.slot(cell)], gaps);
                }
            }
        }
    }

    /// The vector from the surface to `point`. Each point of the surface stands for a disc of about a cell's size.
    pub fn offset(&self, point: Vec3A) -> Vec3A {
        let (near, normal) = self.points[usize::from(self.nearest[self.slot(self.cell_of(point))])];
        let across = normal * normal.dot(point - near);
        let along = point - near - across;
        across + along * (1.0 - 0.8 * self.cell / along.length().max(1e-12)).max(0.0)
    }
}
