//! Host memory that one frame's uploads pass through.

use crate::gpu::{Device, GpuError, HostBuffer};

const CHUNK_BYTES: usize = 256 << 10;
/// Enough for any texel or element.
const ALIGNMENT: usize = 16;

struct Chunk {
    buffer: HostBuffer,
    used: usize,
}

/// A linear allocator over staging buffers. It grows to what a frame needs, and frees the buffers that a frame did not
/// use.
pub(super) struct Staging {
    chunks: Vec<Chunk>,
    device: Device,
}

impl Staging {
    pub fn new(device: &Device) -> Self {
        Self { chunks: Vec::new(), device: device.clone() }
    }

    /// Makes all the memory available again. The frame that last used it must have finished.
    pub fn reset(&mut self) {
        self.chunks.retain_mut(|chunk| std::mem::take(&mut chunk.used) > 0);
    }

    /// A buffer, and an offset in it from which `bytes` are free.
    pub fn allocate(&mut self, bytes: usize) -> Result<(&mut HostBuffer, usize), GpuError> {
        // A small upload must not keep a huge chunk alive.
        let suits = |chunk: &Chunk| {
            let size = chunk.buffer.bytes() as usize;
            chunk.used + bytes <= size && size <= (4 * bytes).max(CHUNK_BYTES)
        };
        let index = self.chunks.iter().position(suits).unwrap_or(self.chunks.len());
        if index == self.chunks.len() {
            let size = bytes.next_multiple_of(CHUNK_BYTES).min(self.device.max_buffer_bytes() as usize).max(bytes);
            self.chunks.push(Chunk { buffer: HostBuffer::for_upload(&self.device, "staging", size)?, used: 0 });
        }
        let Chunk { buffer, used } = &mut self.chunks[index];
        let offset = std::mem::replace(used, (*used + bytes).next_multiple_of(ALIGNMENT));
        Ok((buffer, offset))
    }
}
