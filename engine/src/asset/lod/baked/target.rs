//! The seen surface in a few poses, arranged for asking how far a cage is from it.

use std::collections::HashSet;

use glam::{IVec3, Vec3A};
use rayon::prelude::*;

use super::cage::Cage;
use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::nearest::{Found, Tree};
use crate::asset::lod::probe::spots::{Spot, thinned};
use crate::asset::lod::probe::{corners, cross, extent};
use crate::asset::lod::study::Surface;

/// The points, over all poses together, that a cage must stay near.
const PROBES: usize = 3072;
/// The probes that a pose gains at each [`focus`], and how many such lots it keeps.
const FOCUS_PROBES: usize = 16;
const FOCUS_LOTS: usize = 3;
/// The points of a pose that one [`focus`] looks at.
const FOCUS_POOL: usize = 768;
/// The cells, along a unit, of the grid that evens out where probes are.
const PROBE_GRID: f32 = 64.0;
/// About how many cells a pose's grid of nearest points has.
const FIELD_CELLS: f32 = 12_000.0;

/// The surface in one pose.
pub(super) struct Target<'a> {
    pub frame: &'a Frame,
    /// This pose's share of the points. Each pose has different ones.
    pub probes: Vec<Vec3A>,
    pub field: Field,
    /// How many lots of probes [`focus`] has added.
    lots: usize,
}

impl<'a> Target<'a> {
    /// One for each of `frames`. `seen` is not empty.
    pub fn all(surface: &Surface, seen: &[Spot], frames: &'a [Frame]) -> Vec<Self> {
        // One spot to a cell gives a thin blade as much say as its length deserves.
        let (points, mut taken) = (surface.level.points(), HashSet::new());
        let cell = |spot: &Spot| (spot.on(&points, &surface.faces) * PROBE_GRID).floor().as_ivec3();
        let even: Vec<Spot> = seen.iter().copied().filter(|spot| taken.insert(cell(spot))).collect();
        let count = (PROBES / frames.len()).min(even.len());
        let target = |(index, frame): (usize, &'a Frame)| {
            let points = frame.points(surface.level);
            let place = |spot: &Spot| spot.on(&points, &surface.faces);
            let normal = |spot: &Spot| cross(corners(&points, surface.faces[spot.face as usize])).normalize_or_zero();
            let first = index * even.len() / count / frames.len();
            let probes = thinned(&even[first..], count).iter().map(place).collect();
            Self {
                frame,
                probes,
                lots: 0,
                field: Field::new(even.iter().map(|spot| (place(spot), normal(spot))).collect()),
            }
        };
        frames.par_iter().enumerate().map(target).collect()
    }

    /// The face of `cage` that is nearest to each probe.
    pub fn owners(&self, cage: &Cage, tree: &Tree) -> Vec<Found> {
        let points = cage.posed(self.frame);
        let tree = tree.pose(&points);
        let mut last = 0;
        let owner = |&probe: &Vec3A| {
            let found = tree.nearest(probe, Found::at(&points, &cage.faces, last, probe), 0.0);
            last = found.face;
            found
        };
        self.probes.iter().map(owner).collect()
    }
}

/// Puts more probes where `cage` is farthest from the surface, since the error is decided there.
pub(super) fn focus(targets: &mut [Target], cage: &Cage) {
    let tree = Tree::new(&cage.points(), &cage.faces);
    targets.par_iter_mut().for_each(|target| {
        let points = cage.posed(target.frame);
        let tree = tree.pose(&points);
        let count = FOCUS_PROBES.min(target.field.points.len());
        let (mut worst, mut last): (Vec<(f32, Vec3A)>, _) = (vec![(0.0, target.probes[0]); count], 0);
        let step = target.field.points.len().div_ceil(FOCUS_POOL);
        for &(point, _) in target.field.points.iter().skip(target.lots % step).step_by(step) {
            let hint = Found::at(&points, &cage.faces, last, point);
            let found = tree.nearest(point, hint, worst[count - 1].0);
            last = found.face;
            if found.distance_squared > worst[count - 1].0 {
                worst.pop();
                worst.insert(
                    worst.partition_point(|known| known.0 >= found.distance_squared),
                    (found.distance_squared, point),
                );
            }
        }
        if target.lots >= FOCUS_LOTS {
            let oldest = target.probes.len() - FOCUS_LOTS * count;
            target.probes.drain(oldest..oldest + count);
        }
        target.probes.extend(worst.iter().map(|&(_, point)| point));
        target.lots += 1;
    });
}

/// A grid that knows a near point of the surface for each cell.
pub(super) struct Field {
    /// Positions and normals.
    points: Vec<(Vec3A, Vec3A)>,
    nearest: Vec<u16>,
    low: Vec3A,
    cell: f32,
    cells: IVec3,
}

impl Field {
    fn new(points: Vec<(Vec3A, Vec3A)>) -> Self {
        let (low, high) = extent(points.iter().map(|point| point.0));
        let margin = 0.04 * (high - low).max_element().max(1e-3);
        let (low, size) = (low - margin, high - low + 2.0 * margin);
        let cell = (size.element_product() / FIELD_CELLS).cbrt();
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

    /// From the surface to `point`. Each known point stands for a disc of about a cell's size.
    pub fn offset(&self, point: Vec3A) -> Vec3A {
        let (near, normal) = self.points[usize::from(self.nearest[self.slot(self.cell_of(point))])];
        let across = normal * normal.dot(point - near);
        let along = point - near - across;
        across + along * (1.0 - 0.8 * self.cell / along.length().max(1e-12)).max(0.0)
    }
}
