//! Images in linear light: mipmaps and look-ups.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{Image, Wrap};
use crate::srgb::linear_from_srgb;

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));

/// The linear values at which one byte gives way to the next.
static BYTE_LIMITS: LazyLock<[f32; 255]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb((byte as f32 + 0.5) / 255.0)));

/// What a wholly transparent texel's colour counts for, so that it survives where all its neighbours are transparent.
const CLEAR_WEIGHT: f32 = 1e-4;

/// What an image's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(crate) enum Encoding {
    /// sRGB, whose alpha is not used.
    Color,
    /// sRGB, whose colours are weighted by their alpha when they are averaged.
    Covering,
    /// sRGB, with an alpha test at this cutoff. A mipmap's alpha is the share of its texel that passes.
    Masked(u8),
    /// sRGB, and in alpha a mask that has nothing to do with it.
    ColorAndMask,
    /// Four unrelated linear numbers.
    Data,
    /// Like `Data`, but a unit vector, so that its third number follows from the first two.
    Normal,
}

impl Encoding {
    pub fn is_srgb(self) -> bool {
        !matches!(self, Self::Data | Self::Normal)
    }

    pub fn uses_alpha(self) -> bool {
        self.is_covering() || self == Self::ColorAndMask
    }

    fn is_covering(self) -> bool {
        matches!(self, Self::Covering | Self::Masked(_))
    }
}

fn decode(image: &Image, encoding: Encoding, x: usize, y: usize) -> Vec4 {
    let texel = &image.rgba[4 * (y * image.width as usize + x)..][..4];
    if !encoding.is_srgb() {
        return Vec4::from_array(std::array::from_fn(|channel| f32::from(texel[channel]))) / 255.0;
    }
    let table = &*LINEAR_FROM_SRGB;
    let alpha = match encoding {
        Encoding::Masked(cutoff) => f32::from(texel[3] >= cutoff),
        _ => f32::from(texel[3]) / 255.0,
    };
    Vec3::from_array([0, 1, 2].map(|channel| table[usize::from(texel[channel])])).extend(alpha)
}

pub(super) fn encode(color: Vec4) -> [u8; 4] {
    let byte = |value: f32| BYTE_LIMITS.partition_point(|&limit| limit <= value) as u8;
    [byte(color.x), byte(color.y), byte(color.z), (color.w * 255.0).round() as u8]
}

/// The mip levels below `image`, each half the one before (rounded down), down to 1 x 1.
///
/// Each texel is the mean, in linear light, of the area that it covers.
pub(crate) fn mipmaps(image: &Image, encoding: Encoding) -> Vec<Image> {
    let mut levels: Vec<Image> = Vec::new();
    loop {
        let above = levels.last().unwrap_or(image);
        if above.width.max(above.height) <= 1 || above.rgba.is_empty() {
            return levels;
        }
        // The alpha test applies only to the image itself. In the levels below it, alpha is already a share.
        let is_cut = matches!(encoding, Encoding::Masked(_)) && !levels.is_empty();
        levels.push(halve(above, if is_cut { Encoding::Covering } else { encoding }));
    }
}

fn halve(image: &Image, encoding: Encoding) -> Image {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let columns: Vec<_> = (0..width).map(|x| footprint(x, width, image.width)).collect();
    let is_covering = encoding.is_covering();
    let mut rgba = vec![0; 4 * width as usize * height as usize];
    rgba.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
        let rows = footprint(y as u32, height, image.height);
        for (texel, columns) in row.chunks_exact_mut(4).zip(&columns) {
            let (mut weighted, mut alpha) = (Vec4::ZERO, 0.0);
            for &(y, down) in &rows {
                for &(x, across) in columns {
                    let color = decode(image, encoding, x, y);
                    let weight = if is_covering { color.w.max(CLEAR_WEIGHT) } else { 1.0 };
                    weighted += color.with_w(1.0) * (down * across * weight);
                    alpha += down * across * color.w;
                }
            }
            let mean = (weighted / weighted.w).with_w(alpha);
            texel.copy_from_slice(&match encoding {
                Encoding::Color | Encoding::ColorAndMask | Encoding::Covering | Encoding::Masked(_) => encode(mean),
                Encoding::Data | Encoding::Normal => (mean * 255.0).round().to_array().map(|value| value as u8),
            });
        }
    });
    Image::new(image.name.clone(), width, height, rgba)
}

/// The texels of a row of `above` that texel `at` of a row of `size` covers, each with its share.
fn footprint(at: u32, size: u32, above: u32) -> Vec<(usize, f32)> {
    let first = 2 * at as usize;
    if above == 1 {
        vec![(0, 1.0)]
    } else if above.is_multiple_of(2) {
        vec![(first, 0.5), (first + 1, 0.5)]
    } else {
        [size - at, size, at + 1]
            .iter()
            .enumerate()
            .map(|(i, &share)| (first + i, share as f32 / above as f32))
            .collect()
    }
}

/// The nearest texel, in linear light.
pub(super) fn look_up(image: &Image, encoding: Encoding, wrap: [Wrap; 2], uv: Vec2) -> Vec4 {
    let texel = |at: f32, wrap: Wrap, size: u32| {
        let inside = match wrap {
            Wrap::Repeat => at - at.floor(),
            Wrap::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => at,
        };
        ((inside * size as f32) as usize).min(size as usize - 1)
    };
    decode(image, encoding, texel(uv.x, wrap[0], image.width), texel(uv.y, wrap[1], image.height))
}

pub(super) fn least_alpha(image: &Image) -> f32 {
    f32::from(image.rgba.iter().skip(3).step_by(4).copied().min().unwrap_or(u8::MAX)) / 255.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(width: u32, height: u32, texels: &[[u8; 4]]) -> Vec<u8> {
        mipmaps(&Image::new("", width, height, texels.concat()), Encoding::Covering).pop().unwrap().rgba
    }

    #[test]
    fn sizes_halve_down_to_one_texel() {
        let sizes = |width: u32, height: u32| -> Vec<_> {
            let image = Image::new("", width, height, vec![9; (4 * width * height) as usize]);
            mipmaps(&image, Encoding::Color).iter().map(|level| (level.width, level.height)).collect()
        };
        assert_eq!(sizes(13, 3), [(6, 1), (3, 1), (1, 1)]);
        assert_eq!(sizes(1, 1), []);
    }

    #[test]
    fn black_and_white_mix_in_linear_light() {
        assert_eq!(smallest(2, 1, &[[0, 0, 0, 255], [255; 4]]), [188, 188, 188, 255]);
    }

    #[test]
    fn data_and_opaque_colours_mix_whatever_their_alpha() {
        let image = Image::new("", 2, 1, vec![0, 0, 100, 0, 254, 128, 0, 254]);
        assert_eq!(mipmaps(&image, Encoding::Data)[0].rgba, [127, 64, 50, 127]);
        assert_eq!(mipmaps(&image, Encoding::Color)[0].rgba, [187, 92, 71, 127]);
    }

    #[test]
    fn every_texel_of_an_odd_row_counts_equally() {
        for white in 0..5 {
            let mut texels = [[0, 0, 0, 255]; 5];
            texels[white] = [255; 4];
            // A fifth of white is 124 in sRGB.
            assert!(smallest(1, 5, &texels)[0].abs_diff(124) <= 1, "texel {white}");
        }
    }

    #[test]
    fn a_masked_images_mipmaps_hold_the_share_and_the_colour_of_what_passes() {
        let texels = [[200, 100, 50, 110], [0, 0, 255, 90], [0, 0, 255, 90], [0, 0, 255, 90]];
        let levels = mipmaps(&Image::new("", 4, 1, texels.concat()), Encoding::Masked(100));
        assert_eq!([&levels[0].rgba[..4], &levels[1].rgba], [[200, 100, 50, 128], [200, 100, 50, 64]]);
    }

    #[test]
    fn transparent_texels_leave_no_fringe_but_keep_their_colour_when_alone() {
        assert_eq!(smallest(2, 1, &[[0; 4], [200, 100, 50, 255]]), [200, 100, 50, 128]);
        assert_eq!(smallest(2, 1, &[[200, 100, 50, 0]; 2]), [200, 100, 50, 0]);
    }
}
