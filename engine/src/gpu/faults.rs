//! Fault injection for tests: a device whose calls fail on demand.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use ash::vk;

use super::memory::Pool;
use super::{Allocator, Gpu, GpuOptions, Memory, MemoryRequest};

/// What can be made to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Allocating memory, or making any object that `Cached` does not cover.
    Allocation,
    /// Making a pipeline, its layouts, a shader module or a sampler. A renderer keeps these after a failure.
    Cached,
    Submit(vk::Result),
}

thread_local! {
    /// The planned fault, and how many more calls of its kind succeed before it.
    static PLANNED: Cell<Option<(Fault, usize)>> = const { Cell::new(None) };
    static REAL: RefCell<Option<ash::Device>> = const { RefCell::new(None) };
}

/// Makes a call of this kind fail, once `after` more of them have succeeded.
pub(crate) fn plan(fault: Fault, after: usize) {
    PLANNED.set(Some((fault, after)));
}

/// Withdraws the plan, and returns whether it had been carried out.
pub(crate) fn has_struck() -> bool {
    PLANNED.take().is_none()
}

fn strikes(kind: Fault) -> bool {
    let Some((_, left)) = PLANNED.get().filter(|(fault, _)| *fault == kind) else { return false };
    PLANNED.set(left.checked_sub(1).map(|left| (kind, left)));
    left == 0
}

fn real() -> ash::Device {
    REAL.with_borrow(|real| real.clone().expect("the device was opened on this thread"))
}

struct Failing(Pool);

// SAFETY: all memory is the pool's.
unsafe impl Allocator for Failing {
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory> {
        (!strikes(Fault::Allocation)).then(|| self.0.allocate(request))?
    }

    unsafe fn free(&self, memory: Memory) {
        // SAFETY: it came from the pool.
        unsafe { self.0.free(memory) }
    }
}

/// Puts a function in the table that fails when it is told to, and else calls the real one.
macro_rules! intercept {
    ($table:ident.$call:ident, $fault:ident, ($($argument:ident: $kind:ty),*)) => {{
        unsafe extern "system" fn call(device: vk::Device, $($argument: $kind),*) -> vk::Result {
            // SAFETY: the arguments are the caller's.
            let pass = || unsafe { (real().fp_v1_0().$call)(device, $($argument),*) };
            if strikes(Fault::$fault) { vk::Result::ERROR_OUT_OF_DEVICE_MEMORY } else { pass() }
        }
        $table.$call = call;
    }};
    ($table:ident: $($call:ident($info:ident) -> $made:ident, $fault:ident;)*) => {
        $(intercept!($table.$call, $fault, (info: *const vk::$info, host: *const vk::AllocationCallbacks, made: *mut vk::$made));)*
    };
    ($table:ident.$call:ident($info:ident)) => {
        intercept!($table.$call, Cached, (cache: vk::PipelineCache, count: u32, infos: *const vk::$info, host: *const vk::AllocationCallbacks, made: *mut vk::Pipeline))
    };
}

unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo2,
    fence: vk::Fence,
) -> vk::Result {
    match PLANNED.get() {
        Some((fault @ Fault::Submit(error), _)) if strikes(fault) => error,
        // SAFETY: the arguments are the caller's.
        _ => unsafe { (real().fp_v1_3().queue_submit2)(queue, count, infos, fence) },
    }
}

/// A validated device for this thread. Its memory comes through an application's allocator.
pub(crate) fn open() -> Gpu {
    let mut gpu = Gpu::new(&GpuOptions { validate: true, ..GpuOptions::default() }).unwrap();
    let context = Arc::get_mut(&mut gpu.0).unwrap();
    let raw = context.raw.clone();
    context.allocator = Some(Arc::new(Failing(Pool::new(context).unwrap())));
    let mut core = raw.fp_v1_0().clone();
    let latest = ash::DeviceFnV1_3 { queue_submit2: submit, ..raw.fp_v1_3().clone() };
    intercept! { core:
        create_buffer(BufferCreateInfo) -> Buffer, Allocation;
        create_image(ImageCreateInfo) -> Image, Allocation;
        create_image_view(ImageViewCreateInfo) -> ImageView, Allocation;
        create_descriptor_pool(DescriptorPoolCreateInfo) -> DescriptorPool, Allocation;
        create_query_pool(QueryPoolCreateInfo) -> QueryPool, Allocation;
        create_command_pool(CommandPoolCreateInfo) -> CommandPool, Allocation;
        create_fence(FenceCreateInfo) -> Fence, Allocation;
        create_sampler(SamplerCreateInfo) -> Sampler, Cached;
        create_shader_module(ShaderModuleCreateInfo) -> ShaderModule, Cached;
        create_descriptor_set_layout(DescriptorSetLayoutCreateInfo) -> DescriptorSetLayout, Cached;
        create_pipeline_layout(PipelineLayoutCreateInfo) -> PipelineLayout, Cached;
    }
    intercept!(core.create_compute_pipelines(ComputePipelineCreateInfo));
    intercept!(core.create_graphics_pipelines(GraphicsPipelineCreateInfo));
    intercept!(core.allocate_command_buffers, Allocation, (info: *const vk::CommandBufferAllocateInfo, made: *mut vk::CommandBuffer));
    context.raw = ash::Device::from_parts_1_3(raw.handle(), core, raw.fp_v1_1().clone(), raw.fp_v1_2().clone(), latest);
    REAL.set(Some(raw));
    gpu
}
