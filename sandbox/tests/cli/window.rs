//! The real window, under Xvfb.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use throng::glam::Vec2;

use super::pixels::{YELLOW, find, middle};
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

/// The sandbox on a display of its own.
struct Session {
    app: Running,
    display: String,
    _server: Running,
}

impl Session {
    fn start(folder: &TempDir, arguments: &str) -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let mut server = Running(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        Self {
            app: Running(sandbox(folder, arguments).env("DISPLAY", &display).spawn().unwrap()),
            display,
            _server: server,
        }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool is installed").stdout).trim().to_owned()
    }

    /// Waits for a title, and returns the window.
    fn shown(&mut self, title: &str) -> String {
        eventually(title, || {
            assert_eq!(self.app.0.try_wait().unwrap(), None);
            self.xdotool(&format!("search --name {title}")).lines().next().map(str::to_owned)
        })
    }

    fn close(mut self) {
        self.xdotool("key Escape");
        assert!(eventually("closing", || self.app.0.try_wait().unwrap()).success());
    }
}

#[test]
fn the_window_opens_resizes_and_closes_validation_clean() {
    let folder = folder();
    let mut session =
        Session::start(&folder, "crowd --model hero.glb --count 30 --size 320x200 --validate --screenshot last.png");
    let window = session.shown("of.30.characters...320x200");
    for size in ["500 300", "97 411"] {
        session.xdotool(&format!("windowsize {window} {size}"));
        session.shown(&size.replace(' ', "x"));
    }
    session.xdotool(&format!(
        "windowfocus --sync {window} mousemove --window {window} 20 20 mousedown 1 mousemove_relative 30 5 mouseup 1"
    ));
    session.xdotool("click 1");
    session.shown("picked");
    session.close();
    assert_eq!(image::image_dimensions(folder.path().join("last.png")).unwrap(), (97, 411));
    assert!(colors(&folder.path().join("last.png")) > 100);
}

#[test]
fn a_target_follows_the_pointer_and_a_key_reaches_the_demo() {
    let folder = folder();
    let mut session = Session::start(&folder, "demo ik --size 480x270 --screenshot last.png");
    let window = session.shown("limits.on");
    session.xdotool(&format!("windowfocus --sync {window} key l"));
    session.shown("limits.off");
    // The pole circles this pixel, always within the pointer's reach.
    session.xdotool(&format!(
        "mousemove --window {window} 78 157 mousedown 1 mousemove --window {window} 40 100 mouseup 1 key l"
    ));
    session.shown("limits.on");
    session.close();
    let picture = image::open(folder.path().join("last.png")).unwrap().to_rgb8();
    let target = middle(&find(&picture, YELLOW));
    assert!(target.distance(Vec2::new(40.0, 100.0)) < 2.0, "{target}");
}
