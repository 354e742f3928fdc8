//! The built-in population: interchangeable parts on the character's skeleton, and the textures of its wardrobe.
//!
//! The wardrobe itself, `population/population.toml`, is not generated.

pub mod army;
mod bags;
mod bottoms;
mod export;
mod faces;
mod hair;
mod headwear;
mod morphs;
mod paint;
mod shapes;
mod shoes;
mod skin;
mod textures;
mod tops;

use crate::clips;

/// One mesh node, which a wardrobe can put on or hide.
struct Part {
    name: &'static str,
    shape: shapes::Shape,
}

fn part(name: &'static str, shape: shapes::Shape) -> Part {
    Part { name, shape }
}

/// The name and the bytes of each file.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let clips: Vec<_> = clips::all().into_iter().chain(clips::variations()).collect();
    let body: Vec<_> = faces::parts().into_iter().chain(skin::parts()).collect();
    let props: Vec<_> = headwear::parts().into_iter().chain(hair::beards()).chain(bags::parts()).collect();
    vec![
        ("body.glb", export::encode(&body, &clips)),
        ("hair.glb", export::encode(&hair::parts(), &[])),
        ("tops.glb", export::encode(&tops::parts(), &[])),
        ("bottoms.glb", export::encode(&bottoms::parts(), &[])),
        ("shoes.glb", export::encode(&shoes::parts(), &[])),
        ("props.glb", export::encode(&props, &[])),
        ("stripes.png", textures::stripes()),
        ("checks.png", textures::checks()),
        ("jacket-trim.png", textures::jacket_trim()),
    ]
}
