//! The shapes of outlines and rings.

use super::*;
use crate::Antialiasing;
use crate::model::JointId;

#[test]
fn an_outline_has_its_width_in_the_target_s_pixels_at_any_distance_and_render_scale() {
    validated(|rig| {
        let (_, [cube]) = rig.add_black_cubes([Vec3::ZERO]);
        rig.scene.add_mark(Mark::outline().only(cube).with_color(Vec3::X).with_width_px(3.0)).unwrap();
        for (distance_m, render_scale) in [(3.0, 1.0), (12.0, 1.0), (3.0, 0.5), (3.0, 2.0)] {
            rig.host.settings_mut().render_scale = render_scale;
            let radiance = rig.radiance(&Camera::looking_at(Vec3::Z * distance_m, Vec3::ZERO));
            let across: f32 = (0..SIZE[0]).map(|x| radiance.at(x, SIZE[1] / 2).x).sum();
            assert!((across - 6.0).abs() < 0.05, "{across} at {distance_m} m and a scale of {render_scale}");
            assert_eq!(radiance.middle(), Vec3::ZERO);
        }
    });
}

#[test]
fn one_outline_goes_around_a_character_and_all_that_it_carries() {
    validated(|rig| {
        let (_, [bearer, prop, on_prop]) = rig.add_black_cubes([Vec3::ZERO; 3]);
        let beside = Transform { position: vec3(0.8, 0.0, 0.1), ..Transform::IDENTITY };
        rig.scene.attach(prop, bearer, JointId::new(0), beside).unwrap();
        rig.scene.attach(on_prop, prop, JointId::new(0), beside).unwrap();
        rig.scene.add_mark(Mark::outline().only(bearer).with_color(Vec3::X)).unwrap();
        let lines = |rig: &mut Rig, x_m: f32| {
            let radiance = rig.radiance(&Camera::looking_at(vec3(x_m, 0.0, 9.0), Vec3::X * x_m).orthographic(4.5));
            Vec::from_iter((0..SIZE[0]).filter(|&x| radiance.at(x, SIZE[1] / 2).x > 0.5))
        };
        // A metre is 40 pixels, and the three reach from -0.5 m to 2.1 m.
        assert_eq!(lines(rig, 0.0), [138, 139, 244, 245]);
        assert_eq!(lines(rig, 5.6), [20, 21], "the bearer is out of view");
    });
}

#[test]
fn a_ring_lies_on_a_slope_at_its_radius_and_what_stands_in_front_hides_it() {
    validated(|rig| {
        let (_, [cube, other]) = rig.add_black_cubes([Vec3::Y * 0.5, Vec3::Y * -50.0]);
        let normal = vec3(-0.3, 1.0, 0.0).normalize();
        let slope = fixtures::sheet(1, |uv| (vec3(8.0 * uv.x - 4.0, 2.4 * uv.x - 1.2, 8.0 * uv.y - 4.0), normal));
        rig.place(slope, Material { double_sided: true, ..Material::default() });
        rig.scene.add_mark(Mark::ring().only(cube).with_color(Vec3::Y).with_size_m(3.0)).unwrap();
        let camera = Camera::looking_at(vec3(0.0, 5.0, 3.0), Vec3::ZERO);

        let whole = rig.radiance(&camera);
        let mut sectors = [false; 16];
        for (pixel, _) in inked(&whole, GREEN) {
            let (from, way) = ray(&camera, pixel);
            let on_slope = from - way * from.dot(normal) / way.dot(normal);
            // Its width and the anti-aliasing come to 1.5 pixels on each side.
            assert!((on_slope.x.hypot(on_slope.z) - 1.5).abs() < 0.09, "{on_slope} at {pixel}");
            sectors[(on_slope.x.atan2(on_slope.z) / std::f32::consts::TAU * 16.0).rem_euclid(16.0) as usize % 16] =
                true;
        }
        assert_eq!(sectors, [true; 16]);
        let across: f32 = (0..SIZE[0] / 2).map(|x| whole.at(x, SIZE[1] / 2).y).sum();
        assert!((across - 2.0).abs() < 0.15, "{across}");

        // Its top is low enough to pass for a floor, but it is a character's.
        rig.scene.set_position(other, vec3(0.0, -0.3, 1.5)).unwrap();
        let hidden = rig.radiance(&camera);
        let in_front = |radiance: &Radiance| (SIZE[1] / 2..SIZE[1]).map(|y| radiance.at(SIZE[0] / 2, y).y).sum::<f32>();
        assert!(in_front(&whole) > 1.8 && in_front(&hidden) == 0.0);
        assert!(area(&hidden, GREEN) > 0.8 * area(&whole, GREEN));
    });
}

#[test]
fn under_taa_marks_stand_still_and_leave_no_trail() {
    validated(|rig| {
        let (model, [cube]) = rig.add_black_cubes([Vec3::Y * 0.5]);
        rig.scene.environment.ground = Some(Ground::new(200.0));
        rig.scene.start_graph(cube, &selectable(&model), 0.0).unwrap();
        rig.scene.set_bool(cube, "selected", true).and(rig.scene.set_float(cube, "health", 0.5)).unwrap();
        add_for_graphs(&mut rig.scene);
        let camera = Camera::looking_at(vec3(2.0, 3.0, 5.0), Vec3::ZERO);
        let aliased = rig.radiance(&camera);

        rig.host.settings_mut().antialiasing = Antialiasing::Temporal;
        let frames = Vec::from_iter((0..12).map(|_| rig.radiance(&camera)));
        let [before, last] = [&frames[10], &frames[11]];
        // An outline's pixel is a sixteenth new. A ring changes only at the two places where it goes behind the cube.
        let changes = before.0.iter().zip(&last.0).map(|(a, b)| (*a - *b).abs());
        let (on_ring, elsewhere): (Vec<_>, Vec<_>) = changes.partition(|change| change.y - change.z > 0.01);
        assert!(on_ring.len() < 16, "{}", on_ring.len());
        assert!(elsewhere.iter().all(|change| change.max_element() < 0.08));

        for step in 1..=3 {
            rig.scene.set_position(cube, vec3(0.1 * step as f32, 0.5, 0.0)).unwrap();
            let moving = rig.radiance(&camera);
            for channel in [RED, GREEN, BLUE] {
                let share = area(&moving, channel) / area(&aliased, channel);
                assert!((0.9..1.1).contains(&share), "channel {channel} has {share} of its area in step {step}");
            }
        }
    });
}
