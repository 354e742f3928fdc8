//! Descriptor sets that last one frame.

use ash::vk;
use throng_shaders::BindingKind;

use super::device::Retired;
use super::error::For;
use super::{Device, GpuError, ImageView, Pipeline, RawBuffer, Sampler};

const SETS_PER_POOL: u32 = 64;

/// What a shader can bind.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor<'a> {
    Buffer(&'a RawBuffer),
    Texture(ImageView<'a>, &'a Sampler),
}

pub(super) fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::Input | BindingKind::Output => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Texture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
    }
}

/// As many pools as one frame needs.
pub(crate) struct DescriptorPools {
    pools: Vec<vk::DescriptorPool>,
    sets: u32,
    device: Device,
}

impl DescriptorPools {
    pub fn new(device: &Device) -> Self {
        Self { pools: Vec::new(), sets: 0, device: device.clone() }
    }

    /// Frees every set. The frame that used them must have finished.
    pub fn reset(&mut self) -> Result<(), GpuError> {
        self.sets = 0;
        // SAFETY: no pending command uses the sets.
        let reset = |&pool| unsafe { self.device.raw().reset_descriptor_pool(pool, Default::default()) };
        self.pools.iter().try_for_each(reset).of("descriptors")
    }

    fn pool_with_room(&mut self) -> Result<vk::DescriptorPool, GpuError> {
        let index = (self.sets / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            // Enough for the most that any pipeline binds, so that a pool only ever runs out of sets.
            let sizes =
                [(BindingKind::Uniform, 1), (BindingKind::Input, 16), (BindingKind::Texture, 4)].map(|(kind, each)| {
                    vk::DescriptorPoolSize { ty: descriptor_type(kind), descriptor_count: each * SETS_PER_POOL }
                });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: no count is 0.
            let pool = unsafe { self.device.raw().create_descriptor_pool(&info, None) }.of("descriptors")?;
            self.pools.push(self.device.named(pool, "frame descriptors"));
        }
        self.sets += 1;
        Ok(self.pools[index])
    }

    /// A set of one descriptor for each of the pipeline's bindings, in their order.
    pub(super) fn write(
        &mut self,
        pipeline: &Pipeline,
        descriptors: &[Descriptor],
    ) -> Result<vk::DescriptorSet, GpuError> {
        let layouts = [pipeline.set_layout];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool_with_room()?).set_layouts(&layouts);
        // SAFETY: the pool has room for any of Throng's layouts.
        let set = unsafe { self.device.raw().allocate_descriptor_sets(&info) }.of("descriptors")?[0];
        self.device.named(set, &pipeline.name);

        let describe = |descriptor: &Descriptor| match descriptor {
            Descriptor::Buffer(buffer) => (
                [vk::DescriptorBufferInfo { buffer: buffer.raw, offset: 0, range: vk::WHOLE_SIZE }],
                Default::default(),
            ),
            Descriptor::Texture(view, sampler) => {
                let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                (
                    Default::default(),
                    [vk::DescriptorImageInfo { sampler: sampler.raw, image_view: view.raw, image_layout }],
                )
            }
        };
        let infos: Vec<([vk::DescriptorBufferInfo; 1], [vk::DescriptorImageInfo; 1])> =
            descriptors.iter().map(describe).collect();
        let writes = pipeline.bindings.iter().zip(&infos).map(|((binding, _), (buffer, image))| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.slot);
            let write = write.descriptor_type(descriptor_type(binding.kind));
            if binding.kind == BindingKind::Texture { write.image_info(image) } else { write.buffer_info(buffer) }
        });
        // SAFETY: the set is new, and the resources are destroyed only after this frame.
        unsafe { self.device.raw().update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        Ok(set)
    }
}

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        self.pools.iter().for_each(|&pool| self.device.retire(Retired::DescriptorPool(pool)));
    }
}
