//! What differs between characters who run one graph.

use super::*;

fn shares(graph: &Graph) -> [f32; 3] {
    let mut shares = [0.0; 3];
    for seed in 0..3000 {
        let mut machine = Machine::new(graph, 0.0);
        machine.seed = seed;
        let chosen = graph.alternative("stand", seed).unwrap();
        assert_near(after(&mut machine, 1)[0], Vec3::X * 10.0 * chosen as f32);
        shares[chosen] += 1.0 / 3000.0;
    }
    shares
}

#[test]
fn seeds_choose_among_alternatives_by_weight_in_code_and_in_a_file() {
    let state = State::clip("stand", "a").weight(2.0).or(Alternative::clip("b")).or(Alternative::clip("c").weight(5.0));
    let found = shares(&graph([Layer::new("base").state(state)]));
    assert!(Vec3::from(found).abs_diff_eq(vec3(2.0, 1.0, 5.0) / 8.0, 0.025), "{found:?}");
    let text = r#"version = 1
        [[layers]]
        name = "base"
        states = [{ name = "stand", clip = "a", weight = 2, alternatives = [{ clip = "b" }, { clip = "c", weight = 5 }] }]"#;
    assert_eq!(shares(&Graph::new(&model(), &GraphDesc::from_toml(text).unwrap()).unwrap()), found);
}

#[test]
fn shorter_legs_take_quicker_steps_at_the_same_speed() {
    let graph = graph([Layer::new("base").state(State::clip("walk", "slow").ground_speeds([2.0]).paced_by("x"))]);
    for (legs, played_s) in [(1.0, 1.0), (0.8, 1.25), (2.0, 0.5)] {
        let mut machine = Machine::new(&graph, 0.0);
        machine.legs = legs;
        machine.set("x", 2.0);
        assert_near(after(&mut machine, 60)[0], Vec3::X * 2.0 * played_s);
    }
}
