//! Draws a pool's particles in one indirect draw, after a counting sort if their order matters.

use glam::UVec2;
use throng_shaders as shaders;
use throng_shaders::layout::{DEPTH_BUCKETS, World, spec};

use super::lighting::Lighting;
use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, RasterState, Sampling};
use crate::gpu_scene::EmitterBuffers;
use crate::passes::counting_sort::SortBins;
use crate::passes::simulate::particles::ParticlePool;

/// What sorting takes. Particles are sorted from the farthest if any of them hide what is behind. If none does but pictures
/// must repeat, any order will do that is the same in every run.
pub(crate) struct ParticleSort {
    pub order: Buffer<u32>,
    buckets: SortBins,
    bins: SortBins,
    /// The particles by bin, in any order within each.
    rough: Buffer<UVec2>,
}

impl ParticleSort {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            order: Buffer::new(device, "particles' order", 0)?,
            buckets: SortBins::new(device, "particles' depth buckets", DEPTH_BUCKETS as usize)?,
            bins: SortBins::new(device, "particles' bins", DEPTH_BUCKETS as usize)?,
            rough: Buffer::new(device, "particles by bin", 0)?,
        })
    }

    pub fn resize(&mut self, pool: &ParticlePool) -> Result<(), GpuError> {
        self.order.resize(pool.live.len())?;
        self.rough.resize(pool.live.len())?;
        Ok(())
    }
}

/// A scene's particles, ready to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Particles<'a> {
    pub pool: &'a ParticlePool,
    pub emitters: &'a EmitterBuffers,
    pub world: &'a Buffer<World>,
    pub sort: Option<&'a ParticleSort>,
}

impl<'a> Particles<'a> {
    /// Lays them over `light`, where they are in front of the G-buffer.
    pub fn draw(self, recorder: &mut Recorder, lighting: Lighting<'a>, light: &'a Image) -> Result<(), GpuError> {
        if let Some(sort) = self.sort {
            self.record_sort(recorder, sort, lighting)?;
        }
        let call = lighting
            .bind(Call::draw(&shaders::SHADE_PARTICLES_DRAW_VERT, &shaders::SHADE_PARTICLES_DRAW_FRAG))
            .specialize(spec::when(self.sort.is_some(), spec::SORTED))
            .state(RasterState::BLENDED)
            .read("view", lighting.view)
            .read("world", self.world)
            .read("emitters", &self.emitters.records)
            .read("particles", &self.pool.live)
            // Unsorted, they have no order, and the pool only fills the binding.
            .read("order", self.sort.map_or(&*self.pool.live, |sort| &sort.order))
            .sample("depth", &lighting.gbuffer.depth, Sampling::EXACT)
            .sample("sprites", &self.emitters.sprite_layers, Sampling::TRILINEAR);
        let mut raster = Raster::continuing(&[light.view()], None);
        raster.draw_indirect(call, &self.pool.counts, 0);
        raster.record(recorder)
    }

    /// `shade/particles/sort.comp` says what each round does.
    fn record_sort(self, recorder: &mut Recorder, sort: &ParticleSort, lighting: Lighting) -> Result<(), GpuError> {
        let by_depth = self.emitters.any_alpha_blended;
        let run_round = |recorder: &mut Recorder, round: u32| {
            Call::compute(&shaders::SHADE_PARTICLES_SORT_COMP)
                .specialize(spec::when(by_depth, spec::SORTED))
                .read("view", lighting.view)
                .read("world", self.world)
                .read("particles", &self.pool.live)
                .read("counts", &self.pool.counts)
                .write("bins", &sort.bins.counts)
                .write("buckets", &sort.buckets.counts)
                .write("rough", &sort.rough)
                .write("order", &sort.order)
                .push(&round)
                .dispatch_indirect(recorder, &self.pool.live_groups, 0)
        };
        recorder.fill(&[&sort.buckets.counts, &sort.bins.counts], 0);
        if by_depth {
            run_round(recorder, 0)?;
            sort.buckets.prefix_sum(recorder)?;
        }
        run_round(recorder, 1)?;
        sort.bins.prefix_sum(recorder)?;
        run_round(recorder, 2)?;
        run_round(recorder, 3)
    }
}
