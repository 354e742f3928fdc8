//! Where the camera starts, and the path that it takes.

use anyhow::Result;
use throng::curve::{Curve, Span};
use throng::glam::Vec3;

use super::Orbit;
use crate::desc::{At, CameraDesc, CameraKey, require};

/// The eye's curve and the target's.
pub struct CameraPath([Curve<Vec3>; 2]);

impl CameraPath {
    pub fn of(desc: &CameraDesc) -> Result<Option<Self>> {
        for (at, key) in desc.path.iter().enumerate() {
            let in_order =
                (0.0..1e6).contains(&key.at_s) && at.checked_sub(1).is_none_or(|it| desc.path[it].at_s < key.at_s);
            let placed = check_places(key.eye, key.target);
            require(in_order, "at_s", "from 0 to 1e6, and later than the key before", key.at_s)
                .and(placed)
                .at(&["path", &at.to_string()])?;
        }
        let curve = |of: fn(&CameraKey) -> Vec3| {
            let curve = Curve::through(desc.path.iter().map(|key| (key.at_s, of(key))), Span::CatmullRom);
            curve.map(|curve| if desc.looping { curve.looped() } else { curve }).at(&["path"])
        };
        if desc.path.is_empty() { Ok(None) } else { Ok(Some(Self([curve(|key| key.eye)?, curve(|key| key.target)?]))) }
    }

    pub fn place(&self, orbit: &mut Orbit, time_s: f32) {
        orbit.place(self.0[0].sample(time_s), self.0[1].sample(time_s));
    }
}

fn check_places(eye: Vec3, target: Vec3) -> Result<()> {
    for (field, place) in [("eye", eye), ("target", target)] {
        require(place.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", place.to_array())?;
    }
    require(eye != target, "target", "away from the eye", target.to_array())
}

/// `usual` with what the description says of it.
pub fn opening(desc: &CameraDesc, usual: Orbit) -> Result<Orbit> {
    let (mut orbit, eye, target) = (usual, desc.eye.unwrap_or(usual.eye), desc.target.unwrap_or(usual.target()));
    check_places(eye, target)?;
    if desc.eye.or(desc.target).is_some() {
        orbit.place(eye, target);
    }
    (orbit.orthographic, orbit.fov_y_rad) = (desc.orthographic, desc.fov_y_rad.unwrap_or(usual.fov_y_rad));
    Ok(orbit.camera().check().map(|()| orbit)?)
}
