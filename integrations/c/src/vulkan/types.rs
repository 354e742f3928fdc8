//! Vulkan's types, under the names that they have in C.

use throng::ash::vk;
pub use throng::ash::vk::{
    Buffer as VkBuffer, CommandBuffer as VkCommandBuffer, Device as VkDevice, DeviceMemory as VkDeviceMemory,
    Filter as VkFilter, Format as VkFormat, Image as VkImage, ImageLayout as VkImageLayout, ImageView as VkImageView,
    Instance as VkInstance, MemoryRequirements as VkMemoryRequirements, PhysicalDevice as VkPhysicalDevice,
    PhysicalDeviceFeatures as VkPhysicalDeviceFeatures, PipelineCache as VkPipelineCache,
    PrimitiveTopology as VkPrimitiveTopology, SamplerAddressMode as VkSamplerAddressMode,
};

pub type VkPhysicalDeviceVulkan12Features = vk::PhysicalDeviceVulkan12Features<'static>;
pub type VkPhysicalDeviceVulkan13Features = vk::PhysicalDeviceVulkan13Features<'static>;
#[allow(non_camel_case_types, reason = "it is Vulkan's name")]
pub type PFN_vkGetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;
