//! The device's copy of a scene, which uploads keep up to date.

mod actors;
mod characters;
mod lights;
mod model;
mod models;
mod parked;
mod previous_frame;
mod scatter;

pub(crate) use actors::ActorBuffers;
pub(crate) use characters::CharacterBuffers;
pub(crate) use lights::{LightBuffers, sky_desc};
pub(crate) use model::DeviceModel;
pub(crate) use models::Models;
pub(crate) use parked::Parked;
pub(crate) use previous_frame::{PoseInputs, PreviousFrame};
pub(crate) use scatter::Scatter;
use throng_shaders::layout::View;

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Purpose};

/// What every pass over the crowd reads.
pub(crate) struct GpuScene {
    pub view: Buffer<View>,
    pub characters: CharacterBuffers,
    pub models: Models,
    pub actors: ActorBuffers,
    pub lights: LightBuffers,
}

impl GpuScene {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            view: Buffer::new(device, "view", 1)?,
            characters: CharacterBuffers::new(&device.spending_on(Purpose::Characters))?,
            models: Models::new(&device.spending_on(Purpose::Models))?,
            actors: ActorBuffers::new(device)?,
            lights: LightBuffers::new(device)?,
        })
    }

    pub fn crowd(&self) -> Crowd<'_> {
        Crowd { view: &self.view, characters: &self.characters, models: &self.models, actors: &self.actors }
    }
}

/// The same, borrowed.
#[derive(Clone, Copy)]
pub(crate) struct Crowd<'a> {
    pub view: &'a Buffer<View>,
    pub characters: &'a CharacterBuffers,
    pub models: &'a Models,
    pub actors: &'a ActorBuffers,
}

/// Room for `len`, in steps of at most an eighth so that growing costs little in all, and no more than `most`.
fn capacity_for(len: usize, most: usize) -> usize {
    len.next_multiple_of((len.next_power_of_two() / 16).max(1024)).min(most).max(len)
}

/// Gives an array room, and keeps what it holds. What the host has not written is zeros, which the kernels read as none.
pub(crate) fn fit<T: bytemuck::Pod>(
    recorder: &mut Recorder,
    buffer: &mut Buffer<T>,
    len: usize,
) -> Result<(), GpuError> {
    recorder.resize(buffer, capacity_for(len, recorder.device.max_buffer_bytes() as usize / size_of::<T>()))
}
