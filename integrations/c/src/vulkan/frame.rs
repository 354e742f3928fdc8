//! A frame on your device
//!
//! A frame has three phases: throng_vk_simulate() once for each scene, then any number of views, and throng_vk_finish()
//! once.
//!
//! - `commands` is a primary command buffer that is recording, and outside rendering. Phases may use different ones.
//! - Submit each exactly once, even if a call failed, to one queue and in the order of recording. If that cannot be,
//!   destroy the renderer and make another.
//! - Each call replaces the bound pipelines, descriptor sets, push constants, index buffer, viewport, scissor and depth
//!   bias.
//! - Any number of frames may be in flight.

use std::ffi::c_void;

use throng::embed::{CharacterBuffers, Recording};

use super::types::*;
use super::view::ThrongView;
use crate::boundary::prelude::*;
use crate::render::state::RendererState;

/// Records commands of yours that write characters. Throng records the barriers on both sides, and cannot check what is
/// written, so keep it finite, with rotations of unit length and positive scales. It cannot call on a scene or a
/// renderer.
///
/// `transforms` has 48 bytes for each slot: vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1.
/// `parameters` has floats, of which only those at a throng_get_parameter_index() may be written. Both are storage
/// buffers.
pub type ThrongVkMoveCharacters = Option<
    unsafe extern "C" fn(user_data: *mut c_void, commands: VkCommandBuffer, transforms: VkBuffer, parameters: VkBuffer),
>;

/// A scene's simulate phase.
#[repr(C)]
pub struct ThrongVkSimulateDesc {
    pub struct_size: usize,
    pub commands: VkCommandBuffer,
    /// The view that matters most, with the size of its picture. Nothing is drawn for it.
    pub view: ThrongView,
    pub width: u32,
    pub height: u32,
    /// Optional. It is called before throng_vk_simulate() returns.
    pub move_characters: ThrongVkMoveCharacters,
    pub user_data: *mut c_void,
}

/// Uploads a scene's changes, and advances its graphs and steering to its clock. The first call begins a frame, whose
/// views show the scene as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_simulate(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkSimulateDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        let (commands, view, size) = (desc.commands, desc.view.get(), [desc.width, desc.height]);
        renderer.with_state(|state| {
            let renderer = state.embedded()?;
            scene.with(|scene| {
                let Some(move_characters) = desc.move_characters else {
                    // SAFETY: the header asks for the same promises.
                    return unsafe { renderer.record_simulation(commands, scene, &view, size) };
                };
                let lend = |CharacterBuffers { transforms, parameters, .. }| {
                    // SAFETY: the application has given this function for these arguments.
                    registry::calling_back(|| unsafe {
                        move_characters(desc.user_data, commands, transforms, parameters)
                    });
                };
                // SAFETY: the header asks for the same promises.
                unsafe { renderer.record_simulation_with(commands, scene, &view, size, lend) }
            })
        })
    })
}

/// Ends the frame, and copies its events and answers for the host. Call it whatever has failed. Note
/// `*out_frame_count`, which is written even if the frame has failed, and give it to throng_vk_frames_finished() once
/// `commands` has run.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_finish(
    renderer: ThrongRenderer,
    commands: VkCommandBuffer,
    out_frame_count: Out<u64>,
) -> ThrongResult {
    call(|| {
        let out = out_frame_count.one("out_frame_count")?;
        renderer.with_state(|state| {
            let renderer = state.embedded()?;
            // SAFETY: the header asks for the same promises.
            let outcome = unsafe { renderer.record_finish(commands) };
            out.set(renderer.frames_recorded())?;
            Ok(outcome?)
        })
    })
}

/// Call it once a fence or a semaphore has told you that the device has finished the first `frame_count` frames. It
/// frees what only they used, and delivers their events, answers and statistics. Until then, each frame holds memory of
/// its own.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_frames_finished(renderer: ThrongRenderer, frame_count: u64) -> ThrongResult {
    call(|| {
        renderer.with_state(|state| {
            // SAFETY: the header asks for the same promise.
            unsafe { state.embedded()?.frames_finished(frame_count) };
            Ok(())
        })
    })
}

/// Records one call of the view phase.
pub(super) fn record_view<T>(
    state: &mut RendererState,
    scene: ThrongScene,
    commands: VkCommandBuffer,
    view: impl FnOnce(&mut Recording) -> Result<T>,
) -> Result<T> {
    let renderer = state.embedded()?;
    // SAFETY: `commands` comes from the application, of which the header asks the same promises.
    scene.with(|scene| unsafe { renderer.record_views(commands, scene, view) })
}
