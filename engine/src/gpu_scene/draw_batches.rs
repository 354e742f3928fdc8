//! Sorts all models' index ranges by the pipeline that they need, so that one multi-draw serves every model.

use std::ops::Range;

use crate::asset::lod::PipelineKey;
use crate::asset::prepare::Packed;
use crate::model::Topology;

/// What a pipeline has to know of a surface. Materials that differ only in their textures and numbers are of one class. The
/// fields that shadows depend on come first, so that sorting brings together what they draw alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SurfaceClass {
    pub topology: Topology,
    pub is_blended: bool,
    pub is_masked: bool,
    pub is_double_sided: bool,
    pub texturing: Texturing,
    pub has_normal_map: bool,
    pub glows: bool,
    /// As [`PipelineKey::has_core`].
    pub has_core: bool,
    /// As [`PipelineKey::flips`].
    pub flips: bool,
}

/// Each kind's shaders can draw the kinds before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Texturing {
    None,
    /// A base colour texture and no other, at the vertices' own coordinates.
    BaseColor,
    /// Any textures, with their transforms.
    Mapped,
}

impl SurfaceClass {
    pub fn new(packed: &Packed, key: &PipelineKey) -> Self {
        Self {
            topology: key.topology,
            is_blended: key.blended,
            is_masked: key.alpha_cutoff.is_some(),
            is_double_sided: key.double_sided,
            texturing: match (key.maps, key.texture) {
                (Some(_), _) => Texturing::Mapped,
                (None, Some(_)) => Texturing::BaseColor,
                (None, None) => Texturing::None,
            },
            has_normal_map: key.has_normal_map(),
            glows: packed.surface.glows,
            has_core: key.has_core,
            flips: key.flips,
        }
    }

    /// As it is drawn in a debug view's vertex colours, which cover textures and are opaque.
    pub fn painted(self) -> Self {
        let texturing = Texturing::None;
        Self { is_blended: false, is_masked: false, texturing, has_normal_map: false, has_core: false, ..self }
    }
}

/// The draws of one pipeline key of one model, one for each LOD that uses it.
pub(crate) struct MaterialDraws {
    pub class: SurfaceClass,
    pub model_slot: usize,
    /// Its index among the model's pipeline keys.
    pub key: usize,
    /// In the table of draw ranges.
    pub rows: Range<u32>,
}

/// The draws of one class, which are next to each other in the table of draw ranges.
pub(crate) struct DrawBatch {
    pub class: SurfaceClass,
    pub materials: Vec<MaterialDraws>,
}

impl DrawBatch {
    /// `draws` are sorted by class.
    pub(super) fn group(draws: Vec<MaterialDraws>) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for material in draws {
            match batches.last_mut().filter(|batch| batch.class == material.class) {
                Some(batch) => batch.materials.push(material),
                None => batches.push(Self { class: material.class, materials: vec![material] }),
            }
        }
        batches
    }

    pub fn rows(&self) -> Range<u32> {
        self.materials[0].rows.start..self.materials[self.materials.len() - 1].rows.end
    }
}
