//! Graphs on the device against their CPU reference, and across frame rates.

use glam::Quat;

use super::*;
use crate::animation::curve::Easing;
use crate::animation::graph::machine::Machine;
use crate::animation::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use crate::animation::ik::{Aim, Chain, Goal, Ik};
use crate::scene::ticks_at;
use crate::{EventKind, PosedModel, RootMotion, Steering};

/// All that a graph can do, for the built-in character.
fn busy_graph() -> Graph {
    let eased = |(at, &easing): (usize, &Easing)| {
        let (from, to) = [("idle", "line"), ("line", "plane"), ("plane", "back"), ("back", "idle")][at % 4];
        let transition =
            Transition::new(from, to).when(format!("pick == {}", at / 4)).fade(0.1 + 0.04 * at as f32, easing);
        if at % 3 == 0 { transition.keeping_phase() } else { transition }
    };
    let base = Layer::new("base")
        .state(State::clip("idle", "Idle").speed_by("y"))
        .state(State::blend_1d("line", "x", [("Walk", 1.3), ("Run", 3.2), ("Sprint", 6.0)]).paced_by("x"))
        .state(State::blend_2d(
            "plane",
            ["x", "y"],
            [("Idle", [1.0, 0.0]), ("Walk", [3.0, 1.0]), ("Run", [5.0, 0.3]), ("Wave", [3.0, -1.0])],
        ))
        .state(State::clip("back", "Walk").speed(-1.3))
        .state(State::clip("jump", "Jump").once().speed(3.0))
        .transition(Transition::from_any("jump").when("jump").uninterruptible())
        .transition(Transition::new("jump", "line").at_exit(1.0));
    let arm = Layer::new("arm")
        .mask("Chest", 0.4)
        .mask("RightShoulder", 1.0)
        .state(State::empty("rest"))
        .state(State::clip("wave", "Wave").speed(4.0))
        .transition(Transition::new("rest", "wave").when("wave"))
        .transition(Transition::new("wave", "rest").when("!wave").at_exit(0.77));
    let lean = Layer::new("lean")
        .additive(Some("Idle"))
        .mask("Spine", 1.0)
        .weighted_by("y")
        .state(State::clip("lean", "Sprint"));
    let parameters = [
        Parameter::speed("x").smoothed(0.2),
        Parameter::float("y", 0.5),
        Parameter::float("pick", 9.0),
        Parameter::bool("wave", false),
        Parameter::trigger("jump"),
    ];
    let desc = parameters
        .into_iter()
        .fold(GraphDesc::new(), GraphDesc::parameter)
        .marker("step", "Walk", 0.11)
        .marker("land", "Jump", 1.13);
    let desc =
        desc.layer(Easing::ALL.iter().enumerate().map(eased).fold(base, Layer::transition)).layer(arm).layer(lean);
    Graph::new(fixtures::character().model(), &desc).unwrap()
}

/// Sets one parameter at random, and returns its name and value.
fn stir(scene: &mut Scene, character: CharacterId, dice: &mut Dice) -> (&'static str, f32) {
    let (choice, roll) = ((dice.roll() * 12.0) as u32, dice.roll());
    let (name, value) = match choice {
        0 => return scene.trigger(character, "jump").map(|()| ("jump", 1.0)).unwrap(),
        1..3 => {
            return scene.set_bool(character, "wave", roll > 0.5).map(|()| ("wave", f32::from(roll > 0.5))).unwrap();
        }
        3..6 => ("x", 7.0 * roll),
        6..8 => ("y", 2.0 * roll - 0.7),
        _ => ("pick", (8.0 * roll).floor()),
    };
    scene.set_float(character, name, value).map(|()| (name, value)).unwrap()
}

fn all_goals() -> Ik {
    let tail = Chain::new("LeftShoulder", "LeftHand").ball("LeftShoulder", 0.3);
    let goals = [
        ("feet", feet()),
        ("arm", Goal::two_bone(["RightUpperArm", "RightLowerArm", "RightHand"])),
        ("chain", Goal::chain(tail)),
        ("look", Goal::look_at("Head", Vec3::Z, 1.1)),
    ];
    Ik::new(fixtures::character().model(), goals).unwrap()
}

#[cfg_attr(test, test)]
pub(super) fn a_graph_with_ik_matches_the_cpu_reference_over_600_frames_of_random_parameters() {
    validated(|rig| {
        let (graph, dice) = (busy_graph(), &mut Dice(8));
        let character = rig.scatter(1, 5.0)[0];
        rig.scene.terrain = Some(fixtures::hills());
        let mut transform = rig.scene.transform(character).unwrap();
        transform.position.y = fixtures::hills().height_at(transform.position);
        rig.scene.set_transform(character, transform).and(rig.scene.set_ik(character, Some(&all_goals()))).unwrap();
        rig.scene.start_graph(character, &graph, 0.4).unwrap();
        let (mut reference, mut worst, mut events) = (Machine::new(&graph, 0.4), 0.0f32, Vec::new());
        for frame in 0..600 {
            let (name, value) = stir(&mut rig.scene, character, dice);
            reference.set(name, value);
            let mut near = || transform.to_affine().transform_point3(Vec3::Y * 1.3 + dice.vector() * 0.6);
            let aim = Aim::at(near()).pole(near()).weight([1.0, 0.0, 0.6, 1.0][frame % 4]);
            rig.scene.aim(character, ["arm", "chain", "look"][frame % 3], aim).unwrap();
            let (before, _) = ticks_at(rig.scene.clock_ns);
            rig.scene.advance(Duration::from_secs_f32(0.06 * dice.roll()));
            let (due, moment) = ticks_at(rig.scene.clock_ns);
            (before..due).for_each(|_| _ = reference.tick());
            let expected = rig.scene.pose_from(character.0.slot(), &reference.layers(moment), transform);
            let found = rig.host.read_pose(&mut rig.scene, character).unwrap();
            worst = worst.max(apart(&found, &PosedModel::from_pose(fixtures::character().model(), &expected)));
            assert!(worst < 2e-4 * 1.75, "frame {frame}: {worst}");
            events.extend(rig.scene.take_events().list.into_iter().map(|event| event.name.to_string()));
        }
        note(format!("at most {worst} m apart, over {} events", events.len()));
        assert_eq!(events, reference.events);
        assert!(
            ["idle", "line", "plane", "back", "jump", "wave", "step", "land"]
                .iter()
                .all(|name| reference.events.contains(name))
        );
    });
}

#[test]
fn the_same_inputs_give_the_same_states_at_any_frame_rate_and_after_a_week() {
    validated(|rig| {
        let graph = busy_graph();
        rig.host.resize([16; 2]).unwrap();
        let mut run = |(rate, days): (u32, u64)| {
            let (start, dice) = (Duration::from_secs(days * 86_400), &mut Dice(5));
            rig.scene = rig.host.renderer().new_scene();
            (rig.scene.terrain, rig.scene.environment.shadow_distance_m) = (Some(fixtures::hills()), None);
            rig.scene.advance(start);
            let characters = rig.scatter(70, 4.0);
            characters.iter().for_each(|&character| rig.scene.start_graph(character, &graph, dice.roll()).unwrap());
            for frame in 0..=2 * rate {
                rig.go_to(start, frame, rate);
                // Six times a second, which all three rates have a frame for.
                for &character in characters.iter().filter(|_| frame % (rate / 6) == 0) {
                    stir(&mut rig.scene, character, dice);
                    rig.scene.steer(character, Steering::goal(dice.vector() * 4.0, 2.0)).unwrap();
                }
                rig.host.draw(&mut rig.scene, &skywards()).unwrap();
            }
            let transforms = rig.transforms(&characters);
            let events = rig
                .scene
                .take_events()
                .list
                .into_iter()
                .map(|event| (event.time - start, event.character.0.slot(), event.name));
            let layers = rig.download(|all| &all.scene.gpu.actors.layer_states);
            ((layers, rig.download(|all| &all.scene.gpu.actors.graph_values)), transforms, events.collect::<Vec<_>>())
        };
        let first = run((60, 0));
        assert!(first.2.len() > 200 && first.2.is_sorted_by_key(|(time, slot, _)| (*time, *slot)));
        for other in [(30, 0), (144, 0), (60, 7)] {
            assert!(run(other) == first, "{other:?}");
        }
    });
}

#[test]
fn root_motion_carries_a_character_round_and_events_that_do_not_fit_are_counted() {
    use crate::model::{Clip, Interpolation, JointId, Keys, Track};
    let (mut builder, root) = (fixtures::tube(2), JointId::new(0));
    // A quarter of a circle of radius 2 in a second, to the left.
    let mut clip = fixtures::glide("arc", 0, 1.0, [Vec3::ZERO, vec3(2.0, 0.0, 2.0)]);
    let turns = vec![Quat::IDENTITY, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)];
    clip.tracks.push(Track::Rotation(root, Keys::new(Interpolation::Linear, vec![0.0, 1.0], turns)));
    builder.add_clip(Clip::new("arc", clip.tracks));
    let model = builder.build().unwrap().with_root_motion("0", RootMotion::Steady).unwrap();
    let desc = GraphDesc::new()
        .with_root_motion()
        .marker("half", "arc", 0.5)
        .layer(Layer::new("base").state(State::clip("arc", "arc")));
    let graph = Graph::new(&model, &desc).unwrap();
    validated(|rig| {
        rig.host.settings_mut().max_events = 150;
        let model = rig.add(&model);
        let characters =
            rig.scene.spawn_many(model, [Spawn::new(Transform::at(Vec3::Y).with_scale(3.0)); 100]).unwrap();
        characters.iter().for_each(|&character| rig.scene.start_graph(character, &graph, 0.0).unwrap());
        let placed = rig.scene.transform(characters[99]).unwrap();
        rig.scene
            .attach(characters[99], characters[0], root, placed)
            .and(rig.scene.detach(characters[99], placed))
            .unwrap();
        rig.scene.advance(Duration::from_secs(2));
        let Transform { position, rotation, .. } = rig.transforms(&characters)[99];
        assert!(
            position.abs_diff_eq(vec3(12.0, 1.0, 0.0), 2e-3) && (rotation * Vec3::Z).abs_diff_eq(Vec3::NEG_Z, 1e-3),
            "{position}"
        );

        let events = rig.scene.take_events();
        let first = &events.list[0];
        assert_eq!((events.list.len(), events.lost), (150, 50));
        assert_eq!(
            (first.character, first.time.as_millis(), first.kind, &*first.name),
            (characters[0], 500, EventKind::Marker, "half")
        );
    });
}

#[test]
fn a_crowd_of_graphs_shares_poses_far_away_and_stays_within_the_error() {
    validated(|rig| {
        let (graph, dice) = (busy_graph(), &mut Dice(6));
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        let place = |at: u32| vec3(0.3 * dice.vector().x, 0.0, -1.0) * 3.0 * 1.03f32.powi(at as i32);
        let places: Vec<_> = (0..190).map(place).collect();
        let characters = rig.scene.spawn_many(model, places.iter().copied().map(Spawn::at)).unwrap();
        let mut references: Vec<_> = characters.iter().map(|_| Machine::new(&graph, 0.0)).collect();
        characters.iter().for_each(|&character| rig.scene.start_graph(character, &graph, 0.0).unwrap());
        for (&character, reference) in characters.iter().zip(&mut references) {
            for (name, value) in [("y", 0.0), ("x", 4.0 * dice.roll())] {
                rig.scene.set_float(character, name, value).unwrap();
                reference.set(name, value);
            }
            rig.scene.trigger(character, "jump").unwrap();
            reference.set("jump", 1.0);
            (0..60).for_each(|_| _ = reference.tick());
        }
        let (ik, hills) = (Ik::new(fixtures::character().model(), [("feet", feet())]).unwrap(), fixtures::hills());
        for (&character, &place) in characters.iter().zip(&places).step_by(2) {
            rig.scene.set_position(character, place.with_y(hills.height_at(place))).unwrap();
            rig.scene.set_ik(character, Some(&ik)).unwrap();
        }
        rig.scene.terrain = Some(hills);
        rig.scene.advance(Duration::from_secs(1));
        rig.host.settings_mut().occlusion_culling = false;
        let stats = rig.draw(&Camera::looking_at(Vec3::Y, vec3(0.0, 1.0, -1.0)));
        let drawn = stats.visible - stats.between_pixels;
        assert!(drawn > 140 && (40..drawn - 20).contains(&stats.poses), "{stats:?}");
        let pose = |slot: usize| {
            rig.scene.pose_from(slot, &references[slot].layers(1.0), rig.scene.transform(characters[slot]).unwrap())
        };
        let poses: Vec<_> = (0..references.len())
            .map(|slot| PosedModel::from_pose(fixtures::character().model(), &pose(slot)))
            .collect();
        let worst = super::lod_error::worst_stray_px(rig, |_, slot| poses[slot].clone());
        note(format!("at most {worst} pixels off, with {} poses for {drawn}", stats.poses));
        assert!(worst > 0.0 && worst <= 1.0, "{worst}");
    });
}
