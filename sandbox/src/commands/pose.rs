//! `pose`: posed geometry, from the kernels or from their CPU twin.

use std::fmt::Write;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use throng::glam::Vec3;
use throng::model::{Binding, ClipId, Part, Topology};
use throng::{Model, Play, PosedModel, PreparedModel, Spawn};

use crate::cli::{DeviceArgs, Moment, PoseArgs};
use crate::load::{find_clip, import};
use crate::output::{plain, print_json};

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
        bail!("--output takes one pose, but --at was given {} times", args.at.len());
    }
    let model = import(&args.file, &args.files)?;
    let resolve =
        |Moment(at): &Moment| at.as_ref().map(|(clip, time_s)| Ok((find_clip(&model, clip)?, *time_s))).transpose();
    let moments: Vec<_> = args.at.iter().map(resolve).collect::<Result<_>>()?;
    let poses = if args.cpu {
        moments
            .iter()
            .map(|at| at.and_then(|(clip, time_s)| model.pose(clip, time_s)).unwrap_or_else(|| model.rest_pose()))
            .collect()
    } else {
        on_device(&model, &moments, &args.device)?
    };
    match &args.output {
        Some(path) => {
            std::fs::write(path, obj(&model, &poses[0])?).map_err(|error| anyhow!("{}: {error}", path.display()))
        }
        None => print_json(&Report { poses: poses.iter().map(|pose| describe(&model, pose)).collect() }),
    }
}

fn on_device(model: &Model, moments: &[Option<(ClipId, f32)>], device: &DeviceArgs) -> Result<Vec<PosedModel>> {
    crate::run::with_headless(device, [1, 1], |host| {
        let mut scene = host.renderer().new_scene();
        let model = scene.add_model(&PreparedModel::new(model)?)?;
        let pose = |moment: &Option<(ClipId, f32)>| {
            let character = scene.spawn(model, Spawn::at(Vec3::ZERO))?;
            if let Some((clip, time_s)) = *moment {
                scene.play(character, Play::new(clip).once().paused())?;
                scene.seek(character, time_s)?;
            }
            Ok(host.read_pose(&mut scene, character)?)
        };
        moments.iter().map(pose).collect()
    })
}

/// Counter-clockwise from the front in this pose: a mirrored joint turns its faces over.
fn triangles(model: &Model, part: &Part, pose: &PosedModel) -> Vec<[u32; 3]> {
    let mesh = &model.meshes()[part.mesh.index()];
    let mirrored = matches!(part.binding, Binding::Rigid(joint) if pose.model_from_joint[joint.index()].matrix3.determinant() < 0.0);
    let indices = if mesh.topology == Topology::Triangles { mesh.indices.as_chunks().0 } else { &[] };
    indices.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }).collect()
}

fn material<'a>(model: &'a Model, part: &Part) -> Option<&'a str> {
    model.meshes()[part.mesh.index()].material.map(|material| model.materials()[material.index()].name.as_str())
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
    let name = plain(name.trim()).replace(['\\', '#'], "_");
    if name.is_empty() { fallback.to_owned() } else { name }
}

fn obj(model: &Model, pose: &PosedModel) -> Result<String> {
    if model.parts().is_empty() {
        bail!("{} has no mesh to export", plain(model.name()));
    }
    // The numbers of the next position, texture coordinate and normal.
    let (mut text, mut next) = (String::new(), [1; 3]);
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
