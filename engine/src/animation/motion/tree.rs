//! Helpers that walk a skeleton's hierarchy. A joint is given by its index in the model's list.

use crate::model::{JointId, Model};

pub(super) fn parent(model: &Model, joint: usize) -> Option<usize> {
    model.joints()[joint].parent.map(JointId::index)
}

pub(super) fn children(model: &Model, joint: usize) -> impl Iterator<Item = usize> {
    (joint + 1..model.joints().len()).filter(move |&child| parent(model, child) == Some(joint))
}

/// Whether `joint` is `ancestor` or descends from it.
pub(super) fn is_within(model: &Model, joint: usize, ancestor: usize) -> bool {
    model.lineage(joint).find(|&above| above <= ancestor) == Some(ancestor)
}

/// The lowest common ancestor of two joints, which may be one of them.
pub(super) fn common_ancestor(model: &Model, mut one: usize, mut other: usize) -> Option<usize> {
    while one != other {
        (one, other) = (one.min(other), parent(model, one.max(other))?);
    }
    Some(one)
}
