//! Looks and wardrobes

use super::state::model_of;
use crate::boundary::prelude::*;

/// Gives each character the tint at the same index, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_tints(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    tints: In<ThrongVec3>,
) -> ThrongResult {
    call(|| {
        let tints = tints.slice(count, "tints")?;
        scene.for_each(&characters, count, |scene, id, index| scene.set_tint(id, tints[index].into()))
    })
}

/// Rolls each character's look again, from the seed at the same index. What throng_set_choice() has chosen stays.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_seeds(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    seeds: In<u32>,
) -> ThrongResult {
    call(|| {
        let seeds = seeds.slice(count, "seeds")?;
        scene.for_each(&characters, count, |scene, id, index| scene.set_seed(id, seeds[index]))
    })
}

/// Gives characters a choice of a slot of their wardrobe, such as "coat" of "top". A null `choice` leaves the slot to
/// the seed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_choice(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    slot: In<c_char>,
    choice: In<c_char>,
) -> ThrongResult {
    call(|| {
        let (slot, choice) = (slot.text("slot")?, choice.optional_text("choice")?);
        scene.for_each(&characters, count, |scene, id, _| scene.set_choice(id, slot, choice))
    })
}

/// What a character has from a slot, whether it was rolled or set.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_choice(
    scene: ThrongScene,
    character: ThrongCharacter,
    slot: In<c_char>,
    out_choice: Out<*const c_char>,
) -> ThrongResult {
    call(|| {
        scene.with(|scene| {
            out_choice.one("out_choice")?.set(lasting(&scene.choice(character.into(), slot.text("slot")?)?.name))
        })
    })
}

/// Multiplies one material's base colour by `tint`, from 0 to 4, in place of its palette's colour.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_material_tint(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    material: In<c_char>,
    tint: ThrongVec3,
) -> ThrongResult {
    call(|| {
        let name = material.text("material")?;
        scene.for_each(&characters, count, |scene, id, _| -> Result {
            Ok(scene.set_material_tint(id, model_of(scene, id)?.material(name)?, tint.into())?)
        })
    })
}

/// Hides the parts of this name, or stops hiding them. It cannot show a part that a character's look lacks.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_part_hidden(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    part: In<c_char>,
    hidden: Raw<bool>,
) -> ThrongResult {
    call(|| {
        let name = part.text("part")?;
        scene.for_each(&characters, count, |scene, id, _| -> Result {
            let parts = model_of(scene, id)?.parts_named(name)?;
            Ok(parts.into_iter().try_for_each(|part| scene.set_part_hidden(id, part, hidden.get()))?)
        })
    })
}
