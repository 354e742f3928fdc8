//! Rigid bodies: two dispatches a tick for all of them, and one to place their characters.

#[cfg(test)]
pub(crate) mod twin;

use throng_shaders as shaders;
use throng_shaders::layout::{Ball, BodyParams, BodyRecord, CellParams};

use super::cells::Cells;
use super::physics::Surroundings;
use crate::frame::Frame;
use crate::gpu::{Buffer, Device, GpuError};
use crate::mirror::Scatter;
use crate::scene::Bodies;

pub(crate) struct BodyPass {
    pub records: Buffer<BodyRecord>,
    balls: Buffer<Ball>,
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
            balls: Buffer::new(device, "bodies as others see them", 0)?,
            lists: Buffer::new(device, "bodies' grid", 0)?,
            scatter: Scatter::new(device)?,
        })
    }

    /// Runs the frame's ticks, each after the changes that were made before it, and places the characters.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        around: &Surroundings,
        cells: &Cells,
        bodies: &mut Bodies,
    ) -> Result<(), GpuError> {
        let params = params_of(bodies);
        bodies.records.close(around.steps.end);
        crate::mirror::fit(frame, &mut self.records, bodies.records.len())?;
        self.balls.resize(self.records.len())?;
        self.lists.resize(params.grid_side.pow(2) as usize)?;
        for tick in around.steps.ticks() {
            self.scatter.catch_up(frame, &self.records, &mut bodies.records, tick)?;
            frame.fill(&[&self.lists], 0);
            for kernel in [&shaders::BODIES_MOVE_COMP, &shaders::BODIES_COLLIDE_COMP] {
                let call = around.kernel(kernel).switches(around.switches).write("bodies", &self.records);
                call.access("lists", &self.lists)
                    .access("balls", &self.balls)
                    .push(&params)
                    .dispatch(frame, params.count)?;
            }
        }
        self.scatter.catch_up(frame, &self.records, &mut bodies.records, around.steps.end)?;
        around
            .kernel(&shaders::BODIES_PUBLISH_COMP)
            .read("bodies", &self.records)
            .write("transforms", &around.crowd.characters.transforms)
            .read("places", &cells.places)
            .write("stale", &cells.stale)
            .push(&CellParams { argument: params.count, ..cells.params })
            .dispatch(frame, params.count)
    }
}
