//! The device's copy of a scene, which uploads keep up to date.

mod characters;
mod model;
mod models;

pub(crate) use characters::{CharacterBuffers, capacity_for};
pub(crate) use model::DeviceModel;
pub(crate) use models::Models;
use throng_shaders::layout::View;

use crate::gpu::Buffer;

/// What every pass over the crowd reads.
#[derive(Clone, Copy)]
pub(crate) struct Crowd<'a> {
    pub view: &'a Buffer<View>,
    pub characters: &'a CharacterBuffers,
    pub models: &'a Models,
}
