//! The only way to make a [`Model`].

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{
    AuthoredLod, Bc7Levels, Clip, ClipId, Data, Image, ImageId, Joint, JointId, Light, Material, MaterialId, Mesh,
    MeshId, Model, ModelError, Morph, MorphId, Part, Skin, SkinId, Track, check, foreign_clips, repair,
};

/// Collects a model's pieces. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
pub struct ModelBuilder(pub(super) Data);

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl ModelBuilder {
    /// An empty model. The name appears in messages and debuggers.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Data { name: name.into(), ..Data::default() })
    }

    /// An empty model that has the materials and the images of another, without copying the images.
    pub(crate) fn with_materials_of(name: String, other: &Model) -> Self {
        Self(Data { name, materials: other.0.materials.clone(), images: other.0.images.clone(), ..Data::default() })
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

    /// Adds a level of detail that an artist has made, after the finer ones. Parts are numbered in the order in which they were
    /// added.
    pub fn add_authored_lod(&mut self, lod: AuthoredLod) {
        self.0.authored_lods.push(lod);
    }

    /// Adds a weight for morph targets.
    pub fn add_morph(&mut self, morph: Morph) -> MorphId {
        MorphId::new(push(&mut self.0.morphs, morph))
    }

    /// Adds an animation. One that came out of another model is bound by name, as in [`Model::with_clip`].
    pub fn add_clip(&mut self, clip: Clip) -> ClipId {
        ClipId::new(push(&mut self.0.clips, clip))
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        MaterialId::new(push(&mut self.0.materials, material))
    }

    /// Adds an image for textures.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        ImageId::new(push(Arc::make_mut(&mut self.0.images), image))
    }

    /// Gives an image the compressed mip levels that its file holds.
    pub(crate) fn set_transcoded(&mut self, image: ImageId, levels: Bc7Levels) {
        self.0.transcoded.extend((!levels.is_empty()).then_some((image, levels)));
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) {
        self.0.lights.push(light);
    }

    #[cfg(feature = "fbx")]
    pub(crate) fn set_skinning(&mut self, skinning: super::Skinning) {
        self.0.skinning = skinning;
    }

    pub(crate) fn set_wardrobe(&mut self, wardrobe: super::Wardrobe) {
        self.0.wardrobe = Some(wardrobe);
    }

    pub(crate) fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.0.name);
    }

    pub(crate) fn rename_meshes(&mut self, name: &str) {
        self.0.meshes.iter_mut().for_each(|mesh| name.clone_into(&mut mesh.name));
    }

    pub(crate) fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.0.materials
    }

    pub(crate) fn image(&self, image: ImageId) -> &Image {
        &self.0.images[image.index()]
    }

    /// The clips so far, to be renamed.
    pub(crate) fn clips_mut(&mut self) -> &mut [Clip] {
        &mut self.0.clips
    }

    /// Notes that the clips from here on are from other files, unless earlier ones are.
    pub(crate) fn begin_borrowed_clips(&mut self) {
        self.0.first_borrowed_clip.get_or_insert(self.0.clips.len());
    }

    /// Gives a clip its [`Model::root_path`].
    pub(crate) fn set_root_path(&mut self, clip: ClipId, path: Vec<Vec3>) {
        self.0.root_paths.resize(self.0.clips.len(), Vec::new());
        self.0.root_paths[clip.index()] = path;
    }

    /// Takes a file's own table of humanoid bones, by VRM's names.
    pub(crate) fn set_human_bones(&mut self, bones: Vec<(String, JointId)>) {
        self.0.human_bones = bones;
    }

    /// Turns the joints and clips so far by half a turn about +Y.
    pub(crate) fn turn_around(&mut self) {
        const HALF_TURN: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let Data { joints, clips, model_from_file, .. } = &mut self.0;
        for root in joints.iter_mut().filter(|joint| joint.parent.is_none()) {
            root.rest.position = HALF_TURN * root.rest.position;
            root.rest.rotation = HALF_TURN * root.rest.rotation;
        }
        let is_root = |joint: JointId| joints[joint.index()].parent.is_none();
        for track in clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
            match track {
                Track::Position(joint, keys) if is_root(*joint) => *keys = keys.mapped(|at| HALF_TURN * at, |at| at),
                Track::Rotation(joint, keys) if is_root(*joint) => *keys = keys.mapped(|by| HALF_TURN * by, |by| by),
                _ => {}
            }
        }
        *model_from_file = HALF_TURN;
    }

    pub(crate) fn add_warning(&mut self, warning: &str) {
        self.0.warnings.push(warning);
    }

    /// Sets what messages call the `kind` ("joint", "skin", "mesh" or "material") at `index`, for a file that numbers its
    /// elements differently from the model.
    pub(crate) fn label(&mut self, kind: &'static str, index: usize, label: String) {
        self.0.labels.set(kind, index, label);
    }

    /// Checks the pieces and makes the model.
    ///
    /// What has one sensible reading is repaired, with a note in [`Model::warnings`] where the change is more than
    /// rounding: weights are scaled to a sum of 1, a vertex without weight follows its first joint, rotations, normals
    /// and tangents are scaled to unit length, and the factors of materials and lights are brought into range.
    pub fn build(mut self) -> Result<Model, ModelError> {
        let foreign = foreign_clips::take(&mut self.0);
        check::structure(&self.0)?;
        repair::all(&mut self.0);
        check::rest_pose(&self.0)?;
        self.0.rigging = Arc::new(self.0.build_rigging());
        if !foreign.is_empty() {
            foreign_clips::bind(&mut self.0, foreign)?;
            check::clips(&self.0)?;
            repair::clips(&mut self.0);
        }
        super::in_betweens::follow(&mut self.0);
        self.0.clips.iter_mut().for_each(|clip| clip.set_origin(&self.0.rigging));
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
