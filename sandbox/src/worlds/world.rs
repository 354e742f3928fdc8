//! What a generator of a level provides.

use anyhow::Result;
use throng::Terrain;
use throng::glam::Vec3;

use crate::desc::SceneDesc;
use crate::scenery::Scenery;

/// Where one character starts.
#[derive(Clone, Copy)]
pub struct Start {
    pub position: Vec3,
    /// From +Z towards +X.
    pub facing_rad: f32,
}

/// A level that is generated with room for a number of characters, its `capacity`. The same capacity gives the same level.
pub trait World: Sync {
    /// The capacity of the level that holds `count`. Few distinct values mean few levels to bake and to cache.
    fn capacity_for(&self, count: usize) -> usize;

    fn build(&self, capacity: usize, scenery: &mut Scenery);

    fn terrain(&self, _capacity: usize) -> Result<Option<Terrain>> {
        Ok(None)
    }

    /// Adds what depends on the level's size, such as destinations, gates and lights, to a copy of the scene's description.
    /// Every crowd without `fixed_count`, a `source` or a fixed list of `places` has a count by then.
    fn furnish(&self, _capacity: usize, _scene: &mut SceneDesc) -> Result<()> {
        Ok(())
    }

    /// The names that a crowd or a light may give as `places = "builtin:NAME"`.
    fn place_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Those of them whose number follows the capacity, and on which a crowd without a count has the device's default.
    fn growing_place_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Up to `count` places of one of those names. `usize::MAX` asks for all.
    fn places(&self, _capacity: usize, _name: &str, _count: usize) -> Vec<Start> {
        Vec::new()
    }

    /// The models that any scene may name as `builtin:NAME`, each with the function that draws it.
    fn props(&self) -> &'static [Prop] {
        &[]
    }
}

pub type Prop = (&'static str, fn(&mut Scenery));
