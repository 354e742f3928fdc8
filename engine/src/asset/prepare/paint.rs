//! Vertex colours for the debug views that show how a model was prepared.

use glam::{Vec3, vec3};
use throng_shaders::layout::{LodInfo, RestVertex, SURFACE_FLAT, VertexAttributes};

use super::Packed;
use super::packing::pack_bytes;

/// What the vertices' colours stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    /// The exact LOD is white, and the coarser ones go round the hues from red.
    Levels,
    /// Each joint has a hue, and a vertex mixes those of its four strongest.
    Weights,
}

/// A saturated colour: red at 0 `turns`, and green at a third.
fn hue(turns: f32) -> Vec3 {
    vec3(0.0, 4.0, 2.0).map(|shift| (((6.0 * turns + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.02, 1.0))
}

impl Packed {
    /// A copy of the vertex attributes with these colours, to draw in their place.
    pub fn painted(&self, paint: Paint) -> Vec<VertexAttributes> {
        let mut attributes = self.surface.attributes.clone();
        for (number, lod) in self.lods.iter().enumerate() {
            let number = number.checked_sub(self.first_parted).unwrap_or(number);
            let hues = self.joint_hues(lod);
            let mixed = |rest: &RestVertex| {
                rest.influences
                    .to_array()
                    .map(|influence| hues[influence as usize >> 16] * f32::from(influence as u16) / 65535.0)
                    .iter()
                    .sum()
            };
            for at in (lod.first_vertex as usize..).take(lod.vertex_count as usize) {
                let color = match paint {
                    Paint::Levels if number == 0 => Vec3::ONE,
                    Paint::Levels => hue((number - 1) as f32 * 0.15),
                    Paint::Weights => self.surface.rest_vertices.get(at).map_or(Vec3::splat(0.5), mixed),
                };
                attributes[at].color = pack_bytes(color.map(f32::sqrt).extend(1.0));
                attributes[at].surface &= SURFACE_FLAT;
            }
        }
        attributes
    }

    /// The colour of each entry of the LOD's palette. Steps of the golden ratio keep neighbouring joints' hues apart.
    fn joint_hues(&self, lod: &LodInfo) -> Vec<Vec3> {
        let steps = &self.programs.steps[lod.first_step as usize..][..lod.step_count as usize];
        steps.iter().flat_map(|step| vec![hue(step.joint as f32 * 0.618_034); step.bind_count as usize]).collect()
    }
}
