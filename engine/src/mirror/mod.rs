//! The device's copy of a scene, which uploads keep up to date.

mod characters;
mod model;
mod models;
mod scatter;

pub(crate) use characters::CharacterBuffers;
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

/// Room for `len`, in steps of at most an eighth so that growing costs little in all, and no more than `most`.
fn capacity_for(len: usize, most: usize) -> usize {
    len.next_multiple_of((len.next_power_of_two() / 16).max(1024)).min(most).max(len)
}
