//! Bins the lights in view by tile and by depth.

use throng_shaders as shaders;
use throng_shaders::layout::{DispatchArgs, LIGHT_SLICES, LIGHT_TILE_PX, Lamp, Tally, View};

use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError};
use crate::mirror::{LightBuffers, Mirror};

pub(crate) struct LightBins {
    pub lamps: Buffer<Lamp>,
    pub bins: Buffer<u32>,
    in_view: Buffer<u32>,
    sizes: Buffer<u32>,
    order: Buffer<u32>,
    groups: Buffer<DispatchArgs>,
}

fn bin_count(view: &View) -> usize {
    LIGHT_SLICES as usize + ((view.size_px.as_uvec2() + LIGHT_TILE_PX - 1) / LIGHT_TILE_PX).element_product() as usize
}

impl LightBins {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            lamps: Buffer::new(device, "lights in view", 0)?,
            bins: Buffer::new(device, "light bins", 0)?,
            in_view: Buffer::new(device, "marks of lights in view", 0)?,
            sizes: Buffer::new(device, "sizes of lights in view", 0)?,
            order: Buffer::new(device, "order of lights", 0)?,
            groups: Buffer::new(device, "light groups", 1)?,
        })
    }

    /// Makes room for `most` lights in view, or for as many as one buffer has bins for.
    pub fn resize(
        &mut self,
        device: &Device,
        view: &mut View,
        all: &LightBuffers,
        most: usize,
    ) -> Result<(), GpuError> {
        let words_that_fit = (device.max_buffer_bytes() as usize / size_of::<u32>() / bin_count(view) - 1) * 32 / 33;
        let room = most.min(32 * words_that_fit);
        let words = room.div_ceil(32);
        view.light_words = words as u32;
        self.in_view.resize(all.records.len().div_ceil(32))?;
        self.sizes.resize(all.records.len())?;
        self.lamps.resize(room)?;
        self.order.resize(room)?;
        self.bins.resize(bin_count(view) * (words + words.div_ceil(32))).map(drop)
    }

    pub fn record(&self, frame: &mut Frame, mirror: &Mirror, tally: &Buffer<Tally>) -> Result<(), GpuError> {
        let lights = &mirror.lights;
        frame.fill(&[&self.in_view, &self.bins], 0);
        let placing = |kernel| {
            Call::compute(kernel)
                .read("view", &mirror.view)
                .read("records", &lights.records)
                .read("joints", &lights.joints)
        };
        placing(&shaders::LIGHTS_CULL_COMP)
            .read("looks", &mirror.characters.looks)
            .write("in_view", &self.in_view)
            .write("sizes", &self.sizes)
            .dispatch(frame, lights.records.len() as u32)?;
        Call::compute(&shaders::LIGHTS_RANK_COMP)
            .read("in_view", &self.in_view)
            .read("sizes", &self.sizes)
            .write("order", &self.order)
            .write("groups", &self.groups)
            .write("tally", tally)
            .dispatch(frame, 1)?;
        placing(&shaders::LIGHTS_BIN_COMP)
            .read("order", &self.order)
            .read("tally", tally)
            .write("lamps", &self.lamps)
            .write("bins", &self.bins)
            .dispatch_indirect(frame, &self.groups, 0)
    }
}
