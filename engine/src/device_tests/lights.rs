//! Clustered lights: their falloff, their bins, and the joints that they are attached to.

use super::shading::{paint, reflected};
use super::*;
use crate::model::{self, JointId, LightKind};
use crate::{Light, SceneError};

/// By KHR_lights_punctual: the lux that a light gives at a point, and the way to it.
fn arriving(light: &Light, point: Vec3) -> (Vec3, Vec3) {
    let (full, axis) = (light.color * light.intensity, light.direction.normalize());
    let (way, distance) = (light.position - point).normalize_and_length();
    let falloff = (1.0 - (distance / light.range_m.unwrap_or(f32::MAX)).powi(4)).max(0.0) / (distance * distance);
    match light.kind {
        LightKind::Directional => (full, -axis),
        LightKind::Point => (full * falloff, way),
        LightKind::Spot { inner_rad, outer_rad } => {
            let cone = (axis.dot(-way) - outer_rad.cos()) / (inner_rad.cos() - outer_rad.cos());
            (full * falloff * cone.clamp(0.0, 1.0).powi(2), way)
        }
    }
}

/// A dark scene with a vast wall at z = 0.
pub(super) fn wall(rig: &mut Rig) {
    rig.darken();
    let wall = rig.place(fixtures::square(1), paint(0.0, 0.6));
    rig.scene.set_scale(wall, Vec3::splat(200.0)).unwrap();
}

#[track_caller]
fn assert_wall_lit_by(rig: &mut Rig, camera: &Camera, lights: &[Light]) {
    for (pixel, found) in rig.radiance(camera).pixels().step_by(7) {
        let (from, way) = ray(camera, pixel);
        let each = lights.iter().map(|light| arriving(light, from - way * from.z / way.z));
        assert_close(found, each.map(|(lux, to)| lux * reflected(&paint(0.0, 0.6), Vec3::Z, -way, to)).sum(), 0.02);
    }
}

#[test]
fn a_point_light_falls_with_the_square_of_the_distance() {
    validated(|rig| {
        wall(rig);
        let (id, camera) = (rig.scene.add_light(Light::point(Vec3::Z, 1.0)).unwrap(), head_on().orthographic(0.01));
        for distance_m in [0.5, 1.0, 2.0, 4.0, 8.0] {
            rig.scene.set_light(id, Light::point(Vec3::Z * distance_m, 100.0)).unwrap();
            let lux = 100.0 / (distance_m * distance_m);
            assert_close(
                rig.radiance(&camera).middle(),
                lux * reflected(&paint(0.0, 0.6), Vec3::Z, Vec3::Z, Vec3::Z),
                0.005,
            );
        }
    });
}

/// Hangs lights of every kind before the wall.
fn many_lights(rig: &mut Rig) -> Vec<Light> {
    wall(rig);
    let dice = &mut Dice(5);
    let random = |at: usize| {
        let (place, color) = (dice.vector() * vec3(25.0, 14.0, 0.5) + Vec3::Z * 1.2, dice.vector().abs());
        let light = match at % 3 {
            0 => Light::spot(place, dice.vector() - Vec3::Z, 2.0, [0.1, 0.4 + dice.roll()]),
            _ => Light::point(place, 1.0),
        };
        light.colored(color).with_range(if at.is_multiple_of(200) { 30.0 } else { 1.0 + 1.5 * dice.roll() })
    };
    // More than one word of the summary covers.
    let mut lights: Vec<_> = (0..1500).map(random).collect();
    lights.push(Light::directional(vec3(1.0, 0.0, -1.0), 0.05));
    lights.iter().for_each(|&light| _ = rig.scene.add_light(light).unwrap());
    lights
}

/// Seen like this the wall has one depth, so the precision of the device's rasteriser does not matter.
#[cfg_attr(test, test)]
pub(super) fn clustered_lights_add_up_on_a_wall_that_is_seen_head_on() {
    validated(|rig| {
        let lights = many_lights(rig);
        let from = |distance_m| Camera::looking_at(Vec3::Z * distance_m, Vec3::ZERO);
        for camera in [from(1.5), from(24.0).orthographic(20.0), from(24.0)] {
            assert_wall_lit_by(rig, &camera, &lights);
        }
    });
}

#[test]
fn clustered_lights_add_up_to_the_sum_of_them_all() {
    validated(|rig| {
        let lights = many_lights(rig);
        let (afar, among) = (
            Camera::looking_at(vec3(0.0, -8.0, 24.0), Vec3::ZERO),
            Camera::looking_at(vec3(0.0, -1.0, 1.5), Vec3::ZERO),
        );
        for camera in [among, afar.orthographic(20.0), afar] {
            assert_wall_lit_by(rig, &camera, &lights);
        }
        let in_view = rig.draw(&afar).lights;
        rig.host.settings_mut().max_lights = 100;
        let (first, stats) = (rig.picture(&afar), rig.draw(&afar));
        assert!(in_view > 1100 && (stats.lights, stats.dropped_lights) == (100, in_view - 100), "{stats:?}");
        assert_eq!(differing(&first, &rig.picture(&afar), 0), 0);
    });
}

#[test]
fn a_crowd_has_one_copy_of_its_model_s_directional_light() {
    validated(|rig| {
        let mut builder = fixtures::cube(Material::default());
        builder.add_light(model::Light::new(JointId::new(0), LightKind::Directional, 1.0));
        let model = rig.add(&builder.build().unwrap());
        let crowd = rig.scene.spawn_many(model, [Spawn::at(Vec3::ZERO); 5]).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::X)).unwrap();
        assert_eq!(rig.draw(&street()).lights, 1);
        rig.scene.despawn(crowd[0]).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::X)).unwrap();
        assert_eq!(rig.draw(&street()).lights, 1);
    });
}

#[test]
fn lights_ride_on_joints_and_go_with_their_characters() {
    validated(|rig| {
        wall(rig);
        let (mut builder, joint) = (fixtures::cube(Material::default()), JointId::new(0));
        let slide = builder.add_clip(fixtures::glide("slide", 0, 2.0, [Vec3::ZERO, Vec3::X * 4.0]));
        builder.add_light(model::Light { range_m: Some(9.0), ..model::Light::new(joint, LightKind::Point, 9.0) });
        let (model, camera) = (rig.add(&builder.build().unwrap()), head_on());
        // Behind the camera, so only its lights show.
        let turned =
            Transform::at(Vec3::Z * 4.0).with_rotation(glam::Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        let bearer = rig.scene.spawn(model, Spawn::new(turned).playing(Play::new(slide))).unwrap();
        let spot = Light::spot(Vec3::Y, vec3(-0.2, 0.0, -1.0), 30.0, [0.1, 0.3]).with_range(8.0);
        let id = rig.scene.add_light(spot).unwrap();
        rig.scene.attach_light(id, bearer, joint).unwrap();
        rig.scene.advance(Duration::from_millis(500));
        let own = Light::point(vec3(0.0, 1.0, 4.0), 9.0).with_range(9.0);
        assert_wall_lit_by(
            rig,
            &camera,
            &[own, Light { position: vec3(-1.0, 1.0, 4.0), direction: vec3(0.0, -0.2, -1.0), ..spot }],
        );
        assert!(rig.draw(&camera).upload_bytes < 1000 && rig.scene.lights_of(bearer).unwrap()[1] == id);

        rig.scene.set_hidden(bearer, true).unwrap();
        assert_wall_lit_by(rig, &camera, &[]);
        rig.scene.despawn(bearer).unwrap();
        assert_eq!(rig.scene.light(id), Err(SceneError::StaleHandle { kind: crate::HandleKind::Light }));
        rig.scene.add_light(own).unwrap();
        assert_wall_lit_by(rig, &camera, &[own]);
    });
}

#[test]
fn a_bad_light_names_its_field() {
    let mut scene = Scene::new();
    let good = Light::point(Vec3::ZERO, 1.0);
    for (light, field) in [
        (Light::point(Vec3::NAN, 1.0), "position"),
        (Light::point(Vec3::ZERO, -1.0), "intensity"),
        (good.with_range(0.0), "range_m"),
        (good.colored(Vec3::INFINITY), "color"),
        (Light::directional(Vec3::ZERO, 1.0), "direction"),
        (Light::spot(Vec3::ZERO, Vec3::X, 1.0, [0.5, 0.2]), "inner_rad"),
        (Light::spot(Vec3::ZERO, Vec3::X, 1.0, [0.5, 2.0]), "outer_rad"),
    ] {
        assert!(scene.add_light(light).unwrap_err().to_string().contains(field), "{field}");
    }
}
