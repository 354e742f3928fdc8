//! Names the element of a model that an error is about, such as `node 2, mesh 3 "Body"`.

use super::{Binding, Data, JointId, Part, Track};
use crate::text::label;

pub(super) fn joint(data: &Data, index: usize) -> String {
    data.labels.of("joint", index, data.joints.get(index).map_or("", |joint| &joint.name))
}

/// Of the nodes that draw the mesh, this names the one with the smallest skin, which is the first to lack a joint.
pub(super) fn mesh(data: &Data, index: usize) -> String {
    let skin_joints = |part: &&Part| match part.binding {
        Binding::Skinned(skin) => data.skins.get(skin.index()).map_or(0, |skin| skin.joints.len()),
        Binding::Rigid(_) => usize::MAX,
    };
    let part = data.parts.iter().filter(|part| part.mesh.index() == index).min_by_key(skin_joints);
    let mesh = data.labels.of("mesh", index, &data.meshes[index].name);
    match part.and_then(|part| part.source) {
        Some(source) => format!("node {}, {mesh}", source.node),
        None => mesh,
    }
}

pub(super) fn morph(data: &Data, index: usize) -> String {
    let name = data.morphs.get(index).map_or("", |morph| &morph.name);
    let place = |part: &Part| Some((part.source?.node, part.morphs.iter().position(|morph| morph.index() == index)?));
    match data.parts.iter().find_map(place) {
        Some((node, target)) => format!("{} of node {node}", label("morph target", target, name)),
        None => label("morph", index, name),
    }
}

pub(super) fn track(data: &Data, clip: usize, track: &Track) -> String {
    let of = |id: &JointId| joint(data, id.index());
    let (property, target) = match track {
        Track::Position(id, _) => ("position", of(id)),
        Track::Rotation(id, _) => ("rotation", of(id)),
        Track::Scale(id, _) => ("scale", of(id)),
        Track::Morph(id, _) => ("weight", morph(data, id.index())),
    };
    format!("{}, {property} of {target}", label("clip", clip, &data.clips[clip].name))
}
