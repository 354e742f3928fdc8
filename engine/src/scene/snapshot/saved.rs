//! Takes a snapshot. The host's half is copied when a frame is synced, and the device's half arrives when that has finished.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng_shaders::layout::CharacterTransform;

use super::file::Snapshot;
use super::fingerprint;
use crate::scene::actors::{Actors, SharedTables};
use crate::scene::bodies::Bodies;
use crate::scene::characters::Characters;
use crate::scene::cloths::Cloths;
use crate::scene::effect::Emitter;
use crate::scene::emitters::Emitters;
use crate::scene::lights::Lights;
use crate::scene::navigation::{FieldState, NavigationTables, Source};
use crate::scene::pending::{Pending, Responder};
use crate::scene::workspace::WorkspaceShape;
use crate::scene::{CharacterId, Scene};

#[derive(Deserialize, Serialize)]
pub(super) struct SavedModel {
    pub name: String,
    pub fingerprint: u128,
    pub characters: usize,
    pub actors: usize,
    pub hiding: usize,
    pub shared_colors: u32,
    pub workspace: WorkspaceShape,
}

/// A graph or a set of IK goals in the arena.
#[derive(Deserialize, Serialize)]
pub(super) struct SavedBlock {
    pub offset: u32,
    pub fingerprint: u128,
    pub model_slot: usize,
    pub users: usize,
}

#[derive(Deserialize, Serialize)]
pub(super) struct SavedEmitter {
    /// As JSON, since its keys are optional, and without its sprite.
    pub emitter: String,
    /// The index of its sprite among the scene's.
    pub sprite: Option<usize>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct SavedNavigation {
    pub level_fingerprint: u128,
    pub tables: NavigationTables,
    /// For each source, the fingerprints of its graph and its IK goals.
    pub source_tables: Vec<Vec<u128>>,
    pub fields: FieldState,
}

/// Its fields, and those of every type within them, are the file's format. A change to any is a new version of that.
#[derive(Deserialize, Serialize)]
pub(crate) struct SavedScene {
    pub(super) clock_ns: u64,
    /// Every handle in it has a lower serial number.
    pub(super) next_serial: u64,
    pub(super) models: Vec<Option<SavedModel>>,
    pub(super) characters: Characters,
    pub(super) actors: Actors,
    pub(super) blocks: Vec<SavedBlock>,
    pub(super) fade_ends: BinaryHeap<Reverse<(u64, CharacterId)>>,
    pub(super) event_names: Vec<Arc<str>>,
    pub(super) first_event_names: HashMap<Vec<Arc<str>>, u32>,
    pub(super) lights: Lights,
    pub(super) bodies: Bodies,
    pub(super) cloths: Cloths,
    pub(super) emitters: Emitters,
    /// One for each emitter that there is.
    pub(super) emitter_settings: Vec<SavedEmitter>,
    pub(super) sprite_count: usize,
    pub(super) navigation: Option<SavedNavigation>,
    /// The slots of the characters that the device moves.
    pub(super) moved: Vec<usize>,
}

/// The device's buffers at the end of a frame. One that the scene does not use is empty.
#[derive(Default)]
pub(crate) struct DeviceArrays<'a> {
    pub transforms: &'a [u8],
    pub agents: &'a [u8],
    pub walkers: &'a [u8],
    pub layer_states: &'a [u8],
    pub graph_values: &'a [u8],
    pub bodies: &'a [u8],
    pub fields: FieldState,
}

impl SavedScene {
    /// Call this once the scene has been synced, when nothing in it waits to be uploaded.
    pub fn of(scene: &Scene) -> Self {
        let model = |entry: &crate::scene::SceneModel| SavedModel {
            name: entry.prepared.model().name().to_owned(),
            fingerprint: fingerprint::of_model(entry),
            characters: entry.characters,
            actors: entry.actors,
            hiding: entry.hiding,
            shared_colors: entry.shared_colors,
            workspace: entry.workspace,
        };
        let block = |(offset, tables, model_slot, users): (u32, &SharedTables, usize, usize)| {
            let fingerprint = fingerprint::of_packed_tables(tables, scene.models[model_slot].as_ref()?);
            Some(SavedBlock { offset, fingerprint, model_slot, users })
        };
        let sprites = &scene.emitters.sprites;
        let emitter = |emitter: &Emitter| SavedEmitter {
            emitter: serde_json::to_string(&Emitter { sprite: None, ..emitter.clone() }).expect("its keys are strings"),
            sprite: sprites.iter().position(|sprite| Some(sprite) == emitter.sprite.as_ref()),
        };
        let navigation = scene.navigation.as_ref().map(|navigation| {
            let of_source = |source: &Source| source.tables().map(|tables| fingerprint::of_tables(&tables)).collect();
            SavedNavigation {
                level_fingerprint: fingerprint::of_level(&navigation.level),
                tables: navigation.tables.clone(),
                source_tables: navigation.tables.sources.iter().map(|(_, entry)| of_source(&entry.source)).collect(),
                fields: FieldState::default(),
            }
        });
        let is_moved =
            |&slot: &usize| scene.tracking.has_any(slot..slot + 1) && scene.actors.attachments.of(slot).is_none();
        Self {
            clock_ns: scene.clock_ns,
            next_serial: crate::handle::reserve_serials(0),
            models: scene.models.iter().map(|entry| entry.as_ref().map(model)).collect(),
            characters: scene.characters.clone(),
            actors: scene.actors.clone(),
            blocks: scene.actors.shared_blocks().filter_map(block).collect(),
            fade_ends: scene.fade_ends.clone(),
            event_names: scene.readback.names.clone(),
            first_event_names: scene.readback.first_names.clone(),
            lights: scene.lights.clone(),
            bodies: scene.bodies.detached_copy(),
            cloths: scene.cloths.clone(),
            emitters: scene.emitters.clone(),
            emitter_settings: scene.emitters.iter().map(|source| emitter(&source.emitter)).collect(),
            sprite_count: sprites.len(),
            navigation,
            moved: (0..scene.characters.handles.len()).filter(is_moved).collect(),
        }
    }

    pub fn finish(mut self, device: DeviceArrays) -> Snapshot {
        self.actors.agents.adopt(device.agents);
        self.actors.walkers.adopt(device.walkers);
        self.actors.graph_states.layers.array.adopt(device.layer_states);
        self.actors.graph_states.values.array.adopt(device.graph_values);
        self.bodies.records.adopt(device.bodies);
        for &slot in &self.moved {
            let bytes = &device.transforms[slot * size_of::<CharacterTransform>()..][..size_of::<CharacterTransform>()];
            let CharacterTransform { position, rotation, .. } = bytemuck::pod_read_unaligned(bytes);
            self.characters
                .transforms
                .set(slot, CharacterTransform { position, rotation, ..self.characters.transforms[slot] });
        }
        if let Some(navigation) = &mut self.navigation {
            navigation.fields = device.fields;
        }
        Snapshot { scene: postcard::to_stdvec(&self).expect("every list has a length").into(), user_data: Vec::new() }
    }
}

impl Scene {
    /// Requests a snapshot of the simulation as it is when the next frame is drawn: the clock, the characters with their graphs,
    /// routes, bodies, lights and emitters, and the level's groups, destinations, gates, obstacles and sources.
    pub fn snapshot(&mut self) -> Pending<Snapshot> {
        let (responder, pending) = Responder::new();
        self.snapshot_requests.push(responder);
        pending
    }
}
