//! Uneven ground: a terrain to stand on, a model that shows it, and the IK goal that plants feet on it.

use anyhow::Result;
use throng::glam::{Vec2, Vec3, vec2, vec3};
use throng::ik::Goal;
use throng::model::Mesh;
use throng::{Model, Terrain};

use super::shapes::{lit, rigid};

pub const GRASS: Vec3 = vec3(0.2, 0.3, 0.11);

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

    /// Chequered, so that a sliding foot would show.
    pub fn model(&self) -> Result<Model> {
        let (terrain, across) = (self.terrain()?, self.across as u32);
        let normal = |point: Vec3| {
            let fall = |way: Vec3| {
                terrain.height_at(point - way * self.spacing_m) - terrain.height_at(point + way * self.spacing_m)
            };
            vec3(fall(Vec3::X), 2.0 * self.spacing_m, fall(Vec3::Z)).normalize()
        };
        let squares = |parity: u32| {
            let cells = (0..across - 1).flat_map(|row| (0..across - 1).map(move |column| (row, column)));
            let corners = cells.filter(|(row, column)| (row + column) % 2 == parity).flat_map(|(row, column)| {
                [0, across, across + 1, 0, across + 1, 1].map(|to| row * across + column + to)
            });
            let mut mesh = Mesh::triangles("hills", self.points().collect(), corners.collect());
            mesh.normals = self.points().map(normal).collect();
            (mesh, lit(GRASS * (0.9 + 0.2 * parity as f32)))
        };
        rigid("hills", [0, 1].map(squares))
    }
}

/// For the built-in character.
pub fn planted_feet() -> Goal {
    Goal::feet("Hips", &[["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"], ["RightUpperLeg", "RightLowerLeg", "RightFoot"]])
}
