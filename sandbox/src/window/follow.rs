//! The character that was clicked.

use std::sync::Arc;

use throng::glam::Vec3;
use throng::{CharacterId, Hit, Pending, Transform};

use crate::stage::Stage;

/// In this time the camera turns 63% of the way to it.
const LAG_S: f32 = 0.15;

/// The scene's time at which they were asked, and then the answers.
type Questions = (f64, Pending<Vec<Transform>>, Option<Pending<Vec<Arc<str>>>>);

pub struct Followed {
    pub character: CharacterId,
    /// Whether the camera goes with it.
    pub leads_camera: bool,
    /// As the device last said.
    pub transform: Option<Transform>,
    pub speed_m_s: f32,
    /// One for each layer of its graph.
    pub states: Vec<Arc<str>>,
    /// The point that was clicked, as the camera has followed it.
    pub sight: Vec3,
    height_m: f32,
    asked: Option<Questions>,
    answered_s: f64,
}

impl Followed {
    pub fn of(hit: Hit, stage: &Stage) -> Option<Self> {
        let (transform, speed_m_s, states, height_m, asked, answered_s) = Default::default();
        let leads_camera = !stage.directors.iter().any(|director| director.leads_camera());
        Some(Self {
            character: hit.character(&stage.scene)?,
            leads_camera,
            transform,
            speed_m_s,
            states,
            sight: hit.position(),
            height_m,
            asked,
            answered_s,
        })
    }

    /// Takes the last answers, asks again, and moves the camera. `None` once the character has gone.
    pub fn update(mut self, stage: &mut Stage, elapsed_s: f32) -> Option<Self> {
        if let Some((time_s, transforms, states)) = self.asked.take_if(|(_, transforms, _)| transforms.get().is_some())
        {
            let now = transforms.get()?.ok()?[0];
            match self.transform.replace(now) {
                None => self.height_m = self.sight.y - now.position.y,
                Some(before) if time_s > self.answered_s => {
                    self.speed_m_s = before.position.distance(now.position) / (time_s - self.answered_s) as f32;
                }
                Some(_) => (),
            }
            self.answered_s = time_s;
            self.states = states.and_then(|states| states.get()?.ok().cloned()).unwrap_or_default();
        }
        if self.asked.is_none() {
            let (transforms, states) =
                (stage.scene.read_transforms(&[self.character]).ok()?, stage.scene.read_states(self.character).ok());
            self.asked = Some((stage.scene.time().as_secs_f64(), transforms, states));
        }
        let (share, orbit) = (1.0 - (-elapsed_s / LAG_S).exp(), &mut stage.orbit);
        let shift =
            self.transform.map_or(Vec3::ZERO, |it| (it.position + Vec3::Y * self.height_m - self.sight) * share);
        self.sight += shift;
        if self.leads_camera {
            orbit.place(orbit.eye + shift, (orbit.target() + shift).lerp(self.sight, share));
        }
        Some(self)
    }
}
