//! KTX2 files of Basis Universal data, transcoded to plain pixels.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::import::error::{Fault, Result, invalid};

/// Byte offsets in the header, from section 3 of the KTX 2.0 specification.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const DEPTH: usize = 28;
const LAYERS: usize = 32;
const FACES: usize = 36;
const FIRST_LEVEL_UNCOMPRESSED_LENGTH: usize = 96;

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N]> {
    let field = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    field.copied().ok_or_else(|| Fault::invalid("the KTX2 image is truncated"))
}

/// Reads the header here, because opening the transcoder already allocates by what it says.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let word = |offset| field(bytes, offset).map(u32::from_le_bytes);
    let (width, height) = (word(WIDTH)?, word(HEIGHT)?);
    if word(DEPTH)? > 1 || word(LAYERS)? > 1 || word(FACES)? > 1 {
        return Err(Fault::unsupported("the KTX2 image is a volume, an array or a cube, not a plain texture"));
    }
    // No codec takes more than the pixels would.
    let most = (u64::from(width.max(4)) * u64::from(height.max(4))).saturating_mul(4);
    let claimed = u64::from_le_bytes(field(bytes, FIRST_LEVEL_UNCOMPRESSED_LENGTH)?);
    if claimed > most {
        invalid!("the KTX2 image is damaged: it claims {claimed} bytes for {width} x {height} pixels");
    }
    Ok((width, height))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let pixels = Transcoder::new(bytes).and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    pixels.map_err(|error| Fault::invalid(format!("the KTX2 image is not sound Basis Universal data: {error:?}")))
}
