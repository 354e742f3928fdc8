//! A scene that is built from its description and ready to run.

mod build;
mod crowd;
mod director;
mod orbit;
mod path;
mod script;
mod surroundings;
mod valley;
mod wardrobe;

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
pub use build::Venue;
pub use director::{Cue, Director};
pub use orbit::{Orbit, Ray};
use path::CameraPath;
pub use surroundings::environment;
use throng::effect::Emitter;
use throng::{CharacterId, EmitterId, LightId, Model, ModelId, PreparedModel, Scene, SceneError, Spawn};
use winit::keyboard::KeyCode;

use crate::desc::{At, CameraDesc, SceneDesc};
use crate::extent::Extent;
use crate::library::Library;
use crate::output::plain;

pub struct Stage {
    pub scene: Scene,
    pub orbit: Orbit,
    /// Where the camera is if the description does not say.
    usual: Orbit,
    path: Option<CameraPath>,
    pub follows_path: bool,
    pub directors: Vec<Box<dyn Director>>,
    /// Across all crowds.
    pub width_m: f32,
    /// These four are by their names in the description.
    pub models: BTreeMap<String, ModelId>,
    pub counts: BTreeMap<String, usize>,
    emitters: BTreeMap<String, Vec<EmitterId>>,
    lights: BTreeMap<String, Vec<LightId>>,
    /// Why some characters play on the spot that should not.
    pub lack_of_room: Option<SceneError>,
}

impl Stage {
    pub fn empty(scene: Scene) -> Self {
        let (path, directors, models, counts, emitters, lights, lack_of_room) = Default::default();
        let orbit = Orbit::new(throng::glam::vec3(0.0, 1.7, 5.0), throng::glam::Vec3::Y);
        Self {
            scene,
            orbit,
            usual: orbit,
            path,
            follows_path: true,
            directors,
            width_m: 0.0,
            models,
            counts,
            emitters,
            lights,
            lack_of_room,
        }
    }

    /// Puts the camera where the description says.
    pub fn set_camera(&mut self, desc: &CameraDesc) -> Result<()> {
        (self.orbit, self.path) =
            (path::opening(desc, self.usual).at(&["camera"])?, CameraPath::of(desc).at(&["camera"])?);
        self.follow_path();
        Ok(())
    }

    /// Changes the emitters, the lights and the physics from those of `old`, which has the same cast.
    pub fn retune(&mut self, old: &SceneDesc, new: &SceneDesc, library: &Library) -> Result<()> {
        new.physics.check().at(&["physics"])?;
        self.scene.physics.clone_from(&new.physics);
        for (name, emitter) in new.emitters.iter().filter(|&(name, emitter)| old.emitters.get(name) != Some(emitter)) {
            let (emitter, mut ids) =
                (loaded(emitter, library).at(&["emitters", name])?, self.emitters.get(name).into_iter().flatten());
            ids.try_for_each(|&id| self.scene.set_emitter(id, emitter.clone())).at(&["emitters", name])?;
        }
        for (name, light) in new.lights.iter().filter(|&(name, light)| old.lights.get(name) != Some(light)) {
            let mut ids = self.lights.get(name).into_iter().flatten();
            ids.try_for_each(|&id| self.scene.set_light(id, light.light())).at(&["lights", name])?;
        }
        Ok(())
    }

    pub fn burst(&mut self, emitter: &str, count: u32) -> Result<()> {
        Ok(self.emitters.get(emitter).into_iter().flatten().try_for_each(|&id| self.scene.burst(id, count))?)
    }

    /// Brings the scene to its next frame.
    pub fn advance(&mut self, by: Duration, held: &HashSet<KeyCode>) -> Result<()> {
        let _span = tracing::trace_span!("update").entered();
        for director in &mut self.directors {
            let cue = Cue { time: self.scene.time() + by, step_s: by.as_secs_f32(), held, orbit: &mut self.orbit };
            director.direct(&mut self.scene, cue)?;
        }
        self.scene.advance(by);
        self.follow_path();
        Ok(())
    }

    /// The same to frame number `frame` of a run without a window.
    pub fn advance_to(&mut self, frame: u32) -> Result<()> {
        self.advance(time_of(frame) - time_of(frame.saturating_sub(1)), &HashSet::new())
    }

    fn follow_path(&mut self) {
        if self.follows_path {
            self.look_from_path(self.scene.time().as_secs_f32());
        }
    }

    /// Puts the camera where its path, if it has one, is at that time.
    pub fn look_from_path(&mut self, time_s: f32) {
        self.path.iter().for_each(|path| path.place(&mut self.orbit, time_s));
    }

    /// Moves the camera to where it sees its own view from outside, and returns it as it was.
    pub fn step_back(&mut self) -> throng::Camera {
        let camera = self.orbit.camera();
        self.orbit.orbit(throng::glam::Vec2::new(0.0, 0.6), 3.0);
        self.follows_path = false;
        camera
    }

    pub fn warning(&self) -> Option<String> {
        self.lack_of_room
            .as_ref()
            .map(|error| format!("{error}; the rest play on the spot unless you raise --memory-budget"))
    }

    pub fn status(&self) -> Option<String> {
        self.directors.iter().find_map(|director| director.status())
    }

    /// A model's name in the description, or else its own.
    pub fn name_of(&self, model: ModelId) -> String {
        let own = || self.scene.model(model).map_or("", |prepared| prepared.model().name());
        plain(self.models.iter().find(|(_, id)| **id == model).map_or_else(own, |(name, _)| name))
    }
}

/// Frame k is at k/60 s, with no rounding that adds up.
pub fn time_of(frame: u32) -> Duration {
    Duration::from_secs(frame.into()) / 60
}

/// With the sprite that it names.
fn loaded(emitter: &Emitter, library: &Library) -> Result<Emitter> {
    let (mut emitter, file) = (emitter.clone(), emitter.sprite.as_ref().and_then(|sprite| sprite.name()));
    emitter.sprite = file.map(|path| library.sprite(path)).transpose().at(&["sprite"])?;
    Ok(emitter)
}

/// The scale that makes the longest side of `extent` 1.8 m.
pub fn human_scale(model: &Model, extent: Extent) -> Result<f32> {
    let size = extent.longest_side();
    ensure!((1e-11..1e11).contains(&size), "{} is {size:e} units across; export it in metres", plain(model.name()));
    Ok(1.8 / size)
}

/// Adds a model with its characters.
pub fn add_model(
    scene: &mut Scene,
    prepared: &PreparedModel,
    spawns: impl IntoIterator<Item = Spawn>,
) -> Result<Vec<CharacterId>> {
    let model = scene.add_model(prepared)?;
    spawn(scene, model, spawns)
}

/// A value that the scene refuses came from the model, so the error names that.
fn spawn(scene: &mut Scene, model: ModelId, spawns: impl IntoIterator<Item = Spawn>) -> Result<Vec<CharacterId>> {
    let name = plain(scene.model(model)?.model().name());
    scene.spawn_many(model, spawns).map_err(|error| match error {
        SceneError::Invalid { .. } => anyhow!("{name} cannot be placed: {error}"),
        error => error.into(),
    })
}
