//! The sky, the sun, the fog and the ground that a background asks for.

use anyhow::Result;
use throng::glam::Vec3;
use throng::{Atmosphere, Environment, Fog, Ground};

use crate::desc::{At, Background, require};
use crate::library::{Library, SkySource};

/// The radius of the level ground inside hills, for crowds that are `width_m` across.
pub(super) fn level_m(width_m: f32) -> f32 {
    width_m.max(160.0)
}

pub fn environment(background: &Background, library: &Library, width_m: f32) -> Result<Environment> {
    let mut environment = Environment::default();
    light(&mut environment, background, library)
        .and_then(|()| finish(environment, background, width_m))
        .at(&["background"])
}

fn light(environment: &mut Environment, background: &Background, library: &Library) -> Result<()> {
    let mut air = Atmosphere::new(background.sun_direction);
    (air.haze, air.cloud_cover, environment.sun_direction) =
        (background.haze, background.cloud_cover, air.sun_direction);
    environment.check()?;
    match (&background.sky, background.color) {
        (Some(path), _) => {
            environment.sky = Some(library.sky(&SkySource::File(path.clone())).at(&["sky"])?);
            environment.sun_light = Vec3::ZERO;
        }
        (None, Some(color)) => environment.background = color,
        (None, None) => {
            [("haze", air.haze), ("cloud_cover", air.cloud_cover)]
                .into_iter()
                .try_for_each(|(field, share)| require((0.0..=1.0).contains(&share), field, "from 0 to 1", share))?;
            environment.set_sun(&air);
            environment.sky = Some(library.sky(&SkySource::Air(air))?);
        }
    }
    if let Some(lux) = background.sun_lux {
        require((0.0..=1e12).contains(&lux), "sun_lux", "from 0 to 1e12", lux)?;
        let own_lux = std::mem::replace(&mut environment.sun_light, Vec3::splat(lux)).max_element();
        environment.sky_intensity *= if own_lux > 0.0 && lux > 0.0 { lux / own_lux } else { 1.0 };
    }
    Ok(())
}

fn finish(mut environment: Environment, background: &Background, width_m: f32) -> Result<Environment> {
    let distance = |field, given_m: Option<f32>, usual_m: f32| {
        let metres = given_m.unwrap_or(usual_m);
        require(metres.is_finite() && metres >= 0.0, field, "finite and not negative", metres)
            .map(|()| (metres > 0.0).then_some(metres))
    };
    let sight_m = if background.hills { 24.0 * level_m(width_m) } else { (4.0 * width_m).max(700.0) };
    environment.fog = distance("fog_m", background.fog_m, sight_m)?.map(Fog::new);
    environment
        .fog
        .iter_mut()
        .zip(background.fog_height_m.filter(|&height_m| height_m != 0.0))
        .for_each(|(fog, height_m)| fog.height_m = height_m);
    let shadows_m = distance("shadows_m", background.shadows_m, (1.5 * width_m).clamp(16.0, 150.0))?;
    environment.shadow_distance_m = shadows_m.filter(|_| environment.sun_light != Vec3::ZERO);
    let mut ground = Ground::new(f32::INFINITY);
    (ground.color, ground.grid_m) = (background.ground_color, background.grid_m);
    (environment.ground, environment.exposure) = (background.ground.then_some(ground), background.exposure);
    Ok(environment.check().map(|()| environment)?)
}
