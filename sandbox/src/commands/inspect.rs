//! `inspect`: what a file holds, and what it costs.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use throng::model::{AlphaMode, Material, Mesh, Part, Wardrobe};
use throng::{DetailLevel, Model, PreparedModel};

use crate::cli::InspectArgs;
use crate::extent::Extent;
use crate::library::{import_clips, importer, load, with_clips};
use crate::output::{escaped, print, print_json};

/// The lists of the report, in the order that the text shows them.
const LISTS: [&str; 11] =
    ["parts", "meshes", "joints", "clips", "morphs", "materials", "images", "lights", "slots", "levels", "part_levels"];

/// A model with more vertices is prepared only when that is asked for.
const QUICK_VERTICES: usize = 500_000;

pub fn run(args: &InspectArgs) -> Result<()> {
    let importer = importer(args.files.asset_root.as_deref());
    let model = with_clips(load(&args.file, &importer)?, &args.clips.paths, |path| import_clips(path, &importer))?;
    let mut report = describe(&model);
    let vertices: usize = model.parts().iter().map(|part| model.meshes()[part.mesh.index()].positions.len()).sum();
    if args.levels || (1..=QUICK_VERTICES).contains(&vertices) {
        match args.files.preparer().prepare(&model) {
            Ok(prepared) => describe_costs(&prepared, &mut report),
            Err(error) if args.levels => return Err(error.into()),
            Err(error) => eprintln!("warning: {error}"),
        }
    } else if vertices > 0 {
        eprintln!(
            "with {vertices} vertices it takes long to prepare; --levels lists its LODs and its costs all the same"
        );
    }
    if args.json { print_json(&report) } else { print(|out| write_text(out, &model, &report)) }
}

fn describe_costs(prepared: &PreparedModel, report: &mut Value) {
    let level = |&DetailLevel { error, vertices, triangles, joints, is_authored, is_software, .. }: &DetailLevel| {
        json!({
            "error": short(error),
            "vertices": vertices,
            "triangles": triangles,
            "joints": joints,
            "authored": is_authored,
            "rasteriser": if is_software { "software when small" } else { "hardware" },
        })
    };
    report["levels"] = list(&prepared.levels(), level);
    if prepared.model().wardrobe().is_none() {
        report["part_levels"] = list(&prepared.part_levels(), level);
    }
    let memory = prepared.memory();
    report["device_bytes"] = json!({
        "geometry": memory.geometry_bytes,
        "morphs": memory.morph_bytes,
        "clips": memory.clip_bytes,
        "textures": memory.texture_bytes,
        "total": memory.total_bytes(),
    });
    report["slow_paths"] = list(&prepared.slow_paths(), |path| json!({ "cause": path.cause, "mend": path.mend }));
}

fn write_costs(out: &mut dyn Write, report: &Value) -> io::Result<()> {
    let Some(slow_paths) = report["slow_paths"].as_array() else { return Ok(()) };
    writeln!(out, "\nmemory on the device, for any number of characters")?;
    for kind in ["geometry", "morphs", "clips", "textures", "total"] {
        writeln!(out, "  {kind:<8}  {:>8.2} MB", report["device_bytes"][kind].as_f64().unwrap_or_default() / 1e6)?;
    }
    writeln!(out, "\nwhat keeps it off the fast path ({})", slow_paths.len())?;
    for path in slow_paths {
        let [cause, mend] = ["cause", "mend"].map(|field| escaped(path[field].as_str().unwrap_or_default()));
        writeln!(out, "  {cause}\n    mend: {mend}")?;
    }
    Ok(())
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
        "slots": list(model.wardrobe().map_or(&[], Wardrobe::slots), |slot| json!({ "name": slot.name, "choices": list(&slot.choices, |choice| json!(choice.name)) })),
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
    write_costs(out, report)?;
    writeln!(out, "\nwarnings ({})", model.warnings().len())?;
    model.warnings().iter().try_for_each(|warning| writeln!(out, "  {}", escaped(warning)))
}
