//! Rigs with odd scales and degenerate geometry, from import to a drawn frame.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use glam::{Mat4, Vec4};
use serde_json::json;

use super::*;
use crate::fixtures::odd_rig;
use crate::fixtures::odd_rig::glb::Glb;
use crate::fixtures::odd_rig::shape::{BALL, Grid};

/// Nine skinned balls, one inside the other. Each is on a joint scaled by 0.001, whose end joint is scaled by 1,000.
fn nested_balls() -> Model {
    let (mut glb, mut roots, grid) = (Glb::default(), Vec::new(), Grid::new(8, 6));
    for layer in 0..9 {
        let end = glb.add("nodes", json!({"scale": [1e3, 1e3, 1e3], "translation": [0, 1, 0]}));
        let joint = glb.add("nodes", json!({"scale": [1e-3, 1e-3, 1e-3], "children": [end]}));
        let matrices = glb.floats(&[Mat4::IDENTITY; 2]);
        let skin = glb.add("skins", json!({"joints": [joint, end], "inverseBindMatrices": matrices}));
        let positions: Vec<_> = grid.uvs.iter().map(|&uv| BALL(uv) * (1.0 - 0.1 * layer as f32)).collect();
        let weights: Vec<_> = grid.uvs.iter().map(|uv| Vec4::new(1.0 - uv.y, uv.y, 0.0, 0.0)).collect();
        let attributes = json!({
            "POSITION": glb.floats(&positions),
            "WEIGHTS_0": glb.floats(&weights),
            "JOINTS_0": glb.shorts(&vec![[0, 1, 0, 0]; weights.len()]),
        });
        let primitive = json!({"attributes": attributes, "indices": glb.shorts(&grid.indices)});
        let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
        roots.extend([joint, glb.add("nodes", json!({"mesh": mesh, "skin": skin}))]);
    }
    glb.add("scenes", json!({"nodes": roots}));
    fixtures::import("nested balls", &glb.into_bytes()).unwrap()
}

#[test]
fn shapes_on_joints_that_magnify_a_thousandfold_get_faithful_lods() {
    let prepared = PreparedModel::new(&nested_balls()).unwrap();
    assert_lods_are_sound(&prepared);
    assert!(prepared.levels().last().unwrap().triangles < 40, "{prepared:?}");
    validated(|rig| {
        let model = rig.scene.add_model(&prepared).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let [exact, coarsest] = [0.0, 1e4].map(|error_px| {
            rig.host.settings_mut().lod_error_px = error_px;
            count(&rig.mask(&Camera::looking_at(vec3(2.0, 1.0, 2.0), Vec3::ZERO))) as f32
        });
        assert!(exact > 1000.0 && (coarsest / exact - 1.0).abs() < 0.17, "{coarsest} pixels for {exact}");
    });
}

fn assert_lods_are_sound(prepared: &PreparedModel) {
    for [finer, coarser] in prepared.levels().array_windows() {
        assert!(finer.error < coarser.error && coarser.error.is_finite(), "{prepared:?}");
        assert!(finer.triangles > coarser.triangles && coarser.triangles > 0, "{prepared:?}");
    }
    let (surface, binds) = (&prepared.0.surface, &prepared.0.programs.binds);
    assert!(surface.rest_vertices.iter().all(|vertex| vertex.position.is_finite()));
    assert!(surface.morph_deltas.iter().all(|delta| Vec3::from(delta.position).is_finite()));
    assert!(binds.iter().flat_map(|bind| bind.rows).all(Vec4::is_finite));
}

/// Draws the model near and far, at rest and in each clip. A plain cube that stands among them must still show.
fn assert_draws(rig: &mut Rig, prepared: &PreparedModel) {
    let model = rig.scene.add_model(prepared).unwrap();
    for distance_m in [0.0, 30.0, 300.0] {
        let spawn = || Spawn::at(vec3(3.0, 0.0, -distance_m));
        rig.scene.spawn(model, spawn()).unwrap();
        for clip in (0..prepared.model().clips().len()).map(ClipId::new) {
            rig.scene.spawn(model, spawn().playing(Play::new(clip).phase(0.4))).unwrap();
        }
    }
    rig.scene.advance(Duration::from_millis(40));
    let light = rig.radiance(&street());
    assert!(light.0.iter().all(|pixel| pixel.is_finite()), "the picture has a NaN or an infinity");
    assert!(rig.host.renderer().stats().triangles > 0, "the cube has vanished");
    rig.scene.remove_model(model).unwrap();
}

/// `THRONG_ODD_RIGS=100..2000` tries other seeds.
#[test]
fn odd_rigs_are_prepared_and_drawn_or_refused_by_name() {
    let seeds = std::env::var("THRONG_ODD_RIGS").map_or(0..96, |range| {
        let (from, to) = range.split_once("..").unwrap();
        from.parse().unwrap()..to.parse::<u64>().unwrap()
    });
    let (mut drawn, mut simplified) = (0, 0);
    validated(|rig| {
        rig.scene.environment.shadow_distance_m = Some(40.0);
        let cube = rig.add(&fixtures::cube(Material::default()).build().unwrap());
        rig.scene.spawn(cube, Spawn::at(Vec3::Y)).unwrap();
        for seed in seeds.clone() {
            println!("seed {seed}");
            let mut rng = SplitMix64::seed_from_u64(seed);
            let recipe: Vec<u8> = (0..1024).map(|_| rng.random::<u8>()).collect();
            match fixtures::import("odd.glb", &odd_rig::from_recipe(&recipe)) {
                Ok(model) => {
                    let prepared = PreparedModel::new(&model).unwrap();
                    assert_lods_are_sound(&prepared);
                    assert_draws(rig, &prepared);
                    drawn += 1;
                    simplified += usize::from(prepared.levels().len() > 1);
                }
                // Products of the largest numbers overflow.
                Err(error) => assert!(error.to_string().contains("finite"), "{error}"),
            }
        }
    });
    let tried = seeds.count();
    println!("of {tried} rigs, {drawn} were drawn and {simplified} have coarser LODs");
    assert!(4 * drawn >= 3 * tried && 4 * simplified >= tried);
}
