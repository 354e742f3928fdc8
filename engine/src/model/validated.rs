//! [`Model`]: read-only access to data that has passed its checks.

use std::sync::Arc;

use super::{
    AuthoredLod, Clip, ClipId, Data, Image, ImageId, Joint, JointId, Light, Material, MaterialId, Mesh, Morph, MorphId,
    Part, Rigging, Skin, Skinning, UnknownName,
};

/// A validated model. It cannot change, and clones share their data.
///
/// Parents come before their children, every id and index is in range, every number is finite, rotations, normals and
/// tangents have unit length, each mesh has a vertex, each vertex's weights sum to 1, and each track has at least one
/// key, in order of time.
#[derive(Clone, Debug)]
pub struct Model(pub(super) Arc<Data>);

impl Model {
    /// The name it was built with; for an imported model, the file's.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The skeleton, parents first. Every node of an imported scene is a joint.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// The bind poses that skinned parts refer to.
    pub fn skins(&self) -> &[Skin] {
        &self.0.skins
    }

    /// The geometry. A mesh is drawn once for each part that uses it.
    pub fn meshes(&self) -> &[Mesh] {
        &self.0.meshes
    }

    /// What is drawn: meshes bound to the skeleton.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// The coarser levels of detail that came with it, from fine to coarse. [`parts`](Self::parts) is the finest.
    pub fn authored_lods(&self) -> &[AuthoredLod] {
        &self.0.authored_lods
    }

    /// The weights that drive morph targets.
    pub fn morphs(&self) -> &[Morph] {
        &self.0.morphs
    }

    /// The animations.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// How many of its clips it had before it first got [those of other files](Self::with_clips_from).
    pub fn own_clip_count(&self) -> usize {
        self.0.first_borrowed_clip.unwrap_or(usize::MAX).min(self.clips().len())
    }

    /// The materials that meshes refer to.
    pub fn materials(&self) -> &[Material] {
        &self.0.materials
    }

    /// The images that materials refer to.
    pub fn images(&self) -> &[Image] {
        &self.0.images
    }

    /// The BC7 mip levels that an image's KTX2 file holds, from the largest. Empty for any other image.
    pub(crate) fn transcoded(&self, image: ImageId) -> &[Vec<u8>] {
        self.0.transcoded.get(&image).map_or(&[], Vec::as_slice)
    }

    /// The lights that ride on joints.
    pub fn lights(&self) -> &[Light] {
        &self.0.lights
    }

    /// The buffers, images and material files on the disk that its file names, whether or not they were needed.
    pub fn side_files(&self) -> &[std::path::PathBuf] {
        &self.0.side_files
    }

    /// What was repaired or passed over while the model was read and built.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings.as_slice()
    }

    /// The turn from its file's space to its own. It is none, except that a VRM 0.x character, which faces -Z in its
    /// file, is turned to face +Z as other characters do.
    pub fn model_from_file(&self) -> glam::Quat {
        self.0.model_from_file
    }

    /// The joint that the file's own table gives for the bone that VRM calls `name`.
    pub(crate) fn human_bone(&self, name: &str) -> Option<JointId> {
        self.0.human_bones.iter().find(|(bone, _)| bone == name).map(|&(_, joint)| joint)
    }

    /// The skeleton and the morphs that its clips' ids refer to.
    pub(crate) fn rigging(&self) -> &Arc<Rigging> {
        &self.0.rigging
    }

    /// How its vertices follow their joints.
    pub fn skinning(&self) -> Skinning {
        self.0.skinning
    }

    /// A copy that is skinned another way.
    #[must_use]
    pub fn with_skinning(&self, skinning: Skinning) -> Self {
        Self(Arc::new(Data { skinning, ..Data::clone(&self.0) }))
    }

    /// The root motion that was taken out of a clip, sampled at even phases. Each entry holds the running sums of the steps
    /// to the left, the steps ahead and the turns. Empty if there was none.
    pub(crate) fn root_path(&self, clip: ClipId) -> &[glam::Vec3] {
        self.0.root_paths.get(clip.index()).map_or(&[], Vec::as_slice)
    }

    /// A copy with other valid clips, each with its root path.
    pub(crate) fn with_paths(&self, clips: Vec<Clip>, root_paths: Vec<Vec<glam::Vec3>>) -> Self {
        Self(Arc::new(Data { clips, root_paths, ..Data::clone(&self.0) }))
    }

    /// A joint's index, then its parent's, and so on.
    pub(crate) fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints()[joint].parent.map(JointId::index))
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The first clip of this name.
    pub fn clip(&self, name: &str) -> Result<ClipId, UnknownName> {
        self.find("clip", name, self.clips().iter().map(|clip| &clip.name)).map(ClipId::new)
    }

    /// The first joint of this name.
    pub fn joint(&self, name: &str) -> Result<JointId, UnknownName> {
        self.find("joint", name, self.joints().iter().map(|joint| &joint.name)).map(JointId::new)
    }

    /// The first morph of this name.
    pub fn morph(&self, name: &str) -> Result<MorphId, UnknownName> {
        self.find("morph", name, self.morphs().iter().map(|morph| &morph.name)).map(MorphId::new)
    }

    /// The first material of this name.
    pub fn material(&self, name: &str) -> Result<MaterialId, UnknownName> {
        self.find("material", name, self.materials().iter().map(|material| &material.name)).map(MaterialId::new)
    }

    pub(super) fn find<'a>(
        &self,
        kind: &'static str,
        name: &str,
        names: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<usize, UnknownName> {
        names.clone().position(|candidate| candidate == name).ok_or_else(|| UnknownName {
            model: self.name().to_owned(),
            kind,
            name: name.to_owned(),
            known: names.cloned().collect(),
        })
    }
}
