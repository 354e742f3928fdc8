//! What a render thread holds in place of a scene that another thread goes on editing.

use super::Scene;

/// Names a scene to [`Renderer::record_views`](crate::Renderer::record_views), which draws it as it was simulated and reads
/// nothing of it. It holds none of the scene's contents.
#[derive(Debug)]
pub struct SceneStandIn(Scene);

impl SceneStandIn {
    /// What to give to `record_views`. To anything else it is an empty scene.
    pub fn for_views(&self) -> &Scene {
        &self.0
    }
}

impl Scene {
    /// Lets another thread record this frame's views without borrowing the scene. Take a new one after each
    /// [simulate phase](crate::Renderer::record_simulation).
    pub fn stand_in(&self) -> SceneStandIn {
        SceneStandIn(Self { gpu_link: self.gpu_link.clone(), ..Self::new() })
    }

    /// Whether composing it would draw nothing: it has no characters, scenery, emitters, terrain or ground.
    pub fn is_empty(&self) -> bool {
        self.characters.count() == 0
            && !self.has_physics()
            && self.terrain.is_none()
            && self.environment.ground.is_none()
    }
}
