//! What a shader must know of the image that it writes.

use ash::vk::Format;
use glam::UVec2;
use throng_shaders::layout::OutputParams;
use throng_shaders::layout::spec::{self, Specialization};

use crate::gpu::{Image, ImageDesc};

/// Of light before tone mapping.
const HDR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

/// An image for light before tone mapping.
pub(crate) fn hdr_desc(size: [u32; 2]) -> ImageDesc {
    ImageDesc::attachment(size, HDR_FORMAT)
}

/// An image for a finished picture on its way to `target`, which loses nothing that the target could hold.
pub(crate) fn picture_desc(size: [u32; 2], target: &Image) -> ImageDesc {
    ImageDesc::attachment(size, if is_float(target) { HDR_FORMAT } else { Format::R8G8B8A8_SRGB })
}

fn is_float(image: &Image) -> bool {
    matches!(
        image.desc.format,
        Format::R16G16B16A16_SFLOAT | Format::R32G32B32A32_SFLOAT | Format::B10G11R11_UFLOAT_PACK32
    )
}

/// Whether a shader must encode what it writes to `target`. An sRGB format encodes by itself, and a float format stays linear.
pub(crate) fn needs_srgb_encoding(target: &Image) -> bool {
    let is_srgb =
        matches!(target.desc.format, Format::R8G8B8A8_SRGB | Format::B8G8R8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    !is_srgb && !is_float(target)
}

/// The constant that tells the shader so.
pub(super) fn encoding(target: &Image) -> Specialization {
    spec::when(needs_srgb_encoding(target), spec::ENCODE_SRGB)
}

pub(super) fn params_of(target: &Image) -> OutputParams {
    OutputParams { size_px: UVec2::from(target.desc.size).as_vec2(), ..OutputParams::default() }
}
