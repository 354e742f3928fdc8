//! Attachments

use super::state::{SceneState, model_of};
use crate::boundary::prelude::*;

/// Hangs `child` on a joint of `parent`, at `offset` from it. It plays its own clips, and is hidden and despawned with
/// its parent.
#[unsafe(no_mangle)]
pub extern "C" fn throng_attach(
    scene: ThrongScene,
    child: ThrongCharacter,
    parent: ThrongCharacter,
    joint: In<c_char>,
    offset: In<ThrongTransform>,
) -> ThrongResult {
    call(|| {
        scene.with_state(|SceneState { scene, .. }| {
            let joint = model_of(scene, parent.into())?.joint(joint.text("joint")?)?;
            Ok(scene.attach(child.into(), parent.into(), joint, (*offset.one("offset")?).into())?)
        })
    })
}

/// Puts an attached character back in the world, at `transform`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_detach(
    scene: ThrongScene,
    child: ThrongCharacter,
    transform: In<ThrongTransform>,
) -> ThrongResult {
    call(|| {
        let transform = *transform.one("transform")?;
        scene.with(|scene| scene.detach(child.into(), transform.into()))
    })
}
