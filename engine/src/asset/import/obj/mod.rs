//! Wavefront OBJ and MTL: one joint, with a rigid part for each group and material.

mod library;
mod materials;
mod meshes;
mod numbering;
mod parse;
mod polygon;
mod statement;

use super::context::Context;
use super::edges::EdgeBalance;
use super::error::{Result, Within};
use super::tangents;
use crate::Transform;
use crate::model::{Binding, Joint, LodMarks, ModelBuilder, Part, Topology};
use crate::text::quoted;

pub(super) fn read(context: &Context, name: &str, text: &str, builder: &mut ModelBuilder) -> Result<()> {
    let progress = &context.progress;
    let mut obj = parse::read(context, text, &progress.stage(0.0, 0.5))?;
    let double_sided = !is_closed(context, &obj)?;
    if double_sided {
        obj.give_every_face_a_material();
    }
    let materials = materials::read(context, name, &obj, double_sided, &progress.stage(0.5, 0.7), builder)?;
    meshes::add_missing_normals(context, &mut obj, &materials)?;
    let root = builder.add_joint(Joint::new(name, None, Transform::IDENTITY));
    let mut mesher = meshes::Mesher::new(context, &obj);
    for (done, batch) in obj.batches.iter().enumerate() {
        progress.stage(0.7, 1.0).report(done as f32 / obj.batches.len() as f32)?;
        let group = format!("group {}", quoted(&obj.groups.names[batch.group]));
        let mut mesh = mesher.mesh(batch).within(|| &group)?;
        if mesh.uvs[0].is_empty() && batch.material.is_some_and(|it| materials[it].textures().next().is_some()) {
            context.warn(format!("{group}: has no texture coordinates; its material's textures show as one colour"));
        }
        tangents::generate(context, &mut mesh, &materials)?;
        let mesh = builder.add_mesh(mesh);
        builder.label("mesh", mesh.index(), group);
        builder.add_part(Part::new(mesh, Binding::Rigid(root)));
    }
    builder.find_authored_lods(&LodMarks::new());
    Ok(())
}

fn is_closed(context: &Context, obj: &parse::Obj) -> Result<bool> {
    let mut edges = EdgeBalance::default();
    for batch in obj.batches.iter().filter(|batch| batch.topology == Topology::Triangles) {
        context.checkpoint()?;
        let mut corners = &batch.corners[..];
        for element in &batch.elements {
            let face = corners.split_off(..element.corners).unwrap_or_default();
            edges.add_face(face.iter().map(|corner| obj.positions[corner.position as usize]));
        }
    }
    Ok(edges.is_closed())
}
