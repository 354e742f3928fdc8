//! Skin deformers: the weights of a mesh's control points, and its bind pose.

use glam::Affine3A;

use super::convert::affine;
use super::hierarchy::Hierarchy;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, invalid};
use crate::model::{Influence, JointId, Skin};

/// A smaller share of a point's weight is left out. Automatic weights leave dozens of them, and each costs as much as a real one.
const NEGLIGIBLE_SHARE: f64 = 1e-4;

/// A mesh's skin. Its joints are its clusters' bones, and after them the mesh's own node if any point has no weight.
pub(super) struct Weights<'a> {
    deformer: &'a ufbx::SkinDeformer,
    has_unweighted_points: bool,
}

impl<'a> Weights<'a> {
    /// `None` if the mesh is not skinned.
    pub fn of(mesh: &'a ufbx::Mesh) -> Result<Option<Self>> {
        let Some(deformer) = (&mesh.skin_deformers).into_iter().find(|skin| !skin.weights.is_empty()) else {
            return Ok(None);
        };
        if deformer.clusters.len() > usize::from(u16::MAX) {
            invalid!(OutOfRange, "its skin has {} bones, and the most is {}", deformer.clusters.len(), u16::MAX);
        }
        let mut weights = Self { deformer, has_unweighted_points: false };
        weights.has_unweighted_points = mesh.vertex_indices.iter().any(|&point| weights.given(point).next().is_none());
        Ok(Some(weights))
    }

    pub fn is_dual_quaternion(&self) -> bool {
        let points = &self.deformer.vertices;
        2.0 * points.iter().map(|point| point.dq_weight).sum::<f64>() > points.len() as f64
    }

    /// From the largest.
    fn given(&self, point: u32) -> impl Iterator<Item = &ufbx::SkinWeight> + Clone {
        let range =
            self.deformer.vertices.get(point as usize).map(|it| (it.weight_begin as usize, it.num_weights as usize));
        let weights = range.and_then(|(first, count)| self.deformer.weights.as_ref().get(first..first + count));
        weights.unwrap_or_default().iter().filter(|it| it.weight > 0.0)
    }

    /// A point's influences, which sum to 1.
    fn of_point(&self, point: u32) -> Vec<Influence> {
        let least = NEGLIGIBLE_SHARE * self.given(point).map(|it| it.weight).fold(0.0, f64::max);
        let kept = self.given(point).filter(|it| it.weight >= least);
        let sum: f64 = kept.clone().map(|it| it.weight).sum();
        let influences: Vec<_> =
            kept.map(|it| Influence { joint: it.cluster_index as u16, weight: (it.weight / sum) as f32 }).collect();
        if influences.is_empty() {
            vec![Influence { joint: self.deformer.clusters.len() as u16, weight: 1.0 }]
        } else {
            influences
        }
    }

    /// The influences of vertices that are copies of these control points, with the same number for each.
    pub fn influences(&self, context: &Context, points: &[u32]) -> Result<Vec<Influence>> {
        let mut lists = Vec::with_capacity(points.len());
        for &point in points {
            context.budget.add_data(self.given(point).count(), size_of::<Influence>())?;
            context.budget.influences(lists.push_mut(self.of_point(point)).len())?;
        }
        let each = lists.iter().map(Vec::len).max().unwrap_or(0);
        context.budget.add_data(points.len(), each * size_of::<Influence>())?;
        Ok(lists
            .into_iter()
            .flat_map(|list| list.into_iter().chain(std::iter::repeat(Influence::default())).take(each))
            .collect())
    }

    /// The skin for the mesh on the node that has become `own_joint`.
    pub fn skin(&self, hierarchy: &Hierarchy, own_joint: JointId) -> Skin {
        let own = (own_joint, Affine3A::IDENTITY);
        let bind = |cluster: &ufbx::SkinCluster| {
            let bone = cluster.bone_node.as_deref().and_then(|bone| hierarchy.joint(bone));
            bone.map_or(own, |bone| (bone, affine(&cluster.geometry_to_bone)))
        };
        Skin::new((&self.deformer.clusters).into_iter().map(bind).chain(self.has_unweighted_points.then_some(own)))
    }
}
