//! `demo retarget`: one clip on the built-in character and on figures of other proportions.

use std::path::Path;

use anyhow::{Context, Result};
use throng::glam::{Quat, Vec3, vec2, vec3};
use throng::model::ClipId;
use throng::motion::JointMap;
use throng::{Model, Play, PreparedModel, Scene, Spawn, Transform};

use super::figure::Figure;
use super::{add_one, facing};
use crate::cli::FileArgs;
use crate::load::{built_in, clip_or_first, import};
use crate::output::plain;
use crate::run::Stage;

const FIGURES: [Figure; 3] = [
    Figure { name: "toddler", leg: 0.36, trunk: 0.32, arm: 0.34, girth: 0.11, limb: 0.045, head: 0.17 },
    Figure { name: "strider", leg: 1.35, trunk: 0.55, arm: 0.85, girth: 0.11, limb: 0.042, head: 0.11 },
    Figure { name: "brute", leg: 0.6, trunk: 0.75, arm: 0.95, girth: 0.27, limb: 0.09, head: 0.12 },
];
const TINTS: [Vec3; 4] = [vec3(0.8, 0.8, 0.8), vec3(0.8, 0.05, 0.05), vec3(0.05, 0.6, 0.05), vec3(0.05, 0.1, 0.8)];
const SPACING_M: f32 = 1.5;

/// Each with the motion as its last clip.
pub fn models(motion: Option<&Path>, clip: Option<&str>, files: &FileArgs) -> Result<Vec<Model>> {
    let hero = built_in()?;
    let source = motion.map_or_else(|| Ok(hero.clone()), |path| import(path, files))?;
    let clip = clip_or_first(&source, clip.or(motion.is_none().then_some("Run")))?;
    let clip = clip.with_context(|| format!("{} has no clip", plain(source.name())))?;
    let perform = |target: &Model| -> Result<Model> {
        let mut motion = JointMap::guess(&source, target).retarget(clip)?;
        motion.keep_in_place();
        Ok(target.with_clip(motion.to_clip())?.0)
    };
    let first = if motion.is_some() { perform(&hero)? } else { hero.with_clip(hero.clips()[clip.index()].clone())?.0 };
    [Ok(first)].into_iter().chain(FIGURES.iter().map(|figure| perform(&figure.model()?))).collect()
}

pub fn build(scene: &mut Scene, models: &[PreparedModel], aspect: f32) -> Result<Stage> {
    for (index, (model, tint)) in models.iter().zip(TINTS).enumerate() {
        let transform = Transform::at(Vec3::X * SPACING_M * index as f32).with_rotation(Quat::from_rotation_y(0.9));
        let play = Play::new(ClipId::new(model.model().clips().len() - 1));
        add_one(scene, model, Spawn::new(transform).tinted(tint).playing(play))?;
    }
    let width_m = SPACING_M * models.len() as f32;
    Ok(Stage::still(facing(vec3((width_m - SPACING_M) / 2.0, 1.15, 0.0), vec2(width_m + 1.0, 3.2), 0.15, aspect)))
}
