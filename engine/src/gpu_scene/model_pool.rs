//! The buffers that hold all models' vertices, indices and clips, so that one dispatch or draw serves them all. A model has a range
//! of each, and stays there until it is removed or the pool is compacted.

use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::asset::prepare::{ARRAYS, ArrayKind, SPACES, Space};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};

/// Where one model is, or one block of keys, in each [`Space`].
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
    device: Device,
}

fn element_words(kind: &ArrayKind) -> usize {
    kind.element_bytes / size_of::<u32>()
}

fn end_of(allocator: &RangeAllocator<usize>) -> usize {
    allocator.allocated_ranges().last().map_or(0, |range| range.end)
}

fn buffer_of(device: &Device, kind: &ArrayKind, elements: usize) -> Result<Buffer<u32>, GpuError> {
    Buffer::new(device, format!("all models' {}", kind.name), elements * element_words(kind))
}

/// The most elements that a buffer should have room for if it must hold `needed`. Spare room is no reason to page it.
fn limit_for(device: &Device, kind: &ArrayKind, needed: usize) -> usize {
    let [whole, largest] =
        [device.binding_range(), device.max_buffer_bytes()].map(|bytes| bytes as usize / kind.element_bytes);
    if needed <= whole { whole } else { largest }
}

impl ModelPool {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            allocators: std::array::from_fn(|_| RangeAllocator::new(0..usize::MAX)),
            buffers: ARRAYS.iter().map(|kind| buffer_of(device, kind, 1)).collect::<Result<_, GpuError>>()?,
            device: device.clone(),
        })
    }

    /// Sets aside ranges of these lengths. The buffers have room for them after the next [`fit`](Self::fit).
    pub(super) fn allocate(&mut self, lengths: [usize; SPACES]) -> Ranges {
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

    /// Gives each buffer room for the ranges of all `models`, and not much more. The device copies the contents over, and nothing
    /// waits for that. Returns whether any model has moved.
    pub(super) fn fit(&mut self, recorder: &mut Recorder, models: &mut [&mut Ranges]) -> Result<bool, GpuError> {
        let mut has_moved = false;
        for space in 0..SPACES {
            let used = models.iter().map(|ranges| ranges.0[space].len()).sum();
            if self.has_costly_holes(recorder.device, space, used) {
                self.compact(recorder, space, models)?;
                has_moved = true;
            }
        }
        for (kind, buffer) in ARRAYS.iter().zip(&mut self.buffers) {
            let needed = end_of(&self.allocators[kind.space as usize]).max(1);
            let room = buffer.len() / element_words(kind);
            let most = limit_for(recorder.device, kind, needed);
            if room < needed {
                // By half at least, so that adding models one by one costs little in all.
                recorder.resize(buffer, (room + room / 2).min(most).max(needed) * element_words(kind))?;
            } else if room >= 2 * needed || room > most {
                recorder.resize(buffer, needed * element_words(kind))?;
            }
        }
        Ok(has_moved)
    }

    /// Whether a space is half holes, or its holes alone take a buffer past a limit.
    fn has_costly_holes(&self, device: &Device, space: usize, used: usize) -> bool {
        // Vertices hold the indices of materials, and materials those of textures, so those cannot move. Both spaces are small.
        let is_pinned = space == Space::Materials as usize || space == Space::Textures as usize;
        let end = end_of(&self.allocators[space]);
        let mut kinds = ARRAYS.iter().filter(|kind| kind.space as usize == space);
        !is_pinned && end > used && (end >= 2 * used || kinds.any(|kind| end > limit_for(device, kind, used)))
    }

    /// Moves the models together in one space.
    fn compact(&mut self, recorder: &mut Recorder, space: usize, models: &mut [&mut Ranges]) -> Result<(), GpuError> {
        let allocator = &mut self.allocators[space];
        allocator.reset();
        let mut moves = Vec::new();
        for range in models.iter_mut().map(|ranges| &mut ranges.0[space]).filter(|range| range.start < range.end) {
            let new = allocator.allocate_range(range.len()).expect("the spaces have no end");
            moves.push((std::mem::replace(range, new), range.start));
        }
        for (kind, buffer) in ARRAYS.iter().zip(&mut self.buffers).filter(|(kind, _)| kind.space as usize == space) {
            let old = std::mem::replace(buffer, buffer_of(&self.device, kind, end_of(allocator))?);
            // A model that has just been added may lie past the old buffer's end, and has nothing there yet.
            let stored = moves.iter().filter(|(from, _)| from.end * element_words(kind) <= old.len());
            let size = kind.element_bytes;
            recorder.copy_runs(&old, buffer, stored.map(|(from, to)| (from.start * size..from.end * size, to * size)));
        }
        Ok(())
    }

    /// That of one of [`ARRAYS`].
    pub fn buffer(&self, name: &str) -> &Buffer<u32> {
        &self.buffers[ARRAYS.iter().position(|kind| kind.name == name).expect("the name is of a model's array")]
    }
}
