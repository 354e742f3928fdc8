//! Tells each vertex of a baked level which materials it stands for, and how much light they emit.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3A};

use super::probe::spots::Spot;
use super::study::{Study, Surface};
use super::{Level, Owner};

/// The visible surface that is nearest to one vertex.
#[derive(Clone, Default)]
struct Patch {
    spots: f32,
    glow: Vec3,
    /// A tint multiplies colour, so each material counts by its brightness.
    materials: BTreeMap<u8, f32>,
}

impl Patch {
    fn add(&mut self, surface: &Surface, &Spot { face, weights }: &Spot) {
        let face = face as usize;
        self.spots += 1.0;
        self.glow += surface.glow(face, weights);
        *self.materials.entry(surface.corner(face).owner.materials[0]).or_default() +=
            surface.paint(face, weights).0.0[0].truncate().element_sum().max(1e-6);
    }

    fn owner(&self) -> Owner {
        let mut strongest: Vec<_> = self.materials.iter().map(|(&material, &weight)| (material, weight)).collect();
        strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let first = strongest.first().copied().unwrap_or((0, 1.0));
        let second = strongest.get(1).copied().unwrap_or((first.0, 0.0));
        Owner {
            part: 0,
            materials: [first.0, second.0],
            share: (255.0 * second.1 / (first.1 + second.1)).round() as u8,
        }
    }
}

fn nearest(points: &[Vec3A], to: Vec3A) -> Option<usize> {
    let distances = points.iter().map(|point| point.distance_squared(to)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

pub(super) fn trace(level: &mut Level, surface: &Surface, study: &Study) {
    // The spots at corners crowd where triangles are small.
    let spots: Vec<_> = study.seen.iter().filter(|spot| spot.weights.max_element() < 1.0).collect();
    let (points, on_surface) = (level.points(), surface.level.points());
    let places: Vec<_> = spots.iter().map(|spot| spot.on(&on_surface, &surface.faces)).collect();
    let mut patches = vec![Patch::default(); points.len()];
    for (spot, &place) in spots.iter().zip(&places) {
        nearest(&points, place).into_iter().for_each(|vertex| patches[vertex].add(surface, spot));
    }
    for (vertex, mut patch) in level.vertices.iter_mut().zip(patches) {
        if patch.spots == 0.0 {
            nearest(&places, vertex.position.into()).into_iter().for_each(|spot| patch.add(surface, spots[spot]));
        }
        (vertex.glow, vertex.owner) = (patch.glow / patch.spots.max(1.0), patch.owner());
    }
}
