//! Builds a kind of cloth from its description: its model, and the tables that its kernel reads.

use std::sync::Arc;

use glam::Affine3A;
use throng_shaders::layout::{
    ClothCapsule, ClothLink, ClothShape, ClothVertex, MAX_CLOTH_JOINTS, NONE, PINNED_IN_PLACE,
};

use super::cloth_desc::{ClothDesc, Pin};
use super::cloth_grid::ClothGrid;
use super::error::{EffectDefect, EffectError};
use crate::model::{Image, JointId, Material};
use crate::{Model, PreparedModel, Transform};

/// A kind of cloth, ready for [`Scene::add_cloth`](crate::Scene::add_cloth). Clones share their data.
#[derive(Clone)]
pub struct Cloth(pub(crate) Arc<ClothTables>);

pub(crate) struct ClothTables {
    /// The cloth's model, which has a joint for each point.
    pub prepared: PreparedModel,
    pub shape: ClothShape,
    pub vertices: Vec<ClothVertex>,
    /// The distance constraints, in the batches that `shape` lists.
    pub links: Vec<ClothLink>,
    pub range_m: f32,
    /// `None` if it cannot be worn.
    pub fit: Option<Fit>,
}

/// How a cloth is attached to a character that wears it.
#[derive(Clone)]
pub(crate) struct Fit {
    /// The only model that can wear it.
    pub model: Model,
    pub joint: JointId,
    /// The cloth's transform relative to that joint.
    pub offset: Transform,
}

/// A joint of the wearer, at rest.
struct RestJoint {
    id: JointId,
    joint_from_model: Affine3A,
}

/// Looks up the wearer's joints by name, and lists those that the kernel has to read.
struct WearerJoints<'a> {
    wearer: Option<&'a Model>,
    /// The wearer's rest pose.
    model_from_joint: Vec<Affine3A>,
    /// The indices of the joints that pins and capsules have used so far.
    used: Vec<u32>,
}

impl<'a> WearerJoints<'a> {
    fn new(wearer: Option<&'a Model>) -> Self {
        let model_from_joint = wearer.map(|model| model.rest_pose().model_from_joint).unwrap_or_default();
        Self { wearer, model_from_joint, used: Vec::new() }
    }

    fn find(&self, name: &str) -> Result<RestJoint, EffectDefect> {
        let wearer = self.wearer.ok_or_else(|| EffectDefect::NoWearer { joint: name.to_owned() })?;
        let id = wearer.joint(name)?;
        let joint_from_model = self.model_from_joint[id.index()].inverse();
        if !joint_from_model.is_finite() {
            return Err(EffectDefect::JointWithoutSize { joint: name.to_owned() });
        }
        Ok(RestJoint { id, joint_from_model })
    }

    /// Adds a joint to those that are used, unless it is among them, and returns its position in that list.
    fn use_joint(&mut self, name: &str) -> Result<u32, EffectDefect> {
        let joint = self.find(name)?.id.index() as u32;
        if let Some(position) = self.used.iter().position(|&used| used == joint) {
            return Ok(position as u32);
        }
        if self.used.len() == MAX_CLOTH_JOINTS as usize {
            return Err(EffectDefect::TooManyJoints);
        }
        self.used.push(joint);
        Ok(self.used.len() as u32 - 1)
    }

    /// How a cloth that follows the joint of this name is worn. `None` if there is no wearer.
    fn fit(&self, name: &str) -> Result<Option<Fit>, EffectDefect> {
        let joint = self.find(name)?;
        let (scale, rotation, position) = joint.joint_from_model.to_scale_rotation_translation();
        let offset = Transform { position, rotation, scale: scale.abs() };
        Ok(self.wearer.map(|model| Fit { model: model.clone(), joint: joint.id, offset }))
    }
}

fn vertices(desc: &ClothDesc, grid: &ClothGrid, joints: &mut WearerJoints) -> Result<Vec<ClothVertex>, EffectDefect> {
    // A cloth that is meant to stretch has no tethers.
    let has_tethers = desc.stretch_compliance == 0.0;
    let tether_ends: Vec<_> = grid.points().filter(|&point| has_tethers && grid.pin(point).is_some()).collect();
    let mut vertices = Vec::new();
    for point in grid.points() {
        let rest = grid.position(point);
        let normal = grid.normal(point);
        let mut vertex = ClothVertex { rest, pin: NONE, on_joint: rest, tether: NONE, normal, tether_length: 0.0 };
        match grid.pin(point) {
            Some(Pin { joint: Some(name), .. }) => {
                vertex.pin = joints.use_joint(name)?;
                vertex.on_joint = joints.find(name)?.joint_from_model.transform_point3(rest);
            }
            Some(Pin { joint: None, .. }) => vertex.pin = PINNED_IN_PLACE,
            None => {}
        }
        if let Some(tether) = grid.tether(point, &tether_ends) {
            vertex.tether = tether.pin;
            vertex.tether_length = tether.length;
        }
        vertices.push(vertex);
    }
    Ok(vertices)
}

impl Cloth {
    /// Builds a double-sided cloth. The `material` must have no textures; `picture` becomes its base colour texture. A
    /// description that names joints needs the model that will wear it, which must be a [`PreparedModel`]'s own.
    pub fn new(
        desc: &ClothDesc,
        material: Material,
        picture: Option<Image>,
        wearer: Option<&Model>,
    ) -> Result<Self, EffectError> {
        desc.check()?;
        let grid = ClothGrid::new(desc);
        let mut joints = WearerJoints::new(wearer);
        // A pin that a later one overrules holds no point, but its joint is checked too.
        for name in desc.pins.iter().flat_map(|pin| &pin.joint) {
            joints.find(name)?;
        }
        let vertices = vertices(desc, &grid, &mut joints)?;

        let ClothDesc { columns, rows, substeps, drag_per_s, thickness, range_m, .. } = *desc;
        let capsule_count = desc.capsules.len() as u32;
        let mut shape =
            ClothShape { columns, rows, substeps, capsule_count, drag_per_s, thickness, ..ClothShape::default() };
        let links = grid.constraints(&mut shape);
        for (packed, capsule) in shape.capsules.iter_mut().zip(&desc.capsules) {
            let from = joints.use_joint(&capsule.from)?;
            let to = joints.use_joint(&capsule.to)?;
            *packed = ClothCapsule { from, to, radius: capsule.radius + thickness };
        }
        shape.joint_count = joints.used.len() as u32;
        shape.joints[..joints.used.len()].copy_from_slice(&joints.used);

        let fit = match &desc.joint {
            Some(name) => joints.fit(name)?,
            None => None,
        };
        let model = grid.model(material, picture).map_err(EffectDefect::Model)?;
        let prepared = PreparedModel::new(&model).map_err(EffectDefect::NotPrepared)?;
        Ok(Self(Arc::new(ClothTables { prepared, shape, vertices, links, range_m, fit })))
    }
}

impl std::fmt::Debug for Cloth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Cloth({} x {})", self.0.shape.columns, self.0.shape.rows)
    }
}
