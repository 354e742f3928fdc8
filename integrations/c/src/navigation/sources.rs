//! Sources

use throng::graph::Graph;
use throng::navigation::Source;

use super::groups::ThrongWalkingDesc;
use crate::boundary::prelude::*;

/// It spawns members of a group at a steady rate, at random places on the floor of a zone. Each stays unseen until
/// there is room for it, and then has an event of THRONG_EVENT_KIND_ENTERED.
#[repr(C)]
pub struct ThrongSourceDesc {
    pub struct_size: usize,
    pub model: ThrongModel,
    pub group: ThrongGroup,
    /// The graph that each runs. By default they are in the rest pose.
    pub graph: ThrongGraph,
    pub zone: ThrongZone,
    /// How many it spawns in a second. At 0 it rests.
    pub per_s: f32,
    /// After how many it stops. By default it never does.
    pub total: u64,
    /// It may be null.
    pub walking: In<ThrongWalkingDesc>,
    /// The share by which each one's speed may differ from that. Default 0.11.
    pub speed_spread: f32,
    /// Metres in a unit of the model. Default 1.
    pub scale: f32,
    /// Another gives other places, speeds and looks.
    pub seed: u32,
}

/// Adds a source to the scene's level. It spawns as the clock advances.
#[unsafe(no_mangle)]
pub extern "C" fn throng_source_add(
    scene: ThrongScene,
    desc: In<ThrongSourceDesc>,
    out_source: Out<ThrongSource>,
) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_source.one("out_source")?);
        let graph = registry::optional::<Graph>(desc.graph.id)?;
        let walking = desc.walking.desc_or_zero("walking")?.at(None);
        let added = scene.with_state(|state| {
            state.with_model(desc.model, |scene, model| {
                let mut source = Source::new(model, desc.zone.into(), desc.group.into(), desc.per_s)
                    .walking(walking, desc.speed_spread.or(0.11))
                    .scale(desc.scale.or(1.0))
                    .seeded(desc.seed);
                source = graph.as_deref().into_iter().fold(source, Source::graph);
                Ok(scene.add_source(if desc.total == 0 { source } else { source.total(desc.total) })?)
            })
        })?;
        out.set(added.into())
    })
}

/// Changes how many a source spawns in a second.
#[unsafe(no_mangle)]
pub extern "C" fn throng_source_set_rate(scene: ThrongScene, source: ThrongSource, per_s: f32) -> ThrongResult {
    call(|| scene.with(|scene| scene.set_source_rate(source.into(), per_s)))
}

/// Removes a source. Those that it has spawned stay.
#[unsafe(no_mangle)]
pub extern "C" fn throng_source_remove(scene: ThrongScene, source: ThrongSource) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_source(source.into())))
}
