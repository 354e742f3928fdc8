//! Gives each vertex of a baked LOD the materials that it stands for, which outfits tint, and their mean emission.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3A};

use super::reference_views::ReferenceViews;
use super::surface::Surface;
use super::triangles::samples::SurfaceSample;
use super::{Lod, Owner};

/// Sums over the samples of the visible surface that are nearest to one vertex.
#[derive(Clone, Default)]
struct Region {
    count: f32,
    emission: Vec3,
    /// A tint multiplies colour, so each material counts by its brightness.
    materials: BTreeMap<u8, f32>,
}

impl Region {
    fn add(&mut self, surface: &Surface, &SurfaceSample { face, barycentrics }: &SurfaceSample) {
        let face = face as usize;
        let (material, alpha) = surface.material(face, barycentrics);
        self.count += 1.0;
        self.emission += surface.emission(face, barycentrics);
        let brightness = material.color.truncate().element_sum().max(1e-6);
        let owner = surface.corner(face).owner;
        let masked = if owner.is_masked() { alpha } else { 0.0 };
        *self.materials.entry(owner.materials[0]).or_default() += brightness * (1.0 - masked);
        *self.materials.entry(owner.materials[1]).or_default() += brightness * masked;
    }

    /// The two brightest materials.
    fn owner(&self) -> Owner {
        let mut strongest: Vec<_> = self.materials.iter().map(|(&material, &weight)| (material, weight)).collect();
        strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (first, first_weight) = strongest.first().copied().unwrap_or((0, 1.0));
        let (second, second_weight) = strongest.get(1).copied().unwrap_or((first, 0.0));
        let share = (255.0 * second_weight / (first_weight + second_weight)).round() as u8;
        Owner { part: 0, materials: [first, if share == 0 { first } else { second }], share }
    }
}
fn nearest(points: &[Vec3A], to: Vec3A) -> Option<usize> {
    let distances = points.iter().map(|point| point.distance_squared(to)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// Sets the `owner` and the `emission` of each of the LOD's vertices.
pub(super) fn assign(lod: &mut Lod, surface: &Surface, reference_views: &ReferenceViews) {
    // Samples at vertices are left out, since they crowd where triangles are small.
    let samples: Vec<_> =
        reference_views.visible.iter().filter(|sample| sample.barycentrics.max_element() < 1.0).collect();
    let (points, on_surface) = (lod.points(), surface.lod.points());
    let positions: Vec<_> = samples.iter().map(|sample| sample.on(&on_surface, &surface.faces)).collect();
    let mut regions = vec![Region::default(); points.len()];
    for (sample, &position) in samples.iter().zip(&positions) {
        nearest(&points, position).into_iter().for_each(|vertex| regions[vertex].add(surface, sample));
    }
    for (vertex, mut region) in lod.vertices.iter_mut().zip(regions) {
        if region.count == 0.0 {
            nearest(&positions, vertex.position.into())
                .into_iter()
                .for_each(|sample| region.add(surface, samples[sample]));
        }
        (vertex.emission, vertex.owner) = (region.emission / region.count.max(1.0), region.owner());
    }
}
