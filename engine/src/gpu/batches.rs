//! The command buffers of one frame on Throng's own queue. Each is submitted by itself, so that a long frame is many short
//! submissions: Windows resets a device on which one takes two seconds.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

use super::device::Retired;
use super::error::VulkanResultExt;
use super::{Device, GpuError};

/// Clones share the command buffers.
#[derive(Clone)]
pub(super) struct Batches(Arc<Mutex<CommandPool>>);

struct CommandPool {
    raw: vk::CommandPool,
    /// All that have been allocated.
    buffers: Vec<vk::CommandBuffer>,
    /// How many of them this frame has begun, and how many of those it has taken to submit.
    begun: usize,
    taken: usize,
    name: String,
    device: Device,
}

impl Batches {
    pub fn new(device: &Device, name: &str) -> Result<Self, GpuError> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.gpu().0.adapter.queue_family);
        // SAFETY: the family is the device's own.
        let raw = device.named(unsafe { device.raw().create_command_pool(&info, None) }.of(name)?, name);
        let pool =
            CommandPool { raw, buffers: Vec::new(), begun: 0, taken: 0, name: name.to_owned(), device: device.clone() };
        Ok(Self(Arc::new(Mutex::new(pool))))
    }

    fn lock(&self) -> MutexGuard<'_, CommandPool> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts another frame. None of the last one's command buffers is pending.
    pub fn reset(&self) -> Result<(), GpuError> {
        let mut pool = self.lock();
        pool.begun = 0;
        pool.taken = 0;
        // SAFETY: nothing of the pool is pending, and it is locked.
        unsafe { pool.device.raw().reset_command_pool(pool.raw, Default::default()) }.of("beginning a frame")
    }

    /// Begins the frame's next command buffer.
    pub fn begin_next(&self) -> Result<vk::CommandBuffer, GpuError> {
        let CommandPool { raw, buffers, begun, name, device, .. } = &mut *self.lock();
        if *begun == buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*raw).command_buffer_count(1);
            // SAFETY: the pool is locked.
            buffers.push(device.named(unsafe { device.raw().allocate_command_buffers(&info) }.of(name)?[0], name));
        }
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the command buffer is new or has been reset.
        unsafe { device.raw().begin_command_buffer(buffers[*begun], &info) }.of(name)?;
        *begun += 1;
        Ok(buffers[*begun - 1])
    }

    /// Takes the command buffers that wait to be submitted, but for the last one, which may still be recorded into.
    pub fn take_all_but_last(&self) -> Vec<vk::CommandBuffer> {
        let mut pool = self.lock();
        let waiting = pool.taken..pool.begun - 1;
        pool.taken = waiting.end;
        pool.buffers[waiting].to_vec()
    }
}

impl Drop for CommandPool {
    fn drop(&mut self) {
        self.device.retire(Retired::CommandPool(self.raw));
    }
}
