//! KTX2 files of Basis Universal data, transcoded to plain pixels and to BC7.

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};

use crate::asset::import::error::{Fault, InvalidKind, Result, UnsupportedKind, invalid};
use crate::model::Bc7Levels;

/// Byte offsets in a KTX2 file's header.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const DEPTH: usize = 28;
const LAYERS: usize = 32;
const FACES: usize = 36;
const FIRST_LEVEL_OFFSET: usize = 80;
const FIRST_LEVEL_UNCOMPRESSED_LENGTH: usize = 96;
/// From one level's offset and lengths to the next one's.
const LEVEL_STRIDE: usize = 24;

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The window of Zstandard's highest level.
const LARGEST_USUAL_WINDOW_BYTES: u64 = 128 << 20;

/// The little-endian number of `length` bytes at `offset`.
fn field(bytes: &[u8], offset: usize, length: usize) -> Result<u64> {
    let Some(field) = bytes.get(offset..).and_then(|rest| rest.get(..length)) else {
        invalid!(Truncated, "the KTX2 image is truncated")
    };
    Ok(field.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// The width and height in the header. This also checks each number that the transcoder would size an allocation by.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let word = |offset| field(bytes, offset, 4);
    let (width, height) = (word(WIDTH)?, word(HEIGHT)?);
    if word(DEPTH)? > 1 || word(LAYERS)? > 1 || word(FACES)? > 1 {
        return Err(Fault::unsupported(
            UnsupportedKind::ImageFormat,
            "the KTX2 image is a volume, an array or a cube, not a plain texture",
        ));
    }
    check_level(bytes, 0, width, height)?;
    Ok((width as u32, height as u32))
}

/// Checks the lengths that a mip level of this size claims.
fn check_level(bytes: &[u8], level: usize, width: u64, height: u64) -> Result<()> {
    let level_field = |first: usize| field(bytes, first + level * LEVEL_STRIDE, 8);
    // No codec takes more than the pixels would.
    let most = (width.max(4) * height.max(4)).saturating_mul(4);
    let level = usize::try_from(level_field(FIRST_LEVEL_OFFSET)?).ok().and_then(|offset| bytes.get(offset..));
    let window = level.and_then(|level| level.strip_prefix(&ZSTD_MAGIC)).map_or(Ok(0), zstd_window_bytes)?;
    let length = level_field(FIRST_LEVEL_UNCOMPRESSED_LENGTH)?;
    if length > most || window > most.max(LARGEST_USUAL_WINDOW_BYTES) {
        invalid!(
            Undecodable,
            "the KTX2 image is damaged: it claims {} bytes for {width} x {height} pixels",
            length.max(window)
        );
    }
    Ok(())
}

/// How much a Zstandard decoder holds before it returns anything, from the frame header after the magic number.
fn zstd_window_bytes(header: &[u8]) -> Result<u64> {
    let descriptor = field(header, 0, 1)? as usize;
    let is_single_segment = descriptor & 0x20 != 0;
    if is_single_segment {
        let dictionary_id_bytes = [0, 1, 2, 4][descriptor & 3];
        field(header, 1 + dictionary_id_bytes, 1 << (descriptor >> 6))
    } else {
        Ok(1 << (10 + (field(header, 1, 1)? >> 3)))
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let unsound = |error| {
        Fault::invalid(InvalidKind::Undecodable, format!("the KTX2 image is not sound Basis Universal data: {error:?}"))
    };
    let image = Transcoder::new(bytes).map_err(unsound)?;
    // glTF allows only these two, and the newer codecs allocate by further numbers of their own.
    match image.source_format() {
        SourceFormat::Etc1s | SourceFormat::UastcLdr => {
            image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unsound)
        }
        other => Err(Fault::unsupported(
            UnsupportedKind::ImageFormat,
            format!("the KTX2 image holds {other:?}, not ETC1S or UASTC"),
        )),
    }
}

/// The levels up to the first that is missing or damaged.
pub(super) fn bc7_levels(bytes: &[u8]) -> Bc7Levels {
    let (Ok((width, height)), Ok(image)) = (size(bytes), Transcoder::new(bytes)) else { return Bc7Levels::new() };
    let transcode = |level: u32| {
        let [width, height] = [width, height].map(|side| u64::from(side >> level).max(1));
        check_level(bytes, level as usize, width, height).ok()?;
        let blocks = image.transcode(level, TargetFormat::Bc7Rgba, DecodeFlags::NONE).ok()?;
        (blocks.len() as u64 == 16 * width.div_ceil(4) * height.div_ceil(4)).then_some(blocks)
    };
    (0..image.level_count().min(width.max(height).ilog2() + 1)).map_while(transcode).collect()
}
