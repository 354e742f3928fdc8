//! Selects the units in a box.

use std::collections::HashSet;

use anyhow::Result;
use throng::glam::{Quat, Vec2, Vec3};
use throng::navigation::Zone;
use throng::{CharacterId, Scene};

use super::sweep::{Sweep, Unit};
use super::teams::stands;
use crate::stage::Orbit;

/// The bool that is set for the selected, if their graph has it.
const SELECTED: &str = "selected";
/// A unit is in a box on the screen if its point at this height is.
const CHEST_M: f32 = 1.1;
/// A click selects as a box of this side does, in shares of the picture's height.
const CLICK_SIDE: f32 = 0.03;
/// The middle of a selection is found from about so many of its units.
const SAMPLES: usize = 64;

pub enum Lasso {
    /// Two opposite corners, as [`Orbit::project`] gives them.
    OnScreen(Orbit, [Vec2; 2]),
    InWorld(Zone),
}

impl Lasso {
    fn holds(&self, feet: Vec3) -> bool {
        match *self {
            Self::OnScreen(orbit, [from, to]) => {
                let reach = 0.5 * (to - from).abs().max(Vec2::splat(CLICK_SIDE));
                let seen = orbit.project(feet + CHEST_M * Vec3::Y);
                seen.is_some_and(|seen| (seen - from.midpoint(to)).abs().cmple(reach).all())
            }
            Self::InWorld(zone) => {
                (Quat::from_rotation_y(-zone.turn_rad) * (feet - zone.center)).abs().cmple(0.5 * zone.size_m).all()
            }
        }
    }
}

/// A change of the selection that is under way.
pub struct Selecting {
    lasso: Lasso,
    /// Whether those who are selected already stay so.
    adds: bool,
    sweep: Sweep,
    found: Vec<Unit>,
}

impl Selecting {
    pub fn new(lasso: Lasso, adds: bool) -> Self {
        Self { lasso, adds, sweep: Sweep::default(), found: Vec::new() }
    }
}

pub struct Selection {
    /// All whom the player commands.
    units: Vec<Unit>,
    /// With any who have fallen since.
    pub selected: Vec<Unit>,
    marked: HashSet<CharacterId>,
}

impl Selection {
    pub fn among(units: Vec<Unit>) -> Self {
        Self { marked: HashSet::with_capacity(units.len()), units, selected: Vec::new() }
    }

    /// Does a frame's share of a change. Returns whether that has finished it.
    pub fn change(&mut self, scene: &mut Scene, change: &mut Selecting) -> Result<bool> {
        let Selecting { lasso, adds, sweep, found } = change;
        let is_done = sweep.step(scene, &self.units, |scene, unit, place| {
            let is_in = lasso.holds(place) || (*adds && self.marked.contains(&unit.character));
            found.extend(is_in.then_some(unit));
            let has_changed =
                if is_in { self.marked.insert(unit.character) } else { self.marked.remove(&unit.character) };
            if has_changed && scene.bool(unit.character, SELECTED).is_ok() {
                scene.set_bool(unit.character, SELECTED, is_in)?;
            }
            Ok(())
        })?;
        if is_done {
            self.selected = std::mem::take(found);
        }
        Ok(is_done)
    }

    /// About where the selected who stand are.
    pub fn middle(&self, scene: &Scene) -> Option<Vec3> {
        let some = self.selected.iter().step_by(self.selected.len() / SAMPLES + 1).map(|unit| unit.character);
        let places = Vec::from_iter(some.filter(|&it| stands(it, scene)).filter_map(|it| scene.position(it).ok()));
        (!places.is_empty()).then(|| places.iter().sum::<Vec3>() / places.len() as f32)
    }
}
