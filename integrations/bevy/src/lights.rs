//! Bevy's lights as Throng's. The brightest directional one is the sun, those with shadow maps go with each view, and the
//! others are copied into the scene.

use std::f32::consts::{FRAC_PI_2, PI, SQRT_2};

use bevy::camera::Exposure;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::light::CascadeShadowConfig;
use bevy::pbr::MAX_CASCADES_PER_LIGHT;
use bevy::prelude::*;
use bevy::render::sync_world::RenderEntity;
use throng::model::LightKind;
use throng::{Light, LightId};

use crate::cameras::CrowdLayers;
use crate::convert::ToThrong;
use crate::error::ThrongError;
use crate::scene::ThrongScene;

/// What one view can be given, beside the sun.
const MOST_SHADOWED_LIGHTS: usize = 16;
/// The same for maps, with the sun's.
const MOST_MAPS: usize = 64;

/// Multiplies Bevy's lux and candela. It makes Bevy's default exposure Throng's 1, for which emissive materials and particles
/// are made.
pub(crate) fn light_unit() -> f32 {
    Exposure::default().exposure()
}

/// One of Bevy's lights.
#[derive(Clone, Copy)]
pub(crate) struct BevyLight {
    entity: Entity,
    pub render_entity: Entity,
    pub light: Light,
    /// How many shadow maps Bevy draws for it.
    map_count: usize,
    pub depth_bias_m: f32,
    pub normal_bias_texels: f32,
}

/// The lights whose shadow maps the crowds cast into and are shadowed by.
#[derive(Clone, Default, Resource)]
pub(crate) struct ShadowedLights {
    pub sun: Option<BevyLight>,
    pub others: Vec<BevyLight>,
}

type Common = (Entity, &'static RenderEntity, &'static GlobalTransform, &'static ViewVisibility);
type Kind = AnyOf<(&'static DirectionalLight, &'static PointLight, &'static SpotLight)>;

fn convert(
    (entity, render_entity, place, _): (Entity, &RenderEntity, &GlobalTransform, &ViewVisibility),
    kind: (Option<&DirectionalLight>, Option<&PointLight>, Option<&SpotLight>),
    cascades: Option<&CascadeShadowConfig>,
) -> Option<BevyLight> {
    let position = place.translation().to_throng();
    // An entity that is scaled to nothing has no direction.
    let direction = (-place.affine().matrix3.z_axis).try_normalize().map(|way| Vec3::from(way).to_throng());
    // Bevy spreads even a spot's lumens over the whole sphere.
    let candela = |lumens: f32| lumens / (4.0 * PI) * light_unit();
    let (light, maps, [depth_bias_m, normal_bias]) = match kind {
        (_, _, Some(spot)) => {
            let outer_rad = spot.outer_angle.min(FRAC_PI_2);
            let angles = [spot.inner_angle.min(outer_rad), outer_rad];
            let light = Light::spot(position, direction?, candela(spot.intensity), angles).with_range(spot.range);
            let biases = [spot.shadow_depth_bias, spot.shadow_normal_bias];
            (light.colored(spot.color.to_throng()), spot.shadow_maps_enabled.then_some(1), biases)
        }
        (_, Some(point), _) => {
            let light = Light::point(position, candela(point.intensity)).with_range(point.range);
            let biases = [point.shadow_depth_bias, point.shadow_normal_bias];
            (light.colored(point.color.to_throng()), point.shadow_maps_enabled.then_some(6), biases)
        }
        (sun, ..) => {
            let sun = sun?;
            let light = Light::directional(direction?, sun.illuminance * light_unit()).colored(sun.color.to_throng());
            let maps = cascades.map(|cascades| cascades.bounds.len().min(MAX_CASCADES_PER_LIGHT));
            (light, maps.filter(|_| sun.shadow_maps_enabled), [sun.shadow_depth_bias, sun.shadow_normal_bias])
        }
    };
    let is_shut = matches!(light.kind, LightKind::Spot { outer_rad, .. } if outer_rad == 0.0);
    let shines = !is_shut && light.intensity > 0.0 && light.range_m.is_none_or(|range_m| range_m > 0.0);
    shines.then_some(BevyLight {
        entity,
        render_entity: render_entity.id(),
        light,
        map_count: maps.unwrap_or(0),
        depth_bias_m,
        // Bevy counts it in diagonals of a texel.
        normal_bias_texels: normal_bias * SQRT_2,
    })
}

pub(crate) fn copy_lights(
    lights: Query<(Common, Kind, Option<&CascadeShadowConfig>, Option<&RenderLayers>)>,
    crowd_layers: Res<CrowdLayers>,
    mut scene: ResMut<ThrongScene>,
    mut shadowed: ResMut<ShadowedLights>,
    mut copies: Local<EntityHashMap<LightId>>,
    mut errors: MessageWriter<ThrongError>,
) {
    let shining =
        lights.iter().filter(|&((.., visibility), _, _, layers)| visibility.get() && crowd_layers.meets(layers));
    let mut all = Vec::from_iter(shining.filter_map(|(common, kind, cascades, _)| convert(common, kind, cascades)));
    // One that Throng would refuse must not cost a view its crowds.
    all.retain(|it| it.light.check().map_err(|cause| errors.write(ThrongError::of(it.entity, cause))).is_ok());
    let directional = all.iter().enumerate().filter(|(_, it)| it.light.kind == LightKind::Directional);
    let brightest = directional.max_by(|(_, a), (_, b)| a.light.intensity.total_cmp(&b.light.intensity));
    let sun = brightest.map(|(index, _)| index).map(|index| all.remove(index));
    let environment = &mut scene.environment;
    environment.sun_light = sun.map_or_else(default, |sun| sun.light.color * sun.light.intensity);
    environment.sun_direction = sun.map_or(environment.sun_direction, |sun| sun.light.direction);
    environment.shadow_distance_m = None;

    *shadowed = ShadowedLights { sun: sun.filter(|sun| sun.map_count > 0), others: Vec::new() };
    let mut maps_left = MOST_MAPS - sun.map_or(0, |sun| sun.map_count);
    let mut old_copies = std::mem::take(&mut *copies);
    for bevy_light @ BevyLight { entity, light, map_count, .. } in all {
        if map_count > 0 {
            if shadowed.others.len() < MOST_SHADOWED_LIGHTS && map_count <= maps_left {
                maps_left -= map_count;
                shadowed.others.push(bevy_light);
                continue;
            }
            warn_once!(
                "past {MOST_SHADOWED_LIGHTS} lights or {MOST_MAPS} shadow maps, a light has no shadows of or on crowds"
            );
        }
        let copied = match old_copies.remove(&entity).and_then(|id| Some((id, scene.light(id).ok()?))) {
            Some((id, old)) => {
                copies.insert(entity, id);
                if old == light { Ok(()) } else { scene.set_light(id, light) }
            }
            None => scene.add_light(light).map(|id| _ = copies.insert(entity, id)),
        };
        if let Err(cause) = copied {
            errors.write(ThrongError::of(entity, cause));
        }
    }
    for &id in old_copies.values() {
        // The application may have removed it already.
        scene.remove_light(id).ok();
    }
}
