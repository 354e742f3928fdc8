//! Wardrobe files, with the files that they name.

use throng::import::Importer;
use throng::{Model, Preparer};
use throng_assets::{POPULATION_FILES, POPULATION_WARDROBE};

use crate::fixture::{Gltf, Loaded, assert_refused, load, load_with};

const SMALL: &str = r##"version = 1
files = ["body.glb", "bottoms.glb", "shoes.glb"]

[[bodies]]
name = "adult"
builds = 2
height = [0.9, 1.1]
morphs = { Heavy = [0, 1] }
joints = [{ names = ["Head"], scale = 0.95 }]

[[slots]]
name = "bottom"
choices = [
  { name = "jeans", parts = ["Jeans"], hides = ["Legs"] },
  { name = "skirt", parts = ["Skirt"] },
]

[[slots]]
name = "shoes"
choices = [
  { name = "boots", parts = ["Boots"], requires = ["bottom.skirt"] },
  { name = "loafers", parts = ["Loafers"] },
]

[[palettes]]
name = "dye"
materials = ["Bottom"]
colors = ["#203050", { name = "wine", color = "#6c2c3a", excludes = ["bottom.jeans"] }]
"##;

/// The files beside it are the population's, and some that do not belong with those.
fn load_wardrobe(text: &str) -> Loaded {
    let (stranger, triangle) = (Gltf::character().glb(), Gltf::triangle().glb());
    let others = [("stranger.glb", &stranger[..]), ("props/triangle.glb", &triangle[..])];
    load_with(&Importer::new(), text.as_bytes(), &[POPULATION_FILES, &others].concat())
}

#[track_caller]
fn changed(from: &str, to: &str) -> Loaded {
    assert_eq!(SMALL.matches(from).count(), 1, "{from}");
    load_wardrobe(&SMALL.replace(from, to))
}

fn slot_names(model: &Model) -> Vec<&str> {
    model.wardrobe().unwrap().slots().iter().map(|slot| slot.name.as_str()).collect()
}

#[test]
fn the_parts_of_several_files_share_one_skeleton() {
    let (body, dressed) = (load(POPULATION_FILES[0].1).unwrap(), load_wardrobe(SMALL).unwrap());
    assert_eq!(slot_names(&dressed), ["body", "build", "bottom", "shoes", "dye"]);
    assert!(dressed.clips() == body.clips() && dressed.morphs() == body.morphs());
    let mut bones = dressed.skins().iter().flat_map(|skin| &skin.joints);
    assert!(dressed.skins().len() >= 3 && bones.all(|bone| bone.index() < body.joints().len()));
}

#[test]
fn a_prop_rides_on_its_joint() {
    let model = changed(r#""shoes.glb"]"#, r#""shoes.glb", { file = "props/triangle.glb", joint = "RightHand" }]"#);
    let model = model.unwrap();
    for time_s in [0.0, 0.4] {
        let pose = model.pose(model.clip("Walk").unwrap(), time_s).unwrap();
        let hand = pose.model_from_joint[model.joint("RightHand").unwrap().index()];
        let corners = &pose.parts.last().unwrap().positions;
        assert!(corners[0].distance(hand.translation.into()) < 1e-5);
        assert!((corners[0].distance(corners[1]) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn one_prop_on_two_joints_can_have_two_names() {
    let text = r#"version = 1
        files = [
            "body.glb",
            { file = "props/triangle.glb", joint = "RightHand", name = "drawn" },
            { file = "props/triangle.glb", joint = "Hips", name = "sheathed" },
        ]
        slots = [{ name = "sword", choices = [{ name = "a", parts = "drawn" }, { name = "b", parts = "sheathed" }] }]"#;
    let model = load_wardrobe(text).unwrap();
    let choices = &model.wardrobe().unwrap().slots()[0].choices;
    assert!(choices.iter().all(|choice| choice.wears.len() == 1) && choices[0].wears != choices[1].wears);
}

#[test]
fn a_texture_and_a_weighted_colour_have_short_forms() {
    let in_full = r#"{ material = "Tee", file = "checks.png" }"#;
    assert!(POPULATION_WARDROBE.contains(in_full));
    let [short, long] = [r#""checks.png""#, r#"{ file = "checks.png" }"#]
        .map(|texture| load_wardrobe(&POPULATION_WARDROBE.replace(in_full, texture)).unwrap());
    assert!(short.materials() == long.materials() && short.parts() == long.parts());
    let model = changed(r##""#203050""##, r##"{ color = "#203050", weight = 3 }"##).unwrap();
    assert_eq!(model.wardrobe().unwrap().slots()[4].choices[0].name, "#203050");
}

#[test]
fn each_mistake_is_refused_with_its_line() {
    let cases: &[(&str, &str, &[&str])] = &[
        (r#"["Jeans"]"#, r#"["Jaens"]"#, &["line 14", r#"no part named "Jaens""#, r#""Jeans""#]),
        (r#"["Legs"]"#, r#"["Tail"]"#, &["line 14", r#"no part named "Tail""#]),
        (r#"["Bottom"]"#, r#"["Denim"]"#, &["line 27", r#"no material named "Denim""#]),
        (r#"["Head"]"#, r#"["Skull"]"#, &["line 9", r#"no joint named "Skull""#]),
        ("Heavy", "Light", &["line 8", r#"no morph named "Light""#]),
        ("bottom.skirt", "bottom.kilt", &["line 21", r#"no choice named "bottom.kilt""#]),
        (
            r#"["Loafers"] }"#,
            r#"["Loafers"], excludes = "bottom.jeans" }"#,
            &["line 18", "cannot be met", r#""shoes" has no choice left after "bottom.jeans""#],
        ),
        (
            r#"requires = ["bottom.skirt"]"#,
            r#"requires = "bottom.skirt", excludes = "bottom.skirt""#,
            &["line 21", "cannot be met", "shoes.boots"],
        ),
        ("bottom.skirt", "shoes.loafers", &["line 21", "another slot"]),
        (r#""shoes.glb""#, r#""stranger.glb""#, &["line 2", "stranger.glb has another skeleton"]),
        (r#""shoes.glb""#, r#""socks.glb""#, &["line 2", "socks.glb"]),
        (r#""shoes.glb""#, r#""bottoms.glb""#, &["line 2", "listed twice"]),
        (r#"name = "skirt""#, r#"name = "jeans""#, &["line 15", r#"two choices are named "jeans""#]),
        ("[0.9, 1.1]", "[1.1, 0.9]", &["line 7", "the smaller number first"]),
        ("builds = 2", "builds = 65", &["line 6", "the limit is 64"]),
        (r#"["Skirt"]"#, r#"["Skirt"], weight = nan"#, &["line 15", "weight must be from 0 to 1000000, but"]),
        (r#"["Skirt"]"#, r#"["Skirt"], wieght = 2"#, &["line 15", "wieght"]),
        (r#"["Skirt"]"#, r#"["Skirt"], texture = { file = "plaid.png" }"#, &["line 15", "plaid.png"]),
        ("#203050", "navy", &["line 28", r#""navy" is not a colour"#]),
        (r##""#203050""##, "[1, 0, 0]", &["line 28", r##"a colour such as "#c08040""##]),
        (r#"files = ["body.glb", "bottoms.glb", "shoes.glb"]"#, "", &["a wardrobe needs `files`"]),
        ("version = 1", "version = 2", &["version 2"]),
        ("version = 1", "", &["version"]),
    ];
    for (from, to, words) in cases {
        assert_refused(changed(from, to), words);
    }
}

#[test]
fn a_wardrobe_as_an_editor_saves_it_gives_the_same_model() {
    let clean = load_wardrobe(SMALL).unwrap();
    let saved = load_wardrobe(&format!("\u{feff}# My crowd\r\n\r\n{}", SMALL.replace('\n', "\r\n"))).unwrap();
    assert!(saved.wardrobe() == clean.wardrobe() && saved.parts() == clean.parts());
}

#[test]
fn a_prepared_file_keeps_its_wardrobe() {
    let model = load_wardrobe(SMALL).unwrap();
    let stored = load(Preparer::new().to_bytes(&model).unwrap()).unwrap();
    assert!(stored.wardrobe().is_some() && stored.wardrobe() == model.wardrobe());
}

#[test]
fn the_population_has_over_10_000_sets_of_parts_and_colours_in_under_5_mb() {
    let model = load_wardrobe(POPULATION_WARDROBE).unwrap();
    let looks: std::collections::HashSet<_> = (0..20_000).map(|seed| model.wardrobe().unwrap().look(seed)).collect();
    assert!(looks.len() > 19_000, "{}", looks.len());
    assert!(POPULATION_FILES.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 5_000_000);
}
