//! Rolling, rules and builds. The file format is tested through the importer, in `tests/import/wardrobes.rs`.

use glam::Vec3;

use super::*;
use crate::Model;
use crate::animation::{Locals, Pose};
use crate::fixtures::{self, population_model};
use crate::model::{Build, Material, Mesh, ModelBuilder, Wardrobe};

fn wardrobe_of(desc: WardrobeDesc) -> Result<Wardrobe, WardrobeError> {
    let model = fixtures::cube(Material::default()).build().unwrap();
    Ok(model.with_wardrobe(&desc)?.wardrobe().unwrap().clone())
}

fn breaks_a_rule(wardrobe: &Wardrobe, look: &[usize]) -> bool {
    let chosen = wardrobe.slots().iter().zip(look).map(|(slot, &choice)| &slot.choices[choice]);
    chosen.flat_map(|choice| &choice.conflicts).any(|other| look[usize::from(other.slot)] == usize::from(other.choice))
}

#[test]
fn choices_come_by_their_weights_among_those_that_the_rules_allow() {
    let hats = [
        Item::new("none").weight(2.0),
        Item::new("cap").weight(6.0).excludes(["hair.bun"]),
        Item::new("pin").requires(["hair.bun"]),
        Item::new("crown").weight(0.0),
    ];
    let desc = WardrobeDesc::new().slot("hair", [Item::new("crop").weight(3.0), Item::new("bun")]).slot("hat", hats);
    let (wardrobe, mut shares) = (wardrobe_of(desc).unwrap(), [[0.0f32; 4]; 2]);
    (0..40_000).map(|seed| wardrobe.look(seed)).for_each(|look| shares[look[0]][look[1]] += 1.0 / 40_000.0);
    let expected = [[0.75 * 0.25, 0.75 * 0.75, 0.0, 0.0], [0.25 * 2.0 / 3.0, 0.0, 0.25 / 3.0, 0.0]];
    for (&found, &expected) in shares.as_flattened().iter().zip(expected.as_flattened()) {
        assert!((found - expected).abs() <= 0.05 * expected, "{shares:?}");
    }
}

#[test]
fn a_seed_gives_the_same_look_in_every_release() {
    let slot = |count: usize| (0..count).map(|number| Item::new(number.to_string()).weight(1.0 + number as f32));
    let wardrobe = wardrobe_of(WardrobeDesc::new().slot("a", slot(9)).slot("b", slot(30))).unwrap();
    assert_eq!([0, 1, u32::MAX].map(|seed| wardrobe.look(seed)), [[7, 24], [4, 21], [5, 26]]);
}

#[test]
fn setting_one_choice_changes_only_those_that_no_longer_suit() {
    let wardrobe = population_model().wardrobe().unwrap();
    let slot = |name: &str| wardrobe.slots().iter().position(|slot| slot.name == name).unwrap();
    for seed in 0..500 {
        let mut expected = wardrobe.look(seed);
        assert!(!breaks_a_rule(wardrobe, &expected));
        let mut made = vec![None; expected.len()];
        (made[slot("skin")], expected[slot("skin")]) = (Some(3), 3);
        assert_eq!(wardrobe.roll(seed, made), expected);
    }
}

#[test]
fn whichever_choice_is_set_the_others_keep_to_the_rules() {
    let wardrobe = population_model().wardrobe().unwrap();
    for (index, slot) in wardrobe.slots().iter().enumerate() {
        for (choice, seed) in (0..slot.choices.len()).flat_map(|choice| (0..50).map(move |seed| (choice, seed))) {
            let mut made = vec![None; wardrobe.slots().len()];
            made[index] = Some(choice);
            let look = wardrobe.repaired(seed, &made).unwrap_or_else(|| wardrobe.roll(seed, made));
            let name = &slot.choices[choice].name;
            assert!(look[index] == choice && !breaks_a_rule(wardrobe, &look), "{}.{name}, seed {seed}", slot.name);
        }
    }
}

#[test]
fn a_dead_end_that_takes_three_slots_to_reach_is_found() {
    let pair = || [Item::new("a"), Item::new("b")];
    let last = [Item::new("x").excludes(["first.a"]), Item::new("y").excludes(["second.b"])];
    let desc = WardrobeDesc::new().slot("first", pair()).slot("second", pair()).slot("third", last);
    let message = wardrobe_of(desc).unwrap_err().to_string();
    assert!(
        message.starts_with("slots.2: ") && message.contains("first.a") && message.contains("second.b"),
        "{message}"
    );
}

/// The lowest and the highest point at a moment of the walk.
fn ends(model: &Model, build: Option<&Build>, time_s: f32) -> [f32; 2] {
    let mut locals = Locals::sample(model, model.clip("Walk").ok(), time_s);
    build.inspect(|build| build.apply(&mut locals.joints, &mut locals.morph_weights));
    let pose = Pose::new(model, locals);
    let points = model.parts().iter().flat_map(|part| pose.skin(model, part)).map(|(position, _)| position);
    let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    [low.y, high.y]
}

#[test]
fn builds_span_their_range_and_walk_on_the_ground() {
    let model = fixtures::import("character", throng_assets::CHARACTER_GLB).unwrap();
    let legs = Joints::new(["LeftUpperLeg", "RightUpperLeg"]).scale(1.25..=1.25);
    let desc = WardrobeDesc::new()
        .body(Body::new("sized").builds(3).height(0.5..=1.5))
        .body(Body::new("leggy").builds(1).joints(legs));
    let dressed = model.with_wardrobe(&desc).unwrap();
    let strides = dressed.builds().iter().map(|build| build.stride);
    assert!(strides.zip([0.5, 1.0, 1.5, 1.24]).all(|(found, expected)| (found - expected).abs() < 0.02));
    for time_s in (0..10).map(|step| 0.11 * step as f32) {
        let [sole, crown] = ends(&model, None, time_s);
        for (build, height) in dressed.builds().iter().zip([0.5, 1.0, 1.5, 1.12]) {
            let [low, high] = ends(&dressed, Some(build), time_s);
            assert!(
                (low - sole).abs() < 0.005 && (high / crown - height).abs() < 0.02,
                "{low} to {high} at {time_s} s"
            );
        }
    }
}

#[test]
fn a_build_stands_on_its_soles_whatever_hangs_lower() {
    let model = fixtures::import("character", throng_assets::CHARACTER_GLB).unwrap();
    let hips = model.joint("Hips").unwrap();
    let hips_y = Pose::sample(&model, None, 0.0).model_from_joint[hips.index()].translation.y;
    // One reaches under the ground, one just to it, and one only once the legs are short.
    for length in [hips_y + 0.5, hips_y, hips_y - 0.1] {
        let staff = Mesh::triangles("staff", vec![Vec3::ZERO, Vec3::X, Vec3::NEG_Y * length], vec![0, 1, 2]);
        let staff = fixtures::still(&mut ModelBuilder::new("staff"), [(staff, Material::default())]);
        let legs = Joints::new(["LeftUpperLeg", "RightUpperLeg"]).scale(0.5..=1.5);
        let desc = WardrobeDesc::new().body(Body::new("any").builds(2).height(0.8..=0.8).joints(legs));
        let dressed = model.with_prop(&staff, hips).unwrap().with_wardrobe(&desc).unwrap();
        for build in dressed.builds() {
            let ([sole, _], [built, _]) = (ends(&model, None, 0.3), ends(&model, Some(build), 0.3));
            assert!((built - sole).abs() < 0.005, "{built} with a staff of {length}");
            assert!((build.stride - 0.8).abs() > 0.3);
        }
    }
}
