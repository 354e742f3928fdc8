//! Frames a model with room for its clip.

use throng::glam::{BVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use throng::model::ClipId;
use throng::{Camera, Model};

use super::floor;
use crate::desc::MotionDesc;
use crate::extent::Extent;
use crate::stage::orbit::Orbit;

/// A clip that travels is framed from its start until it is this many times the model's size.
const WIDEST_FRAMING: f32 = 2.5;
/// A clip that was retargeted or cleaned is framed whole. It may be long, so it is looked at this often.
const MOTION_STEPS: u8 = 120;
/// The share of the picture that the framed box fills.
const FILL: f32 = 0.92;

/// From the front and a little aside, as near as shows all of a box of `size` that stands on `foot`.
pub fn frame(size: Vec3, foot: Vec3, aspect: f32) -> Orbit {
    let lying_flat = size.y < 0.1 * size.z.min(size.x);
    let target = foot + Vec3::Y * size.y / 2.0;
    let back = vec3(0.45, if lying_flat { 1.2 } else { 0.3 }, 1.0).normalize();
    let camera = Camera::looking_at(back, Vec3::ZERO);
    let slopes = Vec2::new(aspect, 1.0) * (camera.fov_y_rad / 2.0).tan() * FILL;
    let needed = |corner: u8| {
        let side = Vec3::select(BVec3::from([1, 2, 4].map(|bit| corner & bit == 0)), size, -size);
        let corner = camera.rotation.inverse() * side / 2.0;
        corner.z + (corner.xy().abs() / slopes).max_element()
    };
    Orbit::new(target + back * (0..8).map(needed).fold(0.0, f32::max), target)
}

/// The model's typical box, and the box that its clip needs.
pub fn measure(model: &Model, clip: Option<ClipId>, motion: Option<&MotionDesc>) -> (Extent, Extent) {
    let samples =
        if motion.is_some() { Extent::in_steps(model, clip, MOTION_STEPS) } else { Extent::through(model, clip) };
    let typical = Extent::typical(&samples);
    let widen = |framed: Extent, &next| {
        Some(framed.with(next))
            .filter(|wider| motion.is_some() || wider.longest_side() <= WIDEST_FRAMING * typical.longest_side())
    };
    let mut framed = samples.iter().fold(samples[0], |framed, next| widen(framed, next).unwrap_or(framed));
    // A captured clip stands where the rest pose does, even if a hand or a prop dips below that.
    let standing = Extent::of_pose(model, &model.rest_pose()).filter(|_| motion.is_some_and(|it| it.file.is_some()));
    framed.low.y = standing.map_or_else(|| floor::level(model, &samples), |rest| rest.low.y);
    // One that starts deep underground needs room above the floor too.
    framed.high.y = framed.high.y.max(framed.low.y + typical.size().y);
    (typical, framed)
}
