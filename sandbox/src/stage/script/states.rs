//! `demo states`: one steered character whose graph comes from a file.

use std::sync::Arc;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec3, vec3};
use throng::graph::Graph;
use throng::ik::Ik;
use throng::{CharacterId, EventKind, Model, Pending, PreparedModel, Scene, Spawn, Steering, Transform};
use winit::keyboard::KeyCode;

use super::hills::{Hills, planted_feet};
use super::{add_one, torch};
use crate::library::built_in;
use crate::library::shapes::{rigid, unlit};
use crate::stage::{Cue, Director, Orbit};

const HILLS: Hills = Hills {
    middle: Vec2::ZERO,
    spacing_m: 1.5,
    across: 49,
    height_m: |at| 1.6 + 0.8 * (0.35 * at.x).sin() + 0.7 * (0.3 * at.y + 1.0).cos(),
};
/// The character goes no farther than this from the middle.
const RANGE_M: f32 = 28.0;
const GAITS: [(KeyCode, f32); 3] = [(KeyCode::Digit1, 1.3), (KeyCode::Digit2, 3.2), (KeyCode::Digit3, 6.0)];
const ARROWS: [(KeyCode, Vec3); 4] = [
    (KeyCode::ArrowLeft, Vec3::NEG_X),
    (KeyCode::ArrowRight, Vec3::X),
    (KeyCode::ArrowUp, Vec3::NEG_Z),
    (KeyCode::ArrowDown, Vec3::Z),
];
/// What is played until a key is: how long each step lasts in seconds, its speed, and a trigger at its start.
const SCRIPT: [(f32, f32, Option<&str>); 6] = [
    (0.1, 0.0, None),
    (0.9, 1.3, None),
    (0.7, 3.2, None),
    (0.8, 6.0, None),
    (2.8, 0.0, Some("jump")),
    (3.0, 1.3, Some("wave")),
];
/// The script goes round in a circle.
const SCRIPT_TURN_RAD_S: f32 = 0.3;
const CAMERA_LAG_S: f32 = 0.12;

pub fn models() -> Result<Vec<Model>> {
    Ok(vec![rigid("torch", torch::pieces(unlit(vec3(1.0, 0.6, 0.0))))?])
}

pub fn build(scene: &mut Scene, person: &PreparedModel, props: &[PreparedModel]) -> Result<super::Started> {
    let (model, terrain) = (person.model(), HILLS.terrain()?);
    let place = Vec3::Y * terrain.height_at(Vec3::ZERO);
    scene.terrain = Some(terrain);

    let transform = Transform::at(place).with_rotation(Quat::from_rotation_arc(Vec3::Z, scripted_way(0.0)));
    let hero = add_one(scene, person, Spawn::new(transform).tinted(vec3(0.7, 0.05, 0.04)))?;
    scene.start_graph(hero, &Graph::new(model, &built_in::graph("hero")?)?, 0.0)?;
    scene.set_ik(hero, Some(&Ik::new(model, [("feet", planted_feet())])?))?;

    let ((hand, grip), torch) = (torch::grip(model)?, add_one(scene, &props[0], Spawn::at(Vec3::ZERO))?);
    scene.attach(torch, hero, hand, grip)?;

    let (answer, script_step, triggers, jumping, steps) = Default::default();
    let director = States {
        hero,
        place,
        followed: place,
        answer,
        scripted: true,
        script_step,
        speed_m_s: GAITS[0].1,
        triggers,
        jumping,
        state: "idle".into(),
        steps,
    };
    Ok((Orbit::new(place + vec3(0.0, 1.9, 3.4), place + Vec3::Y * 1.1), Box::new(director)))
}

fn scripted_way(time_s: f32) -> Vec3 {
    Quat::from_rotation_y(SCRIPT_TURN_RAD_S * time_s - 1.2) * Vec3::Z
}

struct States {
    hero: CharacterId,
    /// Where the device last said that it is, and the question that is out.
    place: Vec3,
    answer: Option<Pending<Vec<Transform>>>,
    /// The same, smoothed for the camera.
    followed: Vec3,
    scripted: bool,
    script_step: usize,
    speed_m_s: f32,
    /// To be set in the next frame.
    triggers: Vec<&'static str>,
    /// The clip is a standing jump, so the character is held from the trigger until it has landed.
    jumping: bool,
    state: Arc<str>,
    steps: u32,
}

impl States {
    fn listen(&mut self, scene: &mut Scene) -> Result<()> {
        for event in scene.take_events().list.into_iter().filter(|event| event.layer == 0) {
            if event.kind == EventKind::Marker {
                self.steps += 1;
            } else {
                eprintln!("{:.2} s: {}", event.time.as_secs_f64(), event.name);
                self.jumping &= &*self.state != "jump";
                self.state = event.name;
            }
        }
        if let Some(transforms) = self.answer.as_ref().and_then(Pending::get) {
            self.place = transforms.map_err(Clone::clone)?[0].position;
            self.answer = None;
        }
        if self.answer.is_none() {
            self.answer = Some(scene.read_transforms(&[self.hero])?);
        }
        Ok(())
    }

    /// The velocity that the script asks for.
    fn follow_script(&mut self, time_s: f32) -> Vec3 {
        let mut left_s = time_s % SCRIPT.iter().map(|step| step.0).sum::<f32>();
        let is_now = |&(lasts_s, ..): &(f32, _, _)| {
            left_s -= lasts_s;
            left_s < 0.0
        };
        let step = SCRIPT.iter().position(is_now).unwrap_or(0);
        let (_, speed_m_s, trigger) = SCRIPT[step];
        self.triggers.extend(trigger.filter(|_| step != self.script_step));
        self.script_step = step;
        scripted_way(time_s) * speed_m_s
    }

    /// The velocity that the arrow keys ask for, as the camera sees them.
    fn follow_keys(&self, cue: &Cue) -> Vec3 {
        let asked: Vec3 = ARROWS.iter().filter(|(key, _)| cue.held.contains(key)).map(|(_, way)| way).sum();
        let right = cue.orbit.camera().rotation * Vec3::X;
        (right * asked.x + right.cross(Vec3::Y) * asked.z).normalize_or_zero() * self.speed_m_s
    }
}

impl Director for States {
    fn direct(&mut self, scene: &mut Scene, cue: Cue) -> Result<()> {
        self.listen(scene)?;
        let mut velocity =
            if self.scripted { self.follow_script(cue.time.as_secs_f32()) } else { self.follow_keys(&cue) };
        for trigger in self.triggers.drain(..) {
            if trigger != "jump" || !std::mem::replace(&mut self.jumping, true) {
                scene.trigger(self.hero, trigger)?;
            }
        }
        let outwards = self.place.with_y(0.0);
        if self.jumping {
            velocity = Vec3::ZERO;
        } else if outwards.length() > RANGE_M && velocity.dot(outwards) > 0.0 {
            velocity = velocity.reject_from(outwards);
        }
        scene.steer(self.hero, Steering::velocity(velocity).acceleration(9.0).turn_rate(8.0))?;

        let shift = (self.place - self.followed) * (1.0 - (-cue.step_s / CAMERA_LAG_S).exp());
        self.followed += shift;
        cue.orbit.eye += shift;
        Ok(())
    }

    fn press(&mut self, key: KeyCode) {
        match (key, GAITS.iter().find(|gait| gait.0 == key)) {
            (_, Some(&(_, speed_m_s))) => self.speed_m_s = speed_m_s,
            (KeyCode::KeyJ, _) => self.triggers.push("jump"),
            (KeyCode::KeyH, _) => self.triggers.push("wave"),
            _ if ARROWS.iter().any(|arrow| arrow.0 == key) => (),
            _ => return,
        }
        self.scripted = false;
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        ui.label("The arrow keys steer.");
        ui.checkbox(&mut self.scripted, "Play by itself");
        ui.horizontal_wrapped(|ui| {
            for ((key, speed_m_s), name) in GAITS.into_iter().zip(["Walk (1)", "Run (2)", "Sprint (3)"]) {
                ui.selectable_label(self.speed_m_s == speed_m_s, name).clicked().then(|| self.press(key));
            }
            for (key, name) in [(KeyCode::KeyJ, "Jump (J)"), (KeyCode::KeyH, "Wave (H)")] {
                ui.button(name).clicked().then(|| self.press(key));
            }
        });
    }

    fn status(&self) -> Option<String> {
        Some(format!("{}, {} steps", self.state, self.steps))
    }

    fn leads_camera(&self) -> bool {
        true
    }

    fn reads_back(&self) -> bool {
        true
    }
}
