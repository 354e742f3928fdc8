//! What detail levels, shared poses and the far tier do to the picture.

use super::*;
use crate::passes::far::Far;

fn overview() -> Camera {
    Camera::looking_at(vec3(0.0, 30.0, 70.0), Vec3::ZERO)
}

#[test]
fn a_far_crowd_keeps_its_area_and_colour_for_a_fraction_of_the_work() {
    validated(|rig| {
        rig.scatter(1000, 35.0);
        let [exact, coarse] = [0.0, 1.0].map(|error_px| {
            rig.host.settings_mut().lod_error_px = error_px;
            let mask = rig.mask(&overview());
            (
                rig.host.renderer().stats().clone(),
                count(&mask) as f32,
                mean_color(&rig.host.read_picture().unwrap(), &mask),
            )
        });
        assert_eq!((exact.0.far, exact.0.degraded, coarse.0.far + coarse.0.between_pixels), (0, 0, 1000));
        assert!(coarse.0.triangles < exact.0.triangles / 50 && coarse.0.poses < exact.0.poses, "{:?}", coarse.0);
        assert!((coarse.1 / exact.1 - 1.0).abs() < 0.1, "area {} for {}", coarse.1, exact.1);
        assert!((coarse.2 / exact.2 - 1.0).abs().max_element() < 0.1, "colour {} for {}", coarse.2, exact.2);
    });
}

#[test]
fn the_far_tier_draws_the_same_without_64_bit_atomics() {
    validated(|rig| {
        rig.scatter(3000, 35.0);
        let usual = rig.picture(&overview());
        let narrow = rig.host.submit(|renderer, commands, _| {
            Ok(renderer
                .frame(commands, |frame, sequence, _| Far::new(frame.device, false).map(|far| sequence.far = far))?)
        });
        narrow.unwrap();
        assert_eq!(differing(&usual, &rig.picture(&overview()), 0), 0);
        assert!(rig.host.renderer().stats().far > 2000);
    });
}

/// A cube has one level, so the two rasterisers get the same triangles.
#[test]
fn the_far_tier_covers_the_pixels_that_triangles_would() {
    validated(|rig| {
        let (model, dice) = (rig.add(&fixtures::cube(Default::default()).build().unwrap()), &mut Dice(5));
        let cube = |_| {
            Spawn::new(Transform {
                position: dice.vector() * 45.0,
                rotation: dice.rotation(),
                scale: 1.0 + 0.5 * dice.vector(),
            })
        };
        rig.scene.spawn_many(model, (0..2000).map(cube)).unwrap();
        let [triangles, far] = [0.0, 1e-6].map(|error_px| {
            rig.host.settings_mut().lod_error_px = error_px;
            (rig.mask(&overview()), rig.host.read_picture().unwrap())
        });
        assert!(rig.host.renderer().stats().far > 1000);
        let (covered, different) =
            (count(&triangles.0), triangles.0.iter().zip(&far.0).filter(|(a, b)| a != b).count());
        assert!(
            different * 50 < covered && differing(&triangles.1, &far.1, 12) * 20 < covered,
            "{different} of {covered}"
        );
    });
}
