//! `demo bodies`: props that rain on a boulder, under plots of the three integrators' energy.

use anyhow::Result;
use throng::effect::Body;
use throng::glam::{Vec3, vec3};
use throng::{CharacterId, Model, PreparedModel, Scene, Spawn};
use winit::keyboard::KeyCode;

use super::energy::{INTEGRATORS, Springs};
use super::energy_figure;
use super::setup::{Started, add_one};
use crate::library::shapes::{block, capsule, lit, rigid};
use crate::plot::Figure;
use crate::random::Rng;
use crate::stage::{Controller, FrameInput, Orbit};
use crate::stage::{add_model, tints};

/// The number of balls, and of bricks.
const PROPS: usize = 1500;
const RADIUS_M: f32 = 0.14;
/// The radius of the collider in `scenes/bodies.toml`.
const BOULDER_M: f32 = 1.3;
/// The demo starts again after this long.
const ROUND_S: f64 = 9.0;

pub fn models() -> Result<Vec<Model>> {
    let ball = |name, radius_m, color| rigid(name, [(capsule([Vec3::ZERO; 2], radius_m), lit(color))]);
    let brick = rigid("brick", [(block(Vec3::splat(1.55 * RADIUS_M)), lit(Vec3::ONE))])?;
    Ok(vec![ball("boulder", BOULDER_M, Vec3::splat(0.25))?, ball("ball", RADIUS_M, Vec3::ONE)?, brick])
}

pub fn build(scene: &mut Scene, models: &[PreparedModel]) -> Result<Started> {
    let center = Vec3::Y * 0.3;
    let rng = &mut Rng::new(3);
    let mut props = Vec::new();
    add_one(scene, &models[0], Spawn::at(center))?;
    for model in &models[1..3] {
        props.extend(add_model(scene, model, (0..PROPS).map(|_| Spawn::at(Vec3::ZERO).tinted(tints::clothes(rng))))?);
    }
    let ball = scene.model_of(props[0])?;
    let controller = Bodies { props, springs: Springs::new(scene, ball)?, round: None, blast: false };
    Ok(Started::new(Orbit::new(vec3(0.0, 5.5, 12.5), vec3(0.0, 2.0, -2.0)), controller))
}

struct Bodies {
    props: Vec<CharacterId>,
    springs: Springs,
    round: Option<u64>,
    blast: bool,
}

impl Bodies {
    /// Stacks the props in the air in layers of 16 x 16, with balls and bricks alternating.
    fn drop_props(&self, scene: &mut Scene) -> Result<()> {
        let rng = &mut Rng::new(4);
        for (index, &prop) in self.props.iter().enumerate() {
            let at = index % PROPS * 2 + index / PROPS;
            let is_brick = index >= PROPS;
            let cell =
                vec3(((at + at / 16 + at / 256) % 16) as f32 - 7.5, (at / 256) as f32, (at / 16 % 16) as f32 - 7.5);
            let mut shake = |reach| vec3(rng.within(reach), rng.within(reach), rng.within(reach));
            scene.set_position(prop, cell * vec3(0.4, 0.5, 0.4) + Vec3::Y * 2.5 + shake(0.05))?;
            let mut body = Body::new(RADIUS_M, 1.0);
            body.spin = shake(4.0);
            body.friction = 0.3;
            body.velocity = cell.with_y(0.0) * 0.2;
            body.drag_per_s = 0.6;
            (body.restitution, body.spin_drag_per_s) = if is_brick { (0.2, 9.0) } else { (0.6, 1.5) };
            scene.add_body(prop, body)?;
        }
        Ok(())
    }
}

impl Figure for Bodies {
    fn draw(&self, painter: &egui::Painter) {
        energy_figure::draw(painter, &self.springs, ROUND_S);
    }
}

impl Controller for Bodies {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let round = (input.time.as_secs_f64() / ROUND_S) as u64;
        if self.round.replace(round) != Some(round) {
            self.drop_props(scene)?;
            self.springs.start(scene)?;
        }
        if std::mem::take(&mut self.blast) {
            let rng = &mut Rng::new(input.time.as_millis() as u64);
            for &prop in &self.props {
                let impulse = vec3(rng.within(2.0), 4.0 + 6.0 * rng.unit(), rng.within(2.0));
                scene.apply_impulse(prop, impulse, Vec3::X * rng.within(0.02))?;
            }
        }
        self.springs.sample(scene, (input.time.as_secs_f64() % ROUND_S) as f32)
    }

    fn press(&mut self, key: KeyCode) {
        self.blast |= key == KeyCode::KeyJ;
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            self.blast |= ui.button("Blast (J)").clicked();
            if ui.button("Drop again").clicked() {
                self.round = None;
            }
        });
    }

    fn figure(&self) -> Option<&dyn Figure> {
        Some(self)
    }

    fn status(&self) -> Option<String> {
        let each = INTEGRATORS
            .iter()
            .zip(self.springs.latest().energies)
            .map(|((name, _), energy)| format!("{name} {energy:.2}"));
        Some(each.collect::<Vec<_>>().join(", "))
    }

    fn reads_back(&self) -> bool {
        true
    }
}
