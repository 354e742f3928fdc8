//! `demo ik`: one of each kind of goal, with targets to drag.

use anyhow::Result;
use throng::glam::{Vec3, vec2, vec3};
use throng::ik::{Aim, Chain, Goal, Ik};
use throng::{CharacterId, Model, Play, PreparedModel, Scene, Spawn, Terrain};
use winit::keyboard::KeyCode;

use super::hills::{Hills, planted_feet};
use super::setup::{Started, add_one, facing};
use crate::library::shapes::{RigBuilder, marker};
use crate::stage::{Controller, FrameInput, Ray, add_model};

const HELP: &str = "Drag the balls: red is the hand's target, yellow the elbow's pole, blue what both look at, green the \
                    tentacle's target, and white carries a character over the mound.";
const MOUND: Hills =
    Hills { middle: vec2(2.2, -0.6), spacing_m: 0.25, across: 13, height_m: |at| 0.5 * (1.5 - at.x.abs()) };
const REACHER: Vec3 = vec3(-1.7, 0.0, 0.0);
const TENTACLE: Vec3 = vec3(-0.4, 0.0, 0.0);
const LINKS: usize = 9;
const LINK_M: f32 = 0.2;
const LIMIT_RAD: f32 = 0.4;
/// The tentacle's colour without its limits, and with them.
const TINTS: [Vec3; 2] = [vec3(0.9, 0.3, 0.05), vec3(0.45, 0.08, 0.7)];
const MARKER_M: f32 = 0.05;
/// How far above the climber's feet its marker floats.
const HANDLE_M: f32 = 1.95;
/// Each marker's colour, and the middle and the half sides of the loop that it goes round until something is dragged.
const MARKERS: [(Vec3, Vec3, Vec3); 5] = [
    (vec3(1.0, 0.0, 0.0), vec3(-2.08, 1.42, 0.24), vec3(0.08, 0.18, 0.05)),
    (vec3(1.0, 0.8, 0.0), vec3(-2.3, 0.8, -0.2), vec3(0.08, 0.08, 0.0)),
    (vec3(0.0, 0.1, 1.0), vec3(-0.5, 1.9, 0.9), vec3(0.7, 0.3, 0.0)),
    (vec3(0.0, 1.0, 0.0), vec3(-0.25, 1.3, 0.2), vec3(0.7, 0.2, 0.2)),
    (Vec3::ONE, vec3(2.2, 0.0, 0.1), vec3(-0.7, 0.0, 0.0)),
];

fn link(index: usize) -> String {
    format!("link {index}")
}

fn tentacle() -> Result<Model> {
    let mut rig = RigBuilder::new("tentacle");
    let mut parent = None;
    let place = |index: usize| Vec3::Y * LINK_M * index as f32;
    for index in 0..LINKS {
        parent = Some(rig.bone(link(index), parent, [place(index), place(index + 1)], 0.1 - 0.009 * index as f32));
    }
    rig.joint(link(LINKS), parent, place(LINKS));
    rig.build()
}

pub fn models() -> Result<Vec<Model>> {
    Ok(vec![tentacle()?, marker(MARKER_M)?])
}

pub fn build(scene: &mut Scene, person: &PreparedModel, props: &[PreparedModel], aspect: f32) -> Result<Started> {
    let human = person.model();
    let terrain = MOUND.terrain()?;
    scene.terrain = Some(terrain.clone());

    let idle = Play::new(human.clip("Idle")?);
    let spawns = [0.0, 0.4].map(|phase| Spawn::at(REACHER).playing(idle.phase(phase)).tinted(vec3(0.02, 0.35, 0.35)));
    let people = add_model(scene, person, spawns)?;
    let gaze = ("gaze", Goal::look_at("Head", Vec3::Z, 1.2));
    let arm = ("hand", Goal::two_bone(["RightUpperArm", "RightLowerArm", "RightHand"]));
    scene.set_ik(people[0], Some(&Ik::new(human, [arm, gaze.clone()])?))?;
    scene.set_ik(people[1], Some(&Ik::new(human, [("feet", planted_feet()), gaze])?))?;

    let free = Chain::new(&link(0), &link(LINKS));
    let limited = (0..LINKS).fold(free.clone(), |chain, index| chain.ball(&link(index), LIMIT_RAD));
    let ik_of = |chain| Ik::new(props[0].model(), [("tip", Goal::chain(chain))]);
    let targets = Targets {
        reacher: people[0],
        climber: people[1],
        tentacle: add_one(scene, &props[0], Spawn::at(TENTACLE))?,
        chains: [ik_of(free)?, ik_of(limited)?],
        limited: true,
        applied: None,
        markers: add_model(scene, &props[1], MARKERS.map(|(color, ..)| Spawn::at(Vec3::ZERO).tinted(color)))?,
        places: MARKERS.map(|(_, middle, _)| middle),
        held: None,
        back: Vec3::Z,
        terrain,
    };
    Ok(Started::new(facing(vec3(0.4, 1.25, 0.3), vec2(6.8, 3.4), 0.15, aspect), targets))
}

struct Targets {
    reacher: CharacterId,
    climber: CharacterId,
    tentacle: CharacterId,
    /// The tentacle's IK without joint limits, and with them.
    chains: [Ik; 2],
    limited: bool,
    /// The index of the chain that the tentacle has.
    applied: Option<usize>,
    markers: Vec<CharacterId>,
    places: [Vec3; MARKERS.len()],
    /// The marker that was last grabbed.
    held: Option<usize>,
    /// Towards the camera. Markers are dragged at right angles to it.
    back: Vec3,
    terrain: Terrain,
}

impl Controller for Targets {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        self.back = input.orbit.camera().rotation * Vec3::Z;
        if self.held.is_none() {
            let (sin, cos) = (1.3 * input.time.as_secs_f32()).sin_cos();
            self.places = MARKERS.map(|(_, middle, half)| middle + half * vec3(cos, sin, sin));
        }
        let [hand, pole, gaze, tip, handle] = self.places;
        let feet = handle.with_y(self.terrain.height_at(handle));
        self.places[4] = feet + Vec3::Y * HANDLE_M;
        self.markers.iter().zip(self.places).try_for_each(|(&marker, place)| scene.set_position(marker, place))?;

        let chain = usize::from(self.limited);
        if self.applied.replace(chain) != Some(chain) {
            scene.set_ik(self.tentacle, Some(&self.chains[chain]))?;
            scene.set_tint(self.tentacle, TINTS[chain])?;
        }
        scene.set_position(self.climber, feet)?;
        scene.aim(self.tentacle, "tip", Aim::at(tip))?;
        scene.aim(self.reacher, "hand", Aim::at(hand).pole(pole))?;
        Ok([self.reacher, self.climber].into_iter().try_for_each(|person| scene.aim(person, "gaze", Aim::at(gaze)))?)
    }

    fn press(&mut self, key: KeyCode) {
        self.limited ^= key == KeyCode::KeyL;
    }

    fn grab(&mut self, Ray { origin, direction }: Ray) -> bool {
        let miss_m = |place: &Vec3| place.distance(origin + direction * (place - origin).dot(direction).max(0.0));
        let nearest = self.places.iter().map(miss_m).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let grabbed = nearest.filter(|&(_, miss_m)| miss_m < 3.0 * MARKER_M).map(|(index, _)| index);
        self.held = grabbed.or(self.held);
        grabbed.is_some()
    }

    fn drag(&mut self, Ray { origin, direction }: Ray) {
        let Some(place) = self.held.map(|index| &mut self.places[index]) else { return };
        let distance_m = (*place - origin).dot(self.back) / direction.dot(self.back);
        if (0.0..1e4).contains(&distance_m) {
            *place = origin + direction * distance_m;
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        ui.label(HELP);
        ui.checkbox(&mut self.limited, "The tentacle's limits (L)");
        if self.held.is_some() && ui.button("Let the balls move again").clicked() {
            self.held = None;
        }
    }

    fn status(&self) -> Option<String> {
        Some(format!("limits {}", if self.limited { "on" } else { "off" }))
    }
}
