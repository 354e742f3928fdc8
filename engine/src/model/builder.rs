//! The only way to make a [`Model`].

use std::sync::Arc;

use super::{
    Clip, ClipId, Data, Image, ImageId, Joint, JointId, Light, Material, MaterialId, Mesh, MeshId, Model, ModelError,
    Morph, MorphId, Part, Skin, SkinId, check, repair,
};

/// Collects a model's pieces. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
pub struct ModelBuilder(Data);

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl ModelBuilder {
    /// An empty model. The name appears in messages and debuggers.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Data { name: name.into(), ..Data::default() })
    }

    pub(crate) fn set_side_files(&mut self, mut files: Vec<std::path::PathBuf>) {
        files.sort();
        files.dedup();
        self.0.side_files = files;
    }

    /// Adds a joint, after its parent.
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        JointId::new(push(&mut self.0.joints, joint))
    }

    /// Adds a bind pose.
    pub fn add_skin(&mut self, skin: Skin) -> SkinId {
        SkinId::new(push(&mut self.0.skins, skin))
    }

    /// Adds geometry. It is drawn once a part uses it.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        MeshId::new(push(&mut self.0.meshes, mesh))
    }

    /// Binds a mesh to the skeleton.
    pub fn add_part(&mut self, part: Part) {
        self.0.parts.push(part);
    }

    /// Adds a weight for morph targets.
    pub fn add_morph(&mut self, morph: Morph) -> MorphId {
        MorphId::new(push(&mut self.0.morphs, morph))
    }

    /// Adds an animation.
    pub fn add_clip(&mut self, clip: Clip) -> ClipId {
        ClipId::new(push(&mut self.0.clips, clip))
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        MaterialId::new(push(&mut self.0.materials, material))
    }

    /// Adds an image for textures.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        ImageId::new(push(&mut self.0.images, image))
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) {
        self.0.lights.push(light);
    }

    pub(crate) fn add_warning(&mut self, warning: &str) {
        self.0.warnings.push(warning);
    }

    /// Says what messages call the `kind` ("joint", "skin", "mesh" or "material") at `index`, where a file counts
    /// otherwise than the model.
    pub(crate) fn label(&mut self, kind: &'static str, index: usize, label: String) {
        self.0.labels.set(kind, index, label);
    }

    /// Checks the pieces and makes the model.
    ///
    /// What has one sensible reading is repaired, with a note in [`Model::warnings`] where the change is more than
    /// rounding: weights are scaled to a sum of 1, a vertex without weight follows its first joint, rotations, normals
    /// and tangents are scaled to unit length, and the factors of materials and lights are brought into range.
    pub fn build(mut self) -> Result<Model, ModelError> {
        check::structure(&self.0)?;
        repair::all(&mut self.0);
        check::rest_pose(&self.0)?;
        self.0.labels = Default::default();
        Ok(Model(Arc::new(self.0)))
    }
}

impl From<&Model> for ModelBuilder {
    /// Starts from a copy of `model`, to add to it. Its ids stay valid.
    fn from(model: &Model) -> Self {
        Self(Data::clone(&model.0))
    }
}
