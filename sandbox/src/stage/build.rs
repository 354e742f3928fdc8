//! Builds a stage from a description.

use anyhow::Result;
use throng::Scene;
use throng::glam::{Vec3Swizzles, vec3};
use throng::navigation::Level;

use super::crowd::{self, Bounds};
use super::environment::{environment, level_radius_m};
use super::orbit::Orbit;
use super::sources::{BuildTarget, Sources};
use super::valley::valley;
use super::{Census, Stage, changes, game, level, script, with_sprite};
use crate::desc::{At, ModelDesc, PERSON, SceneDesc};
use crate::library::Library;
use crate::worlds;

impl Stage {
    /// Fills `scene`, which is empty, with all that `desc` describes.
    pub fn build(scene: Scene, desc: &SceneDesc, library: &Library, target: BuildTarget) -> Result<Self> {
        let mut desc = desc.clone();
        worlds::furnish(&mut desc, target.device)?;
        add_default_models(&mut desc);
        let sources = Sources::load(&desc, library, target)?;

        let mut stage = Self::empty(scene);
        level::add(&mut stage, &sources)?;
        let mut bounds = crowd::add_all(&mut stage, &sources)?;
        let all_graphs_run = desc.crowds.values().all(|crowd| crowd.count != Some(0) || crowd.source.is_some());
        for (name, region) in &desc.regions {
            changes::check(&mut stage.scene, region, all_graphs_run).at(&["regions", name])?;
        }
        let level_bounds = stage.scene.level().map(Level::bounds);
        if let Some([low, high]) = level_bounds {
            (bounds.low, bounds.high) = (low.xz(), high.xz());
        }
        if let Some(census) = Census::new(&stage.timeline, &desc)?.filter(|_| target.is_drawn) {
            stage.controllers.push(Box::new(census));
        }
        game::add(&mut stage, &sources)?;
        stage.add_standing_emitters(&desc, library)?;
        stage.add_standing_lights(&sources)?;
        stage.width_m = (bounds.high - bounds.low).max_element();
        stage.default_orbit =
            bounds.showcase.or(stage.scene.level().map(level::overlook)).unwrap_or_else(|| overlook(&bounds));
        if desc.background.hills {
            let middle = bounds.low.midpoint(bounds.high);
            stage.scene.terrain = Some(valley(middle, level_radius_m(stage.width_m)).at(&["background", "hills"])?);
        }
        if let Some(script) = desc.script {
            let started = script::start(script, &mut stage.scene, library, target.aspect).at(&["script"])?;
            stage.default_orbit = started.orbit;
            stage.controllers.push(started.controller);
        }
        if target.is_drawn {
            stage.hides_ground = stage.is_ground_in_the_way(&desc);
            stage.set_environment(environment(&desc.background, library, stage.width_m)?);
        }
        stage.apply_edits(&desc, &desc, library)?;
        stage.set_camera(&desc.camera)?;
        library.sweep();
        Ok(stage)
    }

    /// Whether the ground would hide the level's own floors.
    fn is_ground_in_the_way(&self, desc: &SceneDesc) -> bool {
        let stands_on_ground = desc.level.as_ref().is_some_and(|level| level.ground_m.is_some())
            || (self.scene.terrain.is_some() && !desc.background.hills);
        !stands_on_ground && self.scene.level().is_some_and(|level| level.bounds()[0].y < 0.01)
    }

    /// Adds the emitters that no crowd carries.
    fn add_standing_emitters(&mut self, desc: &SceneDesc, library: &Library) -> Result<()> {
        for (name, emitter) in desc.standing_emitters() {
            let emitter = with_sprite(emitter, library).at(&["emitters", name])?;
            let id = self.scene.add_emitter(emitter).at(&["emitters", name])?;
            self.emitters.insert(name.clone(), vec![id]);
        }
        Ok(())
    }
}

/// Gives the built-in character to each crowd that names no model.
fn add_default_models(desc: &mut SceneDesc) {
    if desc.crowds.values().any(|crowd| crowd.models.is_empty()) {
        let person = desc.add_model(ModelDesc::of(PERSON));
        for crowd in desc.crowds.values_mut().filter(|crowd| crowd.models.is_empty()) {
            crowd.models.push(person.clone());
        }
    }
}

/// A camera over the heads of the front row. It rises with the crowd's width, up to a width of 60 m.
fn overlook(Bounds { low, high, .. }: &Bounds) -> Orbit {
    let front = vec3(low.midpoint(*high).x, 0.0, high.y);
    let rise = ((high - low).max_element() / 60.0).min(1.0);
    Orbit::new(front + vec3(0.0, 2.0 + 2.6 * rise, 3.8 + 1.2 * rise), front + vec3(0.0, 1.0, -10.0 * rise))
}
