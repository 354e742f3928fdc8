//! Descriptor sets, kept from frame to frame while they bind the same things.

use std::collections::HashMap;

use ash::vk;
use throng_shaders::{BindingKind, MOST_STORAGE_BUFFERS, MOST_TEXTURES, MOST_UNIFORM_BUFFERS};

use super::device::Retired;
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::pipeline::descriptor_type;
use super::{Device, GpuError, Image, Pipeline, RawBuffer, Sampler};

const SETS_PER_POOL: usize = 64;

/// What a shader can bind.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor<'a> {
    Buffer(&'a RawBuffer),
    Texture(&'a Image, &'a Sampler),
}

impl Descriptor<'_> {
    /// The buffer's and the image's info for a descriptor write. The one that does not apply holds null handles.
    fn infos(self) -> ([vk::DescriptorBufferInfo; 1], [vk::DescriptorImageInfo; 1]) {
        let buffer_info = vk::DescriptorBufferInfo::default();
        let image_info = vk::DescriptorImageInfo::default();
        match self {
            Self::Buffer(buffer) => ([buffer_info.buffer(buffer.raw).range(vk::WHOLE_SIZE)], [image_info]),
            Self::Texture(image, sampler) => {
                let image_info = image_info.sampler(sampler.raw).image_view(image.view().raw);
                ([buffer_info], [image_info.image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)])
            }
        }
    }
}

/// The descriptor sets of one frame in flight. A frame that binds the same things as the last one writes none.
pub(crate) struct DescriptorPools {
    pools: Vec<vk::DescriptorPool>,
    /// Each set, by the identities of its pipeline and of everything bound in it.
    sets: HashMap<Vec<Identity>, vk::DescriptorSet>,
    /// Sets asked for since the last restart.
    uses: usize,
    device: Device,
}

impl DescriptorPools {
    pub fn new(device: &Device) -> Self {
        Self { pools: Vec::new(), sets: HashMap::new(), uses: 0, device: device.clone() }
    }

    /// Frees every set if most are no longer used. The frame that last used them must have finished.
    pub fn restart(&mut self) -> Result<(), GpuError> {
        if self.sets.len() <= 2 * std::mem::take(&mut self.uses) + SETS_PER_POOL {
            return Ok(());
        }
        self.sets.clear();
        // SAFETY: no pending command uses the sets.
        let reset = |&pool| unsafe { self.device.raw().reset_descriptor_pool(pool, Default::default()) };
        self.pools.iter().try_for_each(reset).of("descriptors")
    }

    /// A set of one descriptor for each of the pipeline's bindings, in their order.
    pub(super) fn set_of(
        &mut self,
        pipeline: &Pipeline,
        descriptors: &[Descriptor],
    ) -> Result<vk::DescriptorSet, GpuError> {
        let mut key = Vec::with_capacity(1 + 2 * descriptors.len());
        key.push(pipeline.identity);
        for descriptor in descriptors {
            match descriptor {
                Descriptor::Buffer(buffer) => key.push(buffer.identity),
                Descriptor::Texture(image, sampler) => key.extend([image.identity, sampler.identity]),
            }
        }
        self.uses += 1;
        if let Some(&set) = self.sets.get(&key) {
            return Ok(set);
        }
        let set = self.write(pipeline, descriptors)?;
        self.sets.insert(key, set);
        Ok(set)
    }

    fn pool_with_room(&mut self) -> Result<vk::DescriptorPool, GpuError> {
        let index = self.sets.len() / SETS_PER_POOL;
        if index == self.pools.len() {
            // Enough for the most that a pipeline of two shaders binds, so that a pool only ever runs out of sets.
            let sets = SETS_PER_POOL as u32;
            let room_for = |kind, per_shader: u32| vk::DescriptorPoolSize {
                ty: descriptor_type(kind),
                descriptor_count: 2 * per_shader * sets,
            };
            let sizes = [
                room_for(BindingKind::Uniform, MOST_UNIFORM_BUFFERS),
                room_for(BindingKind::Input, MOST_STORAGE_BUFFERS),
                room_for(BindingKind::Texture, MOST_TEXTURES),
            ];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
            // SAFETY: no count is 0.
            let pool = unsafe { self.device.raw().create_descriptor_pool(&info, None) }.of("descriptors")?;
            self.pools.push(self.device.named(pool, "frame descriptors"));
        }
        Ok(self.pools[index])
    }

    fn write(&mut self, pipeline: &Pipeline, descriptors: &[Descriptor]) -> Result<vk::DescriptorSet, GpuError> {
        let layouts = [pipeline.set_layout];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool_with_room()?).set_layouts(&layouts);
        // SAFETY: the pool has room for any of Throng's layouts.
        let set = unsafe { self.device.raw().allocate_descriptor_sets(&info) }.of("descriptors")?[0];
        let infos: Vec<_> = descriptors.iter().map(|descriptor| descriptor.infos()).collect();
        let writes = pipeline.bindings.iter().zip(&infos).map(|((binding, _), (buffer, image))| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.slot);
            let write = write.descriptor_type(descriptor_type(binding.kind));
            if binding.kind == BindingKind::Texture { write.image_info(image) } else { write.buffer_info(buffer) }
        });
        // SAFETY: the set is new. It is found again only through the objects in it, so only while they live.
        unsafe { self.device.raw().update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        Ok(self.device.named(set, &pipeline.name))
    }
}

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        self.pools.iter().for_each(|&pool| self.device.retire(Retired::DescriptorPool(pool)));
    }
}
