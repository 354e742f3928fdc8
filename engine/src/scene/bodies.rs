//! The characters that physics moves.

use std::collections::{BTreeMap, HashMap};
use std::mem::offset_of;

use glam::{Quat, Vec3};
use throng_shaders::layout::BodyRecord;

use super::characters::TransformPart;
use super::effect::{Body, vector};
use super::error::{Capacity, Refusal, SceneError, within_capacity};
use super::{CharacterId, Pending, Responder, Scene, Timed, ticks_at};

/// A body at the end of the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say all")]
pub struct BodyState {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    /// In radians a second about its direction.
    pub spin: Vec3,
}

impl From<BodyRecord> for BodyState {
    fn from(BodyRecord { position, rotation, velocity, spin, .. }: BodyRecord) -> Self {
        Self { position, rotation: Quat::from_vec4(rotation), velocity, spin }
    }
}

#[derive(Default)]
pub(crate) struct Bodies {
    pub records: Timed<BodyRecord>,
    pub requests: Vec<(Vec<CharacterId>, Responder<Vec<BodyState>>)>,
    /// By the character's slot.
    index_of: HashMap<usize, usize>,
    free: Vec<usize>,
    /// How many there are of each radius, by its bits.
    radii: BTreeMap<u32, usize>,
    /// For each, the ticks that came before its last impulse.
    pushed_at: Vec<u64>,
}

impl Bodies {
    pub fn count(&self) -> usize {
        self.index_of.len()
    }

    pub fn largest_radius_m(&self) -> f32 {
        self.radii.last_key_value().map_or(1.0, |(&bits, _)| f32::from_bits(bits))
    }

    pub(super) fn contains(&self, slot: usize) -> bool {
        self.index_of.contains_key(&slot)
    }

    /// Prepares for a device that has none of them, on which each starts from what the host wrote last. An impulse may
    /// have been used, and must not count twice.
    pub fn restart(&mut self) {
        (0..self.records.len()).for_each(|index| self.write_impulses(index, [Vec3::ZERO; 2]));
        self.records.restart();
    }

    fn write_impulses(&mut self, index: usize, [linear, angular]: [Vec3; 2]) {
        self.records.write_field(index, offset_of!(BodyRecord, impulse), &[linear]);
        self.records.write_field(index, offset_of!(BodyRecord, angular_impulse), &[angular]);
    }

    pub(super) fn remove(&mut self, slot: usize) {
        let Some(index) = self.index_of.remove(&slot) else { return };
        let radius = self.records.get(index).radius_m.to_bits();
        if self.radii.get_mut(&radius).is_some_and(|count| std::mem::replace(count, *count - 1) == 1) {
            self.radii.remove(&radius);
        }
        self.records.write_field(index, offset_of!(BodyRecord, character), &[0u32]);
        self.free.push(index);
    }
}

impl Scene {
    /// Hands a character's position and rotation to physics, from [where it is](Self::transform). Setting either afterwards
    /// moves it at once. If it has a body already, this replaces that where it now is.
    pub fn add_body(&mut self, character: CharacterId, body: Body) -> Result<(), SceneError> {
        let (slot, record) = (self.characters.slot(character)?, body.pack()?);
        if self.actor(slot).agent != 0 || self.actors.attachments.of(slot).is_some() {
            return Err(Refusal::BodyOnMovedCharacter.into());
        }
        within_capacity(Capacity::Bodies, self.bodies.count() + 1, self.limits.per_buffer::<BodyRecord>())?;
        let bodies = &mut self.bodies;
        let is_new = !bodies.contains(slot);
        self.recovery.forget_motion(slot);
        // It takes back the place that this frees.
        bodies.remove(slot);
        let index = bodies.free.pop().unwrap_or(bodies.records.len());
        bodies.index_of.insert(slot, index);
        *bodies.radii.entry(body.radius_m.to_bits()).or_default() += 1;
        if !is_new {
            let settings = offset_of!(BodyRecord, velocity);
            bodies.records.write_field(index, settings, &bytemuck::cast_slice::<_, u32>(&[record])[settings / 4..]);
            bodies.records.write_field(index, offset_of!(BodyRecord, character), &[slot as u32 + 1]);
            return Ok(());
        }
        bodies.records.write(index, &[BodyRecord { character: slot as u32 + 1, ..record }]);
        bodies.pushed_at.resize(bodies.records.len(), 0);
        self.start_tracking(slot);
        self.characters.transforms.set(slot, self.characters.transforms[slot]);
        self.place_body(slot, TransformPart::Whole);
        Ok(())
    }

    /// Leaves a character where it was last drawn. A later change of its transform starts from
    /// [the latest that is known](Self::transform).
    pub fn remove_body(&mut self, character: CharacterId) -> Result<(), SceneError> {
        self.body_index(character)?;
        self.bodies.remove(character.0.slot());
        Ok(())
    }

    /// Sets a force, in newtons, and a torque, in newton metres, which act from the next tick until they are set again.
    pub fn set_force(&mut self, character: CharacterId, force: Vec3, torque: Vec3) -> Result<(), SceneError> {
        self.write_body(
            character,
            [("force", offset_of!(BodyRecord, force), force), ("torque", offset_of!(BodyRecord, torque), torque)],
        )
    }

    /// Sets a body's velocity, and its spin in radians a second.
    pub fn set_velocity(&mut self, character: CharacterId, velocity: Vec3, spin: Vec3) -> Result<(), SceneError> {
        self.write_body(
            character,
            [("velocity", offset_of!(BodyRecord, velocity), velocity), ("spin", offset_of!(BodyRecord, spin), spin)],
        )?;
        self.recovery.forget_motion(character.0.slot());
        Ok(())
    }

    /// Adds an impulse, in newton seconds, at `offset` from the body's centre in the world's axes, to the next tick.
    /// Of those in ticks that a slow frame drops, only the last counts.
    pub fn apply_impulse(&mut self, character: CharacterId, impulse: Vec3, offset: Vec3) -> Result<(), SceneError> {
        let (index, tick) = (self.body_index(character)?, ticks_at(self.clock_ns).0);
        vector("impulse", impulse).and(vector("offset", offset))?;
        let (old, is_unused) =
            (self.bodies.records.get(index), std::mem::replace(&mut self.bodies.pushed_at[index], tick) == tick);
        let waiting = if is_unused { [old.impulse, old.angular_impulse] } else { [Vec3::ZERO; 2] };
        self.bodies.write_impulses(index, [waiting[0] + impulse, waiting[1] + offset.cross(impulse)]);
        Ok(())
    }

    /// Asks the device how these bodies are. They go on from the last answer if the device is lost.
    pub fn read_bodies(&mut self, characters: &[CharacterId]) -> Result<Pending<Vec<BodyState>>, SceneError> {
        characters.iter().try_for_each(|&character| self.body_index(character).map(drop))?;
        let (reply, pending) = Responder::new();
        self.bodies.requests.push((characters.to_vec(), reply));
        self.await_bodies(characters, &pending);
        Ok(pending)
    }

    pub(crate) fn body_index(&self, character: CharacterId) -> Result<usize, SceneError> {
        let index = self.bodies.index_of.get(&self.characters.slot(character)?).copied();
        index.ok_or(Refusal::NoBody.into())
    }

    fn write_body(
        &mut self,
        character: CharacterId,
        fields: [(&'static str, usize, Vec3); 2],
    ) -> Result<(), SceneError> {
        let index = self.body_index(character)?;
        fields.iter().try_for_each(|&(name, _, value)| vector(name, value))?;
        fields.iter().for_each(|&(_, offset, value)| self.bodies.records.write_field(index, offset, &[value]));
        Ok(())
    }

    /// The host has set a part of the transform of a character that may be a body.
    pub(super) fn place_body(&mut self, slot: usize, part: TransformPart) {
        let Some(&index) = self.bodies.index_of.get(&slot) else { return };
        let (transform, records) = (self.characters.transforms[slot], &mut self.bodies.records);
        if matches!(part, TransformPart::Whole | TransformPart::Position) {
            records.write_field(index, offset_of!(BodyRecord, position), &[transform.position]);
            records.write_field(index, offset_of!(BodyRecord, previous), &[transform.position]);
            records.write_field(index, offset_of!(BodyRecord, remainder), &[Vec3::ZERO]);
        }
        if matches!(part, TransformPart::Whole | TransformPart::Rotation) {
            records.write_field(index, offset_of!(BodyRecord, rotation), &[transform.rotation]);
        }
    }
}
