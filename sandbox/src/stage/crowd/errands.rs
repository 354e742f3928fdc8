//! Gives the crowd places to go. Each character has one turn in a round, so a frame costs the host a small share of it.

use std::f32::consts::PI;
use std::time::Duration;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec2Swizzles, Vec3Swizzles, vec3};
use throng::{CharacterId, Scene, SceneError, Steering};

use super::gaits::{Opening, Repertoire, SPEED, WAVE};
use super::square::Square;
use crate::dice::Dice;
use crate::stage::{Cue, Director};

/// The shares of turns that are spent waiting, of those with a wave, and of errands that are run.
const WAITING: f32 = 0.2;
const WAVING: f32 = 0.6;
const RUNNING: f32 = 0.12;
/// Of this many random goals, the best is taken.
const TRIES: usize = 4;
/// Reaches any speed in one tick.
const AT_ONCE_M_S2: f32 = 1000.0;

/// It is taken to have reached its last goal. Asking where it is would make a run depend on when frames finish.
struct Walker {
    character: CharacterId,
    /// Goals are drawn towards it, which keeps the crowd evenly spread.
    home: Vec2,
    goal: Vec2,
    speed_m_s: f32,
    walk_m_s: f32,
    run_m_s: f32,
    radius_m: f32,
    waits: bool,
    waves: bool,
}

impl Walker {
    /// Chooses a pace, and a goal for about `for_s` seconds on one of the bearings, which count from +Z.
    fn plan(&mut self, square: &Square, for_s: f32, dice: &mut Dice, bearing: fn(&mut Dice) -> f32) {
        let (natural_m_s, share) = if dice.roll() < RUNNING { (self.run_m_s, 0.6) } else { (self.walk_m_s, 0.85) };
        self.speed_m_s = natural_m_s * (1.0 + dice.within(0.12));
        // One that cannot stand still must not arrive.
        let length_m = self.speed_m_s * for_s * if self.waits { share + dice.within(0.2) } else { 1.3 };
        let goals = [(); TRIES].map(|()| self.goal + Vec2::from_angle(bearing(dice)).yx() * length_m);
        self.goal =
            square.best(self.goal, self.home, if self.waits { goals.map(|goal| square.confine(goal)) } else { goals });
    }

    fn steering(&self) -> Steering {
        Steering::goal(vec3(self.goal.x, 0.0, self.goal.y), self.speed_m_s).radius(self.radius_m)
    }

    fn take_turn(&mut self, scene: &mut Scene, square: &Square, dice: &mut Dice) -> Result<(), SceneError> {
        if self.waits && dice.roll() < WAITING {
            return if self.waves && dice.roll() < WAVING { scene.trigger(self.character, WAVE) } else { Ok(()) };
        }
        self.plan(square, square.round_s(), dice, |dice| dice.within(PI));
        scene.steer(self.character, self.steering())
    }
}

pub struct Errands {
    square: Square,
    /// In the order of their turns.
    walkers: Vec<Walker>,
    turns: u64,
    dice: Dice,
}

impl Errands {
    /// Starts each character's graph in the middle of an errand. Those that the memory budget has no room for go on with
    /// their clips, and the second result says so.
    pub fn start(
        scene: &mut Scene,
        square: Square,
        casts: &[(Repertoire, Vec<CharacterId>)],
        dice: Dice,
    ) -> Result<(Self, Option<SceneError>)> {
        let (mut errands, mut lack_of_room) = (Self { square, walkers: Vec::new(), turns: 0, dice }, None);
        let (mut turns, longest) = (Vec::new(), casts.iter().map(|(_, cast)| cast.len()).max().unwrap_or(0));
        // From the front row to the back, whatever the model.
        let all = (0..longest).flat_map(|at| casts.iter().filter_map(move |(of, cast)| Some((of, *cast.get(at)?))));
        for (repertoire, character) in all {
            let turn = errands.dice.roll();
            match errands.enlist(scene, repertoire, character, turn) {
                Ok(walker) => turns.extend(walker.map(|walker| (turn, walker))),
                Err(error @ SceneError::NoRoomToAnimate { .. }) => {
                    lack_of_room = Some(error);
                    break;
                }
                Err(error) => return Err(error.into()),
            }
        }
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        errands.walkers = turns.into_iter().map(|(_, walker)| walker).collect();
        Ok((errands, lack_of_room))
    }

    pub fn has_walkers(&self) -> bool {
        !self.walkers.is_empty()
    }

    /// After their first tick, gives them their usual acceleration.
    pub fn settle(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.walkers.iter().try_for_each(|walker| scene.steer(walker.character, walker.steering()))
    }

    /// `turn` is the share of a round until its first. `None` if it runs its graph on the spot.
    fn enlist(
        &mut self,
        scene: &mut Scene,
        repertoire: &Repertoire,
        character: CharacterId,
        turn: f32,
    ) -> Result<Option<Walker>, SceneError> {
        let (dice, waits) = (&mut self.dice, repertoire.waits);
        let opening = match waits && dice.roll() < 1.5 * WAITING {
            true if dice.roll() < WAVING => Opening::Waving,
            true => Opening::Waiting,
            false => Opening::Moving,
        };
        scene.start_graph(character, repertoire.graph(opening), dice.roll())?;
        // Setting a parameter tells whether the graph has it.
        let Some(paces) = repertoire.paces.filter(|_| scene.set_float(character, SPEED, 0.0).is_ok()) else {
            return Ok(None);
        };
        let (waves, transform) = (scene.set_bool(character, WAVE, false).is_ok(), scene.transform(character)?);
        let (home, [walk_m_s, run_m_s]) =
            (transform.position.xz(), [paces.walk, paces.run].map(|pace| pace * transform.scale.z));
        let mut walker = Walker {
            character,
            home,
            goal: home,
            speed_m_s: walk_m_s,
            walk_m_s,
            run_m_s,
            radius_m: repertoire.radius_m,
            waits,
            waves,
        };
        if opening == Opening::Moving {
            // More come towards the camera than go away.
            walker.plan(&self.square, 1.0 + turn * self.square.round_s(), dice, |dice| {
                dice.within(1.8) + dice.within(1.3)
            });
            scene.set_rotation(character, Quat::from_rotation_y((walker.goal - home).yx().to_angle()))?;
        }
        scene.steer(character, walker.steering().acceleration(AT_ONCE_M_S2))?;
        Ok(Some(walker))
    }

    fn turns_due(&self, time: Duration) -> u64 {
        (time.as_secs_f64() / f64::from(self.square.round_s()) * self.walkers.len() as f64) as u64
    }
}

impl Director for Errands {
    fn direct(&mut self, scene: &mut Scene, cue: Cue) -> Result<()> {
        let (due, count) = (self.turns_due(cue.time), self.walkers.len() as u64);
        for turn in std::mem::replace(&mut self.turns, due)..due {
            self.walkers[(turn % count) as usize].take_turn(scene, &self.square, &mut self.dice)?;
        }
        Ok(())
    }
}
