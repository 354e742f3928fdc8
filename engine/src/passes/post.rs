//! From light to the target: bloom, tone mapping, scaling and FXAA.

use ash::vk::Format;
use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{OutputParams, View, switch};

use super::lighting::HDR_FORMAT;
use super::screen;
use crate::frame::{Frame, Raster};
use crate::gpu::{Blend, Buffer, Device, GpuError, Image, ImageDesc, RasterState, Sampling};

/// Bloom's smallest level has at least this many pixels a side, so its reach is the same share of any picture.
const SMALLEST_BLOOM_PX: u32 = 8;

pub(crate) fn is_float(format: Format) -> bool {
    matches!(format, Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32)
}

/// The switch that a shader needs to write `target`. An sRGB format encodes by itself, and a float format stays linear.
pub(crate) fn encoding(target: &Image) -> u32 {
    let format = target.desc.format;
    let srgb = matches!(format, Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    switch::when(!srgb && !is_float(format), switch::ENCODE_SRGB)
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
    pub fn record(&self, frame: &mut Frame, light: &Image) -> Result<&Image, GpuError> {
        let reading = |shader, from, to| screen(shader).sample("source", from, Sampling::BILINEAR).push(&params_of(to));
        for (number, (from, to)) in [light].into_iter().chain(&self.0).zip(&self.0).enumerate() {
            let halve = reading(&shaders::POST_HALVE_FRAG, from, to);
            Raster::cover(frame, &[to], halve.switches(switch::when(number == 0, switch::FIRST_HALVING)))?;
        }
        for [to, from] in self.0.array_windows().rev() {
            let over = RasterState { blend: Blend::Over, ..RasterState::default() };
            let spread = reading(&shaders::POST_SPREAD_FRAG, from, to).state(over);
            Raster::continuing(&[to.view()], None).with(spread, 3).record(frame)?;
        }
        Ok(&self.0[0])
    }
}

/// `mapper` is the switch of a tone mapper, or 0.
pub(crate) fn tone_map(
    frame: &mut Frame,
    view: &Buffer<View>,
    (light, bloom): (&Image, Option<&Image>),
    mapper: u32,
    target: &Image,
) -> Result<(), GpuError> {
    let enlarges = target.desc.size[1] > light.desc.size[1];
    let call = screen(&shaders::POST_TONE_FRAG)
        .switches(
            mapper
                | encoding(target)
                | switch::when(bloom.is_some(), switch::BLOOM)
                | switch::when(enlarges, switch::ENLARGE),
        )
        .read("view", view)
        .sample("light", light, if target.desc.size == light.desc.size { Sampling::EXACT } else { Sampling::BILINEAR })
        .sample("bloom", bloom.unwrap_or(light), Sampling::BILINEAR);
    Raster::cover(frame, &[target], call.push(&params_of(target)))
}

pub(crate) fn fxaa(frame: &mut Frame, picture: &Image, target: &Image) -> Result<(), GpuError> {
    let call =
        screen(&shaders::POST_FXAA_FRAG).switches(encoding(target)).sample("picture", picture, Sampling::BILINEAR);
    Raster::cover(frame, &[target], call.push(&params_of(target)))
}
