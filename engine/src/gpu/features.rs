//! The features of a device that Throng needs, and those that it can use.

use ash::vk;

/// A set of Vulkan features, in the structures that `VkDeviceCreateInfo` takes. Their `p_next` is never read.
///
/// Throng needs Vulkan 1.3 and no extension. Vulkan 1.2 with `VK_KHR_dynamic_rendering` and `VK_KHR_synchronization2` will
/// do as well, and their features are then given in `v13`.
///
/// No later version will require more, or set a feature outside these three structures in [`wanted`](Self::wanted).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Features {
    /// Vulkan 1.0's.
    pub core: vk::PhysicalDeviceFeatures,
    /// Vulkan 1.2's.
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Vulkan 1.3's.
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

type Flag = fn(&mut Features) -> &mut vk::Bool32;

const REQUIRED: [(&str, Flag); 5] = [
    ("multiDrawIndirect", |all| &mut all.core.multi_draw_indirect),
    ("drawIndirectFirstInstance", |all| &mut all.core.draw_indirect_first_instance),
    ("fragmentStoresAndAtomics", |all| &mut all.core.fragment_stores_and_atomics),
    ("dynamicRendering", |all| &mut all.v13.dynamic_rendering),
    ("synchronization2", |all| &mut all.v13.synchronization2),
];
const OPTIONAL: [Flag; 7] = [
    |all| &mut all.core.sampler_anisotropy,
    |all| &mut all.core.texture_compression_bc,
    |all| &mut all.core.shader_int64,
    |all| &mut all.v12.shader_buffer_int64_atomics,
    |all| &mut all.core.shader_sampled_image_array_dynamic_indexing,
    |all| &mut all.v12.shader_sampled_image_array_non_uniform_indexing,
    |all| &mut all.v12.descriptor_binding_partially_bound,
];

impl Features {
    /// The features that a device must have enabled.
    pub fn required() -> Self {
        let mut all = Self::default();
        REQUIRED.iter().for_each(|(_, flag)| *flag(&mut all) = vk::TRUE);
        all
    }

    /// The features that Throng uses if they are enabled: anisotropic filtering, BC textures, 64-bit atomics for a faster
    /// software rasteriser, and descriptor indexing, with which one draw serves all models' textures.
    pub fn optional() -> Self {
        let mut all = Self::default();
        OPTIONAL.iter().for_each(|flag| *flag(&mut all) = vk::TRUE);
        all
    }

    /// What to enable on a device: the required features, and the optional ones that it has.
    ///
    /// # Safety
    /// `physical_device` is one of `instance`'s, and both have Vulkan 1.2 or later.
    pub unsafe fn wanted(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut wanted = Self::required();
        // SAFETY: it is the caller's promise.
        let mut supported = unsafe { Self::supported(instance, physical_device) };
        OPTIONAL.iter().for_each(|flag| *flag(&mut wanted) = *flag(&mut supported));
        wanted
    }

    /// The features that a device supports, of those that Throng uses. The caller has checked for Vulkan 1.3 or its two
    /// extensions, which guarantee the features in `v13`.
    ///
    /// # Safety
    /// As for [`wanted`](Self::wanted).
    pub(super) unsafe fn supported(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut v12);
        // SAFETY: these structures belong to Vulkan 1.2.
        unsafe { instance.get_physical_device_features2(physical_device, &mut features) };
        Self {
            core: features.features,
            v12: vk::PhysicalDeviceVulkan12Features { p_next: std::ptr::null_mut(), ..v12 },
            ..Self::required()
        }
    }

    /// The names of the required features that are not in this set.
    pub(super) fn missing(mut self) -> Vec<&'static str> {
        REQUIRED.iter().filter(|(_, flag)| *flag(&mut self) == vk::FALSE).map(|&(name, _)| name).collect()
    }
}
