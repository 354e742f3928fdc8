//! One renderer's hold on a device: its memory, its object names, and its queue of things to destroy.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, vk};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::{Gpu, GpuError, MemoryUse, Purpose};

/// The size of the blocks that memory is pooled in. Anything larger has a block of its own.
const BLOCK_BYTES: u64 = 16 << 20;

/// An object that a frame in flight may still use.
pub(super) enum Retired {
    Buffer(vk::Buffer),
    Image(vk::Image),
    View(vk::ImageView),
    Memory(Allocation),
    Sampler(vk::Sampler),
    Pipeline(vk::Pipeline),
    PipelineLayout(vk::PipelineLayout),
    SetLayout(vk::DescriptorSetLayout),
    DescriptorPool(vk::DescriptorPool),
    QueryPool(vk::QueryPool),
    CommandPool(vk::CommandPool),
    Fence(vk::Fence),
    #[cfg(feature = "window")]
    Semaphore(vk::Semaphore),
}

/// Clones share it. Every object holds one, and hands itself to it when dropped. Memory is counted towards the purpose
/// of the clone that it was taken through.
#[derive(Clone)]
pub(crate) struct Device(Arc<Shared>, Purpose);

struct Shared {
    memory: Mutex<Memory>,
    debug: Option<ext::debug_utils::Device>,
    /// Last, so that the device outlives the allocator.
    gpu: Gpu,
}

struct Memory {
    allocator: Allocator,
    used: MemoryUse,
    /// Frames begun so far.
    frames: u64,
    /// Each object with the count of frames that must finish before it is destroyed.
    retired: VecDeque<(u64, Retired)>,
}

impl Device {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let context = &gpu.0;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: context.instance.raw.clone(),
            device: context.raw.clone(),
            physical_device: context.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        })
        .map_err(|error| GpuError::OutOfMemory { what: format!("the allocator ({error})") })?;
        let instance = &context.instance;
        let debug = instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &context.raw));
        let memory = Mutex::new(Memory { allocator, used: MemoryUse::default(), frames: 0, retired: VecDeque::new() });
        Ok(Self(Arc::new(Shared { memory, debug, gpu: gpu.clone() }), Purpose::Picture))
    }

    pub fn spending_on(&self, purpose: Purpose) -> Self {
        Self(self.0.clone(), purpose)
    }

    pub fn memory_use(&self) -> MemoryUse {
        self.memory().used
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.gpu().0.adapter.limits
    }

    /// The largest buffer. Every device can allocate 1 GiB at once, and offsets in shaders stay within 32 bits.
    pub fn max_buffer_bytes(&self) -> u64 {
        u64::from(self.limits().max_storage_buffer_range).min(1 << 30)
    }

    pub fn has_wide_atomics(&self) -> bool {
        self.gpu().0.adapter.has_wide_atomics
    }

    /// 1 without anisotropic filtering.
    pub fn max_anisotropy(&self) -> f32 {
        if self.gpu().0.adapter.has_anisotropy { self.limits().max_sampler_anisotropy } else { 1.0 }
    }

    /// The memory taken from the driver, the unused part of pools included.
    pub fn memory_bytes(&self) -> u64 {
        self.memory().allocator.capacity()
    }

    /// Starts a frame, and returns its number from 0. What is dropped from now on waits for that frame.
    pub fn begin_frame(&self) -> u64 {
        let mut memory = self.memory();
        memory.frames += 1;
        memory.frames - 1
    }

    /// Destroys what only the first `finished` frames could use. The device must be done with those.
    pub fn collect(&self, finished: u64) {
        self.memory().collect(self.raw(), finished);
    }

    pub(super) fn raw(&self) -> &ash::Device {
        self.gpu().raw_device()
    }

    pub(super) fn debug(&self) -> Option<&ext::debug_utils::Device> {
        self.0.debug.as_ref()
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.0.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives a new object its name in debuggers and validation messages.
    pub(super) fn named<H: vk::Handle + Copy>(&self, handle: H, name: &str) -> H {
        if let Some(debug) = self.debug() {
            let name = c_text(name);
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: the handle is this device's, and no other thread has it yet. A missing name harms nothing.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
        handle
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation, GpuError> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let size_mib = requirements.size.div_ceil(1 << 20);
        let mut memory = self.memory();
        let allocation = memory.allocator.allocate(&desc).inspect(|taken| {
            *memory.used.of(self.1) += taken.size();
            // SAFETY: the block is only named, under the lock of the one allocator that has it.
            self.named(
                unsafe { taken.memory() },
                if location == MemoryLocation::GpuOnly { "device memory" } else { "host memory" },
            );
        });
        allocation.map_err(|error| GpuError::OutOfMemory { what: format!("{name}, {size_mib} MiB ({error})") })
    }

    pub(super) fn retire(&self, object: Retired) {
        let mut memory = self.memory();
        if let Retired::Memory(allocation) = &object {
            *memory.used.of(self.1) -= allocation.size();
        }
        let frames = memory.frames;
        memory.retired.push_back((frames, object));
    }
}

/// Users' names may hold a NUL.
pub(super) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl Memory {
    fn collect(&mut self, device: &ash::Device, finished: u64) {
        while let Some((_, object)) = self.retired.pop_front_if(|(frames, _)| *frames <= finished) {
            // SAFETY: the object's owner is gone, and every frame that could use it has finished.
            unsafe {
                match object {
                    Retired::Buffer(raw) => device.destroy_buffer(raw, None),
                    Retired::Image(raw) => device.destroy_image(raw, None),
                    Retired::View(raw) => device.destroy_image_view(raw, None),
                    // It fails only for memory of another allocator, and a failure shows as a leak.
                    Retired::Memory(allocation) => drop(self.allocator.free(allocation)),
                    Retired::Sampler(raw) => device.destroy_sampler(raw, None),
                    Retired::Pipeline(raw) => device.destroy_pipeline(raw, None),
                    Retired::PipelineLayout(raw) => device.destroy_pipeline_layout(raw, None),
                    Retired::SetLayout(raw) => device.destroy_descriptor_set_layout(raw, None),
                    Retired::DescriptorPool(raw) => device.destroy_descriptor_pool(raw, None),
                    Retired::QueryPool(raw) => device.destroy_query_pool(raw, None),
                    Retired::CommandPool(raw) => device.destroy_command_pool(raw, None),
                    Retired::Fence(raw) => device.destroy_fence(raw, None),
                    #[cfg(feature = "window")]
                    Retired::Semaphore(raw) => device.destroy_semaphore(raw, None),
                }
            }
        }
    }
}

impl Drop for Shared {
    /// The renderer is gone, which its host allows only once its frames have finished.
    fn drop(&mut self) {
        let memory = self.memory.get_mut().unwrap_or_else(PoisonError::into_inner);
        memory.collect(self.gpu.raw_device(), u64::MAX);
        for leak in memory.allocator.generate_report().allocations {
            self.gpu.validation_log().push(format!("leaked the memory of {}", leak.name));
        }
    }
}
