//! What a source of device memory is asked for, and what it gives.

use std::ptr::NonNull;

use ash::vk;

/// Who accesses a piece of memory. An allocator has to serve each kind, so no more will be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryKind {
    /// The device alone.
    Device,
    /// The host writes it. It is mapped and coherent.
    Upload,
    /// The host reads it. It is mapped and coherent, and best cached.
    Readback,
}

/// What an [`Allocator`] is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest<'a> {
    /// The name of the buffer or the image.
    pub name: &'a str,
    /// Its size, alignment and memory types.
    pub requirements: vk::MemoryRequirements,
    /// Who accesses it.
    pub kind: MemoryKind,
    /// True for a buffer and false for an image, for `bufferImageGranularity`.
    pub is_linear: bool,
    /// The image, if it is best given a dedicated allocation: it is a large attachment, or the driver prefers that.
    pub dedicated_image: Option<vk::Image>,
}

/// What an [`Allocator`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Memory {
    /// The Vulkan allocation that it is a part of.
    pub block: vk::DeviceMemory,
    /// Its offset in `block`, in bytes.
    pub offset: u64,
    /// The host's address of that offset. It is needed unless the kind is [`MemoryKind::Device`].
    pub mapped: Option<NonNull<u8>>,
    /// Whatever the allocator needs to free it.
    pub token: u64,
}

impl Memory {
    /// Makes one from its fields.
    pub fn new(block: vk::DeviceMemory, offset: u64, mapped: Option<NonNull<u8>>, token: u64) -> Self {
        Self { block, offset, mapped, token }
    }
}

// SAFETY: the mapping is this value's alone, and is good on any thread.
unsafe impl Send for Memory {}
// SAFETY: a shared reference only reads the address.
unsafe impl Sync for Memory {}

/// An application's own source of device memory, such as VMA or `gpu-allocator`. A renderer calls it in the middle of
/// its work, so it must not call back into a renderer.
///
/// # Safety
/// What `allocate` returns meets the request, overlaps no other memory in use, keeps `bufferImageGranularity` from its
/// neighbours, and stays valid and mapped until it is freed.
pub unsafe trait Allocator: Send + Sync {
    /// `None` if there is no room, which fails the frame with [`GpuError::OutOfMemory`](crate::GpuError::OutOfMemory).
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory>;

    /// Frees memory. The device has finished with it, and its buffer or image has been destroyed.
    ///
    /// # Safety
    /// `memory` came from this allocator's `allocate`, and is unchanged.
    unsafe fn free(&self, memory: Memory);
}
