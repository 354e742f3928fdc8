//! The answers to a frame's questions about regions and rays.

use throng_shaders::layout::NONE;

use crate::gpu::recorder::Recorder;
use crate::gpu::{GpuError, HostBuffer};
use crate::gpu_scene::{Crowd, ReadbackRequests};
use crate::passes::visibility::cells::Cells;
use crate::passes::visibility::query::Queries;
use crate::scene::{RayRequest, RegionRequest};
use crate::{Found, Hit};

#[derive(Default)]
pub(super) struct QueryResults {
    regions: Vec<(RegionRequest, HostBuffer)>,
    rays: Vec<(RayRequest, HostBuffer)>,
    /// Handles from this serial number on were made after the frame's sync.
    next_serial: u64,
}

impl QueryResults {
    /// Takes the questions out of `requests`.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        cells: &Cells,
        requests: &mut ReadbackRequests,
        next_serial: u64,
    ) -> Result<(), GpuError> {
        if requests.regions.is_empty() && requests.rays.is_empty() {
            return Ok(());
        }
        self.next_serial = next_serial;
        let queries =
            Queries { crowd, cells, is_scenery: recorder.buffer_of("which models are scenery", &requests.is_scenery)? };
        for request in requests.regions.drain(..) {
            let results = queries.find_within(recorder, &request.volumes, request.most)?;
            self.regions.push((request, recorder.read_back_run(&results, 0..results.len())?));
        }
        for request in requests.rays.drain(..) {
            let results = queries.cast_rays(recorder, &request.volumes)?;
            self.rays.push((request, recorder.read_back_run(&results, 0..results.len())?));
        }
        Ok(())
    }

    pub fn deliver(&mut self) {
        for (request, copy) in self.regions.drain(..) {
            let words = copy.to_vec::<u32>();
            let (count, matches) = (words[0] as usize, words[1..].as_chunks().0);
            let kept = count.min(request.most);
            request.responder.send(Ok(Found::new(matches[..kept].to_vec(), count - kept, self.next_serial)));
        }
        for (request, copy) in self.rays.drain(..) {
            let rays = request.volumes.iter().zip(request.ends_on_level).zip(copy.to_vec::<[u32; 2]>());
            let hits = rays.map(|((ray, ends_on_level), [distance_bits, slot])| {
                let slot = (slot != NONE).then_some(slot as usize);
                let distance_m = slot.map(|_| f32::from_bits(distance_bits)).or(ends_on_level.then_some(ray.reach_m))?;
                Some(Hit::new(ray.center + ray.turn.truncate() * distance_m, slot, self.next_serial))
            });
            request.responder.send(Ok(hits.collect()));
        }
    }
}
