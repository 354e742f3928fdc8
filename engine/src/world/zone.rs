//! Upright boxes, which mark out destinations, sources, gates, areas and obstacles.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::LevelBox;

/// An upright box in a level. It concerns the floors that lie within it, or no more than a step below it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Zone {
    /// Its middle.
    pub center: Vec3,
    /// Its sides, along its own axes.
    pub size_m: Vec3,
    /// How far it is turned about +Y, around its middle.
    pub turn_rad: f32,
}

impl Zone {
    /// The box along the world's axes that has these two opposite corners.
    pub fn between(corner: Vec3, opposite: Vec3) -> Self {
        Self::around(corner.midpoint(opposite), (opposite - corner).abs())
    }

    /// The box along the world's axes that has this middle and these sides.
    pub fn around(center: Vec3, size_m: Vec3) -> Self {
        Self { center, size_m, turn_rad: 0.0 }
    }

    /// The same box, turned about +Y around its middle.
    pub fn turned(self, turn_rad: f32) -> Self {
        Self { turn_rad, ..self }
    }

    /// Whether its numbers are finite and within 1e7, and none of its sides is negative.
    pub(crate) fn is_valid(&self) -> bool {
        let is_modest = |vector: Vec3| vector.abs().cmple(Vec3::splat(1e7)).all();
        is_modest(self.center)
            && is_modest(self.size_m)
            && self.size_m.min_element() >= 0.0
            && self.turn_rad.is_finite()
    }

    /// Where its own x points, in x and z.
    pub(crate) fn axis(&self) -> Vec2 {
        Vec2::from_angle(-self.turn_rad)
    }

    /// Wider by `margin_m` on each of its four sides.
    pub(crate) fn widened(self, margin_m: f32) -> Self {
        Self { size_m: self.size_m + Vec3::new(2.0, 0.0, 2.0) * margin_m, ..self }
    }

    /// The least and the greatest x and z of any of it.
    pub(crate) fn footprint(&self) -> [Vec2; 2] {
        let (axis, half) = (self.axis().abs(), 0.5 * self.size_m);
        let reach = axis * half.x + axis.yx() * half.z;
        [self.center.xz() - reach, self.center.xz() + reach]
    }

    pub(crate) fn concerns_height(&self, floor_y: f32, step_m: f32) -> bool {
        (-0.5 * self.size_m.y - step_m..=0.5 * self.size_m.y + 0.05).contains(&(floor_y - self.center.y))
    }

    pub(crate) fn concerns(&self, floor: Vec3, step_m: f32) -> bool {
        let (offset, axis) = ((floor - self.center).xz(), self.axis());
        let within = Vec2::new(axis.dot(offset), axis.perp_dot(offset)).abs();
        within.cmple(0.5 * self.size_m.xz()).all() && self.concerns_height(floor.y, step_m)
    }

    pub(crate) fn packed(&self) -> LevelBox {
        LevelBox { center: self.center, half_m: 0.5 * self.size_m, axis: self.axis() }
    }
}

impl std::fmt::Display for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let half = 0.5 * self.size_m;
        write!(f, "the box from {:.2} to {:.2}", self.center - half, self.center + half)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    #[test]
    fn a_zone_turns_as_a_character_does() {
        let zone = Zone::around(Vec3::X, vec3(10.0, 2.0, 1.0)).turned(0.6);
        let along = |turn_rad| Vec3::X + Quat::from_rotation_y(turn_rad) * Vec3::X * 4.9;
        assert!(zone.concerns(along(0.6), 0.0) && !zone.concerns(along(-0.6), 0.0));
        assert!(zone.concerns(vec3(1.0, -1.3, 0.0), 0.4) && !zone.concerns(vec3(1.0, 1.3, 0.0), 0.4));
    }
}
