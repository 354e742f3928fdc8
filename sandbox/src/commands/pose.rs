//! `pose`: posed geometry, from the kernels or from their CPU reference.

use std::fmt::Write;

use anyhow::{Result, bail};
use serde::Serialize;
use throng::glam::{Affine3A, Mat3A, Vec3};
use throng::model::{Binding, ClipId, Part, Topology};
use throng::{CharacterId, Model, Play, PosedModel, Preparer, Scene, Spawn};

use crate::cli::{PoseArgs, PoseTime, usage_error};
use crate::files;
use crate::flags::DeviceArgs;
use crate::library::{find_clip, import, import_clips, importer, with_clips};
use crate::output::{escaped, print_json};

#[derive(Serialize)]
struct Report<'a> {
    poses: Vec<Pose<'a>>,
}

#[derive(Serialize)]
struct Pose<'a> {
    primitives: Vec<Primitive<'a>>,
    joints: Vec<Joint<'a>>,
}

#[derive(Serialize)]
struct Primitive<'a> {
    node: usize,
    primitive: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<usize>,
    material: Option<&'a str>,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    position: [f32; 3],
}

pub fn run(args: &PoseArgs) -> Result<()> {
    if args.output.is_some() && args.at.len() != 1 {
        usage_error("--output takes one pose, so give --at once");
    }
    args.output.iter().try_for_each(|path| files::claim("--output", path))?;
    let importer = importer(args.files.asset_root.as_deref());
    let model = with_clips(import(&args.file, &importer)?, &args.clips.paths, |path| import_clips(path, &importer))?;
    files::all_inputs_are_noted();
    let resolve =
        |PoseTime(at): &PoseTime| at.as_ref().map(|(clip, time_s)| Ok((find_clip(&model, clip)?, *time_s))).transpose();
    let times: Vec<_> = args.at.iter().map(resolve).collect::<Result<_>>()?;
    let mut poses = if args.cpu { on_cpu(&model, &times)? } else { on_device(&model, &times, &args.device)? };
    poses.iter_mut().for_each(|pose| turn_to_file_space(&model, pose));
    let finite = |pose: &PosedModel| {
        pose.model_from_joint.iter().all(|joint| joint.is_finite())
            && pose.parts.iter().flat_map(|part| &part.positions).all(|at| at.is_finite())
    };
    if let Some(at) = poses.iter().position(|pose| !finite(pose)) {
        bail!("{}: pose {} is too large for 32-bit numbers; check its scales", escaped(model.name()), at + 1);
    }
    match &args.output {
        Some(path) => files::write(path, obj(&model, &poses[0])?.as_bytes()),
        None => print_json(&Report { poses: poses.iter().map(|pose| describe(&model, pose)).collect() }),
    }
}

/// Undoes the turn that a VRM 0.x character gets when it is imported.
fn turn_to_file_space(model: &Model, pose: &mut PosedModel) {
    let file_from_model = Affine3A::from_quat(model.model_from_file().inverse());
    pose.model_from_joint.iter_mut().for_each(|joint| *joint = file_from_model * *joint);
    for vector in pose.parts.iter_mut().flat_map(|part| part.positions.iter_mut().chain(&mut part.normals)) {
        *vector = file_from_model.transform_vector3(*vector);
    }
}

/// A character for each time. With a wardrobe, all have the build of seed 0.
fn spawn(scene: &mut Scene, model: &Model, times: &[Option<(ClipId, f32)>]) -> Result<Vec<CharacterId>> {
    let model = scene.add_model(&Preparer::new().compress_textures(false).prepare(model)?)?;
    let spawn = |time: &Option<(ClipId, f32)>| {
        let character = scene.spawn(model, Spawn::at(Vec3::ZERO).seeded(0))?;
        if let Some((clip, time_s)) = *time {
            scene.play(character, Play::new(clip).once().paused())?;
            scene.seek(character, time_s)?;
        }
        Ok(character)
    };
    times.iter().map(spawn).collect()
}

fn on_cpu(model: &Model, times: &[Option<(ClipId, f32)>]) -> Result<Vec<PosedModel>> {
    if model.wardrobe().is_some() {
        let mut scene = Scene::new();
        return spawn(&mut scene, model, times)?.into_iter().map(|character| Ok(scene.pose(character)?)).collect();
    }
    let pose = |at: &Option<(ClipId, f32)>| at.and_then(|(clip, time_s)| model.pose(clip, time_s));
    Ok(times.iter().map(|at| pose(at).unwrap_or_else(|| model.rest_pose())).collect())
}

fn on_device(model: &Model, times: &[Option<(ClipId, f32)>], device: &DeviceArgs) -> Result<Vec<PosedModel>> {
    crate::run::with_headless(device, [1, 1], |host| {
        let mut scene = host.renderer().new_scene();
        let characters = spawn(&mut scene, model, times)?;
        characters.into_iter().map(|character| Ok(host.read_pose(&mut scene, character)?)).collect()
    })
}

/// Counter-clockwise from the front in this pose: a mirrored joint turns its faces over.
fn triangles(model: &Model, part: &Part, pose: &PosedModel) -> Vec<[u32; 3]> {
    let mesh = &model.meshes()[part.mesh.index()];
    let mirrored = |vertex: u32| match part.binding {
        Binding::Rigid(joint) => pose.model_from_joint[joint.index()].matrix3.determinant() < 0.0,
        Binding::Skinned(skin) => {
            let skin = &model.skins()[skin.index()];
            let each = mesh.influences_per_vertex();
            let influences =
                mesh.influences[vertex as usize * each..][..each].iter().filter(|influence| influence.weight > 0.0);
            let matrix =
                |at: usize| pose.model_from_joint[skin.joints[at].index()].matrix3 * skin.joint_from_bind[at].matrix3;
            influences.map(|influence| matrix(influence.joint.into()) * influence.weight).sum::<Mat3A>().determinant()
                < 0.0
        }
    };
    let indices = if mesh.topology == Topology::Triangles { mesh.indices.as_chunks().0 } else { &[] };
    let turned = |corners: [u32; 3]| corners.into_iter().filter(|&corner| mirrored(corner)).count() >= 2;
    indices.iter().map(|&[a, b, c]| if turned([a, b, c]) { [a, c, b] } else { [a, b, c] }).collect()
}

fn material<'a>(model: &'a Model, part: &Part) -> Option<&'a str> {
    let name = model.materials()[model.meshes()[part.mesh.index()].material?.index()].name.as_str();
    // OBJ faces without a material may be given a nameless one, to be double-sided.
    (part.source.is_some() || !name.is_empty()).then_some(name)
}

fn describe<'a>(model: &'a Model, pose: &PosedModel) -> Pose<'a> {
    let primitive = |(index, part): (usize, &Part)| Primitive {
        node: part.source.map_or(0, |source| source.node),
        primitive: part.source.map_or(index, |source| source.primitive),
        instance: part.source.and_then(|source| source.instance),
        material: material(model, part),
        positions: pose.parts[index].positions.iter().map(|position| position.to_array()).collect(),
        triangles: triangles(model, part, pose),
    };
    let joints = model.joints().iter().zip(&pose.model_from_joint);
    Pose {
        primitives: model.parts().iter().enumerate().map(primitive).collect(),
        joints: joints
            .map(|(joint, matrix)| Joint { name: &joint.name, position: matrix.translation.to_array() })
            .collect(),
    }
}

/// A name that cannot end its line, continue it or start a comment.
fn obj_name(name: &str, fallback: &str) -> String {
    let name = escaped(name.trim()).replace(['\\', '#'], "_");
    if name.is_empty() { fallback.to_owned() } else { name }
}

fn obj(model: &Model, pose: &PosedModel) -> Result<String> {
    if model.parts().is_empty() {
        bail!("{} has no mesh to export", escaped(model.name()));
    }
    // The numbers of the next position, texture coordinate and normal.
    let mut text = String::new();
    let mut next = [1; 3];
    for (part, posed) in model.parts().iter().zip(&pose.parts) {
        let mesh = &model.meshes()[part.mesh.index()];
        writeln!(text, "o {}", obj_name(&mesh.name, "mesh"))?;
        writeln!(text, "usemtl {}", obj_name(material(model, part).unwrap_or_default(), "default"))?;
        posed.positions.iter().try_for_each(|at| writeln!(text, "v {} {} {}", at.x, at.y, at.z))?;
        mesh.uvs[0].iter().try_for_each(|uv| writeln!(text, "vt {} {}", uv.x, 1.0 - uv.y))?;
        posed.normals.iter().try_for_each(|normal| writeln!(text, "vn {} {} {}", normal.x, normal.y, normal.z))?;
        let corner = |index: u32| match (
            next.map(|first| first + index as usize),
            mesh.uvs[0].is_empty(),
            posed.normals.is_empty(),
        ) {
            ([v, ..], true, true) => format!("{v}"),
            ([v, vt, _], false, true) => format!("{v}/{vt}"),
            ([v, _, vn], true, false) => format!("{v}//{vn}"),
            ([v, vt, vn], false, false) => format!("{v}/{vt}/{vn}"),
        };
        triangles(model, part, pose).iter().try_for_each(|face| writeln!(text, "f {}", face.map(corner).join(" ")))?;
        let vertex = |at: usize| next[0] + mesh.indices[at] as usize;
        match mesh.topology {
            Topology::Lines => (0..mesh.indices.len() / 2)
                .try_for_each(|at| writeln!(text, "l {} {}", vertex(2 * at), vertex(2 * at + 1)))?,
            Topology::Points => (0..mesh.indices.len()).try_for_each(|at| writeln!(text, "p {}", vertex(at)))?,
            Topology::Triangles => (),
        }
        next = [next[0] + posed.positions.len(), next[1] + mesh.uvs[0].len(), next[2] + posed.normals.len()];
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use throng::Transform;
    use throng::glam::vec3;
    use throng::model::{self, Influence, Mesh, ModelBuilder, Skin};

    use super::*;

    #[test]
    fn a_mirrored_joint_turns_over_skinned_and_rigid_faces_alike() {
        let mut builder = ModelBuilder::new("mirrored");
        let joint = builder.add_joint(model::Joint::new(
            "",
            None,
            Transform { scale: vec3(-1.0, 1.0, 1.0), ..Transform::IDENTITY },
        ));
        let mut mesh = Mesh::triangles("", Vec3::AXES.to_vec(), vec![0, 1, 2]);
        mesh.influences = vec![Influence { joint: 0, weight: 1.0 }; 3];
        let mesh = builder.add_mesh(mesh);
        let skin = builder.add_skin(Skin::new([(joint, Affine3A::IDENTITY)]));
        [Binding::Rigid(joint), Binding::Skinned(skin)]
            .into_iter()
            .for_each(|binding| builder.add_part(Part::new(mesh, binding)));
        let model = builder.build().unwrap();
        model.parts().iter().for_each(|part| assert_eq!(triangles(&model, part, &model.rest_pose()), [[0, 2, 1]]));
    }
}
