//! One space for all of a model's parts, in which any vertex can follow any joint.
//!
//! Each skin and each prop comes in a bind space of its own. Unit space holds them all, assembled in the bind pose of
//! the largest skin and scaled to a longest side of 1. A bone is a joint with an inverse bind matrix from that space,
//! so the move there and back is exact. LODs are made in unit space, with bones in place of palette entries.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::exact::MergedParts;
use super::motion_bounds::max_scale;
use super::posing::PalettePose;
use super::weld::Welder;
use super::{Geometry, Lod, MorphOffset, PaletteEntry, PaletteInfluence, Vertex};
use crate::animation::Pose;
use crate::model::{Binding, JointId, Model, Topology};

/// Inverse bind matrices this close, relative to their size, are one.
const SAME_BIND: f64 = 2e-5;

/// Unit space and its bones.
pub(super) struct Rig {
    pub bones: Vec<Bone>,
    /// The length of one unit of unit space, in the model's units.
    pub size: f64,
    unit_from_model: DAffine3,
    /// Into the bind space of the largest skin, whose palette entries then serve the coarser LODs too.
    bind_from_unit: DAffine3,
    /// Each joint's matrix in the assembled model.
    joints: Vec<DAffine3>,
    /// Each joint's bones.
    bones_by_joint: Vec<Vec<u32>>,
}

/// One of the two lists of LODs in a [`Geometry`].
#[derive(Clone, Copy)]
pub(super) enum Chain {
    Main,
    Parted,
}

/// The parts of one LOD, as in a [`MergedParts`].
#[derive(Clone, Copy)]
struct Parts<'a> {
    lod: &'a Lod,
    bindings: &'a [Binding],
    vertices: &'a [Vec<u32>],
}

impl Parts<'_> {
    /// The index of each vertex's part.
    fn part_of_each_vertex(self) -> Vec<usize> {
        let mut parts = vec![0; self.lod.vertices.len()];
        for (part, vertices) in self.vertices.iter().enumerate() {
            vertices.iter().for_each(|&vertex| parts[vertex as usize] = part);
        }
        parts
    }

    /// The index list of each pipeline key, which is empty unless it is of triangles.
    fn triangles<'a>(&'a self, geometry: &'a Geometry) -> impl Iterator<Item = &'a [u32]> {
        let lists = geometry.pipeline_keys.iter().zip(&self.lod.indices);
        lists.map(|(pipeline_key, list)| if pipeline_key.topology == Topology::Triangles { &list[..] } else { &[] })
    }
}

pub(super) struct Bone {
    pub joint: JointId,
    /// An earlier bone of the same joint, or else one of the nearest ancestor that has any.
    pub parent: Option<u32>,
    joint_from_unit: DAffine3,
}

impl Rig {
    /// The rig, and the exact LOD's triangles in its unit space. `None` if they have no extent.
    pub fn new(model: &Model, geometry: &Geometry) -> Option<(Self, Lod)> {
        let exact = &geometry.lods[0];
        let bindings: Vec<_> = model.parts().iter().map(|part| part.binding).collect();
        let parts = Parts { lod: exact, bindings: &bindings, vertices: &geometry.exact_vertices };
        let skins = skin_anchors(model, geometry, parts);
        let (joints, largest) = assemble(model, &skins);
        let model_from_binds = part_matrices(&bindings, &skins, &joints);
        let part_of = parts.part_of_each_vertex();
        let place = |&index: &u32| {
            model_from_binds[part_of[index as usize]]
                .transform_point3(exact.vertices[index as usize].position.as_dvec3())
        };
        let (low, high) = parts
            .triangles(geometry)
            .flatten()
            .map(place)
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let size = Some((high - low).max_element()).filter(|&size| size > 0.0 && (size as f32).is_normal())?;
        let unit_from_model =
            DAffine3::from_scale(DVec3::splat(1.0 / size)) * DAffine3::from_translation(-(low + high) / 2.0);
        let bind_from_unit =
            (unit_from_model * largest.map_or(DAffine3::IDENTITY, |part| model_from_binds[part])).inverse();
        let bones_by_joint = vec![Vec::new(); joints.len()];
        let mut rig = Self { bones: Vec::new(), size, unit_from_model, bind_from_unit, joints, bones_by_joint };
        let lod = rig.add_parts(model, geometry, parts, &model_from_binds);
        Some((rig, lod))
    }

    /// An authored LOD's triangles in unit space. The rig gains the bones that they need.
    pub fn add_authored(&mut self, model: &Model, geometry: &Geometry, level: &MergedParts) -> Lod {
        let parts = Parts { lod: &level.lod, bindings: &level.bindings, vertices: &level.vertices };
        let model_from_binds = part_matrices(parts.bindings, &skin_anchors(model, geometry, parts), &self.joints);
        self.add_parts(model, geometry, parts, &model_from_binds)
    }

    fn add_parts(&mut self, model: &Model, geometry: &Geometry, parts: Parts, model_from_binds: &[DAffine3]) -> Lod {
        let (source, part_of) = (parts.lod, parts.part_of_each_vertex());
        let changes: Vec<_> =
            model_from_binds.iter().map(|&matrix| SpaceChange::new(self.unit_from_model * matrix)).collect();
        let mut bones = HashMap::new();
        let mut lod = Lod { merged: source.merged, is_authored: source.is_authored, ..Lod::default() };
        // A vertex is copied for each pipeline key that uses it, so that each copy has just one. This holds each
        // vertex's last key, and its copy for that key.
        let mut copies = vec![(usize::MAX, 0); source.vertices.len()];
        for (pipeline_key, list) in parts.triangles(geometry).enumerate() {
            let mut copy = |&index: &u32| {
                let (vertex, part) = (&source.vertices[index as usize], part_of[index as usize]);
                if copies[index as usize].0 != pipeline_key {
                    let (vertex, influences, morphs) = changes[part].transform_vertex(source, vertex, |entry| {
                        *bones
                            .entry((part, entry))
                            .or_insert_with(|| self.bone(geometry.palette[entry as usize], changes[part].matrix))
                    });
                    copies[index as usize] = (pipeline_key, lod.push(vertex, &influences, &morphs));
                }
                copies[index as usize].1
            };
            let list = list.iter().map(&mut copy).collect();
            lod.indices.push(list);
        }
        self.link_parents(model);
        lod
    }

    /// The bone that does what a palette entry does, which is added if it is new.
    fn bone(&mut self, entry: PaletteEntry, unit_from_bind: DAffine3) -> u32 {
        let joint_from_unit = entry.joint_from_bind.as_daffine3() * unit_from_bind.inverse();
        let known = &mut self.bones_by_joint[entry.joint.index()];
        let same = known.iter().find(|&&bone| nearly_equal(self.bones[bone as usize].joint_from_unit, joint_from_unit));
        same.copied().unwrap_or_else(|| {
            self.bones.push(Bone { joint: entry.joint, parent: known.first().copied(), joint_from_unit });
            known.push(self.bones.len() as u32 - 1);
            self.bones.len() as u32 - 1
        })
    }

    /// Gives the first bone of each joint its parent.
    fn link_parents(&mut self, model: &Model) {
        let mut above: Vec<Option<u32>> = Vec::new();
        for joint in model.joints() {
            above.push(
                joint.parent.and_then(|up| self.bones_by_joint[up.index()].first().copied().or(above[up.index()])),
            );
        }
        self.bones.iter_mut().for_each(|bone| bone.parent = bone.parent.or(above[bone.joint.index()]));
    }

    /// The bones' skinning matrices in a pose, which go from unit space to unit space.
    pub fn frame(&self, pose: Pose) -> PalettePose {
        let place = |bone: &Bone| {
            let model_from_joint = pose.model_from_joint[bone.joint.index()].as_daffine3();
            (self.unit_from_model * model_from_joint * bone.joint_from_unit).as_affine3a()
        };
        PalettePose { model_from_bind: self.bones.iter().map(place).collect(), morph_weights: pose.morph_weights }
    }

    /// Adds an LOD that was made in unit space to a chain of `geometry`, with the exact LOD's lines and points. It is left
    /// out if single precision cannot hold it in the model's own spaces, or there makes it no coarser than the last.
    pub fn add_to_geometry(&self, lod: &Lod, geometry: &mut Geometry, chain: Chain) {
        let (change, mut welder) = (SpaceChange::new(self.bind_from_unit), Welder::default());
        let (mut entries, known_entries) = (vec![None; self.bones.len()], geometry.palette.len());
        let mut by_joint = HashMap::<JointId, Vec<u32>>::new();
        for (entry, index) in geometry.palette.iter().zip(0..) {
            by_joint.entry(entry.joint).or_default().push(index);
        }
        let mut add = |vertex| {
            let (vertex, influences, morphs) = change.transform_vertex(lod, vertex, |bone| {
                *entries[bone as usize].get_or_insert_with(|| self.entry(bone, &mut geometry.palette, &mut by_joint))
            });
            welder.add(vertex, &influences, &morphs)
        };
        let places: Vec<u32> = lod.vertices.iter().map(&mut add).collect();
        let mut indices: Vec<Vec<u32>> =
            lod.indices.iter().map(|list| list.iter().map(|&index| places[index as usize]).collect()).collect();
        indices.resize(geometry.pipeline_keys.len(), Vec::new());
        let exact = &geometry.lods[0];
        for ((pipeline_key, list), from) in geometry.pipeline_keys.iter().zip(&mut indices).zip(&exact.indices) {
            if pipeline_key.topology != Topology::Triangles {
                let vertices = from.iter().map(|&index| &exact.vertices[index as usize]);
                list.extend(vertices.map(|at| welder.add(at.clone(), exact.influences_of(at), exact.morphs_of(at))));
            }
        }
        let error = (f64::from(lod.error) * self.size) as f32;
        let lod = Lod {
            error,
            merged: lod.merged,
            is_authored: lod.is_authored,
            is_resized: lod.is_resized,
            ..welder.finish(&geometry.pipeline_keys, indices).0
        };
        let finer = match chain {
            Chain::Main => &geometry.lods[geometry.lods.len() - 1],
            Chain::Parted => geometry.parted_lods.last().unwrap_or(exact),
        };
        let is_coarser = error.is_normal() && error > finer.error && lod.vertices.len() < finer.vertices.len();
        let new_entries = &geometry.palette[known_entries..];
        if is_coarser && lod.is_finite() && new_entries.iter().all(|entry| entry.joint_from_bind.is_finite()) {
            match chain {
                Chain::Main => geometry.lods.push(lod),
                Chain::Parted => geometry.parted_lods.push(lod),
            }
        } else {
            geometry.palette.truncate(known_entries);
        }
    }

    /// The palette entry that does what `bone` does, which may be new. `by_joint` lists each joint's entries.
    fn entry(&self, bone: u32, palette: &mut Vec<PaletteEntry>, by_joint: &mut HashMap<JointId, Vec<u32>>) -> u32 {
        let Bone { joint, joint_from_unit, .. } = self.bones[bone as usize];
        let serves = |&entry: &u32| {
            nearly_equal(joint_from_unit, palette[entry as usize].joint_from_bind.as_daffine3() * self.bind_from_unit)
        };
        let known = by_joint.entry(joint).or_default();
        known.iter().copied().find(serves).unwrap_or_else(|| {
            let joint_from_bind = (joint_from_unit * self.bind_from_unit.inverse()).as_affine3a();
            palette.push(PaletteEntry { joint, joint_from_bind });
            *known.push_mut(palette.len() as u32 - 1)
        })
    }
}

fn nearly_equal(a: DAffine3, b: DAffine3) -> bool {
    a.abs_diff_eq(b, SAME_BIND * max_scale(a.matrix3))
}

fn invertible(matrix: &DAffine3) -> bool {
    (matrix.matrix3.determinant() / max_scale(matrix.matrix3).powi(3)).abs() > 1e-9
}

/// What places one skin in the assembled model.
#[derive(Clone, Copy, Default)]
struct SkinAnchor {
    vertex_count: usize,
    /// The palette entry nearest the root among those that its vertices use, and a part that uses it.
    anchor: Option<(PaletteEntry, usize)>,
}

fn skin_anchors(model: &Model, geometry: &Geometry, Parts { lod, bindings, vertices }: Parts) -> Vec<SkinAnchor> {
    let mut skins = vec![SkinAnchor::default(); model.skins().len()];
    for (index, (binding, vertices)) in bindings.iter().zip(vertices).enumerate() {
        let Binding::Skinned(skin) = binding else { continue };
        let influences = vertices.iter().flat_map(|&vertex| lod.influences_of(&lod.vertices[vertex as usize]));
        let SkinAnchor { vertex_count, anchor } = &mut skins[skin.index()];
        let entries = influences.map(|influence| (geometry.palette[influence.entry as usize], index));
        *anchor = entries.chain(*anchor).min_by_key(|(entry, _)| entry.joint);
        *vertex_count += vertices.len();
    }
    skins
}

fn model_from_bind(entry: PaletteEntry, joints: &[DAffine3]) -> DAffine3 {
    Some(joints[entry.joint.index()] * entry.joint_from_bind.as_daffine3()).filter(invertible).unwrap_or_default()
}

/// Each joint's matrix in the bind pose of the largest skin, and the index of a part of that skin.
fn assemble(model: &Model, skins: &[SkinAnchor]) -> (Vec<DAffine3>, Option<usize>) {
    let largest = skins.iter().zip(model.skins()).max_by_key(|(it, _)| it.vertex_count);
    let largest = largest.and_then(|(it, skin)| it.anchor.map(|anchor| (anchor, skin)));
    let mut pinned = vec![None; model.joints().len()];
    if let Some(((entry, _), skin)) = largest {
        let model_from_bind = model_from_bind(entry, &joint_matrices(model, &pinned));
        for (joint, bind) in skin.joints.iter().zip(&skin.joint_from_bind) {
            pinned[joint.index()] =
                Some(bind.as_daffine3()).filter(invertible).map(|bind| model_from_bind * bind.inverse());
        }
    }
    (joint_matrices(model, &pinned), largest.map(|((_, part), _)| part))
}

/// The matrix from each part's bind space into the assembled model.
fn part_matrices(bindings: &[Binding], skins: &[SkinAnchor], joints: &[DAffine3]) -> Vec<DAffine3> {
    let anchor_of = |binding: &Binding| match *binding {
        Binding::Rigid(joint) => Some(PaletteEntry { joint, joint_from_bind: glam::Affine3A::IDENTITY }),
        Binding::Skinned(skin) => skins[skin.index()].anchor.map(|(entry, _)| entry),
    };
    bindings
        .iter()
        .map(anchor_of)
        .map(|entry| entry.map_or(DAffine3::IDENTITY, |it| model_from_bind(it, joints)))
        .collect()
}

/// Each joint's matrix in model space: at rest below its parent, unless it is `pinned`. A zero scale counts as 1, so
/// that hidden parts get LODs too.
fn joint_matrices(model: &Model, pinned: &[Option<DAffine3>]) -> Vec<DAffine3> {
    let mut joints: Vec<DAffine3> = Vec::new();
    for (joint, pinned) in model.joints().iter().zip(pinned) {
        let scale = Vec3::select(joint.rest.scale.cmpeq(Vec3::ZERO), Vec3::ONE, joint.rest.scale);
        let local = crate::Transform { scale, ..joint.rest }.to_affine().as_daffine3();
        joints.push(pinned.unwrap_or(joint.parent.map_or(local, |parent| joints[parent.index()] * local)));
    }
    joints
}

/// A change of bind space.
struct SpaceChange {
    matrix: DAffine3,
    for_normals: DMat3,
}

impl SpaceChange {
    fn new(matrix: DAffine3) -> Self {
        Self { matrix, for_normals: matrix.matrix3.inverse().transpose() }
    }

    /// A vertex of `lod` in the new space, with each palette entry swapped for another.
    fn transform_vertex(
        &self,
        lod: &Lod,
        vertex: &Vertex,
        mut remap_entry: impl FnMut(u32) -> u32,
    ) -> (Vertex, Vec<PaletteInfluence>, Vec<MorphOffset>) {
        let length = (self.for_normals * vertex.normal.as_dvec3()).length();
        let turn = |normal: Vec3| {
            if length > 0.0 { (self.for_normals * normal.as_dvec3() / length).as_vec3() } else { Vec3::ZERO }
        };
        let along = |tangent: Vec3| self.matrix.transform_vector3(tangent.as_dvec3());
        let tangent_length = along(vertex.tangent.truncate()).length();
        let transform_tangent =
            |tangent| if tangent_length > 0.0 { (along(tangent) / tangent_length).as_vec3() } else { Vec3::ZERO };
        let sign = vertex.tangent.w * self.matrix.matrix3.determinant().signum() as f32;
        let influences = lod
            .influences_of(vertex)
            .iter()
            .map(|influence| PaletteInfluence { entry: remap_entry(influence.entry), ..*influence });
        let morphs = lod.morphs_of(vertex).iter().map(|offset| MorphOffset {
            morph: offset.morph,
            position: self.matrix.transform_vector3(offset.position.as_dvec3()).as_vec3(),
            normal: turn(offset.normal),
            tangent: transform_tangent(offset.tangent),
        });
        let position = self.matrix.transform_point3(vertex.position.as_dvec3()).as_vec3();
        (
            Vertex {
                position,
                normal: turn(vertex.normal),
                tangent: transform_tangent(vertex.tangent.truncate()).extend(sign),
                ..vertex.clone()
            },
            influences.collect(),
            morphs.collect(),
        )
    }
}
