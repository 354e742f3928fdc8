//! Levels of detail that come with a model.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use serde_json::json;
use throng::{Model, PreparedModel};

use crate::fixture::{Gltf, assert_warns, load};

/// An OBJ file of balls with a radius of 1, each with its name, its number of rings and its place along X.
fn balls(balls: &[(&str, usize, f32)]) -> Model {
    let (mut text, mut first) = (String::new(), 1);
    for &(name, rings, x) in balls {
        writeln!(text, "g {name}\ns 1").unwrap();
        for at in 0..(rings + 1) * rings {
            let (turn, rise) = (TAU * (at % rings) as f32 / rings as f32, PI * (at / rings) as f32 / rings as f32);
            writeln!(text, "v {} {} {}", x + turn.sin() * rise.sin(), -rise.cos(), turn.cos() * rise.sin()).unwrap();
        }
        for at in 0..rings * rings {
            let [left, right] = [at, at / rings * rings + (at + 1) % rings].map(|corner| first + corner);
            writeln!(text, "f {left} {right} {} {}", right + rings, left + rings).unwrap();
        }
        first += (rings + 1) * rings;
    }
    load(text).unwrap()
}

#[test]
fn named_levels_are_measured_and_generated_ones_follow_them() {
    let model = balls(&[("Head_LOD2", 10, 0.0), ("Head_LOD0", 40, 0.0), ("Head_LOD1", 20, 0.0)]);
    assert_eq!((model.parts().len(), model.authored_lods().len()), (1, 2));
    let prepared = PreparedModel::new(&model).unwrap();
    let levels = prepared.levels();
    let [exact, first, second, generated @ ..] = &levels[..] else { panic!("{prepared:?}") };
    for (level, rings) in [(exact, 40), (first, 20), (second, 10)] {
        assert!((2 * rings * (rings - 1)..=2 * rings * rings).contains(&level.triangles), "{level:?}");
    }
    for (level, rings) in [(first, 20.0), (second, 10.0)] {
        // The middle of a chord around the equator lies this far inside the ball.
        let sagitta = 1.0 - (PI / rings).cos();
        assert!(level.is_authored && (sagitta..2.0 * sagitta).contains(&level.error), "{level:?} for {sagitta}");
    }
    assert!(!generated.is_empty() && generated.iter().all(|it| !it.is_authored && it.triangles < second.triangles));
}

#[test]
fn levels_that_are_laid_out_side_by_side_are_not_drawn_and_that_is_reported() {
    let prepared = PreparedModel::new(&balls(&[("Head", 16, 0.0), ("Head_LOD1", 8, 3.0)])).unwrap();
    assert!(prepared.levels()[0].triangles <= 512 && prepared.levels().iter().all(|level| !level.is_authored));
    assert!(prepared.slow_paths()[0].cause.contains("1 of its 1 authored LODs"), "{:?}", prepared.slow_paths());
}

#[test]
fn msft_lod_nodes_take_the_place_of_the_node_that_lists_them() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsUsed"] = json!(["MSFT_lod"]);
    gltf.json["nodes"] = json!([
        {"name": "hand", "children": [1]},
        {"name": "near", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [3, 2]}}},
        {"name": "far", "mesh": 0},
        {"name": "middle", "mesh": 0},
    ]);
    let model = gltf.model();
    let node = |part| &model.joints()[model.node_of(part).unwrap().index()];
    let parts = model.parts().iter().chain(model.authored_lods().iter().flat_map(|lod| &lod.parts));
    let hand = model.joint("hand").ok();
    assert_eq!(
        Vec::from_iter(parts.map(node).map(|it| (it.name.as_str(), it.parent))),
        [("near", hand), ("middle", hand), ("far", hand)]
    );
    assert_eq!((model.parts().len(), model.warnings().len()), (1, 0));
}

#[test]
fn a_name_that_has_no_finer_level_is_a_part_of_its_own_or_a_warning() {
    let with_nodes = |names: &[&str]| {
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"] = names.iter().map(|name| json!({"name": name, "mesh": 0})).collect();
        gltf.json["meshes"][0]["name"] = "mesh".into();
        gltf.json["scenes"][0]["nodes"] = (0..names.len()).collect();
        gltf.model()
    };
    let model = with_nodes(&["Body_LOD0", "Body_LOD1", "Sword_LOD1"]);
    assert_eq!((model.part_names(), model.warnings()), (vec!["Body_LOD0", "mesh", "Sword_LOD1"], &[][..]));
    assert_warns(&with_nodes(&["Hat_LOD0", "Sword_LOD2"]), r#""Sword_LOD2" is taken for a coarser level"#);
    assert_warns(&with_nodes(&["SK_Hero", "Hero_LOD1"]), r#""Hero_LOD1" has no finer level"#);
}
