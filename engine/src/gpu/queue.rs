//! Submitting and waiting, which only hosts do.

use std::sync::atomic::Ordering;
use std::sync::{MutexGuard, PoisonError};

use ash::vk;

use super::batches::Batches;
use super::device::Retired;
use super::error::VulkanResultExt;
use super::{Commands, Device, GpuError};

/// The host records one frame while the device runs the one before.
pub(super) const FRAMES_IN_FLIGHT: usize = 2;

struct Slot {
    batches: Batches,
    fence: vk::Fence,
    /// While it is pending: how many of the renderer's frames are done once its fence is signalled.
    pending: Option<u64>,
}

/// The semaphores around a frame's last submission.
#[derive(Clone, Copy)]
pub(crate) struct Semaphores {
    pub(super) wait: vk::Semaphore,
    pub(super) signal: vk::Semaphore,
}

/// A ring of frames on the device's queue. Dropping it waits for them.
pub(crate) struct Queue {
    slots: Vec<Slot>,
    next: usize,
    finished: u64,
    /// Why an earlier part of the frame could not be submitted.
    failure: Option<GpuError>,
    device: Device,
}

/// The device's queue, for this thread alone.
pub(super) fn lock(device: &Device) -> MutexGuard<'_, vk::Queue> {
    device.gpu().0.queue.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for all that has been submitted. If the device is lost, nothing is running on it either.
pub(super) fn wait_until_idle(device: &Device) {
    // SAFETY: the queue is locked.
    let _ = unsafe { device.raw().queue_wait_idle(*lock(device)) };
}

impl Queue {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        if device.is_hosted() {
            return Err(super::Misuse::HostedDevice.into());
        }
        let mut queue = Self { slots: Vec::new(), next: 0, finished: 0, failure: None, device: device.clone() };
        device.named(*lock(device), "Throng's queue");
        for index in 0..FRAMES_IN_FLIGHT {
            let name = format!("frame {index}");
            let batches = Batches::new(device, &name)?;
            // SAFETY: a fence needs no feature.
            let fence = unsafe { device.raw().create_fence(&Default::default(), None) }.of(&name)?;
            queue.slots.push(Slot { batches, fence: device.named(fence, &name), pending: None });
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
        self.check_pretended_loss()?;
        self.finished = self.finished.max(frames);
        Ok(())
    }

    fn check_pretended_loss(&self) -> Result<(), GpuError> {
        let context = &self.device.gpu().0;
        let submitted = context.frames_submitted.load(Ordering::Relaxed);
        if context.options.pretend.lost_after.is_some_and(|last| submitted >= last) {
            Err(GpuError::DeviceLost)
        } else {
            Ok(())
        }
    }

    /// Waits until nothing is running, whether the device has finished or is lost.
    pub fn wait_until_idle(&self) {
        wait_until_idle(&self.device);
    }

    pub fn wait_for_all(&mut self) -> Result<(), GpuError> {
        (0..self.slots.len()).try_for_each(|slot| self.wait_for(slot))
    }

    /// Waits until a slot is free, and begins a frame in it.
    pub fn begin(&mut self) -> Result<Commands, GpuError> {
        self.wait_for(self.next)?;
        let batches = &self.slots[self.next].batches;
        batches.reset()?;
        Commands::in_batches(&self.device, batches.clone())
    }

    /// Submits what has been recorded so far, so that the device can start on it. After an error the frame is lost, and
    /// [`submit`](Self::submit) returns that error too.
    #[cfg(feature = "window")]
    pub fn flush(&mut self, commands: &Commands) -> Result<(), GpuError> {
        commands.split()?;
        self.submit_earlier_batches().inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Submits the rest of what [`begin`](Self::begin) gave, which completes the renderer's first `frames` frames.
    pub fn submit(&mut self, commands: Commands, frames: u64, semaphores: Option<Semaphores>) -> Result<(), GpuError> {
        let _span = tracing::trace_span!("submit", frame = frames.saturating_sub(1)).entered();
        let so_far = self.failure.take().map_or_else(|| self.submit_earlier_batches(), Err);
        let fence = self.slots[self.next].fence;
        // No fence follows the batches that did go through, so after an error they are waited for here.
        so_far
            .and_then(|()| self.submit_batch(commands.raw(), semaphores, fence))
            .inspect_err(|_| wait_until_idle(&self.device))?;
        self.device.gpu().0.frames_submitted.fetch_add(1, Ordering::Relaxed);
        self.slots[self.next].pending = Some(frames);
        self.next = (self.next + 1) % FRAMES_IN_FLIGHT;
        Ok(())
    }

    fn submit_earlier_batches(&self) -> Result<(), GpuError> {
        let earlier = self.slots[self.next].batches.take_all_but_last();
        earlier.into_iter().try_for_each(|batch| self.submit_batch(batch, None, vk::Fence::null()))
    }

    fn submit_batch(
        &self,
        batch: vk::CommandBuffer,
        semaphores: Option<Semaphores>,
        fence: vk::Fence,
    ) -> Result<(), GpuError> {
        let context = &self.device.gpu().0;
        self.check_pretended_loss()?;
        let at_any_stage = |semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let wait = semaphores.map(|semaphores| at_any_stage(semaphores.wait));
        let signal = semaphores.map(|semaphores| at_any_stage(semaphores.signal));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(batch)];
        let info = vk::SubmitInfo2::default().command_buffer_infos(&buffers);
        let info = info.wait_semaphore_infos(wait.as_slice()).signal_semaphore_infos(signal.as_slice());
        // SAFETY: the command buffer is recording, the fence is null or unsignalled, and the queue is locked.
        unsafe {
            context.raw.end_command_buffer(batch).of("ending a frame")?;
            context.raw.queue_submit2(*lock(&self.device), &[info], fence).of("submitting a frame")
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // A frame that was given up may have left batches running that no fence follows.
        wait_until_idle(&self.device);
        for slot in &self.slots {
            self.device.retire(Retired::Fence(slot.fence));
        }
    }
}
