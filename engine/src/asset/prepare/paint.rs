//! Vertex colours for the debug views that show how a model was prepared.

use glam::{Vec3, vec3};
use throng_shaders::layout::{LodInfo, RestVertex, SURFACE_FLAT, VertexAttributes};

use super::Packed;
use super::packing::pack_bytes;

/// What the vertices' colours stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    /// The exact level is white, and the coarser ones go round the hues from red.
    Levels,
    /// Each joint has a hue, and a vertex mixes those of its four strongest.
    Weights,
}

/// `turns` of 0 is red, and a third is green.
fn hue(turns: f32) -> Vec3 {
    vec3(0.0, 4.0, 2.0).map(|shift| (((6.0 * turns + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.02, 1.0))
}

impl Packed {
    /// In place of its attributes.
    pub fn painted(&self, paint: Paint) -> Vec<VertexAttributes> {
        let mut attributes = self.surface.attributes.clone();
        for (number, level) in self.lods.iter().enumerate() {
            let hues = self.joint_hues(level);
            let mixed = |rest: &RestVertex| {
                rest.influences
                    .to_array()
                    .map(|pull| hues[pull as usize >> 16] * f32::from(pull as u16) / 65535.0)
                    .iter()
                    .sum()
            };
            for at in (level.first_vertex as usize..).take(level.vertex_count as usize) {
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

    /// For each entry of the level's palette. The golden ratio keeps neighbours apart.
    fn joint_hues(&self, level: &LodInfo) -> Vec<Vec3> {
        let steps = &self.programs.steps[level.first_step as usize..][..level.step_count as usize];
        steps.iter().flat_map(|step| vec![hue(step.joint as f32 * 0.618_034); step.bind_count as usize]).collect()
    }
}
