//! The buffers that hold all models' vertices, indices and clips, so that one dispatch or draw serves them all. A model has a range
//! of each, and stays there until it is removed or the pool is compacted.

use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::asset::prepare::{ARRAYS, ArrayKind, Packed, SPACES, Space};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};

/// Where one model is, in each [`Space`].
pub(crate) struct Ranges([Range<usize>; SPACES]);

impl Ranges {
    pub fn first(&self, space: Space) -> u32 {
        self.0[space as usize].start as u32
    }
}

pub(crate) struct ModelPool {
    allocators: [RangeAllocator<usize>; SPACES],
    /// One for each of [`ARRAYS`].
    buffers: Vec<Buffer<u32>>,
}

fn element_words(kind: &ArrayKind) -> usize {
    kind.element_bytes / size_of::<u32>()
}

fn end_of(allocator: &RangeAllocator<usize>) -> usize {
    allocator.allocated_ranges().last().map_or(0, |range| range.end)
}

impl ModelPool {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        let buffer = |kind: &ArrayKind| Buffer::new(device, format!("all models' {}", kind.name), element_words(kind));
        Ok(Self {
            allocators: std::array::from_fn(|_| RangeAllocator::new(0..usize::MAX)),
            buffers: ARRAYS.iter().map(buffer).collect::<Result<_, GpuError>>()?,
        })
    }

    /// Sets aside a model's ranges. The buffers have room for them after the next [`fit`](Self::fit).
    pub(super) fn allocate(&mut self, packed: &Packed) -> Ranges {
        let lengths = packed.lengths();
        Ranges(std::array::from_fn(|space| match lengths[space] {
            0 => 0..0,
            length => self.allocators[space].allocate_range(length).expect("the spaces have no end"),
        }))
    }

    pub(super) fn free(&mut self, ranges: Ranges) {
        for (allocator, range) in self.allocators.iter_mut().zip(ranges.0).filter(|(_, range)| !range.is_empty()) {
            allocator.free_range(range);
        }
    }

    /// Where the last range in use ends.
    pub fn end_of(&self, space: Space) -> usize {
        end_of(&self.allocators[space as usize])
    }

    /// Replaces each buffer that is too short for the ranges in use, or twice as long as they need. The device copies the
    /// contents over, and nothing waits for that. A buffer grows by a share of its size, so adding models one by one costs little in all.
    pub(super) fn fit(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        for (index, kind) in ARRAYS.iter().enumerate() {
            let needed = self.end_of(kind.space).max(1);
            let buffer = &mut self.buffers[index];
            let room = buffer.len() / element_words(kind);
            // Spare room is no reason to page a buffer.
            let [whole, largest] = [recorder.device.binding_range(), recorder.device.max_buffer_bytes()]
                .map(|bytes| bytes as usize / kind.element_bytes);
            let most = if needed <= whole { whole } else { largest };
            if room < needed {
                recorder.resize(buffer, (room + room / 2).min(most).max(needed) * element_words(kind))?;
            } else if room >= 2 * needed {
                recorder.resize(buffer, needed * element_words(kind))?;
            }
        }
        Ok(())
    }

    /// Moves the models together in each space that is at least half holes, by copies on the device. Returns whether any moved.
    pub(super) fn compact(&mut self, recorder: &mut Recorder, models: &mut [&mut Ranges]) -> Result<bool, GpuError> {
        let mut has_moved = false;
        for space in 0..SPACES {
            // Vertices hold the indices of materials, and materials those of textures. Both spaces are small.
            let is_pinned = space == Space::Materials as usize || space == Space::Textures as usize;
            let used: usize = models.iter().map(|ranges| ranges.0[space].len()).sum();
            if is_pinned || used == 0 || end_of(&self.allocators[space]) < 2 * used {
                continue;
            }
            self.allocators[space].reset();
            let mut moves = Vec::new();
            for range in models.iter_mut().map(|ranges| &mut ranges.0[space]).filter(|range| range.start < range.end) {
                let new = self.allocators[space].allocate_range(range.len()).expect("the spaces have no end");
                moves.push((std::mem::replace(range, new), range.start));
            }
            for (kind, buffer) in ARRAYS.iter().zip(&mut self.buffers).filter(|(kind, _)| kind.space as usize == space)
            {
                let old = buffer.resize(used * element_words(kind))?.expect("the buffer shrinks");
                for (from, to) in &moves {
                    let bytes = from.start * kind.element_bytes..from.end * kind.element_bytes;
                    recorder.copy_bytes(&old, bytes, buffer, to * kind.element_bytes);
                }
            }
            has_moved = true;
        }
        Ok(has_moved)
    }

    /// That of one of [`ARRAYS`].
    pub fn buffer(&self, name: &str) -> &Buffer<u32> {
        &self.buffers[ARRAYS.iter().position(|kind| kind.name == name).expect("the name is of a model's array")]
    }
}
