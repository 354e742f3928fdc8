//! `view`: one model, framed and lit.

use anyhow::Result;
use throng::glam::{BVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use throng::model::ClipId;
use throng::{Camera, DeviceInfo, Play, PreparedModel, Scene, Spawn, Transform};

use super::{add_model, human_scale, scale_lights, studio};
use crate::cli::ViewArgs;
use crate::extent::Extent;
use crate::load::{Loads, clip_or_first, import};
use crate::run::{Orbit, Show, Stage};

/// A clip that travels is framed from its start until it is this many times the model's size.
const WIDEST_STAGE: f32 = 2.5;
/// A clip that was retargeted or cleaned is framed whole. It may be long, so it is looked at this often.
const MOTION_STEPS: u8 = 120;
/// The share of the picture that the stage's box fills.
const FILL: f32 = 0.92;

/// From the front and a little aside, as near as shows all of a box of `size` that stands on the origin.
fn frame(size: Vec3, aspect: f32) -> Orbit {
    let lying_flat = size.y < 0.1 * size.z.min(size.x);
    let (target, back) = (Vec3::Y * size.y / 2.0, vec3(0.45, if lying_flat { 1.2 } else { 0.3 }, 1.0).normalize());
    let camera = Camera::looking_at(back, Vec3::ZERO);
    let slopes = Vec2::new(aspect, 1.0) * (camera.fov_y_rad / 2.0).tan() * FILL;
    let needed = |corner: u8| {
        let side = Vec3::select(BVec3::from([1, 2, 4].map(|bit| corner & bit == 0)), size, -size);
        let corner = camera.rotation.inverse() * side / 2.0;
        corner.z + (corner.xy().abs() / slopes).max_element()
    };
    Orbit::new(target + back * (0..8).map(needed).fold(0.0, f32::max), target)
}

impl Show for ViewArgs {
    fn load(&self) -> Loads {
        if !self.motion.any() {
            return Loads::start(std::slice::from_ref(&self.file), &self.files);
        }
        let (file, clip, motion, files) =
            (self.file.clone(), self.clip.clone(), self.motion.clone(), self.files.clone());
        Loads::make(move || Ok(vec![motion.apply(&import(&file, &files)?, clip.as_deref(), &files)?]))
    }

    /// The model is scaled to the stage, so one camera and one light suit a millimetre and a kilometre.
    fn build(&self, scene: &mut Scene, models: &[PreparedModel], _: &DeviceInfo) -> Result<Stage> {
        let model = models[0].model();
        let made = self.motion.any().then(|| ClipId::new(model.clips().len() - 1));
        let clip = if made.is_some() { made } else { clip_or_first(model, self.clip.as_deref())? };
        let moments =
            if made.is_some() { Extent::in_steps(model, clip, MOTION_STEPS) } else { Extent::through(model, clip) };
        let (typical, whole) = (Extent::typical(&moments), moments.iter().copied().fold(moments[0], Extent::with));
        let widen = |stage: Extent, &next| {
            Some(stage.with(next))
                .filter(|wider| made.is_some() || wider.longest_side() <= WIDEST_STAGE * typical.longest_side())
        };
        let mut stage = moments.iter().fold(moments[0], |stage, next| widen(stage, next).unwrap_or(stage));
        // A captured clip stands where the rest pose does, even if a hand or a prop dips below that.
        let standing = Extent::of_pose(model, &model.rest_pose()).filter(|_| self.motion.is_retargeted());
        stage.low.y = standing.unwrap_or(whole).low.y;

        // A hair above the floor, which a flat model would otherwise fight with.
        let scale = human_scale(model, typical)?;
        let spawn = Spawn::new(Transform::at(Vec3::Y * 0.002 - stage.foot() * scale).with_scale(scale));
        let character = add_model(scene, &models[0], [clip.map_or(spawn, |clip| spawn.playing(Play::new(clip)))])?[0];
        scale_lights(scene, character, scale)?;
        studio(&mut scene.environment)?;
        Ok(Stage::still(frame(stage.size() * scale, self.draw.aspect())))
    }
}
