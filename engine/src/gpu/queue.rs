//! Submitting and waiting, which only hosts do.

use std::sync::PoisonError;

use ash::vk;

use super::device::Retired;
use super::error::VulkanResultExt;
use super::{Commands, Device, GpuError};

/// The host records one frame while the device runs the one before.
pub(super) const FRAMES_IN_FLIGHT: usize = 2;

struct Slot {
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    /// While it is pending: how many of the renderer's frames are done once its fence is signalled.
    pending: Option<u64>,
}

/// A ring of command buffers on the device's queue. Dropping it waits for them.
pub(crate) struct Queue {
    slots: Vec<Slot>,
    next: usize,
    finished: u64,
    device: Device,
}

impl Queue {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        if device.gpu().0.instance.is_borrowed() {
            return Err(super::Misuse::HostedDevice.into());
        }
        let mut queue = Self { slots: Vec::new(), next: 0, finished: 0, device: device.clone() };
        device.named(*device.gpu().0.queue.lock().unwrap_or_else(PoisonError::into_inner), "Throng's queue");
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(device.gpu().0.adapter.queue_family);
        for index in 0..FRAMES_IN_FLIGHT {
            let name = format!("frame {index}");
            // The slot is stored before its objects are made, so that dropping the queue frees them after a failure.
            let slot = queue.slots.push_mut(Slot {
                pool: vk::CommandPool::null(),
                commands: vk::CommandBuffer::null(),
                fence: vk::Fence::null(),
                pending: None,
            });
            // SAFETY: the family is the device's own.
            unsafe {
                slot.pool = device.named(device.raw().create_command_pool(&pool_info, None).of(&name)?, &name);
                let info = vk::CommandBufferAllocateInfo::default().command_pool(slot.pool).command_buffer_count(1);
                slot.commands = device.named(device.raw().allocate_command_buffers(&info).of(&name)?[0], &name);
                slot.fence = device.named(device.raw().create_fence(&Default::default(), None).of(&name)?, &name);
            }
        }
        Ok(queue)
    }

    /// How many of the renderer's frames are known to be done.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    /// Which of the ring's slots is recorded next.
    #[cfg(feature = "window")]
    pub(super) fn slot(&self) -> usize {
        self.next
    }

    fn wait_for(&mut self, slot: usize) -> Result<(), GpuError> {
        let Slot { fence, pending: Some(frames), .. } = self.slots[slot] else { return Ok(()) };
        let _span = tracing::trace_span!("wait").entered();
        // SAFETY: the fence was submitted, and is reset only once it is signalled.
        unsafe {
            self.device.raw().wait_for_fences(&[fence], true, u64::MAX).of("waiting for a frame")?;
            self.device.raw().reset_fences(&[fence]).of("waiting for a frame")?;
        }
        self.slots[slot].pending = None;
        self.finished = self.finished.max(frames);
        Ok(())
    }

    pub fn wait_for_all(&mut self) -> Result<(), GpuError> {
        (0..self.slots.len()).try_for_each(|slot| self.wait_for(slot))
    }

    /// Waits until a command buffer is free, and begins it.
    pub fn begin(&mut self) -> Result<Commands, GpuError> {
        self.wait_for(self.next)?;
        let slot = &self.slots[self.next];
        let raw = self.device.raw();
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the command buffer is not pending, and is this queue's alone.
        unsafe {
            raw.reset_command_pool(slot.pool, Default::default()).of("beginning a frame")?;
            raw.begin_command_buffer(slot.commands, &info).of("beginning a frame")?;
            Ok(Commands::new(&self.device, slot.commands))
        }
    }

    /// Submits what [`begin`](Self::begin) gave, which completes the renderer's first `frames` frames.
    pub fn submit(&mut self, commands: Commands, frames: u64) -> Result<(), GpuError> {
        self.submit_between(commands, frames, &[], &[])
    }

    pub(super) fn submit_between(
        &mut self,
        commands: Commands,
        frames: u64,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
    ) -> Result<(), GpuError> {
        let _span = tracing::trace_span!("submit", frame = frames.saturating_sub(1)).entered();
        let slot = &mut self.slots[self.next];
        let raw = self.device.raw();
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands.raw)];
        let info = vk::SubmitInfo2::default().command_buffer_infos(&buffers);
        let info = info.wait_semaphore_infos(wait).signal_semaphore_infos(signal);
        let queue = self.device.gpu().0.queue.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the command buffer is recording, the fence is unsignalled, and the queue is locked.
        unsafe {
            raw.end_command_buffer(commands.raw).of("ending a frame")?;
            raw.queue_submit2(*queue, &[info], slot.fence).of("submitting a frame")?;
        }
        slot.pending = Some(frames);
        self.next = (self.next + 1) % FRAMES_IN_FLIGHT;
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // If the device is lost, nothing is running on it either.
        let _ = self.wait_for_all();
        for slot in &self.slots {
            self.device.retire(Retired::Fence(slot.fence));
            self.device.retire(Retired::CommandPool(slot.pool));
        }
    }
}
