//! Morphing and linear blend skinning of an LOD's vertices, on the CPU.

use glam::{Affine3A, Vec3A};

use super::{Lod, MorphOffset, PaletteEntry, PaletteInfluence, Vertex};
use crate::animation::{Pose, transform_normal};
use crate::model::{ClipId, Model};

/// One frame of animation: the skinning matrix of each palette entry, and each morph's weight.
#[derive(Clone)]
pub(crate) struct PalettePose {
    pub model_from_bind: Vec<Affine3A>,
    pub morph_weights: Vec<f32>,
}

impl PalettePose {
    /// `clip` at `time_s`; the rest pose when there is no clip.
    pub fn new(model: &Model, palette: &[PaletteEntry], clip: Option<ClipId>, time_s: f32) -> Self {
        let Pose { model_from_joint, morph_weights } = Pose::sample(model, clip, time_s);
        let place = |entry: &PaletteEntry| model_from_joint[entry.joint.index()] * entry.joint_from_bind;
        Self { model_from_bind: palette.iter().map(place).collect(), morph_weights }
    }

    /// The weighted sum of the influences' matrices.
    pub fn blend(&self, influences: &[PaletteInfluence]) -> Affine3A {
        influences.iter().fold(Affine3A::ZERO, |sum, influence| {
            let term = &self.model_from_bind[influence.entry as usize];
            Affine3A {
                matrix3: sum.matrix3 + term.matrix3 * influence.weight,
                translation: sum.translation + term.translation * influence.weight,
            }
        })
    }

    /// A point of bind space with its morph offsets added.
    pub fn morphed(&self, point: Vec3A, morphs: &[MorphOffset]) -> Vec3A {
        morphs.iter().fold(point, |point, offset| {
            point + Vec3A::from(offset.position) * self.morph_weights[offset.morph.index()]
        })
    }

    /// Skins a point of bind space.
    pub fn skin_point(&self, influences: &[PaletteInfluence], point: Vec3A) -> Vec3A {
        influences
            .iter()
            .map(|influence| self.model_from_bind[influence.entry as usize].transform_point3a(point) * influence.weight)
            .sum()
    }

    /// Where one of `lod`'s vertices is: morphed, then skinned.
    pub fn position(&self, lod: &Lod, vertex: &Vertex) -> Vec3A {
        self.skin_point(lod.influences_of(vertex), self.morphed(vertex.position.into(), lod.morphs_of(vertex)))
    }

    /// The posed position of each of the LOD's vertices.
    pub fn points(&self, lod: &Lod) -> Vec<Vec3A> {
        lod.vertices.iter().map(|vertex| self.position(lod, vertex)).collect()
    }

    /// The vertices' normals, without their morphs; zero where faces are shaded flat.
    pub fn normals(&self, lod: &Lod) -> Vec<Vec3A> {
        let turned = |vertex: &Vertex| transform_normal(self.blend(lod.influences_of(vertex)).matrix3, vertex.normal);
        lod.vertices.iter().map(|vertex| turned(vertex).into()).collect()
    }
}
