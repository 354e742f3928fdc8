//! Whole skies, against closed forms and plain sums.

use std::f32::consts::{PI, TAU};

use super::cube::Texel;
use super::*;
use crate::rgb9e5::unpack_rgb9e5;

/// The radiance of each texel of the level that has this side.
fn level(sky: &Sky, side: usize) -> impl Iterator<Item = (Texel, Vec3)> + Clone {
    let texels = &sky.levels()[(sky.size() as usize / side).ilog2() as usize];
    texels.iter().enumerate().map(move |(at, &texel)| (Texel::at(side, at), unpack_rgb9e5(texel) * sky.scale()))
}

/// By the Vulkan specification's table "Cube map face and coordinate selection".
fn look_up(sky: &Sky, direction: Vec3) -> Vec3 {
    let Vec3 { x, y, z } = direction;
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let face = (0..6).max_by(|&a, &b| faces[a].0.total_cmp(&faces[b].0)).unwrap();
    let ((major, s, t), side) = (faces[face], sky.size() as usize);
    let [column, row] = [s, t].map(|at| (((0.5 * at / major + 0.5) * side as f32) as usize).min(side - 1));
    unpack_rgb9e5(sky.levels()[0][(face * side + row) * side + column]) * sky.scale()
}

fn panorama_direction(width: u32, at: u32) -> Vec3 {
    let [across, down] = [at % width, at / width].map(|at| (at as f32 + 0.5) / width as f32 * TAU);
    Vec3::new(down.sin() * (across - PI).sin(), down.cos(), -down.sin() * (across - PI).cos())
}

fn painted(width: u32, radiance: impl Fn(Vec3) -> Vec3) -> Sky {
    let texels: Vec<_> = (0..width * width / 2).map(|at| radiance(panorama_direction(width, at))).collect();
    Sky::from_panorama(width, width / 2, &texels).unwrap()
}

/// D(H) N.L, not normalised, for the level of side `256 >> level`.
fn ggx(level: u32, cosine: f32) -> f64 {
    let (alpha, cosine) = ((f64::from(level) / 5.0).powi(3), f64::from(cosine).clamp(0.0, 1.0));
    cosine / ((1.0 + cosine) / 2.0 * (alpha * alpha - 1.0) + 1.0).powi(2)
}

fn sun_at(elevation_deg: f32) -> Atmosphere {
    Atmosphere::new(-air::direction_at_elevation(elevation_deg.to_radians().sin()))
}

fn upper_mean(sky: &Sky) -> Vec3 {
    let upper = level(sky, 256).filter(|(texel, _)| texel.direction().y > 0.0);
    upper.map(|(texel, radiance)| radiance * texel.solid_angle_sr()).sum::<Vec3>() / TAU
}

#[test]
fn a_uniform_sky_is_uniform_at_every_level_and_brightness() {
    for (width, height, brightness) in [(1, 1, 1.0), (3, 700, 1e-20), (1100, 3, 1e20), (2, 1, 0.0)] {
        let color = Vec3::new(0.3, 0.5, 0.9) * brightness;
        let sky = Sky::from_panorama(width, height, &vec![color; (width * height) as usize]).unwrap();
        assert_eq!((sky.size(), sky.levels().len()), if width > 1024 { (512, 7) } else { (256, 6) });
        assert_eq!(sky.scale().to_bits() << 9, 0, "the scale is a power of two");
        for side in (3..=sky.size().ilog2()).map(|power| 1 << power) {
            assert_eq!(level(&sky, side).count(), 6 * side * side);
            assert!(level(&sky, side).all(|(_, radiance)| radiance.abs_diff_eq(color, 0.002 * brightness)), "{side}");
        }
    }
}

#[test]
fn directions_land_where_vulkan_looks_for_them() {
    let sky = painted(512, |direction| direction + 1.0);
    for direction in (0..32 * 16).map(|at| panorama_direction(32, at)) {
        assert!(look_up(&sky, direction).abs_diff_eq(direction + 1.0, 0.01), "{direction}");
    }
}

#[test]
fn a_bright_hemisphere_gives_the_closed_form() {
    let up = Vec3::new(1.0, 2.0, -3.0).normalize();
    for (texel, radiance) in level(&painted(512, |direction| Vec3::splat(f32::from(direction.dot(up) > 0.0))), 8) {
        assert!((radiance.x - (0.5 + 0.5 * texel.direction().dot(up))).abs() < 0.003);
    }
}

#[test]
fn a_sun_of_one_texel_keeps_its_energy_and_spreads_as_the_lobe() {
    for (width, row) in [(1024, 150), (1024, 9), (2048, 333)] {
        let sun = panorama_direction(width, row * width + 401);
        let sky = painted(width, |direction| Vec3::splat(if direction == sun { 50_000.0 } else { 0.0 }));
        let irradiance = 50_000.0 * (TAU / width as f32).powi(2) * sun.x.hypot(sun.z);
        for blur in 1..=5 {
            let rings = (0..100_000).map(|at| (at as f32 + 0.5) * PI / 2e5);
            let whole =
                rings.map(|angle| ggx(blur, angle.cos()) * f64::from(angle.sin() * TAU * PI / 2e5)).sum::<f64>();
            for (texel, radiance) in level(&sky, 256 >> blur) {
                let cosine = texel.direction().dot(sun);
                let expected = irradiance * (ggx(blur, cosine) / whole) as f32;
                // At a lobe's heart and at its rim, the size of the sun's own texel shows.
                let close = (radiance.x - expected).abs() < 0.08 * expected + 1e-7;
                assert!(close || !(0.1..0.995).contains(&cosine), "{row}, level {blur}: {radiance} for {expected}");
            }
            let energy: f32 = level(&sky, 256 >> blur).map(|(texel, light)| light.x * texel.solid_angle_sr()).sum();
            assert!((energy / irradiance - 1.0).abs() < 0.05, "{row}, level {blur}: {energy} for {irradiance}");
        }
    }
}

#[test]
fn blurred_levels_match_a_sum_over_every_texel() {
    let sky = painted(512, |direction| 1.0 + (direction * 9.0).map(f32::sin));
    let sharp: Vec<_> = level(&sky, 256).map(|(at, light)| (at.direction(), at.solid_angle_sr(), light)).collect();
    for blur in 1..=5 {
        for (texel, radiance) in level(&sky, 256 >> blur).step_by((256 >> blur) * (256 >> blur) / 2 + 5) {
            let axis = texel.direction();
            let terms = sharp.iter().map(|&(from, angle_sr, light)| {
                light.extend(1.0).as_dvec4() * ggx(blur, from.dot(axis)) * f64::from(angle_sr)
            });
            let sum: glam::DVec4 = terms.sum();
            let expected = (sum / sum.w).truncate().as_vec3();
            assert!(radiance.abs_diff_eq(expected, 0.015), "level {blur}: {radiance} for {expected}");
        }
    }
}

#[test]
fn detail_finer_than_a_texel_is_averaged() {
    let stripes: Vec<_> = (0..64 * 4096).map(|at| Vec3::splat(if at / 64 % 4 == 0 { 4.0 } else { 0.0 })).collect();
    let sky = Sky::from_panorama(64, 4096, &stripes).unwrap();
    let mut off_the_poles = level(&sky, 256).filter(|(texel, _)| texel.direction().y.abs() < 0.99);
    assert!(off_the_poles.all(|(_, radiance)| (radiance.x - 1.0).abs() < 0.02));
}

#[test]
fn bad_input_is_named() {
    let panorama = |width, texels: &[Vec3]| Sky::from_panorama(width, 1, texels).unwrap_err().to_string();
    assert!(panorama(0, &[]).contains("0 for 0 x 1"));
    assert!(panorama(2, &[Vec3::ONE]).contains("1 for 2 x 1"));
    assert!(panorama(2, &[Vec3::ONE, Vec3::NAN]).contains("column 1 of row 0 is [NaN"));
    assert!(panorama(1, &[Vec3::NEG_Y]).contains("not negative"));
    let procedural = |atmosphere| Sky::procedural(&atmosphere).unwrap_err().to_string();
    assert!(procedural(Atmosphere::new(Vec3::ZERO)).contains("sun_direction"));
    assert!(procedural(Atmosphere { haze: f32::NAN, ..sun_at(45.0) }).contains("haze from 0 to 1, but has NaN"));
    assert_eq!(Atmosphere::new(Vec3::NAN).sun_light(), Vec3::ZERO);
}

#[test]
fn bad_input_has_a_typed_cause() {
    assert!(matches!(Sky::from_panorama(2, 1, &[Vec3::ONE]), Err(SkyError::PanoramaSize { count: 1, .. })));
    let negative = Sky::from_panorama(1, 2, &[Vec3::ONE, Vec3::NEG_Y]);
    assert!(matches!(negative, Err(SkyError::Radiance { column: 0, row: 1, .. })));
    assert!(matches!(Sky::procedural(&Atmosphere::new(Vec3::ZERO)), Err(SkyError::SunDirection(_))));
    let murky = Sky::procedural(&Atmosphere { haze: 2.0, ..sun_at(45.0) });
    assert!(matches!(murky, Err(SkyError::OutOfRange { field: "haze", value: 2.0, max: 1.0 })));
}

#[test]
fn a_fair_day_has_its_mean_and_no_line_at_the_horizon() {
    let sky = Sky::procedural(&sun_at(45.0)).unwrap();
    assert!(upper_mean(&sky).abs_diff_eq(Vec3::new(0.30, 0.40, 0.58), 0.04), "{}", upper_mean(&sky));
    for bearing in [Vec3::X, Vec3::Z, Vec3::NEG_X] {
        let [above, below] = [0.005, -0.05].map(|rise| look_up(&sky, bearing.with_y(rise)));
        assert!(above.abs_diff_eq(below, 0.02) && below.x < below.y && below.y < below.z, "{above}, {below}");
    }
    assert_eq!(sky, sky.clone());
}

#[test]
fn twilight_is_dim_and_blue() {
    let mean = upper_mean(&Sky::procedural(&sun_at(-4.0)).unwrap());
    assert!((0.02..0.15).contains(&mean.z) && mean.z > 1.3 * mean.x, "{mean}");
}

#[test]
fn the_sun_reddens_and_sets() {
    let lights = [90.0, 45.0, 10.0, 2.0].map(|elevation_deg| sun_at(elevation_deg).sun_light());
    assert!(lights[1].abs_diff_eq(Vec3::new(3.0, 2.8, 2.5), 0.3), "{}", lights[1]);
    assert!(lights.is_sorted_by(|high, low| high.x > low.x && high.z / high.x > low.z / low.x));
    assert_eq!(sun_at(-1.0).sun_light(), Vec3::ZERO);
}

#[test]
fn extreme_atmospheres_give_finite_light() {
    for (sun, haze) in [Vec3::NEG_Y * 1e-30, Vec3::X * 1e30, Vec3::Y].into_iter().zip([1.0, 1.0, 0.0]) {
        let atmosphere = Atmosphere { haze, cloud_cover: 1.0, ..Atmosphere::new(sun) };
        let dome = Dome::new(&atmosphere);
        let clouds = Clouds::new(atmosphere.cloud_cover, &dome);
        let cube = Cube::from_fn(32, |texel| clouds.over(dome.radiance(texel.direction()), texel.direction()));
        assert!(cube.texels.iter().all(|radiance| radiance.is_finite() && radiance.min_element() > 0.0), "{sun}");
    }
}
