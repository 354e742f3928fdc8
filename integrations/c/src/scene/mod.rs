//! The calls on a scene.

mod answers;
mod attachments;
mod characters;
mod environment;
mod events;
mod graphs;
pub(crate) mod lights;
mod looks;
mod marks;
mod playback;
mod queries;
mod regions;
mod scenes;
mod spawn;
pub(crate) mod state;
mod steering;
