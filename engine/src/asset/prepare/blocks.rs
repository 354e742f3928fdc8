//! Block compression of images: BC7 for colours and data, and BC5 for normals. Both take 16 bytes for 4 x 4 texels.

use block_compression::decode::decompress_blocks_as_rgba8;
use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use rayon::prelude::*;

use crate::asset::lod::Encoding;
use crate::model::Image;
use crate::{Cancelled, Progress};

pub(super) const BLOCK_SIDE: u32 = 4;
pub(super) const BLOCK_BYTES: usize = 16;
pub(super) const BC7: CompressionVariant = CompressionVariant::BC7(BC7Settings::alpha_basic());

/// A block that BC7's simplest mode leaves with a larger sum of squared errors than this is tried in the others. It is a root
/// mean square of 2 in 255 on three channels, or 42 dB.
const GOOD_ENOUGH: u32 = 16 * 3 * 4;

type Texels = [[u8; 4]; 16];
type Block = [u8; BLOCK_BYTES];

/// The image's blocks, row by row. Those at its edges repeat its last texels.
pub(super) fn compress(image: &Image, encoding: Encoding, progress: &Progress) -> Result<Vec<u8>, Cancelled> {
    let [width, height] = [image.width, image.height].map(|side| side as usize);
    let texels = image.rgba.as_chunks::<4>().0;
    let mut blocks = vec![[0; BLOCK_BYTES]; width.div_ceil(4) * height.div_ceil(4)];
    blocks.par_chunks_mut(width.div_ceil(4)).enumerate().try_for_each(|(row, blocks)| {
        // Atlases have wide areas of one colour.
        let mut last: Option<(Texels, Block)> = None;
        for (column, block) in blocks.iter_mut().enumerate() {
            let texel =
                |at: usize| texels[(4 * row + at / 4).min(height - 1) * width + (4 * column + at % 4).min(width - 1)];
            let own: Texels = std::array::from_fn(texel);
            *block = last
                .filter(|(texels, _)| *texels == own)
                .map_or_else(|| compress_block(own, encoding), |(_, block)| block);
            last = Some((own, *block));
        }
        progress.report(0.0)
    })?;
    Ok(blocks.into_flattened())
}

fn encode(variant: CompressionVariant, texels: &Texels) -> Block {
    let mut block = [0; BLOCK_BYTES];
    compress_rgba8(variant, texels.as_flattened(), &mut block, BLOCK_SIDE, BLOCK_SIDE, 4 * BLOCK_SIDE);
    block
}

fn compress_block(texels: Texels, encoding: Encoding) -> Block {
    if encoding == Encoding::Normal {
        return encode(CompressionVariant::BC5, &texels);
    }
    if encoding.uses_alpha() && texels.iter().any(|texel| texel[3] < u8::MAX) {
        return encode(CompressionVariant::BC7(BC7Settings::alpha_very_fast()), &texels);
    }
    let mut block = encode(CompressionVariant::BC7(BC7Settings::opaque_ultra_fast()), &texels);
    if color_error(&block, &texels) > GOOD_ENOUGH {
        block = encode(CompressionVariant::BC7(BC7Settings::opaque_very_fast()), &texels);
    }
    if encoding.uses_alpha() { kept_opaque(block) } else { block }
}

fn color_error(block: &Block, texels: &Texels) -> u32 {
    let mut decoded: Texels = Default::default();
    decompress_blocks_as_rgba8(BC7, BLOCK_SIDE, BLOCK_SIDE, block, decoded.as_flattened_mut());
    let differences =
        decoded.iter().zip(texels).flat_map(|(one, other)| [0, 1, 2].map(|at| one[at].abs_diff(other[at])));
    differences.map(|difference| u32::from(difference).pow(2)).sum()
}

/// In BC7's mode 6 the lowest bit of an end point is shared by all channels, so the encoder may leave an alpha of 254. That would
/// take a blended surface's opaque core out of the G-buffer. This sets both alphas and both of those bits.
fn kept_opaque(block: Block) -> Block {
    const MODE_6: u128 = 1 << 6;
    const ALPHAS_AND_SHARED_BITS: u128 = 0xffff << 49;
    let bits = u128::from_le_bytes(block);
    if bits & 0x7f == MODE_6 { (bits | ALPHAS_AND_SHARED_BITS).to_le_bytes() } else { block }
}

/// Some whole rows of blocks as RGBA, cut to `size`.
pub(super) fn decompress(variant: CompressionVariant, blocks: &[u8], [width, height]: [u32; 2]) -> Vec<u8> {
    let [wide, high] = [width, height].map(|side| side.next_multiple_of(BLOCK_SIDE));
    let mut rgba = vec![0; 4 * wide as usize * high as usize];
    decompress_blocks_as_rgba8(variant, wide, high, blocks, &mut rgba);
    let rows = rgba.chunks_exact(4 * wide as usize).take(height as usize);
    rows.map(|row| &row[..4 * width as usize]).collect::<Vec<_>>().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(
        encoding: Encoding,
        variant: CompressionVariant,
        texel: impl Fn(u32, u32) -> [u8; 4],
    ) -> Vec<([u8; 4], [u8; 4])> {
        let (width, height) = (37, 22);
        let texels: Vec<_> = (0..width * height).map(|at| texel(at % width, at / width)).collect();
        let blocks = compress(&Image::new("", width, height, texels.concat()), encoding, &Progress::default()).unwrap();
        assert_eq!(blocks.len(), 10 * 6 * BLOCK_BYTES);
        texels.into_iter().zip(decompress(variant, &blocks, [width, height]).as_chunks().0.iter().copied()).collect()
    }

    #[test]
    fn opaque_texels_of_a_blended_image_stay_opaque_and_keep_their_colours() {
        let pairs =
            round_trip(Encoding::Covering, BC7, |x, y| [2 * x as u8, 4 * y as u8, if x > 17 { 200 } else { 0 }, 255]);
        assert_eq!(pairs.len(), 37 * 22);
        for (given, found) in pairs {
            assert!(
                found[3] == 255 && (0..3).all(|at| given[at].abs_diff(found[at]) <= 8),
                "{given:?} became {found:?}"
            );
        }
    }

    #[test]
    fn normals_keep_two_channels_and_have_no_blue() {
        for (given, found) in round_trip(Encoding::Normal, CompressionVariant::BC5, |x, y| {
            [60 + 3 * x as u8, 200 - 5 * y as u8, 230, 255]
        }) {
            assert!(found[2] == 0 && (0..2).all(|at| given[at].abs_diff(found[at]) <= 2), "{given:?} became {found:?}");
        }
    }
}
