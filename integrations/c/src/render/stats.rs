//! Statistics

use crate::boundary::prelude::*;

/// The counts and times of a frame. Those of characters, triangles and lights are of its first view that is not only
/// for shadows.
#[repr(C)]
pub struct ThrongStats {
    pub struct_size: usize,
    /// The frame's number, from 0.
    pub frame: u64,
    /// CPU time to record it.
    pub host_ms: f64,
    /// The sum of its passes' times.
    pub device_ms: f64,
    /// Sent to either rasteriser, for the camera and the shadows.
    pub triangles: u64,
    pub upload_bytes: u64,
    /// All that the renderer has taken from the driver.
    pub device_memory_bytes: u64,
    /// The part of the device's own memory that is in use.
    pub used_memory_bytes: u64,
    /// What that is kept within.
    pub memory_budget_bytes: u64,
    /// Characters in the frustum that are not hidden or occluded.
    pub visible: u32,
    /// Those of them that the software rasteriser drew.
    pub software_rasterised: u32,
    /// Characters that were skipped for being behind others.
    pub occluded: u32,
    /// Characters that are coarser than `lod_error_px` asks, for lack of memory.
    pub degraded: u32,
    pub poses: u32,
    pub skinned_vertices: u32,
    pub lights: u32,
    pub draw_calls: u32,
    pub dispatches: u32,
    /// Pipelines that the frame had to wait for, since no warm-up had made them.
    pub pipelines_made: u32,
    /// Models that are not drawn yet, because their upload is spread over frames.
    pub pending_models: u32,
}

/// One pass's time on the device.
#[repr(C)]
pub struct ThrongPassTime {
    /// The same as its label in a debugger.
    pub name: *const c_char,
    pub ms: f64,
}

/// Those of the last frame that is known to have finished.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_get_stats(renderer: ThrongRenderer, out_stats: Out<ThrongStats>) -> ThrongResult {
    call(|| {
        renderer.with_state(|state| {
            let stats = state.host.renderer().stats();
            out_stats.sized("out_stats")?.set(ThrongStats {
                struct_size: size_of::<ThrongStats>(),
                frame: stats.frame,
                host_ms: stats.host_ms,
                device_ms: stats.passes.iter().map(|pass| pass.ms).sum(),
                triangles: stats.triangles,
                upload_bytes: stats.upload_bytes,
                device_memory_bytes: stats.device_memory_bytes,
                used_memory_bytes: stats.memory.on_device(),
                memory_budget_bytes: stats.memory_budget_bytes,
                visible: stats.visible,
                software_rasterised: stats.far,
                occluded: stats.occluded,
                degraded: stats.degraded,
                poses: stats.poses,
                skinned_vertices: stats.skinned_vertices,
                lights: stats.lights,
                draw_calls: stats.draw_calls,
                dispatches: stats.dispatches,
                pipelines_made: stats.pipelines_made,
                pending_models: stats.pending_models,
            })
        })
    })
}

/// Lists that frame's passes, in their order. There are none if the device has no timestamps.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_get_pass_times(
    renderer: ThrongRenderer,
    out_passes: Out<ThrongPassTime>,
    capacity: usize,
    out_count: Out<usize>,
) -> ThrongResult {
    call(|| {
        let (out, count) = (out_passes.array(capacity, "out_passes")?, out_count.one("out_count")?);
        renderer.with_state(|state| {
            let passes = &state.host.renderer().stats().passes;
            out.fill(passes.iter().map(|pass| ThrongPassTime { name: lasting(pass.name), ms: pass.ms }));
            count.set(passes.len())
        })
    })
}
