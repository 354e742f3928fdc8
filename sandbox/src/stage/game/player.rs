//! Turns the mouse and the keys into selections and orders.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use throng::glam::Vec3;
use throng::navigation::Level;
use throng::text::quoted;
use throng::{Found, Pending, Region, Scene};
use winit::keyboard::KeyCode;

use super::autoplay::Autoplay;
use super::feedback::Feedback;
use super::floor::{floor_along, floor_near};
use super::selection::{Lasso, Selecting, Selection};
use super::squads::{Command, Muster, Squads};
use super::sweep::Unit;
use super::teams::Teams;
use crate::desc::{At, Button, MoveDesc, PlayerDesc, SceneDesc, find};
use crate::output::grouped;
use crate::plot::Figure;
use crate::stage::crowd::{group_of, usual_walking};
use crate::stage::{Controller, FrameInput, Pointer, Ray, Stage};

const BUTTONS: [(Button, KeyCode, &str); 3] = [
    (Button::Halt, KeyCode::KeyH, "Halt (H)"),
    (Button::Charge, KeyCode::KeyC, "Charge (C)"),
    (Button::Gate, KeyCode::KeyG, "Gate (G)"),
];

/// An order is to attack if an enemy stands this near to its point.
const AIM_M: f32 = 2.0;
/// Room for all who are that near, with the fallen.
const MOST_AIMED_AT: usize = 512;

/// They are done in turn, and some take several frames.
enum Job {
    Select(Selecting),
    /// Finds the floor under the pointer.
    Point(Ray),
    /// Finds out whether an enemy stands there.
    Aim(Vec3, Pending<Found>),
    Command(Command),
    Muster(Muster),
    Gate,
}

pub struct Player {
    /// 0 for none.
    team: u32,
    teams: Arc<Teams>,
    gate: Option<String>,
    selection: Selection,
    squads: Squads,
    autoplay: Autoplay,
    jobs: VecDeque<Job>,
    feedback: Feedback,
}

impl Player {
    pub fn new(desc: &PlayerDesc, scene: &SceneDesc, stage: &Stage, teams: Arc<Teams>) -> Result<Self> {
        let first = desc.crowds.first().ok_or_else(|| anyhow!("name the `crowds` that the player commands"))?;
        let first = find(&scene.crowds, "crowd", first).at(&["crowds"])?;
        let mut units = Vec::new();
        for (index, name) in desc.crowds.iter().enumerate() {
            let mut enrol = || {
                let crowd = find(&scene.crowds, "crowd", name)?;
                ensure!(crowd.takes_orders(), "the crowd {} needs `go_to`, `orders` or a `team`", quoted(name));
                ensure!(crowd.team == first.team, "the crowd {} is not on the first one's team", quoted(name));
                ensure!(!desc.crowds[..index].contains(name), "the crowd {} is named twice", quoted(name));
                let walking = usual_walking(crowd);
                units.extend(stage.roster.rows[name].iter().map(|&character| Unit { character, walking }));
                Ok(())
            };
            enrol().at(&["crowds"])?;
        }
        desc.gate.iter().try_for_each(|name| find(&scene.gates, "gate", name).map(drop)).at(&["gate"])?;
        for (index, step) in desc.autoplay.iter().enumerate() {
            let has_no_floor = |&point: &Vec3| stage.scene.level().and_then(|level| floor_near(point, level)).is_none();
            if let Some(point) = step.go_to.or(step.attack).filter(has_no_floor) {
                return Err(anyhow!("there is no floor at or below {point:.2}")).at(&["autoplay", &index.to_string()]);
            }
        }
        Ok(Self {
            team: first.team.unwrap_or(0),
            teams,
            gate: desc.gate.clone(),
            selection: Selection::among(units),
            squads: Squads::new(desc, group_of(first)),
            autoplay: Autoplay::new(&desc.autoplay),
            jobs: VecDeque::new(),
            feedback: Feedback::default(),
        })
    }

    fn take_over(&mut self) {
        if std::mem::take(&mut self.autoplay).is_playing() {
            self.feedback.drag = None;
        }
    }

    /// The team that a charge is against: the first other one of which any stand.
    fn foe(&self) -> Option<u32> {
        self.teams.undefeated().find(|&team| self.team != 0 && team != self.team)
    }

    fn job_of(&self, button: Button) -> Option<Job> {
        match button {
            Button::Halt => Some(Job::Command(Command::Halt)),
            Button::Charge => self.foe().map(|team| Job::Command(Command::Attack(team, None))),
            Button::Gate => self.gate.is_some().then_some(Job::Gate),
        }
    }

    fn job_of_move(&self, step: &MoveDesc, level: &Level) -> Option<Job> {
        let floor = |point| floor_near(point, level);
        match *step {
            MoveDesc { select: Some(zone), .. } => {
                Some(Job::Select(Selecting::new(Lasso::InWorld(zone.zone()), false)))
            }
            MoveDesc { go_to: Some(point), .. } => Some(Job::Command(Command::GoTo(floor(point)?))),
            MoveDesc { attack: Some(point), .. } => Some(Job::Command(Command::Attack(self.foe()?, floor(point)))),
            MoveDesc { press, .. } => self.job_of(press?),
        }
    }

    /// Does a frame's share of a job, and returns what is left of it.
    fn work_on(&mut self, job: Job, scene: &mut Scene) -> Result<Option<Job>> {
        Ok(match job {
            Job::Select(mut change) => (!self.selection.change(scene, &mut change)?).then_some(Job::Select(change)),
            Job::Point(ray) => {
                let Some(center) = scene.level().and_then(|level| floor_along(ray, level)) else { return Ok(None) };
                Some(Job::Aim(center, scene.find_within(&[Region::Sphere { center, radius_m: AIM_M }], MOST_AIMED_AT)?))
            }
            Job::Aim(point, ref asked) => {
                let Some(answer) = asked.get() else { return Ok(Some(job)) };
                let near = answer.map(|found| found.characters(0, scene)).unwrap_or_default();
                let enemy = near.into_iter().find_map(|one| self.teams.of_enemy(one, self.team, scene));
                Some(Job::Command(enemy.map_or(Command::GoTo(point), |team| Command::Attack(team, Some(point)))))
            }
            Job::Command(_) if self.selection.selected.is_empty() => None,
            Job::Command(command) => {
                self.feedback.order = Some((command, 0.0));
                let middle = self.selection.middle(scene);
                Some(Job::Muster(self.squads.start(scene, command, self.selection.selected.len(), middle)?))
            }
            Job::Muster(mut muster) => (!muster.step(scene, &self.selection.selected)?).then_some(Job::Muster(muster)),
            Job::Gate => {
                self.gate.iter().try_for_each(|name| scene.set_gate(name, !scene.is_gate_open(name)?))?;
                None
            }
        })
    }
}

impl Controller for Player {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let time_s = input.time.as_secs_f32();
        if self.autoplay.is_playing() {
            while let Some(step) = self.autoplay.next(time_s) {
                self.jobs.extend(scene.level().and_then(|level| self.job_of_move(&step, level)));
            }
            self.feedback.drag = self.autoplay.drag(input.orbit, time_s);
        }
        self.feedback.advance(input.step_s, input.orbit);
        self.squads.follow_up(scene, input.events)?;
        if let Some(job) = self.jobs.pop_front()
            && let Some(rest) = self.work_on(job, scene)?
        {
            self.jobs.push_front(rest);
        }
        Ok(())
    }

    fn press(&mut self, key: KeyCode) {
        if let Some(job) = BUTTONS.iter().find(|button| button.1 == key).and_then(|button| self.job_of(button.0)) {
            self.take_over();
            self.jobs.push_back(job);
        }
    }

    fn point(&mut self, pointer: Pointer) -> bool {
        self.take_over();
        match pointer {
            Pointer::Dragging(corners) => self.feedback.drag = Some(corners),
            Pointer::Boxed { corners, orbit, adds } => {
                self.feedback.drag = None;
                self.jobs.push_back(Job::Select(Selecting::new(Lasso::OnScreen(orbit, corners), adds)));
            }
            Pointer::Cancelled => self.feedback.drag = None,
            Pointer::Ordered(ray) => self.jobs.push_back(Job::Point(ray)),
        }
        true
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        ui.label(
            "Drag a box to select. Right-click the ground to go there, or an enemy to attack. Ctrl and drag to orbit.",
        );
        ui.horizontal_wrapped(|ui| {
            for (button, key, name) in BUTTONS {
                if self.job_of(button).is_some() && ui.button(name).clicked() {
                    self.press(key);
                }
            }
        });
    }

    fn figure(&self) -> Option<&dyn Figure> {
        Some(&self.feedback)
    }

    fn status(&self) -> Option<String> {
        let order = match self.feedback.order {
            None => String::new(),
            Some((Command::Halt, _)) => ", last order: halt".to_owned(),
            Some((Command::GoTo(point), _)) => format!(", last order: go to {point:.0}"),
            Some((Command::Attack(team, _), _)) => format!(", last order: attack team {team}"),
        };
        Some(format!("{} selected{order}", grouped(self.selection.selected.len())))
    }

    fn reads_back(&self) -> bool {
        true
    }
}
