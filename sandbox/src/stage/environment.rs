//! The sky, the sun, the fog and the ground that a `[background]` asks for.

use anyhow::Result;
use throng::glam::Vec3;
use throng::{Atmosphere, Environment, Fog, Ground};

use crate::desc::{At, Background};
use crate::library::{Library, SkySource};

/// At night, how steeply the sun's light rises from under the horizon, and the moon's lux.
const DUSK_SLOPE: f32 = 0.1;
const MOONLIGHT: Vec3 = Vec3::new(0.07, 0.11, 0.2);

/// The radius of the level ground inside hills, for crowds that are `width_m` across.
pub(super) fn level_radius_m(width_m: f32) -> f32 {
    width_m.max(160.0)
}

/// Distances that the background leaves out are chosen to suit crowds that are `width_m` across.
pub fn environment(background: &Background, library: &Library, width_m: f32) -> Result<Environment> {
    let make = || -> Result<_> {
        background.check()?;
        let mut environment = Environment::default();
        environment.exposure = background.exposure;
        if background.night {
            set_night(&mut environment, background, library)?;
        } else {
            set_sky_and_sun(&mut environment, background, library)?;
            dim_glow(&mut environment, background.glow_by_day);
        }
        set_fog_and_shadows(&mut environment, background, width_m);
        let mut ground = Ground::new(f32::INFINITY);
        ground.color = background.ground_color;
        ground.grid_m = background.grid_m;
        environment.ground = background.ground.then_some(ground);
        environment.check()?;
        Ok(environment)
    };
    make().at(&["background"])
}

fn set_night(environment: &mut Environment, background: &Background, library: &Library) -> Result<()> {
    let bearing = background.sun_direction.with_y(0.0).normalize_or(Vec3::Z);
    let mut atmosphere = Atmosphere::new(-bearing.with_y(-DUSK_SLOPE));
    atmosphere.haze = background.haze;
    atmosphere.cloud_cover = background.cloud_cover;
    environment.set_sun(&atmosphere);
    environment.sky = Some(library.sky(&SkySource::Procedural(atmosphere))?);
    environment.sun_direction = background.sun_direction;
    environment.sun_light = MOONLIGHT;
    Ok(())
}

/// Lamps look dim by day because the eye adapts to the sun. So this brightens the daylight, and lowers the exposure to match.
fn dim_glow(environment: &mut Environment, share: f32) {
    environment.exposure *= share;
    environment.sky_intensity /= share;
    let Environment { sun_light, ambient_above, ambient_below, background, .. } = environment;
    [sun_light, ambient_above, ambient_below, background].into_iter().for_each(|light| *light /= share);
}

fn set_sky_and_sun(environment: &mut Environment, background: &Background, library: &Library) -> Result<()> {
    let mut atmosphere = Atmosphere::new(background.sun_direction);
    atmosphere.haze = background.haze;
    atmosphere.cloud_cover = background.cloud_cover;
    environment.sun_direction = atmosphere.sun_direction;
    if let Some(path) = &background.sky {
        environment.sky = Some(library.sky(&SkySource::File(path.clone())).at(&["sky"])?);
        environment.sun_light = Vec3::ZERO;
    } else if let Some(color) = background.color {
        environment.background = color;
    } else {
        environment.set_sun(&atmosphere);
        environment.sky = Some(library.sky(&SkySource::Procedural(atmosphere))?);
    }
    if let Some(lux) = background.sun_lux {
        let natural_lux = environment.sun_light.max_element();
        environment.sun_light = Vec3::splat(lux);
        // The sky keeps its brightness relative to the sun.
        if natural_lux > 0.0 && lux > 0.0 {
            environment.sky_intensity *= lux / natural_lux;
        }
    }
    Ok(())
}

/// In a background, a distance of 0 turns its effect off.
fn set_fog_and_shadows(environment: &mut Environment, background: &Background, width_m: f32) {
    let default_fog_m = if background.hills { 24.0 * level_radius_m(width_m) } else { (4.0 * width_m).max(700.0) };
    let fog_m = background.fog_m.unwrap_or(default_fog_m);
    environment.fog = (fog_m > 0.0).then(|| Fog::new(fog_m));
    if let Some(fog) = &mut environment.fog
        && let Some(height_m) = background.fog_height_m.filter(|&height_m| height_m != 0.0)
    {
        fog.height_m = height_m;
    }
    let shadows_m = background.shadows_m.unwrap_or((1.5 * width_m).clamp(16.0, 150.0));
    environment.shadow_distance_m = (shadows_m > 0.0 && environment.sun_light != Vec3::ZERO).then_some(shadows_m);
}
