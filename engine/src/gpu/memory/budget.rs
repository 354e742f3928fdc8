//! How much device memory a renderer can count on.

use ash::vk;

use crate::gpu::DeviceKind;
use crate::gpu::context::Context;

/// The budget moves in steps of this size, so that buffers are not resized for every flutter in the driver's figures.
const STEP_BYTES: u64 = 32 << 20;

/// The memory that there is for a renderer which holds `own_bytes` now, those included.
///
/// With `VK_EXT_memory_budget`, it is nine tenths of what the driver grants this process, less what the rest of the process
/// uses. Without, it is four fifths of the heaps, since other programs use them too.
pub(in crate::gpu) fn available_bytes(context: &Context, own_bytes: u64) -> u64 {
    let adapter = &context.adapter;
    let layout = adapter.pretended_memory.as_ref().unwrap_or(&adapter.memory);
    // To a device without memory of its own, all heaps are equally near.
    let is_discrete = adapter.info.kind == DeviceKind::Discrete || context.options.pretend.discrete_mib.is_some();
    let heaps = if is_discrete { layout.main_heap()..layout.main_heap() + 1 } else { 0..layout.heaps.len() };

    let bytes = if adapter.has_memory_budget && adapter.pretended_memory.is_none() {
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut properties = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        // SAFETY: the device supports the extension, and a query of a physical device does not need it to be enabled.
        unsafe { context.instance.raw.get_physical_device_memory_properties2(adapter.raw, &mut properties) };
        let granted: u64 = budget.heap_budget[heaps.clone()].iter().sum();
        let used: u64 = budget.heap_usage[heaps].iter().sum();
        granted.saturating_sub(used.saturating_sub(own_bytes)) / 10 * 9
    } else {
        layout.heaps[heaps].iter().map(|heap| heap.size).sum::<u64>() / 5 * 4
    };
    (bytes / STEP_BYTES).max(1) * STEP_BYTES
}
