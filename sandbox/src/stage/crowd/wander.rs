//! Gives a crowd places to go.
//!
//! Each character gets one new goal in a round of a few seconds, so a frame costs the host only a small share of the crowd.

use std::f32::consts::PI;
use std::time::Duration;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec2Swizzles, Vec3Swizzles, vec3};
use throng::graph::ParameterId;
use throng::{CharacterId, Scene, SceneError, Steering};

use super::area::Area;
use super::gaits::{AnimatedGroup, CrowdGraph, Locomotion, StartState};
use crate::random::Rng;
use crate::stage::controller::{Controller, FrameInput};

/// The chance that a character spends a round standing still.
const WAIT_CHANCE: f32 = 0.2;
/// The chance that a character that stands still waves.
const WAVE_CHANCE: f32 = 0.6;
/// The chance that a character runs to its goal.
const RUN_CHANCE: f32 = 0.12;
/// Of this many random goals, the best is taken.
const CANDIDATE_GOALS: usize = 4;
/// An acceleration that reaches any speed in one tick.
const INSTANT_M_S2: f32 = 1000.0;

/// A character that is assumed to have reached its last goal. Reading back where it is would make a run depend on when
/// frames finish.
struct Walker {
    character: CharacterId,
    /// When in each round it gets its goal, from 0 to 1.
    phase: f32,
    /// Goals are drawn towards this place, which keeps the crowd evenly spread.
    home: Vec2,
    goal: Vec2,
    speed_m_s: f32,
    walk_m_s: f32,
    run_m_s: f32,
    radius_m: f32,
    can_wait: bool,
    /// Its graph's trigger for waving, if it has one.
    wave: Option<ParameterId>,
}

impl Walker {
    /// Chooses a speed, and a goal that is about `for_s` seconds away. `bearing` gives a random angle from +Z.
    fn plan(&mut self, area: &Area, for_s: f32, rng: &mut Rng, bearing: fn(&mut Rng) -> f32) {
        let runs = rng.unit() < RUN_CHANCE;
        let natural_m_s = if runs { self.run_m_s } else { self.walk_m_s };
        self.speed_m_s = natural_m_s * (1.0 + rng.within(0.12));
        // A character that cannot stand still must not arrive, so its goal is farther than it can go in the time.
        let share_of_time = if self.can_wait { (if runs { 0.6 } else { 0.85 }) + rng.within(0.2) } else { 1.3 };
        let length_m = self.speed_m_s * for_s * share_of_time;
        let mut goals = [(); CANDIDATE_GOALS].map(|()| self.goal + Vec2::from_angle(bearing(rng)).yx() * length_m);
        if self.can_wait {
            goals = goals.map(|goal| area.confine(goal));
        }
        self.goal = area.best(self.goal, self.home, goals);
    }

    fn steering(&self) -> Steering {
        Steering::goal(vec3(self.goal.x, 0.0, self.goal.y), self.speed_m_s).radius(self.radius_m)
    }

    fn take_turn(&mut self, scene: &mut Scene, area: &Area, rng: &mut Rng) -> Result<(), SceneError> {
        if self.can_wait && rng.unit() < WAIT_CHANCE {
            if let Some(wave) = self.wave
                && rng.unit() < WAVE_CHANCE
            {
                scene.trigger_by_id(self.character, wave)?;
            }
            return Ok(());
        }
        self.plan(area, area.round_s(), rng, |rng| rng.within(PI));
        scene.steer(self.character, self.steering())
    }
}

pub struct Wander {
    area: Area,
    /// Sorted by phase, which is the order of their turns.
    walkers: Vec<Walker>,
    /// The turns that have been taken, over all rounds.
    turns: u64,
    rng: Rng,
}

impl Wander {
    pub fn new(area: Area, rng: Rng) -> Self {
        Self { area, walkers: Vec::new(), turns: 0, rng }
    }

    /// Starts each character's graph, on the way to a first goal.
    ///
    /// After an error, as when the memory budget is spent, those that were started still wander. The rest keep their clips.
    pub fn start(&mut self, scene: &mut Scene, groups: &[AnimatedGroup]) -> Result<(), SceneError> {
        let longest = groups.iter().map(|group| group.characters.len()).max().unwrap_or(0);
        // The groups are interleaved, so that characters are started from the front row to the back whatever their model.
        let started = (0..longest).try_for_each(|index| {
            for group in groups {
                if let Some(&character) = group.characters.get(index) {
                    self.start_character(scene, &group.locomotion, character)?;
                }
            }
            Ok(())
        });
        self.walkers.sort_by(|a, b| a.phase.total_cmp(&b.phase));
        started
    }

    pub fn has_walkers(&self) -> bool {
        !self.walkers.is_empty()
    }

    /// Gives the walkers their normal acceleration. Call it after their first tick.
    pub fn settle(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.walkers.iter().try_for_each(|walker| scene.steer(walker.character, walker.steering()))
    }

    /// The character becomes a walker if its model has a walk and its graph a speed. Otherwise it stays on the spot.
    fn start_character(
        &mut self,
        scene: &mut Scene,
        locomotion: &Locomotion,
        character: CharacterId,
    ) -> Result<(), SceneError> {
        let rng = &mut self.rng;
        let phase = rng.unit();
        let start = match locomotion.can_wait && rng.unit() < 1.5 * WAIT_CHANCE {
            true if rng.unit() < WAVE_CHANCE => StartState::Waving,
            true => StartState::Waiting,
            false => StartState::Moving,
        };
        let CrowdGraph { graph, speed, wave } = locomotion.graph(start);
        scene.start_graph(character, graph, rng.unit())?;
        // Setting a parameter tells whether it is of a kind that the crowd can use.
        let has_speed = speed.is_some_and(|speed| scene.set_float_by_id(character, speed, 0.0).is_ok());
        let Some(paces) = locomotion.paces_of(scene.seed(character)?, start).filter(|_| has_speed) else {
            return Ok(());
        };
        let transform = scene.transform(character)?;
        let home = transform.position.xz();
        let size = transform.scale.z * scene.leg_length(character)?;
        let mut walker = Walker {
            character,
            phase,
            home,
            goal: home,
            speed_m_s: paces.walk * size,
            walk_m_s: paces.walk * size,
            run_m_s: paces.run * size,
            radius_m: locomotion.radius_m,
            can_wait: locomotion.can_wait,
            wave: wave.filter(|&wave| scene.set_bool_by_id(character, wave, false).is_ok()),
        };
        if start == StartState::Moving {
            // More come towards the camera than go away.
            let bearing = |rng: &mut Rng| rng.within(1.8) + rng.within(1.3);
            walker.plan(&self.area, 1.0 + phase * self.area.round_s(), rng, bearing);
            scene.set_rotation(character, Quat::from_rotation_y((walker.goal - home).yx().to_angle()))?;
        }
        scene.steer(character, walker.steering().acceleration(INSTANT_M_S2))?;
        self.walkers.push(walker);
        Ok(())
    }

    fn turns_due(&self, time: Duration) -> u64 {
        (time.as_secs_f64() / f64::from(self.area.round_s()) * self.walkers.len() as f64) as u64
    }
}

impl Controller for Wander {
    fn update(&mut self, scene: &mut Scene, input: FrameInput) -> Result<()> {
        let due = self.turns_due(input.time);
        let count = self.walkers.len() as u64;
        for turn in std::mem::replace(&mut self.turns, due)..due {
            self.walkers[(turn % count) as usize].take_turn(scene, &self.area, &mut self.rng)?;
        }
        Ok(())
    }
}
