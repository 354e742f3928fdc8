//! A box of Throng's is lit, fogged, exposed and tone mapped as one of Bevy's is.

use bevy::asset::RenderAssetUsages;
use bevy::camera::{Exposure, Hdr};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};

use crate::picture::pixel_of;
use crate::props::{Drawer, block};
use crate::runner::on_stage;
use crate::stage::Stage;

const COLOR: Color = Color::linear_rgb(0.7, 0.5, 0.3);
/// In steps of sRGB. The two have the same terms, but not the same formulas for each.
const TOLERANCE: i32 = 10;

/// Compares the middles of the three sides that the camera sees, and returns Throng's colours.
fn assert_alike(stage: &mut Stage, name: &str, settings: impl Bundle) -> [IVec3; 3] {
    let camera = stage.camera(vec3(4.0, 4.0, 5.0), Vec3::ZERO);
    stage.insert(camera, settings);
    let pictures = stage.both_ways(name, COLOR, block(Vec3::ZERO, Vec3::splat(2.0)));
    let [bevy, throng] =
        pictures.map(|picture| Vec3::AXES.map(|side| picture.at(pixel_of(stage.world(), camera, side))));
    stage.world().despawn(camera);
    let are_alike = bevy.iter().zip(throng).all(|(bevy, throng)| (bevy - throng).abs().max_element() <= TOLERANCE);
    assert!(
        are_alike && bevy.iter().any(|color| color.max_element() > 80),
        "{name}: Bevy has {bevy:?}, Throng {throng:?}"
    );
    throng
}

fn sun(stage: &mut Stage, from: Vec3, color: Color, illuminance: f32) -> Entity {
    let place = Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y);
    stage.spawn((DirectionalLight { color, illuminance, ..default() }, place))
}

#[test]
fn two_suns_light_the_crowd_under_each_tone_mapping_and_exposure() {
    on_stage(|stage| {
        sun(stage, vec3(0.0, 1.2, 1.0), Color::WHITE, 6000.0);
        sun(stage, vec3(1.0, 0.0, 0.0), Color::linear_rgb(0.2, 0.4, 1.0), 3000.0);
        let default = assert_alike(stage, "suns", ());
        assert_alike(stage, "suns in hdr", Hdr);
        let untoned = assert_alike(stage, "suns without tone mapping", Tonemapping::None);
        let dim = assert_alike(stage, "suns dimmed", Exposure::OVERCAST);
        assert!(untoned[1].x > default[1].x + 20 && dim[1].x < default[1].x - 40, "{default:?} {untoned:?} {dim:?}");
    });
}

#[test]
fn point_and_spot_lights_light_the_crowd_until_they_go() {
    on_stage(|stage| {
        let point = PointLight { intensity: 3e5, color: Color::linear_rgb(1.0, 0.3, 0.3), ..default() };
        let point = stage.spawn((point, Transform::from_xyz(4.0, 0.0, 0.0)));
        let spot = SpotLight { intensity: 3e5, inner_angle: 0.2, outer_angle: 0.5, ..default() };
        let spot =
            stage.spawn((spot, Transform::from_xyz(0.0, 4.0, 0.0).looking_at(vec3(1.0, 1.0, 0.0) * 0.7, Vec3::Z)));
        let [right, top, front] = assert_alike(stage, "lamps", ());
        assert!(right.x > 100 && top.x > 100 && front.x < 10, "{right} {top} {front}");
        stage.insert(point, Transform::from_xyz(0.0, 0.0, 4.0));
        stage.world().despawn(spot);
        let [right, top, front] = assert_alike(stage, "lamps moved", ());
        assert!(right.x < 10 && top.x < 10 && front.x > 100, "{right} {top} {front}");
    });
}

#[test]
fn ambient_light_is_the_worlds_or_the_cameras() {
    on_stage(|stage| {
        stage.flood();
        assert_alike(stage, "ambient", ());
        let own = AmbientLight { color: Color::linear_rgb(0.1, 0.1, 1.0), brightness: 4000.0, ..default() };
        let [blue, ..] = assert_alike(stage, "camera's ambient", own);
        assert!(blue.z > blue.x + 20, "{blue}");
    });
}

#[test]
fn an_environment_map_lights_each_side_from_its_own_direction() {
    on_stage(|stage| {
        let faces = [[255, 0, 0], [0, 255, 255], [0, 255, 0], [255, 0, 255], [0, 0, 255], [255, 255, 0]];
        let texels = faces.iter().flat_map(|&[r, g, b]| [r, g, b, 255].repeat(16)).collect();
        let size = Extent3d { width: 4, height: 4, depth_or_array_layers: 6 };
        let mut cube =
            Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8Unorm, RenderAssetUsages::all());
        cube.texture_view_descriptor =
            Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
        let map = stage.world().add_asset(cube);
        let light = EnvironmentMapLight { diffuse_map: map.clone(), specular_map: map, intensity: 600.0, ..default() };
        let settings = |rotation| (Tonemapping::None, EnvironmentMapLight { rotation, ..light.clone() });
        let plain = assert_alike(stage, "environment map", settings(Quat::IDENTITY));
        let turned = assert_alike(stage, "environment map turned", settings(Quat::from_rotation_y(1.57)));
        assert!((plain[0] - turned[0]).abs().max_element() > 60, "{plain:?} and {turned:?}");
    });
}

#[test]
fn each_kind_of_fog_covers_the_crowd() {
    on_stage(|stage| {
        sun(stage, vec3(-1.0, 0.2, -1.0), Color::WHITE, 1000.0);
        let falloffs = [
            FogFalloff::Linear { start: 3.0, end: 10.0 },
            FogFalloff::Exponential { density: 0.1 },
            FogFalloff::ExponentialSquared { density: 0.1 },
            FogFalloff::Atmospheric { extinction: Vec3::splat(0.2), inscattering: vec3(0.05, 0.1, 0.2) },
        ];
        for falloff in falloffs {
            let fog = DistanceFog {
                color: Color::linear_rgba(0.1, 0.2, 0.9, 0.8),
                directional_light_color: Color::linear_rgba(1.0, 0.0, 0.0, 0.5),
                directional_light_exponent: 2.0,
                falloff,
            };
            let [side, ..] = assert_alike(stage, "fog", fog);
            assert!(side.z > 100, "{side}");
        }
    });
}

#[test]
fn a_hidden_crowd_is_not_drawn() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 5.0), Vec3::ZERO);
        let crowd = stage.cube(Drawer::Throng, COLOR, Transform::IDENTITY);
        for (visibility, is_seen) in [(Visibility::Hidden, false), (Visibility::Inherited, true)] {
            stage.insert(crowd, visibility);
            assert_eq!(stage.picture("visibility").at(uvec2(80, 60)).x > 80, is_seen);
        }
    });
}

#[test]
fn a_light_that_is_shrunk_or_shut_and_a_wall_of_fog_leave_the_crowd_as_bevy_s_meshes() {
    on_stage(|stage| {
        sun(stage, vec3(0.0, 1.2, 1.0), Color::WHITE, 6000.0);
        stage.spawn((PointLight::default(), Transform::from_xyz(0.0, 9.0, 0.0).with_scale(Vec3::ZERO)));
        let shut = SpotLight { inner_angle: 0.0, outer_angle: 0.0, shadow_maps_enabled: true, ..default() };
        stage.spawn((shut, Transform::from_xyz(0.0, 0.0, -9.0)));
        let wall = DistanceFog { falloff: FogFalloff::Linear { start: 50.0, end: 50.0 }, ..default() };
        assert_alike(stage, "odd lights", wall);
    });
}
