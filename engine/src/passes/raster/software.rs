//! The software rasteriser: compute kernels for characters whose triangles are a few pixels.
//!
//! It draws the same LODs and skinned vertices as the hardware rasteriser, at the same sample positions, so there is no seam
//! between the two. For the camera it writes a visibility buffer, which holds only the nearest triangle of each pixel, and then
//! resolves that into the G-buffer, so each pixel is shaded once. Settings and statistics call it "far".

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{NONE, ResolveParams, SET_EARLY, SET_LATE, SOFTWARE_TILE_PX, SoftwareParams, View, spec};

use super::gbuffer::GBuffer;
use super::hardware::{CrowdGeometry, Pipeline, Textures, texture_specialization};
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, GpuModel, SurfaceClass, Texturing};

/// Without 64-bit atomics, the two words of a pixel of the visibility buffer are written in turn. This one has the depth.
const TOP_WORD: u32 = 1;
const BOTTOM_WORD: u32 = 0;

pub(crate) struct SoftwareRasteriser {
    pub visibility_buffer: Buffer<UVec2>,
    pub has_64_bit_atomics: bool,
    /// For each tile of the screen, which resolves have pixels in it.
    tiles: Buffer<u32>,
}

/// The resident models that it can draw at any LOD.
fn drawable_models(crowd: Crowd<'_>) -> impl Iterator<Item = GpuModel<'_>> {
    crowd.resident_models().filter(|model| !model.packed().software.steps.is_empty())
}

/// The index and the class of a pipeline key for each of a model's sets of textures, in order.
fn texture_sets<'a>(
    geometry: CrowdGeometry<'a>,
    model: GpuModel<'a>,
) -> impl Iterator<Item = (usize, SurfaceClass)> + use<'a> {
    let packed = model.packed();
    let keys = packed.software.textures.iter();
    keys.map(move |&key| (key, geometry.as_drawn(SurfaceClass::new(packed, &packed.pipeline_keys[key]))))
}

impl SoftwareRasteriser {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            visibility_buffer: Buffer::new(device, "visibility buffer", 0)?,
            has_64_bit_atomics: device.has_64_bit_atomics(),
            tiles: Buffer::new(device, "visibility buffer's tiles", 0)?,
        })
    }

    /// Makes room for a view. If its pixels pass the binding range, it changes `view` to leave them to the hardware rasteriser.
    pub fn fit(&mut self, device: &Device, view: &mut View) -> Result<(), GpuError> {
        let pixels_of = |size: UVec2| size.x as usize * size.y as usize;
        if pixels_of(view.size_px.as_uvec2()) > device.binding_range() as usize / size_of::<UVec2>() {
            view.software_edge_px = 0.0;
        }
        let size = if view.software_edge_px > 0.0 { view.size_px.as_uvec2() } else { UVec2::ZERO };
        self.visibility_buffer.resize(pixels_of(size))?;
        self.tiles.resize(pixels_of((size + SOFTWARE_TILE_PX - 1) / SOFTWARE_TILE_PX))?;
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

    /// Adds the draw that shades the visibility buffer into the G-buffer, over the tiles that have been touched. Without
    /// descriptor indexing, that takes only what has no textures, and each set of textures has a draw of its own.
    pub fn resolve<'a>(&'a self, raster: &mut Raster<'a>, gbuffer: &GBuffer, geometry: CrowdGeometry<'a>) {
        let crowd = geometry.crowd;
        if drawable_models(crowd).next().is_none() {
            return;
        }
        let fragment =
            gbuffer.writer([&shaders::RASTER_SOFTWARE_RESOLVE_FRAG, &shaders::RASTER_SOFTWARE_RESOLVE_FULL_FRAG]);
        let mut draw = |resolve, specialization, textures| {
            let call = Call::draw(&shaders::RASTER_SOFTWARE_RESOLVE_VERT, fragment);
            let call = geometry
                .bind(crowd.bind_models(call, &["software_triangles"]), textures)
                .specialize(geometry.specialization | specialization)
                .read("models", &crowd.models.infos.buffer)
                .read("headers", &crowd.characters.headers)
                .read("tiles", &self.tiles)
                .read("visibility_buffer", &self.visibility_buffer)
                .read("skinned_offsets", &geometry.work.skinned_offsets)
                .push(&ResolveParams { resolve });
            raster.draw(call, 6 * self.tiles.len() as u32);
        };

        let features = crowd.models.features;
        let texturing = if !features.has_textures || geometry.specialization.contains(spec::PAINTED) {
            Texturing::None
        } else if features.has_maps {
            Texturing::Mapped
        } else {
            Texturing::BaseColor
        };
        let emission = spec::when(features.glows, spec::EMISSIVE);
        if texturing == Texturing::None {
            draw(NONE, emission, Textures::None);
        } else if crowd.model_store.texture_table().is_some() {
            let bindless = gbuffer.writer([
                &shaders::RASTER_SOFTWARE_RESOLVE_BINDLESS_FRAG,
                &shaders::RASTER_SOFTWARE_RESOLVE_FULL_BINDLESS_FRAG,
            ]);
            let tangents = spec::when(features.has_normal_maps, spec::TANGENTS);
            draw(NONE, emission | tangents | texture_specialization(texturing), Textures::Bindless(bindless));
        } else {
            draw(0, emission, Textures::None);
            for model in drawable_models(crowd) {
                let first_resolve = crowd.models.infos.rows[model.slot].first_resolve;
                for (resolve, (key, class)) in (first_resolve + 1..).zip(texture_sets(geometry, model)) {
                    draw(resolve, Pipeline::of(class).specialization, Textures::OfMaterial(model, key));
                }
            }
        }
    }
}

/// Runs a rasterising kernel, whose target is bound, over one set of instances of all models. `argument` is as
/// [`SoftwareParams::argument`].
pub(super) fn dispatch<'a>(
    recorder: &mut Recorder,
    call: &Call<'a>,
    geometry: CrowdGeometry<'a>,
    set: u32,
    argument: u32,
) -> Result<(), GpuError> {
    let CrowdGeometry { crowd, work, .. } = geometry;
    if drawable_models(crowd).next().is_none() {
        return Ok(());
    }
    // A debug view's colours are opaque.
    let has_holes = crowd.models.features.has_cut_outs && !geometry.specialization.contains(spec::PAINTED);
    geometry
        .bind_positions(crowd.bind_models(call.clone(), &["software_steps", "software_parts", "micromaps"]))
        .specialize(spec::when(has_holes, spec::MASKED))
        .write("totals", &work.totals)
        .read("models", &crowd.models.infos.buffer)
        .read("lods", &crowd.models.lods.buffer)
        .read("work", &work.lods)
        .read("instances", &work.instances)
        .push(&SoftwareParams { lod_count: crowd.models.lods.len(), set, argument })
        .dispatch_indirect(recorder, &work.software_groups, set as usize)
}
