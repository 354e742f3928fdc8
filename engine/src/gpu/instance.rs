//! The Vulkan instance, and the validation layer's messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, vk};

use super::error::VulkanResultExt;
use super::{GpuError, GpuOptions, MissingDriver, loader};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// A fault usually repeats every frame, and the first few messages say it all.
const MESSAGES_KEPT: usize = 100;
/// With these, GPU-assisted validation says that it is slow and what it has turned on for itself. They say nothing of Throng.
const REMARKS_ON_THE_LAYER: [&CStr; 3] =
    [c"VALIDATION-SETTINGS", c"WARNING-Setting-Limit-Adjusted", c"GPUAV-Compile-time-general-buffer"];

/// The warnings and errors of the validation layer. Clones share them, and outlive the device, so that leaks found
/// while it is destroyed can be read too.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// The first hundred messages.
    pub fn messages(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn push(&self, message: String) {
        let mut messages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if messages.len() < MESSAGES_KEPT {
            tracing::error!("{message}");
            messages.push(message);
        }
    }
}

pub(super) struct Instance {
    /// `None` for an application's instance.
    pub entry: Option<ash::Entry>,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    /// Boxed, since the messenger holds its address.
    pub log: Box<ValidationLog>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let (id, message) = unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str()) };
    if id.is_some_and(|id| REMARKS_ON_THE_LAYER.contains(&id)) {
        tracing::info!("{}", message.unwrap_or_default().to_string_lossy());
        return vk::FALSE;
    }
    // SAFETY: `log` is the instance's box, which outlives the messenger.
    let log = unsafe { &*log.cast::<ValidationLog>() };
    log.push(message.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

fn listener(log: &ValidationLog) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
    // General messages are the loader's remarks on the machine's drivers.
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(on_message))
        .user_data(std::ptr::from_ref(log).cast_mut().cast())
}

pub(super) fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// Makes synchronisation validation look at what shaders read and write. Older layers always do, and skip this.
static SHADER_ACCESSES: (&CStr, vk::Bool32) = (c"syncval_shader_accesses_heuristic", vk::TRUE);

impl Instance {
    /// Makes an instance with the `required` extensions. The validation layer's messages go to `log`.
    pub fn new(options: &GpuOptions, required: &[*const c_char], log: ValidationLog) -> Result<Self, GpuError> {
        let validate = options.validate;
        let entry = loader::load()?;
        // SAFETY: this query has no preconditions.
        let available = unsafe { entry.enumerate_instance_extension_properties(None) }.of("listing extensions")?;
        // SAFETY: this query has no preconditions.
        let layers = unsafe { entry.enumerate_instance_layer_properties() }.of("listing layers")?;
        if validate && !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
            return Err(GpuError::NoValidationLayer);
        }

        // SAFETY: the names are the C strings of Vulkan's own extensions.
        let mut names = required.iter().map(|&name| unsafe { CStr::from_ptr(name) });
        if let Some(missing) = names.find(|name| !lists(&available, name)) {
            return Err(GpuError::NoDriver { cause: MissingDriver::NoPresentation { extension: missing } });
        }

        let has_debug_utils = validate || lists(&available, ext::debug_utils::NAME);
        let portable = lists(&available, ash::khr::portability_enumeration::NAME);
        let mut extensions = required.to_vec();
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        extensions.extend(portable.then_some(ash::khr::portability_enumeration::NAME.as_ptr()));
        let log = Box::new(log);
        let validation = validate.then_some(Validation { log: &log, is_gpu_assisted: options.gpu_assisted });
        let raw = create(&entry, extensions, validation, portable).map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => GpuError::NoDriver { cause: MissingDriver::Incompatible },
            vk::Result::ERROR_LAYER_NOT_PRESENT => GpuError::NoValidationLayer,
            result => GpuError::Vulkan { what: "the instance".to_owned(), result },
        })?;

        let mut instance = Self { entry: Some(entry.clone()), raw, has_debug_utils, log, messenger: None };
        if validate {
            instance.listen(&entry)?;
        }
        Ok(instance)
    }

    pub fn borrowed(raw: ash::Instance, has_debug_utils: bool) -> Self {
        Self { entry: None, raw, has_debug_utils, log: Box::default(), messenger: None }
    }

    pub fn is_borrowed(&self) -> bool {
        self.entry.is_none()
    }

    fn listen(&mut self, entry: &ash::Entry) -> Result<(), GpuError> {
        let info = listener(&self.log);
        let debug = ext::debug_utils::Instance::new(entry, &self.raw);
        // SAFETY: the extension is enabled, and the log is dropped after the messenger.
        self.messenger = Some(unsafe { debug.create_debug_utils_messenger(&info, None) }.of("the debug messenger")?);
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Validation<'a> {
    log: &'a ValidationLog,
    is_gpu_assisted: bool,
}

fn create(
    entry: &ash::Entry,
    mut extensions: Vec<*const c_char>,
    validation: Option<Validation>,
    portable: bool,
) -> Result<ash::Instance, vk::Result> {
    let application = vk::ApplicationInfo::default().engine_name(c"Throng").api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if portable {
        info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }
    let layers = [VALIDATION_LAYER.as_ptr()];
    let enabled = [match validation {
        Some(Validation { is_gpu_assisted: true, .. }) => vk::ValidationFeatureEnableEXT::GPU_ASSISTED,
        _ => vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
    }];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&enabled);
    let setting = [vk::LayerSettingEXT::default()
        .layer_name(VALIDATION_LAYER)
        .setting_name(SHADER_ACCESSES.0)
        .ty(vk::LayerSettingTypeEXT::BOOL32)
        .values(bytemuck::bytes_of(&SHADER_ACCESSES.1))]
    .map(|setting| vk::LayerSettingEXT { value_count: 1, ..setting });
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&setting);
    // A messenger in the chain also reports on the creation and destruction of the instance itself.
    let mut listener = validation.map(|validation| listener(validation.log));
    if let Some(listener) = &mut listener {
        info = info.enabled_layer_names(&layers).push_next(&mut features).push_next(listener);
        extensions.push(ext::validation_features::NAME.as_ptr());
        // SAFETY: the layer was listed.
        let offered = unsafe { entry.enumerate_instance_extension_properties(Some(VALIDATION_LAYER)) }?;
        if lists(&offered, ext::layer_settings::NAME) {
            // The layer reads this without its extension being enabled, which a loader older than it would refuse.
            info = info.push_next(&mut settings);
        }
    }
    // SAFETY: everything that `info` points to lives until the call returns.
    unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let Some(entry) = &self.entry else { return };
        // SAFETY: whatever was made from the instance holds it alive, so all of that is gone.
        unsafe {
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(entry, &self.raw).destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
