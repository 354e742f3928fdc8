//! Where the camera starts, and the path that it takes.

use anyhow::Result;
use throng::curve::{Curve, Span};
use throng::glam::Vec3;

use super::orbit::Orbit;
use crate::desc::{At, CameraDesc, CameraKey, require};

pub struct CameraPath {
    eye: Curve<Vec3>,
    target: Curve<Vec3>,
    /// The time of its last key.
    pub end_s: f32,
}

impl CameraPath {
    /// `None` if the description has no path.
    pub fn of(desc: &CameraDesc) -> Result<Option<Self>> {
        if desc.path.is_empty() {
            return Ok(None);
        }
        let mut previous_s = f32::NEG_INFINITY;
        for (index, key) in desc.path.iter().enumerate() {
            let is_in_order = (0.0..1e6).contains(&key.at_s) && previous_s < key.at_s;
            require(is_in_order, "at_s", "from 0 to 1e6, and later than the key before", key.at_s)
                .and_then(|()| check_places(key.eye, key.target))
                .at(&["path", &index.to_string()])?;
            previous_s = key.at_s;
        }
        let curve = |value_of: fn(&CameraKey) -> Vec3| {
            let curve = Curve::through(desc.path.iter().map(|key| (key.at_s, value_of(key))), Span::CatmullRom);
            curve.map(|curve| if desc.looping { curve.looped() } else { curve }).at(&["path"])
        };
        Ok(Some(Self { eye: curve(|key| key.eye)?, target: curve(|key| key.target)?, end_s: previous_s }))
    }

    pub fn place(&self, orbit: &mut Orbit, time_s: f32) {
        orbit.place(self.eye.sample(time_s), self.target.sample(time_s));
    }
}

fn check_places(eye: Vec3, target: Vec3) -> Result<()> {
    for (field, place) in [("eye", eye), ("target", target)] {
        require(place.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", place.to_array())?;
    }
    require(eye != target, "target", "away from the eye", target.to_array())
}

/// Where the camera starts: `orbit`, with whatever the description gives in place of its values.
pub fn first_orbit(desc: &CameraDesc, mut orbit: Orbit) -> Result<Orbit> {
    let eye = desc.eye.unwrap_or(orbit.eye);
    let target = desc.target.unwrap_or(orbit.target());
    check_places(eye, target)?;
    if desc.eye.is_some() || desc.target.is_some() {
        orbit.place(eye, target);
    }
    orbit.orthographic = desc.orthographic;
    orbit.fov_y_rad = desc.fov_y_rad.unwrap_or(orbit.fov_y_rad);
    orbit.camera().check()?;
    Ok(orbit)
}
