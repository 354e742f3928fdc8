//! The calls on a scene that has a level.

mod destinations;
mod groups;
mod level;
mod sources;
