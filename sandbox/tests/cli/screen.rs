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
    /// How much of its messages has been looked at.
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
        let app = Running(sandbox(folder, arguments).env("DISPLAY", &display).stderr(log).spawn().unwrap());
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
