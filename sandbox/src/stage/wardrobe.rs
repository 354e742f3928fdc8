//! Colours that tell the people of a crowd apart.

use anyhow::Result;
use throng::glam::Vec3;
use throng::{CharacterId, Model, Scene};

use crate::dice::Dice;

/// Here and below, sRGB.
const CLOTHES: [u32; 12] = [
    0xd9483b, 0xee8a2f, 0xf2c641, 0x5aa84f, 0x1f9e95, 0x3d8bd9, 0x2d4a8c, 0x8159b8, 0xe272a0, 0xf1ede4, 0x48505c,
    0x8c2f39,
];
/// The colours that an untextured material of each name is given.
const MATERIALS: [(&str, &[u32]); 3] = [
    ("Skin", &[0xf0c4a4, 0xe3b08c, 0xd59c74, 0xb97f58, 0x93603f, 0x6b442d]),
    ("Hair", &[0x1c1614, 0x2b1d16, 0x4f3524, 0x4f3524, 0x7d4a26, 0x9a6c40]),
    ("Trousers", &[0x4b5d7c, 0x33415c, 0x2a2c31, 0x6f6a60, 0x8f8268, 0x4c5540]),
];

fn pick(colors: &[u32], dice: &mut Dice) -> Vec3 {
    let [_, rgb @ ..] = dice.pick(colors).unwrap_or_default().to_be_bytes();
    Vec3::from_array(rgb.map(|byte| (f32::from(byte) / 255.0).powf(2.2)))
}

pub fn clothes(dice: &mut Dice) -> Vec3 {
    pick(&CLOTHES, dice)
}

/// Varies those of the skin, hair and trousers that the model names.
pub fn vary(scene: &mut Scene, model: &Model, characters: &[CharacterId], seed: u64) -> Result<()> {
    for (stream, (name, colors)) in (1..).zip(MATERIALS) {
        let Some(id) = model.material(name).ok().filter(|id| id.index() < 255) else { continue };
        let (material, dice) = (&model.materials()[id.index()], &mut Dice::of(seed, stream << 40));
        for &character in characters.iter().filter(|_| material.base_color_texture.is_none()) {
            let tint = pick(colors, dice) / material.base_color.truncate().max(Vec3::splat(1e-3));
            scene.set_material_tint(character, id, tint.min(Vec3::splat(4.0)))?;
        }
    }
    Ok(())
}
