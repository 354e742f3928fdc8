//! Posing the vertices of a level.

use glam::{Affine3A, Vec3A};

use super::{Level, MorphOffset, PaletteEntry, PaletteInfluence, Vertex};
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

    pub fn morphed(&self, point: Vec3A, morphs: &[MorphOffset]) -> Vec3A {
        morphs.iter().fold(point, |point, offset| {
            point + Vec3A::from(offset.position) * self.morph_weights[offset.morph.index()]
        })
    }

    /// Where `influences` take a point of bind space.
    pub fn place(&self, influences: &[PaletteInfluence], point: Vec3A) -> Vec3A {
        influences
            .iter()
            .map(|pull| self.model_from_bind[pull.entry as usize].transform_point3a(point) * pull.weight)
            .sum()
    }

    /// Where one of `level`'s vertices is: morphed, then skinned.
    pub fn position(&self, level: &Level, vertex: &Vertex) -> Vec3A {
        self.place(level.influences_of(vertex), self.morphed(vertex.position.into(), level.morphs_of(vertex)))
    }

    pub fn points(&self, level: &Level) -> Vec<Vec3A> {
        level.vertices.iter().map(|vertex| self.position(level, vertex)).collect()
    }

    /// The vertices' normals, without their morphs; zero where faces are shaded flat.
    pub fn normals(&self, level: &Level) -> Vec<Vec3A> {
        let turned = |vertex: &Vertex| transform_normal(self.blend(level.influences_of(vertex)).matrix3, vertex.normal);
        level.vertices.iter().map(|vertex| turned(vertex).into()).collect()
    }
}
