//! Characters that the device moves: by steering, or by their root motion.

use std::mem::offset_of;

use glam::{Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{Agent, MOVE_AT_VELOCITY, MOVE_BY_ROOT, MOVE_TO_GOAL, SMALLEST_CLASS_M};

use super::characters::{TransformPart, check_position};
use super::error::{Refusal, SceneError, require};
use super::{CharacterId, Scene};

/// Where a character wants to go. It walks the way that its +Z points, upright, on the scene's
/// [terrain](Scene::terrain) if there is one and otherwise at its own height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Steering {
    mode: u32,
    wish: Vec3,
    speed_m_s: f32,
    acceleration_m_s2: f32,
    turn_rad_s: f32,
    radius_m: f32,
}

impl Steering {
    /// On and on. The velocity's y is ignored.
    pub fn velocity(velocity_m_s: Vec3) -> Self {
        Self { mode: MOVE_AT_VELOCITY, ..Self::goal(velocity_m_s, velocity_m_s.xz().length()) }
    }

    /// Straight towards a place, to stop within its radius of it, or behind those that have the same goal. There is no path finding.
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

    fn check(&self) -> Result<(), SceneError> {
        let sane = |field, value: f32| require((0.0..=1e5).contains(&value), field, "from 0 to 1e5", value);
        check_position("a goal or a velocity", self.wish).and(sane("the speed", self.speed_m_s))?;
        sane("the acceleration", self.acceleration_m_s2)
            .and(sane("the turn rate", self.turn_rad_s))
            .and(sane("the radius", self.radius_m))
    }
}

/// Twin of `class_of` in `simulate/actors/grid.glsl`.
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
        } else if self.bodies.contains(slot) {
            return Err(Refusal::SteerBody.into());
        } else if self.actor(slot).agent == 0 {
            self.check_actor_room(2 * size_of::<Agent>())?;
        }
        let (index, Steering { speed_m_s, acceleration_m_s2, turn_rad_s, radius_m, .. }) =
            (self.ensure_agent(slot), steering);
        let radius_m = if radius_m < 1e-6 { 0.0 } else { radius_m };
        let agents = &mut self.actors.agents;
        agents.write_field(index, offset_of!(Agent, mode), &[steering.mode]);
        agents.write_field(index, offset_of!(Agent, wish), &[steering.wish.xz()]);
        agents.write_field(
            index,
            offset_of!(Agent, top_speed_m_s),
            &[speed_m_s, acceleration_m_s2, turn_rad_s, radius_m],
        );
        self.actors.size_classes |= u32::from(radius_m > 0.0) << size_class(radius_m);
        Ok(())
    }

    /// Leaves a steered character where it is, to its root motion if it has any. If it has none, the next
    /// [`set_transform`](Self::set_transform) gives it back to the host. Others no longer avoid it; for one that stands in
    /// their way, steer it at a velocity of zero instead.
    pub fn stop_steering(&mut self, character: CharacterId) -> Result<(), SceneError> {
        if let Some(index) = (self.actor(self.characters.slot(character)?).agent as usize).checked_sub(1) {
            self.actors.agents.write_field(index, offset_of!(Agent, mode), &[MOVE_BY_ROOT]);
            self.actors.agents.write_field(index, offset_of!(Agent, speed_m_s), &[0.0f32]);
            self.actors.agents.write_field(index, offset_of!(Agent, radius_m), &[0.0f32]);
        }
        Ok(())
    }

    /// The index of a character's agent, which is made if need be.
    pub(super) fn ensure_agent(&mut self, slot: usize) -> usize {
        (self.actor(slot).agent as usize).checked_sub(1).unwrap_or_else(|| {
            self.start_tracking(slot);
            let index = self.actors.free_agents.pop().unwrap_or(self.actors.agents.len());
            self.actors.agents.write(index, &[Agent { mode: MOVE_BY_ROOT, ..Agent::default() }]);
            self.edit_actor(slot, |actor| actor.agent = index as u32 + 1);
            self.write_agent_transform(slot, index, TransformPart::Whole);
            index
        })
    }

    /// The host has set a part of the transform of a character that has an agent.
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

    pub(super) fn write_agent_transform(&mut self, slot: usize, index: usize, part: TransformPart) {
        let (transform, agents) = (self.characters.transform(slot), &mut self.actors.agents);
        if matches!(part, TransformPart::Whole | TransformPart::Position) {
            let height =
                self.terrain.as_ref().map_or(transform.position.y, |terrain| terrain.height_at(transform.position));
            agents.write_field(index, offset_of!(Agent, position), &[transform.position.with_y(height)]);
            agents.write_field(index, offset_of!(Agent, previous), &[transform.position.with_y(height)]);
            agents.write_field(index, offset_of!(Agent, remainder), &[Vec2::ZERO]);
        }
        if matches!(part, TransformPart::Whole | TransformPart::Rotation) {
            agents.write_field(
                index,
                offset_of!(Agent, heading),
                &[(transform.rotation * Vec3::Z).xz().normalize_or(Vec2::Y)],
            );
            agents.write_field(index, offset_of!(Agent, turn_rad_s), &[0.0f32]);
        }
        agents.write_field(index, offset_of!(Agent, scale), &[transform.scale.z]);
    }
}
