//! Prefilters a cube map for image-based lighting: blurs it by GGX lobes, with N = V = R (Karis 2013, "Real Shading in
//! Unreal Engine 4").
//!
//! Each texel sums the whole hemisphere, in patches that grow with their distance from the lobe's axis, as Barnes and
//! Hut (1986) sum gravity. A patch shines from the centroid of its light, so a small sun stays a point at its true
//! place however large the patch, and leaves none of the blotches that sampling would.

use glam::{Vec2, Vec3, Vec4};

use super::cube::{Cube, Texel, map_texels};

/// The side of the smallest level that is not blurred.
pub(super) const SHARP_SIDE: usize = 256;
const BLURRED_LEVELS: usize = 5;

/// A square of this many texels a side shares one choice of patches.
const TILE: usize = 4;

/// How wide a patch may be, as a share of its distance from the tile plus the lobe's width.
const PATCH_SPREAD: f32 = 0.45;

#[derive(Clone, Copy)]
struct Patch {
    middle: Vec3,
    solid_angle_sr: f32,
    centroid: Vec3,
    /// Radiance times solid angle.
    light: Vec3,
}

impl Patch {
    fn new(texel: Texel, radiance: Vec3) -> Self {
        let (middle, solid_angle_sr) = (texel.direction(), texel.solid_angle_sr());
        Self { middle, solid_angle_sr, centroid: middle, light: radiance * solid_angle_sr }
    }

    fn merged(parts: [&Self; 4]) -> Self {
        let light: Vec3 = parts.iter().map(|part| part.light).sum();
        let middle = parts.iter().map(|part| part.middle * part.solid_angle_sr).sum::<Vec3>().normalize();
        let weighted_centroid = |part: &Self| part.centroid * (part.light.element_sum() / light.element_sum());
        let centroid = parts.into_iter().map(weighted_centroid).sum::<Vec3>().normalize_or(middle);
        Self { middle, solid_angle_sr: parts.iter().map(|part| part.solid_angle_sr).sum(), centroid, light }
    }
}

/// A cube of patches for each side from [`SHARP_SIDE`] down to 4.
struct Pyramid(Vec<Vec<Patch>>);

impl Pyramid {
    fn new(sharp: &Cube) -> Self {
        let mut levels = vec![map_texels(SHARP_SIDE, |texel| Patch::new(texel, sharp.texels[texel.index()]))];
        for finer in 0..SHARP_SIDE.ilog2() as usize - 2 {
            let merge = |texel: Texel| Patch::merged(texel.quarters().map(|part| &levels[finer][part.index()]));
            levels.push(map_texels(SHARP_SIDE >> (finer + 1), merge));
        }
        Self(levels)
    }

    /// Adds the light from `texel` to a tile: as one patch if that is small enough, or else quarter by quarter.
    fn gather(&self, texel: Texel, tile: &mut Tile) {
        let patch = &self.0[(SHARP_SIDE.ilog2() - texel.side.ilog2()) as usize][texel.index()];
        let width = patch.solid_angle_sr.sqrt();
        if patch.middle.dot(tile.middle) < -(tile.radius + width) {
            return;
        }
        let gap = (patch.middle.distance(tile.middle) - tile.radius).max(0.0);
        if texel.side == SHARP_SIDE || width < PATCH_SPREAD * (gap + tile.alpha) {
            tile.add(patch);
        } else {
            texel.quarters().into_iter().for_each(|part| self.gather(part, tile));
        }
    }
}

/// The sums for a square of texels. Each `Vec4` holds a row of it.
struct Tile {
    alpha: f32,
    middle: Vec3,
    /// The chord from the middle to the furthest texel.
    radius: f32,
    axes: [[Vec4; 3]; TILE],
    /// Red, green, blue and weight.
    sums: [[Vec4; 4]; TILE],
}

impl Tile {
    /// `area` is the tile as one texel of a coarser cube.
    fn new(area: Texel, alpha: f32) -> Self {
        let axis = |row: usize, column: usize| {
            area.point((Vec2::new(column as f32, row as f32) + 0.5) / TILE as f32).normalize()
        };
        let rows: [[Vec3; TILE]; TILE] = std::array::from_fn(|row| std::array::from_fn(|column| axis(row, column)));
        let middle = area.direction();
        let radius = rows.as_flattened().iter().map(|axis| axis.distance(middle)).fold(0.0, f32::max);
        let axes = rows.map(|row| [0, 1, 2].map(|part| Vec4::from_array(row.map(|axis| axis[part]))));
        Self { alpha, middle, radius, axes, sums: [[Vec4::ZERO; 4]; TILE] }
    }

    fn add(&mut self, patch: &Patch) {
        for (axes, [red, green, blue, weight]) in self.axes.iter().zip(&mut self.sums) {
            let share = lobe(self.alpha, axes, patch.centroid);
            *red += share * patch.light.x;
            *green += share * patch.light.y;
            *blue += share * patch.light.z;
            *weight += lobe(self.alpha, axes, patch.middle) * patch.solid_angle_sr;
        }
    }

    fn mean(&self, row: usize, column: usize) -> Vec3 {
        let [red, green, blue, weight] = self.sums[row].map(|sums| sums[column]);
        Vec3::new(red, green, blue) / weight
    }
}

/// D(H) N.L, scaled to peak at 1. It works from the chord, as a cosine near 1 is too coarse for a narrow lobe.
fn lobe(alpha: f32, [x, y, z]: &[Vec4; 3], towards: Vec3) -> Vec4 {
    let (x, y, z) = (*x - towards.x, *y - towards.y, *z - towards.z);
    let chord_squared = x * x + y * y + z * z;
    let falloff = 1.0 + chord_squared * (0.25 / (alpha * alpha) - 0.25);
    (1.0 - 0.5 * chord_squared).max(Vec4::ZERO) / (falloff * falloff)
}

fn blurred(pyramid: &Pyramid, side: usize, roughness: f32) -> Cube {
    // Much of a wide lobe lies far from its axis, so its largest patches are smaller.
    let coarsest = (512 / side).min(16);
    let tiles = map_texels(side / TILE, |area| {
        let mut tile = Tile::new(area, roughness * roughness);
        (0..6 * coarsest * coarsest).for_each(|index| pyramid.gather(Texel::at(coarsest, index), &mut tile));
        tile
    });
    Cube::from_fn(side, |Texel { row, column, .. }| {
        tiles[row / TILE * (side / TILE) + column / TILE].mean(row % TILE, column % TILE)
    })
}

/// The blurred mip levels below `sharp`, whose side is [`SHARP_SIDE`].
pub(super) fn blurred_levels(sharp: &Cube) -> Vec<Cube> {
    let pyramid = Pyramid::new(sharp);
    let roughness = |level: usize| (level as f32 / BLURRED_LEVELS as f32).powf(1.5);
    (1..=BLURRED_LEVELS).map(|level| blurred(&pyramid, SHARP_SIDE >> level, roughness(level))).collect()
}
