//! Makes the player's moves until the user takes over.

use std::collections::VecDeque;

use throng::glam::{Quat, Vec2, vec3};
use throng::navigation::Zone;

use crate::desc::MoveDesc;
use crate::stage::Orbit;

/// A box is dragged out in this time, before it selects.
const DRAG_S: f32 = 1.0;

#[derive(Default)]
pub struct Autoplay {
    moves: VecDeque<MoveDesc>,
}

impl Autoplay {
    pub fn new(moves: &[MoveDesc]) -> Self {
        Self { moves: moves.iter().cloned().collect() }
    }

    pub fn is_playing(&self) -> bool {
        !self.moves.is_empty()
    }

    /// Takes the next move, if it is due.
    pub fn next(&mut self, time_s: f32) -> Option<MoveDesc> {
        self.moves.pop_front_if(|next| next.at_s <= time_s)
    }

    /// The corners of the box that is being dragged out round the next selection, as [`Orbit::project`] gives them.
    pub fn drag(&self, orbit: &Orbit, time_s: f32) -> Option<[Vec2; 2]> {
        let next = self.moves.front().filter(|next| next.at_s - time_s < DRAG_S)?;
        let [low, high] = on_screen(next.select?.zone(), orbit)?;
        // It rests at its full size for a moment.
        let share = (1.25 * (1.0 - (next.at_s - time_s) / DRAG_S)).min(1.0);
        Some([low, low.lerp(high, share * share * (3.0 - 2.0 * share))])
    }
}

/// The rectangle round a zone's footprint at its middle height. `None` if any of that is behind the eye.
fn on_screen(zone: Zone, orbit: &Orbit) -> Option<[Vec2; 2]> {
    let corners = [vec3(-0.5, 0.0, -0.5), vec3(0.5, 0.0, -0.5), vec3(-0.5, 0.0, 0.5), vec3(0.5, 0.0, 0.5)];
    corners.into_iter().try_fold([Vec2::MAX, Vec2::MIN], |[low, high], corner| {
        let seen = orbit.project(zone.center + Quat::from_rotation_y(zone.turn_rad) * (corner * zone.size_m))?;
        Some([low.min(seen), high.max(seen)])
    })
}
