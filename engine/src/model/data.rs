//! The lists that a model consists of, which a builder fills and a model shares.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::labels::Labels;
use super::rigging::{MorphName, Rigging};
use super::{
    AuthoredLod, Binding, Clip, Image, ImageId, Joint, JointId, Light, Material, Mesh, Morph, Part, Skin, Skinning,
    Wardrobe,
};
use crate::text::Warnings;

/// An image's mip levels as BC7 blocks, from the largest.
pub(crate) type Bc7Levels = Vec<Vec<u8>>;

/// The LODs and textures that came with a model in a prepared file, as that stores them. A clone is empty, since a model's data
/// is cloned only to be changed, and they would no longer suit it.
#[derive(Default)]
pub(super) struct StoredLods(pub Option<Vec<u8>>);

impl Clone for StoredLods {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl std::fmt::Debug for StoredLods {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

/// The fields that are not skipped are, in their order, the first section of a prepared file. A change to them, or to any type
/// within them, is a new version of that format.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Data {
    #[serde(skip)]
    pub name: String,
    pub joints: Vec<Joint>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub parts: Vec<Part>,
    /// From fine to coarse.
    pub authored_lods: Vec<AuthoredLod>,
    pub morphs: Vec<Morph>,
    pub clips: Vec<Clip>,
    /// Where the clips start that were added from other files, if any were.
    pub first_borrowed_clip: Option<usize>,
    pub materials: Vec<Material>,
    /// Copies of a model share these until one changes them.
    pub images: Arc<Vec<Image>>,
    /// Of the images that came as KTX2, what their files hold.
    #[serde(skip)]
    pub transcoded: BTreeMap<ImageId, Bc7Levels>,
    pub lights: Vec<Light>,
    #[serde(skip)]
    pub warnings: Warnings,
    #[serde(skip)]
    pub side_files: Vec<std::path::PathBuf>,
    pub skinning: Skinning,
    /// Each clip's [`Model::root_path`](super::Model::root_path). Clips past the end of this list have none.
    pub root_paths: Vec<Vec<Vec3>>,
    /// The file's own table of humanoid bones: VRM's name for each, and its joint.
    pub human_bones: Vec<(String, JointId)>,
    /// The turn that makes the model face +Z, where its format has it face another way.
    pub model_from_file: Quat,
    pub wardrobe: Option<Wardrobe>,
    /// The skeleton and morph names, extracted when the model is built.
    #[serde(skip)]
    pub rigging: Arc<Rigging>,
    /// The importer's names for elements, for messages. Empty once the model is built.
    #[serde(skip)]
    pub labels: Labels,
    #[serde(skip)]
    pub stored_lods: StoredLods,
}

impl Data {
    /// Its own parts, and then those of its authored LODs.
    pub fn all_parts(&self) -> impl DoubleEndedIterator<Item = &Part> {
        self.parts.iter().chain(self.authored_lods.iter().flat_map(|lod| &lod.parts))
    }

    /// Extracts the skeleton and the morphs. The data must have passed its checks.
    pub fn build_rigging(&self) -> Rigging {
        let mut in_skin = vec![false; self.joints.len()];
        self.skins.iter().flat_map(|skin| &skin.joints).for_each(|joint| in_skin[joint.index()] = true);
        let mut rigging = Rigging {
            model_name: self.name.clone(),
            joints: self.joints.clone(),
            skins: self.skins.clone(),
            morphs: morph_names(self),
            in_skin,
            carries_mesh: Vec::new(),
            has_meshes: !self.parts.is_empty(),
            model_from_file: self.model_from_file,
        };
        rigging.carries_mesh = rigging.with_ancestors(joints_with_vertices(self));
        rigging
    }
}

fn morph_names(data: &Data) -> Vec<MorphName> {
    let mut meshes = vec![""; data.morphs.len()];
    for part in data.all_parts().rev() {
        part.morphs.iter().for_each(|morph| meshes[morph.index()] = &data.meshes[part.mesh.index()].name);
    }
    // A long name is kept short here, since it is copied for every morph of its mesh.
    let names = data.morphs.iter().zip(meshes);
    names.map(|(morph, mesh)| MorphName { mesh: mesh.chars().take(64).collect(), morph: morph.name.clone() }).collect()
}

/// For each joint, whether a vertex follows it directly.
fn joints_with_vertices(data: &Data) -> Vec<bool> {
    let mut has_vertices = vec![data.parts.is_empty(); data.joints.len()];
    for part in &data.parts {
        match part.binding {
            Binding::Rigid(joint) => has_vertices[joint.index()] = true,
            Binding::Skinned(skin) => {
                let joints = &data.skins[skin.index()].joints;
                for influence in data.meshes[part.mesh.index()].influences.iter().filter(|it| it.weight > 0.0) {
                    has_vertices[joints[usize::from(influence.joint)].index()] = true;
                }
            }
        }
    }
    has_vertices
}
