//! Posing the vertices of a level.

use glam::{Affine3A, Vec3};

use super::{Level, PaletteEntry, PaletteInfluence, Vertex};
use crate::animation::{Pose, transform_normal};
use crate::model::{ClipId, Model};

/// The palette and the morph weights at one moment.
#[derive(Clone)]
pub(crate) struct Frame {
    pub model_from_bind: Vec<Affine3A>,
    pub morph_weights: Vec<f32>,
}

impl Frame {
    /// `clip` at `time_s`; the rest pose when there is no clip.
    pub fn new(model: &Model, palette: &[PaletteEntry], clip: Option<ClipId>, time_s: f32) -> Self {
        let Pose { model_from_joint, morph_weights } = Pose::sample(model, clip, time_s);
        let place = |entry: &PaletteEntry| model_from_joint[entry.joint.index()] * entry.joint_from_bind;
        Self { model_from_bind: palette.iter().map(place).collect(), morph_weights }
    }

    pub fn blend(&self, influences: &[PaletteInfluence]) -> Affine3A {
        influences.iter().fold(Affine3A::ZERO, |sum, pull| {
            let term = &self.model_from_bind[pull.entry as usize];
            Affine3A {
                matrix3: sum.matrix3 + term.matrix3 * pull.weight,
                translation: sum.translation + term.translation * pull.weight,
            }
        })
    }

    /// The position and the normal of one of `level`'s vertices: morphed, then skinned.
    pub fn skin(&self, level: &Level, vertex: &Vertex) -> (Vec3, Vec3) {
        let (mut position, mut normal) = (vertex.position, vertex.normal);
        for offset in level.morphs_of(vertex) {
            position += offset.position * self.morph_weights[offset.morph.index()];
            normal += offset.normal * self.morph_weights[offset.morph.index()];
        }
        let matrix = self.blend(level.influences_of(vertex));
        (matrix.transform_point3(position), transform_normal(matrix.matrix3, normal))
    }
}
