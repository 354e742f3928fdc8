//! The characters that physics moves.

use std::collections::{BTreeMap, HashMap};
use std::mem::offset_of;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::BodyRecord;

use super::counts::{count_down, count_up};
use super::effect::Body;
use super::effect::ranges::vector;
use super::error::{Capacity, Refusal, SceneError, within_capacity};
use super::pending::{Pending, Responder};
use super::timed::{RegionChanges, Timed};
use super::transforms::TransformPart;
use super::{CharacterId, Scene};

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

/// What only the host keeps of a body.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
struct HostBody {
    /// As it was given to [`Scene::add_body`]. The record holds values that are derived from these.
    settings: Body,
    /// The number of ticks that came before its last impulse.
    last_impulse_tick: u64,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Bodies {
    pub records: Timed<BodyRecord>,
    #[serde(skip)]
    pub region_changes: RegionChanges,
    /// The read-back requests that wait for the next frame.
    #[serde(skip)]
    pub requests: Vec<(Vec<CharacterId>, Responder<Vec<BodyState>>)>,
    /// One for each record.
    host: Vec<HostBody>,
    /// Each body's index in `records`, by its character's slot.
    index_of: HashMap<usize, usize>,
    free: Vec<usize>,
    /// The number of bodies of each radius. The keys are the floats' bits, which sort as positive floats do.
    radii: BTreeMap<u32, usize>,
}

impl Bodies {
    /// A copy without the requests, each of which can be answered only once.
    pub(super) fn detached_copy(&self) -> Self {
        Self {
            records: self.records.clone(),
            region_changes: self.region_changes.clone(),
            requests: Vec::new(),
            host: self.host.clone(),
            index_of: self.index_of.clone(),
            free: self.free.clone(),
            radii: self.radii.clone(),
        }
    }

    pub fn count(&self) -> usize {
        self.index_of.len()
    }

    pub fn largest_radius_m(&self) -> f32 {
        self.radii.last_key_value().map_or(1.0, |(&bits, _)| f32::from_bits(bits))
    }

    pub(super) fn contains(&self, slot: usize) -> bool {
        self.index_of.contains_key(&slot)
    }

    /// Prepares for a device that has none of the bodies, on which each starts from what the host wrote last. Impulses are
    /// cleared, since one may have been applied already and must not count twice.
    pub fn restart(&mut self) {
        for index in 0..self.records.len() {
            self.write_impulses(index, Vec3::ZERO, Vec3::ZERO);
        }
        self.records.restart();
    }

    fn write_impulses(&mut self, index: usize, linear: Vec3, angular: Vec3) {
        self.records.write_field(index, offset_of!(BodyRecord, impulse), &[linear]);
        self.records.write_field(index, offset_of!(BodyRecord, angular_impulse), &[angular]);
    }

    /// Gives the character in `slot` a new body, whose position and rotation the caller must write.
    fn insert(&mut self, slot: usize, settings: Body, record: BodyRecord) {
        let index = self.free.pop().unwrap_or(self.records.len());
        self.index_of.insert(slot, index);
        count_up(&mut self.radii, record.radius_m.to_bits());
        self.records.write(index, &[BodyRecord { character: slot as u32 + 1, ..record }]);
        self.host.resize_with(self.records.len(), HostBody::default);
        self.host[index].settings = settings;
    }

    /// Replaces all of a body but its position and rotation, which only the device knows. Those are the fields before
    /// `velocity`.
    fn replace(&mut self, index: usize, settings: Body, record: BodyRecord) {
        count_down(&mut self.radii, self.records.get(index).radius_m.to_bits());
        count_up(&mut self.radii, record.radius_m.to_bits());
        let offset = offset_of!(BodyRecord, velocity);
        let words = [record];
        self.records.write_field(index, offset, &bytemuck::cast_slice::<_, u32>(&words)[offset / size_of::<u32>()..]);
        self.host[index].settings = settings;
    }

    /// Removes the body of the character in `slot`, if it has one.
    pub(super) fn remove(&mut self, slot: usize) {
        let Some(index) = self.index_of.remove(&slot) else { return };
        count_down(&mut self.radii, self.records.get(index).radius_m.to_bits());
        self.records.write_field(index, offset_of!(BodyRecord, character), &[0u32]);
        self.free.push(index);
    }
}

impl Scene {
    /// Hands a character's position and rotation to physics, from [where it is](Self::transform). Setting either afterwards
    /// moves it at once. If it has a body already, this replaces that where it now is.
    pub fn add_body(&mut self, character: CharacterId, body: Body) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let record = body.pack()?;
        if self.agent_index(slot).is_some() || self.actors.attachments.of(slot).is_some() {
            return Err(Refusal::BodyOnMovedCharacter.into());
        }
        if let Some(&index) = self.bodies.index_of.get(&slot) {
            self.bodies.replace(index, body, record);
        } else {
            within_capacity(Capacity::Bodies, self.bodies.count() + 1, self.limits.per_buffer::<BodyRecord>())?;
            self.bodies.insert(slot, body, record);
            self.start_tracking(slot);
            // The device's copy may still hold where an earlier body left the character, so upload the host's again.
            self.characters.transforms.set(slot, self.characters.transforms[slot]);
            self.write_body_transform(slot, TransformPart::Whole);
        }
        self.recovery.forget_motion(slot);
        Ok(())
    }

    /// What [`add_body`](Self::add_body) last gave the character, with the velocity and the spin that it started with; `None`
    /// if it has no body.
    pub fn body(&self, character: CharacterId) -> Result<Option<Body>, SceneError> {
        let index = self.bodies.index_of.get(&self.characters.slot(character)?);
        Ok(index.map(|&index| self.bodies.host[index].settings))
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
        let index = self.body_index(character)?;
        vector("force", force)?;
        vector("torque", torque)?;
        self.bodies.records.write_field(index, offset_of!(BodyRecord, force), &[force]);
        self.bodies.records.write_field(index, offset_of!(BodyRecord, torque), &[torque]);
        Ok(())
    }

    /// The force that [`set_force`](Self::set_force) has set on a body, or else zero.
    pub fn force(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.bodies.records.get(self.body_index(character)?).force)
    }

    /// The torque that [`set_force`](Self::set_force) has set on a body, or else zero.
    pub fn torque(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.bodies.records.get(self.body_index(character)?).torque)
    }

    /// Sets a body's velocity, and its spin in radians a second.
    pub fn set_velocity(&mut self, character: CharacterId, velocity: Vec3, spin: Vec3) -> Result<(), SceneError> {
        let index = self.body_index(character)?;
        vector("velocity", velocity)?;
        vector("spin", spin)?;
        self.bodies.records.write_field(index, offset_of!(BodyRecord, velocity), &[velocity]);
        self.bodies.records.write_field(index, offset_of!(BodyRecord, spin), &[spin]);
        self.recovery.forget_motion(character.0.slot());
        Ok(())
    }

    /// The velocity that the host last gave a body, or that it started again with on a new device. Physics changes it with
    /// every tick: [`read_bodies`](Self::read_bodies) gives the current one.
    pub fn velocity(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.bodies.records.get(self.body_index(character)?).velocity)
    }

    /// As [`velocity`](Self::velocity), for the spin: the host's last word on it, and not the current one.
    pub fn spin(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        Ok(self.bodies.records.get(self.body_index(character)?).spin)
    }

    /// Adds an impulse, in newton seconds, at `offset` from the body's centre in the world's axes, to the next tick.
    /// Of those in ticks that a slow frame drops, only the last counts.
    pub fn apply_impulse(&mut self, character: CharacterId, impulse: Vec3, offset: Vec3) -> Result<(), SceneError> {
        let index = self.body_index(character)?;
        vector("impulse", impulse)?;
        vector("offset", offset)?;
        let tick = self.ticks();
        // Impulses before one tick add up. The host's record may still hold those of an earlier tick, which are spent.
        let is_same_tick = self.bodies.host[index].last_impulse_tick == tick;
        let waiting = if is_same_tick { self.bodies.records.get(index) } else { BodyRecord::default() };
        self.bodies.write_impulses(index, waiting.impulse + impulse, waiting.angular_impulse + offset.cross(impulse));
        self.bodies.host[index].last_impulse_tick = tick;
        Ok(())
    }

    /// Requests a read-back of the state of these bodies. If the device is lost, they go on from the last result.
    pub fn read_bodies(&mut self, characters: &[CharacterId]) -> Result<Pending<Vec<BodyState>>, SceneError> {
        for &character in characters {
            self.body_index(character)?;
        }
        let (responder, pending) = Responder::new();
        self.bodies.requests.push((characters.to_vec(), responder));
        self.keep_bodies_for_recovery(characters, &pending);
        Ok(pending)
    }

    /// The index of the character's body among the records.
    pub(crate) fn body_index(&self, character: CharacterId) -> Result<usize, SceneError> {
        let index = self.bodies.index_of.get(&self.characters.slot(character)?).copied();
        index.ok_or(Refusal::NoBody.into())
    }

    /// Copies a part of the character's transform to its body, if it has one, and leaves the rest to the device.
    pub(super) fn write_body_transform(&mut self, slot: usize, part: TransformPart) {
        let Some(&index) = self.bodies.index_of.get(&slot) else { return };
        let transform = self.characters.transforms[slot];
        let records = &mut self.bodies.records;
        if part.has_position() {
            records.write_field(index, offset_of!(BodyRecord, position), &[transform.position]);
            records.write_field(index, offset_of!(BodyRecord, previous), &[transform.position]);
            records.write_field(index, offset_of!(BodyRecord, remainder), &[Vec3::ZERO]);
        }
        if part.has_rotation() {
            records.write_field(index, offset_of!(BodyRecord, rotation), &[transform.rotation]);
        }
    }
}
