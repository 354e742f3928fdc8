//! Answers the application's questions about who is in a region and what a ray meets, by the cells that culling uses.

use throng_shaders as shaders;
use throng_shaders::layout::{NONE, QueryParams, Volume};

use super::cells::Cells;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::Crowd;

pub(crate) struct Queries<'a> {
    pub crowd: Crowd<'a>,
    pub cells: &'a Cells,
    /// For each of the scene's models.
    pub is_scenery: Buffer<u32>,
}

impl Queries<'_> {
    /// The result has the number of matches, and then up to `most` pairs of a region's index and a slot.
    pub fn find_within(
        &self,
        recorder: &mut Recorder,
        regions: &[Volume],
        most: usize,
    ) -> Result<Buffer<u32>, GpuError> {
        let results = Buffer::new(recorder.device, "characters in regions", 1 + 2 * most)?;
        recorder.fill(&[&results], 0);
        self.run(recorder, regions, &results, 1).map(|()| results)
    }

    /// The result has, for each ray, the bits of a distance and a slot. Both are `NONE` if it meets nobody.
    pub fn cast_rays(&self, recorder: &mut Recorder, rays: &[Volume]) -> Result<Buffer<u32>, GpuError> {
        let results = Buffer::new(recorder.device, "rays' hits", 2 * rays.len())?;
        recorder.fill(&[&results], NONE);
        self.run(recorder, rays, &results, 2).map(|()| results)
    }

    fn run(
        &self,
        recorder: &mut Recorder,
        volumes: &[Volume],
        results: &Buffer<u32>,
        rounds: u32,
    ) -> Result<(), GpuError> {
        let (characters, slot_count) = (self.crowd.characters, self.crowd.characters.slot_count);
        let params = QueryParams {
            slot_count,
            volume_count: volumes.len() as u32,
            round: 0,
            capacity: results.len() as u32 / 2,
        };
        let volumes = recorder.buffer_of("queries", volumes)?;
        for round in (0..rounds).filter(|_| slot_count > 0) {
            Call::compute(&shaders::VISIBILITY_QUERY_COMP)
                .read("volumes", &volumes)
                .read("cells", &self.cells.cells)
                .read("order", &self.cells.order)
                .read("character_bounds", &self.cells.character_bounds)
                .read("transforms", &characters.transforms)
                .read("headers", &characters.headers)
                .read("is_scenery", &self.is_scenery)
                .write("results", results)
                .push(&QueryParams { round, ..params })
                .dispatch(recorder, slot_count)?;
        }
        Ok(())
    }
}
