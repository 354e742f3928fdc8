//! Code that changes a scene from frame to frame, such as a demo's or a wandering crowd's.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use throng::glam::Vec2;
use throng::{Event, Scene};
use winit::keyboard::KeyCode;

use super::orbit::{Orbit, Ray};
use crate::plot::Figure;

/// What a controller is given about the frame that is about to be drawn.
pub struct FrameInput<'a> {
    /// The frame's time on the scene's clock.
    pub time: Duration,
    /// The time since the previous frame, which is 0 in a pause.
    pub step_s: f32,
    /// The keys that are down.
    pub held: &'a HashSet<KeyCode>,
    /// The events that have arrived since the previous update, for a controller that [reads back](Controller::reads_back).
    pub events: &'a [Event],
    pub orbit: &'a mut Orbit,
}

/// What the mouse does in a scene whose characters the user commands. Corners are as [`Orbit::project`] gives them.
#[derive(Clone, Copy)]
pub enum Pointer {
    /// The left button is down, and has dragged out a box with these corners.
    Dragging([Vec2; 2]),
    /// It has been let go, under this camera. With Shift, that `adds` to the selection.
    Boxed { corners: [Vec2; 2], orbit: Orbit, adds: bool },
    /// The window has lost the focus during a drag.
    Cancelled,
    /// The right button has been clicked.
    Ordered(Ray),
}

/// A headless run has no input, so a controller that takes input plays by itself until it gets some.
pub trait Controller: Send {
    /// Called before each frame, and before the clock moves on to it.
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()>;

    /// A key has gone down.
    fn press(&mut self, _: KeyCode) {}

    /// The left button has gone down. Returns whether that took hold of something, so that the camera stays put.
    fn grab(&mut self, _: Ray) -> bool {
        false
    }

    /// The pointer has moved with something in its hold.
    fn drag(&mut self, _: Ray) {}

    /// Returns whether it takes such input, so that the camera stays put.
    fn point(&mut self, _: Pointer) -> bool {
        false
    }

    /// Adds its own widgets to the panel.
    fn controls(&mut self, _: &mut egui::Ui) {}

    /// What it draws over the picture, if anything.
    fn figure(&self) -> Option<&dyn Figure> {
        None
    }

    /// A few words for the window's title.
    fn status(&self) -> Option<String> {
        None
    }

    /// Whether it moves the camera along with something.
    fn leads_camera(&self) -> bool {
        false
    }

    /// Whether it acts on events or other read-back results. A headless run then waits for each frame, to be repeatable.
    fn reads_back(&self) -> bool {
        false
    }
}
