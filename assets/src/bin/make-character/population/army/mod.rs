//! The built-in soldiers: some of the population's parts, with armour, arms and clips of their own.
//!
//! Their wardrobe, `army/soldiers.toml`, is not generated.

mod armour;
mod arms;
mod drill;
mod stance;

use super::{bottoms, export, faces, hair, shoes, skin};

/// The parts of the population that soldiers have too.
const BORROWED: [&str; 8] = ["HeadAngular", "HeadRound", "Hands", "HairCrop", "Beard", "Moustache", "Jeans", "Boots"];

/// The bytes of `soldier.glb`.
pub fn file() -> Vec<u8> {
    let civilian = [faces::parts(), skin::parts(), hair::parts(), hair::beards(), bottoms::parts(), shoes::parts()];
    let borrowed = civilian.into_iter().flatten().filter(|part| BORROWED.contains(&part.name));
    let parts: Vec<_> = borrowed.chain(armour::parts()).chain(arms::parts()).collect();
    export::encode_without_morphs(&parts, &drill::clips())
}
