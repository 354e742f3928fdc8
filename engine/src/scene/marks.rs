//! A scene's marks.

use throng_shaders::layout::MAX_MARKS;

use super::actors::SharedTables;
use super::error::{Capacity, HandleKind, SceneError, within_capacity};
use super::mark::Mark;
use super::mark_tables::rule_of;
use super::{MarkId, Scene};
use crate::animation::graph::GraphDefect;
use crate::handle::{Handle, reserve_serials};

#[derive(Clone, Default)]
pub(crate) struct Marks {
    /// In the order in which they were added.
    pub(super) entries: Vec<(MarkId, Mark)>,
    /// Counts the changes to them.
    pub(super) revision: u64,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn index_of(&self, id: MarkId) -> Result<usize, SceneError> {
        let found = self.entries.iter().position(|(known, _)| *known == id);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Mark })
    }
}

impl Scene {
    /// Adds a mark, for any number of characters. A scene has at most 16. Of two of a kind, the later is drawn over the earlier,
    /// and a later bar goes under an earlier one.
    ///
    /// If any graph is running, or a source has one, at least one of those must have the mark's parameters. Graphs that start later
    /// get the mark too.
    pub fn add_mark(&mut self, mark: Mark) -> Result<MarkId, SceneError> {
        mark.check()?;
        within_capacity(Capacity::Marks, self.marks.entries.len() + 1, MAX_MARKS as usize)?;
        mark.character.map(|character| self.characters.slot(character)).transpose()?;
        self.check_parameters(&mark)?;
        let id = MarkId(Handle::new(0, reserve_serials(1)));
        self.marks.entries.push((id, mark));
        self.marks.revision += 1;
        Ok(id)
    }

    /// A mark's settings.
    pub fn mark(&self, id: MarkId) -> Result<&Mark, SceneError> {
        Ok(&self.marks.entries[self.marks.index_of(id)?].1)
    }

    /// Changes a mark. Its character and its parameters need to exist only if they are among what changes.
    pub fn set_mark(&mut self, id: MarkId, mark: Mark) -> Result<(), SceneError> {
        let index = self.marks.index_of(id)?;
        let old = &self.marks.entries[index].1;
        mark.check()?;
        mark.character.filter(|_| mark.character != old.character).map(|it| self.characters.slot(it)).transpose()?;
        if (&mark.kind, &mark.when) != (&old.kind, &old.when) {
            self.check_parameters(&mark)?;
        }
        self.marks.revision += u64::from(mark != *old);
        self.marks.entries[index].1 = mark;
        Ok(())
    }

    /// Removes a mark.
    pub fn remove_mark(&mut self, id: MarkId) -> Result<(), SceneError> {
        drop(self.marks.entries.remove(self.marks.index_of(id)?));
        self.marks.revision += 1;
        Ok(())
    }

    /// Refuses a mark that suits none of the scene's graphs, which is most likely a mistake in a name.
    fn check_parameters(&self, mark: &Mark) -> Result<(), SceneError> {
        let sources = self.navigation.iter().flat_map(|navigation| navigation.tables.sources.iter());
        let of_sources = sources.flat_map(|(_, entry)| entry.source.tables()).filter_map(|tables| match tables {
            SharedTables::Graph(graph) => Some(graph),
            SharedTables::Ik(_) => None,
        });
        let mut errors = Vec::new();
        for graph in self.actors.graphs().map(|(_, graph)| graph.clone()).chain(of_sources) {
            match rule_of(mark, &graph) {
                Ok(_) => return Ok(()),
                Err(error) => errors.push(error),
            }
        }
        // A graph that has the name, and cannot use it so, says more than one that lacks it.
        let lacks_name = |error: &SceneError| match error {
            SceneError::InMark { cause, .. } => matches!(cause.defect(), GraphDefect::UnknownName { .. }),
            _ => false,
        };
        errors.into_iter().min_by_key(lacks_name).map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::graph::{Graph, GraphDesc, Layer, Parameter, State};
    use crate::{PreparedModel, Spawn, fixtures};

    #[test]
    fn a_wrong_mark_is_refused_with_its_cause_and_changes_nothing() {
        let (mut scene, model) = (Scene::new(), fixtures::slider());
        let refusal = |scene: &mut Scene, mark: Mark| scene.add_mark(mark).unwrap_err().to_string();
        for (mark, message) in [
            (Mark::ring(), "when must be a condition"),
            (Mark::ring().when("a && b"), "write a list"),
            (Mark::ring().when("health < full"), "\"full\" is not a number"),
            (Mark::ring().when("health != 1"), "is not one of"),
            (Mark::outline().when("a").with_width_px(9.0), "width_px must be from 0.5 to 8"),
            (Mark::bar("a").with_full(0.0), "full must be"),
            (Mark::bar("a").with_color(Vec3::NAN), "color must be"),
            (Mark::bar("a").when("a").when("b").when("c").when("d").when("e"), "at most 4"),
        ] {
            assert!(refusal(&mut scene, mark.clone()).contains(message), "{}", refusal(&mut scene, mark));
        }

        let id = scene.add_model(&PreparedModel::new(&model).unwrap()).unwrap();
        let cube = scene.spawn(id, Spawn::at(Vec3::ZERO)).unwrap();
        let desc =
            GraphDesc::new().parameter(Parameter::bool("selected", false)).parameter(Parameter::float("health", 1.0));
        let graph = Graph::new(&model, &desc.layer(Layer::new("body").state(State::clip("a", "slide")))).unwrap();
        scene.start_graph(cube, &graph, 0.0).unwrap();
        for (mark, message) in [
            (Mark::ring().when("selcted"), r#"no parameter named "selcted"; there are ["selected", "health"]"#),
            (Mark::ring().when("health"), "a float must be compared"),
            (Mark::bar("selected"), r#"no float named "selected"; there are ["health"]"#),
        ] {
            assert!(refusal(&mut scene, mark.clone()).contains(message), "{}", refusal(&mut scene, mark));
        }
        assert!(scene.marks.is_empty());

        let ids = Vec::from_iter((0..16).map(|_| scene.add_mark(Mark::bar("health").only(cube)).unwrap()));
        assert!(refusal(&mut scene, Mark::bar("health")).contains("marks must be at most 16"));
        assert!(scene.set_mark(ids[1], Mark::bar("mana")).is_err());
        scene.remove_mark(ids[0]).and(scene.despawn(cube)).unwrap();
        assert_eq!(scene.mark(ids[0]), Err(SceneError::StaleHandle { kind: HandleKind::Mark }));
        assert!(refusal(&mut scene, Mark::ring().only(cube)).contains("character has been removed"));
        let recolored = scene.mark(ids[1]).unwrap().clone().with_color(Vec3::X);
        scene.set_mark(ids[1], recolored.clone()).unwrap();
        assert_eq!(scene.mark(ids[1]), Ok(&recolored));
    }
}
