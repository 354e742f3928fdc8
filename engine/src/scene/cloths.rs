//! The characters that are cloth, and who wears them.

use std::collections::{BTreeMap, HashMap};

use throng_shaders::layout::{ClothRecord, MAX_LODS, NONE, SuppliedHeader, SuppliedJoint};

use super::effect::Cloth;
use super::error::{Refusal, same_model};
use super::{CharacterId, ModelId, Scene, SceneError, Tracked};

/// The room for the poses of simulated cloths, in the actors' words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClothPoses {
    pub first_word: u32,
    pub slots: u32,
    /// The most that any cloth has.
    pub points: u32,
}

impl ClothPoses {
    pub fn words_each(self) -> u32 {
        (size_of::<SuppliedHeader>() + self.points as usize * size_of::<SuppliedJoint>()) as u32 / 4 + MAX_LODS
    }
}

#[derive(Default)]
pub(crate) struct Cloths {
    pub records: Tracked<ClothRecord>,
    pub poses: Option<ClothPoses>,
    /// How many are worn by the characters of each model, by its slot.
    pub wearers: BTreeMap<usize, usize>,
    /// By the character's slot.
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
        let model = self.add_model(&cloth.0.prepared)?;
        self.models[model.0.slot()].iter_mut().for_each(|added| added.cloth = Some(cloth.clone()));
        Ok(model)
    }

    /// Puts a cloth on a character of the model that it was made for. It is [attached](Self::attach) from then on.
    pub fn wear(&mut self, cloth: CharacterId, wearer: CharacterId) -> Result<(), SceneError> {
        let (slot, wearer_slot) = (self.characters.slot(cloth)?, self.characters.slot(wearer)?);
        let Some((made_for, joint, offset)) = self.cloth_at(slot).and_then(|cloth| cloth.0.fit.clone()) else {
            return Err(Refusal::NotWearable.into());
        };
        same_model(&made_for, self.model_at(wearer_slot).model())?;
        self.attach(cloth, wearer, joint, offset)?;
        self.set_wearer(slot, wearer_slot as u32);
        Ok(())
    }

    fn cloth_at(&self, slot: usize) -> Option<&Cloth> {
        self.models[self.characters.model_slot(slot)].as_ref()?.cloth.as_ref()
    }

    /// Does nothing unless it is a cloth.
    pub(super) fn set_wearer(&mut self, slot: usize, wearer: u32) {
        let Some(&index) = self.cloths.index_of.get(&slot) else { return };
        let (old, wearers) = (self.cloths.records[index], &mut self.cloths.wearers);
        if old.wearer != NONE {
            wearers.entry(self.characters.model_slot(old.wearer as usize)).and_modify(|count| *count -= 1);
            wearers.retain(|_, count| *count > 0);
        }
        if wearer != NONE {
            *wearers.entry(self.characters.model_slot(wearer as usize)).or_default() += 1;
        }
        // Under a new number, it starts again from its rest.
        self.cloths.records.set(index, ClothRecord { wearer, serial: old.serial.wrapping_add(1), ..old });
    }

    /// These new characters are of a cloth's model.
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

    /// It has no wearer.
    pub(super) fn remove_cloth(&mut self, slot: usize) {
        let Some(index) = self.cloths.index_of.remove(&slot) else { return };
        self.cloths.records.set(index, ClothRecord { character: 0, ..self.cloths.records[index] });
        self.cloths.free.push(index);
        if self.cloths.count() == 0 {
            self.reserve_cloth_poses(0);
        }
    }

    /// Makes room for so many simulated cloths, if there are any cloths.
    pub(crate) fn reserve_cloth_poses(&mut self, slots: u32) {
        let kinds = self.models.iter().flatten().filter_map(|model| model.cloth.as_ref());
        let points =
            kinds.map(|cloth| cloth.0.vertices.len() as u32).max().filter(|_| slots > 0 && self.cloths.count() > 0);
        if self.cloths.poses.map(|poses| (poses.slots, poses.points)) == points.map(|points| (slots, points)) {
            return;
        }
        let arena = &mut self.actors.arena;
        arena.release(self.cloths.poses.map_or(0, |poses| poses.first_word));
        self.cloths.poses = points.map(|points| {
            let poses = ClothPoses { first_word: 0, slots, points };
            ClothPoses { first_word: arena.add(&vec![0u32; (slots * poses.words_each()) as usize]), ..poses }
        });
    }
}
