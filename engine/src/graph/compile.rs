//! Checks a description, and turns it into tables.

use std::f32::consts::PI;

use glam::Vec2;
use throng_shaders::layout::*;

use super::desc::{Kind, Marker};
use super::error::{Result, all_distinct, ensure, find, in_range, inside};
use super::tables::{Tables, fixed};
use super::{GraphDesc, Layer, Parameter, State, Transition, conditions, mask, tree};
use crate::Model;
use crate::animation::blend::{self, Sample};
use crate::animation::{Pose, Reach, gait};
use crate::model::ClipId;

/// The bound on parameters and on places in a blend, whose squares must stay exact enough to compare.
const LARGEST: f32 = 1e6;

struct Compiler<'a> {
    model: &'a Model,
    desc: &'a GraphDesc,
    reach: Reach,
    tables: Tables,
}

pub(super) fn compile(model: &Model, desc: &GraphDesc) -> Result<Tables> {
    let count = desc.layers.len();
    ensure(
        (1..=MAX_LAYERS as usize).contains(&count),
        format_args!("a graph has from 1 to {MAX_LAYERS} layers, not {count}"),
    )?;
    ensure(desc.parameters.len() <= 256, "a graph has at most 256 parameters")?;
    ensure(desc.layers.iter().all(|layer| layer.states.len() <= 1024), "a layer has at most 1,024 states")?;
    let has_paths = !model.root_path(ClipId::new(0)).is_empty();
    ensure(has_paths || !desc.root_motion, "root motion needs a model from Model::with_root_motion")?;
    all_distinct("layer", desc.layers.iter().map(|layer| &layer.name).filter(|name| !name.is_empty()))?;
    all_distinct("parameter", desc.parameters.iter().map(|parameter| &parameter.name))?;
    desc.markers.iter().try_for_each(|marker| inside("marker", &marker.name, || check_marker(model, marker)))?;

    let parameters =
        desc.parameters.iter().map(|parameter| inside("parameter", &parameter.name, || describe(parameter)));
    let states = desc.layers.iter().flat_map(|layer| &layer.states).map(|state| &state.name);
    let (entries, layers, nodes, cells, transitions, conditions, markers, floats) = Default::default();
    let tables = Tables {
        model: model.clone(),
        flags: flag(desc.root_motion, GRAPH_ROOT_MOTION) | flag(desc.report_states, GRAPH_REPORTS_STATES),
        inputs: desc.parameters.clone(),
        names: states.chain(desc.markers.iter().map(|marker| &marker.name)).map(|name| name.as_str().into()).collect(),
        parameters: parameters.collect::<Result<_>>()?,
        states: Vec::new(),
        entries,
        layers,
        nodes,
        cells,
        transitions,
        conditions,
        markers,
        floats,
    };
    let mut compiler = Compiler { model, desc, reach: Reach::new(model), tables };
    desc.layers.iter().try_for_each(|layer| inside("layer", &layer.name, || compiler.add_layer(layer)))?;
    Ok(compiler.tables)
}

fn flag(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}

fn check_marker(model: &Model, marker: &Marker) -> Result<()> {
    // A duration that was copied from a listing may be rounded up.
    in_range("time_s", marker.time_s, 0.0, model.clips()[model.clip(&marker.clip)?.index()].duration_s() + 1e-3)
        .map(drop)
}

fn describe(&Parameter { kind, initial, smoothing_s, .. }: &Parameter) -> Result<GraphParameter> {
    in_range("initial", initial, -LARGEST, LARGEST).and(in_range("smoothing_s", smoothing_s, 0.0, 100.0))?;
    let is_plain = smoothing_s == 0.0 && [0.0, 1.0].contains(&initial);
    ensure(
        is_plain || !matches!(kind, Kind::Bool | Kind::Trigger),
        "a bool or a trigger is true or false, and is not smoothed",
    )?;
    let kind = match kind {
        Kind::Float | Kind::Bool => PARAMETER_SET,
        Kind::Trigger => PARAMETER_TRIGGER,
        Kind::Speed => PARAMETER_SPEED,
        Kind::Turn => PARAMETER_TURN,
    };
    Ok(GraphParameter { kind, follow: 1.0 - (-1.0 / (smoothing_s.abs() * TICKS_PER_S as f32)).exp() })
}

impl Compiler<'_> {
    /// One whose value is used as a number.
    fn parameter(&self, name: &Option<String>) -> Result<u32> {
        let Some(name) = name else { return Ok(NONE) };
        let index = find("parameter", name, self.desc.parameters.iter().map(|known| &known.name))?;
        ensure(self.desc.parameters[index as usize].kind != Kind::Trigger, "a trigger can only be a condition")
            .map(|()| index)
    }

    fn add_layer(&mut self, layer: &Layer) -> Result<()> {
        let is_whole =
            !layer.additive && layer.mask.is_empty() && layer.weight == 1.0 && layer.weight_parameter.is_none();
        ensure(
            is_whole || !self.tables.layers.is_empty(),
            "the first layer poses everything, so it has no mask or weight and is not additive",
        )?;
        ensure(layer.additive || layer.reference.is_none(), "only an additive layer has a reference")?;
        ensure(!layer.states.is_empty(), "it needs a state")?;
        all_distinct("state", layer.states.iter().map(|state| &state.name))?;

        let first_state = self.tables.states.len() as u32;
        let checked = (1..).zip(&layer.transitions).map(|(number, transition)| {
            self.transition(layer, transition, first_state)
                .map_err(|error| error.within(&format!("transition {number}")))
        });
        let mut transitions = checked.collect::<Result<Vec<_>>>()?;
        transitions.sort_by_key(|(from, _)| from.is_some());
        self.tables.entries.push(self.tables.transitions.len() as u32);
        self.tables.transitions.push(GraphTransition { to: first_state, ..GraphTransition::default() });
        for (index, state) in (first_state..).zip(&layer.states) {
            let leaving = transitions
                .iter()
                .filter(|(from, transition)| from.map_or(transition.to != index, |from| from == index));
            let leaving: Vec<_> = leaving.map(|(_, transition)| *transition).collect();
            inside("state", &state.name, || self.add_state(layer, state, leaving))?;
        }
        let row = self.layer_row(layer)?;
        self.tables.layers.push(row);
        Ok(())
    }

    fn layer_row(&mut self, layer: &Layer) -> Result<GraphLayer> {
        let masked = (!layer.mask.is_empty()).then(|| mask::weights(self.model, &layer.mask)).transpose()?;
        let (mask, levers) = (masked.as_ref().map_or(NONE, |_| self.tables.floats.len() as u32), self.reach.levers());
        // Half a turn of its longest lever. A morph is taken to move no farther than a tenth of the model's reach.
        let lever = |item: usize| levers.get(item).map_or(0.1 * self.reach.loose(), |lever| PI * lever);
        let items = 0..levers.len() + self.model.morphs().len();
        let swing = items
            .filter(|&item| masked.as_ref().is_none_or(|weights| weights[item] > 0.0))
            .map(lever)
            .fold(0.0, f32::max);
        self.tables.floats.extend(masked.into_iter().flatten());
        let (weight, weight_parameter) =
            (in_range("weight", layer.weight, 0.0, 1.0)?, self.parameter(&layer.weight_parameter)?);
        Ok(GraphLayer { additive: layer.additive.into(), mask, weight, weight_parameter, swing })
    }

    /// With the state that it leaves, if that is one alone.
    fn transition(
        &mut self,
        layer: &Layer,
        written: &Transition,
        first_state: u32,
    ) -> Result<(Option<u32>, GraphTransition)> {
        let state = |name: &String| {
            find("state", name, layer.states.iter().map(|state| &state.name)).map(|at| first_state + at)
        };
        let (from, to) = (written.from.as_ref().map(state).transpose()?, state(&written.to)?);
        ensure(
            written.exit.is_some() || !written.when.is_empty(),
            "it needs a condition or an exit phase, or it would be taken at once",
        )?;
        let first_condition = self.tables.conditions.len() as u32;
        for text in &written.when {
            self.tables.conditions.push(inside("condition", text, || conditions::parse(text, &self.desc.parameters))?);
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

    fn add_state(&mut self, layer: &Layer, state: &State, leaving: Vec<GraphTransition>) -> Result<()> {
        let (first_node, first_cell) = (self.tables.nodes.len(), self.tables.cells.len() as u32);
        let placed = self.placed_clips(state)?;
        let reference = layer.reference.as_ref().map(|name| self.model.clip(name)).transpose()?;
        for &(clip, at, phase) in &placed {
            let node = self.node(state, clip, fixed(phase));
            let reference_clip =
                if layer.additive { reference.map_or(node.clip, |clip| clip.index() as u32 + 1) } else { NONE };
            self.tables.nodes.push(GraphNode { at, reference_clip, ..node });
        }
        ensure([0, placed.len()].contains(&state.ground_speeds.len()), "ground_speeds needs one number for each clip")?;
        for (node, &speed) in self.tables.nodes[first_node..].iter_mut().zip(&state.ground_speeds) {
            node.stride = in_range("a ground speed", speed, 0.0, LARGEST)? * node.duration_s;
        }
        let has_stride = self.tables.nodes[first_node..].iter().any(|node| node.stride > 0.0);
        ensure(has_stride || state.pace.is_none(), "it is paced, but none of its clips covers any ground")?;
        let cells = tree::cells(&placed.iter().map(|&(_, at, _)| at).collect::<Vec<_>>(), first_node as u32);
        cells.iter().for_each(|cell| self.measure_spread(cell));

        self.tables.states.push(GraphState {
            first_cell,
            cell_count: cells.len() as u32,
            x_parameter: self.parameter(&state.x)?,
            y_parameter: self.parameter(&state.y)?,
            first_transition: self.tables.transitions.len() as u32,
            transition_count: leaving.len() as u32,
            flags: flag(state.looping, STATE_LOOPS) | flag(state.speed < 0.0, STATE_REVERSED),
            speed: in_range("speed", state.speed, -1000.0, 1000.0)?.abs(),
            speed_parameter: self.parameter(&state.speed_parameter)?,
            pace_parameter: self.parameter(&state.pace)?,
        });
        self.tables.cells.extend(cells);
        self.tables.transitions.extend(leaving);
        ensure(self.tables.transitions.len() < 1 << 16, "a graph has at most 65,535 ways from one state to another")
    }

    /// Each clip of a state, with its place in the blend and its first phase.
    fn placed_clips(&self, state: &State) -> Result<Vec<(Option<ClipId>, Vec2, f32)>> {
        if state.clips.is_empty() && state.x.is_none() && state.y.is_none() {
            return Ok(vec![(state.clip.as_ref().map(|name| self.model.clip(name)).transpose()?, Vec2::ZERO, 0.0)]);
        }
        ensure(state.clip.is_none(), "it has either a clip or a blend of clips")?;
        ensure(
            state.x.is_some() && (1..=64).contains(&state.clips.len()),
            "a blend needs a parameter x, and from 1 to 64 clips",
        )?;
        let clips = state.clips.iter().map(|placed| Ok(self.model.clip(&placed.clip)?)).collect::<Result<Vec<_>>>()?;
        let phases = if state.looping { gait::phases(self.model, &self.reach, &clips) } else { vec![0.0; clips.len()] };
        let mut all: Vec<(Option<ClipId>, Vec2, f32)> = Vec::new();
        for ((placed, clip), phase) in state.clips.iter().zip(clips).zip(phases) {
            let at =
                Vec2::new(in_range("x", placed.x, -LARGEST, LARGEST)?, in_range("y", placed.y, -LARGEST, LARGEST)?);
            ensure(state.y.is_some() || at.y == 0.0, "a clip has a y, but the blend has no parameter y")?;
            ensure(all.iter().all(|(_, other, _)| other.distance(at) > 1e-6), format_args!("two clips are at {at}"))?;
            ensure(state.looping || placed.phase.is_none(), "only a looping blend's clips have a phase")?;
            // A reversed state counts its phases from the other end.
            let phase = in_range("phase", placed.phase.unwrap_or(phase), 0.0, 1.0)? * state.speed.signum();
            all.push((Some(clip), at, phase.rem_euclid(1.0)));
        }
        Ok(all)
    }

    fn node(&mut self, state: &State, clip: Option<ClipId>, offset: u32) -> GraphNode {
        let (first_marker, first_path) = (self.tables.markers.len(), self.tables.floats.len() as u32);
        let Some(clip) = clip else {
            return GraphNode {
                clip: if self.tables.layers.is_empty() { 0 } else { NONE },
                duration_s: 1.0,
                ..GraphNode::default()
            };
        };
        let (duration_s, first_name) =
            (self.model.clips()[clip.index()].duration_s(), self.tables.names.len() - self.desc.markers.len());
        for (name, marker) in (first_name as u32..).zip(&self.desc.markers) {
            let share = (marker.time_s / duration_s.max(1e-9)).min(1.0);
            // A clip that plays once stops at the largest phase, so a marker at its end lies just before that.
            let phase =
                fixed(if state.speed < 0.0 { 1.0 - share } else { share }).min(u32::MAX - 1).wrapping_sub(offset);
            self.tables
                .markers
                .extend((marker.clip == self.model.clips()[clip.index()].name).then_some(GraphMarker { phase, name }));
        }
        self.tables.markers[first_marker..].sort_by_key(|marker| marker.phase);
        let path = if self.desc.root_motion { self.model.root_path(clip) } else { &[] };
        self.tables.floats.extend(path.iter().flat_map(|sum| sum.to_array()));
        GraphNode {
            clip: clip.index() as u32 + 1,
            duration_s,
            stride: if state.pace.is_some() { gait::stride(self.model, &self.reach, clip) } else { 0.0 },
            offset,
            first_marker: first_marker as u32,
            marker_count: (self.tables.markers.len() - first_marker) as u32,
            first_path,
            path_count: path.len() as u32,
            ..GraphNode::default()
        }
    }

    /// A node is the strongest until about half its weight is gone, so that is how far each is tried towards the others.
    fn measure_spread(&mut self, cell: &GraphCell) {
        const PHASES: u32 = 16;
        let corners = [cell.a, cell.b, cell.c].map(|node| node as usize);
        for (from, to) in
            corners.into_iter().flat_map(|from| corners.map(|to| (from, to))).filter(|(from, to)| from != to)
        {
            let pose = |step: u32, share: f32| {
                let sample = |node: usize, weight| {
                    let GraphNode { clip, offset, .. } = self.tables.nodes[node];
                    Sample {
                        clip,
                        reference: NONE,
                        phase: (step * (u32::MAX / PHASES)).wrapping_add(offset) as f32 / u32::MAX as f32,
                        weight,
                    }
                };
                Pose::new(
                    self.model,
                    blend::blend(self.model, &[blend::Layer::base(vec![sample(from, 1.0 - share), sample(to, share)])]),
                )
            };
            let spread = (0..PHASES)
                .map(|step| 2.0 * self.reach.distance(&pose(step, 0.0), &pose(step, 0.5)))
                .fold(0.0, f32::max);
            self.tables.nodes[from].spread = self.tables.nodes[from].spread.max(spread);
        }
    }
}
