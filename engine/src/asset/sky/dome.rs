//! The clear sky and the ground beneath it, for sunlight of irradiance 1.
//!
//! The constants here depart from physics, for the sake of a picture whose exposure is fixed.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::air::{Air, LitAir, Table, direction_at_elevation};
use super::atmosphere::Atmosphere;
use super::smoothstep::smoothstep;

/// How much brighter than real air the sky is under a high sun, so that shadows are not too dark.
const DAY_GAIN: f32 = 2.05;

/// The mean green radiance of real air under a high sun. A dimmer sky is brightened by half of the stops that it is short.
const DAY_RADIANCE: f32 = 0.032;

/// The sky's radiance when the sun is far below the horizon.
const NIGHT_RADIANCE: Vec3 = Vec3::new(4e-3, 7e-3, 1.3e-2);

/// The horizon is seen at this sine of elevation, above the thick air that would turn it brown.
const HORIZON_RISE: f32 = 0.03;

/// The colour that the horizon is blended towards by day, as a multiple of its green. Haze brightens it further.
const HORIZON_COLOR: Vec3 = Vec3::new(1.25, 1.38, 1.5);

/// Turns the glow about a low sun from yellow to orange.
const SUNSET_TINT: Vec3 = Vec3::new(1.15, 0.92, 0.85);

/// Between these sines of elevation the horizon's haze gives way to the ground.
const GROUND_FADE: (f32, f32) = (-0.05, -0.4);

const CLOUD_HEIGHT_KM: f32 = 3.0;

pub(super) struct Dome {
    /// The unit vector towards the sun.
    pub sun: Vec3,
    /// The sun's irradiance at the clouds.
    pub cloud_light: Vec3,
    /// The cosine-weighted mean radiance of the clear sky.
    pub ambient: Vec3,
    /// The sun's bearing as x and z.
    bearing: Vec2,
    ground: Vec3,
    sky: Table,
}

impl Dome {
    pub fn new(atmosphere: &Atmosphere) -> Self {
        let air = Air::new(atmosphere.haze);
        let sun = atmosphere.towards_sun();
        let real = real_sky(atmosphere.haze, sun.y);
        let real_mean = mean_radiance(&real);
        let adaptation = (DAY_RADIANCE / real_mean.y.max(1e-6)).sqrt().max(1.0);
        let shown = |radiance: Vec3| radiance * (DAY_GAIN * adaptation) + NIGHT_RADIANCE;
        let sky = Table::new(COLUMNS, ROWS, |uv| shown(real.at(uv)));
        let ambient = shown(real_mean);
        let sunshine = air.transmittance(0.0, sun.y) * sun.y.max(0.0) / PI;
        let afterglow = smoothstep(-0.07, 0.02, sun.y) * adaptation.min(2.0);
        let cloud_light = air.transmittance(CLOUD_HEIGHT_KM, sun.y.max(0.0)) * afterglow;
        let bearing = sun.xz().normalize_or(Vec2::X);
        let ground = atmosphere.ground_color * (sunshine + ambient);
        Self { sun, cloud_light, ambient, bearing, ground, sky }
    }

    pub fn radiance(&self, direction: Vec3) -> Vec3 {
        let turn = (0.5 - 0.5 * direction.xz().normalize_or_zero().dot(self.bearing)).max(0.0).sqrt();
        let sky = self.sky.at(Vec2::new(turn, direction.y.max(0.0).sqrt()));
        sky.lerp(self.ground, smoothstep(GROUND_FADE.0, GROUND_FADE.1, direction.y))
    }
}

/// The sky-view table's u is the sine of half the azimuth from the sun, and its v the square root of the sine of elevation.
const COLUMNS: usize = 48;
const ROWS: usize = 64;

fn real_sky(haze: f32, sun_sin_elevation: f32) -> Table {
    let lit = LitAir::new(Air::new(haze));
    let sun = direction_at_elevation(sun_sin_elevation);
    let day = smoothstep(0.0, 0.3, sun_sin_elevation);
    Table::new(COLUMNS, ROWS, |uv| {
        let sin_elevation = (uv.y * uv.y).hypot(HORIZON_RISE).min(1.0);
        // Three wavelengths alone make the horizon yellow or brown. The tint is kept for the side of a low sun.
        let greyness = (0.75 * day).max(smoothstep(0.0, 0.8, uv.x));
        let radiance = lit.radiance(direction_at_elevation(sin_elevation).rotate_y(2.0 * uv.x.asin()), sun, greyness);
        let radiance =
            radiance * SUNSET_TINT.lerp(Vec3::ONE, greyness.max(day).max(smoothstep(0.0, 0.35, sin_elevation)));
        radiance.lerp(HORIZON_COLOR * radiance.y * (1.0 + haze * haze), day * (-9.0 * sin_elevation).exp())
    })
}

/// The sky's mean radiance, weighted by the cosine from the zenith.
fn mean_radiance(sky: &Table) -> Vec3 {
    const SIDE: u32 = 16;
    let middle = |at: u32| (at as f32 + 0.5) / SIDE as f32;
    let uv = |at: u32| Vec2::new((middle(at % SIDE) * PI / 2.0).sin(), middle(at / SIDE).powf(0.25));
    (0..SIDE * SIDE).map(|at| sky.at(uv(at))).sum::<Vec3>() / (SIDE * SIDE) as f32
}
