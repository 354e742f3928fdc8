//! How far levels stray from a surface, both ways, over many poses.

use glam::Vec3A;
use rayon::prelude::*;

use super::Level;
use super::posing::Frame;
use super::probe::nearest::{Found, PosedTree, Tree, distance_squared};
use super::probe::spots::{self, Spot};
use super::probe::{Face, corners};
use crate::{Cancelled, Progress};

/// The poses that one thread takes in a row, keeping what it has learnt about which face is near which spot.
const POSES_PER_RUN: usize = 24;

/// Triangles, and the spots on them that must be near the other surface.
pub(super) struct Gauge<'a> {
    level: &'a Level,
    faces: Vec<Face>,
    tree: Tree,
    spots: Vec<Spot>,
}

impl<'a> Gauge<'a> {
    pub fn new(level: &'a Level, spots: Vec<Spot>) -> Self {
        let faces = level.faces();
        Self { level, tree: Tree::new(&level.points(), &faces), faces, spots }
    }

    /// With up to `count` spots each at corners, on edges and on faces.
    pub fn all_over(level: &'a Level, count: usize) -> Self {
        let (points, faces) = (level.points(), level.faces());
        let mut spots = spots::thinned(&spots::at_corners(&points, &faces), count);
        spots.extend(spots::on_edges(&faces, count));
        spots.extend(spots::by_area(&points, &faces, count.min(8 * faces.len())));
        Self::new(level, spots)
    }
}

/// A gauge in one pose.
struct Posed<'a> {
    faces: &'a [Face],
    points: &'a [Vec3A],
    tree: PosedTree<'a>,
    spots: Vec<Vec3A>,
}

impl<'a> Posed<'a> {
    fn new(gauge: &'a Gauge, points: &'a [Vec3A]) -> Self {
        let spots = gauge.spots.iter().map(|spot| spot.on(points, &gauge.faces)).collect();
        Self { faces: &gauge.faces, points, tree: gauge.tree.pose(points), spots }
    }

    /// Raises `worst`, a squared distance, to that of the farthest of `spots`. Most are done with after a look at the
    /// face that was near enough last time.
    fn hold(&self, spots: &[Vec3A], hints: &mut [u32], worst: &mut f32) {
        for (&spot, hint) in spots.iter().zip(hints) {
            let distance_squared = distance_squared(corners(self.points, self.faces[*hint as usize]), spot);
            if distance_squared > *worst {
                let found = self.tree.nearest(spot, Found { distance_squared, face: *hint }, *worst / 4.0);
                (*hint, *worst) = (found.face, worst.max(found.distance_squared));
            }
        }
    }
}

/// For each of `levels`, the largest distance from its spots to `exact`, or back, in any of `frames`. Every gauge has
/// a face.
pub(super) fn distances(
    exact: &Gauge,
    levels: &[Gauge],
    frames: &[Frame],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    let run = |frames: &[Frame]| {
        let start = |level: &Gauge| (0.0f32, vec![0; exact.spots.len()], vec![0; level.spots.len()]);
        let mut states: Vec<_> = levels.iter().map(start).collect();
        for (index, frame) in frames.iter().enumerate() {
            let points = frame.points(exact.level);
            let exact = Posed::new(exact, &points);
            for (level, (worst, there, back)) in levels.iter().zip(&mut states) {
                progress.report(index as f32 / frames.len() as f32)?;
                let points = frame.points(level.level);
                let level = Posed::new(level, &points);
                level.hold(&exact.spots, there, worst);
                exact.hold(&level.spots, back, worst);
            }
        }
        Ok(states.into_iter().map(|(worst, ..)| worst.sqrt()).collect())
    };
    let runs: Vec<Vec<f32>> = frames.par_chunks(POSES_PER_RUN).map(run).collect::<Result<_, _>>()?;
    Ok((0..levels.len()).map(|level| runs.iter().map(|run| run[level]).fold(0.0, f32::max)).collect())
}
