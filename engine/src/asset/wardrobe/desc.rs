//! A wardrobe as it is written, in code or in TOML.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::bodies::Body;
use super::error::{Place, WardrobeError};
use super::items::{Item, Palette};
use super::short_forms::{PartsFile, parts_files};
use crate::model::Image;
use crate::text::toml_file;

/// The version of the file format.
const VERSION: i64 = 1;

/// A wardrobe's description, from code or from [TOML](Self::from_toml). Nothing is checked until
/// [`Model::with_wardrobe`](crate::Model::with_wardrobe).
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct WardrobeDesc {
    /// The TOML that it came from, so that errors can name their line.
    #[serde(skip)]
    pub(super) text: String,
    #[serde(skip)]
    pub(super) pictures: BTreeMap<String, Image>,
    version: i64,
    #[serde(deserialize_with = "parts_files")]
    pub(crate) files: Vec<PartsFile>,
    pub(super) bodies: Vec<Body>,
    pub(super) slots: Vec<SlotDesc>,
    pub(super) palettes: Vec<Palette>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SlotDesc {
    pub name: String,
    pub choices: Vec<Item>,
}

impl Default for WardrobeDesc {
    fn default() -> Self {
        Self {
            text: String::new(),
            pictures: BTreeMap::new(),
            version: VERSION,
            files: Vec::new(),
            bodies: Vec::new(),
            slots: Vec::new(),
            palettes: Vec::new(),
        }
    }
}

impl WardrobeDesc {
    /// An empty description.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a description from TOML text, for a model that has all its parts already. Its `files` are not read, and its pictures
    /// come from [`picture`](Self::picture). To read those too, [load](crate::import::load) the file as a model.
    pub fn from_toml(text: &str) -> Result<Self, WardrobeError> {
        let mut desc: Self = toml_file::parse(text, "a wardrobe", VERSION)?;
        desc.text = toml_file::tidied(text);
        Ok(desc)
    }

    /// Adds a choice to the slot `body`, and its builds to the slot `build`. Those two are rolled first.
    pub fn body(mut self, body: Body) -> Self {
        self.bodies.push(body);
        self
    }

    /// Adds a slot, of which each character has exactly one choice. Slots are rolled in the order of adding.
    pub fn slot(mut self, name: impl Into<String>, choices: impl IntoIterator<Item = Item>) -> Self {
        self.slots.push(SlotDesc { name: name.into(), choices: choices.into_iter().collect() });
        self
    }

    /// Adds a slot whose choices are colours. Palettes are rolled last.
    pub fn palette(mut self, palette: Palette) -> Self {
        self.palettes.push(palette);
        self
    }

    /// Gives it the picture that a [texture](Item::texture) or a [mask](Palette::mask) calls `name`.
    pub fn picture(mut self, name: impl Into<String>, image: Image) -> Self {
        self.pictures.insert(name.into(), image);
        self
    }

    pub(crate) fn place(&self) -> Place<'_> {
        Place::root(&self.text)
    }

    /// The name of each texture and mask, with where it is given.
    pub(crate) fn picture_names(&self) -> Vec<(Place<'_>, &str)> {
        let items = self.place().list("slots", &self.slots).flat_map(|(at, slot)| at.list("choices", &slot.choices));
        let textures = items.filter_map(|(at, item)| Some((at.at("texture"), item.texture.as_ref()?.file.as_str())));
        let palettes = self.place().list("palettes", &self.palettes);
        textures.chain(palettes.filter_map(|(at, palette)| Some((at.at("mask"), palette.mask.as_deref()?)))).collect()
    }
}
