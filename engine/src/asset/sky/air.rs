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

/// A look-up table of colours over the unit square.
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

    /// Samples the table bilinearly, clamped at its edges.
    pub fn at(&self, uv: Vec2) -> Vec3 {
        let at = uv.clamp(Vec2::ZERO, Vec2::splat(0.9999)) * (Vec2::new(self.columns as f32, self.rows as f32) - 1.0);
        let corner = at.as_uvec2();
        let t = at - corner.as_vec2();
        let first = corner.y as usize * self.columns + corner.x as usize;
        let along = |at: usize| self.colors[at].lerp(self.colors[at + 1], t.x);
        along(first).lerp(along(first + self.columns), t.y)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Air {
    mie_per_km: f32,
}

/// One step of a ray march. Its coefficients are multiplied by its length.
struct Step {
    /// Its position relative to the Earth's centre.
    position_km: Vec3,
    rayleigh: Vec3,
    mie: f32,
    extinction: Vec3,
}

impl Air {
    pub fn new(haze: f32) -> Self {
        Self { mie_per_km: 0.002 + 0.01 * haze + 0.15 * haze * haze }
    }

    /// The fraction of the light from space that reaches a height along a ray of this elevation.
    pub fn transmittance(self, height_km: f32, sin_elevation: f32) -> Vec3 {
        if ray_through_air(height_km, sin_elevation).hits_ground {
            return Vec3::ZERO;
        }
        (-self.steps(height_km, direction_at_elevation(sin_elevation)).map(|step| step.extinction).sum::<Vec3>()).exp()
    }

    /// Steps lengthen along the ray, as the air thins.
    fn steps(self, height_km: f32, direction: Vec3) -> impl Iterator<Item = Step> {
        let whole_km = ray_through_air(height_km, direction.y).length_km;
        (0..STEPS).map(move |step| {
            let t = (step as f32 + 0.5) / STEPS as f32;
            let position_km = Vec3::Y * (GROUND_KM + height_km) + direction * (whole_km * t * t);
            let length_km = 2.0 * whole_km * t / STEPS as f32;
            let height_km = position_km.length() - GROUND_KM;
            let rayleigh = RAYLEIGH_PER_KM * ((-height_km / 8.0).exp() * length_km);
            let mie = self.mie_per_km * (-height_km / 1.2).exp() * length_km;
            let ozone = OZONE_PER_KM * ((1.0 - (height_km - 25.0).abs() / 15.0).max(0.0) * length_km);
            Step { position_km, rayleigh, mie, extinction: rayleigh + 1.1 * mie + ozone }
        })
    }
}

/// The unit vector in the XY plane that has this elevation.
pub(super) fn direction_at_elevation(sin_elevation: f32) -> Vec3 {
    Vec3::new((1.0 - sin_elevation * sin_elevation).max(0.0).sqrt(), sin_elevation, 0.0)
}

/// The part of a ray that lies in the air.
struct Ray {
    length_km: f32,
    hits_ground: bool,
}

fn ray_through_air(height_km: f32, sin_elevation: f32) -> Ray {
    let back_km = (GROUND_KM + height_km) * sin_elevation;
    let half_chord_squared =
        |to_km: f32| back_km * back_km + (to_km - height_km) * (2.0 * GROUND_KM + to_km + height_km);
    match half_chord_squared(0.0) {
        ground if sin_elevation < 0.0 && ground >= 0.0 => {
            Ray { length_km: -back_km - ground.sqrt(), hits_ground: true }
        }
        _ => Ray { length_km: half_chord_squared(DEPTH_KM).max(0.0).sqrt() - back_km, hits_ground: false },
    }
}

/// Henyey and Greenstein's phase function, per steradian.
pub(super) fn forward_phase(anisotropy: f32, cosine: f32) -> f32 {
    let spread = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    (1.0 - anisotropy * anisotropy) / (4.0 * PI * spread * spread.sqrt())
}

/// Tabulates a function of height and of the sine of the sun's elevation, most finely near the ground and the horizon.
fn tabulate(columns: usize, rows: usize, value: impl Fn(f32, f32) -> Vec3 + Sync) -> Table {
    Table::new(columns, rows, |uv| {
        let root = 2.0 * uv.x - 1.0;
        value(uv.y * uv.y * DEPTH_KM, root * root.abs())
    })
}

/// The coordinates of a position in a table made by [`tabulate`].
fn table_uv(position_km: Vec3, sun: Vec3) -> Vec2 {
    let sin_elevation = position_km.normalize().dot(sun);
    let height_km = (position_km.length() - GROUND_KM).max(0.0);
    Vec2::new(0.5 + 0.5 * sin_elevation.abs().sqrt().copysign(sin_elevation), (height_km / DEPTH_KM).sqrt())
}

/// The air with its tables of transmittance and multiple scattering.
pub(super) struct LitAir {
    air: Air,
    direct: Table,
    /// The mean radiance of light that has already been scattered.
    diffuse: Table,
}

impl LitAir {
    pub fn new(air: Air) -> Self {
        let direct = tabulate(96, 32, |height_km, sin_elevation| air.transmittance(height_km, sin_elevation));
        let diffuse = tabulate(40, 8, |height_km, sin_elevation| {
            diffuse_light(air, &direct, height_km, direction_at_elevation(sin_elevation))
        });
        Self { air, direct, diffuse }
    }

    /// The radiance at the ground from `view`. `greyness`, from 0 to 1, takes the tint out of the extinction on the way.
    pub fn radiance(&self, view: Vec3, sun: Vec3, greyness: f32) -> Vec3 {
        let cosine = view.dot(sun);
        let rayleigh = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let mie = forward_phase(MIE_ANISOTROPY, cosine);
        let (mut radiance, mut throughput) = (Vec3::ZERO, Vec3::ONE);
        for step in self.air.steps(0.0, view) {
            let uv = table_uv(step.position_km, sun);
            let scattered = self.direct.at(uv) * (step.rayleigh * rayleigh + step.mie * mie)
                + self.diffuse.at(uv) * (step.rayleigh + step.mie);
            let half = (-0.5 * step.extinction.lerp(Vec3::splat(step.extinction.y), greyness)).exp();
            radiance += throughput * half * scattered;
            throughput *= half * half;
        }
        radiance
    }
}

/// Multiple scattering. All its orders are taken to be alike and isotropic, so that they sum as a geometric series.
fn diffuse_light(air: Air, direct: &Table, height_km: f32, sun: Vec3) -> Vec3 {
    const RAYS: u32 = 20;
    const GOLDEN_ANGLE_RAD: f32 = 2.399_963;
    let (mut first, mut returned) = (Vec3::ZERO, Vec3::ZERO);
    for ray in 0..RAYS {
        let direction =
            direction_at_elevation((2 * ray + 1) as f32 / RAYS as f32 - 1.0).rotate_y(ray as f32 * GOLDEN_ANGLE_RAD);
        let mut throughput = Vec3::splat(1.0 / RAYS as f32);
        for step in air.steps(height_km, direction) {
            let half = (-0.5 * step.extinction).exp();
            let scattered = throughput * half * (step.rayleigh + step.mie);
            first += scattered * direct.at(table_uv(step.position_km, sun)) / (4.0 * PI);
            returned += scattered;
            throughput *= half * half;
        }
    }
    first / (1.0 - returned)
}
