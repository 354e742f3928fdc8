//! Clustered lights. The lights in view are binned twice, by tile of the screen and by slice of depth, and a pixel takes those
//! that are in both of its bins.

use throng_shaders as shaders;
use throng_shaders::layout::{
    BINS_START, DispatchArgs, LIGHT_SLICES, LIGHT_TILE_PX, ShadowedLights, View, ViewTotals, VisibleLight, spec,
};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, LightBuffers};

/// The most that a view's bins take. Tiles grow so that they fit, and this holds those of the most lights that the
/// settings allow.
const MOST_BIN_BYTES: usize = 64 << 20;

pub(crate) struct ClusteredLights {
    pub visible_lights: Buffer<VisibleLight>,
    pub bins: Buffer<u32>,
    /// Those that have shadow maps, and so are in no bin. It is written only while there are such maps.
    pub shadowed: Buffer<ShadowedLights>,
    /// [`MOST_BIN_BYTES`], but for a test.
    pub most_bin_bytes: usize,
    in_view: Buffer<u32>,
    priorities: Buffer<u32>,
    order: Buffer<u32>,
    /// For clearing the bins, and for filling them.
    groups: Buffer<DispatchArgs>,
}

/// With the smallest tiles.
fn bin_count(view: &View) -> usize {
    LIGHT_SLICES as usize + ((view.size_px.as_uvec2() + LIGHT_TILE_PX - 1) / LIGHT_TILE_PX).element_product() as usize
}

impl ClusteredLights {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            visible_lights: Buffer::new(device, "lights in view", 0)?,
            bins: Buffer::new(device, "light bins", 0)?,
            shadowed: Buffer::new(device, "lights with shadows", 1)?,
            most_bin_bytes: MOST_BIN_BYTES,
            in_view: Buffer::new(device, "marks of lights in view", 0)?,
            priorities: Buffer::new(device, "priorities of lights in view", 0)?,
            order: Buffer::new(device, "order of lights", 0)?,
            groups: Buffer::new(device, "light groups", 2)?,
        })
    }

    /// Makes room for `most` lights in view.
    pub fn resize(&mut self, view: &View, all: &LightBuffers, most: usize) -> Result<(), GpuError> {
        let words = most.div_ceil(32);
        let finest = BINS_START as usize + bin_count(view) * (words + words.div_ceil(32));
        self.in_view.resize(all.records.len().div_ceil(32))?;
        self.priorities.resize(all.records.len())?;
        self.visible_lights.resize(most)?;
        self.order.resize(most)?;
        self.bins.resize(finest.min(self.most_bin_bytes / size_of::<u32>())).map(drop)
    }

    pub fn record(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        lights: &LightBuffers,
        totals: &Buffer<ViewTotals>,
        has_shadow_maps: bool,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.in_view], 0);
        let placing = |kernel| {
            Call::compute(kernel)
                .read("view", crowd.view)
                .read("records", &lights.records)
                .read("joints", &lights.joints)
        };
        placing(&shaders::SHADE_CLUSTERED_LIGHTS_CULL_COMP)
            .read("headers", &crowd.characters.headers)
            .write("in_view", &self.in_view)
            .write("priorities", &self.priorities)
            .dispatch(recorder, lights.records.len() as u32)?;
        Call::compute(&shaders::SHADE_CLUSTERED_LIGHTS_RANK_COMP)
            .read("in_view", &self.in_view)
            .read("view", crowd.view)
            .read("priorities", &self.priorities)
            .write("bins", &self.bins)
            .write("order", &self.order)
            .write("groups", &self.groups)
            .write("totals", totals)
            .dispatch(recorder, 1)?;
        Call::compute(&shaders::SHADE_CLUSTERED_LIGHTS_CLEAR_COMP)
            .read("view", crowd.view)
            .write("bins", &self.bins)
            .dispatch_indirect(recorder, &self.groups, 0)?;
        placing(&shaders::SHADE_CLUSTERED_LIGHTS_BIN_COMP)
            .specialize(spec::when(has_shadow_maps, spec::LIGHT_SHADOWS))
            .read("shadowed", &self.shadowed)
            .read("order", &self.order)
            .read("totals", totals)
            .write("visible_lights", &self.visible_lights)
            .write("bins", &self.bins)
            .dispatch_indirect(recorder, &self.groups, 1)
    }
}
