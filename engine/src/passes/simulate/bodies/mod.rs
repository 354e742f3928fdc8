//! Rigid bodies: two dispatches a tick for all of them, and one to place their characters.

#[cfg(test)]
pub(crate) mod reference;

use throng_shaders as shaders;
use throng_shaders::layout::{BodyParams, BodyProxy, BodyRecord, CellParams};

use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::Scatter;
use crate::passes::simulate::physics::PhysicsInputs;
use crate::passes::visibility::cells::Cells;
use crate::scene::Bodies;

pub(crate) struct BodyPass {
    pub records: Buffer<BodyRecord>,
    proxies: Buffer<BodyProxy>,
    lists: Buffer<u32>,
    /// Of its own, since the crowd's is borrowed with the crowd.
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

impl BodyPass {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            records: Buffer::new(device, "bodies", 0)?,
            proxies: Buffer::new(device, "bodies as others see them", 0)?,
            lists: Buffer::new(device, "bodies' grid", 0)?,
            scatter: Scatter::new(device)?,
        })
    }

    /// Runs the frame's ticks, each after the changes that were made before it, and places the characters.
    pub fn advance(
        &mut self,
        recorder: &mut Recorder,
        around: &PhysicsInputs,
        cells: &Cells,
        bodies: &mut Bodies,
    ) -> Result<(), GpuError> {
        let params = params_of(bodies);
        bodies.records.close(around.steps.end);
        crate::gpu_scene::fit(recorder, &mut self.records, bodies.records.len())?;
        self.proxies.resize(self.records.len())?;
        self.lists.resize(params.grid_side.pow(2) as usize)?;
        for tick in around.steps.ticks() {
            self.scatter.catch_up(recorder, &self.records, &mut bodies.records, tick)?;
            recorder.fill(&[&self.lists], 0);
            for kernel in [&shaders::SIMULATE_BODIES_MOVE_COMP, &shaders::SIMULATE_BODIES_COLLIDE_COMP] {
                let call = around.kernel(kernel).specialize(around.specialization).write("bodies", &self.records);
                call.access("lists", &self.lists)
                    .access("proxies", &self.proxies)
                    .push(&params)
                    .dispatch(recorder, params.count)?;
            }
        }
        self.scatter.catch_up(recorder, &self.records, &mut bodies.records, around.steps.end)?;
        around
            .kernel(&shaders::SIMULATE_BODIES_PUBLISH_COMP)
            .read("bodies", &self.records)
            .write("transforms", &around.crowd.characters.transforms)
            .read("places", &cells.places)
            .write("stale", &cells.stale)
            .push(&CellParams { argument: params.count, ..cells.params })
            .dispatch(recorder, params.count)
    }
}
