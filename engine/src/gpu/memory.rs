//! Throng's own source of device memory.

use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::context::Context;
use super::{Allocator, GpuError, Memory, MemoryKind, MemoryRequest};

/// The size of the blocks that memory is pooled in. Anything larger has a block of its own.
const BLOCK_BYTES: u64 = 16 << 20;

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
