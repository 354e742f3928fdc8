//! FBX, binary and ASCII. `ufbx` parses it, resolves its pivots, units and axes, and bakes its curves; this converts the result.

mod convert;
mod document;
mod hierarchy;
mod materials;
mod meshes;
mod morphs;
mod parts;
mod skins;
mod takes;
mod textures;
mod visibility;

use super::context::Context;
use super::error::Result;
use crate::model::ModelBuilder;

/// `stem` is the file's name without its extension.
pub(super) fn read(context: &Context, stem: &str, bytes: &[u8], builder: &mut ModelBuilder) -> Result<()> {
    let progress = &context.progress;
    let scene = document::parse(context, bytes, &progress.stage(0.0, 0.3))?;
    let takes = takes::bake(context, &scene, &progress.stage(0.3, 0.5))?;
    let hierarchy = hierarchy::read(context, &scene, &takes, builder)?;
    let morphs = morphs::Morphs::read(context, &scene, builder)?;
    let drawn = visibility::drawn_nodes(context, &hierarchy);
    let materials = materials::read(context, stem, &scene, &drawn, &progress.stage(0.5, 0.7), builder)?;
    parts::read(context, &hierarchy, &drawn, &materials, &morphs, &progress.stage(0.7, 1.0), builder)?;
    for take in takes {
        // Building the model gives each in-between shape up to four keys for each of its channel's.
        for (channel, keys) in &take.weights {
            context.budget.add_data(morphs.in_between_count(*channel), 8 * size_of_val(&keys.values[..]))?;
        }
        builder.add_clip(take.into_clip(|node| hierarchy.own_joint(node), |channel| morphs.id_of(channel)));
    }
    builder.find_authored_lods(&hierarchy.lod_marks);
    Ok(())
}
