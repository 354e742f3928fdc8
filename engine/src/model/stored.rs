//! A model as the first section of a prepared file.

use super::data::StoredLods;
use super::{Binding, Data, Image, Mesh, Model, ModelBuilder, Part};

/// What an importer holds against its limits, before anything has been checked.
pub(crate) struct Contents<'a> {
    pub joint_count: usize,
    pub clip_count: usize,
    /// The mesh of each part that has one, and the number of joints in its skin.
    pub parts: Vec<(&'a Mesh, usize)>,
    pub images: &'a [Image],
}

impl Model {
    /// All that it is, but for its name, its warnings and the paths of its files.
    pub(crate) fn to_stored(&self) -> Vec<u8> {
        postcard::to_stdvec(&*self.0).expect("every list has a length")
    }

    /// The second section of the prepared file that it came from, if it did and has not been changed since.
    pub(crate) fn stored_lods(&self) -> Option<&[u8]> {
        self.0.stored_lods.0.as_deref()
    }
}

impl ModelBuilder {
    /// From the two sections of a prepared file.
    pub(crate) fn from_stored(name: &str, model: &[u8], lods: &[u8]) -> postcard::Result<Self> {
        let stored_lods = StoredLods(Some(lods.to_vec()));
        Ok(Self(Data { name: name.to_owned(), stored_lods, ..postcard::from_bytes(model)? }))
    }

    pub(crate) fn contents(&self) -> Contents<'_> {
        let data = &self.0;
        let skin_joints = |part: &Part| match part.binding {
            Binding::Skinned(skin) => data.skins.get(skin.index()).map_or(0, |skin| skin.joints.len()),
            Binding::Rigid(_) => 0,
        };
        let parts = data.all_parts().filter_map(|part| Some((data.meshes.get(part.mesh.index())?, skin_joints(part))));
        Contents {
            joint_count: data.joints.len(),
            clip_count: data.clips.len(),
            parts: parts.collect(),
            images: &data.images,
        }
    }
}
