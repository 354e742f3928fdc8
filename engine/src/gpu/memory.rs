//! Where device memory comes from.

use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::GpuError;
use super::context::Context;

/// The size of the blocks that memory is pooled in. Anything larger has a block of its own.
const BLOCK_BYTES: u64 = 16 << 20;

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
    /// `None` if there is no room, which fails the frame with [`GpuError::OutOfMemory`].
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory>;

    /// Frees memory. The device has finished with it, and its buffer or image has been destroyed.
    ///
    /// # Safety
    /// `memory` came from this allocator's `allocate`, and is unchanged.
    unsafe fn free(&self, memory: Memory);
}

/// Throng's own allocator.
pub(super) struct Pool(Mutex<Pooled>);

struct Pooled {
    allocator: gpu_allocator::vulkan::Allocator,
    /// The live allocations, by their tokens.
    taken: HashMap<u64, Allocation>,
    tokens: u64,
}

impl Pool {
    pub fn new(context: &Context) -> Result<Self, GpuError> {
        let allocator = gpu_allocator::vulkan::Allocator::new(&AllocatorCreateDesc {
            instance: context.instance.raw.clone(),
            device: context.raw.clone(),
            physical_device: context.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        let allocator =
            allocator.map_err(|error| GpuError::OutOfMemory { what: format!("the allocator ({error})") })?;
        Ok(Self(Mutex::new(Pooled { allocator, taken: HashMap::new(), tokens: 0 })))
    }

    fn lock(&self) -> MutexGuard<'_, Pooled> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the memory that the pool holds from the driver, whether or not it is in use.
    pub fn bytes(&self) -> u64 {
        self.lock().allocator.capacity()
    }
}

// SAFETY: gpu-allocator meets the requirements, and keeps memory that the host reaches mapped and coherent.
unsafe impl Allocator for Pool {
    fn allocate(&self, &MemoryRequest { name, requirements, kind, is_linear }: &MemoryRequest) -> Option<Memory> {
        let location = match kind {
            MemoryKind::Device => MemoryLocation::GpuOnly,
            MemoryKind::Upload => MemoryLocation::CpuToGpu,
            MemoryKind::Readback => MemoryLocation::GpuToCpu,
        };
        let pool = &mut *self.lock();
        let desc = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear: is_linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let taken = pool.allocator.allocate(&desc).ok()?;
        pool.tokens += 1;
        // SAFETY: the block is only bound and named, never freed or mapped.
        let block = unsafe { taken.memory() };
        let memory = Memory::new(block, taken.offset(), taken.mapped_ptr().map(NonNull::cast), pool.tokens);
        pool.taken.insert(pool.tokens, taken);
        Some(memory)
    }

    unsafe fn free(&self, memory: Memory) {
        let pool = &mut *self.lock();
        // It fails only for memory of another allocator.
        pool.taken.remove(&memory.token).map(|taken| pool.allocator.free(taken));
    }
}
