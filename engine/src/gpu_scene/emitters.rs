//! The emitters and their sprites on the device.

use ash::vk;
use throng_shaders::layout::{Attachment, EmitterRecord, Particle, SPRITE_PX};

use super::emission::Schedule;
use super::{Emissions, PhysicsTicks, Scatter};
use crate::effect::Sprite;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError, Image, ImageDesc, Shape};
use crate::scene::Emitters;

pub(crate) struct EmitterBuffers {
    /// What the settings let the particle pool grow to.
    pub max_particles: u32,
    /// The same, as far as the memory budget went when the pool was made.
    pub pool_limit: u32,
    pub records: Buffer<EmitterRecord>,
    /// The joint that each emitter is on.
    pub joint_queries: Buffer<Attachment>,
    /// A layer for each of `sprites`.
    pub sprite_layers: Image,
    /// Whether any emitter's particles hide what is behind them, so that they must be drawn from the farthest.
    pub any_alpha_blended: bool,
    sprites: Vec<Sprite>,
    pub schedule: Schedule,
}

impl EmitterBuffers {
    pub(super) fn new(recorder: &mut Recorder, max_particles: u32) -> Result<Self, GpuError> {
        let device = recorder.device;
        Ok(Self {
            max_particles,
            pool_limit: max_particles.min((device.max_pool_bytes() / size_of::<Particle>() as u64) as u32),
            records: Buffer::new(device, "emitters", 0)?,
            joint_queries: Buffer::new(device, "emitters' joint queries", 0)?,
            sprite_layers: upload_sprites(recorder, &[])?,
            any_alpha_blended: false,
            sprites: Vec::new(),
            schedule: Schedule::default(),
        })
    }

    /// Uploads the emitters that have changed, and returns what they all spawn in these ticks.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        emitters: &mut Emitters,
        ticks: PhysicsTicks,
        has_depth: bool,
    ) -> Result<Emissions, GpuError> {
        let most = emitters.sources.len().next_power_of_two();
        scatter.upload(recorder, &mut self.records, &mut emitters.records, most)?;
        scatter.upload(recorder, &mut self.joint_queries, &mut emitters.joint_queries, most)?;
        if self.sprites != emitters.sprites {
            self.sprite_layers = upload_sprites(recorder, &emitters.sprites)?;
            self.sprites = emitters.sprites.clone();
        }
        self.any_alpha_blended = emitters.iter().any(|source| !source.emitter.additive);
        Ok(self.schedule.advance(emitters, ticks, self.pool_limit, has_depth))
    }
}

fn upload_sprites(recorder: &mut Recorder, sprites: &[Sprite]) -> Result<Image, GpuError> {
    let side = if sprites.is_empty() { 1 } else { SPRITE_PX };
    let shape = Shape::Array(sprites.len().max(1) as u32);
    let desc = ImageDesc { shape, ..ImageDesc::texture([side; 2], vk::Format::R8G8B8A8_SRGB, side.ilog2() + 1) };
    let image = Image::new(recorder.device, "sprites", desc)?;
    if !sprites.is_empty() {
        for mip in 0..desc.mips {
            let layers: Vec<_> = sprites.iter().map(|sprite| &sprite.levels()[mip as usize].rgba[..]).collect();
            recorder.upload_rows(&image, mip, 0..side >> mip, &layers.concat())?;
        }
    }
    Ok(image)
}
