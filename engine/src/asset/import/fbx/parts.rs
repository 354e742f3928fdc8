//! The drawn nodes as parts, with their meshes and skins.

use super::hierarchy::{Hierarchy, index_of, node_label, owner_of};
use super::materials::Materials;
use super::meshes::{self, Piece};
use super::morphs::Morphs;
use super::skins::Weights;
use super::visibility::DrawnNode;
use crate::Progress;
use crate::asset::import::context::Context;
use crate::asset::import::error::{Result, Within};
use crate::model::{Binding, ModelBuilder, Part, PartSource, Skinning};

/// Each node gets meshes of its own, since the instances of one may differ in their materials.
pub(super) fn read(
    context: &Context,
    hierarchy: &Hierarchy,
    nodes: &[DrawnNode],
    materials: &Materials,
    morphs: &Morphs,
    progress: &Progress,
    builder: &mut ModelBuilder,
) -> Result<()> {
    let (mut linear_vertices, mut dual_vertices) = (0, 0);
    for (done, &drawn @ DrawnNode { node, mesh }) in nodes.iter().enumerate() {
        progress.report(done as f32 / nodes.len() as f32)?;
        let element = node_label(node);
        let read = || -> Result<_> {
            context
                .budget
                .add_data(mesh.num_indices + mesh.num_vertices + mesh.material_parts.len(), size_of::<u32>())?;
            let weights = Weights::of(mesh)?;
            Ok((meshes::read(context, drawn, weights.as_ref(), materials, morphs)?, weights))
        };
        let (pieces, weights) = read().within(|| &element)?;
        if mesh.num_line_faces + mesh.num_point_faces > 0 {
            context.warn(format!("{element}: its lines and points are left out"));
        }
        if mesh.skin_deformers.len() > 1 {
            context.warn(format!("{element}: has several skins, of which only one is used"));
        }
        if let Some(weights) = &weights {
            *(if weights.is_dual_quaternion() { &mut dual_vertices } else { &mut linear_vertices }) +=
                mesh.num_vertices;
        }
        add_node(context, hierarchy, drawn, pieces, weights, builder).within(|| element)?;
    }
    if dual_vertices > linear_vertices {
        builder.set_skinning(Skinning::DualQuaternion);
    }
    if dual_vertices.min(linear_vertices) > 0 {
        context.warn("some skins are linear and some use dual quaternions; all are skinned as most vertices are");
    }
    Ok(())
}

fn add_node(
    context: &Context,
    hierarchy: &Hierarchy,
    DrawnNode { node, mesh: source }: DrawnNode,
    pieces: Vec<Piece>,
    weights: Option<Weights>,
    builder: &mut ModelBuilder,
) -> Result<()> {
    let owner = owner_of(node);
    let (Some(joint), Some(owner_joint)) = (hierarchy.joint(node), hierarchy.joint(owner)) else { return Ok(()) };
    let skin = weights.filter(|_| !pieces.is_empty()).map(|weights| weights.skin(hierarchy, joint));
    let skin_joints = skin.as_ref().map_or(0, |skin| skin.joints.len());
    let binding = skin.map_or(Binding::Rigid(joint), |skin| {
        let skin = builder.add_skin(skin);
        builder.label("skin", skin.index(), format!("the skin of {}", node_label(node)));
        Binding::Skinned(skin)
    });
    let name = if source.element.name.is_empty() { &owner.element.name } else { &source.element.name };
    for Piece { index, mut mesh, morphs, .. } in pieces {
        context.budget.add_part(&mesh, skin_joints).and(context.budget.add_data(name.len(), 1))?;
        mesh.name = name.to_string();
        let mesh = builder.add_mesh(mesh);
        builder.label("mesh", mesh.index(), format!("{}, material {index}", node_label(node)));
        let source = PartSource { node: index_of(owner), joint: owner_joint, primitive: index, instance: None };
        builder.add_part(Part { mesh, binding, morphs, source: Some(source) });
    }
    Ok(())
}
