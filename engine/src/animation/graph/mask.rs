//! Spreads a layer's mask over the skeleton.

use std::collections::BTreeMap;

use super::error::{At, Result, find, in_range};
use crate::Model;

/// A weight for each joint, which is its parent's unless it is named, and then for each morph.
pub(super) fn weights(model: &Model, mask: &BTreeMap<String, f32>) -> Result<Vec<f32>> {
    let joints = model.joints().iter();
    let morphs = model.morphs().iter().map(|morph| &morph.name);
    for (name, &weight) in mask {
        find("joint or morph", name, joints.clone().map(|joint| &joint.name).chain(morphs.clone())).at(name)?;
        in_range("weight", weight, 0.0, 1.0).at(name)?;
    }
    let mut weights: Vec<f32> = Vec::new();
    for joint in joints {
        let inherited = joint.parent.map_or(0.0, |parent| weights[parent.index()]);
        weights.push(mask.get(&joint.name).copied().unwrap_or(inherited));
    }
    weights.extend(morphs.map(|name| mask.get(name).copied().unwrap_or(0.0)));
    Ok(weights)
}
