//! A scene's marks as the device reads them: resolved for each graph, and placed for each model.

use throng_shaders::layout::{
    MARK_READS_INPUT, MarkCondition, MarkModel, MarkRule, MarkStyle, NONE, PARAMETER_SET, PARAMETER_TRIGGER,
};

use super::error::SceneError;
use super::mark::{Mark, MarkKind};
use super::{ModelId, Scene, SceneModel};
use crate::animation::graph::Graph;

/// All that [`MarkTables`] follow from. It grows with the scene's graphs and models, and not with its characters.
#[derive(PartialEq)]
pub(crate) struct MarkSources {
    revision: u64,
    /// The index of each mark that anyone can have, with the slot of its only character or `NONE`.
    marks: Vec<(usize, u32)>,
    /// Each graph's offset in the arena, and its serial number.
    graphs: Vec<(u32, u64)>,
    models: Vec<Option<ModelId>>,
}

pub(crate) struct MarkTables {
    /// The rings, then the bars from `first_bar`, then the outlines from `first_outline`.
    pub styles: Vec<MarkStyle>,
    pub first_bar: u32,
    pub first_outline: u32,
    /// 0 for no graph, and then each graph's offset in the arena, in rising order.
    pub graphs: Vec<u32>,
    /// For each of those, one for each style.
    pub rules: Vec<MarkRule>,
    /// By the model's slot.
    pub models: Vec<MarkModel>,
}

/// How the characters of `graph` get `mark`. It fails if the graph lacks a parameter, or has it as another kind.
pub(super) fn rule_of(mark: &Mark, graph: &Graph) -> Result<MarkRule, SceneError> {
    let flagged = |index: u32| {
        let parameter = graph.0.parameters[index as usize];
        let is_input = matches!(parameter.kind, PARAMETER_SET | PARAMETER_TRIGGER) && parameter.follow == 1.0;
        if is_input { index | MARK_READS_INPUT } else { index }
    };
    let mut rule = MarkRule { condition_count: mark.when.len() as u32, ..MarkRule::default() };
    for (text, packed) in mark.when.iter().zip(&mut rule.conditions) {
        let parsed = graph.condition(text).map_err(|cause| SceneError::in_mark(text, cause))?;
        *packed = MarkCondition { parameter: flagged(parsed.parameter), low: parsed.low, high: parsed.high };
    }
    if let MarkKind::Bar { value } = &mark.kind {
        rule.value = flagged(graph.float_index(value).map_err(|cause| SceneError::in_mark(value, cause))?);
    }
    Ok(rule)
}

fn model_for_marks(model: &SceneModel) -> MarkModel {
    let packed = &model.prepared.0;
    // The box holds every build, so its height is the tallest one's.
    let tallest = model.prepared.model().builds().iter().map(|build| build.stride).reduce(f32::max).unwrap_or(1.0);
    MarkModel {
        box_center: packed.clips[0].box_center / tallest,
        is_still: (packed.lods[0].palette_size == 0).into(),
        box_half: packed.clips[0].box_half / tallest,
        pad: 0,
    }
}

/// The place of a kind among the styles.
fn rank_of(mark: &Mark) -> u32 {
    match mark.kind {
        MarkKind::Ring => 0,
        MarkKind::Bar { .. } => 1,
        MarkKind::Outline => 2,
    }
}

impl Scene {
    /// `None` if it has no marks, or only those of characters that have gone.
    pub(crate) fn mark_sources(&self) -> Option<MarkSources> {
        let slot_of = |mark: &Mark| mark.character.map_or(Some(NONE), |it| Some(self.characters.slot(it).ok()? as u32));
        let entries = self.marks.entries.iter().enumerate();
        let marks: Vec<_> = entries.filter_map(|(index, (_, mark))| Some((index, slot_of(mark)?))).collect();
        (!marks.is_empty()).then(|| MarkSources {
            revision: self.marks.revision,
            marks,
            graphs: self.actors.graphs().map(|(offset, graph)| (offset, graph.0.serial)).collect(),
            models: self.models.iter().map(|model| Some(model.as_ref()?.id)).collect(),
        })
    }

    /// `sources` are the scene's as it is now.
    pub(crate) fn mark_tables(&self, sources: &MarkSources) -> MarkTables {
        let mut marks = Vec::from_iter(sources.marks.iter().map(|&(index, slot)| (&self.marks.entries[index].1, slot)));
        marks.sort_by_key(|(mark, _)| rank_of(mark));
        let first_of = |rank| marks.partition_point(|(mark, _)| rank_of(mark) < rank) as u32;

        let never = MarkRule { condition_count: NONE, ..MarkRule::default() };
        let without_graph = |mark: &Mark| if mark.names_parameters() { never } else { MarkRule::default() };
        let mut rules = Vec::from_iter(marks.iter().map(|(mark, _)| without_graph(mark)));
        let mut graphs = vec![0];
        for (offset, graph) in self.actors.graphs() {
            graphs.push(offset);
            rules.extend(marks.iter().map(|(mark, _)| rule_of(mark, graph).unwrap_or(never)));
        }
        MarkTables {
            styles: marks.iter().map(|&(mark, slot)| mark.style(slot)).collect(),
            first_bar: first_of(1),
            first_outline: first_of(2),
            graphs,
            rules,
            models: self.models.iter().map(|model| model.as_ref().map(model_for_marks).unwrap_or_default()).collect(),
        }
    }
}
