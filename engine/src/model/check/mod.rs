//! Validates a model's data. A defect that is found here makes the build fail.

mod wardrobe;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{
    AlphaMode, AuthoredLod, Binding, Data, Defect, Image, Interpolation, Joint, Keys, Light, LightKind, Material, Mesh,
    ModelError, Morph, Part, Skin, Track, elements,
};
use crate::text::label;

type Checked = Result<(), Defect>;

/// Checks every id, length and number.
pub(super) fn structure(data: &Data) -> Result<(), ModelError> {
    check_each(data, &data.joints, |at| elements::joint(data, at), joint)?;
    check_each(data, &data.skins, |at| data.labels.of("skin", at, ""), |_, it| skin(data, it))?;
    check_each(data, &data.meshes, |at| elements::mesh(data, at), |_, it| mesh(data, it))?;
    check_each(data, &data.parts, |at| label("part", at, ""), |_, it| part(data, it))?;
    check_each(data, &data.authored_lods, |at| label("authored LOD", at, ""), |_, it| authored_lod(data, it))?;
    let joint_counts = skin_joint_counts(data);
    check_each(data, &data.meshes, |at| elements::mesh(data, at), |at, it| influences(it, joint_counts[at]))?;
    check_each(data, &data.morphs, |at| elements::morph(data, at), |_, it| morph(data, it))?;
    let material_label = |at: usize| data.labels.of("material", at, &data.materials[at].name);
    check_each(data, &data.materials, material_label, |_, it| material(data, it))?;
    check_each(data, &data.images, |at| label("image", at, &data.images[at].name), |_, it| image(it))?;
    check_each(data, &data.lights, |at| data.labels.light(at, &data.lights[at]), |_, it| light(data, it))?;
    check_each(data, &data.root_paths, |at| label("root path", at, ""), |_, it| root_path(it))?;
    let human_bone = |_, (_, joint): &(String, super::JointId)| in_range("joint", joint.index(), data.joints.len());
    check_each(data, &data.human_bones, |at| label("humanoid bone", at, &data.human_bones[at].0), human_bone)?;
    check_each(data, &[data.model_from_file], |_| "the turn from its file".into(), |_, &turn| finite("it", turn))?;
    check_each(data, data.wardrobe.as_slice(), |_| "its wardrobe".into(), |_, it| wardrobe::check(data, it))?;
    clips(data)
}

pub(super) fn clips(data: &Data) -> Result<(), ModelError> {
    for (index, clip) in data.clips.iter().enumerate() {
        check_each(data, &clip.tracks, |at| elements::track(data, index, &clip.tracks[at]), |_, it| track(data, it))?;
    }
    Ok(())
}

/// Checks the rest pose in model space, since finite transforms can still overflow when a chain of them is multiplied.
pub(super) fn rest_pose(data: &Data) -> Result<(), ModelError> {
    let mut model_from_joint: Vec<Affine3A> = Vec::with_capacity(data.joints.len());
    let place = |index: usize, joint: &Joint| {
        let model_from_parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| model_from_joint[parent.index()]);
        model_from_joint.push(model_from_parent * joint.rest.to_affine());
        finite("its rest transform, multiplied by its ancestors',", model_from_joint[index])
    };
    check_each(data, &data.joints, |at| elements::joint(data, at), place)
}

/// For each mesh, the number of joints in the smallest skin that a part binds it to.
pub(super) fn skin_joint_counts(data: &Data) -> Vec<usize> {
    let mut counts = vec![usize::MAX; data.meshes.len()];
    for part in data.all_parts() {
        if let Binding::Skinned(skin) = part.binding {
            let count = &mut counts[part.mesh.index()];
            *count = data.skins[skin.index()].joints.len().min(*count);
        }
    }
    counts
}

/// Runs `check` on each item of a list. `element` names the item at an index, for the error.
fn check_each<T>(
    data: &Data,
    list: &[T],
    element: impl Fn(usize) -> String,
    mut check: impl FnMut(usize, &T) -> Checked,
) -> Result<(), ModelError> {
    list.iter().enumerate().try_for_each(|(index, item)| {
        check(index, item).map_err(|defect| ModelError { model: data.name.clone(), element: element(index), defect })
    })
}

fn joint(index: usize, joint: &Joint) -> Checked {
    match joint.parent {
        Some(parent) if parent.index() >= index => Err(Defect::ParentNotEarlier(parent.index())),
        _ if joint.rest.is_finite() => Ok(()),
        _ => finite("its rest position", joint.rest.position)
            .and(finite("its rest rotation", joint.rest.rotation))
            .and(finite("its rest scale", joint.rest.scale)),
    }
}

fn skin(data: &Data, skin: &Skin) -> Checked {
    not_empty("joints", skin.joints.len())?;
    length("inverse bind matrices", skin.joint_from_bind.len(), skin.joints.len())?;
    skin.joints.iter().try_for_each(|joint| in_range("joint", joint.index(), data.joints.len()))?;
    all_finite("inverse bind matrix", &skin.joint_from_bind)
}

fn mesh(data: &Data, mesh: &Mesh) -> Checked {
    let count = mesh.positions.len();
    not_empty("positions", count)?;
    all_finite("position", &mesh.positions)?;
    length("indices", mesh.indices.len(), mesh.indices.len().next_multiple_of(mesh.topology.corners()))?;
    mesh.indices.iter().max().map_or(Ok(()), |&index| in_range("vertex index", index as usize, count))?;
    attribute(["normal", "normals"], &mesh.normals, count)?;
    attribute(["tangent", "tangents"], &mesh.tangents, count)?;
    attribute(["colour", "colours"], &mesh.colors, count)?;
    mesh.uvs.iter().try_for_each(|uvs| attribute(["texture coordinate", "texture coordinates"], uvs, count))?;
    length("influences", mesh.influences.len(), mesh.influences.len().next_multiple_of(count))?;
    for target in &mesh.morph_targets {
        let moved = target.vertices.iter().max();
        moved.map_or(Ok(()), |&vertex| in_range("a morph target's vertex", vertex as usize, count))?;
        let count = if moved.is_some() { target.vertices.len() } else { count };
        attribute(["morph target position", "positions in a morph target"], &target.positions, count)?;
        attribute(["morph target normal", "normals in a morph target"], &target.normals, count)?;
        attribute(["morph target tangent", "tangents in a morph target"], &target.tangents, count)?;
    }
    mesh.material.map_or(Ok(()), |material| in_range("material", material.index(), data.materials.len()))
}

fn attribute<T: Finite>([one, many]: [&'static str; 2], list: &[T], count: usize) -> Checked {
    if !list.is_empty() {
        length(many, list.len(), count)?;
    }
    all_finite(one, list)
}

fn influences(mesh: &Mesh, joint_count: usize) -> Checked {
    for (index, influence) in mesh.influences.iter().enumerate() {
        let vertex = || index / mesh.influences_per_vertex();
        if !influence.weight.is_finite() {
            return finite(&format!("a weight of vertex {}", vertex()), influence.weight);
        }
        if influence.weight > 0.0 && usize::from(influence.joint) >= joint_count {
            return Err(Defect::JointOutOfRange { vertex: vertex(), joint: influence.joint, joint_count });
        }
    }
    Ok(())
}

fn part(data: &Data, part: &Part) -> Checked {
    in_range("mesh", part.mesh.index(), data.meshes.len())?;
    let mesh = &data.meshes[part.mesh.index()];
    length("morphs", part.morphs.len(), mesh.morph_targets.len())?;
    part.morphs.iter().try_for_each(|morph| in_range("morph", morph.index(), data.morphs.len()))?;
    match part.binding {
        Binding::Rigid(joint) => in_range("joint", joint.index(), data.joints.len()),
        Binding::Skinned(skin) => {
            in_range("skin", skin.index(), data.skins.len())?;
            not_empty("influences in its mesh, though it is skinned", mesh.influences.len())
        }
    }
}

fn authored_lod(data: &Data, lod: &AuthoredLod) -> Checked {
    lod.replaces.iter().try_for_each(|replaced| in_range("part", replaced.index(), data.parts.len()))?;
    lod.parts.iter().try_for_each(|it| part(data, it))
}

fn morph(data: &Data, morph: &Morph) -> Checked {
    finite("the rest weight", morph.rest_weight)?;
    if morph.stops.is_empty() {
        return Ok(());
    }
    length("shapes with in-betweens", morph.stops.len(), morph.stops.len().max(3))?;
    for [from, to] in morph.stops.array_windows() {
        finite("the slope between two shapes", (to.weight - from.weight).max(0.0).recip())?;
        finite("the step between two shapes", to.weight - from.weight)?;
    }
    in_range("in-between shape", morph.stops.len().saturating_sub(1), Morph::MAX_STOPS)?;
    let mut correctives = morph.stops.iter().filter_map(|stop| stop.corrective);
    correctives.try_for_each(|corrective| in_range("morph", corrective.index(), data.morphs.len()))
}

fn root_path(path: &[Vec3]) -> Checked {
    length("samples", path.len(), if path.is_empty() { 0 } else { path.len().max(2) })
}

fn track(data: &Data, track: &Track) -> Checked {
    let joints = data.joints.len();
    match track {
        Track::Position(joint, it) | Track::Scale(joint, it) => in_range("joint", joint.index(), joints).and(keys(it)),
        Track::Rotation(joint, it) => in_range("joint", joint.index(), joints).and(keys(it)),
        Track::Morph(morph, it) => in_range("morph", morph.index(), data.morphs.len()).and(keys(it)),
    }
}

fn keys<T: Finite>(keys: &Keys<T>) -> Checked {
    let times = &keys.times_s;
    not_empty("keys", times.len())?;
    let values_per_key = if keys.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    length("values", keys.values.len(), times.len() * values_per_key)?;
    all_finite("the time of key", times)?;
    if let Some(before) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(Defect::KeysOutOfOrder { key: before + 1, time_s: times[before + 1], previous_s: times[before] });
    }
    finite("the time from its first key to its last", times[times.len() - 1] - times[0])?;
    all_finite("value", &keys.values)
}

fn material(data: &Data, material: &Material) -> Checked {
    finite("the base colour", material.base_color)?;
    finite("the metallic factor", material.metallic)?;
    finite("the roughness", material.roughness)?;
    finite("the normal scale", material.normal_scale)?;
    finite("the occlusion strength", material.occlusion_strength)?;
    finite("the emissive colour", material.emissive)?;
    finite("the tint weight", material.tint_weight)?;
    material.masked_region.map_or(Ok(()), |region| in_range("material", region.index(), data.materials.len()))?;
    if let AlphaMode::Mask(cutoff) = material.alpha_mode {
        finite("the alpha cutoff", cutoff)?;
    }
    material.textures().try_for_each(|texture| {
        in_range("image", texture.image.index(), data.images.len())?;
        in_range("texture coordinate set", texture.uv_set, 2)?;
        all_finite("texture transform element", &texture.uv_transform.to_cols_array())
    })
}

fn image(image: &Image) -> Checked {
    let pixels = (image.width as usize).saturating_mul(image.height as usize);
    not_empty("pixels", pixels)?;
    length("bytes", image.rgba.len(), pixels.saturating_mul(4))
}

fn light(data: &Data, light: &Light) -> Checked {
    in_range("joint", light.joint.index(), data.joints.len())?;
    finite("the colour", light.color)?;
    finite("the intensity", light.intensity)?;
    finite("the range", light.range_m.unwrap_or(0.0))?;
    match light.kind {
        LightKind::Spot { inner_rad, outer_rad } => finite("the cone", Vec2::new(inner_rad, outer_rad)),
        LightKind::Directional | LightKind::Point => Ok(()),
    }
}

fn in_range(what: &'static str, index: usize, count: usize) -> Checked {
    if index < count { Ok(()) } else { Err(Defect::OutOfRange { what, index, count }) }
}

fn length(what: &'static str, found: usize, expected: usize) -> Checked {
    if found == expected { Ok(()) } else { Err(Defect::WrongLength { what, found, expected }) }
}

fn not_empty(what: &'static str, count: usize) -> Checked {
    if count > 0 { Ok(()) } else { Err(Defect::Empty(what)) }
}

fn finite(what: &str, value: impl Finite) -> Checked {
    if value.finite() {
        return Ok(());
    }
    let number = value.numbers().into_iter().find(|number| !number.is_finite()).unwrap_or(f32::NAN);
    Err(Defect::NotFinite { what: what.into(), value: number })
}

fn all_finite<T: Finite>(what: &str, list: &[T]) -> Checked {
    let first = list.iter().position(|value| !value.finite());
    first.map_or(Ok(()), |index| finite(&format!("{what} {index}"), list[index]))
}

trait Finite: Copy {
    fn finite(self) -> bool;
    fn numbers(self) -> Vec<f32>;
}

impl Finite for f32 {
    fn finite(self) -> bool {
        self.is_finite()
    }

    fn numbers(self) -> Vec<f32> {
        vec![self]
    }
}

macro_rules! impl_finite {
    ($($type:ty => $to_array:ident),*) => {$(
        impl Finite for $type {
            fn finite(self) -> bool {
                self.is_finite()
            }

            fn numbers(self) -> Vec<f32> {
                self.$to_array().into()
            }
        }
    )*};
}

impl_finite!(Vec2 => to_array, Vec3 => to_array, Vec4 => to_array, Quat => to_array, Affine3A => to_cols_array);
