//! An open device.

use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex};

use ash::vk;

use super::adapter::{self, Adapter, CanPresent};
use super::error::VulkanResultExt;
use super::instance::Instance;
use super::pipeline_cache::{PipelineCache, PipelineCounts};
use super::{Allocator, DeviceInfo, Features, GpuError, GpuOptions, Misuse, ValidationLog};

/// A Vulkan device. Clones share it. One that Throng opened closes when the last of them and of its renderers is gone.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Context>);

pub(super) struct Context {
    pub raw: ash::Device,
    pub adapter: Adapter,
    /// Vulkan wants a queue used by one thread at a time. It is null for an application's device.
    pub queue: Mutex<vk::Queue>,
    pub allocator: Option<Arc<dyn Allocator>>,
    pub pipeline_cache: PipelineCache,
    /// The defaults, for an application's device.
    pub options: GpuOptions,
    /// The frames that have been submitted, for a device that pretends to be lost.
    pub frames_submitted: AtomicU32,
    pub instance: Arc<Instance>,
}

/// Loads a Vulkan 1.2 device's function table so that 1.3's commands work: each is loaded under its `KHR` name where an
/// enabled extension has one.
pub(super) fn with_extension_commands(instance: &ash::Instance, device: vk::Device) -> ash::Device {
    // SAFETY: the device is the instance's, and a promoted command has the same signature under both names.
    unsafe {
        let find = |name: &CStr| instance.get_device_proc_addr(device, name.as_ptr());
        let load = |name: &CStr| {
            let alias = CString::new([name.to_bytes(), b"KHR"].concat()).unwrap_or_default();
            find(&alias).or_else(|| find(name)).map_or(std::ptr::null(), |command| command as *const _)
        };
        ash::Device::load_with(load, device)
    }
}

impl Gpu {
    /// Opens a device for drawing without a window.
    pub fn new(options: &GpuOptions) -> Result<Self, GpuError> {
        Self::without_window(options, ValidationLog::default())
    }

    fn without_window(options: &GpuOptions, log: ValidationLog) -> Result<Self, GpuError> {
        Self::open(Arc::new(Instance::new(options, &[], log)?), options, &[], &|_, _| true)
    }

    /// Opens the same physical device again, to go on after [`GpuError::DeviceLost`]. The two share their validation log.
    pub fn reopen(&self) -> Result<Self, GpuError> {
        Self::without_window(&self.before_reopening()?, self.validation_log())
    }

    /// Saves the pipelines for the next device, and returns the options to open that with.
    pub(super) fn before_reopening(&self) -> Result<GpuOptions, GpuError> {
        if self.0.instance.is_borrowed() {
            return Err(Misuse::HostedDevice.into());
        }
        self.save_pipeline_cache();
        let mut options = self.0.options.clone();
        // While a card is being reset, another device may be the best.
        options.device = Some(self.info().name.clone());
        options.pretend.lost_after = None;
        Ok(options)
    }

    /// Every device of this machine, in the order that [`GpuOptions::device`] numbers them.
    pub fn list() -> Result<Vec<DeviceInfo>, GpuError> {
        let adapters =
            adapter::list(&Instance::new(&GpuOptions::default(), &[], ValidationLog::default())?, &|_, _| true)?;
        Ok(adapters.into_iter().map(|adapter| adapter.info).collect())
    }

    pub(super) fn open(
        instance: Arc<Instance>,
        options: &GpuOptions,
        extensions: &[&CStr],
        can_present: CanPresent,
    ) -> Result<Self, GpuError> {
        let mut adapter = adapter::choose(&adapter::list(&instance, can_present)?, options.device.as_deref())?;
        adapter.pretend(&options.pretend);
        let mut extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        extensions.extend(adapter.is_portability_subset.then_some(ash::khr::portability_subset::NAME.as_ptr()));
        extensions.extend(adapter::PROMOTED.iter().filter(|_| adapter.is_before_1_3).map(|name| name.as_ptr()));
        extensions
            .extend(options.pipeline_statistics.then_some(ash::khr::pipeline_executable_properties::NAME.as_ptr()));
        let queue =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        // SAFETY: the adapter is the instance's, and would lack something if it had no Vulkan 1.2.
        let wanted = unsafe { Features::wanted(&instance.raw, adapter.raw) };
        let Features { core, mut v12, .. } =
            if options.pretend.no_optional_features { Features::required() } else { wanted };
        // Vulkan 1.3 and the two extensions each guarantee these.
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut barriers = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queue)
            .enabled_extension_names(&extensions)
            .enabled_features(&core)
            .push_next(&mut v12)
            .push_next(&mut rendering)
            .push_next(&mut barriers);
        let mut portability =
            vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().mutable_comparison_samplers(true);
        if adapter.is_portability_subset {
            info = info.push_next(&mut portability);
        }
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        if options.pipeline_statistics {
            info = info.push_next(&mut statistics);
        }
        // SAFETY: the adapter is the instance's, and has every feature that is asked for.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }.of("the device")?;
        let raw = if adapter.is_before_1_3 { with_extension_commands(&instance.raw, raw.handle()) } else { raw };
        // SAFETY: the device was made with this queue.
        let queue = Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) });
        Ok(Self(Arc::new(Context {
            pipeline_cache: PipelineCache::open(&raw, adapter.build, options.cache_folder.as_deref()),
            raw,
            adapter,
            queue,
            allocator: None,
            options: options.clone(),
            frames_submitted: AtomicU32::new(0),
            instance,
        })))
    }

    /// What the device is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.adapter.info
    }

    /// How many pipelines it has made so far.
    pub fn pipeline_counts(&self) -> PipelineCounts {
        self.0.pipeline_cache.counts()
    }

    /// Writes what has been compiled to [`GpuOptions::cache_folder`]. Closing the device does this too.
    pub(crate) fn save_pipeline_cache(&self) {
        self.0.pipeline_cache.save(&self.0.raw);
    }

    /// The validation layer's messages, and any memory that a renderer leaked.
    pub fn validation_log(&self) -> ValidationLog {
        ValidationLog::clone(&self.0.instance.log)
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(self.info()).finish()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // The allocator may hold memory of this device, so it goes first.
        self.allocator = None;
        if !self.instance.is_borrowed() {
            self.pipeline_cache.save(&self.raw);
            // SAFETY: every object of the device holds it alive, and was destroyed after its last use.
            unsafe {
                self.raw.destroy_pipeline_cache(self.pipeline_cache.raw, None);
                self.raw.destroy_device(None);
            }
        }
    }
}
