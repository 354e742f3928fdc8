//! A prepared file. Its model is held to the limits and the checks of any other; its LODs wait for the preparer.

use super::context::Context;
use super::error::{Fault, InvalidKind, Result, UnsupportedKind};
use crate::Transform;
use crate::asset::container::{self, ContainerError};
use crate::model::ModelBuilder;

pub(super) fn read(context: &Context, name: &str, bytes: &[u8]) -> Result<ModelBuilder> {
    let [model, lods] = container::read(bytes).map_err(|error| match error {
        ContainerError::Truncated { .. } => Fault::invalid(InvalidKind::Truncated, error.to_string()),
        ContainerError::Damaged => Fault::invalid(InvalidKind::Undecodable, error.to_string()),
        ContainerError::Version(_) => Fault::unsupported(UnsupportedKind::Version, error.to_string()),
    })?;
    let builder = ModelBuilder::from_stored(name, model, lods).map_err(|error| {
        Fault::invalid(InvalidKind::Undecodable, format!("the prepared model is damaged: {error}; prepare it again"))
    })?;
    let (budget, contents) = (&context.budget, builder.contents());
    budget.add_joints(contents.joint_count)?;
    // Even an empty clip costs a pose to whatever plays or measures it.
    budget.add_data(contents.clip_count, contents.joint_count * size_of::<Transform>())?;
    for (mesh, skin_joints) in contents.parts {
        budget.influences(mesh.influences_per_vertex())?;
        budget.morph_targets(mesh.morph_targets.len())?;
        budget.add_part(mesh, skin_joints)?;
    }
    contents.images.iter().try_for_each(|image| budget.add_image(image.width, image.height))?;
    Ok(builder)
}
