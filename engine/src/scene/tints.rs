//! A character's colours: one tint for all of it, and one for each material.

use glam::Vec3;
use throng_shaders::layout::{COLOR_FROM_PALETTE, CharacterLook};

use super::error::{ModelItem, SceneError, in_model, require};
use super::{CharacterId, Scene};
use crate::model::MaterialId;

/// The packed value that stands for 1 in a character's tint, which goes up to 1.
const TINT_ONE: f32 = 1023.0;
/// The same in a material's tint, which goes up to 4.
pub(super) const MATERIAL_TINT_ONE: f32 = 512.0;

/// Packs the square root of each channel into 10 bits, which gives dark colours the finer steps that the eye needs.
pub(super) fn pack_color(color: Vec3, one: f32) -> u32 {
    let [red, green, blue] = color.to_array().map(|channel| ((channel.sqrt() * one + 0.5) as u32).min(1023));
    red | green << 10 | blue << 20
}

fn unpack_color(packed: u32, one: f32) -> Vec3 {
    let roots = Vec3::from_array([0, 10, 20].map(|shift| (packed >> shift & 1023) as f32 / one));
    roots * roots
}

pub(super) fn pack_tint(tint: Vec3) -> Result<u32, SceneError> {
    require(tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::ONE).all(), "tint", "from 0 to 1 in each channel", tint)?;
    Ok(pack_color(tint, TINT_ONE))
}

impl Scene {
    /// Multiplies each material's base colour by `tint`, linear RGB from 0 to 1, as far as its
    /// [`tint_weight`](crate::model::Material::tint_weight) goes.
    pub fn set_tint(&mut self, character: CharacterId, tint: Vec3) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let tint = pack_tint(tint)?;
        self.characters.looks.set(slot, CharacterLook { tint, ..self.characters.looks[slot] });
        Ok(())
    }

    /// The character's tint. It is stored in 10 bits a channel, so it is within 0.001 of what was set; 0 and 1 are exact.
    /// Setting what this returns changes nothing.
    pub fn tint(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(unpack_color(self.characters.looks[slot].tint, TINT_ONE))
    }

    /// Multiplies the base colour of one of the model's first 255 materials by `tint`, linear RGB from 0 to 4, on top of
    /// [`set_tint`](Self::set_tint). It adds no draw calls. It takes the place of the colour that a wardrobe gives the
    /// material, until [`set_choice`](Self::set_choice) is called for that palette.
    pub fn set_material_tint(
        &mut self,
        character: CharacterId,
        material: MaterialId,
        tint: Vec3,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Material, material.index())?;
        let in_range = tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::splat(4.0)).all();
        require(in_range, "a material's tint", "from 0 to 4 in each channel", tint)?;
        let number = Self::number_of(material.index())?;
        self.edit_colors(slot, |colors| colors[number] = pack_color(tint, MATERIAL_TINT_ONE))
    }

    /// The character's tint of one material, or else its colour from a wardrobe's palette, or else 1.
    ///
    /// It is stored in 10 bits a channel, so it is within 0.002 of
    /// what was set up to 1, and within 0.008 above; 0 and 1 are exact. Setting what this returns changes nothing.
    pub fn material_tint(&self, character: CharacterId, material: MaterialId) -> Result<Vec3, SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Material, material.index())?;
        let packed = match self.colors_at(slot).get(1 + material.index()) {
            Some(&tint) if tint < COLOR_FROM_PALETTE => tint,
            _ => pack_color(self.palette_color(slot, material).unwrap_or(Vec3::ONE), MATERIAL_TINT_ONE),
        };
        Ok(unpack_color(packed, MATERIAL_TINT_ONE))
    }
}
