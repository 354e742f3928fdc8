//! Whatever can be set can be read, and setting it for one character leaves the others alone.

use std::sync::Arc;

use throng::effect::{Body, Cloth, ClothDesc, Emitter};
use throng::glam::{Quat, Vec3, vec3};
use throng::model::{ClipId, Image, JointId, Material, MaterialId, MorphId, PartId};
use throng::{Anchor, Light, Play, Refusal, Spawn, Steering, Transform};

use crate::{HAND, Stage};

const SLIDE: ClipId = ClipId::new(0);

#[test]
fn transforms_and_their_parts() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let turn = Quat::from_rotation_y(1.0);
    scene.set_position(hero, Vec3::X).unwrap();
    scene.set_rotation(hero, turn).unwrap();
    scene.set_scale(hero, vec3(1.0, 2.0, 3.0)).unwrap();
    assert_eq!(scene.position(hero), Ok(Vec3::X));
    assert_eq!(scene.rotation(hero), Ok(turn));
    assert_eq!(scene.scale(hero), Ok(vec3(1.0, 2.0, 3.0)));
    assert_eq!(scene.transform(other), Ok(Transform::IDENTITY));

    scene.set_transform(hero, Transform::at(Vec3::Z)).unwrap();
    assert_eq!(scene.transform(hero), Ok(Transform::at(Vec3::Z)));
    scene.set_transforms(&[other, hero], &[Transform::at(Vec3::X), Transform::at(Vec3::Y)]).unwrap();
    assert_eq!([other, hero].map(|character| scene.position(character)), [Ok(Vec3::X), Ok(Vec3::Y)]);
}

#[test]
fn tints_come_back_within_their_stated_error_and_do_not_drift() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let sleeve = MaterialId::new(1);
    for step in 0..=4000 {
        let share = step as f32 / 4000.0;
        let tint = vec3(share, 0.0, 1.0);
        scene.set_tint(hero, tint).unwrap();
        let stored = scene.tint(hero).unwrap();
        assert!((stored.x - share).abs() <= 0.001 && stored.with_x(share) == tint, "{tint} came back as {stored}");
        scene.set_tint(hero, stored).unwrap();
        assert_eq!(scene.tint(hero), Ok(stored));

        let tint = tint.with_x(4.0 * share);
        scene.set_material_tint(hero, sleeve, tint).unwrap();
        let stored = scene.material_tint(hero, sleeve).unwrap();
        let tolerance = if tint.x <= 1.0 { 0.002 } else { 0.008 };
        assert!(
            (stored.x - tint.x).abs() <= tolerance && stored.with_x(tint.x) == tint,
            "{tint} came back as {stored}"
        );
        scene.set_material_tint(hero, sleeve, stored).unwrap();
        assert_eq!(scene.material_tint(hero, sleeve), Ok(stored));
    }
    assert_eq!(scene.material_tint(hero, MaterialId::new(0)), Ok(Vec3::ONE));
    assert_eq!(scene.tint(other), Ok(Vec3::ONE));
    assert_eq!(scene.material_tint(other, sleeve), Ok(Vec3::ONE));
}

#[test]
fn a_hidden_part_and_the_tint_of_the_material_of_the_same_index_are_independent() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let part = PartId::new(1);
    let material = MaterialId::new(1);
    scene.set_part_hidden(hero, part, true).unwrap();
    assert_eq!(scene.material_tint(hero, material), Ok(Vec3::ONE));
    scene.set_material_tint(hero, material, Vec3::X).unwrap();
    assert_eq!(scene.is_part_hidden(hero, part), Ok(true));
    assert_eq!(scene.is_part_hidden(hero, PartId::new(0)), Ok(false));
    assert_eq!(scene.is_part_hidden(other, part), Ok(false));
    scene.set_part_hidden(hero, part, false).unwrap();
    assert_eq!(scene.is_part_hidden(hero, part), Ok(false));
    assert_eq!(scene.material_tint(hero, material), Ok(Vec3::X));
}

#[test]
fn morph_weights() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let bulge = MorphId::new(0);
    scene.set_morph(hero, bulge, Some(-0.5)).unwrap();
    assert_eq!(scene.morph(hero, bulge), Ok(Some(-0.5)));
    assert_eq!(scene.morph(other, bulge), Ok(None));
    scene.set_morph(hero, bulge, None).unwrap();
    assert_eq!(scene.morph(hero, bulge), Ok(None));
}

#[test]
fn playback_controls() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    scene.play(hero, Play::new(SLIDE)).unwrap();
    scene.set_speed(hero, -2.0).unwrap();
    scene.set_looping(hero, false).unwrap();
    scene.pause(hero).unwrap();
    scene.seek(hero, 0.5).unwrap();
    assert_eq!(scene.speed(hero), Ok(-2.0));
    assert_eq!(scene.is_looping(hero), Ok(false));
    assert_eq!(scene.is_paused(hero), Ok(true));
    let playback = scene.playback(hero).unwrap();
    assert_eq!((playback.clip, playback.time_s), (Some(SLIDE), 0.5));

    assert_eq!(scene.speed(other), Ok(1.0));
    assert_eq!(scene.is_looping(other), Ok(true));
    assert_eq!(scene.is_paused(other), Ok(false));
}

#[test]
fn the_graph_and_the_ik_goals() {
    let stage = Stage::new();
    let graph = stage.graph();
    let ik = stage.ik();
    let Stage { mut scene, hero, other, .. } = stage;
    scene.start_graph(hero, &graph, 0.0).unwrap();
    scene.set_ik(hero, Some(&ik)).unwrap();
    // An id is of one graph or set and its clones, so equal ids show that the very same one comes back.
    assert_eq!(scene.graph(hero).unwrap().unwrap().parameter("lean"), graph.parameter("lean"));
    assert_eq!(scene.ik(hero).unwrap().unwrap().goal("reach"), ik.goal("reach"));
    assert_eq!(scene.speed(hero), Err(Refusal::RunsGraph.into()));
    assert!(scene.graph(other).unwrap().is_none() && scene.ik(other).unwrap().is_none());

    scene.stop(hero).unwrap();
    scene.set_ik(hero, None).unwrap();
    assert!(scene.graph(hero).unwrap().is_none() && scene.ik(hero).unwrap().is_none());
}

#[test]
fn the_supplied_pose() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let hand = (HAND, Transform::at(Vec3::X));
    let shoulder = (JointId::new(0), Transform::at(Vec3::Z));
    scene.supply_pose(hero, &[hand, shoulder], 0.5).unwrap();
    let pose = scene.supplied_pose(hero).unwrap().unwrap();
    assert_eq!((pose.joints, pose.weight), (vec![shoulder, hand], 0.5));
    assert_eq!(scene.supplied_pose(other), Ok(None));
    scene.supply_pose(hero, &[hand], 0.0).unwrap();
    assert_eq!(scene.supplied_pose(hero), Ok(None));
}

#[test]
fn steering() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let to_goal = Steering::goal(vec3(3.0, 0.0, 4.0), 1.5).acceleration(2.0).turn_rate(3.0).radius(0.5);
    scene.steer(hero, to_goal).unwrap();
    let stored = scene.steering(hero).unwrap().unwrap();
    assert_eq!(stored, to_goal);
    assert_eq!((stored.goal_position(), stored.velocity_m_s()), (Some(vec3(3.0, 0.0, 4.0)), None));
    assert_eq!(
        [stored.speed_m_s(), stored.acceleration_m_s2(), stored.turn_rad_s(), stored.radius_m()],
        [1.5, 2.0, 3.0, 0.5]
    );
    assert_eq!(scene.steering(other), Ok(None));

    scene.steer(hero, Steering::velocity(vec3(1.0, 9.0, 0.0))).unwrap();
    assert_eq!(scene.steering(hero).unwrap().unwrap().velocity_m_s(), Some(Vec3::X));
    scene.stop_steering(hero).unwrap();
    assert_eq!(scene.steering(hero), Ok(None));
}

#[test]
fn an_attachment_keeps_its_own_hiding_apart_from_its_parent_s() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    scene.attach(other, hero, HAND, Transform::at(Vec3::X)).unwrap();
    assert_eq!(scene.attachment(other), Ok(Some((hero, HAND))));
    assert_eq!(scene.attachment(hero), Ok(None));
    assert_eq!(scene.transform(other), Ok(Transform::at(Vec3::X)));

    scene.set_hidden(hero, true).unwrap();
    assert_eq!([hero, other].map(|character| scene.is_hidden(character)), [Ok(true), Ok(false)]);
    scene.set_hidden(other, true).unwrap();
    scene.set_hidden(hero, false).unwrap();
    scene.detach(other, Transform::IDENTITY).unwrap();
    assert_eq!([hero, other].map(|character| scene.is_hidden(character)), [Ok(false), Ok(true)]);
    assert_eq!(scene.attachment(other), Ok(None));
}

#[test]
fn a_body_with_its_force_and_its_velocity() {
    let Stage { mut scene, hero, other, .. } = Stage::new();
    let body = Body::new(0.25, 3.0);
    scene.add_body(hero, body).unwrap();
    scene.set_force(hero, Vec3::X, Vec3::Y).unwrap();
    scene.set_velocity(hero, Vec3::Z, Vec3::NEG_X).unwrap();
    assert_eq!(scene.body(hero), Ok(Some(body)));
    assert_eq!([scene.force(hero), scene.torque(hero)], [Ok(Vec3::X), Ok(Vec3::Y)]);
    assert_eq!([scene.velocity(hero), scene.spin(hero)], [Ok(Vec3::Z), Ok(Vec3::NEG_X)]);
    assert_eq!(scene.body(other), Ok(None));
    assert_eq!(scene.force(other), Err(Refusal::NoBody.into()));

    scene.add_body(hero, Body::default()).unwrap();
    assert_eq!(scene.body(hero), Ok(Some(Body::default())));
    scene.remove_body(hero).unwrap();
    assert_eq!(scene.body(hero), Ok(None));
}

#[test]
fn the_wearer_of_a_cloth() {
    let Stage { mut scene, prepared, hero, .. } = Stage::new();
    let mut desc = ClothDesc::default();
    desc.columns = 2;
    desc.rows = 2;
    desc.joint = Some("hand".into());
    let kind = scene.add_cloth(&Cloth::new(&desc, Material::default(), None, Some(prepared.model())).unwrap()).unwrap();
    let flag = scene.spawn(kind, Spawn::at(Vec3::ZERO)).unwrap();
    assert_eq!(scene.wearer(flag), Ok(None));
    scene.wear(flag, hero).unwrap();
    assert_eq!(scene.wearer(flag), Ok(Some(hero)));
    assert_eq!(scene.attachment(flag), Ok(Some((hero, HAND))));
    scene.detach(flag, Transform::IDENTITY).unwrap();
    assert_eq!(scene.wearer(flag), Ok(None));
}

#[test]
fn a_light_and_its_joint() {
    let Stage { mut scene, hero, .. } = Stage::new();
    let light = scene.add_light(Light::point(Vec3::Y, 5.0)).unwrap();
    let red = Light::point(Vec3::X, 2.0).colored(Vec3::X).with_range(3.0);
    scene.attach_light(light, hero, HAND).unwrap();
    scene.set_light(light, red).unwrap();
    assert_eq!(scene.light(light), Ok(red));
    assert_eq!(scene.light_attachment(light), Ok(Some((hero, HAND))));
    assert_eq!(scene.lights_of(hero), Ok(&[light][..]));
    scene.detach_light(light).unwrap();
    assert_eq!(scene.light_attachment(light), Ok(None));
}

#[test]
fn an_emitter_and_its_anchor() {
    let Stage { mut scene, hero, .. } = Stage::new();
    let emitter = scene.add_emitter_on(Emitter::default(), Anchor::Joint(hero, HAND)).unwrap();
    scene.set_emitter(emitter, Emitter::at(Vec3::X)).unwrap();
    assert_eq!(scene.emitter(emitter), Ok(&Emitter::at(Vec3::X)));
    assert_eq!(scene.emitter_anchor(emitter), Ok(&Anchor::Joint(hero, HAND)));
}

#[test]
fn the_overlay_s_atlas() {
    let Stage { mut scene, .. } = Stage::new();
    assert!(scene.overlay.atlas().is_none());
    let atlas = Arc::new(Image::new("atlas", 1, 1, vec![255; 4]));
    scene.overlay.set_atlas(Arc::clone(&atlas)).unwrap();
    assert!(Arc::ptr_eq(scene.overlay.atlas().unwrap(), &atlas));
}
