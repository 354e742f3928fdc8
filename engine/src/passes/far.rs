//! The far tier: a compute rasteriser for characters whose triangles are a few pixels, or a few texels of a shadow map.
//!
//! It draws the same levels and skinned vertices as the triangle rasteriser, with the same sample positions, so there is
//! no seam between the two. For the camera it keeps only which triangle is nearest, and shades each pixel once.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{FAR_TILE_PX, FarParams, ResolveParams, SET_EARLY, SET_LATE, SETS, View};

use super::gbuffer::GBuffer;
use super::surface::{Surfaces, switches_of};
use crate::asset::lod::Style;
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Image};
use crate::mirror::{Crowd, DeviceModel};

pub(crate) struct Far {
    pub samples: Buffer<UVec2>,
    tiles: Buffer<u32>,
    /// One cascade at a time.
    texels: Buffer<u32>,
    pub wide_atomics: bool,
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
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            samples: Buffer::new(device, "far samples", 0)?,
            tiles: Buffer::new(device, "far tiles", 0)?,
            texels: Buffer::new(device, "far shadow texels", 0)?,
            wide_atomics: device.has_wide_atomics(),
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
    pub fn cast(&self, frame: &mut Frame, surfaces: &Surfaces, maps: &Image, cascade: u32) -> Result<(), GpuError> {
        frame.fill(&[&self.texels], 0);
        dispatch(frame, Call::compute(&shaders::FAR_SHADOW_COMP).write("texels", &self.texels), surfaces, cascade, 0)?;
        frame.copy_to_layer(&self.texels, maps, cascade);
        Ok(())
    }

    /// Draws the early set and leaves its depths, or adds the late set and leaves whole samples.
    pub fn rasterise(&self, frame: &mut Frame, surfaces: &Surfaces, set: u32) -> Result<(), GpuError> {
        if set == SET_EARLY {
            frame.fill(&[&self.samples, &self.tiles], 0);
        }
        let kernel = if self.wide_atomics { &shaders::FAR_WIDE_COMP } else { &shaders::FAR_NARROW_COMP };
        let call = Call::compute(kernel).write("samples", &self.samples).write("tiles", &self.tiles);
        dispatch(frame, call.clone(), surfaces, set, 1)?;
        if set == SET_LATE && !self.wide_atomics {
            dispatch(frame, call.clone(), surfaces, SET_EARLY, 0)?;
            dispatch(frame, call, surfaces, SET_LATE, 0)?;
        }
        Ok(())
    }

    /// Shades the samples into the G-buffer: a draw for each model and set of textures, over the tiles that it has touched.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, surfaces: &Surfaces<'a>) {
        let fragment = gbuffer.writer([&shaders::FAR_RESOLVE_FRAG, &shaders::FAR_RESOLVE_FULL_FRAG]);
        for (slot, model, first_resolve) in models_of(surfaces.crowd) {
            let packed = &model.prepared.0;
            let textured =
                packed.far.textures.iter().map(|&index| (index as u32, surfaces.as_drawn(&packed.styles[index])));
            for (texture_number, (index, style)) in (0..).zip([(0, Style::PLAIN)].into_iter().chain(textured)) {
                let tile_mask = 1 << ((first_resolve + texture_number) % u32::BITS);
                let call = surfaces
                    .bind(Call::draw(&shaders::FAR_RESOLVE_VERT, fragment), model, &style)
                    .switches(surfaces.switches | switches_of(model, &style))
                    .read("tiles", &self.tiles)
                    .read("samples", &self.samples)
                    .read("skinned_offsets", &surfaces.work.skinned_offsets)
                    .read("far_triangles", model.buffer("far_triangles"))
                    .push(&ResolveParams { model: slot as u32, texture_number, tile_mask, style: index });
                raster.draw(call, 6 * self.tiles.len() as u32);
            }
        }
    }
}

/// Runs a rasteriser, whose target is bound, over one set of each model.
fn dispatch<'a>(
    frame: &mut Frame,
    call: Call<'a>,
    surfaces: &Surfaces<'a>,
    set: u32,
    word: u32,
) -> Result<(), GpuError> {
    let Surfaces { crowd, work, .. } = *surfaces;
    models_of(crowd).try_for_each(|(slot, model, first_resolve)| {
        let (first_level, level_count) = (model.first_level, model.prepared.0.levels.len() as u32);
        surfaces
            .bind_places(call.clone(), model)
            .read("levels", &crowd.models.levels.buffer)
            .read("work", &work.levels)
            .read("instances", &work.instances)
            .read("far_steps", model.buffer("far_steps"))
            .push(&FarParams { first_level, level_count, set, first_resolve, word })
            .dispatch_indirect(frame, &work.far_groups, slot * SETS as usize + set as usize)
    })
}
