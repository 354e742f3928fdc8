//! 100,000 steered characters in the avenues of a city that Bevy draws.

use bevy::prelude::*;
use bevy_throng::prelude::*;

fn main() -> AppExit {
    App::new().add_plugins((ThrongPlugin::default(), DefaultPlugins)).add_systems(Startup, (city, people)).run()
}

/// Twenty avenues run along Z, 40 m apart, each with 20 lanes of 250 people.
pub fn people(mut commands: Commands, assets: Res<AssetServer>) {
    let members = (0..100_000).map(|i| {
        let (avenue, lane, row) = ((i % 20) as f32 - 10.0, (i / 20 % 20) as f32 - 9.5, (i / 400) as f32);
        let dice = (i as f32 * 0.754_877_7).fract();
        let place = vec3(40.0 * avenue + 0.9 * lane, 0.0, -2.4 * row - 1.8 * dice);
        let way = Vec3::Z * lane.signum();
        Member::new(Transform::from_translation(place).looking_to(-way, Vec3::Y)).walking(way * (1.1 + 0.4 * dice))
    });
    commands
        .spawn(Crowd::new(assets.load(built_in::POPULATION), members).with_graph(assets.load(built_in::LOCOMOTION)));
}

/// The ground, the buildings between the avenues, the sun and the camera.
pub fn city(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let cube = meshes.add(Cuboid::from_length(1.0));
    let mut block = |color: Color, center: Vec3, size: Vec3| {
        let material = materials.add(StandardMaterial { perceptual_roughness: 0.9, ..color.into() });
        let place = Transform::from_translation(center).with_scale(size);
        commands.spawn((Mesh3d(cube.clone()), MeshMaterial3d(material), place));
    };
    block(Color::srgb(0.5, 0.5, 0.48), vec3(0.0, -0.5, 0.0), vec3(4000.0, 1.0, 4000.0));
    for i in 0..420 {
        let (x, z, height) = (40 * (i % 21) - 420, -30 * (i / 21) - 10, (5 + i * 37 % 13) as f32);
        let color = Color::hsl(15.0 + (i * 53 % 35) as f32, 0.3, 0.6);
        block(color, vec3(x as f32, 0.5 * height, z as f32), vec3(16.0, height, 22.0));
    }

    let sun = DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-1.0, 1.1, 0.6).looking_at(Vec3::ZERO, Vec3::Y)));
    let sky = Color::srgb(0.65, 0.75, 0.9);
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: sky.into(), ..default() },
        AmbientLight { color: sky, brightness: 1200.0, ..default() },
        DistanceFog { color: sky, falloff: FogFalloff::from_visibility(1500.0), ..default() },
        Transform::from_xyz(7.0, 20.0, 22.0).looking_at(vec3(-4.0, 0.0, -35.0), Vec3::Y),
    ));
}
