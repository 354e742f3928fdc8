//! One renderer's handle to a device: its memory, its debug names for objects, and its deferred deletion queue.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, vk};

use super::memory::{Pool, available_bytes};
use super::{Allocator, Gpu, GpuError, Memory, MemoryKind, MemoryRequest, MemoryUse, Purpose, pages};

/// The driver is asked for the memory budget once in so many frames.
const BUDGET_PERIOD_FRAMES: u64 = 32;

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
    /// See [`Device::for_dry_run`].
    is_dry: bool,
    /// This field is dropped last, so that the device outlives the pool.
    gpu: Gpu,
}

#[derive(Default)]
struct Bookkeeping {
    used: MemoryUse,
    /// All that has been allocated and not yet freed.
    held_bytes: u64,
    /// What the device has for this renderer, when the driver was last asked.
    available_bytes: u64,
    /// What the settings put in its place.
    budget_override: Option<u64>,
    /// Frames begun so far.
    frames: u64,
    /// Each object with the count of frames that must finish before it is destroyed.
    retired: VecDeque<(u64, Retired)>,
}

impl Device {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Self::with(gpu, false, available_bytes(&gpu.0, 0))
    }

    /// A device for finding out what a frame would do. Its buffers and images have no memory and null handles, so what is
    /// recorded with them goes to [`Commands::dry`](super::Commands::dry).
    pub fn for_dry_run(&self) -> Result<Self, GpuError> {
        let available_bytes = self.bookkeeping().available_bytes;
        Self::with(self.gpu(), true, available_bytes)
    }

    fn with(gpu: &Gpu, is_dry: bool, available_bytes: u64) -> Result<Self, GpuError> {
        let instance = &gpu.0.instance;
        let has_labels = instance.has_debug_utils && !is_dry;
        let shared = Shared {
            bookkeeping: Mutex::new(Bookkeeping { available_bytes, ..Bookkeeping::default() }),
            pool: Pool::new(&gpu.0)?,
            debug: has_labels.then(|| ext::debug_utils::Device::new(&instance.raw, &gpu.0.raw)),
            is_dry,
            gpu: gpu.clone(),
        };
        Ok(Self { shared: Arc::new(shared), purpose: Purpose::Picture })
    }

    pub fn is_dry(&self) -> bool {
        self.shared.is_dry
    }

    /// Whether it is an application's.
    pub fn is_hosted(&self) -> bool {
        self.gpu().0.instance.is_borrowed()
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

    /// The largest buffer, which is bound in [pages](pages) if it passes the binding range.
    pub fn max_buffer_bytes(&self) -> u64 {
        pages::max_buffer_bytes(self.limits())
    }

    /// The largest buffer that can be bound whole.
    pub fn binding_range(&self) -> u64 {
        u64::from(self.limits().max_storage_buffer_range).min(self.max_buffer_bytes())
    }

    /// The memory that the renderer means to stay within: what the device has for it, unless `chosen` says otherwise.
    pub fn budget_or(&self, chosen: Option<u64>) -> u64 {
        chosen.unwrap_or_else(|| self.bookkeeping().available_bytes)
    }

    /// The most that a pool may take whose overflow is handled, such as that of particles: at most an eighth of the frame's
    /// budget. It is a power of two, so that it seldom changes.
    pub fn max_pool_bytes(&self) -> u64 {
        let chosen = self.bookkeeping().budget_override;
        (1 << (self.budget_or(chosen) / 8).max(1 << 16).ilog2()).min(self.max_buffer_bytes())
    }

    pub fn has_64_bit_atomics(&self) -> bool {
        self.gpu().0.adapter.has_64_bit_atomics
    }

    pub fn has_descriptor_indexing(&self) -> bool {
        self.gpu().0.adapter.has_descriptor_indexing
    }

    /// Whether BC textures stay compressed. A software driver would decode a block again for each texel that it reads, which
    /// doubles the time of a textured frame, and its memory is the host's anyway.
    pub fn keeps_blocks(&self) -> bool {
        let adapter = &self.gpu().0.adapter;
        adapter.has_block_compression && (adapter.info.kind != super::DeviceKind::Software || adapter.is_pretended_card)
    }

    /// 1 without anisotropic filtering.
    pub fn max_anisotropy(&self) -> f32 {
        if self.gpu().0.adapter.has_anisotropy { self.limits().max_sampler_anisotropy } else { 1.0 }
    }

    /// The memory taken from the driver, the unused part of pools included.
    pub fn memory_bytes(&self) -> u64 {
        self.bytes_by_heap().iter().sum::<u64>().max(self.bookkeeping().held_bytes)
    }

    pub fn spilled_bytes(&self) -> u64 {
        self.shared.pool.spilled_bytes()
    }

    /// What Throng's own allocator has taken from each heap.
    pub fn bytes_by_heap(&self) -> Vec<u64> {
        self.shared.pool.bytes_by_heap()
    }

    /// Starts a frame, and returns its number from 0. Objects that are dropped from now on are destroyed only once that
    /// frame has finished.
    pub fn begin_frame(&self, budget_override: Option<u64>) -> u64 {
        let mut bookkeeping = self.bookkeeping();
        bookkeeping.budget_override = budget_override;
        if !self.is_dry() && bookkeeping.frames.is_multiple_of(BUDGET_PERIOD_FRAMES) {
            bookkeeping.available_bytes = available_bytes(&self.gpu().0, bookkeeping.used.on_device());
        }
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
        if request.kind != MemoryKind::Device && memory.mapped.is_none() {
            // SAFETY: this allocator has just given it, and nothing uses it.
            unsafe { self.shared.allocator().free(memory) };
            return Err(super::Misuse::UnmappedMemory.into());
        }
        *bookkeeping.used.of(self.purpose) += bytes;
        bookkeeping.held_bytes += bytes;
        if self.gpu().0.allocator.is_none() {
            self.named(memory.block, if request.kind == MemoryKind::Device { "device memory" } else { "host memory" });
        }
        Ok(Allocation { memory, bytes })
    }

    /// Lets the host see what the device has written to read-back memory. An application's allocator gives only coherent memory.
    pub(super) fn invalidate(&self, allocation: &Allocation) {
        self.shared.pool.invalidate(&allocation.memory);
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
