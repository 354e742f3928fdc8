//! The clear sky and the ground beneath it, for sunlight of irradiance 1.
//!
//! The constants here depart from physics, for the sake of a picture whose exposure is fixed.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::air::{Air, LitAir, Table, rising};
use super::atmosphere::Atmosphere;
use super::smoothstep::smoothstep;

/// How much brighter than real air the sky is under a high sun, so that shadows are not too dark.
const DAY_GAIN: f32 = 2.05;

/// The mean green radiance of real air under a high sun. A dimmer sky makes up half of the stops that it is short.
const DAY_RADIANCE: f32 = 0.032;

/// What is left when the sun is far down.
const NIGHT_RADIANCE: Vec3 = Vec3::new(4e-3, 7e-3, 1.3e-2);

/// The horizon is seen at this sine of elevation, above the thick air that would turn it brown.
const HORIZON_RISE: f32 = 0.03;

/// What the horizon is turned towards by day, as a multiple of its green. Haze brightens it further.
const HORIZON_COLOR: Vec3 = Vec3::new(1.25, 1.38, 1.5);

/// Turns the glow about a low sun from yellow to orange.
const SUNSET_TINT: Vec3 = Vec3::new(1.15, 0.92, 0.85);

/// Between these sines of elevation the horizon's haze gives way to the ground.
const GROUND_FADE: (f32, f32) = (-0.05, -0.4);

const CLOUD_HEIGHT_KM: f32 = 3.0;

pub(super) struct Dome {
    /// Towards the sun.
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
        let (air, sun) = (Air::new(atmosphere.haze), atmosphere.towards_sun());
        let real = real_sky(atmosphere.haze, sun.y);
        let real_mean = mean_radiance(&real);
        let adaptation = (DAY_RADIANCE / real_mean.y.max(1e-6)).sqrt().max(1.0);
        let shown = |radiance: Vec3| radiance * (DAY_GAIN * adaptation) + NIGHT_RADIANCE;
        let (sky, ambient) = (Table::new(COLUMNS, ROWS, |place| shown(real.at(place))), shown(real_mean));
        let sunshine = air.transmittance(0.0, sun.y) * sun.y.max(0.0) / PI;
        let afterglow = smoothstep(-0.07, 0.02, sun.y) * adaptation.min(2.0);
        let cloud_light = air.transmittance(CLOUD_HEIGHT_KM, sun.y.max(0.0)) * afterglow;
        let (bearing, ground) = (sun.xz().normalize_or(Vec2::X), atmosphere.ground_color * (sunshine + ambient));
        Self { sun, cloud_light, ambient, bearing, ground, sky }
    }

    pub fn radiance(&self, direction: Vec3) -> Vec3 {
        let turn = (0.5 - 0.5 * direction.xz().normalize_or_zero().dot(self.bearing)).max(0.0).sqrt();
        let sky = self.sky.at(Vec2::new(turn, direction.y.max(0.0).sqrt()));
        sky.lerp(self.ground, smoothstep(GROUND_FADE.0, GROUND_FADE.1, direction.y))
    }
}

/// The sky's table runs across by the sine of half the turn from the sun, and up by the root of the sine of elevation.
const COLUMNS: usize = 48;
const ROWS: usize = 64;

fn real_sky(haze: f32, sun_rise: f32) -> Table {
    let (lit, sun) = (LitAir::new(Air::new(haze)), rising(sun_rise));
    let day = smoothstep(0.0, 0.3, sun_rise);
    Table::new(COLUMNS, ROWS, |place| {
        let rise = (place.y * place.y).hypot(HORIZON_RISE).min(1.0);
        // Three wavelengths alone make the horizon yellow or brown. The tint is kept for the side of a low sun.
        let greyness = (0.75 * day).max(smoothstep(0.0, 0.8, place.x));
        let radiance = lit.radiance(rising(rise).rotate_y(2.0 * place.x.asin()), sun, greyness);
        let radiance = radiance * SUNSET_TINT.lerp(Vec3::ONE, greyness.max(day).max(smoothstep(0.0, 0.35, rise)));
        radiance.lerp(HORIZON_COLOR * radiance.y * (1.0 + haze * haze), day * (-9.0 * rise).exp())
    })
}

/// Weighted by the cosine from the zenith.
fn mean_radiance(sky: &Table) -> Vec3 {
    const SIDE: u32 = 16;
    let middle = |at: u32| (at as f32 + 0.5) / SIDE as f32;
    let place = |at: u32| Vec2::new((middle(at % SIDE) * PI / 2.0).sin(), middle(at / SIDE).powf(0.25));
    (0..SIDE * SIDE).map(|at| sky.at(place(at))).sum::<Vec3>() / (SIDE * SIDE) as f32
}
