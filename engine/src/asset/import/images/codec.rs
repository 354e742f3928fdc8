//! Decodes one image file by its content, whatever its name or media type claims.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader};

use crate::asset::import::error::{Fault, InvalidKind, Result, UnsupportedKind, contained, invalid};
use crate::model::{Bc7Levels, Image};

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// The width and height in the header.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let (width, height) = match bytes.starts_with(KTX2_MAGIC) {
        #[cfg(feature = "ktx2")]
        true => super::ktx2::size(bytes)?,
        #[cfg(not(feature = "ktx2"))]
        true => return Err(Fault::needs_feature("a KTX2 image", "ktx2")),
        false => contained(|| reader(bytes)?.into_dimensions().map_err(fault))?,
    };
    if width == 0 || height == 0 {
        invalid!(Empty, "the image has no pixels");
    }
    Ok((width, height))
}

/// The pixels of an image whose [`size`] has been accepted.
pub(super) fn decode(name: String, bytes: &[u8]) -> Result<Image> {
    let (width, height) = size(bytes)?;
    let rgba = contained(|| {
        #[cfg(feature = "ktx2")]
        if bytes.starts_with(KTX2_MAGIC) {
            return super::ktx2::decode(bytes);
        }
        let mut reader = reader(bytes)?;
        let mut limits = image::Limits::no_limits();
        // Four floats a pixel at most, and room for metadata.
        limits.max_alloc = Some((u64::from(width) * u64::from(height)).saturating_mul(16).saturating_add(64 << 20));
        reader.limits(limits);
        Ok(reader.decode().map_err(fault)?.into_rgba8().into_raw())
    })?;
    if rgba.len() as u64 != u64::from(width) * u64::from(height) * 4 {
        invalid!(Undecodable, "the image is damaged: it does not have the size in its header");
    }
    Ok(Image::new(name, width, height, rgba))
}

/// The mip levels of a KTX2 image that [`decode`] has accepted, as far as they are sound. Empty for any other format.
pub(super) fn bc7_levels(bytes: &[u8]) -> Bc7Levels {
    match bytes.starts_with(KTX2_MAGIC) {
        #[cfg(feature = "ktx2")]
        true => contained(|| Ok(super::ktx2::bc7_levels(bytes))).unwrap_or_default(),
        _ => Bc7Levels::new(),
    }
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let format = match (image::guess_format(bytes), bytes) {
        (Ok(ImageFormat::WebP), _) if !cfg!(feature = "webp") => {
            return Err(Fault::needs_feature("a WebP image", "webp"));
        }
        (Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Bmp)), _) => format,
        // TGA has no signature; these are its colour map and image types.
        (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) => ImageFormat::Tga,
        _ => {
            return Err(Fault::unsupported(
                UnsupportedKind::ImageFormat,
                "is not a PNG, JPEG, WebP, KTX2, BMP or TGA image",
            ));
        }
    };
    Ok(ImageReader::with_format(Cursor::new(bytes), format))
}

fn fault(error: ImageError) -> Fault {
    Fault::invalid(InvalidKind::Undecodable, format!("the image cannot be decoded: {}", error.to_string().trim()))
}
