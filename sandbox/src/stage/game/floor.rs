//! Finds the place to stand that an order means.

use throng::glam::Vec3;
use throng::navigation::Level;

use crate::stage::Ray;

/// The floor at a point, or else below it.
pub fn floor_near(point: Vec3, level: &Level) -> Option<Vec3> {
    let below = || level.stand_at(point - Vec3::Y * level.cast_ray(point, Vec3::NEG_Y, 1e3)?).ok();
    level.stand_at(point).ok().or_else(below)
}

/// The floor that a ray meets, or else that at the foot of what it meets.
pub fn floor_along(ray: Ray, level: &Level) -> Option<Vec3> {
    let hit = ray.origin + ray.direction * level.cast_ray(ray.origin, ray.direction, 1e5)?;
    level.stand_at(hit).ok().or_else(|| floor_near(hit - ray.direction, level))
}
