//! Bevy's things and Throng's hide and shadow each other.

use bevy::camera::Hdr;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass};
use bevy::prelude::*;
use bevy_throng::prelude::*;

use crate::picture::{self, is_mostly, pixel_of};
use crate::props::{Drawer, GREEN, GREY, RED, block};
use crate::runner::on_stage;
use crate::stage::Stage;

/// A red wall of Bevy's, with one green box of Throng's before it and a taller one behind it.
fn each_hides_the_other(stage: &mut Stage, name: &str, settings: impl Bundle) {
    stage.flood();
    let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
    stage.insert(camera, settings);
    stage.cube(Drawer::Bevy, RED, block(Vec3::ZERO, vec3(6.0, 2.0, 0.1)));
    stage.cube(Drawer::Throng, GREEN, block(vec3(-1.5, 0.0, 1.0), Vec3::ONE));
    stage.cube(Drawer::Throng, GREEN, block(vec3(1.5, 0.0, -1.0), vec3(1.0, 5.0, 1.0)));
    let picture = stage.picture(name);
    for (place, channel) in [
        (vec3(-1.5, 0.0, 1.5), picture::GREEN),
        (vec3(1.5, 0.0, -0.5), picture::RED),
        (vec3(1.5, 2.0, -0.5), picture::GREEN),
        (Vec3::ZERO, picture::RED),
    ] {
        let color = picture.at(pixel_of(stage.world(), camera, place));
        assert!(is_mostly(channel, color), "{name}: {color} at {place}");
    }
    assert!(picture.at(uvec2(2, 2)).max_element() < 8, "{name}: the background is {}", picture.at(uvec2(2, 2)));
}

#[test]
fn each_hides_the_other_through_the_default_camera() {
    on_stage(|stage| each_hides_the_other(stage, "hiding", ()));
}

#[test]
fn each_hides_the_other_without_msaa() {
    on_stage(|stage| each_hides_the_other(stage, "hiding without msaa", Msaa::Off));
}

#[test]
fn each_hides_the_other_in_hdr() {
    on_stage(|stage| each_hides_the_other(stage, "hiding in hdr", (Hdr, DepthPrepass)));
}

#[test]
fn each_hides_the_other_with_a_deferred_prepass() {
    on_stage(|stage| each_hides_the_other(stage, "hiding deferred", (Hdr, Msaa::Off, DepthPrepass, DeferredPrepass)));
}

#[test]
fn glass_of_bevys_is_blended_over_the_crowd_and_hidden_by_it() {
    on_stage(|stage| {
        stage.flood();
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.cube(Drawer::Bevy, RED.with_alpha(0.5), block(Vec3::ZERO, vec3(6.0, 2.0, 0.1)));
        let places = [vec3(-1.5, 0.0, 1.0), vec3(1.5, 0.0, -1.0)];
        places.iter().for_each(|&place| _ = stage.cube(Drawer::Throng, GREEN, block(place, Vec3::ONE)));
        let picture = stage.picture("glass");
        let [before, behind] = places.map(|place| picture.at(pixel_of(stage.world(), camera, place)));
        assert!(behind.x > before.x + 30 && behind.y > 100 && behind.y < before.y - 15, "{before} and {behind}");
    });
}

/// Over a floor that is half Bevy's and half Throng's, each half has a box of the other's, which the light shines on from +Y
/// and -Z. A first light of the same kind, far away, moves this one's maps to other layers.
fn each_shadows_the_other(stage: &mut Stage, name: &str, light: impl Bundle + Clone, is_parallel: bool) {
    let lamp = vec3(0.0, 6.0, -3.0);
    if !is_parallel {
        stage.spawn((light.clone(), Transform::from_xyz(0.0, -3.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::Z)));
    }
    stage.spawn((light, Transform::from_translation(lamp).looking_at(Vec3::ZERO, Vec3::Y)));
    let camera = stage.camera(vec3(0.0, 7.0, 9.0), Vec3::ZERO);
    let halves = [(-1.0, Drawer::Bevy, Drawer::Throng), (1.0, Drawer::Throng, Drawer::Bevy)];
    let caster_at = |side: f32| vec3(1.5 * side, 2.0, -0.5);
    for (side, floor, caster) in halves {
        stage.cube(floor, GREY, block(vec3(2.5 * side, -0.1, 0.0), vec3(5.0, 0.2, 8.0)));
        stage.cube(caster, GREY, block(caster_at(side), vec3(1.0, 0.2, 1.0)));
    }
    let picture = stage.picture(name);
    for (side, floor, _) in halves {
        let ray = if is_parallel { -lamp } else { caster_at(side) - lamp };
        let shadow = caster_at(side) - ray * caster_at(side).y / ray.y;
        let mut brightness = |place| picture.at(pixel_of(stage.world(), camera, place)).y;
        let (dark, beside) = (brightness(shadow), [vec3(-1.3 * side, 0.0, 0.0), vec3(0.0, 0.0, 1.5)]);
        let bright = beside.map(|offset| brightness(shadow + offset));
        assert!(dark < 15 && bright.iter().all(|&it| it > 80), "{name}, {floor:?}'s floor: {dark} among {bright:?}");
    }
}

#[test]
fn each_shadows_the_other_in_the_sun() {
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    on_stage(move |stage| each_shadows_the_other(stage, "sun shadows", sun, true));
}

#[test]
fn each_shadows_the_other_under_a_spot_light() {
    let spot = SpotLight { intensity: 2e6, inner_angle: 0.7, shadow_maps_enabled: true, ..default() };
    on_stage(move |stage| each_shadows_the_other(stage, "spot shadows", spot, false));
}

#[test]
fn each_shadows_the_other_under_a_point_light() {
    let point = PointLight { intensity: 2e6, shadow_maps_enabled: true, ..default() };
    on_stage(move |stage| each_shadows_the_other(stage, "point shadows", point, false));
}

#[test]
fn a_skinned_character_shadows_bevys_ground_and_is_shadowed_by_bevys_roof() {
    on_stage(|stage| {
        let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
        stage.spawn((sun, Transform::from_xyz(1.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
        stage.camera(vec3(0.0, 2.5, 3.0), vec3(0.0, 0.6, 0.0));
        stage.cube(Drawer::Bevy, RED, block(vec3(0.0, -0.1, 0.0), vec3(50.0, 0.2, 50.0)));
        let empty = stage.picture("ground alone");
        let model = stage.built_in_character();
        stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO).tinted(GREEN)]).playing("Idle"));
        let lit = stage.picture("character in the sun");
        let shadow = lit.pixels().filter(|&it| it.x < 65 && lit.at(it).max_element() < 10 && empty.at(it).x > 80);
        assert!(shadow.count() > 60, "the character casts no shadow to its left");
        assert!(lit.mostly(picture::GREEN).len() > 60, "the character is not lit");
        stage.cube(Drawer::Bevy, RED, block(vec3(4.0, 5.0, 4.0), vec3(4.0, 0.1, 4.0)));
        assert_eq!(stage.picture("character under a roof").mostly(picture::GREEN).len(), 0);
    });
}
