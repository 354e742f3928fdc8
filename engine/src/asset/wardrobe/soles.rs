//! Finds the vertices that a model stands on. A cape, a tail or a staff may hang lower than they do, in some builds or in all.

use crate::animation::Pose;
use crate::model::{Binding, Model, Part};

/// A vertex touches the ground if it is within this share of the model's height from it.
const TOUCHING: f32 = 0.02;

struct Sole {
    part: usize,
    vertex: usize,
    /// The joint that it follows most.
    joint: usize,
}

pub(super) struct Soles(Vec<Sole>);

fn strongest_joint(model: &Model, part: &Part, vertex: usize) -> usize {
    match part.binding {
        Binding::Rigid(joint) => joint.index(),
        Binding::Skinned(skin) => {
            let influences = model.meshes()[part.mesh.index()].influences_of(vertex);
            let strongest = influences.iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
            model.skins()[skin.index()].joints[strongest.map_or(0, |it| it.joint.into())].index()
        }
    }
}

fn heights(model: &Model, pose: &Pose, part: &Part) -> Vec<f32> {
    pose.skin(model, part).into_iter().map(|(position, _)| position.y).collect()
}

fn least<'a>(heights: impl IntoIterator<Item = &'a f32>) -> f32 {
    heights.into_iter().copied().fold(f32::MAX, f32::min)
}

impl Soles {
    pub fn new(model: &Model, rest: &Pose) -> Self {
        let heights: Vec<_> = model.parts().iter().map(|part| heights(model, rest, part)).collect();
        let bottoms: Vec<_> = heights.iter().map(least).collect();
        let lowest = least(&bottoms);
        let tolerance = TOUCHING * (heights.iter().flatten().copied().fold(lowest, f32::max) - lowest);
        // Most models stand on the level of their origin, whatever else reaches below it.
        let ground = if bottoms.iter().any(|bottom| bottom.abs() <= tolerance) { 0.0 } else { lowest };
        let mut standing: Vec<_> =
            (0..bottoms.len()).filter(|&part| (bottoms[part] - ground).abs() <= tolerance).collect();
        // Beside skinned feet, a rigid part that reaches the ground is a prop.
        let is_skinned = |part: &usize| matches!(model.parts()[*part].binding, Binding::Skinned(_));
        if standing.iter().any(is_skinned) {
            standing.retain(is_skinned);
        }
        let limit = least(standing.iter().map(|&part| &bottoms[part])) + tolerance;
        let mut soles = Vec::new();
        for part in standing {
            let touching = (0..heights[part].len()).filter(|&vertex| heights[part][vertex] <= limit);
            let sole = |vertex| Sole { part, vertex, joint: strongest_joint(model, &model.parts()[part], vertex) };
            soles.extend(touching.map(sole));
        }
        // The hem of a gown follows the hips or the shins, which are above the feet in the skeleton.
        let mut is_above_a_sole = vec![false; model.joints().len()];
        soles.iter().flat_map(|sole| model.lineage(sole.joint).skip(1)).for_each(|joint| is_above_a_sole[joint] = true);
        soles.retain(|sole| !is_above_a_sole[sole.joint]);
        Self(soles)
    }

    /// The height of the lowest of them in a pose; 0 for a model without meshes.
    pub fn height(&self, model: &Model, pose: &Pose) -> f32 {
        let of_part = |soles: &[Sole]| {
            let heights = heights(model, pose, &model.parts()[soles[0].part]);
            least(soles.iter().map(|sole| &heights[sole.vertex]))
        };
        self.0.chunk_by(|a, b| a.part == b.part).map(of_part).reduce(f32::min).unwrap_or(0.0)
    }

    /// The lowest joint that is above them all.
    pub fn pelvis(&self, model: &Model) -> Option<usize> {
        let mut feet: Vec<_> = self.0.iter().map(|sole| sole.joint).collect();
        feet.sort_unstable();
        feet.dedup();
        let is_above_all = |&joint: &usize| feet.iter().all(|&foot| model.lineage(foot).any(|above| above == joint));
        model.lineage(*feet.first()?).find(is_above_all)
    }
}
