//! A wardrobe as it is written: its slots, choices and palettes.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::bodies::Body;
use super::error::Place;
use super::file::{Color, PartsFile, VERSION, colors, one_or_many, parts_files};
use crate::model::Image;

pub(super) fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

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

/// One choice of a slot, as it is described. With no parts it stands for wearing nothing there.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Item {
    pub(super) name: String,
    pub(super) weight: f32,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) parts: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) hides: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) requires: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) excludes: Vec<String>,
    pub(super) texture: Option<OtherTexture>,
    pub(super) color: Option<Color>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OtherTexture {
    pub material: Option<String>,
    pub file: String,
}

impl Default for Item {
    fn default() -> Self {
        Self::new("")
    }
}

impl Item {
    /// A choice with a weight of 1, which wears nothing.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            weight: 1.0,
            parts: Vec::new(),
            hides: Vec::new(),
            requires: Vec::new(),
            excludes: Vec::new(),
            texture: None,
            color: None,
        }
    }

    /// How often it is rolled, against the others that the rules allow. With 0, only
    /// [`Scene::set_choice`](crate::Scene::set_choice) gives it.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The [names of the parts](crate::Model::parts_named) that it puts on. A part that no choice names is always worn.
    pub fn wears(self, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { parts: strings(parts), ..self }
    }

    /// The parts that it covers, which are then neither skinned nor drawn.
    pub fn hides(self, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { hides: strings(parts), ..self }
    }

    /// The choices that it needs, each as `slot.choice`. Several from one slot mean any of them.
    pub fn requires(self, choices: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { requires: strings(choices), ..self }
    }

    /// The choices that it is never rolled together with, each as `slot.choice`.
    pub fn excludes(self, choices: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { excludes: strings(choices), ..self }
    }

    /// Gives its parts the [picture](WardrobeDesc::picture) of this name as their base colour texture: those of one material, or
    /// with `None` all. Each becomes one more part of the model.
    pub fn texture(self, material: Option<&str>, picture: impl Into<String>) -> Self {
        Self { texture: Some(OtherTexture { material: material.map(str::to_owned), file: picture.into() }), ..self }
    }
}

/// A slot whose choices are colours. The one that a character has multiplies the base colour of some materials.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Palette {
    pub(super) name: String,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) materials: Vec<String>,
    pub(super) mask: Option<String>,
    #[serde(deserialize_with = "colors")]
    pub(super) colors: Vec<Item>,
}

impl Palette {
    /// A palette for the materials of these names, with no colours yet.
    pub fn new(name: impl Into<String>, materials: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name: name.into(), materials: strings(materials), mask: None, colors: Vec::new() }
    }

    /// Adds a colour, in linear RGB from 0 to 4. `choice` gives its name, its weight and its rules.
    pub fn color(mut self, choice: Item, color: Vec3) -> Self {
        self.colors.push(Item { color: Some(Color(color)), ..choice });
        self
    }

    /// Colours its materials only where the [picture](WardrobeDesc::picture) of this name is white, in place of any other
    /// palette's colour. The picture lies on the mesh as the base colour texture does.
    pub fn mask(self, picture: impl Into<String>) -> Self {
        Self { mask: Some(picture.into()), ..self }
    }
}
