//! A scene that is built from its description and ready to run.

mod build;
mod cart;
mod census;
mod changes;
mod colors;
mod controller;
mod crowd;
mod cues;
mod environment;
mod game;
mod level;
mod lift;
mod lights;
mod looks;
mod marks;
mod orbit;
mod path;
mod roster;
mod script;
mod sources;
mod timeline;
mod tints;
mod valley;

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
pub use census::Census;
pub use controller::{Controller, FrameInput, Pointer};
pub use environment::environment;
pub use orbit::{Orbit, Ray};
use path::CameraPath;
pub use roster::Roster;
pub use sources::BuildTarget;
use throng::effect::Emitter;
use throng::glam::{Vec2, Vec3, vec3};
use throng::{CharacterId, EmitterId, Event, LightId, Model, ModelId, PreparedModel, Scene, SceneError, Spawn};
pub use timeline::Timeline;
use winit::keyboard::KeyCode;

use crate::desc::{At, CameraDesc, SceneDesc};
use crate::extent::Extent;
use crate::library::{Library, PlaceRow};
use crate::output::escaped;
use crate::plot::Figure;

/// The engine's scene, with its camera and the controllers that change it from frame to frame.
pub struct Stage {
    pub scene: Scene,
    pub orbit: Orbit,
    /// Where the camera is if the description does not say.
    default_orbit: Orbit,
    path: Option<CameraPath>,
    pub follows_path: bool,
    pub controllers: Vec<Box<dyn Controller>>,
    /// Those that the controllers have not seen yet.
    events: Vec<Event>,
    pub roster: Roster,
    pub timeline: Timeline,
    /// The longer side of the rectangle around all crowds.
    pub width_m: f32,
    /// The keys of this map and of the next three are the names in the description.
    pub models: BTreeMap<String, ModelId>,
    crowds: BTreeMap<String, looks::Members>,
    emitters: BTreeMap<String, Vec<EmitterId>>,
    lights: BTreeMap<String, Vec<LightId>>,
    pub marks: marks::StageMarks,
    /// Where each copy is of the lights that have `places`.
    light_places: BTreeMap<String, Vec<PlaceRow>>,
    /// Whether any emitter bursts at the markers of a graph.
    pub has_marker_emitters: bool,
    hides_ground: bool,
    /// Set if the memory budget left some characters playing on the spot that should be steered.
    pub lack_of_room: Option<SceneError>,
}

impl Stage {
    pub fn empty(scene: Scene) -> Self {
        let orbit = Orbit::new(vec3(0.0, 1.7, 5.0), Vec3::Y);
        Self {
            scene,
            orbit,
            default_orbit: orbit,
            path: None,
            follows_path: true,
            controllers: Vec::new(),
            events: Vec::new(),
            roster: Roster::default(),
            timeline: Timeline::default(),
            width_m: 0.0,
            models: BTreeMap::new(),
            crowds: BTreeMap::new(),
            emitters: BTreeMap::new(),
            lights: BTreeMap::new(),
            marks: Default::default(),
            light_places: BTreeMap::new(),
            has_marker_emitters: false,
            hides_ground: false,
            lack_of_room: None,
        }
    }

    /// Puts the camera where the description says.
    pub fn set_camera(&mut self, desc: &CameraDesc) -> Result<()> {
        let orbit = path::first_orbit(desc, self.default_orbit).at(&["camera"])?;
        self.path = CameraPath::of(desc).at(&["camera"])?;
        self.orbit = orbit;
        self.follow_path();
        Ok(())
    }

    /// Sets the scene's environment, but for a ground that would hide the level.
    pub fn set_environment(&mut self, environment: throng::Environment) {
        self.scene.environment = environment;
        self.scene.environment.ground.take_if(|_| self.hides_ground);
    }

    /// The number of characters in the crowd of this name.
    pub fn count_of(&self, crowd: &str) -> Option<usize> {
        self.crowds.get(crowd).map(|members| members.characters.len())
    }

    /// Applies what differs in the looks, the marks, the emitters, the lights and the physics of two descriptions with the same structure.
    pub fn apply_edits(&mut self, old: &SceneDesc, new: &SceneDesc, library: &Library) -> Result<()> {
        new.physics.check().at(&["physics"])?;
        self.scene.physics.clone_from(&new.physics);
        self.marks.follow(&mut self.scene, new)?;
        for (name, members) in &self.crowds {
            members.dress(&mut self.scene, Some(&old.crowds[name]), &new.crowds[name]).at(&["crowds", name])?;
        }
        for (name, emitter) in new.emitters.iter().filter(|&(name, emitter)| old.emitters.get(name) != Some(emitter)) {
            let emitter = with_sprite(emitter, library).at(&["emitters", name])?;
            for &id in self.emitters.get(name).into_iter().flatten() {
                self.scene.set_emitter(id, emitter.clone()).at(&["emitters", name])?;
            }
        }
        self.edit_lights(old, new)
    }

    /// Makes `count` particles at once from every copy of the emitter that has this name.
    pub fn burst(&mut self, emitter: &str, count: u32) -> Result<()> {
        for &id in self.emitters.get(emitter).into_iter().flatten() {
            self.scene.burst(id, count)?;
        }
        Ok(())
    }

    /// Runs the controllers, and moves the clock on `by` one frame. `held` has the keys that are down.
    pub fn advance(&mut self, by: Duration, held: &HashSet<KeyCode>) -> Result<()> {
        let _span = tracing::trace_span!("update").entered();
        self.timeline.run(&mut self.scene)?;
        if self.reads_back() {
            self.events.extend(self.scene.take_events().list);
        }
        let (time, events) = (self.scene.time() + by, std::mem::take(&mut self.events));
        for controller in &mut self.controllers {
            let input = FrameInput { time, step_s: by.as_secs_f32(), held, events: &events, orbit: &mut self.orbit };
            controller.update(&mut self.scene, input)?;
        }
        self.scene.advance(by);
        self.follow_path();
        Ok(())
    }

    /// Whether any controller acts on events or other read-back results.
    pub fn reads_back(&self) -> bool {
        self.controllers.iter().any(|controller| controller.reads_back())
    }

    /// The events that have arrived. The controllers get them too, in their next update.
    pub fn take_events(&mut self) -> Vec<Event> {
        let events = self.scene.take_events().list;
        if self.reads_back() {
            self.events.extend_from_slice(&events);
        }
        events
    }

    /// Advances from the frame before to frame number `frame` of a run without a window.
    pub fn advance_to(&mut self, frame: u32) -> Result<()> {
        self.advance(time_of(frame) - time_of(frame.saturating_sub(1)), &HashSet::new())
    }

    /// Advances from one time of a run without a window to a later one.
    ///
    /// It stops at each sixtieth of a second between them, so that what happens does not depend on the frame rate.
    pub fn advance_between(&mut self, mut from: Duration, to: Duration) -> Result<()> {
        let ticks = ((from.as_secs_f64() * 60.0) as u32..).map(time_of).skip_while(move |&tick| tick <= from);
        for stop in ticks.take_while(|&tick| tick < to).chain([to]) {
            self.advance(stop - std::mem::replace(&mut from, stop), &HashSet::new())?;
        }
        Ok(())
    }

    /// When the camera's path ends, if it has one.
    pub fn path_end_s(&self) -> Option<f32> {
        self.path.as_ref().map(|path| path.end_s)
    }

    fn follow_path(&mut self) {
        if self.follows_path {
            self.look_from_path(self.scene.time().as_secs_f32());
        }
    }

    /// Puts the camera where its path, if it has one, is at that time.
    pub fn look_from_path(&mut self, time_s: f32) {
        if let Some(path) = &self.path {
            path.place(&mut self.orbit, time_s);
        }
    }

    /// Moves the camera to where it sees its own view from outside, and returns it as it was.
    pub fn step_back(&mut self) -> throng::Camera {
        let camera = self.orbit.camera();
        self.orbit.orbit(Vec2::new(0.0, 0.6), 3.0);
        self.follows_path = false;
        camera
    }

    /// Whether a controller moves the camera, which the user's own moves must then not overrule.
    pub fn is_camera_controlled(&self) -> bool {
        self.controllers.iter().any(|controller| controller.leads_camera())
    }

    pub fn warning(&self) -> Option<String> {
        self.lack_of_room.as_ref().map(|error| {
            format!("{error}; the rest play on the spot unless you raise --memory-budget or --device-memory")
        })
    }

    /// What the controllers draw over the picture.
    pub fn figures(&self) -> impl Iterator<Item = &dyn Figure> {
        self.controllers.iter().filter_map(|controller| controller.figure())
    }

    pub fn status(&self) -> Option<String> {
        self.controllers
            .iter()
            .filter_map(|controller| controller.status())
            .reduce(|all, next| format!("{all} | {next}"))
    }

    /// A model's name in the description, or else its own.
    pub fn name_of(&self, model: ModelId) -> String {
        let own = || self.scene.model(model).map_or("", |prepared| prepared.model().name());
        escaped(self.models.iter().find(|(_, id)| **id == model).map_or_else(own, |(name, _)| name))
    }
}

/// Frame k is at k/60 s, with no rounding that adds up.
pub fn time_of(frame: u32) -> Duration {
    Duration::from_secs(frame.into()) / 60
}

/// A copy of `emitter` in which the sprite that it names is loaded.
fn with_sprite(emitter: &Emitter, library: &Library) -> Result<Emitter> {
    let file = emitter.sprite.as_ref().and_then(|sprite| sprite.name());
    let mut emitter = emitter.clone();
    emitter.sprite = file.map(|path| library.sprite(path)).transpose().at(&["sprite"])?;
    Ok(emitter)
}

/// The scale that makes the longest side of `extent` 1.8 m.
pub fn human_scale(model: &Model, extent: Extent) -> Result<f32> {
    let size = extent.longest_side();
    ensure!((1e-11..1e11).contains(&size), "{} is {size:e} units across; export it in metres", escaped(model.name()));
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

/// Spawns characters. A value that the scene refuses came from the model, so the error names the model.
pub fn spawn(scene: &mut Scene, model: ModelId, spawns: impl IntoIterator<Item = Spawn>) -> Result<Vec<CharacterId>> {
    let name = escaped(scene.model(model)?.model().name());
    scene.spawn_many(model, spawns).map_err(|error| match error {
        SceneError::Invalid { .. } => anyhow!("{name} cannot be placed: {error}"),
        error => error.into(),
    })
}
