//! What changes a scene from frame to frame.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use throng::Scene;
use winit::keyboard::KeyCode;

use super::{Orbit, Ray};

/// The frame that is about to be drawn.
pub struct Cue<'a> {
    /// On the scene's clock.
    pub time: Duration,
    /// Since the frame before; 0 in a pause.
    pub step_s: f32,
    pub held: &'a HashSet<KeyCode>,
    pub orbit: &'a mut Orbit,
}

/// Without a window there is no input, so one that takes input follows a script until it gets some.
pub trait Director: Send {
    /// Called before each frame, and before the clock moves on to it.
    fn direct(&mut self, scene: &mut Scene, cue: Cue) -> Result<()>;

    /// A key has gone down.
    fn press(&mut self, _: KeyCode) {}

    /// The left button has gone down. Returns whether that took hold of something, so that the camera stays put.
    fn grab(&mut self, _: Ray) -> bool {
        false
    }

    /// The pointer has moved with something in its hold.
    fn drag(&mut self, _: Ray) {}

    /// Its part of the panel.
    fn controls(&mut self, _: &mut egui::Ui) {}

    /// For the window's title.
    fn status(&self) -> Option<String> {
        None
    }

    /// Whether it moves the camera along with something.
    fn leads_camera(&self) -> bool {
        false
    }

    /// Whether it acts on what the device sends back. A headless run then waits for each frame, to be repeatable.
    fn reads_back(&self) -> bool {
        false
    }
}
