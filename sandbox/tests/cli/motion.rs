//! `view` with a clip from another file.

use super::{assert_fails, folder, sandbox, succeed};

const VIEW: &str = "view hero.glb --headless --size 160x90 --screenshot view.png";

#[test]
fn view_plays_another_file_s_clip_and_cleans_it() {
    let folder = folder();
    let view = |flags: &str| {
        let output = succeed(sandbox(&folder, &format!("{VIEW} {flags}")));
        (image::open(folder.path().join("view.png")).unwrap().to_rgb8(), String::from_utf8(output.stderr).unwrap())
    };
    let (running, said) = view(
        "--motion hero.glb --clip Run --joint left-hand= --print-map --smooth 0.01 --loop 0.2 --in-place --reduce 0.01",
    );
    let hand = said.lines().find(|line| line.starts_with("left-hand")).unwrap();
    assert_eq!(hand.split_whitespace().collect::<Vec<_>>(), ["left-hand", "LeftHand", "-"]);
    assert!(said.contains("kept "), "{said}");
    let (later, _) = view("--motion hero.glb --clip Run --trim 0.3:");
    assert!(running.pixels().zip(later.pixels()).filter(|(a, b)| a.0[0].abs_diff(b.0[0]) > 30).count() > 100);
}

#[test]
fn wrong_names_list_the_right_ones() {
    let folder = folder();
    std::fs::write(folder.path().join("flat.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    for (flags, status, message) in [
        ("--motion hero.glb --joint paw=Hips", 2, "there are hips, head, left-shoulder"),
        ("--motion hero.glb --motion-joint head=Skull", 1, r#"no joint named "Skull"; it has ["Hips""#),
        ("--motion flat.obj", 1, "flat.obj has no clip"),
        ("--trim 2:1", 2, "FROM:TO"),
        ("--trim 99:", 1, "the start of the trim is 99"),
    ] {
        assert_fails(&mut sandbox(&folder, &format!("{VIEW} {flags}")), status, message);
    }
}
