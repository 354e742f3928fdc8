//! Agents: the characters that the device moves, by steering, or by their root motion.

use std::mem::offset_of;

use glam::{Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{Agent, MOVE_AT_VELOCITY, MOVE_BY_ROOT, MOVE_TO_GOAL, SMALLEST_CLASS_M};

use super::error::{Refusal, SceneError, require};
use super::transforms::{TransformPart, check_position};
use super::{CharacterId, Scene};
use crate::Transform;

/// Where a character wants to go. It walks the way that its +Z points, upright, on the scene's
/// [level](Scene::set_level) or [terrain](Scene::terrain) if there is one and otherwise at its own height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Steering {
    /// `MOVE_TO_GOAL` or `MOVE_AT_VELOCITY`.
    mode: u32,
    /// The goal or the velocity, as `mode` says.
    wish: Vec3,
    speed_m_s: f32,
    acceleration_m_s2: f32,
    turn_rad_s: f32,
    radius_m: f32,
}

impl Steering {
    /// Walks at this velocity until told otherwise. The velocity's y is ignored.
    pub fn velocity(velocity_m_s: Vec3) -> Self {
        Self { mode: MOVE_AT_VELOCITY, ..Self::goal(velocity_m_s, velocity_m_s.xz().length()) }
    }

    /// Walks straight towards a place, and stops within its radius of it or behind others that have the same goal. For path
    /// finding, it has to [join](Scene::join) a group.
    pub fn goal(place: Vec3, speed_m_s: f32) -> Self {
        Self { mode: MOVE_TO_GOAL, wish: place, speed_m_s, acceleration_m_s2: 5.0, turn_rad_s: 5.0, radius_m: 0.3 }
    }

    /// How fast it gains and loses speed. Default 5.
    pub fn acceleration(self, acceleration_m_s2: f32) -> Self {
        Self { acceleration_m_s2, ..self }
    }

    /// How fast it can turn. Default 5.
    pub fn turn_rate(self, turn_rad_s: f32) -> Self {
        Self { turn_rad_s, ..self }
    }

    /// The room that it keeps from other steered characters. At 0 it passes through them. Default 0.3.
    pub fn radius(self, radius_m: f32) -> Self {
        Self { radius_m, ..self }
    }

    /// The place that it walks to, if it was made by [`goal`](Self::goal).
    pub fn goal_position(&self) -> Option<Vec3> {
        (self.mode == MOVE_TO_GOAL).then_some(self.wish)
    }

    /// The velocity that it wants, if it was made by [`velocity`](Self::velocity).
    pub fn velocity_m_s(&self) -> Option<Vec3> {
        (self.mode == MOVE_AT_VELOCITY).then_some(self.wish)
    }

    /// The speed that it wants.
    pub fn speed_m_s(&self) -> f32 {
        self.speed_m_s
    }

    /// What [`acceleration`](Self::acceleration) sets.
    pub fn acceleration_m_s2(&self) -> f32 {
        self.acceleration_m_s2
    }

    /// What [`turn_rate`](Self::turn_rate) sets.
    pub fn turn_rad_s(&self) -> f32 {
        self.turn_rad_s
    }

    /// What [`radius`](Self::radius) sets.
    pub fn radius_m(&self) -> f32 {
        self.radius_m
    }

    fn check(&self) -> Result<(), SceneError> {
        let in_range = |field, value: f32| require((0.0..=1e5).contains(&value), field, "from 0 to 1e5", value);
        check_position("a goal or a velocity", self.wish)?;
        in_range("the speed", self.speed_m_s)?;
        in_range("the acceleration", self.acceleration_m_s2)?;
        in_range("the turn rate", self.turn_rad_s)?;
        in_range("the radius", self.radius_m)
    }
}

/// The size class of an agent, which chooses its neighbour grid. Each class holds radii up to twice those of the last, so it
/// is read from the float's exponent. This is the CPU reference for `class_of` in `simulate/actors/grid.glsl`.
pub(crate) fn size_class(radius_m: f32) -> u32 {
    ((radius_m * (1.0 / SMALLEST_CLASS_M)).to_bits() >> 23).saturating_sub(126).min(31)
}

impl Scene {
    /// Hands a character's position and heading to the device, which steers it from the next tick and feeds its speed to
    /// its graph. Setting its position or rotation afterwards moves it at once.
    pub fn steer(&mut self, character: CharacterId, steering: Steering) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        steering.check()?;
        if self.actors.attachments.of(slot).is_some() {
            return Err(Refusal::SteerAttached.into());
        }
        if self.bodies.contains(slot) {
            return Err(Refusal::SteerBody.into());
        }
        if self.agent_index(slot).is_none() {
            self.check_actor_room(self.agent_bytes())?;
        }
        let index = self.ensure_agent(slot);
        let radius_m = if steering.radius_m < 1e-6 { 0.0 } else { steering.radius_m };
        self.leave_group(index);
        self.note_walker_radius(radius_m);
        let agents = &mut self.actors.agents;
        agents.write_field(index, offset_of!(Agent, mode), &[steering.mode]);
        agents.write_field(index, offset_of!(Agent, wish), &[steering.wish.xz()]);
        agents.write_field(index, offset_of!(Agent, top_speed_m_s), &[steering.speed_m_s]);
        agents.write_field(index, offset_of!(Agent, acceleration_m_s2), &[steering.acceleration_m_s2]);
        agents.write_field(index, offset_of!(Agent, top_turn_rad_s), &[steering.turn_rad_s]);
        agents.write_field(index, offset_of!(Agent, radius_m), &[radius_m]);
        if radius_m > 0.0 {
            self.actors.size_classes |= 1 << size_class(radius_m);
        }
        Ok(())
    }

    /// What [`steer`](Self::steer) last set, even if the character has reached its goal since; `None` if it is not steered, or is in a group.
    /// The y of a goal or a velocity, which steering ignores, comes back as 0, and so does a radius under a micrometre.
    pub fn steering(&self, character: CharacterId) -> Result<Option<Steering>, SceneError> {
        let Some(index) = self.agent_index(self.characters.slot(character)?) else { return Ok(None) };
        let agent = self.actors.agents.get(index);
        let steering = Steering {
            mode: agent.mode,
            wish: Vec3::new(agent.wish.x, 0.0, agent.wish.y),
            speed_m_s: agent.top_speed_m_s,
            acceleration_m_s2: agent.acceleration_m_s2,
            turn_rad_s: agent.top_turn_rad_s,
            radius_m: agent.radius_m,
        };
        Ok(matches!(agent.mode, MOVE_AT_VELOCITY | MOVE_TO_GOAL).then_some(steering))
    }

    /// Leaves a steered character where it is, to its root motion if it has any. If it has none, the next
    /// [`set_transform`](Self::set_transform) gives it back to the host. Others no longer avoid it; for one that stands in
    /// their way, steer it at a velocity of zero instead.
    pub fn stop_steering(&mut self, character: CharacterId) -> Result<(), SceneError> {
        if let Some(index) = self.agent_index(self.characters.slot(character)?) {
            self.leave_group(index);
            self.actors.agents.write_field(index, offset_of!(Agent, mode), &[MOVE_BY_ROOT]);
            self.actors.agents.write_field(index, offset_of!(Agent, speed_m_s), &[0.0f32]);
            self.actors.agents.write_field(index, offset_of!(Agent, radius_m), &[0.0f32]);
        }
        Ok(())
    }

    /// The index of a character's agent. If it has none, it gets one that only root motion moves.
    pub(super) fn ensure_agent(&mut self, slot: usize) -> usize {
        if let Some(index) = self.agent_index(slot) {
            return index;
        }
        self.start_tracking(slot);
        let index = self.actors.free_agents.pop().unwrap_or(self.actors.agents.len());
        self.actors.agents.write(index, &[Agent { mode: MOVE_BY_ROOT, ..Agent::default() }]);
        self.start_walker(index, self.characters.handles[slot]);
        self.edit_actor(slot, |actor| actor.agent = index as u32 + 1);
        self.write_agent_transform(slot, index, TransformPart::Whole);
        index
    }

    /// Follows a change that the host has made to the transform of a character with an agent. If nothing moves the agent any
    /// more and the host has set the whole transform, the character goes back to the host.
    pub(super) fn place_agent(&mut self, slot: usize, index: usize, part: TransformPart) {
        if part == TransformPart::Whole
            && self.actors.agents.get(index).mode == MOVE_BY_ROOT
            && !self.has_root_motion(slot)
        {
            self.edit_actor(slot, |actor| actor.agent = 0);
        } else {
            self.write_agent_transform(slot, index, part);
        }
    }

    /// Copies a part of the character's transform to its agent, and leaves the rest to the device.
    pub(super) fn write_agent_transform(&mut self, slot: usize, index: usize, part: TransformPart) {
        let Transform { position, rotation, scale } = self.characters.transform(slot);
        let on_level = part.has_position().then(|| self.place_walker(index, position)).flatten();
        let agents = &mut self.actors.agents;
        if part.has_position() {
            let height = || self.terrain.as_ref().map_or(position.y, |terrain| terrain.height_at(position));
            let position = on_level.unwrap_or_else(|| position.with_y(height()));
            agents.write_field(index, offset_of!(Agent, position), &[position]);
            agents.write_field(index, offset_of!(Agent, previous), &[position]);
            agents.write_field(index, offset_of!(Agent, remainder), &[Vec2::ZERO]);
        }
        if part.has_rotation() {
            let heading = (rotation * Vec3::Z).xz().normalize_or(Vec2::Y);
            agents.write_field(index, offset_of!(Agent, heading), &[heading]);
            agents.write_field(index, offset_of!(Agent, turn_rad_s), &[0.0f32]);
        }
        agents.write_field(index, offset_of!(Agent, scale), &[scale.z]);
    }
}
