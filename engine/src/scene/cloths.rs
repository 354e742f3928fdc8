//! The characters that are cloth, and who wears them.

use std::collections::HashMap;

use throng_shaders::layout::{ClothRecord, MAX_LODS, NONE, SuppliedHeader, SuppliedJoint};

use super::effect::Cloth;
use super::error::{Refusal, SceneError, same_model};
use super::tracked::Tracked;
use super::{CharacterId, ModelId, Scene};

/// The block of the actors' arena into which the cloth kernel writes a supplied pose for each simulated cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub(crate) struct ClothPoses {
    /// The block's offset in the arena.
    pub first_word: u32,
    /// The number of poses that it has room for.
    pub slots: u32,
    /// The most points that any kind of cloth in the scene has.
    pub points: u32,
}

impl ClothPoses {
    /// The length of one pose: its header, a joint for each point, and an error for each LOD.
    pub fn words_each(self) -> u32 {
        (size_of::<SuppliedHeader>() + self.points as usize * size_of::<SuppliedJoint>()) as u32 / 4 + MAX_LODS
    }
}

#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct Cloths {
    /// A record for each character that is a cloth. A free record has a `character` of 0.
    pub records: Tracked<ClothRecord>,
    pub poses: Option<ClothPoses>,
    pub worn_count: usize,
    /// Each cloth's index in `records`, by its character's slot.
    index_of: HashMap<usize, usize>,
    free: Vec<usize>,
}

impl Cloths {
    pub fn count(&self) -> usize {
        self.index_of.len()
    }

    pub(super) fn contains(&self, slot: usize) -> bool {
        self.index_of.contains_key(&slot)
    }
}

impl Scene {
    /// Adds a kind of cloth as a model. Its characters are spawned, placed and tinted as any are, and the nearest of them
    /// are simulated: see [`max_cloths`](crate::Settings::max_cloths).
    pub fn add_cloth(&mut self, cloth: &Cloth) -> Result<ModelId, SceneError> {
        self.insert_model(&cloth.0.prepared, Some(cloth.clone()))
    }

    /// Puts a cloth on a character of the model that it was made for. It is [attached](Self::attach) from then on.
    pub fn wear(&mut self, cloth: CharacterId, wearer: CharacterId) -> Result<(), SceneError> {
        let slot = self.characters.slot(cloth)?;
        let wearer_slot = self.characters.slot(wearer)?;
        let fit = self.scene_model_at(slot).cloth.as_ref().and_then(|cloth| cloth.0.fit.clone());
        let fit = fit.ok_or(Refusal::NotWearable)?;
        same_model(&fit.model, self.model_at(wearer_slot).model())?;
        self.attach(cloth, wearer, fit.joint, fit.offset)?;
        self.set_wearer(slot, wearer_slot as u32);
        Ok(())
    }

    /// The character that [wears](Self::wear) this one; `None` if it is not a worn cloth.
    pub fn wearer(&self, cloth: CharacterId) -> Result<Option<CharacterId>, SceneError> {
        let Some(&index) = self.cloths.index_of.get(&self.characters.slot(cloth)?) else { return Ok(None) };
        let wearer = self.cloths.records[index].wearer;
        Ok((wearer != NONE).then(|| self.characters.id_at(wearer as usize)))
    }

    /// Sets the slot of a cloth's wearer, which may be [`NONE`]. It does nothing for a character that is no cloth.
    pub(super) fn set_wearer(&mut self, slot: usize, wearer: u32) {
        let Some(&index) = self.cloths.index_of.get(&slot) else { return };
        let old = self.cloths.records[index];
        if old.wearer != NONE {
            self.cloths.worn_count -= 1;
        }
        if wearer != NONE {
            self.cloths.worn_count += 1;
        }
        // A new serial number makes the kernel start the cloth again from its shape at rest.
        self.cloths.records.set(index, ClothRecord { wearer, serial: old.serial.wrapping_add(1), ..old });
    }

    /// Adds a record for each of these characters, which have just been spawned from a cloth's model.
    pub(super) fn add_cloths(&mut self, characters: &[CharacterId], range_m: f32) {
        for slot in characters.iter().map(|character| character.0.slot()) {
            let Cloths { records, index_of, free, .. } = &mut self.cloths;
            let index = free.pop().unwrap_or(records.len());
            let serial = records.get(index).map_or(0, |old| old.serial.wrapping_add(1));
            records.set(index, ClothRecord { character: slot as u32 + 1, wearer: NONE, serial, range_m });
            index_of.insert(slot, index);
            self.refresh_actor(slot);
        }
    }

    /// Frees the character's cloth record, if it has one. It must have been taken off its wearer already.
    pub(super) fn remove_cloth(&mut self, slot: usize) {
        let Some(index) = self.cloths.index_of.remove(&slot) else { return };
        self.cloths.records.set(index, ClothRecord { character: 0, ..self.cloths.records[index] });
        self.cloths.free.push(index);
        if self.cloths.count() == 0 {
            self.reserve_cloth_poses(0);
        }
    }

    /// Makes room in the arena for the poses of so many simulated cloths, or frees it if the scene has no cloths.
    pub(crate) fn reserve_cloth_poses(&mut self, slots: u32) {
        let kinds = self.models.iter().flatten().filter_map(|model| model.cloth.as_ref());
        let most_points = kinds.map(|cloth| cloth.0.vertices.len() as u32).max();
        let wanted_points = if slots > 0 && self.cloths.count() > 0 { most_points } else { None };
        if let Some(poses) = self.cloths.poses {
            if poses.slots == slots && Some(poses.points) == wanted_points {
                return;
            }
            self.actors.arena.release(poses.first_word);
        }
        self.cloths.poses = wanted_points.map(|points| {
            let poses = ClothPoses { first_word: 0, slots, points };
            let zeros = vec![0u32; (slots * poses.words_each()) as usize];
            ClothPoses { first_word: self.actors.arena.add(&zeros), ..poses }
        });
    }
}
