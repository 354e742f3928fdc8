//! A camera's ambient light and fog, in Throng's terms.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::sync_world::RenderEntity;
use bevy::render::texture::GpuImage;
use throng::embed::{self, Ambient, CubeMaps};
use throng_wgpu::Error;
use throng_wgpu::v29::Loans;

use crate::convert::ToThrong;
use crate::lights::light_unit;

/// The share of its ambient light that Bevy's matt surfaces return. It weights that light by Karis's fit of the environment
/// BRDF at a roughness of 1.
const AMBIENT_RESPONSE: f32 = 0.4524;

/// That of each camera that has one, by its entity in the render world.
#[derive(Default, Resource)]
pub(super) struct EnvironmentMaps(EntityHashMap<EnvironmentMapLight>);

pub(super) fn extract_environment_maps(
    cameras: Extract<Query<(RenderEntity, &EnvironmentMapLight), With<Camera3d>>>,
    mut maps: ResMut<EnvironmentMaps>,
) {
    maps.0 = cameras.iter().map(|(camera, light)| (camera, light.clone())).collect();
}

#[derive(SystemParam)]
pub(super) struct AmbientLights<'w, 's> {
    global: Res<'w, GlobalAmbientLight>,
    overrides: Query<'w, 's, &'static AmbientLight>,
    maps: Res<'w, EnvironmentMaps>,
    images: Res<'w, RenderAssets<GpuImage>>,
}

impl AmbientLights<'_, '_> {
    pub fn of(&self, camera: Entity, loans: &mut Loans) -> Result<Ambient, Error> {
        let own = self.overrides.get(camera).map(|light| (light.color, light.brightness));
        let (color, brightness) = own.unwrap_or((self.global.color, self.global.brightness));
        let mut ambient = Ambient::uniform(color.to_throng() * brightness * AMBIENT_RESPONSE * light_unit());
        if let Some(light) = self.maps.0.get(&camera)
            && let Some(specular) = self.images.get(&light.specular_map)
            && let Some(diffuse) = self.images.get(&light.diffuse_map)
        {
            let mut maps = CubeMaps::new(loans.cube_map(&specular.texture)?);
            maps.diffuse = Some(loans.cube_map(&diffuse.texture)?);
            maps.intensity = light.intensity * light_unit();
            // Cube maps are left-handed.
            let mirror = Mat3::from_diagonal(vec3(1.0, 1.0, -1.0));
            maps.cube_from_world = (mirror * Mat3::from_quat(light.rotation.inverse())).to_throng();
            ambient.cube_maps = Some(maps);
        }
        Ok(ambient)
    }
}

pub(super) fn fog_of(fog: &DistanceFog) -> embed::DistanceFog {
    let falloff = match fog.falloff {
        // Fog that ends where it starts is a wall.
        FogFalloff::Linear { start, end } => {
            embed::FogFalloff::Linear { start_m: start, end_m: end.max(start + 1e-3 * start.abs().max(1.0)) }
        }
        FogFalloff::Exponential { density } => embed::FogFalloff::Exponential { density },
        FogFalloff::ExponentialSquared { density } => embed::FogFalloff::ExponentialSquared { density },
        FogFalloff::Atmospheric { extinction, inscattering } => embed::FogFalloff::Atmospheric {
            extinction: extinction.to_throng(),
            inscattering: inscattering.to_throng(),
        },
    };
    let mut converted = embed::DistanceFog::new(fog.color.to_throng(), falloff);
    converted.opacity = fog.color.alpha().clamp(0.0, 1.0);
    converted.sun_glow = fog.directional_light_color.to_throng() * fog.directional_light_color.alpha();
    converted.sun_glow_exponent = fog.directional_light_exponent;
    converted
}
