//! A scene's lights, and the joints that they ride on.

use std::collections::{BTreeMap, HashMap};

use throng_shaders::layout::{Attachment, LightRecord, NONE};

use super::attachments::joint_query;
use super::error::{Capacity, HandleKind, SceneError, within_capacity};
use super::{CharacterId, Light, LightId, Scene, Tracked};
use crate::Model;
use crate::handle::{Handle, reserve_serials};
use crate::model::{JointId, LightKind};

/// A character's slot, and one of its joints.
type Seat = (usize, JointId);

/// One element of each array for each slot.
#[derive(Default)]
pub(crate) struct Lights {
    pub records: Tracked<LightRecord>,
    /// The question for a light's joint; free if it rides on none.
    pub joint_queries: Tracked<Attachment>,
    /// How many ride on the characters of each model, by its slot.
    pub riders: BTreeMap<usize, usize>,
    entries: Vec<Option<(LightId, Light, Option<Seat>)>>,
    free: Vec<usize>,
    /// By the character's slot.
    carried: HashMap<usize, Vec<LightId>>,
    /// The latest copy of each of a model's directional lights, by the model's slot and the light's number.
    directional: HashMap<(usize, usize), LightId>,
}

impl Lights {
    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    pub(super) fn has_any_on(&self, slot: usize) -> bool {
        self.carried.contains_key(&slot)
    }

    /// Makes the next upload a whole one.
    pub fn mark_all(&mut self) {
        self.records.mark_all();
        self.joint_queries.mark_all();
    }

    fn entry(&self, id: LightId) -> Result<(Light, Option<Seat>), SceneError> {
        let found = self.entries.get(id.0.slot()).copied().flatten().filter(|(found, ..)| *found == id);
        found.map(|(_, light, seat)| (light, seat)).ok_or(SceneError::StaleHandle { kind: HandleKind::Light })
    }

    fn new_id(&mut self) -> LightId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        LightId(Handle::new(slot, reserve_serials(1)))
    }
}

impl Scene {
    /// Adds a light. Thousands are cheap while each has a small range.
    pub fn add_light(&mut self, light: Light) -> Result<LightId, SceneError> {
        light.check().and(self.check_light_room(1))?;
        let id = self.lights.new_id();
        self.write_light(id, light, None);
        Ok(id)
    }

    /// A light's settings.
    pub fn light(&self, id: LightId) -> Result<Light, SceneError> {
        Ok(self.lights.entry(id)?.0)
    }

    /// Changes a light. It stays on its joint, if it has one.
    pub fn set_light(&mut self, id: LightId, light: Light) -> Result<(), SceneError> {
        let (_, seat) = self.lights.entry(id)?;
        light.check().map(|()| self.write_light(id, light, seat))
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), SceneError> {
        self.detach_light(id)?;
        let (lights, slot) = (&mut self.lights, id.0.slot());
        lights.entries[slot] = None;
        lights.records.set(slot, LightRecord::default());
        lights.free.push(slot);
        Ok(())
    }

    /// Makes a light ride on a joint, at no cost to the host from then on. Its position and direction are then in that
    /// joint's space. It is hidden and removed with the character.
    pub fn attach_light(&mut self, id: LightId, character: CharacterId, joint: JointId) -> Result<(), SceneError> {
        let (slot, (light, _)) = (self.characters.slot(character)?, self.lights.entry(id)?);
        self.check_joint(slot, joint)?;
        self.detach_light(id).map(|()| self.seat_light(id, light, (slot, joint)))
    }

    /// Takes a light off its joint, if it has one. Its position and direction are then in the world.
    pub fn detach_light(&mut self, id: LightId) -> Result<(), SceneError> {
        let (light, Some((slot, _))) = self.lights.entry(id)? else { return Ok(()) };
        let Lights { carried, riders, .. } = &mut self.lights;
        let mut others = carried.remove(&slot).unwrap_or_default();
        others.iter().rposition(|&other| other == id).map(|at| others.remove(at));
        carried.extend((!others.is_empty()).then_some((slot, others)));
        riders.entry(self.characters.model_slot(slot)).and_modify(|count| *count -= 1);
        riders.retain(|_, count| *count > 0);
        self.write_light(id, light, None);
        self.refresh_attachment(slot);
        Ok(())
    }

    /// The lights that ride on a character: its model's first, and then the others in the order of attaching.
    pub fn lights_of(&self, character: CharacterId) -> Result<&[LightId], SceneError> {
        Ok(self.lights.carried.get(&self.characters.slot(character)?).map_or(&[], Vec::as_slice))
    }

    pub(super) fn check_light_room(&self, more: usize) -> Result<(), SceneError> {
        let wanted = self.lights.count().saturating_add(more);
        within_capacity(Capacity::Lights, wanted, self.limits.per_buffer::<Attachment>())
    }

    pub(super) fn add_model_lights(&mut self, model: &Model, characters: &[CharacterId]) {
        for (number, light) in model.lights().iter().enumerate() {
            for character in characters {
                let (slot, own) = (character.0.slot(), Light::of_model(light));
                // A directional light reaches everything, so a copy for each of a crowd would add up.
                let key = (own.kind == LightKind::Directional).then(|| (self.characters.model_slot(slot), number));
                if key.and_then(|key| self.lights.directional.get(&key)).is_some_and(|&id| self.light(id).is_ok()) {
                    break;
                }
                let id = self.lights.new_id();
                self.lights.directional.extend(key.map(|key| (key, id)));
                self.seat_light(id, own, (slot, light.joint));
            }
        }
    }

    pub(super) fn remove_lights_of(&mut self, slot: usize) {
        while let Some(&id) = self.lights.carried.get(&slot).and_then(|carried| carried.last()) {
            self.remove_light(id).expect("a carried light is alive");
        }
    }

    fn seat_light(&mut self, id: LightId, light: Light, seat @ (slot, _): Seat) {
        self.lights.carried.entry(slot).or_default().push(id);
        *self.lights.riders.entry(self.characters.model_slot(slot)).or_default() += 1;
        self.write_light(id, light, Some(seat));
        self.refresh_attachment(slot);
    }

    fn write_light(&mut self, id: LightId, light: Light, seat: Option<Seat>) {
        let question = |(slot, joint): Seat| {
            let (distance, scale) = self.model_at(slot).0.extremes[joint.index()];
            let range_m = light.range_m.filter(|_| light.kind != LightKind::Directional);
            Attachment {
                reach: range_m.map_or(0.0, |_| (distance + scale * light.position.length()).max(1e-9)),
                range_m: range_m.unwrap_or(0.0),
                ..joint_query(slot, joint.index() as u32)
            }
        };
        let (question, lights, slot) = (seat.map(question).unwrap_or_default(), &mut self.lights, id.0.slot());
        lights.entries[slot] = Some((id, light, seat));
        lights.records.set(slot, light.record(seat.map_or(NONE, |(slot, _)| slot as u32)));
        lights.joint_queries.set(slot, question);
    }
}
