//! The software rasteriser: compute kernels for characters whose triangles are a few pixels, or a few texels of a shadow view.
//!
//! It draws the same LODs and skinned vertices as the hardware rasteriser, at the same sample positions, so there is no seam
//! between the two. For the camera it writes a visibility buffer, which holds only the nearest triangle of each pixel, and then
//! resolves that into the G-buffer, so each pixel is shaded once. Settings and statistics call it "far".

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{
    ResolveParams, SET_EARLY, SET_FIRST_SHADOW, SET_LATE, SETS, SOFTWARE_TILE_PX, ShadowView, SoftwareParams, View,
};

use super::gbuffer::GBuffer;
use super::hardware::{CrowdGeometry, specialization_of};
use super::shadow_atlas::ShadowAtlas;
use crate::asset::lod::PipelineKey;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, GpuModel};

/// Without 64-bit atomics, the two words of a pixel of the visibility buffer are written in turn. This one has the depth.
const TOP_WORD: u32 = 1;
const BOTTOM_WORD: u32 = 0;

pub(crate) struct SoftwareRasteriser {
    pub visibility_buffer: Buffer<UVec2>,
    pub has_64_bit_atomics: bool,
    /// For each tile of the screen, which resolves have pixels in it.
    tiles: Buffer<u32>,
    /// The depths of one shadow view at a time, two to a word.
    texels: Buffer<u32>,
}

/// The lengths that a view needs the buffers to have.
struct Lengths {
    pixels: usize,
    tiles: usize,
    texel_words: usize,
}

impl Lengths {
    fn of(view: &View) -> Self {
        let size = view.size_px.as_uvec2();
        let mut lengths = Self { pixels: 0, tiles: 0, texel_words: 0 };
        if view.software_edge_px > 0.0 {
            lengths.pixels = size.x as usize * size.y as usize;
            lengths.tiles = ((size + SOFTWARE_TILE_PX - 1) / SOFTWARE_TILE_PX).element_product() as usize;
        }
        if view.software_edge_texels > 0.0 {
            let texels = |shadow_view: &ShadowView| shadow_view.size_px.x as usize * shadow_view.size_px.y as usize;
            lengths.texel_words = view.shadow_views().iter().map(texels).max().unwrap_or(0).div_ceil(2);
        }
        lengths
    }
}

/// The resident models that it can draw, each with the number of its first resolve. A model has a resolve for each set of
/// textures, and one for none.
fn drawable_models(crowd: Crowd<'_>) -> impl Iterator<Item = (GpuModel<'_>, u32)> {
    let mut next_resolve = 0;
    crowd.resident_models().filter(|model| !model.packed().software.steps.is_empty()).map(move |model| {
        let first_resolve = next_resolve;
        next_resolve += 1 + model.packed().software.textures.len() as u32;
        (model, first_resolve)
    })
}

impl SoftwareRasteriser {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            visibility_buffer: Buffer::new(device, "visibility buffer", 0)?,
            has_64_bit_atomics: device.has_64_bit_atomics(),
            tiles: Buffer::new(device, "visibility buffer's tiles", 0)?,
            texels: Buffer::new(device, "software-rasterised shadow depths", 0)?,
        })
    }

    /// Makes room for a view. If the camera's pixels or a shadow view's texels pass the binding range, it changes `view` to leave
    /// those to the hardware rasteriser.
    pub fn fit(&mut self, device: &Device, view: &mut View) -> Result<(), GpuError> {
        let wanted = Lengths::of(view);
        let most_bytes = device.binding_range() as usize;
        if wanted.pixels > most_bytes / size_of::<UVec2>() {
            view.software_edge_px = 0.0;
        }
        if wanted.texel_words > most_bytes / size_of::<u32>() {
            view.software_edge_texels = 0.0;
        }
        let lengths = Lengths::of(view);
        self.visibility_buffer.resize(lengths.pixels)?;
        self.tiles.resize(lengths.tiles)?;
        self.texels.resize(lengths.texel_words)?;
        Ok(())
    }

    /// Replaces the rectangle of the view's shadow view number `index` by the depths of its small casters.
    pub fn draw_casters(
        &self,
        recorder: &mut Recorder,
        geometry: CrowdGeometry,
        atlas: &ShadowAtlas,
        view: &View,
        index: u32,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.texels], 0);
        let call = Call::compute(&shaders::RASTER_SOFTWARE_SHADOW_COMP).write("texels", &self.texels);
        dispatch(recorder, &call, geometry, SET_FIRST_SHADOW + index, BOTTOM_WORD)?;
        atlas.replace(recorder, &view.shadow_views[index as usize], &self.texels);
        Ok(())
    }

    /// Starts the visibility buffer with the early set. Only its depths are sure to be there yet.
    pub fn draw_early(&self, recorder: &mut Recorder, geometry: CrowdGeometry) -> Result<(), GpuError> {
        recorder.fill(&[&self.visibility_buffer, &self.tiles], 0);
        dispatch(recorder, &self.camera_kernel(), geometry, SET_EARLY, TOP_WORD)
    }

    /// Adds the late set, and completes the visibility buffer.
    pub fn draw_late(&self, recorder: &mut Recorder, geometry: CrowdGeometry) -> Result<(), GpuError> {
        let call = self.camera_kernel();
        dispatch(recorder, &call, geometry, SET_LATE, TOP_WORD)?;
        if !self.has_64_bit_atomics {
            dispatch(recorder, &call, geometry, SET_EARLY, BOTTOM_WORD)?;
            dispatch(recorder, &call, geometry, SET_LATE, BOTTOM_WORD)?;
        }
        Ok(())
    }

    fn camera_kernel(&self) -> Call<'_> {
        let kernel = if self.has_64_bit_atomics {
            &shaders::RASTER_SOFTWARE_CAMERA_64_COMP
        } else {
            &shaders::RASTER_SOFTWARE_CAMERA_32_COMP
        };
        Call::compute(kernel).write("visibility_buffer", &self.visibility_buffer).write("tiles", &self.tiles)
    }

    /// Adds the draws that shade the visibility buffer into the G-buffer: one for each model and set of textures, over the
    /// tiles that it has touched.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, geometry: CrowdGeometry<'a>) {
        let fragment =
            gbuffer.writer([&shaders::RASTER_SOFTWARE_RESOLVE_FRAG, &shaders::RASTER_SOFTWARE_RESOLVE_FULL_FRAG]);
        for (model, first_resolve) in drawable_models(geometry.crowd) {
            let packed = model.packed();
            let untextured = (0, PipelineKey::PLAIN);
            let textured =
                packed.software.textures.iter().map(|&index| (index, geometry.as_drawn(&packed.pipeline_keys[index])));
            for (texture_number, (key_index, key)) in (0..).zip(std::iter::once(untextured).chain(textured)) {
                let params = ResolveParams {
                    model: model.slot as u32,
                    texture_number,
                    tile_mask: 1 << ((first_resolve + texture_number) % u32::BITS),
                    pipeline_key: key_index as u32,
                };
                let call = geometry
                    .bind(Call::draw(&shaders::RASTER_SOFTWARE_RESOLVE_VERT, fragment), model, &key)
                    .specialize(geometry.specialization | specialization_of(model, &key))
                    .read("headers", &geometry.crowd.characters.headers)
                    .read("tiles", &self.tiles)
                    .read("visibility_buffer", &self.visibility_buffer)
                    .read("skinned_offsets", &geometry.work.skinned_offsets)
                    .read("software_triangles", model.buffer("software_triangles"))
                    .push(&params);
                raster.draw(call, 6 * self.tiles.len() as u32);
            }
        }
    }
}

/// Runs a rasterising kernel, whose target is bound, over one set of each model.
fn dispatch<'a>(
    recorder: &mut Recorder,
    call: &Call<'a>,
    geometry: CrowdGeometry<'a>,
    set: u32,
    word: u32,
) -> Result<(), GpuError> {
    let CrowdGeometry { crowd, work, .. } = geometry;
    for (model, first_resolve) in drawable_models(crowd) {
        let lod_count = model.packed().lods.len() as u32;
        geometry
            .bind_positions(call.clone(), model)
            .read("lods", &crowd.models.lods.buffer)
            .read("work", &work.lods)
            .read("instances", &work.instances)
            .read("software_steps", model.buffer("software_steps"))
            .push(&SoftwareParams { first_lod: model.entry.first_lod, lod_count, set, first_resolve, word })
            .dispatch_indirect(recorder, &work.software_groups, model.slot * SETS as usize + set as usize)?;
    }
    Ok(())
}
