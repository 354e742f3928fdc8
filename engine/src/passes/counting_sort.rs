//! The bins of a counting sort. A kernel counts into them, a prefix sum turns the counts into starts, and a kernel then takes
//! places from them, which leaves each bin's end.

use throng_shaders as shaders;
use throng_shaders::layout::{GROUP_SIZE, SCAN_BLOCK};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError};

pub(crate) struct SortBins {
    pub counts: Buffer<u32>,
    block_sums: Buffer<u32>,
}

impl SortBins {
    /// There are at least `count`, in whole blocks.
    pub fn new(device: &Device, name: &str, count: usize) -> Result<Self, GpuError> {
        let blocks = count.div_ceil(SCAN_BLOCK as usize).max(1);
        Ok(Self {
            counts: Buffer::new(device, name, blocks * SCAN_BLOCK as usize)?,
            block_sums: Buffer::new(device, format!("{name}: sums of blocks"), blocks)?,
        })
    }

    pub fn resize(&mut self, count: usize) -> Result<(), GpuError> {
        let blocks = count.div_ceil(SCAN_BLOCK as usize).max(1);
        self.counts.resize(blocks * SCAN_BLOCK as usize)?;
        self.block_sums.resize(blocks)?;
        Ok(())
    }

    /// Replaces each count by the sum of those before it.
    pub fn prefix_sum(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let blocks = self.block_sums.len() as u32;
        [&shaders::COMMON_SCAN_REDUCE_COMP, &shaders::COMMON_SCAN_SPREAD_COMP].into_iter().try_for_each(|kernel| {
            Call::compute(kernel)
                .access("counts", &self.counts)
                .access("block_sums", &self.block_sums)
                .push(&blocks)
                .dispatch(recorder, blocks * GROUP_SIZE)
        })
    }
}
