//! Rigid bodies. In each tick they move, are sorted into a grid, and collide. After the last, their characters are placed.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use throng_shaders as shaders;
use throng_shaders::layout::{BodyNeighbour, BodyParams, BodyProxy, BodyRecord, CellParams};

use super::physics::PhysicsInputs;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Scatter, TickWrites};
use crate::passes::counting_sort::SortBins;
use crate::passes::visibility::cells::Cells;
use crate::scene::Bodies;

pub(crate) struct BodySolver {
    /// Each body as the others see it during a tick.
    proxies: Buffer<BodyProxy>,
    /// The broad phase's grid.
    bins: SortBins,
    /// The bodies, sorted by their bins.
    neighbours: Buffer<BodyNeighbour>,
    scatter: Scatter,
}

fn params_of(bodies: &Bodies) -> BodyParams {
    let count = bodies.records.len() as u32;
    BodyParams {
        count,
        cell_m: 4.0 * bodies.largest_radius_m(),
        grid_side: (2 * count).isqrt().next_power_of_two().max(32),
    }
}

impl BodySolver {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            proxies: Buffer::new(device, "body proxies", 0)?,
            bins: SortBins::new(device, "bodies' grid", 0)?,
            neighbours: Buffer::new(device, "sorted bodies", 0)?,
            scatter: Scatter::new(device)?,
        })
    }

    /// Runs the frame's ticks, each after the `writes` that the host made before it, and places the characters.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        physics: PhysicsInputs,
        records: &Buffer<BodyRecord>,
        writes: &mut TickWrites,
        bodies: &Bodies,
        cells: &Cells,
    ) -> Result<(), GpuError> {
        let params = params_of(bodies);
        self.proxies.resize(records.len())?;
        self.neighbours.resize(records.len())?;
        // One more bin holds the end of the last.
        self.bins.resize(params.grid_side.pow(2) as usize + 1)?;
        let kernel = |shader| {
            physics
                .kernel(shader)
                .specialize(physics.specialization)
                .write("bodies", records)
                .access("bins", &self.bins.counts)
                .access("proxies", &self.proxies)
                .push(&params)
        };
        for tick in physics.ticks.numbers() {
            self.scatter.apply_until(recorder, records, writes, tick)?;
            recorder.fill(&[&self.bins.counts], 0);
            kernel(&shaders::SIMULATE_BODIES_MOVE_COMP).dispatch(recorder, params.count)?;
            self.bins.prefix_sum(recorder)?;
            for shader in [&shaders::SIMULATE_BODIES_SORT_COMP, &shaders::SIMULATE_BODIES_COLLIDE_COMP] {
                kernel(shader).access("neighbours", &self.neighbours).dispatch(recorder, params.count)?;
            }
        }
        self.scatter.apply_until(recorder, records, writes, physics.ticks.end)?;
        physics
            .kernel(&shaders::SIMULATE_BODIES_PUBLISH_COMP)
            .read("bodies", records)
            .write("transforms", &physics.crowd.characters.transforms)
            .read("places", &cells.places)
            .write("stale", &cells.stale)
            .push(&CellParams { argument: params.count, ..cells.params })
            .dispatch(recorder, params.count)
    }
}
