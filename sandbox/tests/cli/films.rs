//! `--record` to a film, and `--fps`. ffmpeg's own tools read the films back.

use std::process::Command;

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{assert_fails, folder, read, sandbox, succeed, write};

/// A wall of one strong colour, past which the camera slides in 0.2 s. The wrong matrix or range changes it by 15 levels or more.
const SCENE: &str = r#"version = 1
background = { color = [0, 0, 0], ground = false, shadows_m = 0 }
look = { quality = "plain" }
camera.path = [{ at_s = 0, eye = [0, 0, 6], target = [0, 0, 0] }, { at_s = 0.2, eye = [9, 0, 6], target = [9, 0, 0] }]
models.wall.pieces = [{ kind = "box", center = [0, 0, 0], size_m = [9, 9, 1], color = [0, 0, 0], glow = [0.02, 0.6, 0.05] }]
crowds.wall = { models = ["wall"], count = 1, formation = { kind = "grid" }, vary = false }
"#;

fn studio() -> TempDir {
    let folder = folder();
    write(&folder, "a.toml", SCENE);
    folder
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = folder.path().read_dir().unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| !["a.toml", "hero.glb", "bin"].contains(&name.as_str()));
    names.sort();
    names
}

#[track_caller]
fn read_with(program: &str, folder: &TempDir, name: &str, options: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(["-v", "error", "-i"]).arg(folder.path().join(name)).args(options.split(' '));
    succeed(command).stdout
}

#[track_caller]
fn assert_stream_has(folder: &TempDir, name: &str, wanted: Value) {
    let printed = read_with("ffprobe", folder, name, "-count_frames -show_streams -of json");
    let stream = &serde_json::from_slice::<Value>(&printed).unwrap()["streams"][0];
    assert!(wanted.as_object().unwrap().iter().all(|(key, value)| stream[key] == *value), "{name}: {stream}");
}

/// As a player decodes them, by the film's tags.
fn frames_of(folder: &TempDir, name: &str, [width, height]: [u32; 2]) -> Vec<RgbImage> {
    let options = "-sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -";
    let pixels = read_with("ffmpeg", folder, name, options);
    let frame = |pixels: &[u8]| RgbImage::from_raw(width, height, pixels.to_vec()).unwrap();
    pixels.chunks(3 * (width * height) as usize).map(frame).collect()
}

#[track_caller]
fn assert_alike(film: &RgbImage, picture: &RgbImage, (x, y): (u32, u32)) {
    let (found, wanted) = (film.get_pixel(x, y).0, picture.get_pixel(x.min(picture.width() - 1), y).0);
    assert!((0..3).all(|channel| found[channel].abs_diff(wanted[channel]) <= 5), "{found:?} is not {wanted:?}");
}

#[test]
fn an_mp4_has_the_frames_the_rate_and_the_colours_of_the_pngs_whatever_its_name_and_size() {
    let folder = studio();
    let name = if cfg!(windows) { "-a%03d.MP4" } else { "-a:%03d.MP4" };
    write(&folder, name, "an earlier film");
    succeed(sandbox(&folder, &format!("run a.toml --size 95x54 --fps 30 --record={name} --validate")));
    succeed(sandbox(&folder, "run a.toml --size 95x54 --record frames"));
    assert_eq!(names(&folder), [name, "frames"]);
    let stream = json!({
        "codec_name": "h264", "pix_fmt": "yuv420p", "width": 96, "height": 54, "avg_frame_rate": "30/1", "nb_read_frames": "6",
        "color_range": "tv", "color_space": "bt709", "color_primaries": "bt709", "color_transfer": "iec61966-2-1",
    });
    assert_stream_has(&folder, name, stream);
    let bytes = std::fs::read(folder.path().join(name)).unwrap();
    let place_of = |tag: &[u8]| bytes.windows(4).position(|found| found == tag).unwrap();
    assert!(place_of(b"moov") < place_of(b"mdat"), "the index comes first");

    // At half the rate, each frame is every second one of the PNGs.
    let wall_px = |picture: &RgbImage| (0..95).filter(|&x| picture.get_pixel(x, 27).0[1] > 100).count();
    let png = |number: usize| image::open(folder.path().join(format!("frames/{number:05}.png"))).unwrap().to_rgb8();
    let film = frames_of(&folder, name, [96, 54]);
    for (number, frame) in film.iter().enumerate() {
        assert!(wall_px(frame).abs_diff(wall_px(&png(2 * number))) <= 1, "frame {number}");
    }
    assert!(wall_px(&film[0]) > wall_px(&film[5]) + 40);
    assert_alike(&film[0], &png(0), (48, 27));
    assert_alike(&film[5], &png(10), (95, 27));
}

#[test]
fn each_other_kind_of_film_has_its_codec_its_rate_and_the_same_colour() {
    let folder = studio();
    let kinds = [
        ("a.mov", "--fps 29.97", json!({ "codec_name": "h264", "r_frame_rate": "2997/100" })),
        ("a.mkv", "--fps 30", json!({ "codec_name": "h264", "color_space": "bt709" })),
        ("a.webm", "--fps 30", json!({ "codec_name": "vp9", "color_space": "bt709" })),
        ("a.gif", "", json!({ "codec_name": "gif", "r_frame_rate": "25/1" })),
    ];
    succeed(sandbox(&folder, "run a.toml --size 64x36 --headless --screenshot a.png"));
    let first = image::open(folder.path().join("a.png")).unwrap().to_rgb8();
    for (name, rate, stream) in kinds {
        succeed(sandbox(&folder, &format!("run a.toml --size 64x36 --seconds 0.11 --record {name} {rate}")));
        assert_stream_has(&folder, name, stream);
        let film = frames_of(&folder, name, [64, 36]);
        assert_eq!(film.len(), 3, "{name}");
        assert_alike(&film[0], &first, (32, 18));
    }
}

#[test]
fn a_body_falls_as_far_at_two_frames_a_second_as_at_sixty() {
    let folder = folder();
    let scene = SCENE.replace("vary = false", "vary = false, body = 'b', position = [0, 20, 0]");
    let camera = "camera = { eye = [0, 15, 40], target = [0, 15, 0] }\nbodies.b = {}\n# ";
    write(&folder, "a.toml", &scene.replace("camera.path", camera));
    let [start, slow, usual] = ["--frames 1", "--fps 2 --frames 3", "--frames 61"].map(|flags| {
        succeed(sandbox(&folder, &format!("run a.toml --size 16x64 --headless --screenshot a.png {flags}")));
        image::open(folder.path().join("a.png")).unwrap().to_rgb8()
    });
    assert!(slow == usual && slow != start);
}

#[test]
fn what_cannot_be_recorded_is_refused_before_the_work_starts() {
    let folder = studio();
    std::fs::create_dir(folder.path().join("old.mp4")).unwrap();
    let cases = [
        ("--record a.avi", 2, "no .avi file; name a film (.mp4, .mov, .mkv, .webm, .gif)"),
        ("--record %05d.PNG", 2, "or a folder for numbered PNGs"),
        ("--record a.gif --fps 60", 2, "a GIF plays at most 50"),
        ("--record a.mp4 --fps 0", 2, "from 1 to 1000"),
        ("--fps 30", 2, "are for --record or --headless"),
        ("--record old.mp4", 1, "old.mp4 is a folder"),
        ("--record absent/a.mp4", 1, "there is no folder absent"),
        ("--record a.mp4", 1, "--record a.mp4: a film needs the program ffmpeg"),
    ];
    for (flags, status, message) in cases {
        let mut command = sandbox(&folder, &format!("run a.toml {flags}"));
        assert_fails(command.env("PATH", folder.path()).env("VK_DRIVER_FILES", "none.json"), status, message);
    }
    assert_eq!(names(&folder), ["old.mp4"]);
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_lacks_the_encoder_or_fails_leaves_an_earlier_film_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = studio();
    write(&folder, "a.mp4", "an earlier film");
    let bin = folder.path().join("bin");
    std::fs::create_dir(&bin).unwrap();
    let cases = [
        (
            "libvpx-vp9",
            "",
            "lacks the encoder libx264, which a .mp4 file needs; install one that has it, or name a .webm",
        ),
        ("libx264", "echo No space left >&2; exit 1", "a.mp4: ffmpeg failed (exit status: 1)\n  No space left"),
        ("libx264", "exit 0", "a.mp4: ffmpeg ended before it had written every frame"),
    ];
    for (encoder, action, message) in cases {
        let script = format!("#!/bin/sh\ncase $* in *-encoders) echo ' V..... {encoder} A';; *) {action};; esac\n");
        write(&folder, "bin/ffmpeg", &script);
        std::fs::set_permissions(bin.join("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        assert_fails(sandbox(&folder, "run a.toml --size 64x36 --record a.mp4").env("PATH", &bin), 1, message);
        assert!(names(&folder) == ["a.mp4"] && read(&folder, "a.mp4") == "an earlier film");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_both_an_earlier_film_and_the_frames_so_far() {
    use std::os::unix::process::CommandExt;

    let folder = studio();
    write(&folder, "a.mp4", "an earlier film");
    let mut running =
        sandbox(&folder, "run a.toml --size 64x36 --seconds 1e5 --record a.mp4").process_group(0).spawn().unwrap();
    let has_begun = || folder.path().join("a-unfinished.mp4").metadata().ok().filter(|draft| draft.len() > 0);
    super::eventually("the first frame", has_begun);
    // A terminal sends it to the whole group.
    assert!(Command::new("sh").args(["-c", &format!("kill -s INT -- -{}", running.id())]).status().unwrap().success());
    assert_eq!(running.wait().unwrap().code(), Some(130));
    assert_eq!(read(&folder, "a.mp4"), "an earlier film");
    assert!(frames_of(&folder, "a-unfinished.mp4", [64, 36])[0].get_pixel(32, 18).0[1] > 100);
}
