//! Throng's own allocator. It chooses the memory type, and `gpu-allocator` divides the blocks.

use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use crate::gpu::context::Context;
use crate::gpu::memory_layout::MemoryLayout;
use crate::gpu::{Allocator, GpuError, Memory, MemoryKind, MemoryRequest};

/// The size of the blocks that memory is pooled in. Anything larger has a block of its own.
const BLOCK_BYTES: u64 = 16 << 20;
/// A NaN as a float, and far out of range as an index.
const JUNK: u32 = 0x7fc5_7ea5;

pub(in crate::gpu) struct Pool {
    state: Mutex<Pooled>,
    /// The layout that types are chosen from.
    layout: MemoryLayout,
    /// If that one is pretended, the device's own, which backs it.
    backing: Option<MemoryLayout>,
    fills_with_junk: bool,
    /// What is invalidated must be a multiple of this.
    atom_bytes: u64,
    device: ash::Device,
}

struct Pooled {
    /// One for each heap.
    allocators: Vec<gpu_allocator::vulkan::Allocator>,
    /// The live allocations, by their tokens.
    taken: HashMap<u64, Taken>,
    tokens: u64,
    spilled_bytes: u64,
}

struct Taken {
    allocation: Allocation,
    heap: usize,
    /// Its size if it is for the device and had to go to the host's memory, and otherwise 0.
    spilled_bytes: u64,
    /// For memory that only pretends not to be coherent, what the host sees of it.
    host_cache: Option<Vec<u8>>,
}

impl Pool {
    pub fn new(context: &Context) -> Result<Self, GpuError> {
        let adapter = &context.adapter;
        let layout = adapter.pretended_memory.clone().unwrap_or_else(|| adapter.memory.clone());
        let desc = AllocatorCreateDesc {
            instance: context.instance.raw.clone(),
            device: context.raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        };
        let allocators = layout.heaps.iter().map(|_| gpu_allocator::vulkan::Allocator::new(&desc));
        let allocators = allocators
            .collect::<Result<_, _>>()
            .map_err(|error| GpuError::OutOfMemory { what: format!("the allocator ({error})") })?;
        Ok(Self {
            state: Mutex::new(Pooled { allocators, taken: HashMap::new(), tokens: 0, spilled_bytes: 0 }),
            layout,
            backing: adapter.pretended_memory.is_some().then(|| adapter.memory.clone()),
            fills_with_junk: context.options.pretend.junk,
            atom_bytes: adapter.limits.non_coherent_atom_size,
            device: context.raw.clone(),
        })
    }

    fn lock(&self) -> MutexGuard<'_, Pooled> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the memory that the pool holds from the driver in each heap, whether or not it is in use.
    pub fn bytes_by_heap(&self) -> Vec<u64> {
        self.lock().allocators.iter().map(|allocator| allocator.capacity()).collect()
    }

    /// What is in the host's memory because the device's own was full.
    pub fn spilled_bytes(&self) -> u64 {
        self.lock().spilled_bytes
    }

    /// Lets the host see what the device has written. Nothing may be reading the memory through its mapping.
    pub fn invalidate(&self, memory: &Memory) {
        let mut pool = self.lock();
        let Some(Taken { allocation, host_cache, .. }) = pool.taken.get_mut(&memory.token) else { return };
        if let (Some(cache), Some(written)) = (host_cache, allocation.mapped_slice()) {
            // SAFETY: the two are of one length. Going through the cache's pointer keeps the mapping that was given out valid.
            unsafe { cache.as_mut_ptr().copy_from_nonoverlapping(written.as_ptr(), written.len()) };
        } else if !allocation.memory_properties().contains(vk::MemoryPropertyFlags::HOST_COHERENT) {
            let range = vk::MappedMemoryRange::default().memory(memory.block).offset(memory.offset);
            // SAFETY: the memory is mapped, and was allocated in whole atoms. It fails only if the host is out of memory.
            let _ = unsafe { self.device.invalidate_mapped_memory_ranges(&[range.size(allocation.size())]) };
        }
    }

    /// `None` if the type's heap is full.
    fn allocate_from(&self, pool: &mut Pooled, type_index: usize, request: &MemoryRequest) -> Option<Taken> {
        let vk::MemoryType { heap_index, property_flags } = self.layout.types[type_index];
        let heap = heap_index as usize;
        let mut requirements = request.requirements;
        let needs_invalidating =
            request.kind == MemoryKind::Readback && !property_flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT);
        if needs_invalidating {
            requirements.size = requirements.size.next_multiple_of(self.atom_bytes);
            requirements.alignment = requirements.alignment.max(self.atom_bytes);
        }
        let real_type = match &self.backing {
            None => type_index,
            Some(backing) => {
                let kind = if request.kind == MemoryKind::Device { MemoryKind::Device } else { MemoryKind::Upload };
                *backing.candidates(kind, requirements.memory_type_bits).first()?
            }
        };
        let desc = AllocationCreateDesc {
            name: request.name,
            requirements: requirements.memory_type_bits(1 << real_type),
            location: MemoryLocation::Unknown,
            linear: request.is_linear,
            allocation_scheme: request
                .dedicated_image
                .map_or(AllocationScheme::GpuAllocatorManaged, AllocationScheme::DedicatedImage),
        };
        let allocator = &mut pool.allocators[heap];
        let allocation = allocator.allocate(&desc).ok()?;
        let is_pretended = self.backing.is_some();
        if is_pretended && allocator.capacity() > self.layout.heaps[heap].size {
            let _ = allocator.free(allocation);
            return None;
        }
        let host_cache = (is_pretended && needs_invalidating).then(|| vec![0xa5; allocation.size() as usize]);
        let is_spilled =
            request.kind == MemoryKind::Device && !property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let spilled_bytes = if is_spilled { allocation.size() } else { 0 };
        Some(Taken { allocation, heap, spilled_bytes, host_cache })
    }
}

// SAFETY: gpu-allocator meets the requirements, and keeps memory that the host can reach mapped. Read-back memory may not be
// coherent, which `Device` knows of this allocator.
unsafe impl Allocator for Pool {
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory> {
        let pool = &mut *self.lock();
        let allowed_bits = if self.backing.is_some() { u32::MAX } else { request.requirements.memory_type_bits };
        let candidates = self.layout.candidates(request.kind, allowed_bits);
        let mut taken = candidates.into_iter().find_map(|type_index| self.allocate_from(pool, type_index, request))?;
        if let Some(bytes) = taken.allocation.mapped_slice_mut().filter(|_| self.fills_with_junk) {
            bytes.as_chunks_mut().0.fill(JUNK.to_ne_bytes());
        }
        let mapped = match &mut taken.host_cache {
            Some(cache) => NonNull::new(cache.as_mut_ptr()),
            None => taken.allocation.mapped_ptr().map(NonNull::cast),
        };
        pool.tokens += 1;
        pool.spilled_bytes += taken.spilled_bytes;
        // SAFETY: the block is only bound, named and invalidated, never freed or mapped.
        let memory = Memory::new(unsafe { taken.allocation.memory() }, taken.allocation.offset(), mapped, pool.tokens);
        pool.taken.insert(pool.tokens, taken);
        Some(memory)
    }

    unsafe fn free(&self, memory: Memory) {
        let pool = &mut *self.lock();
        if let Some(taken) = pool.taken.remove(&memory.token) {
            pool.spilled_bytes -= taken.spilled_bytes;
            // It fails only for memory of another allocator.
            let _ = pool.allocators[taken.heap].free(taken.allocation);
        }
    }
}
