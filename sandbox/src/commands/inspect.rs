//! `inspect`: what a file holds.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use throng::model::{AlphaMode, Material, Mesh, Part};
use throng::{DetailLevel, Model, PreparedModel};

use crate::cli::InspectArgs;
use crate::extent::Extent;
use crate::library::{import, importer, with_clips};
use crate::output::{escaped, print, print_json};

/// The lists of the report, in the order that the text shows them.
const LISTS: [&str; 9] = ["parts", "meshes", "joints", "clips", "morphs", "materials", "images", "lights", "levels"];

pub fn run(args: &InspectArgs) -> Result<()> {
    let importer = importer(args.files.asset_root.as_deref());
    let model = with_clips(importer.load(&args.file)?, &args.clips.paths, |path| import(path, &importer))?;
    let mut report = describe(&model);
    if args.levels {
        let describe = |&DetailLevel { error, vertices, triangles, joints, .. }| json!({ "error": short(error), "vertices": vertices, "triangles": triangles, "joints": joints });
        report["levels"] = PreparedModel::new(&model)?.levels().iter().map(describe).collect();
    }
    if args.json { print_json(&report) } else { print(|out| write_text(out, &model, &report)) }
}

/// With the digits that a float has, not those of the double that it widens to.
fn short(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

/// A scene's `hidden_meshes` takes either of its two names.
fn describe_part(model: &Model, part: &Part) -> Value {
    let mesh = &model.meshes()[part.mesh.index()];
    let node = model.node_of(part).map(|joint| &model.joints()[joint.index()]);
    json!({
        "name": node.map_or(&mesh.name, |node| &node.name),
        "mesh": part.mesh.index(),
        "mesh_name": mesh.name,
    })
}

fn describe_mesh(mesh: &Mesh) -> Value {
    json!({
        "name": mesh.name,
        "topology": format!("{:?}", mesh.topology).to_lowercase(),
        "vertices": mesh.positions.len(),
        "elements": mesh.indices.len() / mesh.topology.corners(),
        "influences": mesh.influences_per_vertex(),
        "morph_targets": mesh.morph_targets.len(),
        "material": mesh.material.map(|material| material.index()),
    })
}

fn describe_material(material: &Material) -> Value {
    json!({
        "name": material.name,
        "base_color": material.base_color.to_array().map(short),
        "base_color_image": material.base_color_texture.map(|texture| texture.image.index()),
        "metallic": short(material.metallic),
        "roughness": short(material.roughness),
        "alpha": match material.alpha_mode {
            AlphaMode::Mask(_) => "mask",
            AlphaMode::Blend => "blend",
            _ => "opaque",
        },
        "double_sided": material.double_sided,
        "unlit": material.unlit,
    })
}

fn list<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Value {
    items.iter().map(describe).collect()
}

fn describe(model: &Model) -> Value {
    let extent = Extent::of_pose(model, &model.rest_pose());
    json!({
        "version": 1,
        "name": model.name(),
        "bounds": extent.map(|extent| [extent.low, extent.high].map(|corner| corner.to_array().map(short))),
        "parts": list(model.parts(), |part| describe_part(model, part)),
        "meshes": list(model.meshes(), describe_mesh),
        "joints": list(model.joints(), |joint| json!({ "name": joint.name, "parent": joint.parent.map(|parent| parent.index()) })),
        "clips": list(model.clips(), |clip| json!({ "name": clip.name, "duration_s": short(clip.duration_s()), "tracks": clip.tracks.len() })),
        "morphs": list(model.morphs(), |morph| json!({ "name": morph.name, "rest_weight": short(morph.rest_weight) })),
        "materials": list(model.materials(), describe_material),
        "images": list(model.images(), |image| json!({ "name": image.name, "width": image.width, "height": image.height })),
        "lights": list(model.lights(), |light| json!({ "name": light.name, "joint": light.joint.index(), "intensity": short(light.intensity) })),
        "warnings": model.warnings(),
    })
}

fn write_text(out: &mut dyn Write, model: &Model, report: &Value) -> io::Result<()> {
    writeln!(out, "{}", escaped(model.name()))?;
    if !report["bounds"].is_null() {
        writeln!(out, "from {} to {} at rest", report["bounds"][0], report["bounds"][1])?;
    }
    for (list, items) in
        LISTS.iter().filter_map(|list| Some((list, report[list].as_array().filter(|items| !items.is_empty())?)))
    {
        writeln!(out, "\n{list} ({})", items.len())?;
        let names: Vec<_> = items.iter().map(|item| escaped(item["name"].as_str().unwrap_or_default())).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(40);
        for (index, (item, name)) in items.iter().zip(names).enumerate() {
            let shown = |(key, value): &(&String, &Value)| *key != "name" && !value.is_null() && **value != false;
            let fields = item.as_object().into_iter().flatten().filter(shown);
            let fields: Vec<_> = fields
                .map(|(key, value)| format!("{key} {}", value.as_str().map_or(value.to_string(), escaped)))
                .collect();
            writeln!(out, "{}", format!("{index:>5}  {name:width$}  {}", fields.join(", ")).trim_end())?;
        }
    }
    writeln!(out, "\nwarnings ({})", model.warnings().len())?;
    model.warnings().iter().try_for_each(|warning| writeln!(out, "  {}", escaped(warning)))
}
