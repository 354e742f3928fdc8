//! Keeps the scene's characters in step with the crowds' entities and assets.

use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use throng::graph::Graph;
use throng::{CharacterId, ModelId, Play, PreparedModel, SceneError};

use crate::assets::{CrowdGraph, CrowdModel};
use crate::crowd::{Animation, Crowd, CrowdMembers};
use crate::error::ThrongError;
use crate::level::LevelState;
use crate::scene::{Owners, ThrongScene};

type Failure = Box<dyn std::error::Error>;

/// A crowd's [`Animation`], checked against its model.
enum Motion {
    RestPose,
    Clip(Play),
    Graph(Graph),
}

impl Motion {
    /// `None` while its graph is loading.
    fn new(crowd: &Crowd, model: &PreparedModel, graphs: &Assets<CrowdGraph>) -> Result<Option<Self>, Failure> {
        Ok(match &crowd.animation {
            Animation::RestPose => Some(Self::RestPose),
            Animation::Clip(name) => Some(Self::Clip(Play::new(model.model().clip(name)?))),
            Animation::Graph(graph) => {
                graphs.get(graph).map(|desc| Graph::new(model.model(), desc)).transpose()?.map(Self::Graph)
            }
        })
    }
}

/// Steps of the golden ratio spread any run of members evenly over a cycle.
fn phase(index: usize) -> f32 {
    (index as f64 * 0.618_033_988_75).fract() as f32
}

/// The assets of one kind that have been reloaded or replaced.
pub(crate) fn modified<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> HashSet<AssetId<A>> {
    events.read().filter_map(|event| if let AssetEvent::Modified { id } = *event { Some(id) } else { None }).collect()
}

pub(crate) fn despawn_crowds(
    mut removed: RemovedComponents<Crowd>,
    mut scene: ResMut<ThrongScene>,
    mut owners: ResMut<Owners>,
    mut commands: Commands,
) {
    for entity in removed.read() {
        owners.remove_crowd(entity, &mut scene);
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<CrowdMembers>();
        }
    }
}

pub(crate) fn spawn_crowds(
    crowds: Query<(Entity, Ref<Crowd>, Option<&CrowdMembers>)>,
    transforms: TransformHelper,
    (models, graphs, level): (Res<Assets<CrowdModel>>, Res<Assets<CrowdGraph>>, Res<LevelState>),
    mut model_events: MessageReader<AssetEvent<CrowdModel>>,
    mut graph_events: MessageReader<AssetEvent<CrowdGraph>>,
    (mut scene, mut owners): (ResMut<ThrongScene>, ResMut<Owners>),
    (mut waiting, mut refused): (Local<EntityHashSet>, Local<EntityHashSet>),
    mut errors: MessageWriter<ThrongError>,
    mut commands: Commands,
) {
    let (new_models, new_graphs) = (modified(&mut model_events), modified(&mut graph_events));
    waiting.retain(|&entity| crowds.contains(entity));
    refused.retain(|&entity| crowds.contains(entity));
    for (entity, crowd, members) in &crowds {
        let has_new_graph = matches!(&crowd.animation, Animation::Graph(graph) if new_graphs.contains(&graph.id()));
        let may_be_mended = has_new_graph && refused.contains(&entity);
        if crowd.is_changed() || new_models.contains(&crowd.model.id()) || level.is_new || may_be_mended {
            waiting.insert(entity);
        }
        let must_spawn = waiting.contains(&entity);
        let is_due = if must_spawn { !level.is_loading } else { has_new_graph };
        let Some(model) = models.get(&crowd.model).filter(|_| is_due) else { continue };
        // A clip or a graph that does not suit the model leaves the crowd as it was.
        let Some(motion) = Motion::new(&crowd, model, &graphs).transpose() else { continue };
        waiting.remove(&entity);
        refused.remove(&entity);
        let outcome = motion.and_then(|motion| {
            if !must_spawn {
                return Ok(start_graphs(&mut scene, members.map_or(&[], CrowdMembers::characters), &motion)?);
            }
            let world_from_crowd = transforms.compute_global_transform(entity)?.compute_transform();
            owners.remove_crowd(entity, &mut scene);
            commands.entity(entity).try_remove::<CrowdMembers>();
            let model = scene.add_model(model)?;
            owners.add_crowd(entity, model);
            let characters = spawn(&mut scene, model, &crowd, world_from_crowd, &motion)
                .inspect_err(|_| owners.remove_crowd(entity, &mut scene))?;
            commands.entity(entity).try_insert(CrowdMembers { model, characters });
            Ok(())
        });
        if let Err(cause) = outcome {
            refused.extend(must_spawn.then_some(entity));
            errors.write(ThrongError::of(entity, cause));
        }
    }
}

fn spawn(
    scene: &mut throng::Scene,
    model: ModelId,
    crowd: &Crowd,
    world_from_crowd: Transform,
    motion: &Motion,
) -> Result<Vec<CharacterId>, SceneError> {
    let spawns = crowd.members.iter().enumerate().map(|(index, member)| {
        let spawn = member.to_spawn(world_from_crowd);
        if let Motion::Clip(play) = motion { spawn.playing(play.phase(phase(index))) } else { spawn }
    });
    let characters = scene.spawn_many(model, spawns)?;
    start_graphs(scene, &characters, motion)?;
    for (&character, member) in characters.iter().zip(&crowd.members) {
        if let Some(steering) = member.steering {
            scene.steer(character, steering)?;
        }
    }
    Ok(characters)
}

fn start_graphs(scene: &mut throng::Scene, characters: &[CharacterId], motion: &Motion) -> Result<(), SceneError> {
    let Motion::Graph(graph) = motion else { return Ok(()) };
    for (index, &character) in characters.iter().enumerate() {
        if scene.contains(character) {
            scene.start_graph(character, graph, phase(index))?;
        }
    }
    Ok(())
}

pub(crate) fn hide_crowds(
    crowds: Query<(Entity, Ref<CrowdMembers>, &InheritedVisibility)>,
    mut scene: ResMut<ThrongScene>,
    mut hidden: Local<EntityHashSet>,
) {
    hidden.retain(|&entity| crowds.get(entity).is_ok_and(|(_, members, _)| !members.is_changed()));
    for (entity, members, visibility) in &crowds {
        let has_changed = if visibility.get() { hidden.remove(&entity) } else { hidden.insert(entity) };
        for &character in members.characters.iter().take_while(|_| has_changed) {
            // This fails only for one that is gone.
            scene.set_hidden(character, !visibility.get()).ok();
        }
    }
}
