//! `view`: one model, framed and lit.

use anyhow::Result;
use throng::glam::{Vec3, vec3};
use throng::{DeviceInfo, Play, PreparedModel, Scene, Spawn, Transform};

use super::{HUMAN_SIZE_M, floor};
use crate::cli::ViewArgs;
use crate::extent::Extent;
use crate::load::{Loads, clip_or_first};
use crate::run::{Orbit, Show};

impl Show for ViewArgs {
    fn load(&self) -> Loads {
        Loads::start(std::slice::from_ref(&self.file), &self.files)
    }

    /// The model is scaled to the stage, so one camera and one light suit a millimetre and a kilometre.
    fn build(&self, scene: &mut Scene, models: &[PreparedModel], _: &DeviceInfo) -> Result<Orbit> {
        let model = models[0].model();
        let clip = clip_or_first(model, self.clip.as_deref())?;
        let extent = Extent::of_model(model, clip, 12);
        let scale = HUMAN_SIZE_M / extent.size().max_element();
        // A hair above the floor, which a flat model would otherwise fight with.
        let spawn = Spawn::new(Transform::at(Vec3::Y * 0.002 - extent.foot() * scale).with_scale(scale));
        let id = scene.add_model(&models[0])?;
        scene.spawn(id, clip.map_or(spawn, |clip| spawn.playing(Play::new(clip))))?;
        scene.environment.ground = Some(floor(2000.0));
        scene.environment.shadow_distance_m = Some(16.0);

        let (size, [width, height]) = (extent.size() * scale, self.draw.size.map(|side| side as f32));
        let (target, field) = (Vec3::Y * size.y / 2.0, (30f32.to_radians().tan() * (width / height).min(1.0)).atan());
        let lying_flat = size.y < 0.1 * size.z.min(size.x);
        let direction = vec3(0.45, if lying_flat { 1.2 } else { 0.3 }, 1.0).normalize();
        Ok(Orbit::new(target + direction * 0.5 * size.length() / field.sin(), target))
    }
}
