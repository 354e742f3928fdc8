//! Wardrobes in commands and scene files, and `bench --hide-share`.

use tempfile::TempDir;

use super::pixels::{Color, GREEN, RED, shoot};
use super::{assert_fails, folder, json, positions, sandbox, write};

/// Two dyes for a white slab.
pub fn write_dyes(folder: &TempDir) {
    write(folder, "slab.mtl", "newmtl cloth\nKd 1 1 1\n");
    write(folder, "slab.obj", "mtllib slab.mtl\nusemtl cloth\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    let colors = "[{ name = 'red', color = '#f00' }, { name = 'green', color = '#0f0' }]";
    let text = format!(
        "version = 1\nfiles = ['slab.obj']\n[[palettes]]\nname = 'dye'\nmaterials = 'cloth'\ncolors = {colors}"
    );
    write(folder, "dyes.toml", &text);
}

/// `crowd` has further keys of its crowd, from line 10.
pub fn scene(crowd: &str) -> String {
    format!(
        "version = 1\ncamera = {{ eye = [0, 14, 0.1], target = [0, 0, 0] }}\nlook = {{ quality = 'plain', debug_view = 'base-color' }}\n\
         background = {{ color = [0, 0, 0], ground = false, shadows_m = 0 }}\nmodels.slab.file = 'dyes.toml'\n\
         [crowds.main]\nmodels = ['slab']\ncount = 25\nformation = {{ kind = 'grid' }}\n{crowd}"
    )
}

#[test]
fn a_scene_rerolls_a_crowd_and_sets_what_all_wear() {
    let folder = folder();
    write_dyes(&folder);
    let red_and_green = |crowd: &str| {
        write(&folder, "a.toml", &scene(crowd));
        let (picture, _) = shoot(&folder, "run a.toml --size 160x90");
        let places = |color: Color| {
            let found = picture.enumerate_pixels().filter(|(.., pixel)| color(pixel.0.map(f32::from)));
            Vec::from_iter(found.map(|(x, y, _)| (x, y)))
        };
        [RED, GREEN].map(places)
    };
    let ([red, green], [rerolled, _]) = (red_and_green(""), red_and_green("look_seed = 1"));
    assert!(red.len() > 100 && green.len() > 100 && rerolled != red);
    let [red, green] = red_and_green("choices = { dye = 'green' }");
    assert!(red.is_empty() && green.len() > 200);

    write(&folder, "a.toml", &scene("choices = { dye = 'gren' }"));
    assert_fails(&mut sandbox(&folder, "run a.toml --headless"), 1, "line 10: crowds.main.choices.dye");
    write(
        &folder,
        "dyes.toml",
        "version = 1\nfiles = ['slab.obj']\n[[slots]]\nname = 'a'\nchoices = [{ name = 'b', parts = 'Cape' }]",
    );
    assert_fails(
        &mut sandbox(&folder, "crowd --model dyes.toml --headless"),
        1,
        "line 5: there is no part named \"Cape\"",
    );
}

#[test]
fn pose_gives_a_wardrobe_one_build_on_the_device_and_on_the_cpu() {
    let folder = folder();
    write(&folder, "tall.toml", "version = 1\nfiles = ['hero.glb']\n[[bodies]]\nname = 'tall'\nheight = [1.5, 2]");
    let poses = |flags: &str| json(&folder, &format!("pose {flags} --at Walk:0.3 --at Walk:0.3"))["poses"].clone();
    let [device, cpu, plain] = ["tall.toml", "tall.toml --cpu", "hero.glb --cpu"].map(poses);
    assert_eq!(device[0], device[1]);
    assert!(positions(&device[1]).iter().zip(positions(&cpu[1])).all(|(a, b)| (a - b).abs() < 1e-3));
    let top = |pose: &serde_json::Value| positions(pose).into_iter().fold(0.0, f64::max);
    assert!(top(&cpu[0]) > 1.45 * top(&plain[0]));
}

#[test]
fn the_population_s_looks_cost_no_memory_and_few_poses() {
    let folder = folder();
    let bench = |flags: &str| {
        json(
            &folder,
            &format!(
                "bench --model builtin:population --clip Walk --count 12000 --size 320x180 --frames 1 --warmup 0 {flags}"
            ),
        )
    };
    let (many, one) = (bench("--validate"), bench("--look-seed 1"));
    assert!(many["looks"].as_u64().unwrap() > 11_000 && one["looks"] == 1 && many["degraded"] == 0);
    assert_eq!(many["character_bytes"], one["character_bytes"]);
    assert!(many["poses"].as_u64().unwrap() < 2 * one["poses"].as_u64().unwrap(), "{many}");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn hiding_a_share_of_the_parts_keeps_a_crowd_on_the_fast_path_and_its_area() {
    let folder = folder();
    let knight = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/gltf/Knight.glb");
    std::fs::copy(knight, folder.path().join("knight.glb")).unwrap();
    let bench = |flags: &str| {
        let arguments = "bench --model knight.glb --count 900 --size 272x153 --frames 1 --warmup 0 --mask mask.png";
        let report = json(&folder, &format!("{arguments} {flags}"));
        assert_eq!(report["degraded"], 0);
        let mask = image::open(folder.path().join("mask.png")).unwrap().to_luma8();
        let area = mask.pixels().filter(|pixel| pixel[0] != 0).count() as f64;
        (area, report["triangles"].as_f64().unwrap(), report["far"].clone())
    };
    let [whole, hidden, exact] = ["", "--hide-share 0.35", "--hide-share 0.35 --lod-error 0"].map(bench);
    assert!(hidden.1 < 2.0 * whole.1 && hidden.2 == 900, "{hidden:?} against {whole:?}");
    assert!(hidden.0 < 0.9 * whole.0 && (hidden.0 / exact.0 - 1.0).abs() < 0.05, "{hidden:?} against {exact:?}");
}
