//! Reads and sets where entities are in the world, before Bevy has propagated this frame's transforms.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct Placer<'w, 's> {
    transforms: ParamSet<'w, 's, (TransformHelper<'static, 'static>, Query<'static, 'static, &'static mut Transform>)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Placer<'_, '_> {
    /// `None` if the entity or one above it has no transform.
    pub fn get(&mut self, entity: Entity) -> Option<GlobalTransform> {
        self.transforms.p0().compute_global_transform(entity).ok()
    }

    pub fn set(&mut self, entity: Entity, in_world: GlobalTransform) {
        let parent = self.parents.get(entity).ok().map(ChildOf::parent).and_then(|parent| self.get(parent));
        if let Ok(mut transform) = self.transforms.p1().get_mut(entity) {
            transform.set_if_neq(in_world.reparented_to(&parent.unwrap_or_default()));
        }
    }
}
