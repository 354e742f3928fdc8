//! Sorts the particles if any of them hide what is behind or pictures must repeat, and draws them all at once.

use ash::vk;
use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{DEPTH_BUCKETS, SORT_GRID_BITS, SPRITE_PX, World, spec};

use super::Particles;
use crate::effect::Sprite;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Blend, Buffer, Device, GpuError, Image, ImageDesc, RasterState, Sampling, Shape};
use crate::passes::shade::lighting::Lighting;

// The cells' prefix sum serves here too.
const _: () = assert!(DEPTH_BUCKETS == 1 << (2 * SORT_GRID_BITS));

pub(crate) struct Sorting {
    /// From the farthest.
    pub order: Buffer<u32>,
    /// Whether any of them hide what is behind. If none does, any order will do that is the same in every run.
    pub(super) by_depth: bool,
    buckets: Buffer<u32>,
    bins: Buffer<u32>,
    rough: Buffer<UVec2>,
}

impl Sorting {
    pub(super) fn new(device: &Device, capacity: usize) -> Result<Self, GpuError> {
        Ok(Self {
            order: Buffer::new(device, "particles' order", capacity)?,
            buckets: Buffer::new(device, "particles' depth buckets", DEPTH_BUCKETS as usize)?,
            bins: Buffer::new(device, "particles' bins", DEPTH_BUCKETS as usize)?,
            rough: Buffer::new(device, "particles by bin", capacity)?,
            by_depth: true,
        })
    }

    pub(super) fn resize(&mut self, capacity: usize) -> Result<(), GpuError> {
        self.order.resize(capacity)?;
        self.rough.resize(capacity).map(drop)
    }
}

/// A layer for each.
pub(super) fn upload_sprites(recorder: &mut Recorder, sprites: &[Sprite]) -> Result<Image, GpuError> {
    let (side, shape) = (if sprites.is_empty() { 1 } else { SPRITE_PX }, Shape::Array(sprites.len().max(1) as u32));
    let desc = ImageDesc { shape, ..ImageDesc::texture([side; 2], vk::Format::R8G8B8A8_SRGB, side.ilog2() + 1) };
    let image = Image::new(recorder.device, "sprites", desc)?;
    for mip in (0..desc.mips).filter(|_| !sprites.is_empty()) {
        let layers: Vec<_> = sprites.iter().map(|sprite| &sprite.levels()[mip as usize].rgba[..]).collect();
        recorder.upload_rows(&image, mip, 0..side >> mip, &layers.concat())?;
    }
    Ok(image)
}

impl Particles {
    pub fn sort(&self, recorder: &mut Recorder, lighting: &Lighting, world: &Buffer<World>) -> Result<(), GpuError> {
        let Some(sorting) = &self.sorting else { return Ok(()) };
        let sum_up = |recorder: &mut Recorder, counts: &Buffer<u32>| {
            Call::compute(&shaders::VISIBILITY_CELLS_SCAN_COMP).write("squares", counts).dispatch(recorder, 1)
        };
        let run_round = |recorder: &mut Recorder, round: u32| {
            Call::compute(&shaders::SHADE_PARTICLES_SORT_COMP)
                .specialize(spec::when(sorting.by_depth, spec::SORTED))
                .write("bins", &sorting.bins)
                .read("view", lighting.view)
                .read("world", world)
                .read("particles", &self.live)
                .read("counts", &self.counts)
                .write("buckets", &sorting.buckets)
                .write("rough", &sorting.rough)
                .write("order", &sorting.order)
                .push(&round)
                .dispatch_indirect(recorder, &self.live_groups, 0)
        };
        recorder.fill(&[&sorting.buckets, &sorting.bins], 0);
        if sorting.by_depth {
            run_round(recorder, 0)?;
            sum_up(recorder, &sorting.buckets)?;
        }
        run_round(recorder, 1)?;
        sum_up(recorder, &sorting.bins)?;
        run_round(recorder, 2)?;
        run_round(recorder, 3)
    }

    /// Lays them over `light`, where they are in front of `depth`.
    pub fn draw<'a>(
        &'a self,
        recorder: &mut Recorder,
        (lighting, world): (&Lighting<'a>, &'a Buffer<World>),
        (light, depth): (&'a Image, &'a Image),
    ) -> Result<(), GpuError> {
        let call = lighting
            .bind(Call::draw(&shaders::SHADE_PARTICLES_DRAW_VERT, &shaders::SHADE_PARTICLES_DRAW_FRAG))
            .specialize(spec::when(self.sorting.is_some(), spec::SORTED))
            .state(RasterState { blend: Blend::Over, ..RasterState::default() })
            .read("view", lighting.view)
            .read("world", world)
            .read("emitters", &self.emitters)
            .read("particles", &self.live)
            .read("order", self.sorting.as_ref().map_or(&*self.live, |sorting| &sorting.order))
            .sample("depth", depth, Sampling::EXACT)
            .sample("sprites", &self.sprites.1, Sampling::TRILINEAR);
        let mut raster = Raster::continuing(&[light.view()], None);
        raster.draw_indirect(call, &self.counts);
        raster.record(recorder)
    }
}
