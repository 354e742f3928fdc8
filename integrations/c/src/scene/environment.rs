//! The environment

use throng::{Environment, Fog, Ground, Sky};

use crate::boundary::prelude::*;

/// A scene's light and surroundings. Colours are linear, before exposure. The defaults are daylight, without ground or
/// fog.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongEnvironmentDesc {
    pub struct_size: usize,
    /// The way that the sun's light travels. Default {-0.55, -0.7, -0.45}.
    pub sun_direction: ThrongVec3,
    /// The lux on a surface that faces it. At pi, a white one gives 1. Default {3, 2.8, 2.5}.
    pub sun_light: ThrongVec3,
    /// How far from the camera it casts shadows. Default 100; THRONG_ZERO for none.
    pub shadow_distance_m: f32,
    /// From the middle of its disc on the sky to the edge. By default there is no disc.
    pub sun_radius_rad: f32,
    /// It takes the place of the three colours below.
    pub sky: ThrongSky,
    /// Default 1.
    pub sky_intensity: f32,
    /// About +Y.
    pub sky_rotation_rad: f32,
    /// Radiance. Default {0.36, 0.43, 0.55}.
    pub ambient_above: ThrongVec3,
    /// Default {0.24, 0.22, 0.19}.
    pub ambient_below: ThrongVec3,
    /// Default {0.45, 0.6, 0.82}.
    pub background: ThrongVec3,
    /// Multiplies all light. Real daylight of 100,000 lux wants about 3e-5. Default 1.
    pub exposure: f32,
    /// The distance along y = 0 at which fog hides 95%. By default the air is clear.
    pub fog_visibility_m: f32,
    /// The rise over which it thins by a factor of e. By default it does not.
    pub fog_height_m: f32,
    /// Default: that of the sky or the background.
    pub fog_color: ThrongVec3,
    /// The side of a square at y = 0, which may be infinite. By default there is no ground.
    pub ground_size_m: f32,
    /// Default grey.
    pub ground_color: ThrongVec3,
    /// The spacing of faint lines on it. By default there are none.
    pub ground_grid_m: f32,
}

/// Replaces the whole environment. A null `desc` gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_set_environment(scene: ThrongScene, desc: In<ThrongEnvironmentDesc>) -> ThrongResult {
    call(|| {
        let environment = desc.desc_or_zero("desc")?.get()?;
        scene.with(|scene| environment.check().map(|()| scene.environment = environment))
    })
}

impl ThrongEnvironmentDesc {
    fn get(&self) -> Result<Environment> {
        let mut all = Environment::default();
        all.sun_direction = self.sun_direction.or(all.sun_direction);
        all.sun_light = self.sun_light.or(all.sun_light);
        if let Some(distance_m) = self.shadow_distance_m.given() {
            all.shadow_distance_m = distance_m.given();
        }
        all.sun_radius_rad = self.sun_radius_rad;
        all.sky = registry::optional::<Sky>(self.sky.id)?.as_deref().cloned();
        all.sky_intensity = self.sky_intensity.or(all.sky_intensity);
        all.sky_rotation_rad = self.sky_rotation_rad;
        all.ambient_above = self.ambient_above.or(all.ambient_above);
        all.ambient_below = self.ambient_below.or(all.ambient_below);
        all.background = self.background.or(all.background);
        all.exposure = self.exposure.or(all.exposure);
        all.fog = self.fog_visibility_m.given().map(|visibility_m| {
            let mut fog = Fog::new(visibility_m);
            fog.height_m = self.fog_height_m.or(fog.height_m);
            fog.color = self.fog_color.given();
            fog
        });
        all.ground = self.ground_size_m.given().map(|size_m| {
            let mut ground = Ground::new(size_m);
            ground.color = self.ground_color.or(ground.color);
            ground.grid_m = self.ground_grid_m;
            ground
        });
        Ok(all)
    }
}
