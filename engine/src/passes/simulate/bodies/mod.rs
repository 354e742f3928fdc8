//! Rigid bodies: two dispatches a tick for all of them, and one to place their characters.

#[cfg(any(test, feature = "selftest"))]
pub(crate) mod reference;

use throng_shaders as shaders;
use throng_shaders::layout::{BodyParams, BodyProxy, BodyRecord, CellParams};

use super::physics::PhysicsInputs;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Scatter, TickWrites};
use crate::passes::visibility::cells::Cells;
use crate::scene::Bodies;

pub(crate) struct BodySolver {
    /// Each body as the others see it during a tick.
    proxies: Buffer<BodyProxy>,
    /// The first body of each square of the broad phase's grid.
    lists: Buffer<u32>,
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
            lists: Buffer::new(device, "bodies' grid", 0)?,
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
        self.lists.resize(params.grid_side.pow(2) as usize)?;
        for tick in physics.ticks.numbers() {
            self.scatter.apply_until(recorder, records, writes, tick)?;
            recorder.fill(&[&self.lists], 0);
            for kernel in [&shaders::SIMULATE_BODIES_MOVE_COMP, &shaders::SIMULATE_BODIES_COLLIDE_COMP] {
                physics
                    .kernel(kernel)
                    .specialize(physics.specialization)
                    .write("bodies", records)
                    .access("lists", &self.lists)
                    .access("proxies", &self.proxies)
                    .push(&params)
                    .dispatch(recorder, params.count)?;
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
