//! Stretches the camera's path with the field.

use throng::curve::{Curve, Span};
use throng::glam::{Vec3, Vec3Swizzles};

use super::field::{Field, ramp};
use crate::desc::CameraKey;

/// A curve through a few stretched keys would swing wide of them, and under the ground. So each span gets this many first.
const KEYS_IN_SPAN: u8 = 4;
/// The least height of the eye above the ground.
const LOWEST_M: f32 = 2.2;

/// A close view stays as close to what it looks at, and a wide one draws back as the field grows. A path with a mistake is left
/// for the stage to report.
pub fn stretch(field: &Field, path: &mut Vec<CameraKey>) {
    let curve =
        |of: fn(&CameraKey) -> Vec3| Curve::through(path.iter().map(|key| (key.at_s, of(key))), Span::CatmullRom);
    let is_in_order = path.is_sorted_by(|key, next| key.at_s + 0.01 < next.at_s);
    let (Ok(eye), Ok(target), true) = (curve(|key| key.eye), curve(|key| key.target), is_in_order) else { return };
    let growth = (field.across * field.deep).sqrt().max(1.0);
    let stretched = |at_s: f32| {
        let offset = eye.sample(at_s) - target.sample(at_s);
        let target = field.at(target.sample(at_s));
        let eye = target + offset * (1.0 + (growth - 1.0) * ramp(25.0, 80.0, offset.length()));
        CameraKey { at_s, eye: eye.with_y(eye.y.max(field.height(eye.xz()) + LOWEST_M)), target }
    };
    let times_in = |span: &[CameraKey]| {
        let (from_s, step_s) = (span[0].at_s, (span[1].at_s - span[0].at_s) / f32::from(KEYS_IN_SPAN));
        (0..KEYS_IN_SPAN).map(move |step| from_s + step_s * f32::from(step))
    };
    *path = path.windows(2).flat_map(times_in).chain(path.last().map(|key| key.at_s)).map(stretched).collect();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desc::{Demo, SceneFile};

    #[test]
    fn the_demo_s_eye_stays_above_the_ground_and_outside_the_wall_at_any_size() {
        for field in (0..10).map(|doublings| Field::holding(3680 << doublings)) {
            let mut path = SceneFile::of_demo(Demo::Battle).unwrap().desc.camera.path;
            stretch(&field, &mut path);
            let eyes = Curve::through(path.iter().map(|key| (key.at_s, key.eye)), Span::CatmullRom).unwrap();
            for eye in (0..1200).map(|tenths| eyes.sample(0.1 * tenths as f32)) {
                assert!(
                    eye.y > field.height(eye.xz()) + 1.0 && eye.z > field.wall_z() + 9.0,
                    "{}: {eye}",
                    field.across
                );
            }
        }
    }
}
