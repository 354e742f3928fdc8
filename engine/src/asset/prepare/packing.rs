//! The packed number formats that the shaders read.

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use throng_shaders::layout::Affine;

use crate::asset::lod::PaletteInfluence;

fn signs(of: Vec2) -> Vec2 {
    Vec2::select(of.cmplt(Vec2::ZERO), Vec2::NEG_ONE, Vec2::ONE)
}

/// A signed 16-bit number, from -1 to 1.
pub(super) fn pack_snorm16(value: f32) -> u32 {
    u32::from((value * 32767.0).round() as i16 as u16)
}

/// Octahedral, as `packSnorm2x16(encode_direction(normal))`.
pub(super) fn pack_normal(normal: Vec3) -> u32 {
    let n = normal / normal.abs().element_sum().max(1e-37);
    let encoded = if n.z < 0.0 { (1.0 - n.yx().abs()) * signs(n.xy()) } else { n.xy() };
    let [x, y] = encoded.to_array().map(pack_snorm16);
    x | y << 16
}

pub(crate) fn unpack_normal(packed: u32) -> Vec3 {
    let encoded = Vec2::new(f32::from(packed as i16), f32::from((packed >> 16) as i16)) / 32767.0;
    let z = 1.0 - encoded.abs().element_sum();
    (encoded - signs(encoded) * (-z).max(0.0)).extend(z).normalize()
}

/// As a normal, with the bitangent's sign in the lowest bit. Bit 16 is set, so that 0 can mean no tangent.
pub(super) fn pack_tangent(tangent: Vec4) -> u32 {
    if tangent.w == 0.0 { 0 } else { pack_normal(tangent.truncate()) & !1 | 0x10000 | u32::from(tangent.w < 0.0) }
}

/// Three signed 10-bit numbers, from -1 to 1.
pub(super) fn pack_snorm10(values: Vec3) -> u32 {
    let [x, y, z] = values.to_array().map(|value| (value.clamp(-1.0, 1.0) * 511.0).round() as i32 as u32 & 1023);
    x | y << 10 | z << 20
}

/// As `packUnorm4x8`.
pub(super) fn pack_bytes(values: Vec4) -> u32 {
    u32::from_le_bytes((values * 255.0).round().to_array().map(|value| value as u8))
}

/// The three smallest components in 20 bits each, then the index of the largest, which is made positive.
pub(super) fn pack_rotation(rotation: Quat) -> [u32; 2] {
    let largest = Vec4::from(rotation).abs().max_position();
    let components = (Vec4::from(rotation) * rotation.to_array()[largest].signum()).to_array();
    let small = (0..4).filter(|&axis| axis != largest).map(|axis| components[axis]);
    let quantised = small.map(|value| (f64::from(value) * std::f64::consts::SQRT_2 * 524_287.0 + 524_288.5) as u64);
    let bits =
        quantised.enumerate().fold((largest as u64) << 60, |bits, (at, value)| bits | value.min(0xf_ffff) << (20 * at));
    [bits as u32, (bits >> 32) as u32]
}

/// Each influence as its slot in the LOD's palette and a 16-bit weight. The weights sum to exactly 65,535, so that a
/// vertex far from the origin does not drift.
pub(super) fn pack_influences<'a>(
    influences: &'a [PaletteInfluence],
    slots: &'a [u32],
) -> impl Iterator<Item = u32> + 'a {
    let weight = |influence: &PaletteInfluence| (influence.weight * 65535.0).round() as u32;
    let strongest = 65535u32.saturating_sub(influences[1..].iter().map(weight).sum());
    let weights = std::iter::once(strongest).chain(influences[1..].iter().map(weight));
    let kept = influences.iter().zip(weights).filter(|&(_, weight)| weight > 0);
    kept.map(|(influence, weight)| slots[influence.entry as usize] << 16 | weight)
}

/// The top three rows, as the kernels read a matrix.
pub(crate) fn pack_affine(matrix: Affine3A) -> Affine {
    Affine { rows: [0, 1, 2].map(|row| Mat4::from(matrix).row(row)) }
}

pub(crate) fn unpack_affine([x, y, z]: [Vec4; 3]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normals_survive_packing_in_every_octant() {
        for i in 0..27 {
            let normal =
                (Vec3::new((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32) - 1.0) * Vec3::new(0.3, 0.5, 0.8);
            let Some(normal) = normal.try_normalize() else { continue };
            assert!(unpack_normal(pack_normal(normal)).abs_diff_eq(normal, 1e-4), "{normal}");
        }
    }

    #[test]
    fn packed_weights_sum_to_one_and_drop_what_rounds_to_nothing() {
        let influences = [(2, 0.333_334), (0, 0.333_333), (1, 0.333_332), (3, 1e-6)];
        let influences = influences.map(|(entry, weight)| PaletteInfluence { entry, weight });
        let packed: Vec<_> = pack_influences(&influences, &[5, 6, 7, 8]).collect();
        assert_eq!(packed, [7 << 16 | 21845, 5 << 16 | 21845, 6 << 16 | 21845]);
    }
}
