//! Makes scenery in code: [`Shape`]s, each in a [`Paint`], are gathered into models that are drawn and a simpler one that is
//! walked on and run into.

mod drawing;
mod land;
mod paint;
mod shape;

use anyhow::Result;
use drawing::{Drawing, append};
pub use paint::{Paint, Pattern};
pub use shape::Shape;
use throng::glam::{Affine3A, Quat, Vec3};
use throng::model::{Interpolation, Mesh};
use throng::{Model, Transform};

/// The shapes so far.
pub struct Scenery {
    /// `None` if only the collider is wanted.
    drawn: Option<Drawing>,
    /// The pieces that are drawn at several places.
    repeated: Vec<(Drawing, Vec<Transform>)>,
    collider: Mesh,
    /// Where the shapes that are added now go.
    world_from_local: Affine3A,
}

impl Scenery {
    /// Unless it `is_drawn`, it keeps only the collider.
    pub fn new(is_drawn: bool) -> Self {
        Self {
            drawn: is_drawn.then(Drawing::default),
            repeated: Vec::new(),
            collider: Mesh::default(),
            world_from_local: Affine3A::IDENTITY,
        }
    }

    /// Adds a shape that is drawn, walked on and run into.
    pub fn solid(&mut self, shape: Shape, paint: Paint) {
        self.collide(shape.clone());
        self.draw(shape, paint);
    }

    /// Adds a shape that is only drawn.
    pub fn draw(&mut self, shape: Shape, paint: Paint) {
        if let Some(drawn) = &mut self.drawn {
            drawn.add(shape, paint, self.world_from_local);
        }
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

    /// As [`place`](Self::place) at each of these places in the world, but what is drawn is stored once and instanced.
    /// Calls may not be nested.
    pub fn repeat(&mut self, places: Vec<Transform>, add: impl FnOnce(&mut Self)) {
        let mut piece = Self::new(self.drawn.is_some() && !places.is_empty());
        add(&mut piece);
        let Mesh { positions, indices, .. } = piece.collider;
        let collider = Shape { positions, indices, normals: Vec::new() };
        for place in &places {
            let world_from_piece = Affine3A::from_rotation_translation(place.rotation, place.position);
            append(&mut self.collider, &collider.clone().transformed(world_from_piece));
        }
        self.repeated.extend(piece.drawn.map(|drawing| (drawing, places)));
    }

    /// In a prop, what `add` draws rides on a joint of this name. The prop's one clip moves that through `keys`, each of
    /// which has its time in seconds.
    pub fn animate(
        &mut self,
        joint: &str,
        interpolation: Interpolation,
        keys: &[(f32, Transform)],
        add: impl FnOnce(&mut Self),
    ) {
        self.drawn.iter_mut().for_each(|drawn| drawn.begin_joint(joint, interpolation, keys));
        add(self);
        self.drawn.iter_mut().for_each(Drawing::end_joint);
    }

    /// Takes out what is drawn and not repeated, if anything is.
    pub fn take_model(&mut self, name: &str) -> Result<Option<Model>> {
        self.drawn.take().map_or(Ok(None), |drawn| drawn.build(name))
    }

    /// Takes out all that is drawn, with a clone of its model for each place of a piece.
    pub fn take_placed_models(&mut self, name: &str) -> Result<Vec<(Model, Transform)>> {
        let mut placed = Vec::from_iter(self.take_model(name)?.map(|model| (model, Transform::IDENTITY)));
        for (piece, places) in std::mem::take(&mut self.repeated) {
            let Some(model) = piece.build(name)? else { continue };
            placed.extend(places.into_iter().map(|place| (model.clone(), place)));
        }
        Ok(placed)
    }

    /// Takes out what is walked on and run into, if anything is.
    pub fn take_collider(&mut self, name: &str) -> Result<Option<Model>> {
        Drawing::of_mesh(std::mem::take(&mut self.collider)).build(name)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use throng::glam::vec3;

    use super::*;

    fn cube() -> Shape {
        Shape::block(Vec3::ZERO, Vec3::ONE)
    }

    #[test]
    fn colours_share_a_material_and_only_solids_reach_the_collider() {
        let mut scenery = Scenery::new(true);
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

    #[test]
    fn a_repeated_piece_is_one_model_and_collides_at_each_place() {
        let mut scenery = Scenery::new(true);
        let places = [5.0, 9.0].map(|x| Transform::at(Vec3::X * x));
        scenery.repeat(places.into(), |piece| piece.solid(cube(), Paint::matt(1.0, 0.0, 0.0)));
        let [(first, _), (second, place)] = &scenery.take_placed_models("a").unwrap()[..] else { panic!("not two") };
        assert!(std::ptr::eq(first.meshes(), second.meshes()) && *place == places[1]);
        let collider = scenery.take_collider("a").unwrap().unwrap();
        let corners = &collider.meshes()[0].positions;
        assert!(corners.contains(&vec3(5.0, 0.0, 0.0)) && corners.contains(&vec3(10.0, 1.0, 1.0)));
    }
}
