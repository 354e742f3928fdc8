//! Walkers: what each agent has while the scene has a level.

use std::mem::offset_of;

use glam::{UVec2, Vec2, Vec3};
use throng_shaders::layout::{Agent, MOVE_AT_VELOCITY, POLYGON_UNKNOWN, Walker};

use super::group::Walking;
use crate::handle::Handle;
use crate::scene::Scene;
use crate::scene::error::HandleKind;
use crate::scene::playback::split;

impl Scene {
    /// Gives a new agent its walker, if there is a level.
    pub(in crate::scene) fn start_walker(&mut self, index: usize, handle: Handle) {
        if self.navigation.is_some() {
            let time_gap_s = Walking::at(0.0).time_gap_s;
            let walker = Walker { handle: split(handle.0), polygon: POLYGON_UNKNOWN, time_gap_s, ..Walker::default() };
            self.actors.walkers.write(index, &[walker]);
        }
    }

    /// Has the device look for the floor of an agent that the host has placed. Returns where it stands, if that is on the level.
    pub(in crate::scene) fn place_walker(&mut self, index: usize, position: Vec3) -> Option<Vec3> {
        let level = &self.navigation.as_ref()?.level;
        self.actors.walkers.write_field(index, offset_of!(Walker, polygon), &[POLYGON_UNKNOWN]);
        level.0.mesh.locate(position).map(|footing| footing.position)
    }

    pub(in crate::scene) fn note_walker_radius(&mut self, radius_m: f32) {
        if let Ok(tables) = self.tables_mut() {
            tables.largest_radius_m = tables.largest_radius_m.max(radius_m);
        }
    }

    /// Takes an agent out of its group, if it is in one. The caller gives it another mode.
    pub(in crate::scene) fn leave_group(&mut self, index: usize) {
        let Some(navigation) = &mut self.navigation else { return };
        let (tables, walkers) = (&mut navigation.tables, &mut self.actors.walkers);
        let Walker { group, rank, .. } = walkers.get(index);
        let Some(&handle) = tables.groups_by_record.get(&group) else { return };
        if let Ok(entry) = tables.groups.get_mut(handle, HandleKind::Group) {
            entry.free_ranks.insert(rank);
        }
        for field in [offset_of!(Walker, group), offset_of!(Walker, team), offset_of!(Walker, order_seen)] {
            walkers.write_field(index, field, &[0u32]);
        }
        walkers.write_field(index, offset_of!(Walker, enemy_handle), &[UVec2::ZERO]);
        walkers.write_field(index, offset_of!(Walker, facing), &[Vec2::ZERO]);
    }

    /// Takes an agent out of its group, and has it stand where others still avoid it.
    pub(super) fn stand_alone(&mut self, index: usize) {
        self.leave_group(index);
        self.actors.agents.write_field(index, offset_of!(Agent, mode), &[MOVE_AT_VELOCITY]);
        self.actors.agents.write_field(index, offset_of!(Agent, wish), &[Vec2::ZERO]);
    }

    /// Changes which of a character's IK goals aim at its nearest enemy, as a bit for each.
    pub(in crate::scene) fn edit_aimed_goals(&mut self, slot: usize, change: impl FnOnce(u32) -> u32) {
        if let Some(index) = self.agent_index(slot).filter(|_| self.navigation.is_some()) {
            let old = self.actors.walkers.get(index).aimed_goals;
            let new = change(old);
            if new != old {
                self.actors.walkers.write_field(index, offset_of!(Walker, aimed_goals), &[new]);
            }
        }
    }
}
