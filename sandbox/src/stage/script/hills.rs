//! Uneven ground: a terrain to stand on, and the IK goal that plants feet on it.

use anyhow::Result;
use throng::Terrain;
use throng::glam::{Vec2, Vec3, vec2, vec3};
use throng::ik::Goal;

/// A square of heights, whose rim is at 0.
pub struct Hills {
    /// The x and z of its centre.
    pub middle: Vec2,
    pub spacing_m: f32,
    /// The number of heights along each side.
    pub across: usize,
    /// The height at an offset from the middle. A function of x plus one of z makes every cell flat, so that the
    /// triangles that are drawn are exactly the surface that feet stand on.
    pub height_m: fn(Vec2) -> f32,
}

impl Hills {
    fn point(&self, index: usize) -> Vec3 {
        let column = index % self.across;
        let row = index / self.across;
        let last = self.across - 1;
        let offset = (vec2(column as f32, row as f32) - last as f32 / 2.0) * self.spacing_m;
        let is_rim = column.is_multiple_of(last) || row.is_multiple_of(last);
        vec3(self.middle.x + offset.x, if is_rim { 0.0 } else { (self.height_m)(offset) }, self.middle.y + offset.y)
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        (0..self.across * self.across).map(|index| self.point(index))
    }

    pub fn terrain(&self) -> Result<Terrain> {
        let first = self.point(0);
        let heights = self.points().map(|point| point.y).collect();
        Ok(Terrain::new(vec2(first.x, first.z), self.spacing_m, self.across, heights)?)
    }
}

/// The goal that keeps the built-in character's feet on the terrain.
pub fn planted_feet() -> Goal {
    Goal::feet("Hips", &[["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]])
}
