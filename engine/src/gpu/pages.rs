//! How a buffer that is larger than the device's binding range is bound: as pages, between which a rewritten shader switches.
//! The buffer itself stays in one piece, so copies and fills know nothing of this.

use ash::vk;
use throng_shaders::{Binding, MOST_STORAGE_BUFFERS, Paging};

use super::GpuError;

/// Every device can allocate this much at once, and the index of any word in it fits a shader's integers.
pub(super) const LARGEST_BUFFER_BYTES: u64 = 1 << 30;
/// The most buffers of the largest size that one shader is given room for.
const LARGE_BUFFERS_A_SHADER: u32 = 5;
/// A page holds a multiple of this many elements, so it starts at the coarsest alignment that a device may have.
const PAGE_MULTIPLE: u32 = 256;

/// The largest buffer that the device's limits allow. Each page takes one of a stage's storage buffers.
pub(super) fn max_buffer_bytes(limits: &vk::PhysicalDeviceLimits) -> u64 {
    let spare = limits.max_per_stage_descriptor_storage_buffers.saturating_sub(MOST_STORAGE_BUFFERS);
    let range = u64::from(limits.max_storage_buffer_range);
    // A page may fall a little short of the range, since it holds whole elements.
    let further = u64::from(spare / LARGE_BUFFERS_A_SHADER) * (range / 8 * 7);
    (range + further).min(LARGEST_BUFFER_BYTES)
}

/// How a binding has to be paged to take a buffer of this size; `None` if it need not be.
pub(super) fn paging_of(binding: &Binding, bytes: u64, range: u32) -> Result<Option<Paging>, GpuError> {
    if bytes <= range.into() {
        return Ok(None);
    }
    let Some(stride) = binding.stride.filter(|&stride| stride <= range / PAGE_MULTIPLE) else {
        let what = binding.name.clone();
        return Err(GpuError::TooLarge { what, needed: bytes, limit: range.into(), unit: "bytes in one binding" });
    };
    let elements = range / stride / PAGE_MULTIPLE * PAGE_MULTIPLE;
    Ok(Some(Paging { slot: binding.slot, pages: bytes.div_ceil((elements * stride).into()) as u32, elements }))
}

/// The parts of a buffer that a binding's descriptors get.
pub(super) fn parts_of(
    buffer: vk::Buffer,
    binding: &Binding,
    paging: Option<&Paging>,
) -> Vec<vk::DescriptorBufferInfo> {
    let pages = paging.map_or(1, |paging| paging.pages);
    let page_bytes = u64::from(paging.map_or(0, |paging| paging.elements) * binding.stride.unwrap_or(0));
    let part = |page: u32| vk::DescriptorBufferInfo {
        buffer,
        offset: u64::from(page) * page_bytes,
        range: if page + 1 == pages { vk::WHOLE_SIZE } else { page_bytes },
    };
    (0..pages).map(part).collect()
}

#[cfg(test)]
mod tests {
    use throng_shaders::BindingKind;

    use super::*;

    #[test]
    fn four_million_transforms_take_two_aligned_pages_of_the_least_range() {
        let binding = Binding { name: "transforms".to_owned(), slot: 3, kind: BindingKind::Input, stride: Some(48) };
        assert_eq!(paging_of(&binding, 1 << 27, 1 << 27).unwrap(), None);
        let paging = paging_of(&binding, 48 * 4_000_000, 1 << 27).unwrap();
        assert_eq!(paging, Some(Paging { slot: 3, pages: 2, elements: 2_796_032 }));
        let parts = parts_of(vk::Buffer::null(), &binding, paging.as_ref());
        assert_eq!([parts[0].range, parts[1].offset, parts[1].range], [134_209_536, 134_209_536, vk::WHOLE_SIZE]);
    }
}
