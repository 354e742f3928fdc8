//! States, fades, blends and layers.

use super::*;

#[test]
fn a_fade_follows_its_easing_between_ticks_too() {
    let graph = graph([abc().transition(Transition::new("a", "b").when("x > 1").fade(1.0, Easing::QuadIn))]);
    let mut machine = Machine::new(&graph, 0.0);
    machine.set("x", 1.0);
    assert_near(after(&mut machine, 5)[0], Vec3::ZERO);
    machine.set("x", 1.5);
    assert_near(after(&mut machine, 30)[0], Vec3::X * 2.5);
    assert_near(blend(&model(), &machine.layers(0.5)).joints[0].position, Vec3::X * 10.0 * (29.5f32 / 60.0).powi(2));
    assert_near(after(&mut machine, 30)[0], Vec3::X * 10.0);
    assert_eq!(machine.events, ["b"]);
}

#[test]
fn an_interrupted_fade_goes_on_beneath_the_new_one() {
    let to = |state: &str, condition: &str| Transition::from_any(state).when(condition).fade(1.0, Easing::Linear);
    let graph = graph([abc()
        .transition(to("c", "x >= 2"))
        .transition(Transition::new("a", "b").when("on").fade(1.0, Easing::Linear))]);
    let mut machine = Machine::new(&graph, 0.0);
    machine.set("on", 1.0);
    after(&mut machine, 30);
    machine.set("x", 2.0);
    // A quarter of c, over three quarters of the way from a to b.
    assert_near(after(&mut machine, 15)[0], Vec3::X * (0.25 * 20.0 + 0.75 * 7.5));
    assert_near(after(&mut machine, 45)[0], Vec3::X * 20.0);
    assert_eq!(machine.events, ["b", "c"]);
}

#[test]
fn no_storm_of_transitions_makes_the_pose_jump() {
    let to = |(at, state)| Transition::from_any(state).when(format!("x == {at}")).fade(0.5, Easing::Linear);
    let graph = graph([["a", "b", "c"].into_iter().enumerate().map(to).fold(abc(), Layer::transition)]);
    let (mut machine, mut last, dice) = (Machine::new(&graph, 0.0), 0.0, &mut crate::fixtures::Dice(1));
    for _ in 0..300 {
        machine.set("x", (dice.roll() * 3.0).floor());
        let x = after(&mut machine, 1)[0].x;
        // Each of three fades moves at most 20 in 30 ticks.
        assert!((x - std::mem::replace(&mut last, x)).abs() <= 2.0);
    }
    assert!(machine.events.len() > 20);
}

#[test]
fn a_trigger_waits_for_its_exit_and_is_used_once() {
    let layer = abc()
        .transition(Transition::new("a", "b").when("go").at_exit(0.5))
        .transition(Transition::new("b", "c").when("go"));
    let graph = graph([layer]);
    let mut machine = Machine::new(&graph, 0.75);
    machine.set("go", 1.0);
    after(&mut machine, 45);
    assert_eq!(machine.state(0), "a");
    after(&mut machine, 1);
    assert_eq!(machine.state(0), "b");
    after(&mut machine, 100);
    assert_eq!(machine.state(0), "b");
}

#[test]
fn an_uninterruptible_fade_ends_first() {
    let first = Transition::new("a", "b").when("!on").fade(0.5, Easing::Linear).uninterruptible();
    let graph = graph([abc().transition(first).transition(Transition::new("b", "c").when("!on"))]);
    let mut machine = Machine::new(&graph, 0.0);
    assert_near(after(&mut machine, 30)[0], Vec3::X * 10.0);
    after(&mut machine, 1);
    assert_eq!(machine.events, ["b", "c"]);
}

#[test]
fn states_have_their_speed_and_direction_and_hold_their_end() {
    let x_after = |state: State, ticks| {
        let graph = graph([Layer::new("base").state(state)]);
        let mut machine = Machine::new(&graph, 0.0);
        machine.set("x", 0.5);
        after(&mut machine, ticks)[0]
    };
    let slow = || State::clip("slow", "slow");
    assert_near(x_after(slow().speed(4.0).speed_by("x"), 120), Vec3::X * 2.0);
    assert_near(x_after(slow().speed(2.0).once(), 120), Vec3::X * 6.0);
    assert_near(x_after(slow().speed(-1.0).once(), 60), Vec3::X * 4.0);
}

#[test]
fn blends_weigh_the_clips_around_their_point_or_nearest_to_it() {
    let line = State::blend_1d("line", "x", [("c", 4.0), ("a", 0.0), ("b", 1.0)]);
    let plane = State::blend_2d("plane", ["x", "y"], [("a", [0.0, 0.0]), ("b", [1.0, 0.0]), ("z", [0.0, 1.0])]);
    for (state, [x, y], expected) in [
        (&line, [2.5, 0.0], Vec3::X * 15.0),
        (&line, [9.0, 0.0], Vec3::X * 20.0),
        (&plane, [0.2, 0.3], vec3(2.0, 0.0, 3.0)),
        (&plane, [1.0, 1.0], vec3(5.0, 0.0, 5.0)),
        (&plane, [-3.0, 0.5], vec3(0.0, 0.0, 5.0)),
    ] {
        let graph = graph([Layer::new("base").state(state.clone())]);
        let mut machine = Machine::new(&graph, 0.0);
        [("x", x), ("y", y)].into_iter().for_each(|(name, value)| machine.set(name, value));
        assert_near(after(&mut machine, 1)[0], expected);
    }
}

#[test]
fn blended_clips_share_a_phase_over_their_mean_duration() {
    let graph = graph([
        Layer::new("base").state(State::blend_1d("both", "x", [("up", -1.0), ("slow", 1.0)]).phases([0.0, 0.25]))
    ]);
    // A quarter through a cycle of 2 s, and "slow" a quarter further.
    let [root, second] = after(&mut Machine::new(&graph, 0.0), 30);
    assert_near(root + second, vec3(0.5 * 3.0, 1.0 + 0.5 * 0.5, 0.0));
}

#[test]
fn layers_override_or_add_within_their_masks() {
    let base = || Layer::new("base").state(State::clip("b", "b"));
    let upper = || Layer::new("upper").state(State::clip("up", "up"));
    for (layer, expected) in [
        (upper().weight(0.5), [Vec3::X * 5.0, Vec3::Y * 1.5]),
        (upper().mask("1", 0.25), [Vec3::X * 10.0, Vec3::Y * 1.25]),
        (upper().mask("0", 1.0).mask("1", 0.0), [Vec3::ZERO, Vec3::Y]),
        (upper().additive(None), [Vec3::X * 10.0, Vec3::Y * 2.0]),
        (upper().additive(Some("z")).weight(0.5), [vec3(10.0, 0.0, -5.0), Vec3::Y * 1.5]),
        (upper().weighted_by("x"), [Vec3::X * 10.0, Vec3::Y]),
        (Layer::new("idle").state(State::empty("none")), [Vec3::X * 10.0, Vec3::Y]),
    ] {
        let found = after(&mut Machine::new(&graph([base(), layer]), 0.0), 30);
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn a_smoothed_parameter_covers_63_percent_in_its_time() {
    let state = State::blend_1d("line", "x", [("a", 0.0), ("b", 1.0)]);
    let desc =
        GraphDesc::new().parameter(Parameter::float("x", 0.0).smoothed(0.5)).layer(Layer::new("base").state(state));
    let graph = Graph::new(&model(), &desc).unwrap();
    let mut machine = Machine::new(&graph, 0.0);
    machine.set("x", 1.0);
    assert_near(after(&mut machine, 30)[0], Vec3::X * 6.3212);
}

#[test]
fn markers_come_once_a_lap_in_order_and_at_both_ends() {
    let events = |state: State| {
        let desc = desc([Layer::new("base").state(state)])
            .marker("end", "a", 1.0)
            .marker("middle", "a", 0.4)
            .marker("start", "a", 0.0);
        let graph = Graph::new(&model(), &desc.marker("other", "b", 0.5)).unwrap();
        let mut machine = Machine::new(&graph, 0.0);
        after(&mut machine, 100);
        machine.events.join(" ")
    };
    assert_eq!(events(State::clip("a", "a")), "start middle end start middle");
    assert_eq!(events(State::clip("a", "a").once()), "start middle end");
    assert_eq!(events(State::clip("a", "a").once().speed(-1.0)), "end middle start");
}
