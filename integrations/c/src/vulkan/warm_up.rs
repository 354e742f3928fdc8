//! Making pipelines ahead of time

use throng::embed::Recording;

use super::compose::ThrongVkComposeDesc;
use super::picture::ThrongVkDrawDesc;
use super::shadows::ThrongVkCastDesc;
use super::skin::ThrongVkSkinDesc;
use crate::boundary::prelude::*;

/// The views that your frames will have. Each may be null. Their `commands` are not used, and their images are not
/// touched.
#[repr(C)]
pub struct ThrongVkWarmUpDesc {
    pub struct_size: usize,
    pub cast: In<ThrongVkCastDesc>,
    pub draw: In<ThrongVkDrawDesc>,
    pub compose: In<ThrongVkComposeDesc>,
    pub skin: In<ThrongVkSkinDesc>,
}

/// Makes the pipelines that a scene needs under the present settings, so that no frame has to wait for one. Call it
/// between frames, and again after adding a model or the first light. It returns when they are made, and locks nothing
/// while it waits.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_warm_up(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkWarmUpDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        let warm_up = renderer.with_state(|state| {
            let renderer = state.embedded()?;
            let settings = renderer.settings.clone();
            scene.with(|scene| renderer.warm_up(scene, &settings, |frame| desc.record(frame)))
        })?;
        Ok(warm_up.wait()?)
    })
}

impl ThrongVkWarmUpDesc {
    fn record(&self, frame: &mut Recording) -> Result {
        self.cast.optional_desc("cast")?.map_or(Ok(()), |desc| desc.record(frame))?;
        self.draw.optional_desc("draw")?.map_or(Ok(()), |desc| desc.record(frame))?;
        self.compose.optional_desc("compose")?.map_or(Ok(()), |desc| desc.record(frame))?;
        self.skin.optional_desc("skin")?.map_or(Ok(()), |desc| desc.record(frame).map(drop))
    }
}
