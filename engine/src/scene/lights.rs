//! A scene's lights, and the joints that they are attached to.

use std::collections::HashMap;

use throng_shaders::layout::{Attachment, LightRecord, NONE};

use super::attachments::joint_query;
use super::error::{Capacity, HandleKind, SceneError, within_capacity};
use super::light::Light;
use super::tracked::Tracked;
use super::{CharacterId, LightId, Scene};
use crate::Model;
use crate::handle::{Handle, reserve_serials};
use crate::model::{JointId, LightKind};

/// The joint that a light is attached to.
#[derive(Clone, Copy, serde::Deserialize, serde::Serialize)]
struct Parent {
    /// The character's slot.
    slot: usize,
    joint: JointId,
}

#[derive(Clone, Copy, serde::Deserialize, serde::Serialize)]
struct Entry {
    id: LightId,
    light: Light,
    parent: Option<Parent>,
}

/// `records`, `joint_queries` and `entries` have one element for each light's slot.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct Lights {
    pub records: Tracked<LightRecord>,
    /// Makes the attach kernel compute the light's joint. It is a free record if the light is not attached.
    pub joint_queries: Tracked<Attachment>,
    entries: Vec<Option<Entry>>,
    free: Vec<usize>,
    /// The shadow maps that all of them ask for.
    pub shadow_map_count: usize,
    /// The lights that are attached to each character, by its slot. A character without any has no entry.
    by_character: HashMap<usize, Vec<LightId>>,
    /// The latest copy of each of a model's directional lights, by the model's slot and the light's index in the model.
    directional: HashMap<(usize, usize), LightId>,
}

impl Lights {
    /// Whether any light is attached to a character.
    pub fn any_attached(&self) -> bool {
        !self.by_character.is_empty()
    }

    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Whether any light is attached to the character in `slot`.
    pub(super) fn has_any_on(&self, slot: usize) -> bool {
        self.by_character.contains_key(&slot)
    }

    /// Makes the next upload a whole one.
    pub fn mark_all(&mut self) {
        self.records.mark_all();
        self.joint_queries.mark_all();
    }

    fn entry(&self, id: LightId) -> Result<Entry, SceneError> {
        let found = self.entries.get(id.0.slot()).copied().flatten().filter(|entry| entry.id == id);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Light })
    }

    fn replace(&mut self, slot: usize, entry: Option<Entry>) {
        let maps_of = |entry: Option<Entry>| entry.map_or(0, |entry| entry.light.shadow_map_count() as usize);
        self.shadow_map_count -= maps_of(std::mem::replace(&mut self.entries[slot], entry));
        self.shadow_map_count += maps_of(entry);
    }

    /// Takes a slot, which the caller must then fill.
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
        light.check()?;
        self.check_light_room(1)?;
        let id = self.lights.new_id();
        self.write_light(Entry { id, light, parent: None });
        Ok(id)
    }

    /// A light's settings.
    pub fn light(&self, id: LightId) -> Result<Light, SceneError> {
        Ok(self.lights.entry(id)?.light)
    }

    /// Changes a light. It stays on its joint, if it has one.
    pub fn set_light(&mut self, id: LightId, light: Light) -> Result<(), SceneError> {
        let entry = self.lights.entry(id)?;
        light.check()?;
        self.write_light(Entry { light, ..entry });
        Ok(())
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), SceneError> {
        self.detach_light(id)?;
        let slot = id.0.slot();
        self.lights.replace(slot, None);
        self.lights.records.set(slot, LightRecord::default());
        self.lights.free.push(slot);
        Ok(())
    }

    /// Attaches a light to a joint, at no cost to the host from then on. Its position and direction are then in that
    /// joint's space. It is hidden and removed with the character.
    pub fn attach_light(&mut self, id: LightId, character: CharacterId, joint: JointId) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let light = self.light(id)?;
        self.check_joint(slot, joint)?;
        self.detach_light(id)?;
        self.link_light(id, light, Parent { slot, joint });
        Ok(())
    }

    /// The character and the joint that a light is attached to, if any.
    pub fn light_attachment(&self, id: LightId) -> Result<Option<(CharacterId, JointId)>, SceneError> {
        Ok(self.lights.entry(id)?.parent.map(|parent| (self.characters.id_at(parent.slot), parent.joint)))
    }

    /// Takes a light off its joint, if it has one. Its position and direction are then in the world.
    pub fn detach_light(&mut self, id: LightId) -> Result<(), SceneError> {
        let entry = self.lights.entry(id)?;
        let Some(Parent { slot, .. }) = entry.parent else { return Ok(()) };
        let attached = self.lights.by_character.entry(slot).or_default();
        // A despawn removes lights from the last, so the search starts there.
        if let Some(position) = attached.iter().rposition(|&other| other == id) {
            attached.remove(position);
        }
        if attached.is_empty() {
            self.lights.by_character.remove(&slot);
        }
        self.write_light(Entry { parent: None, ..entry });
        self.refresh_attachment(slot);
        Ok(())
    }

    /// The lights that are attached to a character: its model's first, and then the others in the order of attaching.
    pub fn lights_of(&self, character: CharacterId) -> Result<&[LightId], SceneError> {
        Ok(self.lights.by_character.get(&self.characters.slot(character)?).map_or(&[], Vec::as_slice))
    }

    pub(super) fn check_light_room(&self, more: usize) -> Result<(), SceneError> {
        let wanted = self.lights.count().saturating_add(more);
        within_capacity(Capacity::Lights, wanted, self.limits.per_buffer::<Attachment>())
    }

    /// Attaches a copy of each of the model's lights to each of these new characters.
    pub(super) fn add_model_lights(&mut self, model: &Model, characters: &[CharacterId]) {
        for (index, model_light) in model.lights().iter().enumerate() {
            let light = Light::of_model(model_light);
            let is_directional = light.kind == LightKind::Directional;
            for character in characters {
                let slot = character.0.slot();
                let key = (self.characters.model_slot(slot), index);
                // A directional light reaches everything, so a crowd gets one copy and not one for each character.
                if is_directional && self.lights.directional.get(&key).is_some_and(|&id| self.light(id).is_ok()) {
                    break;
                }
                let id = self.lights.new_id();
                if is_directional {
                    self.lights.directional.insert(key, id);
                }
                self.link_light(id, light, Parent { slot, joint: model_light.joint });
            }
        }
    }

    pub(super) fn remove_lights_of(&mut self, slot: usize) {
        while let Some(&id) = self.lights.by_character.get(&slot).and_then(|attached| attached.last()) {
            self.remove_light(id).expect("an attached light is alive");
        }
    }

    /// Attaches a light that has no parent.
    fn link_light(&mut self, id: LightId, light: Light, parent: Parent) {
        self.lights.by_character.entry(parent.slot).or_default().push(id);
        self.write_light(Entry { id, light, parent: Some(parent) });
        self.refresh_attachment(parent.slot);
    }

    fn write_light(&mut self, entry: Entry) {
        let Entry { id, light, parent } = entry;
        let query = parent.map(|parent| self.light_joint_query(&light, parent)).unwrap_or_default();
        let slot = id.0.slot();
        self.lights.replace(slot, Some(entry));
        self.lights.records.set(slot, light.record(parent.map_or(NONE, |parent| parent.slot as u32)));
        self.lights.joint_queries.set(slot, query);
    }

    fn light_joint_query(&self, light: &Light, parent: Parent) -> Attachment {
        let query = joint_query(parent.slot, parent.joint.index() as u32);
        match light.range_m {
            // With a reach above 0, the kernel may skip a light whose range is out of view.
            Some(range_m) if light.kind != LightKind::Directional => {
                let (joint_distance, joint_scale) = self.model_at(parent.slot).0.extremes[parent.joint.index()];
                let reach = (joint_distance + joint_scale * light.position.length()).max(1e-9);
                Attachment { reach, range_m, ..query }
            }
            _ => query,
        }
    }
}
