//! Scenes

use std::sync::Mutex;
use std::time::Duration;

use throng::Scene;

use super::state::SceneState;
use crate::boundary::prelude::*;

/// What a scene holds.
#[repr(C)]
pub struct ThrongSceneInfo {
    pub struct_size: usize,
    /// Its clock.
    pub time_s: f64,
    pub character_count: usize,
    /// How many fit the renderer that made it or last drew it.
    pub character_limit: usize,
}

/// An empty scene. Until a renderer has drawn it, it refuses what might not fit a small device, such as over 1.6
/// million characters. throng_renderer_create_scene() starts with a renderer's own limits.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_create(out_scene: Out<ThrongScene>) -> ThrongResult {
    call(|| {
        out_scene.one("out_scene")?.set(ThrongScene { id: registry::add(Mutex::new(SceneState::new(Scene::new()))) })
    })
}

/// Destroys a scene with all that is in it. Frames of it may still be in flight.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_destroy(scene: ThrongScene) -> ThrongResult {
    call(|| registry::remove::<Mutex<SceneState>>(scene.id))
}

/// Moves the clock on. Graphs and steering follow it in ticks of 1/60 s, when the next frame is drawn.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_advance(scene: ThrongScene, seconds: f64) -> ThrongResult {
    call(|| {
        let by = Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::invalid(format!("seconds must be finite and not negative, but is {seconds}")))?;
        scene.with_state(|state| {
            state.scene.advance(by);
            Ok(())
        })
    })
}

/// Its clock and its counts.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_get_info(scene: ThrongScene, out_info: Out<ThrongSceneInfo>) -> ThrongResult {
    call(|| {
        scene.with(|scene| {
            out_info.sized("out_info")?.set(ThrongSceneInfo {
                struct_size: size_of::<ThrongSceneInfo>(),
                time_s: scene.time().as_secs_f64(),
                character_count: scene.character_count(),
                character_limit: scene.character_limit(),
            })
        })
    })
}

/// Adds a model, which is uploaded with the next frames. Spawning does this too, so it is needed only to upload ahead
/// of time.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_add_model(scene: ThrongScene, model: ThrongModel) -> ThrongResult {
    call(|| scene.with_state(|state| state.with_model(model, |_, _| Ok(()))))
}

/// Despawns a model's characters, and returns its device memory. The model's handle may have been destroyed already.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scene_remove_model(scene: ThrongScene, model: ThrongModel) -> ThrongResult {
    call(|| {
        scene.with_state(|state| {
            let missing = || Error::new(ThrongResult::BadHandle, "the scene does not have this model");
            Ok(state.scene.remove_model(state.models.remove(&model.id).ok_or_else(missing)?)?)
        })
    })
}
