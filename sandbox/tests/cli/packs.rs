//! A pack as stores sell it: a model, clips in files of their own, and pictures to dress it in.

use super::pixels::{RED, shoot};
use super::{TETRAHEDRON, assert_fails, folder, input, json, read, sandbox, succeed, write};

#[test]
fn a_folder_gives_its_clips_and_a_picture_dresses_the_model() {
    let folder = folder();
    std::fs::create_dir(folder.path().join("pack")).unwrap();
    for name in ["arm", "wave", "flex"] {
        std::fs::copy(input("fbx-arm/arm.fbx"), folder.path().join(format!("pack/{name}.fbx"))).unwrap();
    }
    image::RgbImage::from_pixel(4, 4, [255, 0, 0].into()).save(folder.path().join("pack/red.png")).unwrap();
    let moving = |pack: &str| {
        let clips = json(&folder, &format!("inspect pack/arm.fbx --json --clips {pack}"))["clips"].take();
        Vec::from_iter(
            clips.as_array().unwrap().iter().filter(|clip| clip["tracks"] != 0).map(|clip| clip["name"].clone()),
        )
    };
    assert_eq!(moving("pack"), ["bend", "arm", "flex", "wave"]);
    assert_eq!(moving("pack/w*.FBX"), ["bend", "wave"]);

    let red = |command: &str| {
        shoot(&folder, &format!("{command} --size 160x160"))
            .0
            .pixels()
            .filter(|pixel| RED(pixel.0.map(f32::from)))
            .count()
    };
    let plain = red("view pack/arm.fbx --clips pack");
    let dressed = red("view pack/arm.fbx --clips pack --texture pack/red.png --save scene.toml");
    assert!(dressed > plain + 50 && red("run scene.toml") == dressed);

    let scene = read(&folder, "scene.toml");
    write(&folder, "scene.toml", &scene.replace("texture =", "texture_materials = [\"silk\"]\ntexture ="));
    assert_fails(&mut sandbox(&folder, "run scene.toml"), 1, r#"no material named "silk""#);
    write(&folder, "a.obj", TETRAHEDRON);
    assert_fails(&mut sandbox(&folder, "view a.obj --texture pack/red.png"), 1, "no texture coordinates");
}

#[test]
#[ignore = "needs the corpus"]
fn the_manual_s_pack_makes_a_steered_crowd_before_and_after_it_is_prepared() {
    let folder = folder();
    let pack = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/fbx/KenneyCharacter");
    std::fs::create_dir(folder.path().join("pack")).unwrap();
    for entry in pack.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join("pack").join(entry.file_name())).unwrap();
    }
    const FILES: &str = "pack/characterMedium.fbx --clips pack --texture pack/skaterMaleA.png";
    succeed(sandbox(&folder, &format!("prepare {FILES} --output skater.throng")));
    let [loose, prepared] = [FILES, "skater.throng"]
        .map(|model| shoot(&folder, &format!("crowd --model {model} --count 100 --frames 3 --size 160x90")));
    assert!(loose.0 == prepared.0 && !loose.1.contains("warning"), "{}", loose.1);
}
