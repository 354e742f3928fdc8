//! `demo states`: one steered character whose graph comes from a file.

use std::sync::Arc;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec3, vec3};
use throng::graph::{Graph, ParameterId};
use throng::ik::Ik;
use throng::{CharacterId, Event, EventKind, Model, Pending, PreparedModel, Scene, Spawn, Steering, Transform};
use winit::keyboard::KeyCode;

use super::hills::{Hills, planted_feet};
use super::setup::{Started, add_one};
use super::torch;
use crate::library::built_in;
use crate::library::shapes::{rigid, unlit};
use crate::stage::{Controller, FrameInput, Orbit};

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
/// What is played until a key is pressed: how long each step lasts in seconds, its speed, and a trigger at its start.
const SCRIPT: [(f32, f32, Option<Action>); 6] = [
    (0.1, 0.0, None),
    (0.9, 1.3, None),
    (0.7, 3.2, None),
    (0.8, 6.0, None),
    (2.8, 0.0, Some(Action::Jump)),
    (3.0, 1.3, Some(Action::Wave)),
];
/// The script goes round in a circle.
const SCRIPT_TURN_RAD_S: f32 = 0.3;
const CAMERA_LAG_S: f32 = 0.12;

/// What the graph has a trigger for.
#[derive(Clone, Copy)]
enum Action {
    Jump,
    Wave,
}

pub fn models() -> Result<Vec<Model>> {
    Ok(vec![rigid("torch", torch::pieces(unlit(vec3(1.0, 0.6, 0.0))))?])
}

pub fn build(scene: &mut Scene, person: &PreparedModel, props: &[PreparedModel]) -> Result<Started> {
    let model = person.model();
    let terrain = HILLS.terrain()?;
    let place = Vec3::Y * terrain.height_at(Vec3::ZERO);
    scene.terrain = Some(terrain);

    let transform = Transform::at(place).with_rotation(Quat::from_rotation_arc(Vec3::Z, scripted_direction(0.0)));
    let hero = add_one(scene, person, Spawn::new(transform).tinted(vec3(0.7, 0.05, 0.04)))?;
    let graph = Graph::new(model, &built_in::graph("hero")?)?;
    scene.start_graph(hero, &graph, 0.0)?;
    scene.set_ik(hero, Some(&Ik::new(model, [("feet", planted_feet())])?))?;

    let (hand, grip) = torch::grip(model)?;
    let torch = add_one(scene, &props[0], Spawn::at(Vec3::ZERO))?;
    scene.attach(torch, hero, hand, grip)?;

    let controller = States {
        hero,
        jump: graph.parameter("jump")?,
        wave: graph.parameter("wave")?,
        place,
        followed: place,
        request: None,
        scripted: true,
        script_step: 0,
        speed_m_s: GAITS[0].1,
        triggers: Vec::new(),
        jumping: false,
        state: "idle".into(),
        steps: 0,
    };
    Ok(Started::new(Orbit::new(place + vec3(0.0, 1.9, 3.4), place + Vec3::Y * 1.1), controller))
}

fn scripted_direction(time_s: f32) -> Vec3 {
    Quat::from_rotation_y(SCRIPT_TURN_RAD_S * time_s - 1.2) * Vec3::Z
}

struct States {
    hero: CharacterId,
    jump: ParameterId,
    wave: ParameterId,
    /// The hero's position in the last read-back.
    place: Vec3,
    /// The read-back of its next position.
    request: Option<Pending<Vec<Transform>>>,
    /// `place`, smoothed for the camera.
    followed: Vec3,
    /// Whether it plays `SCRIPT`, which it does until a key is pressed.
    scripted: bool,
    script_step: usize,
    speed_m_s: f32,
    /// The triggers to set in the next frame.
    triggers: Vec<Action>,
    /// The clip is a standing jump, so the character is held from the trigger until it has landed.
    jumping: bool,
    state: Arc<str>,
    steps: u32,
}

impl States {
    /// Takes the events and the position that the device has sent, and asks for the next position.
    fn read_back(&mut self, scene: &mut Scene, events: &[Event]) -> Result<()> {
        for event in events.iter().filter(|event| event.layer == 0) {
            if event.kind == EventKind::Marker {
                self.steps += 1;
            } else {
                eprintln!("{:.2} s: {}", event.time.as_secs_f64(), event.name);
                if &*self.state == "jump" {
                    self.jumping = false;
                }
                self.state = event.name.clone();
            }
        }
        if let Some(transforms) = self.request.as_ref().and_then(Pending::get) {
            self.place = transforms.map_err(Clone::clone)?[0].position;
            self.request = None;
        }
        if self.request.is_none() {
            self.request = Some(scene.read_transforms(&[self.hero])?);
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
        scripted_direction(time_s) * speed_m_s
    }

    /// The velocity that the arrow keys ask for, as the camera sees them.
    fn follow_keys(&self, input: &FrameInput) -> Vec3 {
        let asked: Vec3 = ARROWS.iter().filter(|(key, _)| input.held.contains(key)).map(|(_, way)| way).sum();
        let right = input.orbit.camera().rotation * Vec3::X;
        (right * asked.x + right.cross(Vec3::Y) * asked.z).normalize_or_zero() * self.speed_m_s
    }
}

impl Controller for States {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        self.read_back(scene, input.events)?;
        let mut velocity =
            if self.scripted { self.follow_script(input.time.as_secs_f32()) } else { self.follow_keys(&input) };
        for trigger in self.triggers.drain(..) {
            match trigger {
                Action::Jump if self.jumping => (),
                Action::Jump => {
                    self.jumping = true;
                    scene.trigger_by_id(self.hero, self.jump)?;
                }
                Action::Wave => scene.trigger_by_id(self.hero, self.wave)?,
            }
        }
        let outwards = self.place.with_y(0.0);
        if self.jumping {
            velocity = Vec3::ZERO;
        } else if outwards.length() > RANGE_M && velocity.dot(outwards) > 0.0 {
            velocity = velocity.reject_from(outwards);
        }
        scene.steer(self.hero, Steering::velocity(velocity).acceleration(9.0).turn_rate(8.0))?;

        let shift = (self.place - self.followed) * (1.0 - (-input.step_s / CAMERA_LAG_S).exp());
        self.followed += shift;
        input.orbit.eye += shift;
        Ok(())
    }

    fn press(&mut self, key: KeyCode) {
        match (key, GAITS.iter().find(|gait| gait.0 == key)) {
            (_, Some(&(_, speed_m_s))) => self.speed_m_s = speed_m_s,
            (KeyCode::KeyJ, _) => self.triggers.push(Action::Jump),
            (KeyCode::KeyH, _) => self.triggers.push(Action::Wave),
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
                if ui.selectable_label(self.speed_m_s == speed_m_s, name).clicked() {
                    self.press(key);
                }
            }
            for (key, name) in [(KeyCode::KeyJ, "Jump (J)"), (KeyCode::KeyH, "Wave (H)")] {
                if ui.button(name).clicked() {
                    self.press(key);
                }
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
