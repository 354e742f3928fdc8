//! Three balls on springs, one for each integrator, each over a plot of its energy.

use anyhow::Result;
use throng::effect::{Body, Integrator, Spring};
use throng::glam::{Vec2, Vec3, vec2, vec3};
use throng::model::Mesh;
use throng::{BodyState, CharacterId, Model, Pending, PreparedModel, Scene, Spawn};

use super::setup::add_one;
use crate::library::shapes::{add_stroke, marker, rigid, unlit};
use crate::stage::add_model;

/// Each plot's name, integrator and colour, from the left.
pub const INTEGRATORS: [(&str, Integrator, Vec3); 3] = [
    ("explicit Euler", Integrator::ExplicitEuler, vec3(1.0, 0.05, 0.03)),
    ("semi-implicit Euler", Integrator::SemiImplicitEuler, vec3(0.05, 0.9, 0.1)),
    ("Verlet", Integrator::Verlet, vec3(0.05, 0.3, 1.0)),
];
/// A plot has this many seconds across, and from no energy to three times the first.
const SPAN_S: f32 = 4.0;
const TOP: f32 = 3.0;
const PLOT_M: Vec2 = vec2(6.0, 4.0);
const DOTS: usize = 120;
/// In newtons a metre. Each ball has a mass of 1 kg.
const STIFFNESS: f32 = 16.0;
const SWING_M: f32 = 1.5;

/// The world position of a point whose coordinates run from 0 to 1 across and up a plot.
fn place(plot: usize, at: Vec2) -> Vec3 {
    (vec2((plot as f32 - 1.0) * (PLOT_M.x + 0.8) - 0.5 * PLOT_M.x, 5.0) + at * PLOT_M).extend(-9.0)
}

/// Where a ball would hang at rest.
fn rest(plot: usize) -> Vec3 {
    place(plot, vec2(0.5, 1.15))
}

/// The boards, a dot and a ball.
pub fn models() -> Result<[Model; 3]> {
    let [mut boards, mut lines]: [Mesh; 2] = Default::default();
    for plot in 0..INTEGRATORS.len() {
        let across = |up: f32, behind_m: f32| [0.0, 1.0].map(|x| place(plot, vec2(x, up)) - Vec3::Z * behind_m);
        let corners = across(0.0, 0.3).into_iter().chain(across(1.0, 0.3));
        boards.indices.extend([0, 1, 3, 0, 3, 2].map(|corner| corner + boards.positions.len() as u32));
        boards.positions.extend(corners);
        (0..=TOP as usize).for_each(|level| add_stroke(&mut lines, &across(level as f32 / TOP, 0.1), 0.07));
    }
    let plots = rigid("plots", [(boards, unlit(Vec3::splat(0.02))), (lines, unlit(Vec3::splat(0.25)))])?;
    Ok([plots, marker(0.06)?, marker(0.3)?])
}

pub struct Springs {
    balls: Vec<CharacterId>,
    /// `DOTS` for each plot in turn.
    dots: Vec<CharacterId>,
    /// The pending read-back, with the time since the start at which it was requested.
    request: Option<(f32, Pending<Vec<BodyState>>)>,
    /// Each ball's energy over its first energy.
    pub energies: [f32; 3],
}

impl Springs {
    pub fn new(scene: &mut Scene, models: &[PreparedModel]) -> Result<Self> {
        add_one(scene, &models[0], Spawn::at(Vec3::ZERO))?;
        let spawn = |plot: usize| Spawn::at(place(plot, Vec2::Y / TOP)).tinted(INTEGRATORS[plot].2);
        let dots = add_model(scene, &models[1], (0..3 * DOTS).map(|at| spawn(at / DOTS)))?;
        Ok(Self { balls: add_model(scene, &models[2], (0..3).map(spawn))?, dots, request: None, energies: [1.0; 3] })
    }

    pub fn start(&mut self, scene: &mut Scene) -> Result<()> {
        for (plot, &ball) in self.balls.iter().enumerate() {
            let mut body = Body::new(0.3, 1.0);
            let anchor = rest(plot) - scene.physics.gravity / STIFFNESS;
            body.integrator = INTEGRATORS[plot].1;
            body.spring = Some(Spring::new(anchor, STIFFNESS));
            scene.set_position(ball, rest(plot) + Vec3::X * SWING_M)?;
            scene.add_body(ball, body)?;
        }
        Ok(())
    }

    /// Plots the last read-back, and requests the next.
    pub fn plot(&mut self, scene: &mut Scene, since_s: f32) -> Result<()> {
        if let Some((at_s, pending)) = self.request.take_if(|(_, pending)| pending.get().is_some()) {
            let states = pending.get().transpose().map_err(Clone::clone)?;
            for (plot, state) in states.into_iter().flatten().enumerate() {
                let twice = state.velocity.length_squared() + STIFFNESS * state.position.distance_squared(rest(plot));
                self.energies[plot] = twice / (STIFFNESS * SWING_M * SWING_M);
                let at = vec2(at_s / SPAN_S, self.energies[plot] / TOP);
                if at.max_element() < 1.0 {
                    scene.set_position(self.dots[plot * DOTS + (at.x * DOTS as f32) as usize], place(plot, at))?;
                }
            }
        }
        if self.request.is_none() {
            self.request = Some((since_s, scene.read_bodies(&self.balls)?));
        }
        Ok(())
    }
}
