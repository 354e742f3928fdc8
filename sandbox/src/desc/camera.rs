//! `[camera]`.

use serde::{Deserialize, Serialize};
use throng::glam::Vec3;

/// A value that is left out is chosen to suit the scene.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CameraDesc {
    pub eye: Option<Vec3>,
    pub target: Option<Vec3>,
    pub fov_y_rad: Option<f32>,
    pub orthographic: bool,
    /// A path takes the place of the eye and the target.
    pub path: Vec<CameraKey>,
    /// Whether the path starts again at its end.
    pub looping: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CameraKey {
    pub at_s: f32,
    pub eye: Vec3,
    pub target: Vec3,
}

impl CameraDesc {
    /// When the path ends.
    pub fn end_s(&self) -> Option<f32> {
        self.path.last().map(|key| key.at_s)
    }
}
