//! The software rasteriser: a compute rasteriser for characters whose triangles are a few pixels, or a few texels of a shadow map.
//!
//! It draws the same LODs and skinned vertices as the triangle rasteriser, with the same sample positions, so there is
//! no seam between the two. For the camera it keeps only which triangle is nearest, and shades each pixel once.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{ResolveParams, SET_EARLY, SET_LATE, SETS, SOFTWARE_TILE_PX, SoftwareParams, View};

use crate::asset::lod::PipelineKey;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image};
use crate::gpu_scene::{Crowd, DeviceModel};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::hardware::{Surfaces, specialization_of};

pub(crate) struct SoftwareRasteriser {
    pub samples: Buffer<UVec2>,
    tiles: Buffer<u32>,
    /// One cascade at a time.
    texels: Buffer<u32>,
    pub has_64_bit_atomics: bool,
}

/// The resident models that the software rasteriser can draw, each with its slot and the number of its first resolve.
fn models_of(crowd: Crowd<'_>) -> impl Iterator<Item = (usize, &DeviceModel, u32)> {
    let drawable = crowd.models.resident().filter(|(_, model)| !model.prepared.0.software.steps.is_empty());
    drawable.scan(0, |next, (slot, model)| {
        let resolves = 1 + model.prepared.0.software.textures.len() as u32;
        Some((slot, model, std::mem::replace(next, *next + resolves)))
    })
}

/// The samples, the tiles, and the words of texels that a view needs.
fn lengths(view: &View) -> [usize; 3] {
    let (size, side) = (view.size_px.as_uvec2(), view.cascades[0].size as usize);
    let (pixels, tiles) = (size.x as usize * size.y as usize, (size + SOFTWARE_TILE_PX - 1) / SOFTWARE_TILE_PX);
    let (camera, shadows) = (usize::from(view.software_edge_px > 0.0), usize::from(view.software_edge_texels > 0.0));
    [camera * pixels, camera * tiles.element_product() as usize, shadows * (side * side).div_ceil(2)]
}

impl SoftwareRasteriser {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            samples: Buffer::new(device, "far samples", 0)?,
            tiles: Buffer::new(device, "far tiles", 0)?,
            texels: Buffer::new(device, "far shadow texels", 0)?,
            has_64_bit_atomics: device.has_64_bit_atomics(),
        })
    }

    /// Turns the tier off for the camera or the shadows if their samples do not fit one buffer.
    pub fn limit(device: &Device, view: &mut View) {
        let ([samples, _, texels], most) = (lengths(view), device.max_buffer_bytes() as usize);
        if samples > most / size_of::<UVec2>() {
            view.software_edge_px = 0.0;
        }
        if texels > most / size_of::<u32>() {
            view.software_edge_texels = 0.0;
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
        recorder: &mut Recorder,
        surfaces: &Surfaces,
        maps: &Image,
        cascade: u32,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.texels], 0);
        dispatch(
            recorder,
            Call::compute(&shaders::RASTER_SOFTWARE_SHADOW_COMP).write("texels", &self.texels),
            surfaces,
            cascade,
            0,
        )?;
        recorder.copy_to_layer(&self.texels, maps, cascade);
        Ok(())
    }

    /// Draws the early set and leaves its depths, or adds the late set and leaves whole samples.
    pub fn rasterise(&self, recorder: &mut Recorder, surfaces: &Surfaces, set: u32) -> Result<(), GpuError> {
        if set == SET_EARLY {
            recorder.fill(&[&self.samples, &self.tiles], 0);
        }
        let kernel = if self.has_64_bit_atomics {
            &shaders::RASTER_SOFTWARE_CAMERA_64_COMP
        } else {
            &shaders::RASTER_SOFTWARE_CAMERA_32_COMP
        };
        let call = Call::compute(kernel).write("visibility_buffer", &self.samples).write("tiles", &self.tiles);
        dispatch(recorder, call.clone(), surfaces, set, 1)?;
        if set == SET_LATE && !self.has_64_bit_atomics {
            dispatch(recorder, call.clone(), surfaces, SET_EARLY, 0)?;
            dispatch(recorder, call, surfaces, SET_LATE, 0)?;
        }
        Ok(())
    }

    /// Shades the samples into the G-buffer: a draw for each model and set of textures, over the tiles that it has touched.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, surfaces: &Surfaces<'a>) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_SOFTWARE_RESOLVE_FRAG, &shaders::RASTER_SOFTWARE_RESOLVE_FULL_FRAG]);
        for (slot, model, first_resolve) in models_of(surfaces.crowd) {
            let packed = &model.prepared.0;
            let textured = packed
                .software
                .textures
                .iter()
                .map(|&index| (index as u32, surfaces.as_drawn(&packed.pipeline_keys[index])));
            for (texture_number, (index, pipeline_key)) in
                (0..).zip([(0, PipelineKey::PLAIN)].into_iter().chain(textured))
            {
                let tile_mask = 1 << ((first_resolve + texture_number) % u32::BITS);
                let call = surfaces
                    .bind(Call::draw(&shaders::RASTER_SOFTWARE_RESOLVE_VERT, fragment), model, &pipeline_key)
                    .specialize(surfaces.specialization | specialization_of(model, &pipeline_key))
                    .read("headers", &surfaces.crowd.characters.headers)
                    .read("tiles", &self.tiles)
                    .read("visibility_buffer", &self.samples)
                    .read("skinned_offsets", &surfaces.work.skinned_offsets)
                    .read("software_triangles", model.buffer("software_triangles"))
                    .push(&ResolveParams { model: slot as u32, texture_number, tile_mask, pipeline_key: index });
                raster.draw(call, 6 * self.tiles.len() as u32);
            }
        }
    }
}

/// Runs a rasteriser, whose target is bound, over one set of each model.
fn dispatch<'a>(
    recorder: &mut Recorder,
    call: Call<'a>,
    surfaces: &Surfaces<'a>,
    set: u32,
    word: u32,
) -> Result<(), GpuError> {
    let Surfaces { crowd, work, .. } = *surfaces;
    models_of(crowd).try_for_each(|(slot, model, first_resolve)| {
        let (first_lod, lod_count) = (model.first_lod, model.prepared.0.lods.len() as u32);
        surfaces
            .bind_places(call.clone(), model)
            .read("lods", &crowd.models.lods.buffer)
            .read("work", &work.lods)
            .read("instances", &work.instances)
            .read("software_steps", model.buffer("software_steps"))
            .push(&SoftwareParams { first_lod, lod_count, set, first_resolve, word })
            .dispatch_indirect(recorder, &work.software_groups, slot * SETS as usize + set as usize)
    })
}
