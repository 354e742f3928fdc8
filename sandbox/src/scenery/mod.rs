//! Makes scenery in code: [`Shape`]s, each in a [`Paint`], are gathered into one model that is drawn and a simpler one that
//! is walked on and run into.

// Until all three worlds are there.
#![allow(dead_code, unused_imports)]

mod land;
mod paint;
mod shape;

use anyhow::Result;
pub use paint::{Paint, Pattern};
pub use shape::Shape;
use throng::glam::{Affine3A, Quat, Vec3};
use throng::model::{Binding, Joint, Mesh, ModelBuilder, Part};
use throng::{Model, Transform};

/// The shapes so far. Paints that differ only in colour share a material, since colours go into the vertices.
pub struct Scenery {
    /// Each with a white paint. `None` if only the collider is wanted.
    drawn: Option<Vec<(Paint, Mesh)>>,
    collider: Mesh,
    /// Where the shapes that are added now go.
    world_from_local: Affine3A,
}

impl Scenery {
    /// Unless it `is_drawn`, it keeps only the collider.
    pub fn new(is_drawn: bool) -> Self {
        Self { drawn: is_drawn.then(Vec::new), collider: Mesh::default(), world_from_local: Affine3A::IDENTITY }
    }

    /// Adds a shape that is drawn, walked on and run into.
    pub fn solid(&mut self, shape: Shape, paint: Paint) {
        self.collide(shape.clone());
        self.draw(shape, paint);
    }

    /// Adds a shape that is only drawn.
    pub fn draw(&mut self, shape: Shape, paint: Paint) {
        let Some(drawn) = &mut self.drawn else { return };
        let white = Paint { color: Vec3::ONE, ..paint };
        let index = drawn.iter().position(|(known, _)| *known == white).unwrap_or(drawn.len());
        drawn.resize_with(drawn.len().max(index + 1), || (white, Mesh::default()));
        let mesh = &mut drawn[index].1;
        if let Some(pattern) = paint.pattern {
            mesh.uvs[0].extend(shape.positions.iter().zip(&shape.normals).map(|(&at, &normal)| pattern.uv(at, normal)));
        }
        let shape = shape.transformed(self.world_from_local);
        append(mesh, &shape);
        mesh.normals.extend(shape.normals);
        mesh.colors.resize(mesh.positions.len(), paint.color.extend(1.0));
    }

    /// Adds a shape that is walked on and run into, but not drawn.
    pub fn collide(&mut self, shape: Shape) {
        append(&mut self.collider, &shape.transformed(self.world_from_local));
    }

    /// Whatever `add` adds is turned about +Y, from +Z towards +X, and then moved to `position`. Calls may be nested.
    pub fn place(&mut self, position: Vec3, turn_rad: f32, add: impl FnOnce(&mut Self)) {
        let outer = self.world_from_local;
        self.world_from_local *= Affine3A::from_rotation_translation(Quat::from_rotation_y(turn_rad), position);
        add(self);
        self.world_from_local = outer;
    }

    /// Takes out what is drawn, if anything is.
    pub fn take_model(&mut self, name: &str) -> Result<Option<Model>> {
        let Some(drawn) = self.drawn.take().filter(|drawn| !drawn.is_empty()) else { return Ok(None) };
        let mut builder = ModelBuilder::new(name);
        let with_material = |(paint, mut mesh): (Paint, Mesh)| -> Mesh {
            mesh.material = Some(paint.add_material(&mut builder));
            mesh
        };
        let meshes = drawn.into_iter().map(with_material).collect();
        rigid(builder, meshes).map(Some)
    }

    /// Takes out what is walked on and run into, if anything is.
    pub fn take_collider(&mut self, name: &str) -> Result<Option<Model>> {
        let mesh = std::mem::take(&mut self.collider);
        (!mesh.indices.is_empty()).then(|| rigid(ModelBuilder::new(name), vec![mesh])).transpose()
    }
}

fn append(mesh: &mut Mesh, shape: &Shape) {
    let first = mesh.positions.len() as u32;
    mesh.indices.extend(shape.indices.iter().map(|index| first + index));
    mesh.positions.extend(&shape.positions);
}

fn rigid(mut builder: ModelBuilder, meshes: Vec<Mesh>) -> Result<Model> {
    let root = builder.add_joint(Joint::new("root", None, Transform::IDENTITY));
    for mesh in meshes {
        let mesh = builder.add_mesh(mesh);
        builder.add_part(Part::new(mesh, Binding::Rigid(root)));
    }
    Ok(builder.build()?)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use throng::glam::vec3;

    use super::*;

    #[test]
    fn colours_share_a_material_and_only_solids_reach_the_collider() {
        let mut scenery = Scenery::new(true);
        let cube = || Shape::block(Vec3::ZERO, Vec3::ONE);
        scenery.place(vec3(10.0, 0.0, 0.0), FRAC_PI_2, |scenery| {
            scenery.place(vec3(0.0, 0.0, 5.0), 0.0, |scenery| scenery.solid(cube(), Paint::matt(1.0, 0.0, 0.0)));
        });
        scenery.draw(cube(), Paint::matt(0.0, 1.0, 0.0));
        scenery.draw(cube(), Paint::matt(0.0, 1.0, 0.0).glowing(Vec3::ONE));
        let model = scenery.take_model("a").unwrap().unwrap();
        assert_eq!(Vec::from_iter(model.meshes().iter().map(|mesh| mesh.indices.len())), [72, 36]);
        let collider = scenery.take_collider("a").unwrap().unwrap();
        let low = collider.meshes()[0].positions.iter().copied().reduce(Vec3::min).unwrap();
        assert!(low.abs_diff_eq(vec3(15.0, 0.0, -1.0), 1e-5), "{low}");
    }
}
