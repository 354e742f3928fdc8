//! Joints that hold only another's scale, so that it reaches the skin and not the joints below.
//!
//! Maya's joints work that way. The FBX importer adds one where a file scales such a joint, so a file of clips may have some that
//! its character's file lacks.

use std::collections::{BTreeMap, HashMap};

use super::{Binding, Joint, JointId, Model, ModelBuilder, ModelError};
use crate::Transform;

/// What a scale joint has after its parent's name.
pub(crate) const SCALE_JOINT_SUFFIX: &str = " (scale)";

impl Model {
    /// The model with the scale joints that `sources` have below its own joints, after those. Its skins and parts follow them.
    pub(crate) fn with_scale_joints_of(&self, sources: &[&Self]) -> Result<Self, ModelError> {
        let by_name: HashMap<_, _> =
            self.joints().iter().enumerate().rev().map(|(at, it)| (it.name.as_str(), JointId::new(at))).collect();
        let names = sources.iter().flat_map(|source| source.joints()).map(|joint| joint.name.as_str());
        let missing = names.filter(|name| !by_name.contains_key(name));
        let wanted: BTreeMap<_, _> =
            missing.filter_map(|name| Some((*by_name.get(name.strip_suffix(SCALE_JOINT_SUFFIX)?)?, name))).collect();
        if wanted.is_empty() {
            return Ok(self.clone());
        }
        let mut builder = ModelBuilder::from(self);
        let add = |(parent, name): (JointId, &str)| {
            (parent, builder.add_joint(Joint::new(name, Some(parent), Transform::IDENTITY)))
        };
        let added: HashMap<_, _> = wanted.into_iter().map(add).collect();
        let data = &mut builder.0;
        let parts = data.parts.iter_mut().chain(data.authored_lods.iter_mut().flat_map(|lod| &mut lod.parts));
        let rigid =
            parts.filter_map(|part| if let Binding::Rigid(joint) = &mut part.binding { Some(joint) } else { None });
        for joint in rigid.chain(data.skins.iter_mut().flat_map(|skin| &mut skin.joints)) {
            *joint = added.get(joint).copied().unwrap_or(*joint);
        }
        builder.build()
    }
}
