//! Has `ufbx` parse a file, within the importer's limits.

use ufbx::{ErrorType, ProgressResult};

use crate::asset::import::context::Context;
use crate::asset::import::error::{Fault, InvalidKind, Result, UnsupportedKind, invalid};
use crate::asset::import::text;
use crate::{Cancelled, Progress};

/// The scene in metres with +Y up. The units go into the positions, so that joints keep the scale that their artist gave them.
pub(super) fn parse(context: &Context, bytes: &[u8], progress: &Progress) -> Result<ufbx::SceneRoot> {
    let report = |read: &ufbx::Progress| match progress.report(read.bytes_read as f32 / bytes.len() as f32) {
        Ok(()) => ProgressResult::Continue,
        Err(Cancelled) => ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        // A joint has one transform, which all that is below it inherits. Whatever else FBX can do takes a further joint.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        temp_allocator: allocator(context),
        result_allocator: allocator(context),
        progress_cb: ufbx::ProgressCb::Ref(&report),
        ..ufbx::LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| fault(context, &error))?;
    context.budget.add_data(scene.metadata.result_memory_used, 1)?;
    if scene.metadata.ascii && !is_whole(&text::decode(bytes)) {
        invalid!(Truncated, "the FBX file is truncated; copy or export it again");
    }
    if scene.root_node.children.is_empty() {
        invalid!(Empty, "the FBX file has no nodes, or is truncated before them");
    }
    for warning in &scene.metadata.warnings {
        context.warn(format!("the FBX data needed repair: {} ({} in all)", warning.description, warning.count));
    }
    if !scene.nurbs_surfaces.is_empty() {
        context.warn("NURBS surfaces are left out; convert them to polygons at export");
    }
    if !scene.cache_deformers.is_empty() {
        context.warn("geometry caches are not played");
    }
    Ok(scene)
}

/// Text that ends between two sections still parses, as objects that have nothing to do with each other.
fn is_whole(text: &str) -> bool {
    let statements =
        || text::lines(text).map(|(_, line)| line).filter(|line| !line.is_empty() && !line.starts_with(';'));
    statements().any(|line| line.starts_with("Connections:"))
        && statements().last().is_some_and(|line| line.ends_with('}'))
}

/// Lets `ufbx` allocate what is left of the limits.
pub(super) fn allocator(context: &Context) -> ufbx::AllocatorOpts {
    // To ufbx, 0 is no limit.
    let memory_limit = usize::try_from(context.budget.data_bytes_left()).unwrap_or(usize::MAX).max(1);
    ufbx::AllocatorOpts { memory_limit, ..ufbx::AllocatorOpts::default() }
}

pub(super) fn fault(context: &Context, error: &ufbx::Error) -> Fault {
    let damaged = || {
        let cause = format!("{} {}", error.description, error.info());
        Fault::invalid(
            InvalidKind::Undecodable,
            format!("the FBX data is damaged or truncated ({}); export it again", cause.trim()),
        )
    };
    match error.type_ {
        ErrorType::Cancelled => Cancelled.into(),
        // One byte more than was left passes the limit that set it.
        ErrorType::MemoryLimit => {
            context.budget.add_data(allocator(context).memory_limit.saturating_add(1), 1).err().unwrap_or_else(damaged)
        }
        ErrorType::TruncatedFile => {
            Fault::invalid(InvalidKind::Truncated, "the FBX file is truncated; copy or export it again")
        }
        ErrorType::UnsupportedVersion => Fault::unsupported(
            UnsupportedKind::Version,
            "the FBX file is damaged, or of an unknown version; export it as FBX 2020 or earlier",
        ),
        _ => damaged(),
    }
}
