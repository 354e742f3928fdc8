//! Makes a cloth's model, and the tables that its kernel reads.

use std::sync::Arc;

use glam::{Affine3A, IVec2, UVec2, Vec2, Vec3, ivec2, uvec2};
use throng_shaders::layout::{
    ClothCapsule, ClothLink, ClothShape, ClothVertex, MAX_CLOTH_JOINTS, NONE, PINNED_IN_PLACE,
};

use super::{ClothDesc, EffectError};
use crate::model::{Binding, Image, Influence, Joint, JointId, Material, Mesh, ModelBuilder, Part, Skin, Texture};
use crate::{Model, PreparedModel, Transform};

/// A kind of cloth, ready for [`Scene::add_cloth`](crate::Scene::add_cloth). Clones share their data.
#[derive(Clone)]
pub struct Cloth(pub(crate) Arc<Woven>);

pub(crate) struct Woven {
    /// It has a joint for each point.
    pub prepared: PreparedModel,
    pub shape: ClothShape,
    pub vertices: Vec<ClothVertex>,
    pub links: Vec<ClothLink>,
    pub range_m: f32,
    /// The model that can wear it, the joint that it is attached to, and its place on that.
    pub fit: Option<(Model, JointId, Transform)>,
}

struct Sheet<'a> {
    desc: &'a ClothDesc,
    size: UVec2,
}

impl Sheet<'_> {
    fn places(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.element_product()).map(move |at| uvec2(at % size.x, at / size.x))
    }

    fn index(&self, at: UVec2) -> u32 {
        at.y * self.size.x + at.x
    }

    fn uv(&self, at: UVec2) -> Vec2 {
        at.as_vec2() / (self.size - 1).as_vec2()
    }

    fn point_at(&self, uv: Vec2) -> Vec3 {
        let [a, b, c, d] = self.desc.corners;
        a.lerp(b, uv.x).lerp(c.lerp(d, uv.x), uv.y) + self.desc.bow * (4.0 * uv.x * (1.0 - uv.x))
    }

    fn point(&self, at: UVec2) -> Vec3 {
        self.point_at(self.uv(at))
    }

    /// As the kernel finds it.
    fn normal(&self, at: UVec2) -> Vec3 {
        let span = |axis: UVec2| self.point((at + axis).min(self.size - 1)) - self.point(at.saturating_sub(axis));
        span(UVec2::Y).cross(span(UVec2::X)).normalize_or(Vec3::Z)
    }

    /// The length of a straight line over the flat sheet, as it lies at rest.
    fn way(&self, from: UVec2, to: UVec2) -> f32 {
        let steps = (from.as_ivec2() - to.as_ivec2()).abs().max_element().max(1);
        let at = |step: i32| self.point_at(self.uv(from).lerp(self.uv(to), step as f32 / steps as f32));
        (0..steps).map(|step| at(step).distance(at(step + 1))).sum()
    }

    /// Two batches for each step, by whether a link starts on an even or an odd multiple of it.
    fn links(&self, shape: &mut ClothShape) -> Vec<ClothLink> {
        let (bend, stretch) = (self.desc.bend_compliance, self.desc.stretch_compliance);
        let steps = [
            (ivec2(2, 0), bend),
            (ivec2(0, 2), bend),
            (ivec2(1, 1), bend / 10.0),
            (ivec2(-1, 1), bend / 10.0),
            (IVec2::X, stretch),
            (IVec2::Y, stretch),
        ];
        let mut links = Vec::new();
        for (batch, (step, compliance)) in steps.into_iter().flat_map(|step| [step; 2]).enumerate() {
            let parity =
                |at: UVec2| (if step.y == 0 { at.x / step.x as u32 } else { at.y / step.y as u32 }) as usize % 2;
            links.extend(self.places().filter(|&from| parity(from) == batch % 2).filter_map(|from| {
                let to = UVec2::try_from(from.as_ivec2() + step).ok().filter(|to| to.cmplt(self.size).all())?;
                Some(ClothLink {
                    rest: self.point(to) - self.point(from),
                    ends: self.index(from) | self.index(to) << 16,
                })
            }));
            (shape.batch_ends[batch], shape.compliances[batch]) = (links.len() as u32, compliance);
        }
        links
    }

    fn model(&self, mut material: Material, picture: Option<Image>) -> Result<Model, EffectError> {
        let mut builder = ModelBuilder::new("cloth");
        material.base_color_texture = picture.map(|image| Texture::new(builder.add_image(image)));
        let bind = |at| {
            let joint = Joint::new(format!("{at}"), None, Transform::at(self.point(at)));
            (builder.add_joint(joint), Affine3A::from_translation(-self.point(at)))
        };
        let (skin, across) = (Skin::new(self.places().map(bind).collect::<Vec<_>>()), self.size.x);
        let squares = self.places().filter(|at| at.cmplt(self.size - 1).all());
        let indices = squares.flat_map(|at| [0, across, across + 1, 0, across + 1, 1].map(|to| self.index(at) + to));
        let mesh = Mesh {
            normals: self.places().map(|at| self.normal(at)).collect(),
            uvs: [self.places().map(|at| self.uv(at)).collect(), Vec::new()],
            influences: self.places().map(|at| Influence { joint: self.index(at) as u16, weight: 1.0 }).collect(),
            material: Some(builder.add_material(Material { double_sided: true, ..material })),
            ..Mesh::triangles("cloth", self.places().map(|at| self.point(at)).collect(), indices.collect())
        };
        let part = Part::new(builder.add_mesh(mesh), Binding::Skinned(builder.add_skin(skin)));
        builder.add_part(part);
        builder.build().map_err(EffectError::new)
    }
}

/// The joints of a wearer that a cloth has named so far.
struct Joints<'a> {
    wearer: Option<(&'a Model, Vec<Affine3A>)>,
    named: Vec<u32>,
}

impl Joints<'_> {
    /// With the way from model space into it at rest.
    fn find(&self, name: &str) -> Result<(JointId, Affine3A), EffectError> {
        let missing = || EffectError::new(format_args!("the cloth names the joint {name:?}, so it needs a wearer"));
        let (model, rest) = self.wearer.as_ref().ok_or_else(missing)?;
        let joint = model.joint(name).map_err(EffectError::new)?;
        let inverse = Some(rest[joint.index()].inverse()).filter(Affine3A::is_finite);
        Ok((joint, inverse.ok_or_else(|| EffectError::new(format_args!("the joint {name:?} has no size at rest")))?))
    }

    /// Its place among the shape's.
    fn number(&mut self, name: &str) -> Result<u32, EffectError> {
        let joint = self.find(name)?.0.index() as u32;
        self.named.extend((!self.named.contains(&joint)).then_some(joint));
        let number = self.named.iter().position(|&known| known == joint).filter(|&at| at < MAX_CLOTH_JOINTS as usize);
        number
            .map(|at| at as u32)
            .ok_or_else(|| EffectError::new("a cloth's pins and capsules may name at most 16 joints"))
    }
}

fn vertices(sheet: &Sheet, joints: &mut Joints) -> Result<Vec<ClothVertex>, EffectError> {
    let pinned: Vec<_> = sheet.places().filter(|at| sheet.desc.pin_at(at.x, at.y).is_some()).collect();
    let vertex = |at: UVec2| {
        let (rest, held) = (sheet.point(at), sheet.desc.pin_at(at.x, at.y));
        let (pin, on_joint) = match held.map(|pin| pin.joint.as_deref()) {
            Some(Some(name)) => (joints.number(name)?, joints.find(name)?.1.transform_point3(rest)),
            Some(None) => (PINNED_IN_PLACE, rest),
            None => (NONE, rest),
        };
        // A cloth that is meant to stretch has none.
        let ways = pinned
            .iter()
            .filter(|_| sheet.desc.stretch_compliance == 0.0)
            .map(|&to| (sheet.index(to), sheet.way(at, to)));
        let (tether, tether_length) = ways.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((NONE, 0.0));
        Ok(ClothVertex { rest, pin, on_joint, tether, normal: sheet.normal(at), tether_length })
    };
    sheet.places().map(vertex).collect()
}

impl Cloth {
    /// Weaves it in a material without textures, with `picture` for one, from both sides. One that names joints needs the
    /// model that will wear it: a [`PreparedModel`]'s own.
    pub fn new(
        desc: &ClothDesc,
        material: Material,
        picture: Option<Image>,
        wearer: Option<&Model>,
    ) -> Result<Self, EffectError> {
        desc.check()?;
        let sheet = Sheet { desc, size: uvec2(desc.columns, desc.rows) };
        let mut joints =
            Joints { wearer: wearer.map(|model| (model, model.rest_pose().model_from_joint)), named: Vec::new() };
        let ClothDesc { columns, rows, substeps, drag_per_s, thickness, range_m, .. } = *desc;
        let capsule_count = desc.capsules.len() as u32;
        let mut shape =
            ClothShape { columns, rows, substeps, capsule_count, drag_per_s, thickness, ..ClothShape::default() };
        // A pin that a later one overrules is checked too.
        desc.pins.iter().flat_map(|pin| &pin.joint).try_for_each(|name| joints.find(name).map(drop))?;
        let (vertices, links) = (vertices(&sheet, &mut joints)?, sheet.links(&mut shape));
        for (to, capsule) in shape.capsules.iter_mut().zip(&desc.capsules) {
            let radius = capsule.radius + thickness;
            *to = ClothCapsule { from: joints.number(&capsule.from)?, to: joints.number(&capsule.to)?, radius };
        }
        shape.joint_count = joints.named.len() as u32;
        shape.joints[..joints.named.len()].copy_from_slice(&joints.named);
        let seat = desc.joint.as_deref().map(|name| joints.find(name)).transpose()?;
        let fit = wearer.zip(seat).map(|(model, (joint, joint_from_model))| {
            let (scale, rotation, position) = joint_from_model.to_scale_rotation_translation();
            (model.clone(), joint, Transform { position, rotation, scale: scale.abs() })
        });
        let prepared = PreparedModel::new(&sheet.model(material, picture)?).map_err(EffectError::new)?;
        Ok(Self(Arc::new(Woven { prepared, shape, vertices, links, range_m, fit })))
    }
}

impl std::fmt::Debug for Cloth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Cloth({} x {})", self.0.shape.columns, self.0.shape.rows)
    }
}
