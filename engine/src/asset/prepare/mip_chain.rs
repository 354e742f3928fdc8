//! One image in one encoding, with all its mip levels, as the device takes it.

use std::ops::Range;

use block_compression::CompressionVariant;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::blocks::{self, BLOCK_BYTES, BLOCK_SIDE};
use crate::asset::lod::{self, Encoding};
use crate::model::Image;
use crate::{Cancelled, Progress};

/// An image with fewer texels stays as it is. It takes under 64 KiB, and is most likely a palette or pixel art, in which every
/// texel shows.
const FEWEST_COMPRESSED_TEXELS: usize = 128 * 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum TexelFormat {
    Rgba8,
    Bc7,
    /// Two channels. A shader knows it by a blue of 0, which no normal has.
    Bc5,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct MipChain {
    pub format: TexelFormat,
    /// From the largest. In RGBA the first is left out, since it is the model's own image.
    levels: Vec<ByteBuf>,
}

/// One level of a chain. Its *rows* are of blocks if it is compressed, and otherwise of texels.
#[derive(Clone, Copy)]
pub(crate) struct MipLevel<'a> {
    pub size: [u32; 2],
    pub format: TexelFormat,
    pub bytes: &'a [u8],
}

impl MipChain {
    /// `transcoded` are the BC7 levels of the image's KTX2 file, if it has one. They are used as they are.
    pub(super) fn new(
        image: &Image,
        encoding: Encoding,
        transcoded: &[Vec<u8>],
        compresses: bool,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let is_small = image.rgba.len() / 4 < FEWEST_COMPRESSED_TEXELS && transcoded.is_empty();
        if !compresses || is_small {
            let levels = lod::mipmaps(image, encoding).into_iter().map(|level| level.rgba.into());
            return Ok(Self { format: TexelFormat::Rgba8, levels: levels.collect() });
        }
        // The lower levels of a masked image hold coverage, which no file's do.
        let usable = if matches!(encoding, Encoding::Masked(_)) { 1 } else { usize::MAX };
        let mut levels: Vec<ByteBuf> = transcoded.iter().take(usable).map(|level| level.clone().into()).collect();
        // Basis Universal makes BC5 from red and alpha, where glTF's normals are not.
        let block_encoding = if encoding == Encoding::Normal && !levels.is_empty() { Encoding::Data } else { encoding };
        if levels.len() < level_count(image) {
            let mipmaps = lod::mipmaps(image, encoding);
            for level in std::iter::once(image).chain(&mipmaps).skip(levels.len()) {
                levels.push(blocks::compress(level, block_encoding, progress)?.into());
            }
        }
        Ok(Self {
            format: if block_encoding == Encoding::Normal { TexelFormat::Bc5 } else { TexelFormat::Bc7 },
            levels,
        })
    }

    /// `image` is the one that it was made from.
    pub fn levels<'a>(&'a self, image: &'a Image) -> impl Iterator<Item = MipLevel<'a>> {
        let first = (self.format == TexelFormat::Rgba8).then_some(&image.rgba[..]);
        let all = first.into_iter().chain(self.levels.iter().map(|level| &level[..]));
        let size_of = |mip: u32| [image.width, image.height].map(|side| side.unbounded_shr(mip).max(1));
        (0..).zip(all).map(move |(mip, bytes)| MipLevel { size: size_of(mip), format: self.format, bytes })
    }

    /// Whether a chain that was read from a file has the levels that `image` needs.
    pub(super) fn suits(&self, image: &Image, encoding: Encoding) -> bool {
        let is_whole = |level: MipLevel| level.bytes.len() == level.row_count() * level.row_bytes();
        let has_its_channels = self.format != TexelFormat::Bc5 || encoding == Encoding::Normal;
        has_its_channels && self.levels(image).count() == level_count(image) && self.levels(image).all(is_whole)
    }
}

fn level_count(image: &Image) -> usize {
    image.width.max(image.height).ilog2() as usize + 1
}

impl<'a> MipLevel<'a> {
    fn row_height(self) -> u32 {
        if self.format == TexelFormat::Rgba8 { 1 } else { BLOCK_SIDE }
    }

    pub fn row_count(self) -> usize {
        self.size[1].div_ceil(self.row_height()) as usize
    }

    pub fn row_bytes(self) -> usize {
        let each = if self.format == TexelFormat::Rgba8 { 4 } else { BLOCK_BYTES };
        self.size[0].div_ceil(self.row_height()) as usize * each
    }

    /// The bytes of a whole row once it is decoded.
    pub fn rgba_row_bytes(self) -> usize {
        4 * self.size[0] as usize * self.row_height() as usize
    }

    /// The rows of texels that some of its rows cover.
    pub fn texel_rows(self, rows: &Range<usize>) -> Range<u32> {
        rows.start as u32 * self.row_height()..(rows.end as u32 * self.row_height()).min(self.size[1])
    }

    pub fn bytes_of(self, rows: &Range<usize>) -> &'a [u8] {
        &self.bytes[rows.start * self.row_bytes()..rows.end * self.row_bytes()]
    }

    /// The same rows in RGBA, for a device without block compression.
    pub fn rgba_of(self, rows: &Range<usize>) -> Vec<u8> {
        let size = [self.size[0], self.texel_rows(rows).len() as u32];
        match self.format {
            TexelFormat::Rgba8 => self.bytes_of(rows).to_vec(),
            TexelFormat::Bc7 => blocks::decompress(blocks::BC7, self.bytes_of(rows), size),
            TexelFormat::Bc5 => blocks::decompress(CompressionVariant::BC5, self.bytes_of(rows), size),
        }
    }
}
