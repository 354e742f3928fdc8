//! Clips from another model, however it was saved.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use super::figure::{ADULT, Figure, WALK_M_S, frames, walk};
use super::remake::Remake;
use super::{Played, character, furthest, joint_gap};
use crate::animation::motion::Bone::{Foot, Hand, Head, Hips};
use crate::animation::motion::Side::{Left, Right};
use crate::model::{
    Binding, Clip, ClipId, Interpolation, Joint, Keys, Mesh, Model, ModelBuilder, Morph, MorphTarget, Part, Track,
};
use crate::{RootMotion, Transform};

const TALL: Figure = Figure { thigh: 0.6, shin: 0.5, ..ADULT };

fn run() -> Played {
    Played::own(character(), character().clip("Run").unwrap())
}

fn remade(played: &Played, change: impl FnOnce(Remake) -> Remake) -> Played {
    Played::own(&change(Remake::of(&played.model)).build(), played.clip)
}

#[track_caller]
fn assert_same_skin(found: &Played, expected: &Played, tolerance: f32, what: &str) {
    for time_s in expected.times_s(5) {
        let gap = furthest(&found.skin(time_s), &expected.skin(time_s));
        assert!(gap < tolerance, "{what}: the skin is {gap} off at {time_s} s");
    }
}

type Change = fn(Remake) -> Remake;

/// Ways to save one skeleton, for the source and for the target.
const EXPORTS: [(&str, Change); 7] = [
    ("under a root", Remake::under_a_root),
    ("from Z up", |it| it.under(Quat::from_rotation_x(FRAC_PI_2))),
    ("after an idle twin", Remake::after_an_idle_twin),
    ("with a namespace", |it| it.renamed(|name| format!("mixamorig7:{name}"))),
    ("with a prefix", |it| it.renamed(|name| format!("Actor_1_{}", name.to_lowercase()))),
    ("with a suffix", |it| it.renamed(|name| format!("{name}_Hero_Rig"))),
    ("with numbers", |it| it.renamed(|name| format!("{name}_{:02}", name.len()))),
];

#[test]
fn the_same_skeleton_plays_a_clip_as_it_is_however_either_was_saved() {
    let (run, wave) = (run(), character().clip("Wave").unwrap());
    for (what, change) in EXPORTS {
        assert_same_skin(&remade(&run, |it| change(it.bare())).lent_to(character()), &run, 1e-5, what);
        let target = change(Remake::of(character()).without_clips().saved_at(wave, 0.7)).build();
        assert_same_skin(&run.lent_to(&target), &run, 1e-5, what);
    }
}

#[test]
fn another_skeleton_is_retargeted_the_same_however_either_was_saved() {
    let (run, walk) = (run(), walk(&TALL.build()));
    let (expected_run, expected_walk) = (run.lent_to(&walk.model), walk.lent_to(character()));
    for (what, change) in EXPORTS {
        assert_same_skin(&remade(&run, change).lent_to(&walk.model), &expected_run, 1e-3, what);
        assert_same_skin(&walk.lent_to(&change(Remake::of(character())).build()), &expected_walk, 1e-3, what);
    }
    for time_s in [0.1, 0.3] {
        let posed = remade(&run, |it| it.saved_at(run.clip, time_s));
        assert_same_skin(&posed.lent_to(&walk.model), &expected_run, 1e-3, "a posed source");
        assert_same_skin(&walk.lent_to(&posed.model), &expected_walk, 1e-3, "a posed target");
    }
}

#[test]
fn a_bare_skeleton_that_was_saved_in_a_frame_keeps_its_lean() {
    let target = TALL.build();
    let expected = remade(&run(), Remake::bare).lent_to(&target);
    let posed = remade(&run(), |it| it.bare().saved_at(run().clip, 0.2)).lent_to(&target);
    assert!(joint_gap(&posed, &expected) < 0.02, "{}", joint_gap(&posed, &expected));
}

#[test]
fn every_armature_that_has_a_mesh_follows() {
    let twins = Remake::of(character()).after_a_dressed_twin().build();
    for source in [run(), walk(&TALL.build())] {
        let (alone, both) = (source.lent_to(character()).skin(0.4), source.lent_to(&twins).skin(0.4));
        assert!(furthest(&both, &[alone.clone(), alone].concat()) < 1e-4);
    }
}

#[test]
fn the_same_names_with_longer_legs_are_another_skeleton() {
    let walk = walk(&ADULT.build());
    let tall = walk.lent_to(&TALL.build());
    let travel = tall.place(Hips, 2.0) - tall.place(Hips, 0.0);
    assert!(
        travel.abs_diff_eq(Vec3::Z * 2.0 * WALK_M_S * 1.1 / 0.9, 1e-3) && tall.lowest(0.25).abs() < 1e-3,
        "{travel}"
    );
}

#[test]
fn so_are_the_same_names_with_feet_that_hang_from_the_root() {
    let walk = walk(&ADULT.build());
    assert_same_skin(&walk.lent_to(&Figure { loose_feet: true, ..ADULT }.build()), &walk, 1e-3, "loose feet");
}

#[test]
fn a_humanoid_may_lack_what_else_the_clip_moves_and_is_told_so() {
    let adult = ADULT.build();
    let mut builder = ModelBuilder::from(&adult);
    let cape = builder.add_joint(Joint::new("Cape", adult.joint("Spine2").ok(), Transform::IDENTITY));
    let mut clip = walk(&adult).model.clips()[0].clone();
    clip.tracks.push(Track::Rotation(cape, frames(Quat::from_rotation_x)));
    builder.add_clip(clip);
    let borrowed = Played::own(&builder.build().unwrap(), ClipId::new(0)).lent_to(&adult);
    assert!(joint_gap(&borrowed, &walk(&adult)) < 1e-6);
    assert_eq!(borrowed.model.warnings(), [r#"the clips of "figure" also move "Cape", which this model lacks"#]);
}

/// A body with two `limbs`, the first along +X, that is `length` long and has a morph. Its joints have their own `axes`.
fn creature(name: &str, limbs: [&str; 2], length: f32, axes: Quat) -> ModelBuilder {
    let mut builder = ModelBuilder::new(name);
    let body = builder.add_joint(Joint::new("Body", None, Transform::at(Vec3::Y).with_rotation(axes)));
    let grin = builder.add_morph(Morph::new("Grin", 0.0));
    for limb in limbs {
        let offset = axes.inverse() * if limb == "Tail" { Vec3::X * length } else { Vec3::Z };
        let joint = builder.add_joint(Joint::new(limb, Some(body), Transform::at(offset)));
        let mut mesh = Mesh::triangles(limb, Vec3::AXES.map(|at| axes.inverse() * at).to_vec(), vec![0, 1, 2]);
        let has_morph = limb != "Tail";
        let target = MorphTarget { positions: vec![axes.inverse() * Vec3::Y; 3], ..MorphTarget::default() };
        mesh.morph_targets.extend(has_morph.then_some(target));
        let part = Part::new(builder.add_mesh(mesh), Binding::Rigid(joint));
        builder.add_part(Part { morphs: Vec::from_iter(has_morph.then_some(grin)), ..part });
    }
    builder
}

/// It swims on a spline, flicks its tail in steps and grins.
fn fish() -> Played {
    let model = creature("fish.glb", ["Tail", "Jaw"], 1.0, Quat::IDENTITY).build().unwrap();
    let spline = vec![Vec3::ZERO, Vec3::Y, Vec3::X, Vec3::NEG_X, vec3(0.0, 1.0, 2.0), Vec3::ZERO];
    let flicks = vec![Quat::IDENTITY, Quat::from_rotation_y(1.0)];
    let tracks = vec![
        Track::Position(model.joint("Body").unwrap(), Keys::new(Interpolation::CubicSpline, vec![0.0, 1.0], spline)),
        Track::Rotation(model.joint("Tail").unwrap(), Keys::new(Interpolation::Step, vec![0.0, 0.33], flicks)),
        Track::Morph(model.morph("Grin").unwrap(), Keys::new(Interpolation::Linear, vec![0.0, 1.0], vec![0.0, 1.0])),
    ];
    Played::new(&model, Clip::new("Take 001", tracks))
}

#[test]
fn a_clip_of_another_model_is_bound_by_name_with_its_own_keys() {
    let (fish, target) = (fish(), creature("other", ["Jaw", "Tail"], 1.0, Quat::IDENTITY).build().unwrap());
    for played in [fish.lent_to(&target), Played::new(&target, fish.model.clips()[0].clone())] {
        let times: Vec<_> = played.model.clips()[0].tracks.iter().map(Track::times_s).collect();
        assert_eq!(times, [[0.0, 1.0], [0.0, 0.33], [0.0, 1.0]]);
        let mut skin = played.skin(0.4);
        skin.rotate_left(3);
        assert_eq!(skin, fish.skin(0.4));
    }
}

#[test]
fn ids_that_the_application_has_rewritten_are_left_alone() {
    let target = creature("other", ["Jaw", "Fin"], 1.0, Quat::IDENTITY).build().unwrap();
    let mut clip = fish().model.clips()[0].clone();
    let Track::Rotation(joint, _) = &mut clip.tracks[1] else { panic!("{clip:?}") };
    *joint = target.joint("Fin").unwrap();
    assert_eq!(target.with_clip(clip.clone()).unwrap().0.clips(), [clip]);
}

#[test]
fn an_animal_with_other_axes_and_proportions_keeps_its_own() {
    let target = creature("eel", ["Tail", "Jaw"], 0.5, Quat::from_rotation_z(2.0) * Quat::from_rotation_x(1.0));
    let (fish, eel) = (fish(), fish().lent_to(&target.build().unwrap()));
    let from_tail = |of: &Played| Vec::from_iter(of.skin(0.6)[..3].iter().map(|&at| at - of.joint("Tail", 0.6)));
    assert!(furthest(&from_tail(&eel), &from_tail(&fish)) < 1e-5);
    assert!((eel.joint("Tail", 0.6) - eel.joint("Body", 0.6)).abs_diff_eq(Vec3::X * 0.5, 1e-5));
}

#[test]
fn what_cannot_be_bound_is_named() {
    let (fish, target) = (fish().model, creature("crab.glb", ["Claw", "Jaw"], 1.0, Quat::IDENTITY).build().unwrap());
    let message = target.with_clips_from([&fish]).unwrap_err().to_string();
    let expected =
        r#"clip "Take 001" of fish.glb moves "Tail", which cannot be bound by name to the skeleton of crab.glb"#;
    assert!(message.starts_with(expected), "{message}");
    let message = character().with_clip(fish.clips()[0].clone()).unwrap_err().to_string();
    assert!(message.contains(r#"it is a clip of fish.glb, and moves "Body", "Tail", "Grin""#), "{message}");
    assert_eq!(fish.with_clips_from([&target]).unwrap_err().to_string(), "crab.glb has no clip");
}

#[test]
fn a_lone_motion_takes_its_file_s_name_from_any_earlier_clip() {
    let mut file = Remake::of(character());
    let held = Track::Scale(character().joint("Hips").unwrap(), Keys::constant(Vec3::ONE));
    file.clips = vec![
        Clip::new("Take 001", Vec::new()),
        Clip::new("T-pose", vec![held]),
        file.clips.swap_remove(run().clip.index()),
    ];
    file.name = "clips/Walk.fbx".to_owned();
    let file = file.build();
    let model = character().with_clips_from([&file, &file]).unwrap();
    let names: Vec<_> = model.clips().iter().map(|clip| clip.name.as_str()).collect();
    assert_eq!(names[character().clip("Walk").unwrap().index()], "Walk.001");
    assert_eq!(names[character().clips().len()..], ["T-pose.001", "Walk.002", "T-pose", "Walk"]);
}

#[test]
fn travel_becomes_root_motion_and_survives_as_that() {
    let walk = walk(&ADULT.build());
    let speed = |model: &Model| model.ground_speed(ClipId::new(model.clips().len() - 1)).unwrap();
    for target in [TALL.build(), Figure { loose_feet: true, ..TALL }.build()] {
        let borrowed = walk.lent_to(&target);
        let rooted = Played::own(&borrowed.model.with_found_root_motion(), borrowed.clip);
        assert!(borrowed.model.travels(borrowed.clip) && !rooted.model.travels(rooted.clip));
        for bone in [Head, Hand(Left), Foot(Right)] {
            assert!(rooted.place(bone, 2.0).distance(borrowed.place(bone, 0.0)) < 1e-3, "{bone}");
        }
        let from_rooted = target.with_clips_from([&walk.model.with_root_motion("Hips", RootMotion::Steady).unwrap()]);
        for model in [rooted.model, from_rooted.unwrap()] {
            let path = model.root_path(ClipId::new(0));
            assert!((path[path.len() - 1].y - 2.0 * speed(&model)).abs() < 1e-3);
            assert!((speed(&model) - WALK_M_S * 1.1 / 0.9).abs() < 1e-3, "{}", speed(&model));
        }
    }
    assert_eq!(character().with_found_root_motion().clips(), character().clips());
}

#[test]
fn unnamed_nodes_are_not_bound_by_their_indices() {
    let chain = |length: usize| {
        let mut builder = ModelBuilder::new("chain");
        let mut parent = None;
        for index in 0..length {
            parent = Some(builder.add_joint(Joint::new(Joint::made_up_name(index), parent, Transform::at(Vec3::Y))));
        }
        builder.add_clip(crate::fixtures::glide("slide", 1, 1.0, [Vec3::Y, Vec3::X]));
        builder.build().unwrap()
    };
    assert_eq!(chain(3).with_clips_from([&chain(3)]).unwrap().clips().len(), 2);
    let refusal = chain(4).with_clips_from([&chain(3)]).unwrap_err().to_string();
    assert!(refusal.contains("node_1"), "{refusal}");
}
