//! The far tier: a compute rasteriser for characters whose triangles are a few pixels, or a few texels of a shadow map.
//!
//! It draws the same levels and skinned vertices as the triangle rasteriser, with the same sample positions, so there is
//! no seam between the two. For the camera it keeps only which triangle is nearest, and shades each pixel once.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{FAR_TILE_PX, FarParams, ResolveParams, SET_EARLY, SET_LATE, SETS, View};

use super::select::Work;
use super::surface::{GBuffer, Surfaces};
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Image, Pipeline, RasterDesc};
use crate::mirror::{Crowd, DeviceModel};

pub(crate) struct Far {
    pub samples: Buffer<UVec2>,
    tiles: Buffer<u32>,
    /// One cascade at a time.
    texels: Buffer<u32>,
    wide_atomics: bool,
    camera: Pipeline,
    shadow: Pipeline,
    /// Without and with a texture.
    resolve: [Pipeline; 2],
}

/// The resident models that the far tier can draw, each with its slot and the number of its first resolve.
fn models_of(crowd: Crowd<'_>) -> impl Iterator<Item = (usize, &DeviceModel, u32)> {
    let drawable = crowd.models.resident().filter(|(_, model)| !model.prepared.0.far.steps.is_empty());
    drawable.scan(0, |next, (slot, model)| {
        let resolves = 1 + model.prepared.0.far.textures.len() as u32;
        Some((slot, model, std::mem::replace(next, *next + resolves)))
    })
}

/// The samples, the tiles, and the words of texels that a view needs.
fn lengths(view: &View) -> [usize; 3] {
    let (size, side) = (view.size_px.as_uvec2(), view.cascades[0].size as usize);
    let (pixels, tiles) = (size.x as usize * size.y as usize, (size + FAR_TILE_PX - 1) / FAR_TILE_PX);
    let (camera, shadows) = (usize::from(view.far_edge_px > 0.0), usize::from(view.far_edge_texels > 0.0));
    [camera * pixels, camera * tiles.element_product() as usize, shadows * (side * side).div_ceil(2)]
}

impl Far {
    pub fn new(device: &Device, wide_atomics: bool) -> Result<Self, GpuError> {
        let desc = GBuffer::desc(&shaders::FAR_RESOLVE_VERT, &shaders::FAR_RESOLVE_FRAG);
        let resolve = |name, textured| Pipeline::raster(device, name, &RasterDesc { switches: &[textured], ..desc });
        let camera = if wide_atomics { &shaders::FAR_WIDE_COMP } else { &shaders::FAR_NARROW_COMP };
        Ok(Self {
            samples: Buffer::new(device, "far samples", 0)?,
            tiles: Buffer::new(device, "far tiles", 0)?,
            texels: Buffer::new(device, "far shadow texels", 0)?,
            wide_atomics,
            camera: Pipeline::compute(device, camera)?,
            shadow: Pipeline::compute(device, &shaders::FAR_SHADOW_COMP)?,
            resolve: [resolve("far resolve", false)?, resolve("far resolve, textured", true)?],
        })
    }

    /// Turns the tier off for the camera or the shadows if their samples do not fit one buffer.
    pub fn limit(device: &Device, view: &mut View) {
        let ([samples, _, texels], most) = (lengths(view), device.max_buffer_bytes() as usize);
        if samples > most / size_of::<UVec2>() {
            view.far_edge_px = 0.0;
        }
        if texels > most / size_of::<u32>() {
            view.far_edge_texels = 0.0;
        }
    }

    pub fn resize(&mut self, view: &View) -> Result<(), GpuError> {
        let [samples, tiles, texels] = lengths(view);
        self.samples.resize(samples)?;
        self.tiles.resize(tiles)?;
        self.texels.resize(texels).map(drop)
    }

    /// Replaces one of the shadow maps by its far casters.
    pub fn cast(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        work: &Work,
        maps: &Image,
        cascade: u32,
    ) -> Result<(), GpuError> {
        frame.fill(&[&self.texels], 0);
        dispatch(frame, Call::new(&self.shadow).write("texels", &self.texels), crowd, work, cascade, 0)?;
        frame.copy_to_layer(&self.texels, maps, cascade);
        Ok(())
    }

    /// Draws the early set and leaves its depths, or adds the late set and leaves whole samples.
    pub fn rasterise(&self, frame: &mut Frame, crowd: Crowd, work: &Work, set: u32) -> Result<(), GpuError> {
        if set == SET_EARLY {
            frame.fill(&[&self.samples, &self.tiles], 0);
        }
        let call = Call::new(&self.camera).write("samples", &self.samples).write("tiles", &self.tiles);
        dispatch(frame, call.clone(), crowd, work, set, 1)?;
        if set == SET_LATE && !self.wide_atomics {
            dispatch(frame, call.clone(), crowd, work, SET_EARLY, 0)?;
            dispatch(frame, call, crowd, work, SET_LATE, 0)?;
        }
        Ok(())
    }

    /// Shades the samples into the G-buffer: a draw for each model and texture, over the tiles that it has touched.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, crowd: Crowd<'a>, work: &'a Work, surfaces: &'a Surfaces) {
        for (slot, model, first_resolve) in models_of(crowd) {
            let textures = model.prepared.0.far.textures.iter().copied().map(Some);
            for (texture_number, texture) in (0..).zip([None].into_iter().chain(textures)) {
                let (image, sampler) = surfaces.texture(model, texture);
                let tile_mask = 1 << ((first_resolve + texture_number) % u32::BITS);
                let call = Call::new(&self.resolve[usize::from(texture.is_some())])
                    .read("view", crowd.view)
                    .read("tiles", &self.tiles)
                    .read("samples", &self.samples)
                    .read("looks", &crowd.characters.looks)
                    .read("transforms", &crowd.characters.transforms)
                    .read("skinned_offsets", &work.skinned_offsets)
                    .read("skinned_vertices", model.vertices(&work.skinned))
                    .read("attributes", model.buffer("attributes"))
                    .read("far_triangles", model.buffer("far_triangles"))
                    .sample("base_color", image, sampler)
                    .push(&ResolveParams { model: slot as u32, texture_number, tile_mask });
                raster.draw(call, 6 * self.tiles.len() as u32);
            }
        }
    }
}

/// Runs a rasteriser, whose target is bound, over one set of each model.
fn dispatch(frame: &mut Frame, call: Call, crowd: Crowd, work: &Work, set: u32, word: u32) -> Result<(), GpuError> {
    models_of(crowd).try_for_each(|(slot, model, first_resolve)| {
        let (first_level, level_count) = (model.first_level, model.prepared.0.levels.len() as u32);
        call.clone()
            .read("view", crowd.view)
            .read("levels", &crowd.models.levels.buffer)
            .read("work", &work.levels)
            .read("instances", &work.instances)
            .read("transforms", &crowd.characters.transforms)
            .read("skinned_vertices", model.vertices(&work.skinned))
            .read("far_steps", model.buffer("far_steps"))
            .push(&FarParams { first_level, level_count, set, first_resolve, word })
            .dispatch_indirect(frame, &work.far_groups, slot * SETS as usize + set as usize)
    })
}
