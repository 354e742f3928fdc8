//! No submission, and no invocation, runs for long.

use super::*;
use crate::Steering;

#[test]
fn catching_up_after_a_pause_is_spread_over_submissions_and_skips_no_tick() {
    validated(|rig| {
        rig.shrink();
        let model = rig.add(&fixtures::slider());
        let walkers = rig.scene.spawn_many(model, vec![Spawn::at(Vec3::ZERO); 15_000]).unwrap();
        for &walker in &walkers {
            rig.scene.steer(walker, Steering::velocity(Vec3::Z).radius(0.0)).unwrap();
        }
        assert_eq!(rig.tick().submissions, 1);
        rig.scene.advance(Duration::from_secs(10));
        // 600 ticks of three kernels are 27 million invocations.
        assert_eq!(rig.draw(&skywards()).submissions, 2);
        let walked_m = rig.transforms(&walkers[14_999..])[0].position.z;
        assert!((9.8..10.02).contains(&walked_m), "{walked_m}");
    });
}

#[test]
fn a_triangle_that_a_supplied_pose_stretches_across_the_picture_is_drawn_whole() {
    validated(|rig| {
        let mut builder = ModelBuilder::new("strip");
        let joints = [0, 1].map(|_| builder.add_joint(crate::model::Joint::new("end", None, Transform::IDENTITY)));
        let skin = builder.add_skin(crate::model::Skin::new(joints.map(|joint| (joint, glam::Affine3A::IDENTITY))));
        let mut mesh = fixtures::square(1);
        let follows = |position: &Vec3| crate::model::Influence { joint: (position.x > 0.0).into(), weight: 1.0 };
        mesh.influences = mesh.positions.iter().map(follows).collect();
        let mesh = builder.add_mesh(mesh);
        builder.add_part(crate::model::Part::new(mesh, crate::model::Binding::Skinned(skin)));
        let model = rig.add(&builder.build().unwrap());
        let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let camera = Camera::looking_at(Vec3::Z * 9.0, Vec3::ZERO).orthographic(90.0);
        let unstretched = count(&rig.mask(&camera));
        assert_eq!((unstretched, rig.host.renderer().stats().far), (16, 1));

        let apart = [(joints[0], Transform::at(Vec3::X * -74.0)), (joints[1], Transform::at(Vec3::X * 74.0))];
        rig.scene.supply_pose(character, &apart, 1.0).unwrap();
        assert_eq!(count(&rig.mask(&camera)), 300 * 4);
    });
}
