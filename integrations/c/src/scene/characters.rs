//! Placing characters

use super::state::{SceneState, alive};
use crate::boundary::prelude::*;

/// What the host knows of a character.
#[repr(C)]
pub struct ThrongCharacterInfo {
    pub struct_size: usize,
    pub model: ThrongModel,
    /// As throng_get_transforms() gives it.
    pub transform: ThrongTransform,
    /// It is stored in 10 bits a channel.
    pub tint: ThrongVec3,
    pub seed: u32,
    /// Its index in the buffers that your shaders reach. It keeps that while it lives.
    pub slot: u32,
    /// 0 for none.
    pub group: ThrongGroup,
    /// The character that it is attached to; 0 for none.
    pub parent: ThrongCharacter,
    pub hidden: bool,
    pub runs_graph: bool,
}

/// It is THRONG_RESULT_BAD_HANDLE once the character has been despawned.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_character(
    scene: ThrongScene,
    character: ThrongCharacter,
    out_info: Out<ThrongCharacterInfo>,
) -> ThrongResult {
    call(|| {
        scene.with_state(|state| {
            let (scene, id) = (&state.scene, character.into());
            out_info.sized("out_info")?.set(ThrongCharacterInfo {
                struct_size: size_of::<ThrongCharacterInfo>(),
                model: state.handle_of(scene.model_of(id)?),
                transform: scene.transform(id)?.into(),
                tint: scene.tint(id)?.into(),
                seed: scene.seed(id)?,
                slot: scene.slot(id)?,
                group: scene.group_of(id)?.into(),
                parent: scene.attachment(id)?.map(|(parent, _)| parent).into(),
                hidden: scene.is_hidden(id)?,
                runs_graph: scene.graph(id)?.is_some(),
            })
        })
    })
}

/// Places each character by the transform at the same index, or none of them. It is fastest in the order of spawning.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_transforms(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    transforms: In<ThrongTransform>,
) -> ThrongResult {
    call(|| {
        let transforms = transforms.slice(count, "transforms")?;
        scene.with_state(|SceneState { scene, .. }| {
            let ids = alive(scene, &characters, count)?;
            Ok(scene.set_transforms(&ids, &transforms.iter().map(|&transform| transform.into()).collect::<Vec<_>>())?)
        })
    })
}

/// Where characters are, as far as the host knows, without waiting. One that the device moves is where a recent frame
/// drew it, and an attached one is relative to its joint. throng_query_transforms() gives the places of one frame.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_transforms(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    out_transforms: Out<ThrongTransform>,
) -> ThrongResult {
    call(|| {
        let out = out_transforms.array(count, "out_transforms")?;
        let mut transforms = Vec::new();
        scene.for_each(&characters, count, |scene, id, _| {
            scene.transform(id).map(|transform| transforms.push(transform))
        })?;
        out.fill_all(transforms.into_iter().map(Into::into))
    })
}

/// Hides characters with their shadows and attachments, or shows them again. Their animation goes on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_hidden(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    hidden: Raw<bool>,
) -> ThrongResult {
    call(|| scene.for_each(&characters, count, |scene, id, _| scene.set_hidden(id, hidden.get())))
}
