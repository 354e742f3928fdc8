//! Finds the parts that are mirrored at some moments and not at others.
//!
//! Winding is fixed once, for the rest pose. Such a part is drawn from both sides instead.

use glam::Vec3;

use crate::model::{Binding, JointId, Model, Track};

#[derive(Clone, Copy, Default)]
struct Chain {
    /// A clip changes the handedness of this joint or one above it.
    flips: bool,
    /// One of them has no volume at rest, so the rest pose does not tell its handedness.
    collapsed: bool,
    /// One of them has a negative factor in its rest scale.
    mirrors: bool,
}

/// For each joint, what it and the joints above it do.
pub(super) struct Mirroring(Vec<Chain>);

fn handedness(scale: Vec3) -> bool {
    scale.cmplt(Vec3::ZERO).bitmask().count_ones() % 2 == 1
}

impl Mirroring {
    pub fn new(model: &Model) -> Self {
        let rest = |joint: JointId| model.joints()[joint.index()].rest.scale;
        let mut chains = vec![Chain::default(); model.joints().len()];
        for track in model.clips().iter().flat_map(|clip| &clip.tracks) {
            if let Track::Scale(joint, keys) = track {
                // A spline's values lie between its tangents.
                let each = keys.values.len() / keys.times_s.len();
                let mut values = keys.values.iter().skip(each / 2).step_by(each);
                chains[joint.index()].flips |= values
                    .any(|&scale| handedness(scale) != handedness(rest(*joint)) && scale.element_product() != 0.0);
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

    pub fn is_unsteady(&self, model: &Model, binding: Binding) -> bool {
        let unsteady = |joint: JointId, bind_mirrors: bool| {
            let chain = self.0[joint.index()];
            chain.flips || (chain.collapsed && (chain.mirrors || bind_mirrors))
        };
        match binding {
            Binding::Rigid(joint) => unsteady(joint, false),
            Binding::Skinned(skin) => {
                let skin = &model.skins()[skin.index()];
                skin.joints
                    .iter()
                    .zip(&skin.joint_from_bind)
                    .any(|(&joint, bind)| unsteady(joint, bind.matrix3.determinant() < 0.0))
            }
        }
    }
}
