//! One renderer's handle to a device: its memory, its debug names for objects, and its deferred deletion queue.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, vk};

use super::memory::Pool;
use super::{Allocator, Gpu, GpuError, Memory, MemoryKind, MemoryRequest, MemoryUse, Purpose};

/// Memory with its size.
pub(super) struct Allocation {
    pub memory: Memory,
    bytes: u64,
}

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
}

/// A handle to the device, which its clones share. Every GPU object holds one, and when dropped hands itself to it for
/// deferred deletion. Memory is counted towards the purpose of the clone that it was allocated through.
#[derive(Clone)]
pub(crate) struct Device {
    shared: Arc<Shared>,
    purpose: Purpose,
}

struct Shared {
    bookkeeping: Mutex<Bookkeeping>,
    /// Throng's own allocator. It stays empty if the application has given one.
    pool: Pool,
    debug: Option<ext::debug_utils::Device>,
    /// This field is dropped last, so that the device outlives the pool.
    gpu: Gpu,
}

#[derive(Default)]
struct Bookkeeping {
    used: MemoryUse,
    /// All that has been allocated and not yet freed.
    held_bytes: u64,
    /// Frames begun so far.
    frames: u64,
    /// Each object with the count of frames that must finish before it is destroyed.
    retired: VecDeque<(u64, Retired)>,
}

impl Device {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let instance = &gpu.0.instance;
        let debug = instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &gpu.0.raw));
        let shared = Shared { bookkeeping: Mutex::default(), pool: Pool::new(&gpu.0)?, debug, gpu: gpu.clone() };
        Ok(Self { shared: Arc::new(shared), purpose: Purpose::Picture })
    }

    /// A clone whose allocations are counted towards `purpose`.
    pub fn spending_on(&self, purpose: Purpose) -> Self {
        Self { shared: self.shared.clone(), purpose }
    }

    pub fn memory_use(&self) -> MemoryUse {
        self.bookkeeping().used
    }

    pub fn gpu(&self) -> &Gpu {
        &self.shared.gpu
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.gpu().0.adapter.limits
    }

    /// The largest buffer. Every device can allocate 1 GiB at once, and offsets in shaders stay within 32 bits.
    pub fn max_buffer_bytes(&self) -> u64 {
        u64::from(self.limits().max_storage_buffer_range).min(1 << 30)
    }

    pub fn has_64_bit_atomics(&self) -> bool {
        self.gpu().0.adapter.has_64_bit_atomics
    }

    /// 1 without anisotropic filtering.
    pub fn max_anisotropy(&self) -> f32 {
        if self.gpu().0.adapter.has_anisotropy { self.limits().max_sampler_anisotropy } else { 1.0 }
    }

    /// The memory taken from the driver, the unused part of pools included.
    pub fn memory_bytes(&self) -> u64 {
        self.shared.pool.bytes().max(self.bookkeeping().held_bytes)
    }

    /// Starts a frame, and returns its number from 0. Objects that are dropped from now on are destroyed only once that
    /// frame has finished.
    pub fn begin_frame(&self) -> u64 {
        let mut bookkeeping = self.bookkeeping();
        bookkeeping.frames += 1;
        bookkeeping.frames - 1
    }

    /// Destroys the dropped objects that only the first `finished` frames could use. The device must have finished
    /// those frames.
    pub fn collect(&self, finished: u64) {
        self.shared.collect(finished);
    }

    pub(super) fn raw(&self) -> &ash::Device {
        &self.gpu().0.raw
    }

    pub(super) fn debug(&self) -> Option<&ext::debug_utils::Device> {
        self.shared.debug.as_ref()
    }

    fn bookkeeping(&self) -> MutexGuard<'_, Bookkeeping> {
        self.shared.bookkeeping()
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

    /// Whether an image of this format, with optimal tiling, has all of `features`.
    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        let context = &self.gpu().0;
        // SAFETY: any format of Vulkan 1.0 may be asked about.
        let ask = || unsafe { context.instance.raw.get_physical_device_format_properties(context.adapter.raw, format) };
        (1..=vk::Format::D32_SFLOAT_S8_UINT.as_raw()).contains(&format.as_raw())
            && ask().optimal_tiling_features.contains(features)
    }

    pub(super) fn allocate(&self, request: MemoryRequest) -> Result<Allocation, GpuError> {
        let bytes = request.requirements.size;
        let mut bookkeeping = self.bookkeeping();
        let what = || format!("{}, {} MiB", request.name, bytes.div_ceil(1 << 20));
        let memory =
            self.shared.allocator().allocate(&request).ok_or_else(|| GpuError::OutOfMemory { what: what() })?;
        *bookkeeping.used.of(self.purpose) += bytes;
        bookkeeping.held_bytes += bytes;
        if self.gpu().0.allocator.is_none() {
            self.named(memory.block, if request.kind == MemoryKind::Device { "device memory" } else { "host memory" });
        }
        Ok(Allocation { memory, bytes })
    }

    /// Queues an object to be destroyed once the frames begun so far have finished.
    pub(super) fn retire(&self, object: Retired) {
        let mut bookkeeping = self.bookkeeping();
        if let Retired::Memory(allocation) = &object {
            *bookkeeping.used.of(self.purpose) -= allocation.bytes;
        }
        let frames = bookkeeping.frames;
        bookkeeping.retired.push_back((frames, object));
    }
}

/// Makes a C string of a name, with a space for any NUL, which a user's names may hold.
pub(super) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl Shared {
    fn bookkeeping(&self) -> MutexGuard<'_, Bookkeeping> {
        self.bookkeeping.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allocator(&self) -> &dyn Allocator {
        self.gpu.0.allocator.as_deref().unwrap_or(&self.pool)
    }

    fn collect(&self, finished: u64) {
        let device = &self.gpu.0.raw;
        let bookkeeping = &mut *self.bookkeeping();
        while let Some((_, object)) = bookkeeping.retired.pop_front_if(|(frames, _)| *frames <= finished) {
            // SAFETY: the object's owner is gone, and every frame that could use it has finished.
            unsafe {
                match object {
                    Retired::Buffer(raw) => device.destroy_buffer(raw, None),
                    Retired::Image(raw) => device.destroy_image(raw, None),
                    Retired::View(raw) => device.destroy_image_view(raw, None),
                    Retired::Memory(Allocation { memory, bytes }) => {
                        bookkeeping.held_bytes -= bytes;
                        self.allocator().free(memory);
                    }
                    Retired::Sampler(raw) => device.destroy_sampler(raw, None),
                    Retired::Pipeline(raw) => device.destroy_pipeline(raw, None),
                    Retired::PipelineLayout(raw) => device.destroy_pipeline_layout(raw, None),
                    Retired::SetLayout(raw) => device.destroy_descriptor_set_layout(raw, None),
                    Retired::DescriptorPool(raw) => device.destroy_descriptor_pool(raw, None),
                    Retired::QueryPool(raw) => device.destroy_query_pool(raw, None),
                    Retired::CommandPool(raw) => device.destroy_command_pool(raw, None),
                    Retired::Fence(raw) => device.destroy_fence(raw, None),
                }
            }
        }
    }
}

impl Drop for Shared {
    /// The renderer is gone, which its host allows only once its frames have finished.
    fn drop(&mut self) {
        self.collect(u64::MAX);
        if let leaked @ 1.. = self.bookkeeping().held_bytes {
            self.gpu.validation_log().push(format!("leaked {leaked} bytes of device memory"));
        }
    }
}
