//! Wardrobes: the bodies, clothes and colours that a crowd is dressed from. Each character gets one *look* from its seed.
//!
//! A wardrobe is usually a TOML file, which [loads](crate::import::load) as any model does; `docs/wardrobes.md` has the format.
//! This is the same in code:
//!
//! ```
//! use throng::glam::vec3;
//! use throng::wardrobe::{Body, Item, Palette, WardrobeDesc};
//! use throng::{PreparedModel, Scene, Spawn};
//! # let load = |name: &str| {
//! #     let (_, bytes) = throng_assets::POPULATION_FILES.iter().find(|(own, _)| *own == name).unwrap();
//! #     throng::import::Importer::new().load_bytes(name, bytes, |_| Err(std::io::ErrorKind::NotFound.into()))
//! # };
//!
//! let parts = load("body.glb")?.with_parts_from(&load("bottoms.glb")?)?;
//! let desc = WardrobeDesc::new()
//!     .body(Body::new("adult").height(0.9..=1.1))
//!     .slot("bottom", [Item::new("jeans").wears(["Jeans"]).hides(["Legs"]), Item::new("shorts").wears(["Shorts"])])
//!     .palette(Palette::new("dye", ["Bottom"]).color(Item::new("navy"), vec3(0.02, 0.03, 0.1)));
//! let dressed = parts.with_wardrobe(&desc)?;
//!
//! # fn spawn(dressed: throng::Model) -> Result<(), Box<dyn std::error::Error>> {
//! let mut scene = Scene::new();
//! let model = scene.add_model(&PreparedModel::new(&dressed)?)?;
//! let someone = scene.spawn(model, Spawn::at(vec3(0.0, 0.0, 0.0)).seeded(7))?;
//! scene.set_choice(someone, "bottom", Some("shorts"))?;
//! assert_eq!(scene.choice(someone, "dye")?.name, "navy");
//! # Ok(()) }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bodies;
mod builds;
mod compile;
mod desc;
mod error;
mod items;
mod rules;
mod short_forms;
mod soles;
#[cfg(test)]
mod tests;
mod textures;

pub use bodies::{Body, Joints};
pub use desc::WardrobeDesc;
pub(crate) use error::Place;
pub use error::{WardrobeDefect, WardrobeError};
pub use items::{Item, Palette};
