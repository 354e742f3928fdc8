//! From a description to a stage.

use std::collections::BTreeMap;

use anyhow::Result;
use throng::glam::vec3;
use throng::{DeviceKind, Scene};

use super::crowd::{self, Bounds};
use super::surroundings::{environment, level_m};
use super::valley::valley;
use super::{Orbit, Stage, loaded, script};
use crate::desc::{At, ModelDesc, PERSON, SceneDesc};
use crate::library::{Library, Loaded};

/// What a scene is built for.
#[derive(Clone, Copy)]
pub struct Venue {
    pub device: DeviceKind,
    /// The picture's width over its height.
    pub aspect: f32,
}

/// All that building reads.
pub(super) struct Sources<'a> {
    pub desc: &'a SceneDesc,
    pub library: &'a Library,
    pub venue: Venue,
    pub models: BTreeMap<String, (&'a ModelDesc, Loaded)>,
}

impl Stage {
    /// Fills an empty scene.
    pub fn build(scene: Scene, desc: &SceneDesc, library: &Library, venue: Venue) -> Result<Self> {
        // A crowd that names no model has the built-in character.
        let mut desc = desc.clone();
        if desc.crowds.values().any(|crowd| crowd.models.is_empty()) {
            let person = desc.add_model(ModelDesc::of(PERSON));
            desc.crowds
                .values_mut()
                .filter(|crowd| crowd.models.is_empty())
                .for_each(|crowd| crowd.models.push(person.clone()));
        }
        let prepared = library.models(&Vec::from_iter(desc.models.values()));
        let named = desc
            .models
            .iter()
            .zip(prepared)
            .map(|((name, model), it)| Ok((name.clone(), (model, it.at(&["models", name])?))));
        let sources = Sources { desc: &desc, library, venue, models: named.collect::<Result<_>>()? };

        let mut stage = Self::empty(scene);
        let bounds = crowd::add_all(&mut stage, &sources)?;
        stage.add_standing(&sources)?;
        stage.width_m = (bounds.high - bounds.low).max_element();
        stage.usual = bounds.showcase.unwrap_or_else(|| overlook(&bounds));
        if desc.background.hills {
            stage.scene.terrain =
                Some(valley(bounds.low.midpoint(bounds.high), level_m(stage.width_m)).at(&["background", "hills"])?);
        }
        if let Some(script) = desc.script {
            let (orbit, director) = script::start(script, &mut stage.scene, library, venue.aspect).at(&["script"])?;
            stage.usual = orbit;
            stage.directors.push(director);
        }
        stage.scene.environment = environment(&desc.background, library, stage.width_m)?;
        stage.retune(&desc, &desc, library)?;
        stage.set_camera(&desc.camera)?;
        library.sweep();
        Ok(stage)
    }

    /// The emitters and lights that nobody carries.
    fn add_standing(&mut self, Sources { desc, library, .. }: &Sources) -> Result<()> {
        for (name, emitter) in desc.standing_emitters() {
            let id = loaded(emitter, library).and_then(|it| Ok(self.scene.add_emitter(it)?)).at(&["emitters", name])?;
            self.emitters.insert(name.clone(), vec![id]);
        }
        for (name, light) in
            desc.lights.iter().filter(|(name, _)| !desc.carries(|item| item.light.as_ref() == Some(name)))
        {
            self.lights.insert(name.clone(), vec![self.scene.add_light(light.light()).at(&["lights", name])?]);
        }
        Ok(())
    }
}

/// From over the heads of the front row, and higher the larger the crowd.
fn overlook(Bounds { low, high, .. }: &Bounds) -> Orbit {
    let (front, grandeur) = (vec3(low.midpoint(*high).x, 0.0, high.y), ((high - low).max_element() / 60.0).min(1.0));
    Orbit::new(front + vec3(0.0, 2.0 + 2.6 * grandeur, 3.8 + 1.2 * grandeur), front + vec3(0.0, 1.0, -10.0 * grandeur))
}
