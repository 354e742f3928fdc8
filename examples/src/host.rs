//! An application's instance, device and queue.

use std::cell::RefCell;
use std::ffi::c_void;

use throng::ash::{self, ext, vk};
use throng::embed::{Features, HostDevice};

use crate::Result;

type Destructor = Box<dyn FnOnce(&ash::Device)>;

thread_local! {
    static MESSAGES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// An application's Vulkan device. It owns whatever is made through it, until it is dropped.
pub struct Host {
    /// What [`throng::Gpu::from_host`] takes.
    pub lent: HostDevice,
    queue: vk::Queue,
    pool: vk::CommandPool,
    made: RefCell<Vec<Destructor>>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    entry: ash::Entry,
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    MESSAGES.with_borrow_mut(|all| all.push(message.to_string_lossy().into()));
    vk::FALSE
}

impl Host {
    /// Opens the first device. With `validate`, [`messages`](Self::messages) has what the validation layer says.
    pub fn new(validate: bool) -> Result<Self> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let extensions = [ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if validate {
            info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions).push_next(&mut checks);
        }
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(on_message));
        // SAFETY: each call gets what the ones before it made.
        unsafe {
            let entry = ash::Entry::load()?;
            let instance = entry.create_instance(&info, None)?;
            let listen =
                || ext::debug_utils::Instance::new(&entry, &instance).create_debug_utils_messenger(&listener, None);
            let messenger = validate.then(listen).transpose()?;
            let mut lent = open_device(&instance)?;
            lent.has_debug_utils = validate;
            let queue = lent.device.get_device_queue(lent.queue_family, 0);
            let pool = lent.device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(lent.queue_family),
                None,
            )?;
            Ok(Self { lent, queue, pool, made: RefCell::default(), messenger, entry })
        }
    }

    /// Takes the validation messages that have come on this thread.
    pub fn messages() -> Vec<String> {
        MESSAGES.take()
    }

    /// Records a command buffer, and submits it even if `record` fails.
    pub fn submit<T>(&self, record: impl FnOnce(vk::CommandBuffer) -> Result<T>) -> Result<T> {
        let device = &self.lent.device;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool);
        // SAFETY: the command buffer is new, and only this thread has the queue.
        unsafe {
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            let outcome = record(commands[0]);
            device.end_command_buffer(commands[0])?;
            device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            outcome
        }
    }

    /// Waits until all that was submitted has finished.
    pub fn wait(&self) -> Result {
        // SAFETY: only this thread has the queue.
        Ok(unsafe { self.lent.device.queue_wait_idle(self.queue) }?)
    }

    /// Keeps an object until the host is dropped, which then calls `destroy` on it.
    pub(crate) fn own<T: Copy + 'static>(
        &self,
        made: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        // SAFETY: it runs once, when the device is idle.
        self.made.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, made, None) }));
        made
    }

    pub(crate) fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        Ok(self.own(Self::allocate_on(&self.lent, needs, flags)?, ash::Device::free_memory))
    }

    /// A block of memory, which the caller frees.
    pub fn allocate_on(
        host: &HostDevice,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the type is one of the device's.
        unsafe {
            let types = host.instance.get_physical_device_memory_properties(host.physical_device).memory_types;
            let fits =
                |&at: &u32| needs.memory_type_bits >> at & 1 == 1 && types[at as usize].property_flags.contains(flags);
            let info = vk::MemoryAllocateInfo::default().memory_type_index((0..32).find(fits).ok_or("no memory fits")?);
            Ok(host.device.allocate_memory(&info.allocation_size(needs.size), None)?)
        }
    }
}

/// # Safety
/// The instance is of Vulkan 1.3.
unsafe fn open_device(instance: &ash::Instance) -> Result<HostDevice> {
    // SAFETY: the queue family and the features are the physical device's own.
    unsafe {
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("there is no Vulkan device")?;
        let families = instance.get_physical_device_queue_family_properties(physical);
        let draws = |family: &vk::QueueFamilyProperties| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        };
        let family = families.iter().position(draws).ok_or("no queue can draw")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        // An application adds its own features to these.
        let features = Features::wanted(instance, physical);
        let mut v12 = features.v12;
        let mut v13 = features.v13;
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features.core);
        let device = instance.create_device(physical, &info.push_next(&mut v12).push_next(&mut v13), None)?;
        Ok(HostDevice::new(instance, physical, &device, family, features))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let HostDevice { instance, device, .. } = &self.lent;
        // SAFETY: the device is idle, and each object goes before what it was made from.
        unsafe {
            device.device_wait_idle().ok();
            self.made.take().into_iter().rev().for_each(|destroy| destroy(device));
            device.destroy_command_pool(self.pool, None);
            device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, instance).destroy_debug_utils_messenger(messenger, None);
            }
            instance.destroy_instance(None);
        }
    }
}
