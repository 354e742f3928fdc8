//! The character that was clicked, which the panel shows and the camera follows.

use std::sync::Arc;

use throng::glam::Vec3;
use throng::{CharacterId, Hit, Pending, Transform};

use crate::stage::Stage;

/// In this time the camera covers 63% of the way to the character.
const LAG_S: f32 = 0.15;

/// A read-back of the character that has not been looked at yet.
struct Request {
    /// The scene's time when it was made.
    time_s: f64,
    transforms: Pending<Vec<Transform>>,
    /// `None` if the character runs no graph.
    states: Option<Pending<Vec<Arc<str>>>>,
}

pub struct Selection {
    pub character: CharacterId,
    /// Whether the camera goes with it.
    pub leads_camera: bool,
    /// From the last read-back.
    pub transform: Option<Transform>,
    pub speed_m_s: f32,
    /// The name of the current state in each layer of its graph.
    pub states: Vec<Arc<str>>,
    /// The point that the camera looks at. It starts where the click was, and trails the character.
    pub focus: Vec3,
    /// The height of the clicked point above the character's origin.
    height_m: f32,
    request: Option<Request>,
    /// The scene's time that `transform` is of.
    read_at_s: f64,
}

impl Selection {
    /// `None` if the hit is not on a character.
    pub fn of(hit: Hit, stage: &Stage) -> Option<Self> {
        Some(Self {
            character: hit.character(&stage.scene)?,
            leads_camera: !stage.is_camera_controlled(),
            transform: None,
            speed_m_s: 0.0,
            states: Vec::new(),
            focus: hit.position(),
            height_m: 0.0,
            request: None,
            read_at_s: 0.0,
        })
    }

    /// Takes the last read-back, requests the next, and moves the camera. `None` once the character has gone.
    pub fn update(mut self, stage: &mut Stage, elapsed_s: f32) -> Option<Self> {
        if let Some(request) = self.request.take_if(|request| request.transforms.get().is_some()) {
            let now = request.transforms.get()?.ok()?[0];
            match self.transform.replace(now) {
                None => self.height_m = self.focus.y - now.position.y,
                Some(before) if request.time_s > self.read_at_s => {
                    self.speed_m_s = before.position.distance(now.position) / (request.time_s - self.read_at_s) as f32;
                }
                Some(_) => (),
            }
            self.read_at_s = request.time_s;
            self.states = request.states.and_then(|states| states.get()?.ok().cloned()).unwrap_or_default();
        }
        if self.request.is_none() {
            self.request = Some(Request {
                time_s: stage.scene.time().as_secs_f64(),
                transforms: stage.scene.read_transforms(&[self.character]).ok()?,
                states: stage.scene.read_states(self.character).ok(),
            });
        }
        let share = 1.0 - (-elapsed_s / LAG_S).exp();
        let shift =
            self.transform.map_or(Vec3::ZERO, |it| (it.position + Vec3::Y * self.height_m - self.focus) * share);
        self.focus += shift;
        if self.leads_camera {
            let orbit = &mut stage.orbit;
            orbit.place(orbit.eye + shift, (orbit.target() + shift).lerp(self.focus, share));
        }
        Some(self)
    }
}
