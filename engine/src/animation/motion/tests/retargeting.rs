use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Quat, Vec3, vec3};

use super::figure::{ADULT, ANKLE_HEIGHT, Figure, WALK_M_S, frames, holding, walk, with_bones_along_x};
use super::{Played, character, furthest};
use crate::Transform;
use crate::animation::motion::Bone::{self, *};
use crate::animation::motion::Side::{Left, Right};
use crate::animation::motion::{JointDefect, JointMap, MotionError};
use crate::model::{Binding, Clip, ClipId, Mesh, Model, ModelBuilder, Part, Track};

const BONES: [Bone; 7] = [Hips, Head, LowerArm(Left), Hand(Left), Hand(Right), LowerLeg(Right), Toes(Left)];
const BARE: Figure = Figure { soles: false, ..ADULT };
const DWARF: Figure = Figure { thigh: 0.27, shin: 0.18, half_hips: 0.17, spine_joints: 4, odd_axes: true, ..ADULT };

/// Z is up, it faces +X, and its unit is the centimetre.
fn other_axes() -> Transform {
    Transform::IDENTITY
        .with_rotation(Quat::from_rotation_z(FRAC_PI_2) * Quat::from_rotation_x(FRAC_PI_2))
        .with_scale(100.0)
}

#[track_caller]
fn assert_alike(found: &Played, expected: &Played, model_from_expected: Transform, tolerance: f32) {
    for (bone, time_s) in BONES.into_iter().flat_map(|bone| expected.times_s(12).map(move |time_s| (bone, time_s))) {
        let place = model_from_expected.to_affine().inverse().transform_point3(found.place(bone, time_s));
        let expected = expected.place(bone, time_s);
        assert!(place.distance(expected) < tolerance, "{bone} at {time_s} s is at {place}, not {expected}");
    }
}

#[test]
fn a_model_s_own_clips_come_back_as_they_were() {
    for clip in (0..character().clips().len()).map(ClipId::new) {
        let own = Played::own(character(), clip);
        assert_alike(&own.on(character()), &own, Transform::IDENTITY, 2e-3);
    }
}

#[test]
fn the_target_s_axes_units_and_rest_pose_do_not_change_the_motion() {
    let walk = walk(&ADULT.build());
    let target = Figure { arms_down_rad: 0.8, odd_axes: true, model_from_upright: other_axes(), ..ADULT };
    assert_alike(&walk.on(&target.build()), &walk, other_axes(), 1e-3);
    assert_alike(&walk.on(&Figure { loose_feet: true, ..ADULT }.build()), &walk, Transform::IDENTITY, 1e-3);
}

#[test]
fn the_source_s_axes_units_and_rest_pose_do_not_either() {
    let (adult, identity) = (ADULT.build(), Transform::IDENTITY);
    let walk = walk(&adult);
    for soles in [true, false] {
        let source = Figure { arms_down_rad: 0.8, odd_axes: true, model_from_upright: other_axes(), soles, ..ADULT };
        assert_alike(&walk.on(&source.build()).on(&adult), &walk, identity, 2e-3);
    }
    assert_alike(&with_bones_along_x(&super::figure::walk(&BARE.build())).on(&adult), &walk, identity, 5e-3);
}

#[test]
fn a_recording_starts_at_the_origin_and_upright_wherever_it_was_made() {
    let (bare, adult) = (BARE.build(), ADULT.build());
    let mut clip = walk(&bare).motion().to_clip();
    let root = bare.joint("root").unwrap();
    clip.tracks.push(Track::Position(root, frames(|_| vec3(5.0, -7.0, 0.03))));
    clip.tracks.push(Track::Rotation(root, frames(|_| Quat::from_rotation_z(2.0) * Quat::from_rotation_x(FRAC_PI_2))));
    assert_alike(&Played::new(&bare, clip).on(&adult), &walk(&adult), Transform::IDENTITY, 2e-3);
}

#[test]
fn a_recording_s_opening_t_pose_is_left_out() {
    let bare = BARE.build();
    let mut clip = walk(&bare).motion().to_clip();
    for track in &mut clip.tracks {
        if let Track::Rotation(_, keys) = track {
            keys.values[0] = Quat::IDENTITY;
        }
    }
    let played = Played::new(&bare, clip).on(&ADULT.build());
    assert!(played.direction(UpperArm(Left), LowerArm(Left), 0.0).y < -0.9);
}

#[test]
fn travel_is_scaled_by_the_legs_and_planted_feet_stay_put() {
    let dwarf = walk(&ADULT.build()).on(&DWARF.build());
    let travel = dwarf.place(Hips, 2.0) - dwarf.place(Hips, 0.0);
    assert!(travel.abs_diff_eq(Vec3::Z * WALK_M_S, 1e-3), "{travel}");
    for (side, from_s) in [(Right, 0.5), (Left, 1.0)] {
        let planted = dwarf.place(Foot(side), from_s).with_y(ANKLE_HEIGHT);
        for time_s in [0.1, 0.25, 0.4, 0.5].map(|after_s| from_s + after_s) {
            let ankle = dwarf.place(Foot(side), time_s);
            assert!(ankle.distance(planted) < 1e-3 && dwarf.lowest(time_s).abs() < 1e-3, "{ankle} left {planted}");
        }
    }
    // The swinging foot rises half as high as the adult's.
    assert!((dwarf.place(Foot(Left), 0.75).y - ANKLE_HEIGHT - 0.05).abs() < 1e-3);
}

#[test]
fn a_loop_stays_closed() {
    let dwarf = walk(&ADULT.build()).on(&DWARF.build());
    let moved: Vec<_> = dwarf.skin(0.0).iter().map(|vertex| vertex + Vec3::Z * WALK_M_S).collect();
    assert!(furthest(&moved, &dwarf.skin(2.0)) < 1e-4);
}

#[test]
fn a_bend_is_spread_over_a_longer_spine() {
    let bow = [("Spine1", Quat::from_rotation_x(0.4)), ("Spine2", Quat::from_rotation_x(0.4))];
    let bowed = holding(&ADULT.build(), &bow).on(&Figure { spine_joints: 4, ..ADULT }.build());
    let pose = bowed.model.pose(bowed.clip, 0.0).unwrap().model_from_joint;
    for (name, angle) in [("Hips", 0.0), ("Spine1", 0.2), ("Spine3", 0.6), ("Spine4", 0.8), ("Head", 0.8)] {
        let up = pose[bowed.model.joint(name).unwrap().index()].transform_vector3(Vec3::Y);
        assert!(up.abs_diff_eq(Quat::from_rotation_x(angle) * Vec3::Y, 1e-3), "{name}: {up}");
    }
}

#[test]
fn a_twist_joint_takes_its_share_of_the_hand_s_roll() {
    let adult = ADULT.build();
    let rolled = holding(&adult, &[("LeftHand", Quat::from_rotation_x(FRAC_PI_2))]).on(&adult);
    let twist =
        rolled.model.pose(rolled.clip, 0.0).unwrap().model_from_joint[adult.joint("LeftForeArmTwist").unwrap().index()];
    assert!(twist.transform_vector3(Vec3::Y).abs_diff_eq(Quat::from_rotation_x(FRAC_PI_4) * Vec3::Y, 1e-4));
}

/// The adult with a triangle of skin on one more joint.
fn with_skin(joint: &str, corners: [Vec3; 3]) -> Model {
    let adult = ADULT.build();
    let mut builder = ModelBuilder::from(&adult);
    let mesh = builder.add_mesh(Mesh::triangles("bulk", corners.to_vec(), vec![0, 1, 2]));
    builder.add_part(Part::new(mesh, Binding::Rigid(adult.joint(joint).unwrap())));
    builder.build().unwrap()
}

#[test]
fn hanging_arms_make_room_for_a_wider_trunk() {
    // The belly is 0.2 further out than the shoulders, and 0.4 below them.
    let stout = with_skin("Hips", [vec3(0.4, 0.1, 0.0), vec3(-0.4, 0.1, 0.0), Vec3::ZERO]);
    let left_down = [("LeftArm", Quat::from_rotation_z(-FRAC_PI_2))];
    let played = holding(&ADULT.build(), &left_down).on(&stout);
    assert!(played.direction(UpperArm(Left), Hand(Left), 0.0).abs_diff_eq(vec3(0.2, -0.4, 0.0).normalize(), 1e-3));
    assert!(played.direction(UpperArm(Right), Hand(Right), 0.0).abs_diff_eq(Vec3::NEG_X, 1e-3));
    let own = holding(&stout, &left_down).on(&stout);
    assert!(own.direction(UpperArm(Left), Hand(Left), 0.0).abs_diff_eq(Vec3::NEG_Y, 1e-3));
}

#[test]
fn a_long_foot_points_down_less() {
    // At 0.5 it is twice as long as the adult's 0.2 and a quarter, so it keeps half of the pitch.
    let clown = with_skin("LeftFoot", [vec3(0.0, -0.1, 0.5), Vec3::X * 0.1, Vec3::ZERO]);
    let played = holding(&ADULT.build(), &[("LeftFoot", Quat::from_rotation_x(0.6))]).on(&clown);
    let expected = Quat::from_rotation_x(0.3) * vec3(0.0, -ANKLE_HEIGHT, 0.15).normalize();
    assert!(played.direction(Foot(Left), Toes(Left), 0.0).abs_diff_eq(expected, 1e-3));
}

#[test]
fn a_body_that_lies_rests_on_the_ground_and_a_large_head_tips() {
    let adult = ADULT.build();
    let hips = adult.joint("Hips").unwrap();
    let tracks = vec![
        Track::Position(hips, frames(|_| Vec3::Y * 0.055)),
        Track::Rotation(hips, frames(|_| Quat::from_rotation_x(-FRAC_PI_2))),
    ];
    let source = Played::new(&adult, Clip::new("lie", tracks));
    let pillowed = source.on(&with_skin("Head", [vec3(0.0, 0.4, -0.2), Vec3::X * 0.1, Vec3::ZERO]));
    assert!(pillowed.lowest(0.0).abs() < 1e-3 && pillowed.place(Hips, 0.0).y < 0.06, "{}", pillowed.place(Hips, 0.0));
    let lying = source.on(character());
    assert!(lying.lowest(0.0) > -0.03 && lying.place(Head, 0.0).y < 0.25, "{}", lying.lowest(0.0));
}

#[test]
fn a_clip_of_one_frame_or_none_is_a_pose() {
    for source in [ADULT, BARE] {
        let still = Played::new(&source.build(), Clip::new("still", vec![])).on(character());
        assert!(still.duration_s() == 0.0 && still.lowest(0.0).abs() < 1e-3);
        assert!(still.direction(UpperArm(Left), Hand(Left), 0.0).abs_diff_eq(Vec3::X, 1e-3));
    }
}

#[test]
fn any_joint_for_any_bone_gives_a_clip_or_an_error() {
    let walk = Played::new(&ADULT.build(), Clip::new("still", vec![]));
    let (model, mut refused) = (&walk.model, 0);
    for (bone, joint) in Bone::all().flat_map(|bone| model.joints().iter().map(move |joint| (bone, &joint.name))) {
        for set in [JointMap::set_source, JointMap::set_target] {
            let mut map = walk.map.clone();
            set(&mut map, bone, Some(joint)).unwrap();
            match map.retarget(walk.clip) {
                Ok(motion) => drop(model.with_clip(motion.to_clip()).unwrap()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn a_wrong_joint_has_a_typed_cause() {
    let walk = walk(&ADULT.build());
    let defect = |bone: Bone, joint: &str| {
        let mut map = walk.map.clone();
        map.set_target(bone, Some(joint)).unwrap();
        match map.retarget(walk.clip) {
            Err(MotionError::WrongJoint { reason, .. }) => reason,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(defect(Toes(Left), "root"), JointDefect::Inverted);
    let right_toes = walk.map.target(Toes(Right)).unwrap();
    let mut map = walk.map.clone();
    for side in [Left, Right] {
        map.set_target(Toes(side), Some(&walk.model.joints()[right_toes.index()].name)).unwrap();
    }
    assert!(matches!(map.retarget(walk.clip), Err(MotionError::WrongJoint { reason: JointDefect::AlreadyMapped, .. })));
}

#[test]
fn errors_say_what_to_mend() {
    let walk = walk(&ADULT.build());
    let refusal = |bone: Bone, joint: Option<&str>| {
        let mut map = walk.map.clone();
        map.set_target(bone, joint).and_then(|()| map.retarget(walk.clip)).unwrap_err().to_string()
    };
    assert!(refusal(Head, Some("Skull")).starts_with(r#"figure has no joint named "Skull"; it has ["root", "Hips""#));
    assert!(
        refusal(Foot(Left), None)
            .starts_with(r#"figure has no joint for left-foot; name them in the joint map, from ["root""#)
    );
    assert!(refusal(Toes(Left), Some("root")).contains("it carries a bone that it should hang from"));
    assert!(
        "paw".parse::<Bone>().unwrap_err().to_string().contains("there are hips, head, left-shoulder, left-upper-arm")
    );
    assert!(matches!(walk.map.retarget(ClipId::new(1)), Err(MotionError::UnknownClip { index: 1, count: 1, .. })));
    let mut heap = JointMap::guess(&walk.model, &with_bones_along_x(&walk).model);
    heap.set_target(Head, None).unwrap();
    assert!(heap.retarget(walk.clip).unwrap_err().to_string().contains("is not of someone standing"));
}
