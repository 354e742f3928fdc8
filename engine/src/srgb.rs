//! The sRGB transfer function (IEC 61966-2-1), for one channel from 0 to 1.

pub(crate) fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_convert_both_ways() {
        for (srgb, linear) in [(0.0, 0.0), (0.02, 0.001_548), (0.5, 0.214_041), (0.735_357, 0.5), (1.0, 1.0)] {
            assert!((linear_from_srgb(srgb) - linear).abs() < 1e-6, "{srgb}");
            assert!((srgb_from_linear(linear) - srgb).abs() < 1e-6, "{linear}");
        }
    }
}
