//! `demo`: one feature of the engine at work. Each demo makes its models, and then builds its scene from them.

mod bodies;
mod cloth;
mod easing;
mod energy;
mod figure;
mod hills;
mod ik;
mod lights;
mod particles;
mod pictures;
mod retarget;
mod ring;
mod shapes;
mod states;
mod torch;

use anyhow::Result;
use throng::glam::{Vec2, Vec3, vec3};
use throng::{Camera, CharacterId, DeviceInfo, PreparedModel, Scene, Spawn};

use super::{add_model, studio};
use crate::cli::{Demo, DemoArgs};
use crate::load::Loads;
use crate::run::{Orbit, Show, Stage};

impl Show for DemoArgs {
    fn load(&self) -> Loads {
        let (name, motion, clip, files) = (self.name, self.motion.clone(), self.clip.clone(), self.files.clone());
        Loads::make(move || match name {
            Demo::States => states::models(),
            Demo::Ik => ik::models(),
            Demo::Lights => lights::models(),
            Demo::Particles => particles::models(),
            Demo::Bodies => bodies::models(),
            Demo::Cloth => cloth::models(),
            Demo::Easing => easing::models(),
            Demo::Retarget => retarget::models(motion.as_deref(), clip.as_deref(), &files),
        })
    }

    fn build(&self, scene: &mut Scene, models: &[PreparedModel], _: &DeviceInfo) -> Result<Stage> {
        if !matches!(self.name, Demo::Lights | Demo::Particles) {
            studio(&mut scene.environment)?;
        }
        match self.name {
            Demo::States => states::build(scene, models),
            Demo::Lights => lights::build(scene, models),
            Demo::Particles => particles::build(scene, models),
            Demo::Bodies => bodies::build(scene, models),
            Demo::Cloth => cloth::build(scene, models),
            Demo::Ik => ik::build(scene, models, self.draw.aspect()),
            Demo::Easing => easing::build(scene, models, self.draw.aspect()),
            Demo::Retarget => retarget::build(scene, models, self.draw.aspect()),
        }
    }
}

/// Adds a model with its one character.
fn add_one(scene: &mut Scene, model: &PreparedModel, spawn: Spawn) -> Result<CharacterId> {
    Ok(add_model(scene, model, [spawn])?[0])
}

/// Looks from +Z, and down at a slope, at an upright rectangle of `size` around `middle`.
fn facing(middle: Vec3, size: Vec2, slope: f32, aspect: f32) -> Orbit {
    let spread = 2.0 * (Camera::looking_at(Vec3::Z, Vec3::ZERO).fov_y_rad / 2.0).tan();
    Orbit::new(middle + vec3(0.0, slope, 1.0) * size.y.max(size.x / aspect) / spread, middle)
}
