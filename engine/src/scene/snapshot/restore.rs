//! Puts a scene back as a snapshot has it.

use std::sync::Arc;

use throng_shaders::layout::{NEWS_ENTERED, NEWS_LEFT, WALKER_ENTERING, WALKER_LEFT};

use super::file::{Snapshot, SnapshotError};
use super::fingerprint;
use super::saved::{SavedNavigation, SavedScene};
use crate::animation::graph::Graph;
use crate::animation::ik::Ik;
use crate::handle::{reserve_serials, skip_serials_below};
use crate::scene::actors::SharedTables;
use crate::scene::navigation::Navigation;
use crate::scene::readback::{Passage, ReadbackQueue};
use crate::scene::{Anchor, ModelId, Scene};
use crate::text::quoted;

fn other_scene(why: impl Into<String>) -> SnapshotError {
    SnapshotError::OtherScene(why.into())
}

impl Scene {
    /// Goes back to a snapshot, in this run or another. On the same device, the same calls then give exactly what they gave the
    /// first time. Particles and cloth start again, and the marks and the public fields stay as they are.
    ///
    /// The scene must have the snapshot's level, its sprites, and its models in the same order, and their handles stay. Every other
    /// handle is again what it was in the snapshot. Its graphs and IK goals are looked for among those in use here.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.restore_with(snapshot, &[], &[])
    }

    /// As [`restore`](Self::restore), with more graphs and sets of IK goals to look among.
    pub fn restore_with(&mut self, snapshot: &Snapshot, graphs: &[Graph], iks: &[Ik]) -> Result<(), SnapshotError> {
        let mut saved: SavedScene = postcard::from_bytes(&snapshot.scene).map_err(|_| SnapshotError::Damaged)?;
        self.check_models(&saved)?;
        let of_sources =
            self.navigation.iter().flat_map(|it| it.tables.sources.iter()).flat_map(|(_, it)| it.source.tables());
        let given = graphs
            .iter()
            .cloned()
            .map(SharedTables::Graph)
            .chain(iks.iter().cloned().map(SharedTables::Ik))
            .chain(of_sources);
        let known: Vec<_> = given.chain(self.actors.shared_blocks().map(|(_, tables, ..)| tables.clone())).collect();
        for block in &saved.blocks {
            let tables =
                self.find_tables(&known, block.model_slot, block.fingerprint, fingerprint::of_packed_tables)?;
            saved.actors.restore_shared_block(block.offset, tables, block.model_slot, block.users);
        }
        self.complete_emitters(&mut saved)?;
        let navigation = match (saved.navigation.take(), &self.navigation) {
            (None, None) => None,
            (Some(saved), Some(own)) if saved.level_fingerprint == fingerprint::of_level(&own.level) => {
                Some(self.restored_navigation(saved, own, &known)?)
            }
            _ => return Err(other_scene("their levels differ")),
        };
        self.navigation = navigation;
        self.take_on(saved);
        Ok(())
    }

    fn check_models(&self, saved: &SavedScene) -> Result<(), SnapshotError> {
        for (slot, model) in saved.models.iter().enumerate().filter_map(|(slot, model)| Some((slot, model.as_ref()?))) {
            if self.models.get(slot).and_then(Option::as_ref).map(fingerprint::of_model) != Some(model.fingerprint) {
                return Err(other_scene(format!(
                    "its model number {slot} was {}, which this scene lacks there",
                    quoted(&model.name)
                )));
            }
        }
        Ok(())
    }

    /// This scene's handle of the model that a saved one had the slot of.
    fn own_model(&self, saved: ModelId) -> ModelId {
        self.models.get(saved.0.slot()).and_then(Option::as_ref).map_or(saved, |model| model.id)
    }

    fn find_tables(
        &self,
        known: &[SharedTables],
        model_slot: usize,
        wanted: u128,
        fingerprint: impl Fn(&SharedTables, &crate::scene::SceneModel) -> u128,
    ) -> Result<SharedTables, SnapshotError> {
        let entry = self.models.get(model_slot).and_then(Option::as_ref).ok_or(SnapshotError::Damaged)?;
        let model = entry.prepared.model();
        let found = known.iter().find(|tables| tables.model().is(model) && fingerprint(tables, entry) == wanted);
        found.cloned().ok_or_else(|| {
            other_scene(format!("it has a graph or IK goals for {} that this scene lacks", quoted(model.name())))
        })
    }

    fn complete_emitters(&self, saved: &mut SavedScene) -> Result<(), SnapshotError> {
        let sprites = &self.emitters.sprites;
        if sprites.len() < saved.sprite_count {
            return Err(other_scene(format!(
                "its emitters have {} sprites, and this scene's {}",
                saved.sprite_count,
                sprites.len()
            )));
        }
        saved.emitters.sprites.clone_from(sprites);
        for (source, settings) in saved.emitters.sources.iter_mut().flatten().zip(&saved.emitter_settings) {
            source.emitter = serde_json::from_str(&settings.emitter).map_err(|_| SnapshotError::Damaged)?;
            source.emitter.sprite = settings.sprite.and_then(|index| sprites.get(index).cloned());
            if let Anchor::Marker { model, .. } = &mut source.anchor {
                *model = self.own_model(*model);
            }
        }
        Ok(())
    }

    fn restored_navigation(
        &self,
        saved: SavedNavigation,
        own: &Navigation,
        known: &[SharedTables],
    ) -> Result<Navigation, SnapshotError> {
        let mut tables = saved.tables;
        for ((_, entry), fingerprints) in tables.sources.iter_mut().zip(saved.source_tables) {
            let source = &mut entry.source;
            source.model = self.own_model(source.model);
            for wanted in fingerprints {
                match self
                    .find_tables(known, source.model.0.slot(), wanted, |tables, _| fingerprint::of_tables(tables))?
                {
                    SharedTables::Graph(graph) => source.graph = Some(graph),
                    SharedTables::Ik(ik) => source.ik = Some(ik),
                }
            }
        }
        Ok(Navigation {
            level: own.level.clone(),
            serial: reserve_serials(1),
            scenery_models: own.scenery_models.clone(),
            tables,
            passages: Default::default(),
            restored: Some(Arc::new(saved.fields)),
        })
    }

    /// Nothing here can fail. The scene then is as one that no device has drawn.
    fn take_on(&mut self, saved: SavedScene) {
        skip_serials_below(saved.next_serial);
        for (slot, model) in
            self.models.iter_mut().enumerate().filter_map(|(slot, model)| Some((slot, model.as_mut()?)))
        {
            let counts = saved.models.get(slot).and_then(Option::as_ref);
            [model.characters, model.actors, model.hiding] =
                counts.map_or([0; 3], |it| [it.characters, it.actors, it.hiding]);
            model.shared_colors = counts.map_or(throng_shaders::layout::NONE, |it| it.shared_colors);
            model.workspace = counts.map_or(model.workspace, |it| it.workspace);
        }
        self.clock_ns = saved.clock_ns;
        self.characters = saved.characters;
        (0..self.characters.handles.len()).for_each(|slot| self.characters.born.set(slot, ()));
        self.actors = saved.actors;
        self.fade_ends = saved.fade_ends;
        self.readback = ReadbackQueue::default();
        (self.readback.names, self.readback.first_names) = (saved.event_names, saved.first_event_names);
        self.lights = saved.lights;
        self.bodies = saved.bodies;
        self.cloths = saved.cloths;
        self.emitters = saved.emitters;
        self.tracking = Default::default();
        self.recovery = Default::default();
        self.gpu_link = None;
        saved.moved.into_iter().for_each(|slot| self.start_tracking(slot));
        self.recall_passages();
    }

    /// The events of the last second may not have reached the host when the snapshot was taken, so the walkers tell instead.
    fn recall_passages(&mut self) {
        let (now, agents) = (self.ticks(), self.agents());
        let Some(navigation) = &mut self.navigation else { return };
        for (slot, index) in agents {
            let (walker, character) = (self.actors.walkers.get(index), self.characters.id_at(slot));
            let has_left = walker.flags & WALKER_LEFT != 0;
            let has_entered = walker.flags & WALKER_ENTERING == 0 && navigation.tables.is_waiting_for(character);
            let is_reported = walker.news & (1 << if has_left { NEWS_LEFT } else { NEWS_ENTERED }) == 0;
            if (has_left || has_entered) && is_reported {
                let tick = now.saturating_sub((now as u32).wrapping_sub(walker.passage_tick).into());
                navigation.passages.insert(Passage { tick, character, has_left });
            }
        }
    }
}
