//! Descriptor sets, kept from frame to frame while they bind the same things.

use std::collections::HashMap;

use ash::vk;
use throng_shaders::BindingKind;

use super::device::Retired;
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::pipeline::descriptor_type;
use super::{Device, GpuError, Image, Pipeline, RawBuffer, Sampler, pages};

const SETS_PER_POOL: usize = 64;

/// The room in a pool, or what one set takes of it. Many drivers count descriptors, and fail when a pool is out of any kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Room {
    sets: u32,
    uniform_buffers: u32,
    storage_buffers: u32,
    textures: u32,
}

impl Room {
    /// A set with so many descriptors of each binding.
    fn of_set(bindings: impl Iterator<Item = (BindingKind, u32)>) -> Self {
        let mut room = Self { sets: 1, ..Self::default() };
        for (kind, count) in bindings {
            match kind {
                BindingKind::Uniform => room.uniform_buffers += count,
                BindingKind::Input | BindingKind::Output => room.storage_buffers += count,
                BindingKind::Texture => room.textures += count,
            }
        }
        room
    }

    /// A pool for typical sets, which holds at least `set`.
    fn of_pool(set: Self) -> Self {
        let sets = SETS_PER_POOL as u32;
        Self {
            sets,
            uniform_buffers: set.uniform_buffers.max(2 * sets),
            storage_buffers: set.storage_buffers.max(12 * sets),
            textures: set.textures.max(4 * sets),
        }
    }

    /// What is left after `set`; `None` if that does not fit.
    fn after(self, set: Self) -> Option<Self> {
        Some(Self {
            sets: self.sets.checked_sub(set.sets)?,
            uniform_buffers: self.uniform_buffers.checked_sub(set.uniform_buffers)?,
            storage_buffers: self.storage_buffers.checked_sub(set.storage_buffers)?,
            textures: self.textures.checked_sub(set.textures)?,
        })
    }
}

struct DescriptorPool {
    raw: vk::DescriptorPool,
    size: Room,
    left: Room,
}

/// What a shader can bind.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor<'a> {
    Buffer(&'a RawBuffer),
    Texture(&'a Image, &'a Sampler),
}

/// The descriptor sets of one frame in flight. A frame that binds the same things as the last one writes none.
pub(crate) struct DescriptorPools {
    pools: Vec<DescriptorPool>,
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
        for pool in &mut self.pools {
            // SAFETY: no pending command uses the sets.
            unsafe { self.device.raw().reset_descriptor_pool(pool.raw, Default::default()) }.of("descriptors")?;
            pool.left = pool.size;
        }
        Ok(())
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

    /// Takes the room for a set from a pool that has it, and returns that pool.
    fn pool_for(&mut self, set: Room) -> Result<vk::DescriptorPool, GpuError> {
        for pool in &mut self.pools {
            if let Some(left) = pool.left.after(set) {
                pool.left = left;
                return Ok(pool.raw);
            }
        }
        let size = Room::of_pool(set);
        let of_kind = |kind, descriptor_count| vk::DescriptorPoolSize { ty: descriptor_type(kind), descriptor_count };
        let sizes = [
            of_kind(BindingKind::Uniform, size.uniform_buffers),
            of_kind(BindingKind::Input, size.storage_buffers),
            of_kind(BindingKind::Texture, size.textures),
        ];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(size.sets).pool_sizes(&sizes);
        // SAFETY: no count is 0.
        let raw = unsafe { self.device.raw().create_descriptor_pool(&info, None) }.of("descriptors")?;
        let left = size.after(set).expect("the pool was sized for it");
        self.pools.push(DescriptorPool { raw: self.device.named(raw, "frame descriptors"), size, left });
        Ok(raw)
    }

    fn write(&mut self, pipeline: &Pipeline, descriptors: &[Descriptor]) -> Result<vk::DescriptorSet, GpuError> {
        let counts = pipeline.bindings.iter().map(|(binding, _)| (binding.kind, pipeline.descriptor_count(binding)));
        let pool = self.pool_for(Room::of_set(counts))?;
        let layouts = [pipeline.set_layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: the pool has room for the set.
        let set = unsafe { self.device.raw().allocate_descriptor_sets(&info) }.of("descriptors")?[0];

        // Of a buffer's infos and an image's, the one that does not apply is empty.
        let infos = pipeline.bindings.iter().zip(descriptors).map(|((binding, _), descriptor)| match descriptor {
            Descriptor::Buffer(buffer) => (pages::parts_of(buffer.raw, binding, pipeline.paging_of(binding)), None),
            Descriptor::Texture(image, sampler) => {
                let info = vk::DescriptorImageInfo::default().sampler(sampler.raw).image_view(image.view().raw);
                (Vec::new(), Some(info.image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)))
            }
        });
        let infos: Vec<_> = infos.collect();
        let writes = pipeline.bindings.iter().zip(&infos).map(|((binding, _), (buffers, image))| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.slot);
            let write = write.descriptor_type(descriptor_type(binding.kind));
            if image.is_some() { write.image_info(image.as_slice()) } else { write.buffer_info(buffers) }
        });
        // SAFETY: the set is new. It is found again only through the objects in it, so only while they live.
        unsafe { self.device.raw().update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        Ok(self.device.named(set, &pipeline.name))
    }
}

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        self.pools.iter().for_each(|pool| self.device.retire(Retired::DescriptorPool(pool.raw)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_is_full_as_soon_as_it_is_out_of_any_kind() {
        let set = Room::of_set([(BindingKind::Uniform, 1); 3].into_iter());
        let fitting = std::iter::successors(Some(Room::of_pool(set)), |left| left.after(set)).count() - 1;
        assert_eq!(fitting, 2 * SETS_PER_POOL / 3);
        let paged = Room::of_set([(BindingKind::Input, 900), (BindingKind::Output, 100)].into_iter());
        assert_eq!(Room::of_pool(paged).after(paged).map(|left| left.storage_buffers), Some(0));
    }
}
