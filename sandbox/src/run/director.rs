//! What changes a scene from frame to frame.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use throng::glam::Vec3;
use throng::{Scene, Settings};
use winit::keyboard::KeyCode;

use super::Orbit;
use crate::look::LookArgs;

/// A line of sight into the scene.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub eye: Vec3,
    /// Of unit length.
    pub way: Vec3,
}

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
pub trait Director {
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

    /// For the window's title.
    fn status(&self) -> Option<String> {
        None
    }

    /// Whether it acts on what the device sends back. A headless run then waits for each frame, to be repeatable.
    fn reads_back(&self) -> bool {
        false
    }
}

/// Changes nothing.
struct Still;

impl Director for Still {
    fn direct(&mut self, _: &mut Scene, _: Cue) -> Result<()> {
        Ok(())
    }
}

/// Where a scene is seen from, and what changes it.
pub struct Stage {
    pub orbit: Orbit,
    pub director: Box<dyn Director>,
}

impl Stage {
    pub fn new(orbit: Orbit, director: impl Director + 'static) -> Self {
        Self { orbit, director: Box::new(director) }
    }

    pub fn still(orbit: Orbit) -> Self {
        Self::new(orbit, Still)
    }

    /// Applies the flags that change a scene once it is built.
    pub(super) fn dress(&mut self, look: &LookArgs, scene: &mut Scene, settings: &mut Settings) -> Result<()> {
        self.orbit.orthographic = look.orthographic;
        if look.freeze_culling {
            settings.debug.frozen_camera = Some(self.orbit.camera());
            self.orbit.step_back();
        }
        look.dress(&mut scene.environment)
    }

    /// Brings the scene to its next frame.
    pub(super) fn advance(&mut self, scene: &mut Scene, by: Duration, held: &HashSet<KeyCode>) -> Result<()> {
        let cue = Cue { time: scene.time() + by, step_s: by.as_secs_f32(), held, orbit: &mut self.orbit };
        self.director.direct(scene, cue)?;
        scene.advance(by);
        Ok(())
    }
}
