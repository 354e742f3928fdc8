//! Rigid bodies. In each tick they move, are sorted into a grid, and collide. After the last, their characters are placed.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use throng_shaders as shaders;
use throng_shaders::layout::{BodyNeighbour, BodyParams, BodyProxy, BodyRecord, CellParams, RegionChange};

use super::physics::PhysicsInputs;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Scatter, Synced};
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

/// Uploads what the host wrote until so many ticks had run, and gives the impulses that it asked for in regions.
fn apply_changes(
    scatter: &mut Scatter,
    recorder: &mut Recorder,
    records: &Buffer<BodyRecord>,
    synced: &mut Synced,
    tick: u64,
) -> Result<(), GpuError> {
    scatter.apply_until(recorder, records, &mut synced.body_writes, tick)?;
    while let Some((_, change)) = synced.body_changes.pop_front_if(|(due, _)| *due <= tick) {
        let count = records.len() as u32;
        let call = Call::compute(&shaders::SIMULATE_BODIES_PUSH_COMP).write("bodies", records);
        call.push(&RegionChange { count, ..change }).dispatch(recorder, count)?;
    }
    Ok(())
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

    /// Runs the frame's ticks, each after the changes that the host made before it, and places the characters.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        physics: PhysicsInputs,
        records: &Buffer<BodyRecord>,
        synced: &mut Synced,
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
            apply_changes(&mut self.scatter, recorder, records, synced, tick)?;
            recorder.fill(&[&self.bins.counts], 0);
            kernel(&shaders::SIMULATE_BODIES_MOVE_COMP).dispatch(recorder, params.count)?;
            self.bins.prefix_sum(recorder)?;
            for shader in [&shaders::SIMULATE_BODIES_SORT_COMP, &shaders::SIMULATE_BODIES_COLLIDE_COMP] {
                kernel(shader).access("neighbours", &self.neighbours).dispatch(recorder, params.count)?;
            }
        }
        apply_changes(&mut self.scatter, recorder, records, synced, physics.ticks.end)?;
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
