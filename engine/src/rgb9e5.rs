//! Colours as three 9-bit mantissas and one exponent (Vulkan specification, "RGB to Shared Exponent Conversion").

use glam::Vec3;

/// 511 / 512 x 2^16.
const LARGEST: f32 = 65408.0;

/// What one step of a mantissa is worth: the exponent's bias is 15, and the mantissa has 9 bits.
fn step(exponent: u32) -> f32 {
    f32::from_bits((exponent + 127 - 15 - 9) << 23)
}

/// The nearest `VK_FORMAT_E5B9G9R9_UFLOAT_PACK32`. A colour with a channel over 65408 is dimmed and keeps its hue, and NaN is 0.
pub(crate) fn pack_rgb9e5(color: Vec3) -> u32 {
    let color = color.map(|channel| if channel > 0.0 { channel.min(f32::MAX) } else { 0.0 });
    let color = (color * (LARGEST / color.max_element()).min(1.0)).min(Vec3::splat(LARGEST));
    let mantissas = |exponent| (color / step(exponent) + 0.5).as_uvec3();
    let least = (color.max_element().to_bits() >> 23).saturating_sub(127 - 16);
    // Rounding may carry into a tenth bit.
    let exponent = least + (mantissas(least).max_element() >> 9);
    let [red, green, blue] = mantissas(exponent).to_array();
    exponent << 27 | blue << 18 | green << 9 | red
}

#[cfg(test)]
pub(crate) fn unpack_rgb9e5(texel: u32) -> Vec3 {
    Vec3::from_array([0, 9, 18].map(|shift| (texel >> shift & 511) as f32)) * step(texel >> 27)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_lie_where_the_format_has_them() {
        assert_eq!(pack_rgb9e5(Vec3::new(1.0, 0.5, 0.25)), 16 << 27 | 64 << 18 | 128 << 9 | 256);
        assert_eq!(pack_rgb9e5(Vec3::ZERO), 0);
        assert_eq!(pack_rgb9e5(Vec3::new(4e6, 1e6, 0.0)), 31 << 27 | 128 << 9 | 511);
        assert_eq!(pack_rgb9e5(Vec3::INFINITY), u32::MAX);
        assert_eq!(pack_rgb9e5(Vec3::new(f32::NAN, -1.0, 1e-9)), 0);
        assert_eq!(unpack_rgb9e5(pack_rgb9e5(Vec3::splat(0.9995))), Vec3::ONE);
    }

    #[test]
    fn colours_come_back_within_half_a_step() {
        for stop in -2600..1599 {
            let color = Vec3::new(0.37, 1.0, 0.013) * (stop as f32 / 100.0).exp2();
            let texel = pack_rgb9e5(color);
            let half_step = (color.y / 511.0).max(2f32.powi(-25));
            assert!(unpack_rgb9e5(texel).abs_diff_eq(color, half_step), "{color}");
            assert_eq!(pack_rgb9e5(unpack_rgb9e5(texel)), texel);
        }
    }
}
