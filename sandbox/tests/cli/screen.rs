//! Runs the sandbox on a display of its own, under Xvfb.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::{eventually, read, sandbox};

/// A process that does not outlive a failed test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen<'a> {
    app: Running,
    folder: &'a TempDir,
    display: String,
    /// The length of the part of the log that `said` has already matched.
    heard: usize,
    _server: Running,
}

impl<'a> Screen<'a> {
    /// The window is at the top left.
    pub fn start(folder: &'a TempDir, arguments: &str) -> Self {
        // A server that resets after each xdotool turns away a sandbox that is just starting.
        let server = Command::new("Xvfb")
            .args("-noreset -displayfd 1 -screen 0 1000x700x24 -nolisten tcp".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, log) = (format!(":{number}"), File::create(folder.path().join("log")).unwrap());
        let mut command = sandbox(folder, arguments);
        // The log then says where each of the panel's controls is.
        command.env("DISPLAY", &display).env("THRONG_LOG", "throng_sandbox=debug").stderr(log);
        let app = Running(command.spawn().unwrap());
        Self { app, folder, display, heard: 0, _server: server }
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool is installed").stdout).trim().to_owned()
    }

    #[track_caller]
    fn wait<T>(&mut self, what: &str, attempt: impl Fn(&Self) -> Option<T>) -> T {
        eventually(what, || {
            assert_eq!(self.app.0.try_wait().unwrap(), None, "{}", read(self.folder, "log"));
            attempt(self)
        })
    }

    /// Waits for a title, and returns the window, which then has the focus.
    #[track_caller]
    pub fn shown(&mut self, title: &str) -> String {
        let window =
            self.wait(title, |this| this.xdotool(&format!("search --name {title}")).lines().next().map(str::to_owned));
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    /// Waits for a message after the last that was waited for.
    #[track_caller]
    pub fn said(&mut self, message: &str) {
        self.heard += self.wait(message, |this| read(this.folder, "log")[this.heard..].find(message)) + message.len();
    }

    /// The left, top, right and bottom of the panel's control of this name, once it is there.
    #[track_caller]
    fn find(&mut self, name: &str) -> [i32; 4] {
        let prefix = format!("control {name:?} from ");
        self.wait(&prefix, |this| {
            let log = read(this.folder, "log");
            let (place, _) = log.rsplit_once(&prefix)?.1.split_once('\n')?;
            Vec::from_iter(place.split(' ').filter_map(|word| word.parse().ok())).try_into().ok()
        })
    }

    /// Clicks the control of this name, at this share of its width from the left.
    #[track_caller]
    pub fn click_along(&mut self, name: &str, share: f32) {
        let [left, top, right, bottom] = self.find(name);
        let x = (left + ((right - left) as f32 * share) as i32).clamp(left + 1, right - 1);
        self.xdotool(&format!("mousemove {x} {} click 1", top.midpoint(bottom)));
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_along(name, 0.5);
    }

    /// Clicks the number that is at the right end of a slider, so that a value can be typed.
    #[track_caller]
    pub fn click_number_of(&mut self, slider: &str) {
        self.click_along(slider, 0.95);
    }

    /// Waits until the sandbox has taken the input so far and drawn a frame of it, by making it resize.
    pub fn settle(&mut self, [width, height]: [u32; 2]) {
        let window = self.shown("Throng");
        for height in [height + 1, height] {
            self.xdotool(&format!("windowsize {window} {width} {height}"));
            self.shown(&format!("{width}x{height}"));
        }
    }

    pub fn close(mut self) {
        self.xdotool("key Escape");
        assert!(eventually("closing", || self.app.0.try_wait().unwrap()).success(), "{}", read(self.folder, "log"));
    }
}
