//! How far levels stray from a surface, both ways, over many poses.

use glam::Vec3A;
use rayon::prelude::*;

use super::Level;
use super::posing::Frame;
use super::probe::Face;
use super::probe::nearest::{Found, PosedTree, Tree};
use super::probe::spots::{self, Spot};
use crate::{Cancelled, Progress};

/// A spot is tried in one pose of this many, unless it is suspect.
const TURNS: usize = 3;
/// A spot is suspect while its squared distance is more than this share of the worst.
const SUSPECT: f32 = 0.5;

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

    /// With up to `count` spots at corners, and twice as many between them. A face that is small at rest may be large
    /// in a pose, so most are spread by face and not by area.
    pub fn all_over(level: &'a Level, count: usize) -> Self {
        let (points, faces) = (level.points(), level.faces());
        let mut spots = spots::thinned(&spots::at_corners(&points, &faces), count);
        spots.extend(spots::by_face(&faces, count * 3 / 2));
        spots.extend(spots::by_area(&points, &faces, count / 2));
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

    /// Raises `worst`, a squared distance, to that of the farthest of `spots` that are due in the `turn`th pose. Most
    /// are done with after a look at the face that was near enough last time.
    fn hold(&self, spots: &[Vec3A], memory: &mut [Found], turn: usize, worst: &mut f32) {
        let mut previous = 0;
        for (index, (&spot, last)) in spots.iter().zip(memory).enumerate() {
            if (index + turn).is_multiple_of(TURNS) || last.distance_squared > *worst * SUSPECT {
                *last = Found::at(self.points, self.faces, if turn == 0 { previous } else { last.face }, spot);
                if last.distance_squared > *worst * SUSPECT {
                    *last = self.tree.nearest(spot, *last, *worst * SUSPECT / 2.0);
                    *worst = worst.max(last.distance_squared);
                }
                previous = last.face;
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
    let unknown = |gauge: &Gauge| vec![Found::NOTHING; gauge.spots.len()];
    let mut states: Vec<_> = levels.iter().map(|level| (0.0f32, unknown(exact), unknown(level))).collect();
    for (turn, frame) in frames.iter().enumerate() {
        progress.report(turn as f32 / frames.len() as f32)?;
        let points = frame.points(exact.level);
        let exact = Posed::new(exact, &points);
        levels.par_iter().zip(&mut states).for_each(|(level, (worst, there, back))| {
            let points = frame.points(level.level);
            let level = Posed::new(level, &points);
            level.hold(&exact.spots, there, turn, worst);
            exact.hold(&level.spots, back, turn, worst);
        });
    }
    Ok(states.into_iter().map(|(worst, ..)| worst.sqrt()).collect())
}
