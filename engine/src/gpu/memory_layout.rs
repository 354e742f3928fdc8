//! A device's memory heaps and types, and which type suits what.

use ash::vk::{self, MemoryPropertyFlags as Flags};

use super::{MemoryKind, Pretence};

/// Without resizable BAR, a card shows the host only this much of its memory, which every process and the driver share.
const SMALL_HEAP_BYTES: u64 = 256 << 20;

#[derive(Clone, Default)]
pub(super) struct MemoryLayout {
    pub heaps: Vec<vk::MemoryHeap>,
    pub types: Vec<vk::MemoryType>,
}

fn memory_type(heap_index: u32, property_flags: Flags) -> vk::MemoryType {
    vk::MemoryType { heap_index, property_flags }
}

impl MemoryLayout {
    pub fn new(properties: &vk::PhysicalDeviceMemoryProperties) -> Self {
        Self { heaps: properties.memory_heaps_as_slice().into(), types: properties.memory_types_as_slice().into() }
    }

    /// The layout that a device with this one pretends to have, if that is another.
    pub fn pretending(&self, pretence: &Pretence) -> Option<Self> {
        let mut layout = pretence.discrete_mib.map(|mib| Self::discrete(u64::from(mib) << 20));
        if pretence.non_coherent {
            let types = &mut layout.get_or_insert_with(|| self.clone()).types;
            let host = types.iter().rfind(|it| it.property_flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT));
            let host_heap = host.map_or(0, |host| host.heap_index);
            types.iter_mut().for_each(|it| it.property_flags &= !Flags::HOST_CACHED);
            types.insert(0, memory_type(host_heap, Flags::HOST_VISIBLE | Flags::HOST_CACHED));
        }
        layout
    }

    /// That of a card without resizable BAR.
    fn discrete(bytes: u64) -> Self {
        let local = |size| vk::MemoryHeap { size, flags: vk::MemoryHeapFlags::DEVICE_LOCAL };
        let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        Self {
            heaps: vec![local(bytes), vk::MemoryHeap::default().size(8 << 30), local(SMALL_HEAP_BYTES)],
            types: vec![
                memory_type(0, Flags::DEVICE_LOCAL),
                memory_type(2, Flags::DEVICE_LOCAL | mapped),
                memory_type(1, mapped),
                memory_type(1, mapped | Flags::HOST_CACHED),
            ],
        }
    }

    /// The heap that is the device's own memory: that of its first device-local type, since drivers list the fastest first.
    pub fn main_heap(&self) -> usize {
        let local = self.types.iter().find(|it| it.property_flags.contains(Flags::DEVICE_LOCAL));
        local.map_or(0, |it| it.heap_index as usize)
    }

    fn is_in_small_heap(&self, memory_type: vk::MemoryType) -> bool {
        let index = memory_type.heap_index as usize;
        let heap = self.heaps[index];
        index != self.main_heap()
            && heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL)
            && heap.size <= SMALL_HEAP_BYTES
    }

    /// The types among `allowed_bits` that can serve `kind`, from the best. The later ones are for when the earlier are full.
    pub fn candidates(&self, kind: MemoryKind, allowed_bits: u32) -> Vec<usize> {
        let special = Flags::PROTECTED | Flags::LAZILY_ALLOCATED | Flags::DEVICE_COHERENT_AMD;
        let required = match kind {
            MemoryKind::Device => Flags::empty(),
            // Vulkan promises every buffer a coherent type, so nothing is ever flushed.
            MemoryKind::Upload => Flags::HOST_VISIBLE | Flags::HOST_COHERENT,
            MemoryKind::Readback => Flags::HOST_VISIBLE,
        };
        let serves = |&index: &usize| {
            let flags = self.types[index].property_flags;
            allowed_bits >> index & 1 != 0 && flags.contains(required) && !flags.intersects(special)
        };
        // Each is true of a worse type, from the one that matters most.
        let drawbacks = |&index: &usize| {
            let has = |flag| self.types[index].property_flags.contains(flag);
            let is_scarce = self.is_in_small_heap(self.types[index]);
            match kind {
                MemoryKind::Device => [is_scarce, !has(Flags::DEVICE_LOCAL), has(Flags::HOST_VISIBLE)],
                MemoryKind::Upload => [is_scarce, has(Flags::DEVICE_LOCAL), has(Flags::HOST_CACHED)],
                // Reading uncached memory is many times slower than invalidating a cache.
                MemoryKind::Readback => [is_scarce, !has(Flags::HOST_CACHED), !has(Flags::HOST_COHERENT)],
            }
        };
        let mut candidates: Vec<_> = (0..self.types.len()).filter(serves).collect();
        candidates.sort_by_key(drawbacks);
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_keeps_staging_in_the_host_s_memory_and_falls_back_to_that() {
        let card = MemoryLayout::discrete(4 << 30);
        assert_eq!(card.candidates(MemoryKind::Device, !0), [0, 2, 3, 1]);
        assert_eq!(card.candidates(MemoryKind::Upload, !0), [2, 3, 1]);
        assert_eq!(card.candidates(MemoryKind::Readback, !0), [3, 2, 1]);
        assert_eq!(card.candidates(MemoryKind::Device, 0b1010), [3, 1]);
    }

    #[test]
    fn memory_that_is_not_coherent_is_read_from_and_never_written_to() {
        let layout = MemoryLayout::discrete(4 << 30).pretending(&"non-coherent".parse().unwrap()).unwrap();
        assert!(!layout.types[0].property_flags.contains(Flags::HOST_COHERENT));
        assert_eq!(layout.candidates(MemoryKind::Readback, !0)[0], 0);
        assert!(!layout.candidates(MemoryKind::Upload, !0).contains(&0));
    }
}
