//! Gives a model that is only a skeleton a mesh to show.

use anyhow::{Result, bail};
use throng::Model;
use throng::glam::{Affine3A, Vec3};
use throng::model::{Binding, Influence, JointId, Mesh, ModelBuilder, Part, Skin};

use crate::output::escaped;

/// A bare skeleton, such as a BVH file's, with an octahedron from each joint to each of its children.
pub(super) fn with_bones(model: &Model) -> Result<Model> {
    let mut builder = ModelBuilder::from(model);
    let mut mesh = Mesh::triangles("bones", Vec::new(), Vec::new());
    let rest = model.rest_pose().model_from_joint;
    for (child, joint) in model.joints().iter().enumerate() {
        let Some(parent) = joint.parent.map(JointId::index) else { continue };
        let (from, to) = (Vec3::from(rest[parent].translation), Vec3::from(rest[child].translation));
        let Some(axis) = (to - from).try_normalize() else { continue };
        let (u, v) = axis.any_orthonormal_pair();
        let width = 0.13 * from.distance(to);
        let first = mesh.positions.len() as u32;
        mesh.positions
            .extend([u, v, -u, -v].map(|side| from.lerp(to, 0.2) + side * width).into_iter().chain([from, to]));
        mesh.influences.extend(
            [parent, parent, parent, parent, parent, child].map(|joint| Influence { joint: joint as u16, weight: 1.0 }),
        );
        mesh.indices.extend(
            (0..4).flat_map(|side| [side, (side + 1) % 4, 5, (side + 1) % 4, side, 4]).map(|corner| first + corner),
        );
    }
    if mesh.positions.is_empty() {
        bail!("{} has nothing to draw: no mesh and no bone", escaped(model.name()));
    }
    // A joint of no size has no inverse, and no bone either.
    let invert = |joint: &Affine3A| Some(joint.inverse()).filter(Affine3A::is_finite).unwrap_or_default();
    let skin =
        builder.add_skin(Skin::new(rest.iter().map(invert).enumerate().map(|(at, bind)| (JointId::new(at), bind))));
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part::new(mesh, Binding::Skinned(skin)));
    Ok(builder.build()?)
}
