//! How the Earth's air dims and scatters light. The model and its figures follow Hillaire 2020, "A Scalable and
//! Production Ready Sky and Atmosphere Rendering Technique". Sunlight has an irradiance of 1.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

const GROUND_KM: f32 = 6360.0;
const DEPTH_KM: f32 = 80.0;

/// Red and blue are moved by eye from the paper's 680 and 440 nm towards the wavelengths of a display, here and for
/// ozone. Otherwise twilight is purple.
const RAYLEIGH_PER_KM: Vec3 = Vec3::new(6.3e-3, 13.558e-3, 27.5e-3);
const OZONE_PER_KM: Vec3 = Vec3::new(2.0e-3, 1.881e-3, 0.15e-3);

const MIE_ANISOTROPY: f32 = 0.7;
const STEPS: u32 = 24;

/// Colours on a grid over the unit square.
pub(super) struct Table {
    columns: usize,
    rows: usize,
    colors: Vec<Vec3>,
}

impl Table {
    pub fn new(columns: usize, rows: usize, color: impl Fn(Vec2) -> Vec3 + Sync) -> Self {
        let last = Vec2::new(columns as f32, rows as f32) - 1.0;
        let entry = |at: usize| color(Vec2::new((at % columns) as f32, (at / columns) as f32) / last);
        Self { columns, rows, colors: (0..columns * rows).into_par_iter().map(entry).collect() }
    }

    /// Bilinear, and held at the edges.
    pub fn at(&self, place: Vec2) -> Vec3 {
        let at =
            place.clamp(Vec2::ZERO, Vec2::splat(0.9999)) * (Vec2::new(self.columns as f32, self.rows as f32) - 1.0);
        let corner = at.as_uvec2();
        let (t, first) = (at - corner.as_vec2(), corner.y as usize * self.columns + corner.x as usize);
        let along = |at: usize| self.colors[at].lerp(self.colors[at + 1], t.x);
        along(first).lerp(along(first + self.columns), t.y)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Air {
    mie_per_km: f32,
}

/// A stretch of a ray. Its coefficients are multiplied by its length.
struct Step {
    /// From the Earth's centre.
    place_km: Vec3,
    rayleigh: Vec3,
    mie: f32,
    extinction: Vec3,
}

impl Air {
    pub fn new(haze: f32) -> Self {
        Self { mie_per_km: 0.002 + 0.01 * haze + 0.15 * haze * haze }
    }

    /// The share of light from space that reaches a height, along a ray whose elevation has the sine `rise`.
    pub fn transmittance(self, height_km: f32, rise: f32) -> Vec3 {
        if reach_km(height_km, rise).1 {
            return Vec3::ZERO;
        }
        (-self.steps(height_km, rising(rise)).map(|step| step.extinction).sum::<Vec3>()).exp()
    }

    /// Steps lengthen along the ray, as the air thins.
    fn steps(self, height_km: f32, direction: Vec3) -> impl Iterator<Item = Step> {
        let whole_km = reach_km(height_km, direction.y).0;
        (0..STEPS).map(move |step| {
            let t = (step as f32 + 0.5) / STEPS as f32;
            let place_km = Vec3::Y * (GROUND_KM + height_km) + direction * (whole_km * t * t);
            let (length_km, height_km) = (2.0 * whole_km * t / STEPS as f32, place_km.length() - GROUND_KM);
            let rayleigh = RAYLEIGH_PER_KM * ((-height_km / 8.0).exp() * length_km);
            let mie = self.mie_per_km * (-height_km / 1.2).exp() * length_km;
            let ozone = OZONE_PER_KM * ((1.0 - (height_km - 25.0).abs() / 15.0).max(0.0) * length_km);
            Step { place_km, rayleigh, mie, extinction: rayleigh + 1.1 * mie + ozone }
        })
    }
}

/// The unit vector in the XY plane whose elevation has the sine `rise`.
pub(super) fn rising(rise: f32) -> Vec3 {
    Vec3::new((1.0 - rise * rise).max(0.0).sqrt(), rise, 0.0)
}

/// How far a ray runs through the air, and whether it ends on the ground.
fn reach_km(height_km: f32, rise: f32) -> (f32, bool) {
    let back_km = (GROUND_KM + height_km) * rise;
    let half_chord_squared =
        |to_km: f32| back_km * back_km + (to_km - height_km) * (2.0 * GROUND_KM + to_km + height_km);
    match half_chord_squared(0.0) {
        ground if rise < 0.0 && ground >= 0.0 => (-back_km - ground.sqrt(), true),
        _ => (half_chord_squared(DEPTH_KM).max(0.0).sqrt() - back_km, false),
    }
}

/// Henyey and Greenstein's phase function, per steradian.
pub(super) fn forward_phase(anisotropy: f32, cosine: f32) -> f32 {
    let spread = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    (1.0 - anisotropy * anisotropy) / (4.0 * PI * spread * spread.sqrt())
}

/// Tabulates a function of height and of the sun's rise, most finely near the ground and the horizon.
fn tabulate(columns: usize, rows: usize, value: impl Fn(f32, f32) -> Vec3 + Sync) -> Table {
    Table::new(columns, rows, |place| {
        let root = 2.0 * place.x - 1.0;
        value(place.y * place.y * DEPTH_KM, root * root.abs())
    })
}

/// Where a place lies in a table made by [`tabulate`].
fn table_place(place_km: Vec3, sun: Vec3) -> Vec2 {
    let (rise, height_km) = (place_km.normalize().dot(sun), (place_km.length() - GROUND_KM).max(0.0));
    Vec2::new(0.5 + 0.5 * rise.abs().sqrt().copysign(rise), (height_km / DEPTH_KM).sqrt())
}

/// The air with the light in it.
pub(super) struct LitAir {
    air: Air,
    direct: Table,
    /// The mean radiance of light that has already been scattered.
    diffuse: Table,
}

impl LitAir {
    pub fn new(air: Air) -> Self {
        let direct = tabulate(96, 32, |height_km, rise| air.transmittance(height_km, rise));
        let diffuse = tabulate(40, 8, |height_km, rise| diffuse_light(air, &direct, height_km, rising(rise)));
        Self { air, direct, diffuse }
    }

    /// The radiance at the ground from `view`. `greyness`, from 0 to 1, takes the tint out of the dimming on the way.
    pub fn radiance(&self, view: Vec3, sun: Vec3, greyness: f32) -> Vec3 {
        let cosine = view.dot(sun);
        let (rayleigh, mie) = (3.0 / (16.0 * PI) * (1.0 + cosine * cosine), forward_phase(MIE_ANISOTROPY, cosine));
        let (mut radiance, mut seen) = (Vec3::ZERO, Vec3::ONE);
        for step in self.air.steps(0.0, view) {
            let place = table_place(step.place_km, sun);
            let scattered = self.direct.at(place) * (step.rayleigh * rayleigh + step.mie * mie)
                + self.diffuse.at(place) * (step.rayleigh + step.mie);
            let half = (-0.5 * step.extinction.lerp(Vec3::splat(step.extinction.y), greyness)).exp();
            radiance += seen * half * scattered;
            seen *= half * half;
        }
        radiance
    }
}

/// Takes all orders of scattering as alike and as even in direction, so that they sum as a geometric series.
fn diffuse_light(air: Air, direct: &Table, height_km: f32, sun: Vec3) -> Vec3 {
    const RAYS: u32 = 20;
    const GOLDEN_ANGLE_RAD: f32 = 2.399_963;
    let (mut first, mut returned) = (Vec3::ZERO, Vec3::ZERO);
    for ray in 0..RAYS {
        let direction = rising((2 * ray + 1) as f32 / RAYS as f32 - 1.0).rotate_y(ray as f32 * GOLDEN_ANGLE_RAD);
        let mut seen = Vec3::splat(1.0 / RAYS as f32);
        for step in air.steps(height_km, direction) {
            let half = (-0.5 * step.extinction).exp();
            let scattered = seen * half * (step.rayleigh + step.mie);
            first += scattered * direct.at(table_place(step.place_km, sun)) / (4.0 * PI);
            returned += scattered;
            seen *= half * half;
        }
    }
    first / (1.0 - returned)
}
