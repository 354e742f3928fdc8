//! The structs and constants that Rust and GLSL share. Shaders get them from `#include "layout.glsl"`.

mod actor;
mod character;
mod cloth;
mod define;
mod ground;
mod host;
mod light;
mod mark;
mod model;
mod navmesh;
mod orders;
mod outfit;
mod particle;
mod physics;
mod query;
mod shadow;
mod software;
pub mod spec;
mod stored;
mod view;
mod walker;
mod work;

pub use actor::*;
pub use character::*;
pub use cloth::*;
pub use define::{Constant, FieldLayout, StructLayout};
pub use ground::*;
pub use host::*;
pub use light::*;
pub use mark::*;
pub use model::*;
pub use navmesh::*;
pub use orders::*;
pub use outfit::*;
pub use particle::*;
pub use physics::*;
pub use query::*;
pub use shadow::*;
pub use software::*;
pub use stored::*;
pub use view::*;
pub use walker::*;
pub use work::*;

/// Lists what each module declares. A struct comes after those that it holds.
macro_rules! declared_in_modules {
    ($list:ident) => {
        declared_in_modules!($list: character outfit software ground light host model navmesh actor walker query particle cloth physics shadow view work mark)
    };
    ($list:ident: $($module:ident)*) => {
        [$($module::$list()),*].into_iter().flatten().collect()
    };
}

/// Every struct that buffers hold as such, each after those that it holds.
pub fn structs() -> Vec<StructLayout> {
    declared_in_modules!(layouts)
}

/// The constants that go with [`structs`].
pub fn constants() -> Vec<Constant> {
    declared_in_modules!(constants)
}

/// The structs that are stored in the actors' arena, which shaders read word by word.
pub fn stored_structs() -> Vec<StructLayout> {
    stored::layouts().into_iter().chain(orders::layouts()).collect()
}

/// The constants that go with [`stored_structs`].
pub fn stored_constants() -> Vec<Constant> {
    stored::constants().into_iter().chain(orders::constants()).collect()
}
