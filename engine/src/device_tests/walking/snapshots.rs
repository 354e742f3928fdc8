//! Runs repeat, and go on from a snapshot as they did the first time.

use std::time::Duration;

use glam::{Vec3, vec3};

use super::senses::{sensing_graph, start_all};
use super::{block_of, spot};
use crate::device_tests::{Rig, validated};
use crate::effect::{Body, Emitter};
use crate::fixtures::levels;
use crate::navigation::{Destination, Group, Source};
use crate::{Anchor, CharacterId, Light, Snapshot, SnapshotError, Spawn};

/// A queue at a door, a stream from a source against it, a fight, and a ball with a light and sparks on it.
fn build(rig: &mut Rig) {
    rig.scene = rig.host.renderer().new_scene();
    let (model, graph) = (rig.enter(levels::of(&levels::two_doors())), sensing_graph());
    let (queue, members) = rig.muster(model, Group::new().team(1), &block_of(100, vec3(-4.5, 0.0, 0.0)));
    start_all(rig, &members, &graph);
    rig.send(queue, Destination::zones([spot(3.0, -2.0)]).leaving());
    let stream = rig.scene.add_group(Group::new().team(2)).unwrap();
    rig.scene.add_source(Source::new(model, spot(4.0, 8.0), stream, 3.0).graph(&graph)).unwrap();
    rig.send(stream, Destination::team(1));
    let ball = rig.scene.spawn(model, Spawn::at(vec3(6.0, 150.0, 0.0))).unwrap();
    rig.scene.add_body(ball, Body { velocity: Vec3::Z * 0.3, ..Body::default() }).unwrap();
    rig.scene.add_emitter_on(Emitter::at(Vec3::ZERO), Anchor::Character(ball)).unwrap();
    rig.scene.add_light(Light::point(Vec3::Y, 5.0)).unwrap();
}

/// Goes on for 6 s at this frame rate. Returns each slot's place, and each event's slot, time and name.
fn go_on(rig: &mut Rig, rate: u32) -> (Vec<Vec3>, Vec<(usize, Duration, String)>) {
    let start = rig.scene.time();
    for frame in 1..=6 * rate {
        rig.go_to(start, frame, rate);
        rig.host.simulate(&mut rig.scene).unwrap();
    }
    let everyone: Vec<CharacterId> = rig.scene.characters.all();
    let places = rig.places(&everyone);
    let events = rig.scene.take_events().list;
    (places, events.iter().map(|event| (event.character.0.slot(), event.time, event.name.to_string())).collect())
}

#[test]
fn a_run_repeats_exactly_at_any_frame_rate_and_from_a_snapshot_in_a_scene_that_is_built_anew() {
    validated(|rig| {
        build(rig);
        let opening = go_on(rig, 10);
        let pending = rig.scene.snapshot();
        rig.host.simulate(&mut rig.scene).unwrap();
        let expected = go_on(rig, 10);
        assert!(["left", "entered", "hit"].iter().all(|name| expected.1.iter().any(|event| event.2 == *name)));
        let snapshot = Snapshot::from_bytes(&pending.get().unwrap().unwrap().to_bytes()).unwrap();

        rig.scene.restore(&snapshot).unwrap();
        assert!(go_on(rig, 10) == expected, "in the same scene");
        build(rig);
        assert!(go_on(rig, 25) == opening, "from the start");
        build(rig);
        rig.scene.restore(&snapshot).unwrap();
        assert!(go_on(rig, 25) == expected, "in a new scene");
        rig.draw(&crate::device_tests::street());
    });
}

#[test]
fn a_snapshot_of_another_scene_or_a_damaged_one_is_refused_and_changes_nothing() {
    validated(|rig| {
        build(rig);
        let pending = rig.scene.snapshot();
        rig.run_for(0.2);
        let snapshot = pending.get().unwrap().unwrap();
        let mut bytes = snapshot.to_bytes();
        assert_eq!(Snapshot::from_bytes(&bytes[..bytes.len() - 1]).unwrap_err(), SnapshotError::Damaged);
        assert_eq!(Snapshot::from_bytes(&bytes[1..]).unwrap_err(), SnapshotError::NotASnapshot);
        bytes[12] = 2;
        let checksum = crc32fast::hash(&bytes[12..]);
        bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
        assert_eq!(Snapshot::from_bytes(&bytes).unwrap_err(), SnapshotError::Version(2));

        rig.scene = rig.host.renderer().new_scene();
        let refusal =
            |rig: &mut Rig, graphs: &[_]| rig.scene.restore_with(snapshot, graphs, &[]).unwrap_err().to_string();
        assert!(refusal(rig, &[]).contains("its model number 0 was \"character\""));
        let model = rig.enter(levels::of(&levels::stair_and_deck()));
        let own = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        assert!(refusal(rig, &[]).contains("a graph or IK goals"));
        assert!(refusal(rig, &[sensing_graph()]).contains("levels differ"));
        assert!(rig.scene.contains(own) && rig.scene.time().is_zero());
    });
}
