//! The inputs from which a stage is built.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use throng::DeviceKind;
use throng::text::quoted;

use crate::desc::{At, ModelDesc, SceneDesc, built_in_name, find};
use crate::library::{Library, Loaded, PlaceRow};
use crate::worlds::{Generated, Start};

/// The device and the picture that a scene is built for. They decide the default count and the camera's framing.
#[derive(Clone, Copy)]
pub struct BuildTarget {
    pub device: DeviceKind,
    /// The picture's width over its height.
    pub aspect: f32,
    /// Without pictures, a level needs no scenery.
    pub is_drawn: bool,
}

/// A `[models.NAME]` table with the model that was loaded for it.
pub(super) struct SourceModel<'a> {
    pub desc: &'a ModelDesc,
    pub loaded: Loaded,
}

pub(super) struct Sources<'a> {
    pub desc: &'a SceneDesc,
    pub library: &'a Library,
    pub target: BuildTarget,
    models: BTreeMap<String, SourceModel<'a>>,
}

impl<'a> Sources<'a> {
    /// Loads and prepares every model of the description.
    pub fn load(desc: &'a SceneDesc, library: &'a Library, target: BuildTarget) -> Result<Self> {
        let results = library.models(&Vec::from_iter(desc.models.values()));
        let mut models = BTreeMap::new();
        for ((name, model_desc), result) in desc.models.iter().zip(results) {
            models.insert(name.clone(), SourceModel { desc: model_desc, loaded: result.at(&["models", name])? });
        }
        Ok(Self { desc, library, target, models })
    }

    /// The rows of a file of places, or up to `count` of those that a built-in level has under that name.
    pub fn places(&self, path: &Path, count: Option<usize>) -> Result<Vec<PlaceRow>> {
        let Some(name) = built_in_name(path) else { return self.library.places(path) };
        let Some(world) = self.desc.level.as_ref().and_then(Generated::of) else {
            bail!("built-in places need a [level] whose `file` is built in");
        };
        let row = |(line, Start { position, facing_rad })| PlaceRow {
            line,
            position,
            speed_m_s: None,
            facing_rad: Some(facing_rad),
        };
        Ok((1u64..).zip(world.places(name, count.unwrap_or(usize::MAX))?).map(row).collect())
    }

    pub fn model(&self, name: &str) -> Result<&SourceModel<'a>> {
        let looks_like_a_path = name.contains(['.', ':']);
        if !self.models.contains_key(name) && looks_like_a_path {
            bail!("{} is no model's name; make it the `file` of a table [models.NAME], and name that", quoted(name));
        }
        find(&self.models, "model", name)
    }
}
