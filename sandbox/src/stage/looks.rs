//! Gives the characters of a crowd their seeds, and the choices that its description makes for all.

use anyhow::{Result, anyhow};
use throng::model::Wardrobe;
use throng::text::{quoted, suggestion};
use throng::{CharacterId, Scene};

use super::colors;
use crate::desc::{At, CrowdDesc};
use crate::random::Rng;

/// The characters of one crowd.
pub struct Members {
    pub characters: Vec<CharacterId>,
    /// The crowd's own, which its name and the scene's seed decide.
    pub seed: u64,
}

fn wardrobe_of(scene: &Scene, character: CharacterId) -> Result<Option<&Wardrobe>> {
    Ok(scene.model(scene.model_of(character)?)?.model().wardrobe())
}

fn has_slot(wardrobe: Option<&Wardrobe>, name: &str) -> bool {
    wardrobe.is_some_and(|wardrobe| wardrobe.slots().iter().any(|slot| slot.name == name))
}

impl Members {
    /// Brings the characters from the looks of `old` to those of `new`. Without `old`, they have just been spawned.
    pub fn dress(&self, scene: &mut Scene, old: Option<&CrowdDesc>, new: &CrowdDesc) -> Result<()> {
        if old.is_none_or(|old| old.look_seed != new.look_seed) {
            let first = Rng::stream(self.seed, 11 + (u64::from(new.look_seed) << 32)).whole();
            for (number, &character) in (0..).zip(&self.characters) {
                scene.set_seed(character, if new.vary { first.wrapping_add(number) } else { new.look_seed })?;
            }
        }
        let old_choices = old.iter().flat_map(|old| old.choices.keys());
        for slot in old_choices.filter(|&slot| !new.choices.contains_key(slot)) {
            self.choose(scene, slot, None)?;
        }
        for (slot, choice) in
            new.choices.iter().filter(|&(slot, choice)| old.and_then(|old| old.choices.get(slot)) != Some(choice))
        {
            self.check_slot(scene, slot)
                .and_then(|()| self.choose(scene, slot, Some(choice)))
                .at(&["choices", slot])?;
        }
        if old.is_none_or(|old| old.choices != new.choices) {
            colors::apply(scene, &self.characters, new, self.seed)?;
        }
        Ok(())
    }

    /// In a crowd of several models, some may lack the slot, but not all.
    fn check_slot(&self, scene: &Scene, slot: &str) -> Result<()> {
        let mut known = None;
        for &character in &self.characters {
            let wardrobe = wardrobe_of(scene, character)?;
            if has_slot(wardrobe, slot) {
                return Ok(());
            }
            known = known.or(wardrobe);
        }
        match known {
            Some(wardrobe) => {
                let advice = suggestion(slot, wardrobe.slots().iter().map(|slot| slot.name.as_str()));
                Err(anyhow!("the wardrobe has no slot named {}; {advice}", quoted(slot)))
            }
            None if self.characters.is_empty() => Ok(()),
            None => Err(anyhow!("`choices` are from a wardrobe, and no model of this crowd has one")),
        }
    }

    fn choose(&self, scene: &mut Scene, slot: &str, choice: Option<&str>) -> Result<()> {
        for &character in &self.characters {
            if has_slot(wardrobe_of(scene, character)?, slot) {
                scene.set_choice(character, slot, choice)?;
            }
        }
        Ok(())
    }
}
