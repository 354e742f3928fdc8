//! A level's navigation mesh: convex polygons that cover every place where a walker's centre can be, on any number of floors.
//!
//! `bake` samples the level's triangles on a `lattice`. It finds the `floors` over each point, and each floor's `clearance` from
//! walls and ledges. The clear floor is divided into convex `patches` with exact `outline`s, which `stitch` joins into a `mesh`.

mod bake;
mod clearance;
mod floors;
mod lattice;
mod mesh;
mod outline;
mod patches;
mod shape;
mod stitch;
#[cfg(test)]
mod tests;

pub(crate) use bake::{bake, covered_area_m2, most_area_m2};
pub(crate) use mesh::{Footing, NavMesh, Overlap};
pub(crate) use shape::Area;
pub use shape::WalkerShape;
