//! The top level of a scene file, and the edits to it that touch several of its tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use throng::effect::{Body, ClothDesc, Emitter, Physics, Sprite};

use super::background::Background;
use super::camera::CameraDesc;
use super::crossing::CrossingDesc;
use super::crowd::{Carried, CrowdDesc};
use super::cue::CueDesc;
use super::level::{AreaDesc, BarrierDesc, DestinationDesc, LevelDesc};
use super::light::LightDesc;
use super::look::Look;
use super::mark::MarkDesc;
use super::model::ModelDesc;
use super::player::PlayerDesc;
use super::region::RegionDesc;
use super::weapon::WeaponDesc;

/// What a path starts with if it names a thing inside the sandbox.
const BUILT_IN: &str = "builtin:";
pub const PERSON: &str = "builtin:person";
pub const POPULATION: &str = "builtin:population";

pub fn built_in_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(BUILT_IN)
}

/// The parts of demos that take code, to answer input or to read back.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Script {
    States,
    Ik,
    Easing,
    Bodies,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneDesc {
    pub(super) version: i64,
    pub seed: u32,
    /// The time that `stress` and `selftest` simulate up to before they time any frame.
    pub timed_from_s: Option<f32>,
    pub script: Option<Script>,
    pub camera: CameraDesc,
    pub look: Look,
    pub background: Background,
    pub physics: Physics,
    pub models: BTreeMap<String, ModelDesc>,
    pub crowds: BTreeMap<String, CrowdDesc>,
    pub emitters: BTreeMap<String, Emitter>,
    pub lights: BTreeMap<String, LightDesc>,
    pub marks: BTreeMap<String, MarkDesc>,
    pub level: Option<LevelDesc>,
    pub gates: BTreeMap<String, BarrierDesc>,
    pub obstacles: BTreeMap<String, BarrierDesc>,
    pub areas: BTreeMap<String, AreaDesc>,
    pub crossings: BTreeMap<String, CrossingDesc>,
    pub destinations: BTreeMap<String, DestinationDesc>,
    pub regions: BTreeMap<String, RegionDesc>,
    pub weapons: BTreeMap<String, WeaponDesc>,
    pub player: Option<PlayerDesc>,
    pub cues: BTreeMap<String, CueDesc>,
    /// Nothing edits `bodies` or `cloths`, so a saved file keeps their text.
    #[serde(skip_serializing)]
    pub bodies: BTreeMap<String, Body>,
    #[serde(skip_serializing)]
    pub cloths: BTreeMap<String, ClothDesc>,
}

impl SceneDesc {
    /// Changes every path that names a file, and leaves the `builtin:` ones.
    pub fn map_paths(&mut self, mut change: impl FnMut(&Path) -> PathBuf) {
        let mut change = |path: &Path| if built_in_name(path).is_some() { path.to_owned() } else { change(path) };
        let of_models = self.models.values_mut().flat_map(ModelDesc::paths);
        let of_crowds = self.crowds.values_mut().flat_map(CrowdDesc::paths);
        let of_level = self.level.iter_mut().flat_map(LevelDesc::paths);
        of_models
            .chain(of_crowds)
            .chain(of_level)
            .chain(self.lights.values_mut().flat_map(|light| &mut light.places))
            .chain(&mut self.background.sky)
            .for_each(|path| *path = change(path));
        for emitter in self.emitters.values_mut() {
            emitter.sprite = emitter.sprite.as_ref().and_then(Sprite::name).map(|path| Sprite::named(change(path)));
        }
    }

    /// Every path that names a file.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        self.clone().map_paths(|path| {
            paths.push(path.to_owned());
            path.to_owned()
        });
        paths
    }

    /// Whether any crowd carries an item that `holds` is true of.
    pub fn carries(&self, holds: impl Fn(&Carried) -> bool) -> bool {
        self.crowds.values().flat_map(|crowd| &crowd.carries).any(holds)
    }

    /// The emitters that no crowd carries.
    pub fn standing_emitters(&self) -> impl Iterator<Item = (&String, &Emitter)> {
        self.emitters.iter().filter(|(name, _)| !self.carries(|item| item.emitter.as_ref() == Some(name)))
    }

    /// The crowd of the most characters. One whose count is left to the device is taken to be that, and one whose
    /// count is fixed comes last.
    pub fn largest_crowd(&self) -> Option<&String> {
        let size = |crowd: &CrowdDesc| (!crowd.fixed_count, crowd.count.unwrap_or(usize::MAX));
        self.crowds.iter().rev().max_by_key(|(_, crowd)| size(crowd)).map(|(name, _)| name)
    }

    /// Adds a model under a name like its file's, unless it is there, and returns the name.
    pub fn add_model(&mut self, model: ModelDesc) -> String {
        if let Some((name, _)) = self.models.iter().find(|(_, known)| **known == model) {
            return name.clone();
        }
        let file = model.file.as_deref().unwrap_or(Path::new(""));
        let stem =
            built_in_name(file).map_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
        let name = free_name(&self.models, &stem);
        self.models.insert(name.clone(), model);
        name
    }

    /// Gives these models to the largest crowd, which is made if there is none. With `join`, it keeps its own too.
    pub fn assign_models(&mut self, mut models: Vec<String>, join: bool) {
        let name = self.largest_crowd().cloned().unwrap_or_else(|| "main".to_owned());
        if join && self.crowds.get(&name).is_some_and(|crowd| crowd.models.is_empty()) {
            models.insert(0, self.add_model(ModelDesc::of(PERSON)));
        }
        let crowd = self.crowds.entry(name).or_insert_with(|| CrowdDesc { count: Some(1), ..CrowdDesc::default() });
        let old = std::mem::take(&mut crowd.models);
        crowd.models.extend(old.iter().filter(|name| join && !models.contains(name)).cloned());
        crowd.models.extend(models);
        // These name the old models' clips and slots.
        crowd.choices.clear();
        crowd.colors.clear();
        crowd.clips.clear();
        crowd.graph = None;
        self.drop_unused(&old);
    }

    /// Removes those of these models that nothing uses.
    pub fn drop_unused(&mut self, models: &[String]) {
        for name in models {
            if !self.crowds.values().any(|crowd| crowd.models.contains(name))
                && !self.carries(|item| item.model.as_ref() == Some(name))
                && !self.gates.values().chain(self.obstacles.values()).any(|it| it.model.as_ref() == Some(name))
            {
                self.models.remove(name);
            }
        }
    }

    pub fn remove_light(&mut self, name: &str) {
        self.lights.remove(name);
        self.take_from_crowds(|item| &mut item.light, name);
    }

    pub fn remove_emitter(&mut self, name: &str) {
        self.emitters.remove(name);
        self.take_from_crowds(|item| &mut item.emitter, name);
    }

    fn take_from_crowds(&mut self, of: fn(&mut Carried) -> &mut Option<String>, name: &str) {
        for crowd in self.crowds.values_mut() {
            crowd.carries.retain_mut(|item| of(item).take_if(|it| it == name).is_none() || !item.is_empty());
        }
    }

    /// Whether a scene that was built from `other` can be changed into this one where it stands.
    pub fn has_same_structure(&self, other: &Self) -> bool {
        let places = |desc: &Self| Vec::from_iter(desc.emitters.iter().map(|(name, it)| (name.clone(), it.position)));
        let crowds =
            |desc: &Self| Vec::from_iter(desc.crowds.iter().map(|(name, it)| (name.clone(), it.without_looks())));
        let budgets = |desc: &Self| (desc.look.device_memory_mib, desc.look.memory_budget_mib);
        let settings = |desc: &Self| (desc.seed, desc.script, desc.background.hills, budgets(desc));
        (&self.models, crowds(self), &self.bodies, &self.cloths)
            == (&other.models, crowds(other), &other.bodies, &other.cloths)
            && (settings(self), places(self)) == (settings(other), places(other))
            && (&self.weapons, &self.player) == (&other.weapons, &other.player)
            && self.cues == other.cues
            && self.lights.keys().eq(other.lights.keys())
            && self.lights.values().zip(other.lights.values()).all(|(own, other)| own.places == other.places)
            && self.crossings == other.crossings
            && (&self.level, &self.gates, &self.obstacles) == (&other.level, &other.gates, &other.obstacles)
            && (&self.areas, &self.destinations, &self.regions) == (&other.areas, &other.destinations, &other.regions)
    }
}

/// `wanted`, with a number if that is taken.
pub fn free_name<T>(taken: &BTreeMap<String, T>, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !taken.contains_key(name)).unwrap_or_default()
}
