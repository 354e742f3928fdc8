//! Which physical device to use, and what the others lack.

use std::ffi::CStr;

use ash::vk;
use throng_shaders::layout::TEXTURE_SLOTS;

use super::error::VulkanResultExt;
use super::instance::{Instance, lists};
use super::memory_layout::MemoryLayout;
use super::{DeviceInfo, DeviceKind, Features, GpuError, Pretence};

/// The most storage buffers that any one shader binds.
const STORAGE_BUFFERS: u32 = throng_shaders::MOST_STORAGE_BUFFERS;

/// The extensions that give a Vulkan 1.2 device what Throng needs of 1.3. RenderDoc reports 1.2 for a device whose
/// buffer addresses it cannot capture.
pub(super) const PROMOTED: [&CStr; 2] = [ash::khr::dynamic_rendering::NAME, ash::khr::synchronization2::NAME];

/// A physical device, and what Throng needs to know of it.
#[derive(Clone)]
pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub memory: MemoryLayout,
    /// The layout that it pretends to have instead.
    pub pretended_memory: Option<MemoryLayout>,
    /// What a pipeline cache has to have been made by.
    pub build: DriverBuild,
    pub queue_family: u32,
    /// 0 if the queue has no timestamps.
    pub timestamp_bits: u32,
    pub has_64_bit_atomics: bool,
    pub has_anisotropy: bool,
    pub has_block_compression: bool,
    /// Whether it pretends to be a discrete card.
    pub is_pretended_card: bool,
    /// Whether shaders can index a [`TextureTable`](super::TextureTable).
    pub has_descriptor_indexing: bool,
    pub has_memory_budget: bool,
    pub is_portability_subset: bool,
    /// Whether it has [`PROMOTED`] only as extensions.
    pub is_before_1_3: bool,
}

/// One version of a driver, on one kind of chip.
#[derive(Clone, Copy, Default)]
pub(super) struct DriverBuild {
    pub vendor_id: u32,
    pub device_id: u32,
    pub driver_version: u32,
    pub pipeline_cache_uuid: [u8; vk::UUID_SIZE],
}

/// Whether a queue family of a device can present; always true without a window.
pub(super) type CanPresent<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

fn lossy_string(name: Result<&CStr, std::ffi::FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The names of those that a device does not have.
fn missing(all: &[(bool, &'static str)]) -> Vec<&'static str> {
    all.iter().filter(|(has, _)| !has).map(|&(_, name)| name).collect()
}

pub(super) fn list(instance: &Instance, can_present: CanPresent) -> Result<Vec<Adapter>, GpuError> {
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other.of("listing devices")?,
    };
    if devices.is_empty() {
        return Err(GpuError::NoDriver { cause: super::MissingDriver::NoDevice });
    }
    Ok(devices
        .into_iter()
        .map(|raw| Adapter::new(&instance.raw, raw, can_present, vk::API_VERSION_1_3, None))
        .collect())
}

impl Adapter {
    /// Inspects a physical device. `api_version` is the instance's. For a device that an application has already
    /// opened, `enabled` gives the features that it was made with, and only those count.
    pub fn new(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        can_present: CanPresent,
        api_version: u32,
        enabled: Option<Features>,
    ) -> Self {
        // SAFETY: `raw` came from this instance.
        let properties = unsafe { instance.get_physical_device_properties(raw) };
        // SAFETY: `raw` came from this instance.
        let memory = unsafe { instance.get_physical_device_memory_properties(raw) };
        // SAFETY: `raw` came from this instance.
        let families = unsafe { instance.get_physical_device_queue_family_properties(raw) };
        // SAFETY: `raw` came from this instance.
        let extensions = unsafe { instance.enumerate_device_extension_properties(raw) }.unwrap_or_default();
        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family =
            (0..).zip(&families).find(|(at, queue)| queue.queue_flags.contains(wanted) && can_present(raw, *at));
        let kind = match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
            vk::PhysicalDeviceType::CPU => DeviceKind::Software,
            _ => DeviceKind::Other,
        };
        let is_local = |heap: &&vk::MemoryHeap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL);
        let info = DeviceInfo {
            name: lossy_string(properties.device_name_as_c_str()),
            driver: String::new(),
            kind,
            memory_bytes: memory
                .memory_heaps_as_slice()
                .iter()
                .filter(is_local)
                .map(|heap| heap.size)
                .max()
                .unwrap_or(0),
            lacks: match family {
                Some(_) => Vec::new(),
                None => vec!["a queue family that can draw and compute, and present if there is a window"],
            },
            lacks_optional: Vec::new(),
        };
        let api_version = api_version.min(properties.api_version);
        let mut adapter = Self {
            raw,
            info,
            limits: properties.limits,
            memory: MemoryLayout::new(&memory),
            pretended_memory: None,
            build: DriverBuild {
                vendor_id: properties.vendor_id,
                device_id: properties.device_id,
                driver_version: properties.driver_version,
                pipeline_cache_uuid: properties.pipeline_cache_uuid,
            },
            queue_family: family.map_or(0, |(at, _)| at),
            timestamp_bits: family.map_or(0, |(_, queue)| queue.timestamp_valid_bits),
            has_64_bit_atomics: false,
            has_anisotropy: false,
            has_block_compression: false,
            is_pretended_card: false,
            has_descriptor_indexing: false,
            has_memory_budget: lists(&extensions, ash::ext::memory_budget::NAME),
            is_before_1_3: api_version < vk::API_VERSION_1_3,
            is_portability_subset: lists(&extensions, ash::khr::portability_subset::NAME),
        };
        let has_promoted = api_version >= vk::API_VERSION_1_2 && PROMOTED.iter().all(|name| lists(&extensions, name));
        if adapter.is_before_1_3 && !has_promoted {
            adapter.info.lacks.push("Vulkan 1.3");
        } else {
            adapter.read_features(instance, enabled);
        }
        adapter
    }

    /// Takes away what the device pretends to lack.
    pub fn pretend(&mut self, pretence: &Pretence) {
        pretence.tighten(&mut self.limits);
        self.pretended_memory = self.memory.pretending(pretence);
        self.is_pretended_card = pretence.discrete_mib.is_some();
        if pretence.no_optional_features {
            self.has_64_bit_atomics = false;
            self.has_anisotropy = false;
            self.has_block_compression = false;
            self.has_descriptor_indexing = false;
            self.timestamp_bits = 0;
        }
        self.info.lacks_optional = self.lacks_optional();
    }

    fn lacks_optional(&self) -> Vec<&'static str> {
        missing(&[
            (self.has_64_bit_atomics, "64-bit buffer atomics (the software rasteriser takes two passes)"),
            (self.has_anisotropy, "anisotropic filtering"),
            (self.has_block_compression, "BC textures (they take four times the memory)"),
            (self.has_descriptor_indexing, "descriptor indexing (each set of textures takes its own draws)"),
            (self.timestamp_bits != 0, "timestamps (passes have no times)"),
        ])
    }

    /// Of the features that a device of the portability subset may lack, such as one on Metal, this is the only one in use.
    fn has_comparison_samplers(&self, instance: &ash::Instance) -> bool {
        let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if self.is_portability_subset {
            let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
            // SAFETY: the device has the structure's extension.
            unsafe { instance.get_physical_device_features2(self.raw, &mut features) };
        }
        !self.is_portability_subset || portability.mutable_comparison_samplers != 0
    }

    fn read_features(&mut self, instance: &ash::Instance, enabled: Option<Features>) {
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups).push_next(&mut driver);
        // SAFETY: the device has Vulkan 1.2, which all these structures belong to.
        let features = unsafe {
            instance.get_physical_device_properties2(self.raw, &mut properties);
            enabled.unwrap_or_else(|| Features::supported(instance, self.raw))
        };
        // SAFETY: any format of Vulkan 1.0 may be asked about.
        let depth = unsafe { instance.get_physical_device_format_properties(self.raw, vk::Format::D32_SFLOAT) };
        let depth = depth.optimal_tiling_features;
        let Features { core, v12, .. } = features;
        self.info.driver =
            format!("{} {}", lossy_string(driver.driver_name_as_c_str()), lossy_string(driver.driver_info_as_c_str()));
        self.has_64_bit_atomics = core.shader_int64 != 0 && v12.shader_buffer_int64_atomics != 0;
        self.has_anisotropy = core.sampler_anisotropy != 0;
        self.has_block_compression = core.texture_compression_bc != 0;
        self.has_descriptor_indexing = core.shader_sampled_image_array_dynamic_indexing != 0
            && v12.shader_sampled_image_array_non_uniform_indexing != 0
            && v12.descriptor_binding_partially_bound != 0
            && fits_texture_table(&self.limits);
        let needs = [
            (subgroups.supported_operations.contains(vk::SubgroupFeatureFlags::BALLOT), "subgroup ballots"),
            (self.limits.max_per_stage_descriptor_storage_buffers >= STORAGE_BUFFERS, "20 storage buffers a stage"),
            (depth.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT), "32-bit float depth"),
            (self.has_comparison_samplers(instance), "mutableComparisonSamplers"),
        ];
        self.info.lacks.extend(features.missing().into_iter().chain(missing(&needs)));
        self.info.lacks_optional = self.lacks_optional();
    }
}

/// Whether a shader may have the table of all textures, and room to spare for all else that it binds.
fn fits_texture_table(limits: &vk::PhysicalDeviceLimits) -> bool {
    let most = [
        limits.max_per_stage_descriptor_samplers,
        limits.max_per_stage_descriptor_sampled_images,
        limits.max_per_stage_resources,
        limits.max_descriptor_set_samplers,
        limits.max_descriptor_set_sampled_images,
    ];
    most.iter().all(|&most| most >= 2 * TEXTURE_SLOTS)
}

/// Chooses the best device that lacks nothing. `wanted` narrows the choice by a device's number or by a part of its
/// name.
pub(super) fn choose(adapters: &[Adapter], wanted: Option<&str>) -> Result<Adapter, GpuError> {
    let is_wanted = |(number, adapter): &(usize, &Adapter)| match wanted.map(|wanted| (wanted, wanted.parse::<usize>()))
    {
        None => true,
        // A larger number is a part of a name, such as 4090.
        Some((_, Ok(asked))) if asked < 16 => asked == *number,
        Some((wanted, _)) => adapter.info.name.to_lowercase().contains(&wanted.to_lowercase()),
    };
    let candidates: Vec<_> = adapters.iter().enumerate().filter(is_wanted).map(|(_, adapter)| adapter).collect();
    if candidates.is_empty() {
        let devices = adapters.iter().enumerate().map(|(number, adapter)| format!("{number}: {}", adapter.info.name));
        return Err(GpuError::NoSuchDevice {
            wanted: wanted.unwrap_or_default().to_owned(),
            devices: devices.collect(),
        });
    }
    let describe = |adapter: &&Adapter| format!("{} lacks {}", adapter.info.name, adapter.info.lacks.join(", "));
    let best =
        candidates.iter().filter(|adapter| adapter.info.lacks.is_empty()).min_by_key(|adapter| adapter.info.kind as u8);
    let best = best.ok_or_else(|| GpuError::Unfit { devices: candidates.iter().map(describe).collect() })?;
    if wanted.is_none() {
        for unfit in candidates.iter().filter(|adapter| !adapter.info.lacks.is_empty()) {
            tracing::warn!("{}", describe(unfit));
        }
    }
    Ok((*best).clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapters() -> Vec<Adapter> {
        let adapter = |name: &str, kind, lacks: &[&'static str]| Adapter {
            raw: vk::PhysicalDevice::null(),
            info: DeviceInfo {
                name: name.to_owned(),
                driver: String::new(),
                kind,
                memory_bytes: 0,
                lacks: lacks.to_vec(),
                lacks_optional: Vec::new(),
            },
            limits: vk::PhysicalDeviceLimits::default(),
            memory: MemoryLayout::default(),
            pretended_memory: None,
            build: DriverBuild::default(),
            has_memory_budget: false,
            queue_family: 0,
            timestamp_bits: 0,
            has_64_bit_atomics: false,
            has_descriptor_indexing: false,
            has_anisotropy: false,
            has_block_compression: false,
            is_pretended_card: false,
            is_portability_subset: false,
            is_before_1_3: false,
        };
        vec![
            adapter("Soft", DeviceKind::Software, &[]),
            adapter("Old Card", DeviceKind::Discrete, &["Vulkan 1.3", "multiDrawIndirect"]),
            adapter("Built In", DeviceKind::Integrated, &[]),
            adapter("New Card 4090", DeviceKind::Discrete, &[]),
        ]
    }

    fn chosen(wanted: Option<&str>) -> String {
        choose(&adapters(), wanted).map_or_else(|error| error.to_string(), |adapter| adapter.info.name)
    }

    #[test]
    fn a_fit_discrete_device_comes_first_unless_another_is_named() {
        assert_eq!(chosen(None), "New Card 4090");
        assert_eq!([Some("0"), Some("built"), Some("4090")].map(chosen), ["Soft", "Built In", "New Card 4090"]);
    }

    #[test]
    fn errors_name_what_is_lacking_and_what_there_is() {
        assert!(chosen(Some("old")).contains("Old Card lacks Vulkan 1.3, multiDrawIndirect"));
        assert!(chosen(Some("7")).contains("the devices are 0: Soft, 1: Old Card"));
    }
}
