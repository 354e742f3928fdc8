//! Bindless textures: one descriptor set of all models' textures, which shaders index.

use std::sync::Arc;

use ash::vk;
use throng_shaders::layout::TEXTURE_SLOTS;

use super::device::Retired;
use super::error::VulkanResultExt;
use super::{Device, GpuError, Image, Sampler};

const NAME: &str = "texture table";
const KIND: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

/// The layout of the table's set, which the caller retires. The device has descriptor indexing.
pub(super) fn make_layout(device: &Device) -> Result<vk::DescriptorSetLayout, GpuError> {
    let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(KIND).descriptor_count(TEXTURE_SLOTS);
    let bindings = [binding.stage_flags(vk::ShaderStageFlags::FRAGMENT)];
    let flags = [vk::DescriptorBindingFlags::PARTIALLY_BOUND];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
    // SAFETY: the feature for the flag is enabled, and the count is within the limits, or the device would not claim it.
    Ok(device.named(unsafe { device.raw().create_descriptor_set_layout(&info, None) }.of(NAME)?, NAME))
}

/// It never changes, so frames in flight can go on with an old one while a new one takes its place. Its owner stops using it
/// before it drops any of the images.
pub(crate) struct TextureTable {
    pub(super) set: vk::DescriptorSet,
    layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    _samplers: Vec<Arc<Sampler>>,
    device: Device,
}

impl TextureTable {
    /// Each entry is a slot with what goes there. Shaders must sample no other slots.
    pub fn new(device: &Device, entries: &[(u32, &Image, Arc<Sampler>)]) -> Result<Self, GpuError> {
        assert!(device.has_descriptor_indexing() && entries.iter().all(|&(slot, ..)| slot < TEXTURE_SLOTS));
        let mut table = Self {
            set: vk::DescriptorSet::null(),
            layout: vk::DescriptorSetLayout::null(),
            pool: vk::DescriptorPool::null(),
            _samplers: entries.iter().map(|(.., sampler)| sampler.clone()).collect(),
            device: device.clone(),
        };
        if device.is_dry() {
            return Ok(table);
        }
        table.layout = make_layout(device)?;
        let sizes = [vk::DescriptorPoolSize { ty: KIND, descriptor_count: TEXTURE_SLOTS }];
        let layouts = [table.layout];
        // SAFETY: the pool is made for just this set.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            table.pool = device.named(device.raw().create_descriptor_pool(&info, None).of(NAME)?, NAME);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(table.pool).set_layouts(&layouts);
            table.set = device.named(device.raw().allocate_descriptor_sets(&info).of(NAME)?[0], NAME);
        }
        for (slot, image, sampler) in entries {
            let info = vk::DescriptorImageInfo::default().sampler(sampler.raw).image_view(image.view().raw);
            let infos = [info.image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
            let write = vk::WriteDescriptorSet::default().dst_set(table.set).dst_array_element(*slot);
            // SAFETY: the set is new, and has the slot.
            unsafe { device.raw().update_descriptor_sets(&[write.descriptor_type(KIND).image_info(&infos)], &[]) };
        }
        Ok(table)
    }
}

impl Drop for TextureTable {
    fn drop(&mut self) {
        self.device.retire(Retired::DescriptorPool(self.pool));
        self.device.retire(Retired::SetLayout(self.layout));
    }
}
