//! The TOML format, and what is said of a wrong graph.

use super::*;

/// Every field of version 1.
const VERSION_1: &str = r#"
version = 1
root_motion = true
report_states = false
parameters = [
    { name = "x", initial = 2, smoothing_s = 0.5 },
    { name = "on", kind = "bool", initial = true },
    { name = "go", kind = "trigger" },
    { name = "v", kind = "speed" },
    { name = "w", kind = "turn" },
]
markers = [{ name = "step é", clip = "a", time_s = 0.5 }]

[[layers]]
name = "base"
states = [
    { name = "a", clip = "a", looping = false, speed = -2, speed_parameter = "x" },
    { name = "mix", x = "v", y = "w", pace = "v", ground_speeds = [2], clips = [{ clip = "slow", x = 1, y = 2, phase = 0.5 }] },
]
transitions = [
    { from = "a", to = "mix", when = ["go", "x < 3"], exit = 0.5, fade_s = 1, easing = "bounce-out" },
    { to = "a", when = "!on", keep_phase = true, interruptible = false },
]

[[layers]]
name = "upper"
additive = true
reference = "z"
weight = 0.5
weight_parameter = "x"
mask = { 1 = 0.5 }
states = [{ name = "none" }]
"#;

#[test]
fn a_file_of_version_1_says_what_the_builders_do_however_it_was_saved() {
    let base = Layer::new("base")
        .state(State::clip("a", "a").once().speed(-2.0).speed_by("x"))
        .state(
            State::blend_2d("mix", ["v", "w"], [("slow", [1.0, 2.0])]).phases([0.5]).paced_by("v").ground_speeds([2.0]),
        )
        .transition(Transition::new("a", "mix").when("go").when("x < 3").at_exit(0.5).fade(1.0, Easing::BounceOut))
        .transition(Transition::from_any("a").when("!on").keeping_phase().uninterruptible());
    let upper =
        Layer::new("upper").additive(Some("z")).weight(0.5).weighted_by("x").mask("1", 0.5).state(State::empty("none"));
    let parameters = [
        Parameter::float("x", 2.0).smoothed(0.5),
        Parameter::bool("on", true),
        Parameter::trigger("go"),
        Parameter::speed("v"),
        Parameter::turn("w"),
    ];
    let built = parameters
        .into_iter()
        .fold(GraphDesc::new(), GraphDesc::parameter)
        .marker("step é", "a", 0.5)
        .layer(base)
        .layer(upper);
    let built = built.with_root_motion().without_state_events();
    Graph::new(&model().with_root_motion("0", crate::RootMotion::Exact).unwrap(), &built).unwrap();

    let utf16 =
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = VERSION_1.replace('\n', "\r").chars().map(|c| c as u8).collect();
    for bytes in [VERSION_1.into(), format!("\u{feff}{VERSION_1}").into_bytes(), utf16, latin1] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(GraphDesc::load(&file).unwrap(), built);
    }
}

#[test]
fn each_mistake_is_named_with_its_place_and_the_right_names() {
    let model = model().with_root_motion("0", crate::RootMotion::Exact).unwrap();
    for (right, wrong, expected) in [
        ("version = 1", "version = 2", "version 2, and this Throng reads version 1"),
        ("version = 1", "", "must start with `version = 1`"),
        ("looping", "loop", "line 17: unknown field `loop`; did you mean \"looping\"?"),
        ("bounce-out", "bouncy", "quad-in-out"),
        (
            r#"clip = "a", l"#,
            r#"clip = "A", l"#,
            r#"layer "base": state "a": tube has no clip named "A"; it has ["a", "b""#,
        ),
        (r#"to = "mix""#, r#"to = "max""#, r#"transition 1: there is no state named "max"; there are ["a", "mix"]"#),
        ("x < 3", "y < 3", r#"condition "y < 3": there is no parameter named "y"; there are ["x", "on""#),
        ("x < 3", "x < 3,5", r#""3,5" is not a number"#),
        ("x < 3", "x != 3", r#""!=" is not one of"#),
        ("x < 3", "x", "must be compared"),
        ("!on", "on > 0", "is not compared"),
        (r#"when = "!on","#, "", "needs a condition or an exit phase"),
        ("{ 1 = 0.5 }", "{ 7 = 0.5 }", r#"no joint or morph named "7"; there are ["0", "1", "2"]"#),
        ("exit = 0.5", "exit = nan", "exit must be from 0 to 1, but is NaN"),
        ("time_s = 0.5", "time_s = 2", r#"marker "step é": time_s must be from 0 to 1"#),
        (r#"name = "mix""#, r#"name = "a""#, r#"two states are named "a""#),
        ("ground_speeds = [2]", "ground_speeds = [0]", "none of its clips covers any ground"),
        ("{ 1 = 0.5 }", "{ hand.R = 1 }", r#"no joint or morph named "hand.R""#),
        ("x < 3", "x < 3 && on", "write a list"),
        (r#"pace = "v""#, r#"pace = "go""#, "a trigger can only be a condition"),
        (r#"reference = "z""#, r#"reference = "zz""#, r#"layer "upper": tube has no clip named "zz""#),
        ("phase = 0.5", "phase = 2", "phase must be from 0 to 1"),
        ("smoothing_s = 0.5", "smoothing_s = inf", "smoothing_s must be"),
        (r#"weight_parameter = "x""#, r#"weight_parameter = "q""#, r#"no parameter named "q""#),
        (r#"name = "base""#, "additive = true", "the first layer poses everything"),
    ] {
        assert!(VERSION_1.contains(right));
        let outcome = GraphDesc::from_toml(&VERSION_1.replace(right, wrong)).and_then(|desc| Graph::new(&model, &desc));
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{wrong}: {message}");
        // A key that is missing has no line.
        let line = VERSION_1[..VERSION_1.find(right).unwrap()].matches('\n').count() + 1;
        let is_missing = right == "version = 1" && wrong.is_empty();
        assert!(is_missing || message.starts_with(&format!("line {line}: ")), "{wrong} is on line {line}: {message}");
    }
}

#[test]
fn a_mistake_has_a_typed_cause() {
    use GraphDefect::*;
    let model = model().with_root_motion("0", crate::RootMotion::Exact).unwrap();
    let defect = |right: &str, wrong: &str| {
        let desc = GraphDesc::from_toml(&VERSION_1.replace(right, wrong));
        desc.and_then(|desc| Graph::new(&model, &desc)).unwrap_err().defect().clone()
    };
    assert!(matches!(defect("looping", "loop"), File(_)));
    assert!(matches!(defect(r#"reference = "z""#, r#"reference = "zz""#), NotInModel(clip) if clip.name == "zz"));
    assert!(matches!(defect("x < 3", "y < 3"), UnknownName { kind: "parameter", name, .. } if name == "y"));
    assert_eq!(defect("phase = 0.5", "phase = 2"), OutOfRange { key: "phase", value: 2.0, min: 0.0, max: 1.0 });
    assert_eq!(defect(r#"name = "mix""#, r#"name = "a""#), DuplicateName { kind: "state", name: "a".into() });
    assert_eq!(defect("x < 3", "x != 3"), UnknownOperator("!=".into()));
    assert_eq!(defect(r#"pace = "v""#, r#"pace = "go""#), TriggerAsNumber);
}

#[test]
fn the_manual_s_example_suits_the_built_in_character() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/animation.md")).unwrap();
    let example = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let graph = Graph::new(crate::fixtures::character().model(), &GraphDesc::from_toml(example).unwrap()).unwrap();
    assert_eq!(graph.0.layers.len(), 2);
}

#[test]
fn a_file_cut_anywhere_is_a_graph_or_an_error() {
    let model = model().with_root_motion("0", crate::RootMotion::Exact).unwrap();
    let cuts = VERSION_1
        .char_indices()
        .map(|(at, _)| GraphDesc::from_toml(&VERSION_1[..at]).and_then(|desc| Graph::new(&model, &desc)));
    assert!(cuts.filter(Result::is_err).count() > VERSION_1.len() * 9 / 10);
}
