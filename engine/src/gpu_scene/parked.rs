//! Keeps what only the device knows of a scene's actors while another scene is drawn.

use super::ActorBuffers;
use crate::Scene;
use crate::gpu::{Device, GpuError};
use crate::scene::EventQueue;

/// A scene's inbox tells it from others, and tells when it has gone. The number is its [`Scene::mirror`].
type Owner = (EventQueue, Option<u64>);

#[derive(Default)]
pub(crate) struct Parked {
    /// Of the buffers that are in use.
    current: Option<Owner>,
    others: Vec<(Owner, ActorBuffers)>,
}

impl Parked {
    /// Makes `buffers` those of `scene`, which is about to get the mark `mirror`. Returns whether they were kept.
    pub fn spec(
        &mut self,
        device: &Device,
        buffers: &mut ActorBuffers,
        scene: &mut Scene,
        mirror: u64,
    ) -> Result<bool, GpuError> {
        let (inbox, left) = (scene.readback.inbox.clone(), std::mem::replace(buffers, ActorBuffers::new(device)?));
        let owner = self.current.replace((inbox.clone(), Some(mirror)));
        self.others.extend(owner.map(|owner| (owner, left)));
        let own = self.others.iter().position(|((other, _), _)| other.is(&inbox)).map(|at| self.others.swap_remove(at));
        // A scene that another renderer has drawn meanwhile has moved on.
        let kept = own.filter(|((_, mark), _)| *mark == scene.mirror).map(|(_, kept)| *buffers = kept).is_some();
        if !kept {
            scene.actors.restart();
        }
        Ok(kept)
    }

    /// Lets go of the buffers of scenes that have been dropped.
    pub fn tidy(&mut self) {
        self.others.retain(|((inbox, _), _)| !inbox.is_forsaken());
    }
}
