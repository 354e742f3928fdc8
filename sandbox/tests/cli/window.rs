//! The real window, under Xvfb.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::{colors, folder, sandbox};

/// A process that does not outlive a failed test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The limit only keeps a broken window from hanging the tests.
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut pause_and_try = |_| {
        std::thread::sleep(Duration::from_millis(100));
        attempt()
    };
    (0..3000).find_map(&mut pause_and_try).unwrap_or_else(|| panic!("{what} never happened"))
}

#[test]
fn the_window_opens_resizes_and_closes_validation_clean() {
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp".split(' '))
        .stdout(Stdio::piped())
        .spawn();
    let mut server = Running(server.expect("Xvfb is installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (display, folder) = (format!(":{number}"), folder());
    let xdotool = |arguments: &str| {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &display)
            .output()
            .expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    };

    let mut command =
        sandbox(&folder, "crowd --model hero.glb --count 30 --size 320x200 --validate --screenshot last.png");
    let mut app = Running(command.env("DISPLAY", &display).spawn().unwrap());
    let mut shown = |title: &str| {
        eventually(title, || {
            assert_eq!(app.0.try_wait().unwrap(), None);
            xdotool(&format!("search --name {title}")).lines().next().map(str::to_owned)
        })
    };
    let window = shown("of.30.characters...320x200");
    for size in ["500 300", "97 411"] {
        xdotool(&format!("windowsize {window} {size}"));
        shown(&size.replace(' ', "x"));
    }
    xdotool(&format!(
        "windowfocus --sync {window} mousemove --window {window} 20 20 mousedown 1 mousemove_relative 30 5 mouseup 1"
    ));
    xdotool("key Escape");
    assert!(eventually("closing", || app.0.try_wait().unwrap()).success());
    assert_eq!(image::image_dimensions(folder.path().join("last.png")).unwrap(), (97, 411));
    assert!(colors(&folder.path().join("last.png")) > 100);
}
