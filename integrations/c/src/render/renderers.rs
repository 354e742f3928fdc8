//! Renderers
//!
//! throng_headless_create() and throng_vk_renderer_create() make one.

use std::sync::Mutex;

use super::state::{Host, RendererState, check_validation};
use crate::boundary::prelude::*;
use crate::scene::state::SceneState;

/// A renderer's device.
#[repr(C)]
pub struct ThrongDeviceInfo {
    pub struct_size: usize,
    pub name: *const c_char,
    /// With its version.
    pub driver: *const c_char,
    /// The size of its largest heap.
    pub memory_bytes: u64,
}

/// A headless renderer waits for its frames first, and with `validate` the result then tells of any message. On your
/// own device, every frame that it recorded must have finished.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_destroy(renderer: ThrongRenderer) -> ThrongResult {
    call(|| {
        registry::check_not_calling_back()?;
        let log = renderer.with_state(|state| Ok(state.host.renderer().gpu().validation_log()));
        registry::remove::<Mutex<RendererState>>(renderer.id)?;
        log.iter().try_for_each(check_validation)
    })
}

/// An empty scene, which refuses what this renderer's device and budget have no room for. It does not belong to the
/// renderer.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_create_scene(renderer: ThrongRenderer, out_scene: Out<ThrongScene>) -> ThrongResult {
    call(|| {
        let out = out_scene.one("out_scene")?;
        let scene = renderer.with_state(|state| Ok(state.host.renderer().new_scene()))?;
        out.set(ThrongScene { id: registry::add(Mutex::new(SceneState::new(scene))) })
    })
}

/// Says which device it draws on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_get_device(
    renderer: ThrongRenderer,
    out_info: Out<ThrongDeviceInfo>,
) -> ThrongResult {
    call(|| {
        renderer.with_state(|state| {
            let info = state.host.renderer().gpu().info();
            out_info.sized("out_info")?.set(ThrongDeviceInfo {
                struct_size: size_of::<ThrongDeviceInfo>(),
                name: lasting(&info.name),
                driver: lasting(&info.driver),
                memory_bytes: info.memory_bytes,
            })
        })
    })
}

/// Starts temporal anti-aliasing afresh, so that nothing of the last frames shows after a cut.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_forget_history(renderer: ThrongRenderer) -> ThrongResult {
    call(|| {
        renderer.with_state(|state| {
            match &mut state.host {
                Host::Headless(headless) => headless.forget_history(),
                Host::Embedded(renderer) => renderer.forget_history(),
            }
            Ok(())
        })
    })
}
