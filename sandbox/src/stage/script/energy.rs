//! Three bodies on springs, one for each integrator, whose energy is read back from the device.

use std::collections::VecDeque;

use anyhow::Result;
use throng::effect::{Body, Integrator, Spring};
use throng::glam::{Vec3, vec3};
use throng::{BodyState, CharacterId, ModelId, Pending, Scene, Spawn};

pub const INTEGRATORS: [(&str, Integrator); 3] = [
    ("explicit Euler", Integrator::ExplicitEuler),
    ("semi-implicit Euler", Integrator::SemiImplicitEuler),
    ("Verlet", Integrator::Verlet),
];
/// In newtons a metre. Each body has a mass of 1 kg.
const STIFFNESS: f32 = 16.0;
const SWING_M: f32 = 1.0;

/// Where a body would hang at rest: over all the props, and clear of the other two.
fn rest(spring: usize) -> Vec3 {
    vec3(0.0, 30.0, 2.0 * spring as f32)
}

/// The three springs at one time.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Since they were let go.
    pub time_s: f32,
    /// Each one's energy over its first energy.
    pub energies: [f32; 3],
    /// Each one's distance from rest, over its first distance.
    pub swings: [f32; 3],
}

const FIRST: Sample = Sample { time_s: 0.0, energies: [1.0; 3], swings: [1.0; 3] };

pub struct Springs {
    bodies: Vec<CharacterId>,
    /// The pending read-backs from the oldest, each with the time that it is for.
    requests: VecDeque<(f32, Pending<Vec<BodyState>>)>,
    /// In order of time.
    pub samples: Vec<Sample>,
}

impl Springs {
    /// The bodies are hidden characters of `model`, since the figure shows them.
    pub fn new(scene: &mut Scene, model: ModelId) -> Result<Self> {
        let bodies = scene.spawn_many(model, (0..INTEGRATORS.len()).map(|spring| Spawn::at(rest(spring))))?;
        bodies.iter().try_for_each(|&body| scene.set_hidden(body, true))?;
        Ok(Self { bodies, requests: VecDeque::new(), samples: Vec::new() })
    }

    /// Pulls each body aside, and lets it go.
    pub fn start(&mut self, scene: &mut Scene) -> Result<()> {
        for (spring, &character) in self.bodies.iter().enumerate() {
            let mut body = Body::new(0.3, 1.0);
            let anchor = rest(spring) - scene.physics.gravity / STIFFNESS;
            body.integrator = INTEGRATORS[spring].1;
            body.spring = Some(Spring::new(anchor, STIFFNESS));
            scene.set_position(character, rest(spring) + Vec3::X * SWING_M)?;
            scene.add_body(character, body)?;
        }
        self.requests.clear();
        self.samples = vec![FIRST];
        Ok(())
    }

    pub fn latest(&self) -> Sample {
        self.samples.last().copied().unwrap_or(FIRST)
    }

    /// Takes the newest read-back that has come, and requests one for `time_s`.
    ///
    /// A frame answers all the requests made since the frame before with one state, whose time is that of the last of them.
    pub fn sample(&mut self, scene: &mut Scene, time_s: f32) -> Result<()> {
        let answered = self.requests.iter().take_while(|(_, pending)| pending.get().is_some()).count();
        let newest = self.requests.drain(..answered).next_back();
        if let Some((time_s, pending)) = newest {
            let mut sample = Sample { time_s, ..FIRST };
            let states = pending.get().transpose().map_err(Clone::clone)?;
            for (spring, state) in states.into_iter().flatten().enumerate() {
                let offset = state.position - rest(spring);
                let twice = state.velocity.length_squared() + STIFFNESS * offset.length_squared();
                sample.energies[spring] = twice / (STIFFNESS * SWING_M * SWING_M);
                sample.swings[spring] = offset.x / SWING_M;
            }
            // A pause adds none.
            if time_s > self.latest().time_s {
                self.samples.push(sample);
            }
        }
        self.requests.push_back((time_s, scene.read_bodies(&self.bodies)?));
        Ok(())
    }
}
