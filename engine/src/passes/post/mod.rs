//! From light to the target: bloom, tone mapping, scaling and FXAA.

pub(crate) mod compose;
pub(crate) mod debug_lines;
pub(crate) mod overlay;
pub(crate) mod taa;

use ash::vk::Format;
use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{OutputParams, View, spec};

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Blend, Buffer, Device, GpuError, Image, ImageDesc, RasterState, Sampling};
use crate::passes::screen;
use crate::passes::shade::lighting::HDR_FORMAT;

/// Bloom's smallest level has at least this many pixels a side, so its reach is the same share of any picture.
const SMALLEST_BLOOM_PX: u32 = 8;

pub(crate) fn is_float(format: Format) -> bool {
    matches!(format, Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32)
}

/// The switch that a shader needs to write `target`. An sRGB format encodes by itself, and a float format stays linear.
pub(crate) fn encoding(target: &Image) -> u32 {
    let format = target.desc.format;
    let srgb = matches!(format, Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    spec::when(!srgb && !is_float(format), spec::ENCODE_SRGB)
}

pub(super) fn params_of(target: &Image) -> OutputParams {
    OutputParams { size_px: UVec2::from(target.desc.size).as_vec2(), ..OutputParams::default() }
}

/// Levels of half the size each.
pub(crate) struct Bloom(Vec<Image>);

impl Bloom {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let count = (size[0].min(size[1]) / SMALLEST_BLOOM_PX).max(2).ilog2();
        let level = |number: u32| {
            let desc = ImageDesc::attachment(size.map(|side| side.div_ceil(1 << number)), HDR_FORMAT);
            Image::new(device, &format!("bloom {number}"), desc)
        };
        (1..=count).map(level).collect::<Result<_, _>>().map(Self)
    }

    /// Returns `light` blurred over many widths, with its sum kept.
    pub fn record(&self, recorder: &mut Recorder, light: &Image) -> Result<&Image, GpuError> {
        let reading = |shader, from, to| screen(shader).sample("source", from, Sampling::BILINEAR).push(&params_of(to));
        for (number, (from, to)) in [light].into_iter().chain(&self.0).zip(&self.0).enumerate() {
            let halve = reading(&shaders::POST_BLOOM_DOWNSAMPLE_FRAG, from, to);
            Raster::cover(recorder, &[to], halve.specialize(spec::when(number == 0, spec::FIRST_DOWNSAMPLE)))?;
        }
        for [to, from] in self.0.array_windows().rev() {
            let over = RasterState { blend: Blend::Over, ..RasterState::default() };
            let spread = reading(&shaders::POST_BLOOM_UPSAMPLE_FRAG, from, to).state(over);
            Raster::continuing(&[to.view()], None).with(spread, 3).record(recorder)?;
        }
        Ok(&self.0[0])
    }
}

/// `mapper` is the switch of a tone mapper, or 0.
pub(crate) fn tone_map(
    recorder: &mut Recorder,
    view: &Buffer<View>,
    (light, bloom): (&Image, Option<&Image>),
    mapper: u32,
    target: &Image,
) -> Result<(), GpuError> {
    let enlarges = target.desc.size[1] > light.desc.size[1];
    let call = screen(&shaders::POST_TONE_MAP_FRAG)
        .specialize(
            mapper | encoding(target) | spec::when(bloom.is_some(), spec::BLOOM) | spec::when(enlarges, spec::UPSCALE),
        )
        .read("view", view)
        .sample("light", light, if target.desc.size == light.desc.size { Sampling::EXACT } else { Sampling::BILINEAR })
        .sample("bloom", bloom.unwrap_or(light), Sampling::BILINEAR);
    Raster::cover(recorder, &[target], call.push(&params_of(target)))
}

pub(crate) fn fxaa(recorder: &mut Recorder, picture: &Image, target: &Image) -> Result<(), GpuError> {
    let call =
        screen(&shaders::POST_FXAA_FRAG).specialize(encoding(target)).sample("picture", picture, Sampling::BILINEAR);
    Raster::cover(recorder, &[target], call.push(&params_of(target)))
}
