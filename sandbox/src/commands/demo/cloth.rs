//! `demo cloth`: a crowd in capes goes round a stand of flags.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::effect::{Cloth, Effects};
use throng::glam::{Quat, Vec3, vec3};
use throng::{Model, PreparedModel, Scene, Spawn};

use super::pictures;
use super::ring::Ring;
use super::shapes::{capsule, lit, rigid};
use crate::commands::dice::Dice;
use crate::commands::{add_model, wardrobe};
use crate::load::built_in;
use crate::run::{Orbit, Stage};

const EFFECTS: &str = include_str!("../../../effects/cloth.toml");
const FLAGS: usize = 5;

pub fn models() -> Result<Vec<Model>> {
    Ok(vec![built_in()?, rigid("pole", [(capsule([Vec3::ZERO, Vec3::Y * 4.6], 0.04), lit(Vec3::splat(0.6)))])?])
}

pub fn build(scene: &mut Scene, models: &[PreparedModel]) -> Result<Stage> {
    let (effects, dice, mut weave) = (Effects::from_toml(EFFECTS)?, &mut Dice(9), lit(Vec3::ONE));
    (weave.metallic, weave.roughness) = (0.0, 0.85);
    (scene.physics, scene.environment.shadow_distance_m) = (effects.physics.clone(), Some(40.0));

    let poles = (0..FLAGS).map(|at| Spawn::at(Quat::from_rotation_y(at as f32 * TAU / FLAGS as f32) * Vec3::Z * 3.5));
    add_model(scene, &models[1], poles.clone())?;
    let flag = scene.add_cloth(&Cloth::new(effects.cloth("flag")?, weave.clone(), Some(pictures::banner()), None)?)?;
    scene.spawn_many(flag, poles.map(|spawn| spawn.tinted(wardrobe::clothes(dice))))?;

    let ring = Ring::new(scene, &models[0], 5.5, &[1.3, 1.3, 3.2, 1.3, 3.2], 2.2)?;
    let cape = scene.add_cloth(&Cloth::new(effects.cloth("cape")?, weave, None, Some(models[0].model()))?)?;
    for wearer in ring.characters() {
        let worn = scene.spawn(cape, Spawn::at(Vec3::ZERO).tinted(wardrobe::clothes(dice)))?;
        scene.wear(worn, wearer)?;
    }
    Ok(Stage::new(Orbit::new(vec3(-3.0, 2.6, 13.0), vec3(1.0, 1.7, 3.0)), ring))
}
