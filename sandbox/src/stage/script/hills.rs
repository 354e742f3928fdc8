//! Uneven ground: a terrain to stand on, and the IK goal that plants feet on it.

use anyhow::Result;
use throng::Terrain;
use throng::glam::{Vec2, Vec3, vec2, vec3};
use throng::ik::Goal;

/// A square of heights, whose rim is at 0.
pub struct Hills {
    /// In x and z.
    pub middle: Vec2,
    pub spacing_m: f32,
    /// Heights along each side.
    pub across: usize,
    /// Above a place relative to the middle. As a function of x plus one of z it makes every cell flat, so that the
    /// triangles that are drawn are exactly the surface that feet stand on.
    pub height_m: fn(Vec2) -> f32,
}

impl Hills {
    fn point(&self, index: usize) -> Vec3 {
        let (column, row, last) = (index % self.across, index / self.across, self.across - 1);
        let offset = (vec2(column as f32, row as f32) - last as f32 / 2.0) * self.spacing_m;
        let is_rim = column % last == 0 || row % last == 0;
        vec3(self.middle.x + offset.x, if is_rim { 0.0 } else { (self.height_m)(offset) }, self.middle.y + offset.y)
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        (0..self.across * self.across).map(|index| self.point(index))
    }

    pub fn terrain(&self) -> Result<Terrain> {
        let (first, heights) = (self.point(0), self.points().map(|point| point.y).collect());
        Ok(Terrain::new(vec2(first.x, first.z), self.spacing_m, self.across, heights)?)
    }
}

/// For the built-in character.
pub fn planted_feet() -> Goal {
    Goal::feet("Hips", &[["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]])
}
