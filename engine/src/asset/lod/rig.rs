//! One space for all of a model's parts, in which any vertex can follow any joint.
//!
//! Each skin and each prop comes in a bind space of its own. Unit space holds them all, assembled in the bind pose of
//! the largest skin and scaled to a longest side of 1. A bone is a joint with an inverse bind matrix from that space,
//! so the move there and back is exact. Levels are made in unit space, with bones in place of palette entries.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::posing::Frame;
use super::travel::stretch;
use super::weld::Welder;
use super::{Geometry, Level, MorphOffset, PaletteEntry, PaletteInfluence, Vertex};
use crate::animation::Pose;
use crate::model::{Binding, JointId, Model, Topology};

/// Inverse bind matrices this close, relative to their size, are one.
const SAME_BIND: f64 = 2e-5;

pub(super) struct Rig {
    pub bones: Vec<Bone>,
    /// The length of a unit, in the model's units.
    pub size: f64,
    unit_from_model: DAffine3,
    /// Into the bind space of the largest skin, whose palette entries then serve the coarser levels too.
    bind_from_unit: DAffine3,
}

pub(super) struct Bone {
    pub joint: JointId,
    /// An earlier bone of the same joint, or else one of the nearest ancestor that has any.
    pub parent: Option<u32>,
    joint_from_unit: DAffine3,
}

impl Rig {
    /// The rig and the exact level's triangles on it, or nothing if they have no size.
    pub fn new(model: &Model, geometry: &Geometry) -> Option<(Self, Level)> {
        let exact = &geometry.levels[0];
        let (model_from_binds, main) = assemble(model, geometry);
        let mut part_of = vec![0; exact.vertices.len()];
        for (part, vertices) in geometry.exact_vertices.iter().enumerate() {
            vertices.iter().for_each(|&vertex| part_of[vertex as usize] = part);
        }
        let lists = || {
            (geometry.pipeline_keys.iter().zip(&exact.indices)).map(|(pipeline_key, list)| {
                match pipeline_key.topology {
                    Topology::Triangles => &list[..],
                    _ => &[],
                }
            })
        };
        let place = |&index: &u32| {
            model_from_binds[part_of[index as usize]]
                .transform_point3(exact.vertices[index as usize].position.as_dvec3())
        };
        let (low, high) =
            lists().flatten().map(place).fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let size = Some((high - low).max_element()).filter(|&size| size > 0.0 && (size as f32).is_normal())?;
        let unit_from_model =
            DAffine3::from_scale(DVec3::splat(1.0 / size)) * DAffine3::from_translation(-(low + high) / 2.0);
        let bind_from_unit =
            (unit_from_model * main.map_or(DAffine3::IDENTITY, |part| model_from_binds[part])).inverse();
        let mut rig = Self { bones: Vec::new(), size, unit_from_model, bind_from_unit };

        let maps: Vec<_> = model_from_binds.iter().map(|&matrix| Map::new(unit_from_model * matrix)).collect();
        let (mut bones, mut of_joints) = (HashMap::new(), vec![Vec::new(); model.joints().len()]);
        let mut level = Level::default();
        // Styles share no vertices here, so that a vertex tells its pipeline key.
        let mut copies = vec![(usize::MAX, 0); exact.vertices.len()];
        for (pipeline_key, list) in lists().enumerate() {
            let mut copy = |&index: &u32| {
                let (vertex, part) = (&exact.vertices[index as usize], part_of[index as usize]);
                if copies[index as usize].0 != pipeline_key {
                    let (vertex, influences, morphs) = maps[part].carry(exact, vertex, |entry| {
                        *bones.entry((part, entry)).or_insert_with(|| {
                            rig.bone(geometry.palette[entry as usize], maps[part].matrix, &mut of_joints)
                        })
                    });
                    copies[index as usize] = (pipeline_key, level.push(vertex, &influences, &morphs));
                }
                copies[index as usize].1
            };
            let list = list.iter().map(&mut copy).collect();
            level.indices.push(list);
        }
        rig.link(model, &of_joints);
        Some((rig, level))
    }

    fn bone(&mut self, entry: PaletteEntry, unit_from_bind: DAffine3, of_joints: &mut [Vec<u32>]) -> u32 {
        let joint_from_unit = entry.joint_from_bind.as_daffine3() * unit_from_bind.inverse();
        let known = &mut of_joints[entry.joint.index()];
        let same = known.iter().find(|&&bone| alike(self.bones[bone as usize].joint_from_unit, joint_from_unit));
        same.copied().unwrap_or_else(|| {
            self.bones.push(Bone { joint: entry.joint, parent: known.first().copied(), joint_from_unit });
            known.push(self.bones.len() as u32 - 1);
            self.bones.len() as u32 - 1
        })
    }

    fn link(&mut self, model: &Model, of_joints: &[Vec<u32>]) {
        let mut above: Vec<Option<u32>> = Vec::new();
        for joint in model.joints() {
            above.push(joint.parent.and_then(|up| of_joints[up.index()].first().copied().or(above[up.index()])));
        }
        self.bones.iter_mut().for_each(|bone| bone.parent = bone.parent.or(above[bone.joint.index()]));
    }

    /// A pose's matrices, from unit space to unit space.
    pub fn frame(&self, pose: Pose) -> Frame {
        let place = |bone: &Bone| {
            let model_from_joint = pose.model_from_joint[bone.joint.index()].as_daffine3();
            (self.unit_from_model * model_from_joint * bone.joint_from_unit).as_affine3a()
        };
        Frame { model_from_bind: self.bones.iter().map(place).collect(), morph_weights: pose.morph_weights }
    }

    /// Adds a level that was made in unit space to `geometry`, with the exact level's lines and points. It is left
    /// out if single precision cannot hold it in the model's own spaces, or there makes it no coarser than the last.
    pub fn publish(&self, level: &Level, geometry: &mut Geometry) {
        let (map, mut welder) = (Map::new(self.bind_from_unit), Welder::default());
        let (mut entries, known_entries) = (vec![None; self.bones.len()], geometry.palette.len());
        let mut of_joints = HashMap::<JointId, Vec<u32>>::new();
        for (entry, index) in geometry.palette.iter().zip(0..) {
            of_joints.entry(entry.joint).or_default().push(index);
        }
        let mut add = |vertex| {
            let (vertex, influences, morphs) = map.carry(level, vertex, |bone| {
                *entries[bone as usize].get_or_insert_with(|| self.entry(bone, &mut geometry.palette, &mut of_joints))
            });
            welder.add(vertex, &influences, &morphs)
        };
        let places: Vec<u32> = level.vertices.iter().map(&mut add).collect();
        let mut indices: Vec<Vec<u32>> =
            level.indices.iter().map(|list| list.iter().map(|&index| places[index as usize]).collect()).collect();
        indices.resize(geometry.pipeline_keys.len(), Vec::new());
        let exact = &geometry.levels[0];
        for ((pipeline_key, list), from) in geometry.pipeline_keys.iter().zip(&mut indices).zip(&exact.indices) {
            if pipeline_key.topology != Topology::Triangles {
                let vertices = from.iter().map(|&index| &exact.vertices[index as usize]);
                list.extend(vertices.map(|at| welder.add(at.clone(), exact.influences_of(at), exact.morphs_of(at))));
            }
        }
        let error = (f64::from(level.error) * self.size) as f32;
        let level = Level { error, merged: level.merged, ..welder.finish(&geometry.pipeline_keys, indices).0 };
        let finer = &geometry.levels[geometry.levels.len() - 1];
        let is_coarser = error.is_normal() && error > finer.error && level.vertices.len() < finer.vertices.len();
        let new_entries = &geometry.palette[known_entries..];
        if is_coarser && level.is_finite() && new_entries.iter().all(|entry| entry.joint_from_bind.is_finite()) {
            geometry.levels.push(level);
        } else {
            geometry.palette.truncate(known_entries);
        }
    }

    /// The palette entry that does what `bone` does, which may be new. `of_joints` lists each joint's entries.
    fn entry(&self, bone: u32, palette: &mut Vec<PaletteEntry>, of_joints: &mut HashMap<JointId, Vec<u32>>) -> u32 {
        let Bone { joint, joint_from_unit, .. } = self.bones[bone as usize];
        let serves = |&entry: &u32| {
            alike(joint_from_unit, palette[entry as usize].joint_from_bind.as_daffine3() * self.bind_from_unit)
        };
        let known = of_joints.entry(joint).or_default();
        known.iter().copied().find(serves).unwrap_or_else(|| {
            let joint_from_bind = (joint_from_unit * self.bind_from_unit.inverse()).as_affine3a();
            palette.push(PaletteEntry { joint, joint_from_bind });
            *known.push_mut(palette.len() as u32 - 1)
        })
    }
}

fn alike(a: DAffine3, b: DAffine3) -> bool {
    a.abs_diff_eq(b, SAME_BIND * stretch(a.matrix3))
}

fn invertible(matrix: &DAffine3) -> bool {
    (matrix.matrix3.determinant() / stretch(matrix.matrix3).powi(3)).abs() > 1e-9
}

/// Where each part's bind space lies in the assembled model, and a part of the largest skin.
fn assemble(model: &Model, geometry: &Geometry) -> (Vec<DAffine3>, Option<usize>) {
    // A skin is placed by the joint nearest the root among those that its vertices use.
    let mut skins: Vec<(usize, Option<(PaletteEntry, usize)>)> = vec![(0, None); model.skins().len()];
    let exact = &geometry.levels[0];
    for (index, (part, vertices)) in model.parts().iter().zip(&geometry.exact_vertices).enumerate() {
        let Binding::Skinned(skin) = part.binding else { continue };
        let pulls = vertices.iter().flat_map(|&vertex| exact.influences_of(&exact.vertices[vertex as usize]));
        let (count, anchor) = &mut skins[skin.index()];
        let entries = pulls.map(|pull| (geometry.palette[pull.entry as usize], index));
        *anchor = entries.chain(*anchor).min_by_key(|(entry, _)| entry.joint);
        *count += vertices.len();
    }
    let place = |entry: PaletteEntry, joints: &[DAffine3]| {
        Some(joints[entry.joint.index()] * entry.joint_from_bind.as_daffine3()).filter(invertible).unwrap_or_default()
    };
    let main = skins.iter().zip(model.skins()).max_by_key(|((count, _), _)| *count);
    let main = main.and_then(|((_, anchor), skin)| anchor.map(|anchor| (anchor, skin)));
    let mut pinned = vec![None; model.joints().len()];
    if let Some(((entry, _), skin)) = main {
        let model_from_bind = place(entry, &chain(model, &pinned));
        for (joint, bind) in skin.joints.iter().zip(&skin.joint_from_bind) {
            pinned[joint.index()] =
                Some(bind.as_daffine3()).filter(invertible).map(|bind| model_from_bind * bind.inverse());
        }
    }
    let joints = chain(model, &pinned);
    let places = model.parts().iter().map(|part| match part.binding {
        Binding::Rigid(joint) => place(PaletteEntry { joint, joint_from_bind: glam::Affine3A::IDENTITY }, &joints),
        Binding::Skinned(skin) => skins[skin.index()].1.map_or(DAffine3::IDENTITY, |(entry, _)| place(entry, &joints)),
    });
    (places.collect(), main.map(|((_, part), _)| part))
}

/// Each joint at rest below its parent, unless it is `pinned`. What a zero scale hides is shown.
fn chain(model: &Model, pinned: &[Option<DAffine3>]) -> Vec<DAffine3> {
    let mut joints: Vec<DAffine3> = Vec::new();
    for (joint, pinned) in model.joints().iter().zip(pinned) {
        let scale = Vec3::select(joint.rest.scale.cmpeq(Vec3::ZERO), Vec3::ONE, joint.rest.scale);
        let local = crate::Transform { scale, ..joint.rest }.to_affine().as_daffine3();
        joints.push(pinned.unwrap_or(joint.parent.map_or(local, |parent| joints[parent.index()] * local)));
    }
    joints
}

/// A change of bind space.
struct Map {
    matrix: DAffine3,
    for_normals: DMat3,
}

impl Map {
    fn new(matrix: DAffine3) -> Self {
        Self { matrix, for_normals: matrix.matrix3.inverse().transpose() }
    }

    /// A vertex of `level` in the new space, with each palette entry swapped for another.
    fn carry(
        &self,
        level: &Level,
        vertex: &Vertex,
        mut swap: impl FnMut(u32) -> u32,
    ) -> (Vertex, Vec<PaletteInfluence>, Vec<MorphOffset>) {
        let length = (self.for_normals * vertex.normal.as_dvec3()).length();
        let turn = |normal: Vec3| {
            if length > 0.0 { (self.for_normals * normal.as_dvec3() / length).as_vec3() } else { Vec3::ZERO }
        };
        let along = |tangent: Vec3| self.matrix.transform_vector3(tangent.as_dvec3());
        let tangent_length = along(vertex.tangent.truncate()).length();
        let carry =
            |tangent| if tangent_length > 0.0 { (along(tangent) / tangent_length).as_vec3() } else { Vec3::ZERO };
        let sign = vertex.tangent.w * self.matrix.matrix3.determinant().signum() as f32;
        let influences =
            level.influences_of(vertex).iter().map(|pull| PaletteInfluence { entry: swap(pull.entry), ..*pull });
        let morphs = level.morphs_of(vertex).iter().map(|offset| MorphOffset {
            morph: offset.morph,
            position: self.matrix.transform_vector3(offset.position.as_dvec3()).as_vec3(),
            normal: turn(offset.normal),
            tangent: carry(offset.tangent),
        });
        let position = self.matrix.transform_point3(vertex.position.as_dvec3()).as_vec3();
        (
            Vertex {
                position,
                normal: turn(vertex.normal),
                tangent: carry(vertex.tangent.truncate()).extend(sign),
                ..vertex.clone()
            },
            influences.collect(),
            morphs.collect(),
        )
    }
}
