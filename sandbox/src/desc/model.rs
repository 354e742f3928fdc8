//! `[models.NAME]`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use throng::glam::Vec3;

use super::MotionDesc;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelDesc {
    /// It has this or `pieces`.
    pub file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// Without it, a file is brought to human size and stood on its place.
    pub scale: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dual_quaternion: bool,
    /// Makes one more clip, which its crowds play unless they name others.
    pub motion: Option<MotionDesc>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_meshes: Vec<String>,
}

/// A plain solid. Colours are linear, and `glow` is the light that it gives off.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Piece {
    Capsule { from: Vec3, to: Vec3, radius_m: f32, color: Option<Vec3>, glow: Option<Vec3> },
    Box { center: Vec3, size_m: Vec3, color: Option<Vec3>, glow: Option<Vec3> },
}

impl ModelDesc {
    pub fn of(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.file.iter_mut().chain(self.motion.iter_mut().flat_map(|motion| &mut motion.file))
    }
}
