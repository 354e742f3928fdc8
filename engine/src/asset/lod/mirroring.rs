//! Finds the parts that are mirrored at some moments and not at others.
//!
//! Winding is fixed once, for the rest pose. Such a part is drawn from both sides instead.

use glam::Vec3;

use crate::model::{Binding, JointId, Model, Track};

/// What a joint and its ancestors do to handedness.
#[derive(Clone, Copy, Default)]
struct Chain {
    /// A clip changes the handedness of this joint or one above it.
    flips: bool,
    /// One of them has no volume at rest, so the rest pose does not tell its handedness.
    collapsed: bool,
    /// One of them has a negative factor in its rest scale.
    mirrors: bool,
}

/// A [`Chain`] for each joint.
pub(super) struct Mirroring(Vec<Chain>);

/// Whether a scale mirrors, which it does if an odd number of its factors are negative.
fn is_mirroring(scale: Vec3) -> bool {
    scale.cmplt(Vec3::ZERO).bitmask().count_ones() % 2 == 1
}

impl Mirroring {
    pub fn new(model: &Model) -> Self {
        let rest = |joint: JointId| model.joints()[joint.index()].rest.scale;
        let mut chains = vec![Chain::default(); model.joints().len()];
        for track in model.clips().iter().flat_map(|clip| &clip.tracks) {
            if let Track::Scale(joint, keys) = track {
                // A spline's values lie between its tangents.
                let values_per_key = keys.values.len() / keys.times_s.len();
                let mut values = keys.values.iter().skip(values_per_key / 2).step_by(values_per_key);
                chains[joint.index()].flips |= values
                    .any(|&scale| is_mirroring(scale) != is_mirroring(rest(*joint)) && scale.element_product() != 0.0);
            }
        }
        for (index, joint) in model.joints().iter().enumerate() {
            let (above, scale) =
                (joint.parent.map(|parent| chains[parent.index()]).unwrap_or_default(), joint.rest.scale);
            chains[index] = Chain {
                flips: above.flips || chains[index].flips,
                collapsed: above.collapsed || scale.cmpeq(Vec3::ZERO).any(),
                mirrors: above.mirrors || scale.min_element() < 0.0,
            };
        }
        Self(chains)
    }

    /// Whether a part that is bound this way may have another handedness in some pose than the rest pose shows.
    pub fn may_change_handedness(&self, model: &Model, binding: Binding) -> bool {
        let may_flip = |joint: JointId, bind_mirrors: bool| {
            let chain = self.0[joint.index()];
            chain.flips || (chain.collapsed && (chain.mirrors || bind_mirrors))
        };
        match binding {
            Binding::Rigid(joint) => may_flip(joint, false),
            Binding::Skinned(skin) => {
                let skin = &model.skins()[skin.index()];
                skin.joints
                    .iter()
                    .zip(&skin.joint_from_bind)
                    .any(|(&joint, bind)| may_flip(joint, bind.matrix3.determinant() < 0.0))
            }
        }
    }
}
