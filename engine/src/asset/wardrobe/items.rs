//! Choices and palettes as they are written.

use glam::Vec3;
use serde::{Deserialize, Deserializer};

use super::short_forms::{Color, FromText, OrText, one_or_many};
use crate::srgb::srgb_from_linear;

pub(super) fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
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
    #[serde(deserialize_with = "texture")]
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

    /// Gives its parts the [picture](super::WardrobeDesc::picture) of this name as their base colour texture: those of one material, or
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

    /// Colours its materials only where the [picture](super::WardrobeDesc::picture) of this name is white, in place of any other
    /// palette's colour. The picture lies on the mesh as the base colour texture does.
    pub fn mask(self, picture: impl Into<String>) -> Self {
        Self { mask: Some(picture.into()), ..self }
    }
}

impl FromText for OtherTexture {
    const EXPECTED: &str = "a path in quotes, or a table of a file and a material";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { material: None, file: text.to_owned() })
    }
}

fn texture<'de, D: Deserializer<'de>>(from: D) -> Result<Option<OtherTexture>, D::Error> {
    OrText::deserialize(from).map(|texture| Some(texture.0))
}

impl FromText for Item {
    const EXPECTED: &str = "a colour such as \"#c08040\", or a table with a name and a color";

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { color: Some(text.to_owned().try_into()?), ..Self::new(text) })
    }
}

fn colors<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Item>, D::Error> {
    let named = |OrText(mut item): OrText<Item>| {
        if let Some(Color(color)) = item.color.filter(|_| item.name.is_empty()) {
            let [red, green, blue] = color.to_array().map(|channel| (255.0 * srgb_from_linear(channel)).round() as u8);
            item.name = format!("#{red:02x}{green:02x}{blue:02x}");
        }
        item
    };
    Ok(Vec::deserialize(from)?.into_iter().map(named).collect())
}
