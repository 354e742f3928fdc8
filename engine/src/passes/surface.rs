//! Draws triangles into the G-buffer and the shadow maps: one multi-draw for each model and style.

use std::collections::HashMap;

use ash::vk;
use throng_shaders::layout::{CASCADES, SurfaceParams};
use throng_shaders::{self as shaders, Shader};

use super::Variants;
use super::select::Work;
use crate::detail::Style;
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{DepthUse, Device, GpuError, Image, ImageDesc, Pipeline, RasterDesc, Sampler};
use crate::mirror::{Crowd, DeviceModel, Models};
use crate::model::{self, Filter, Texture, Topology, Wrap};

pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const SHADOW_FORMAT: vk::Format = vk::Format::D16_UNORM;
const COLOR_FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_SRGB, vk::Format::R32_UINT];

/// 12 bytes a pixel; `common/material.glsl` has the layout.
pub(crate) struct GBuffer {
    pub albedo: Image,
    pub surface: Image,
    pub depth: Image,
}

impl GBuffer {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let image = |name, format| Image::new(device, name, ImageDesc::attachment(size, format));
        Ok(Self {
            albedo: image("G-buffer albedo", COLOR_FORMATS[0])?,
            surface: image("G-buffer surface", COLOR_FORMATS[1])?,
            depth: image("G-buffer depth", DEPTH_FORMAT)?,
        })
    }

    pub fn desc<'a>(vertex: &'a Shader, fragment: &'a Shader) -> RasterDesc<'a> {
        RasterDesc { depth: Some(DepthUse::Write(DEPTH_FORMAT)), ..RasterDesc::new(vertex, fragment, &COLOR_FORMATS) }
    }

    pub fn clearing(&self) -> Raster<'_> {
        Raster::clearing(&[self.albedo.view(), self.surface.view()], Some(self.depth.view()))
    }

    pub fn continuing(&self) -> Raster<'_> {
        Raster::continuing(&[self.albedo.view(), self.surface.view()], Some(self.depth.view()))
    }
}

pub(crate) fn shadow_maps_desc(size: u32) -> ImageDesc {
    let desc = ImageDesc::attachment([size; 2], SHADOW_FORMAT);
    ImageDesc { layers: Some(CASCADES), usage: desc.usage | vk::ImageUsageFlags::TRANSFER_DST, ..desc }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Variant {
    shadow: bool,
    topology: Topology,
    textured: bool,
    masked: bool,
    double_sided: bool,
    flips: bool,
}

impl Variant {
    /// `None` for what casts no shadow.
    fn of(style: &Style, shadow: bool) -> Option<Self> {
        let (Style { topology, double_sided, flips, .. }, masked) = (*style, style.alpha_cutoff.is_some());
        let textured = style.texture.is_some() && (masked || !shadow);
        (!shadow || topology == Topology::Triangles).then_some(Self {
            shadow,
            topology,
            textured,
            masked,
            double_sided,
            flips,
        })
    }

    fn pipeline(self, device: &Device) -> Result<Pipeline, GpuError> {
        let mut desc = GBuffer::desc(&shaders::SURFACE_CHARACTER_VERT, &shaders::SURFACE_CHARACTER_FRAG);
        if self.shadow {
            desc = RasterDesc::new(&shaders::SURFACE_SHADOW_VERT, &shaders::SURFACE_SHADOW_FRAG, &[]);
            desc.depth = Some(DepthUse::Write(SHADOW_FORMAT));
        }
        let switches = [self.textured, self.masked, self.topology != Topology::Triangles, self.flips];
        let cull = if self.double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
        let topology = match self.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        };
        Pipeline::raster(
            device,
            &format!("characters: {self:?}"),
            &RasterDesc { switches: &switches, cull, topology, ..desc },
        )
    }
}

fn sampler_info(sampler: model::Sampler) -> vk::SamplerCreateInfo<'static> {
    let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let [u, v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let blends_mipmaps = sampler.mipmap == Some(Filter::Linear);
    vk::SamplerCreateInfo::default()
        .mag_filter(filter(sampler.magnify))
        .min_filter(filter(sampler.minify))
        .mipmap_mode(if blends_mipmaps { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
        // The specification's way to filter without mipmaps.
        .max_lod(if sampler.mipmap.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
        .address_mode_u(u)
        .address_mode_v(v)
}

pub(crate) struct Surfaces {
    characters: Variants<Variant>,
    samplers: HashMap<model::Sampler, Sampler>,
    /// Bound, and never read, where a style has no texture.
    blank: (Image, Sampler),
}

impl Surfaces {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let blank = Image::new(device, "no texture", ImageDesc::attachment([1; 2], COLOR_FORMATS[0]))?;
        let blank = (blank, Sampler::new(device, "no texture", Sampler::exact())?);
        Ok(Self { characters: Variants::new(), samplers: HashMap::new(), blank })
    }

    /// Makes the pipelines and samplers that the draws will need.
    pub fn prepare(&mut self, frame: &Frame, models: &Models, shadows: bool) -> Result<(), GpuError> {
        let device = frame.device;
        for style in models.resident().flat_map(|(_, model)| &model.prepared.0.styles) {
            for variant in [false, shadows].into_iter().filter_map(|shadow| Variant::of(style, shadow)) {
                self.characters.ensure(variant, || variant.pipeline(device))?;
            }
            let Some(Texture { sampler, .. }) = style.texture else { continue };
            if let std::collections::hash_map::Entry::Vacant(entry) = self.samplers.entry(sampler) {
                entry.insert(Sampler::new(device, &format!("{sampler:?}"), sampler_info(sampler))?);
            }
        }
        Ok(())
    }

    /// What to bind for one of a model's textures, or for none.
    pub fn texture<'a>(&'a self, model: &'a DeviceModel, texture: Option<Texture>) -> (&'a Image, &'a Sampler) {
        match texture {
            Some(texture) => (&model.textures[&texture.image], &self.samplers[&texture.sampler]),
            None => (&self.blank.0, &self.blank.1),
        }
    }

    /// Adds the draws of one set of commands: a cascade's, or one of the camera's two.
    pub fn draw_characters<'a>(&'a self, raster: &mut Raster<'a>, crowd: Crowd<'a>, work: &'a Work, set: u32) {
        let (shadow, first_command) = (set < CASCADES, set * crowd.models.ranges.len());
        for (_, model) in crowd.models.resident() {
            for (style, ranges) in model.prepared.0.styles.iter().zip(&model.ranges) {
                let Some(variant) = Variant::of(style, shadow).filter(|_| !ranges.is_empty()) else { continue };
                let (image, sampler) = self.texture(model, style.texture);
                let call = Call::new(&self.characters.0[&variant])
                    .read("view", crowd.view)
                    .read("instances", &work.instances)
                    .read("transforms", &crowd.characters.transforms)
                    .read("skinned_vertices", model.vertices(&work.skinned))
                    .read("attributes", model.buffer("attributes"))
                    .sample("base_color", image, sampler)
                    .push(&SurfaceParams { cascade: set, alpha_cutoff: style.alpha_cutoff.unwrap_or(0.0) });
                let call = if shadow { call } else { call.read("looks", &crowd.characters.looks) };
                let commands = first_command + ranges.start..first_command + ranges.end;
                raster.draw_indexed_indirect(call, model.buffer("indices"), &work.commands, commands);
            }
        }
    }
}
