//! `demo particles`: a camp fire on a wet evening, with people running round it.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::effect::{Effects, Sprite};
use throng::glam::{Quat, Vec3, vec3};
use throng::{Anchor, Atmosphere, Fog, Light, Model, Play, PreparedModel, Scene, Spawn};

use super::ring::Ring;
use super::shapes::{capsule, lit, rigid};
use super::{add_one, pictures};
use crate::commands::floor;
use crate::load::built_in;
use crate::run::{Orbit, Stage};

const EFFECTS: &str = include_str!("../../../effects/particles.toml");

pub fn models() -> Result<Vec<Model>> {
    let log = |at: u32| {
        let foot = Quat::from_rotation_y(at as f32 * TAU / 7.0) * Vec3::X;
        (capsule([foot * 0.75, foot * 0.1 + Vec3::Y * 0.5], 0.08), lit(vec3(0.08, 0.05, 0.03)))
    };
    let sparks = Effects::from_toml(EFFECTS)?.emitter("sparks")?.position;
    let post = (capsule([sparks.with_y(0.0), sparks - Vec3::Y * 0.2], 0.07), lit(Vec3::splat(0.15)));
    Ok(vec![built_in()?, rigid("camp", (0..7).map(log).chain([post]))?])
}

fn dusk(scene: &mut Scene) -> Result<()> {
    let environment = &mut scene.environment;
    environment.set_atmosphere(&Atmosphere::new(vec3(0.8, -0.02, -0.4)))?;
    (environment.ground, environment.fog) = (Some(floor(2000.0)), Some(Fog::new(300.0)));
    environment.shadow_distance_m = None;
    Ok(scene.add_light(Light::point(Vec3::Y * 1.1, 22.0).colored(vec3(1.0, 0.45, 0.14)).with_range(14.0)).map(drop)?)
}

pub fn build(scene: &mut Scene, models: &[PreparedModel]) -> Result<Stage> {
    dusk(scene)?;
    add_one(scene, &models[1], Spawn::at(Vec3::ZERO))?;
    let ring = Ring::new(scene, &models[0], 5.0, &[3.2, 4.5], 5.0)?;
    let waving = Spawn::at(vec3(2.6, 0.0, 1.0)).playing(Play::new(models[0].model().clip("Wave")?));
    let waving = add_one(scene, &models[0], waving.tinted(vec3(0.05, 0.1, 0.3)))?;

    let Effects { physics, emitters, .. } = Effects::from_toml(EFFECTS)?;
    let (puff, flame, model) =
        (Sprite::new(&pictures::puff())?, Sprite::new(&pictures::flame())?, scene.model_of(ring.characters()[0])?);
    scene.physics = physics;
    for (name, mut emitter) in emitters {
        match name.as_str() {
            "fire" => (emitter.sprite, emitter.frames) = (Some(flame.clone()), pictures::FLAME_FRAMES),
            "smoke" | "dust" => emitter.sprite = Some(puff.clone()),
            _ => (),
        }
        let anchor = match name.as_str() {
            "dust" => Anchor::Marker { model, name: "step".into(), joint: None, range_m: 50.0 },
            "aura" => Anchor::Character(waving),
            _ => Anchor::World,
        };
        scene.add_emitter_on(emitter, anchor)?;
    }
    Ok(Stage::new(Orbit::new(vec3(0.5, 3.2, 10.0), Vec3::Y * 1.5), ring))
}
