//! Uploads the changed elements of an array, and no others.

use std::collections::VecDeque;

use bytemuck::Pod;
use throng_shaders::layout::ChangedSlots;

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, RawBuffer};
use crate::scene::{Batch, Tracked, runs_of};

/// Many drivers spend a command on each region of a copy, so more runs than this go through a kernel.
const MOST_REGIONS: usize = 64;
/// The most words that one dispatch takes.
const BATCH_WORDS: usize = 1 << 22;

/// The host's writes to an array that the device writes too, in order. Each waits for the tick at which it was made.
pub(crate) type TickWrites = VecDeque<Batch>;

/// Room for `len`, in steps of at most an eighth so that growing costs little in all, and no more than `most`.
fn capacity_for(len: usize, most: usize) -> usize {
    len.next_multiple_of((len.next_power_of_two() / 16).max(1024)).min(most).max(len)
}

/// Gives an array room, and keeps what it holds. What the host has not written is zeros, which the kernels read as none.
pub(super) fn grow_to<T: Pod>(recorder: &mut Recorder, buffer: &mut Buffer<T>, len: usize) -> Result<(), GpuError> {
    recorder.resize(buffer, capacity_for(len, recorder.device.max_buffer_bytes() as usize / size_of::<T>()))
}

pub(crate) struct Scatter {
    changes: Buffer<u32>,
}

impl Scatter {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { changes: Buffer::new(device, "scattered changes", 0)? })
    }

    /// Brings `buffer` up to date with `field`, with room for at most `most`. Returns what had changed.
    pub fn upload<T: Pod>(
        &mut self,
        recorder: &mut Recorder,
        buffer: &mut Buffer<T>,
        field: &mut Tracked<T>,
        most: usize,
    ) -> Result<Vec<ChangedSlots>, GpuError> {
        recorder.resize(buffer, capacity_for(field.len(), most))?;
        let changes = field.take_changes();
        let runs = runs_of(&changes);
        if runs.len() <= MOST_REGIONS {
            return recorder.upload_runs(buffer, field, &runs).map(|()| changes);
        }
        let (words, mut packed) = (size_of::<T>() / size_of::<u32>(), Vec::new());
        for index in runs.into_iter().flatten() {
            packed.push(index as u32);
            packed.extend_from_slice(bytemuck::cast_slice(&field[index..=index]));
        }
        self.scatter(recorder, buffer, words, &packed).map(|()| changes)
    }

    /// Takes and uploads what the host wrote until so many ticks had run.
    pub fn apply_until(
        &mut self,
        recorder: &mut Recorder,
        buffer: &RawBuffer,
        writes: &mut TickWrites,
        tick: u64,
    ) -> Result<(), GpuError> {
        while let Some(batch) = writes.pop_front_if(|batch| batch.tick <= tick) {
            self.apply(recorder, buffer, &batch)?;
        }
        Ok(())
    }

    /// Writes a batch of words.
    pub fn apply(
        &mut self,
        recorder: &mut Recorder,
        buffer: &RawBuffer,
        Batch { runs, words, .. }: &Batch,
    ) -> Result<(), GpuError> {
        if runs.len() <= MOST_REGIONS {
            let pieces = runs.iter().scan(&words[..], |left, run| {
                Some((4 * run.start, bytemuck::cast_slice(left.split_off(..run.len())?)))
            });
            return recorder.upload_pieces(buffer, pieces);
        }
        let packed: Vec<_> =
            runs.iter().cloned().flatten().zip(words).flat_map(|(at, &word)| [at as u32, word]).collect();
        self.scatter(recorder, buffer, 1, &packed)
    }

    /// `packed` has each element's index, and then its `words`.
    fn scatter(
        &mut self,
        recorder: &mut Recorder,
        buffer: &RawBuffer,
        words: usize,
        packed: &[u32],
    ) -> Result<(), GpuError> {
        for batch in packed.chunks(BATCH_WORDS / (words + 1) * (words + 1)) {
            self.changes.resize(batch.len().next_power_of_two().max(self.changes.len()))?;
            recorder.upload(&self.changes, batch)?;
            let total = (batch.len() / (words + 1) * words) as u32;
            let call = Call::compute(&throng_shaders::GPU_SCENE_SCATTER_COMP)
                .read("changes", &self.changes)
                .write("field", buffer);
            call.push(&[words as u32, total]).dispatch(recorder, total)?;
        }
        Ok(())
    }
}
