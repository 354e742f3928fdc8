//! Checks a description, and turns it into tables.

mod state;

use std::f32::consts::PI;

use throng_shaders::layout::*;

use super::desc::{Kind, Marker};
use super::error::{At, Result, all_distinct, ensure, find, in_range, inside};
use super::tables::{Tables, fixed};
use super::{GraphDefect, GraphDesc, Layer, Parameter, Transition, conditions, mask};
use crate::Model;
use crate::animation::Reach;
use crate::model::ClipId;

/// The bound on parameters and on places in a blend, whose squares must stay exact enough to compare.
const LARGEST: f32 = 1e6;

struct Compiler<'a> {
    model: &'a Model,
    desc: &'a GraphDesc,
    reach: Reach,
    tables: Tables,
    /// The rows that follow those of all the named states.
    alternatives: Vec<GraphState>,
}

pub(super) fn compile(model: &Model, desc: &GraphDesc) -> Result<Tables> {
    let count = desc.layers.len();
    ensure((1..=MAX_LAYERS as usize).contains(&count), GraphDefect::LayerCount(count))
        .at_item("layers", MAX_LAYERS as usize)?;
    ensure(desc.parameters.len() <= 256, GraphDefect::TooManyParameters).at_item("parameters", 256)?;
    let has_paths = !model.root_path(ClipId::new(0)).is_empty();
    ensure(has_paths || !desc.root_motion, GraphDefect::RootMotionMissing).at("root_motion")?;
    let layer_names = desc.layers.iter().map(|layer| &layer.name).enumerate();
    all_distinct("layer", layer_names.filter(|(_, name)| !name.is_empty())).at("layers")?;
    all_distinct("parameter", desc.parameters.iter().map(|parameter| &parameter.name).enumerate()).at("parameters")?;
    for (index, marker) in desc.markers.iter().enumerate() {
        inside("marker", &marker.name, || check_marker(model, marker)).at_item("markers", index)?;
    }

    let parameters = desc.parameters.iter().enumerate().map(|(index, parameter)| {
        inside("parameter", &parameter.name, || describe(parameter)).at_item("parameters", index)
    });
    let states = desc.layers.iter().flat_map(|layer| &layer.states).map(|state| &state.name);
    let tables = Tables {
        serial: crate::handle::reserve_serials(1),
        model: model.clone(),
        flags: flag(desc.root_motion, GRAPH_ROOT_MOTION) | flag(desc.report_states, GRAPH_REPORTS_STATES),
        inputs: desc.parameters.clone(),
        named_states: states.clone().count(),
        names: states.chain(desc.markers.iter().map(|marker| &marker.name)).map(|name| name.as_str().into()).collect(),
        parameters: parameters.collect::<Result<_>>()?,
        states: Vec::new(),
        entries: Vec::new(),
        layers: Vec::new(),
        nodes: Vec::new(),
        cells: Vec::new(),
        transitions: Vec::new(),
        conditions: Vec::new(),
        markers: Vec::new(),
        floats: Vec::new(),
    };
    let mut compiler = Compiler { model, desc, reach: Reach::new(model), tables, alternatives: Vec::new() };
    for (index, layer) in desc.layers.iter().enumerate() {
        inside("layer", &layer.name, || compiler.add_layer(layer)).at_item("layers", index)?;
    }
    compiler.tables.states.append(&mut compiler.alternatives);
    Ok(compiler.tables)
}

fn flag(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}

fn check_marker(model: &Model, marker: &Marker) -> Result<()> {
    let clip = model.clip(&marker.clip).at("clip")?;
    // A duration that was copied from a listing may be rounded up.
    in_range("time_s", marker.time_s, 0.0, model.clips()[clip.index()].duration_s() + 1e-3).map(drop)
}

fn describe(&Parameter { kind, initial, smoothing_s, .. }: &Parameter) -> Result<GraphParameter> {
    in_range("initial", initial, -LARGEST, LARGEST)?;
    in_range("smoothing_s", smoothing_s, 0.0, 100.0)?;
    let is_plain = smoothing_s == 0.0 && [0.0, 1.0].contains(&initial);
    ensure(is_plain || !kind.is_switch(), GraphDefect::SwitchValue).at(if smoothing_s == 0.0 {
        "initial"
    } else {
        "smoothing_s"
    })?;
    let kind = match kind {
        Kind::Float | Kind::Bool => PARAMETER_SET,
        Kind::Trigger => PARAMETER_TRIGGER,
        Kind::Speed => PARAMETER_SPEED,
        Kind::Turn => PARAMETER_TURN,
        Kind::EnemyDistance => PARAMETER_ENEMY_DISTANCE,
        Kind::EnemyBearing => PARAMETER_ENEMY_BEARING,
        Kind::Density => PARAMETER_DENSITY,
        Kind::Arrived => PARAMETER_ARRIVED,
        Kind::Blocked => PARAMETER_BLOCKED,
    };
    Ok(GraphParameter { kind, follow: 1.0 - (-1.0 / (smoothing_s.abs() * TICKS_PER_S as f32)).exp() })
}

impl Compiler<'_> {
    /// The index of a parameter whose value is used as a number, or [`NONE`] if none is named.
    fn parameter(&self, name: &Option<String>) -> Result<u32> {
        let Some(name) = name else { return Ok(NONE) };
        let index = find("parameter", name, self.desc.parameters.iter().map(|known| &known.name))?;
        ensure(self.desc.parameters[index as usize].kind != Kind::Trigger, GraphDefect::TriggerAsNumber).map(|()| index)
    }

    fn add_layer(&mut self, layer: &Layer) -> Result<()> {
        let partial_keys = [
            ("additive", layer.additive),
            ("mask", !layer.mask.is_empty()),
            ("weight", layer.weight != 1.0),
            ("weight_parameter", layer.weight_parameter.is_some()),
        ];
        for (key, is_given) in partial_keys {
            ensure(!is_given || !self.tables.layers.is_empty(), GraphDefect::PartialFirstLayer).at(key)?;
        }
        ensure(layer.additive || layer.reference.is_none(), GraphDefect::ReferenceWithoutAdditive).at("reference")?;
        layer.reference.iter().try_for_each(|name| self.model.clip(name).map(drop)).at("reference")?;
        ensure(!layer.states.is_empty(), GraphDefect::NoStates).at("states")?;
        ensure(layer.states.len() <= 1024, GraphDefect::TooManyStates).at_item("states", 1024)?;
        all_distinct("state", layer.states.iter().map(|state| &state.name).enumerate()).at("states")?;

        let first_state = self.tables.states.len() as u32;
        let checked = layer.transitions.iter().enumerate().map(|(index, transition)| {
            self.transition(layer, transition, first_state)
                .map_err(|error| error.within(&format!("transition {}", index + 1)))
                .at_item("transitions", index)
        });
        let mut transitions = checked.collect::<Result<Vec<_>>>()?;
        // Transitions from any state are tried first.
        transitions.sort_by_key(|(from, _)| from.is_some());
        self.tables.entries.push(self.tables.transitions.len() as u32);
        self.tables.transitions.push(GraphTransition { to: first_state, ..GraphTransition::default() });
        for (index, state) in (first_state..).zip(&layer.states) {
            let leaving = transitions
                .iter()
                .filter(|(from, transition)| from.map_or(transition.to != index, |from| from == index));
            let leaving: Vec<_> = leaving.map(|(_, transition)| *transition).collect();
            inside("state", &state.name, || self.add_state(layer, state, leaving))
                .at_item("states", (index - first_state) as usize)?;
        }
        let row = self.layer_row(layer)?;
        self.tables.layers.push(row);
        Ok(())
    }

    fn layer_row(&mut self, layer: &Layer) -> Result<GraphLayer> {
        let masked = (!layer.mask.is_empty()).then(|| mask::weights(self.model, &layer.mask)).transpose().at("mask")?;
        let mask = if masked.is_some() { self.tables.floats.len() as u32 } else { NONE };
        let levers = self.reach.levers();
        // The swing bounds how far the layer can move the skin, by half a turn of its longest lever arm. A morph is taken to
        // move no farther than a tenth of the model's reach.
        let lever = |item: usize| levers.get(item).map_or(0.1 * self.reach.loose(), |lever| PI * lever);
        let items = 0..levers.len() + self.model.morphs().len();
        let swing = items
            .filter(|&item| masked.as_ref().is_none_or(|weights| weights[item] > 0.0))
            .map(lever)
            .fold(0.0, f32::max);
        self.tables.floats.extend(masked.into_iter().flatten());
        let weight = in_range("weight", layer.weight, 0.0, 1.0)?;
        let weight_parameter = self.parameter(&layer.weight_parameter).at("weight_parameter")?;
        Ok(GraphLayer { additive: layer.additive.into(), mask, weight, weight_parameter, swing })
    }

    /// Checks a transition. Also returns the state that it leaves, which is `None` if it is from any state.
    fn transition(
        &mut self,
        layer: &Layer,
        written: &Transition,
        first_state: u32,
    ) -> Result<(Option<u32>, GraphTransition)> {
        let state = |name: &String| {
            find("state", name, layer.states.iter().map(|state| &state.name)).map(|at| first_state + at)
        };
        let from = written.from.as_ref().map(state).transpose().at("from")?;
        let to = state(&written.to).at("to")?;
        ensure(written.exit.is_some() || !written.when.is_empty(), GraphDefect::Unconditional)?;
        let first_condition = self.tables.conditions.len() as u32;
        for (index, text) in written.when.iter().enumerate() {
            let condition = inside("condition", text, || conditions::parse(text, &self.desc.parameters));
            self.tables.conditions.push(condition.at_item("when", index)?);
        }
        let transition = GraphTransition {
            to,
            first_condition,
            condition_count: written.when.len() as u32,
            exit_phase: fixed(in_range("exit", written.exit.unwrap_or(0.0), 0.0, 1.0)?),
            flags: flag(written.exit.is_some(), TRANSITION_HAS_EXIT)
                | flag(written.keep_phase, TRANSITION_KEEPS_PHASE)
                | flag(!written.interruptible, TRANSITION_FINISHES),
            fade_ticks: in_range("fade_s", written.fade_s, 0.0, 1000.0)? * TICKS_PER_S as f32,
            easing: written.easing as u32,
        };
        Ok((from, transition))
    }
}
