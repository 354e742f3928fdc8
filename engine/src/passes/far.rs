//! The far tier: a compute rasteriser for characters whose triangles are a few pixels.
//!
//! It draws the same levels and skinned vertices as the triangle rasteriser, with the same sample positions, so there is
//! no seam between the two.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{FAR_TILE_PX, ModelParams};

use super::select::Work;
use super::surface::GBuffer;
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::Crowd;

pub(crate) struct Far {
    /// Not 0 for each tile that a far character touches.
    pub tiles: Buffer<u32>,
    samples: Buffer<UVec2>,
    rasterise: Pipeline,
    /// How many times the rasteriser runs.
    runs: u32,
    resolve: Pipeline,
}

impl Far {
    pub fn new(device: &Device, wide_atomics: bool) -> Result<Self, GpuError> {
        let (shader, runs) = if wide_atomics { (&shaders::FAR_WIDE_COMP, 1) } else { (&shaders::FAR_NARROW_COMP, 2) };
        Ok(Self {
            tiles: Buffer::new(device, "far tiles", 0)?,
            samples: Buffer::new(device, "far samples", 0)?,
            rasterise: Pipeline::compute(device, shader)?,
            runs,
            resolve: Pipeline::raster(
                device,
                "far resolve",
                &GBuffer::desc(&shaders::FAR_RESOLVE_VERT, &shaders::FAR_RESOLVE_FRAG),
            )?,
        })
    }

    /// Whether the samples of a picture of this size fit one buffer. If not, every character is drawn as triangles.
    pub fn fits(device: &Device, [width, height]: [u32; 2]) -> bool {
        u64::from(width) * u64::from(height) * size_of::<UVec2>() as u64 <= device.max_buffer_bytes()
    }

    /// Without `used`, only the tiles are kept.
    pub fn resize(&mut self, [width, height]: [u32; 2], used: bool) -> Result<(), GpuError> {
        self.samples.resize(if used { width as usize * height as usize } else { 0 })?;
        self.tiles.resize((width.div_ceil(FAR_TILE_PX) * height.div_ceil(FAR_TILE_PX)) as usize).map(drop)
    }

    pub fn rasterise(&self, frame: &mut Frame, crowd: Crowd, work: &Work) -> Result<(), GpuError> {
        frame.fill(&[&self.samples], 0);
        for run in 0..self.runs {
            for (slot, model) in crowd.models.resident() {
                Call::new(&self.rasterise)
                    .read("view", crowd.view)
                    .read("levels", &crowd.models.levels.buffer)
                    .read("work", &work.levels)
                    .read("instances", &work.instances)
                    .read("transforms", &crowd.characters.transforms)
                    .read("looks", &crowd.characters.looks)
                    .read("skinned_vertices", model.vertices(&work.skinned))
                    .read("attributes", model.buffer("attributes"))
                    .read("far_triangles", model.buffer("far_triangles"))
                    .write("samples", &self.samples)
                    .push(&ModelParams { argument: run, ..model.params() })
                    .dispatch_indirect(frame, &work.far_groups, slot)?;
            }
        }
        Ok(())
    }

    /// Moves the samples of the touched tiles into the G-buffer.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, crowd: Crowd<'a>) {
        let call = Call::new(&self.resolve)
            .read("view", crowd.view)
            .read("far_tiles", &self.tiles)
            .read("samples", &self.samples);
        raster.draw(call, 6 * self.tiles.len() as u32);
    }
}
