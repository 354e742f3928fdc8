//! `[models.NAME]`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::motion::MotionDesc;
use super::piece::Piece;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelDesc {
    /// A model has either this or `pieces`.
    pub file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// Without it, a file is brought to human size and stood on its place.
    pub scale: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dual_quaternion: bool,
    /// Files, folders or patterns whose clips it gets after its own. Its crowds play those unless they name others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<PathBuf>,
    /// Makes one more clip, which its crowds play unless they name others.
    pub motion: Option<MotionDesc>,
    /// Names of nodes or meshes, which are taken out before the LODs are made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_meshes: Vec<String>,
    /// A picture that becomes the base colour.
    pub texture: Option<PathBuf>,
    /// The names of the materials that take `texture`. Without any, all do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texture_materials: Vec<String>,
    /// Keeps its textures as 8-bit RGBA.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncompressed: bool,
}

impl ModelDesc {
    pub fn of(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let motion = self.motion.iter_mut().flat_map(|motion| &mut motion.file);
        self.file.iter_mut().chain(&mut self.clips).chain(motion).chain(&mut self.texture)
    }
}
