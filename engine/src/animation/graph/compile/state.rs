//! Checks one state, and measures its clips.

use glam::Vec2;
use throng_shaders::layout::*;

use super::{Compiler, LARGEST, flag};
use crate::animation::blend::{self, Sample};
use crate::animation::graph::error::{At, Result, ensure, in_range};
use crate::animation::graph::state::BlendClip;
use crate::animation::graph::tables::fixed;
use crate::animation::graph::{GraphDefect, Layer, State, blend_space};
use crate::animation::{Pose, gait};
use crate::model::ClipId;

const MAX_ALTERNATIVES: usize = 32;

/// A checked clip of a state.
#[derive(Clone, Copy)]
struct StateClip {
    /// `None` in an empty state.
    clip: Option<ClipId>,
    /// Its position in the blend space.
    at: Vec2,
    first_phase: f32,
}

/// Checks a clip's position in its blend space, which must not be one that is `taken`.
fn place_in_blend(state: &State, placed: &BlendClip, mut taken: impl Iterator<Item = Vec2>) -> Result<Vec2> {
    let at = Vec2::new(in_range("x", placed.x, -LARGEST, LARGEST)?, in_range("y", placed.y, -LARGEST, LARGEST)?);
    ensure(state.y.is_some() || at.y == 0.0, GraphDefect::UnusedY).at("y")?;
    ensure(taken.all(|other| other.distance(at) > 1e-6), GraphDefect::CoincidentClips(at)).at("x")?;
    ensure(state.looping || placed.phase.is_none(), GraphDefect::PhaseWithoutLoop).at("phase")?;
    Ok(at)
}

fn weight_of(state: &State) -> Result<f64> {
    in_range("weight", state.weight, 0.001, LARGEST).map(f64::from)
}

impl Compiler<'_> {
    pub(super) fn add_state(&mut self, layer: &Layer, state: &State, leaving: Vec<GraphTransition>) -> Result<()> {
        ensure(state.alternatives.len() <= MAX_ALTERNATIVES, GraphDefect::TooManyAlternatives)
            .at_item("alternatives", MAX_ALTERNATIVES)?;
        let mut rows = vec![(self.row_of(layer, state, leaving.len())?, weight_of(state)?)];
        for (index, alternative) in state.alternatives.iter().enumerate() {
            let played = alternative.applied_to(state);
            let row = self.row_of(layer, &played, leaving.len()).and_then(|row| Ok((row, weight_of(&played)?)));
            rows.push(
                row.map_err(|error| error.within(&format!("alternative {}", index + 1)))
                    .at_item("alternatives", index)?,
            );
        }
        self.add_rows(rows);
        self.tables.transitions.extend(leaving);
        ensure(self.tables.transitions.len() < 1 << 16, GraphDefect::TooManyTransitions)
    }

    /// Links a state's row to those of its alternatives. Each comes with its weight.
    fn add_rows(&mut self, rows: Vec<(GraphState, f64)>) {
        let first_alternative = self.tables.named_states + self.alternatives.len();
        let total: f64 = rows.iter().map(|(_, weight)| weight).sum();
        let mut so_far = 0.0;
        for (index, (row, weight)) in rows.into_iter().enumerate() {
            so_far += weight;
            // The last sum is the total exactly, and its threshold is the largest.
            let threshold = (so_far / total * f64::from(u32::MAX)) as u32;
            let list = if index == 0 { &mut self.tables.states } else { &mut self.alternatives };
            list.push(GraphState { alternative: (first_alternative + index) as u32, threshold, ..row });
        }
    }

    /// Adds a state's nodes and cells, and returns its row. Its transitions will be the next to be added.
    fn row_of(&mut self, layer: &Layer, state: &State, transition_count: usize) -> Result<GraphState> {
        let first_node = self.tables.nodes.len();
        let first_cell = self.tables.cells.len() as u32;
        let placed = self.placed_clips(state)?;
        let reference = layer.reference.as_ref().map(|name| self.model.clip(name)).transpose()?;
        for &StateClip { clip, at, first_phase } in &placed {
            let node = self.node(state, clip, fixed(first_phase));
            let reference_clip =
                if layer.additive { reference.map_or(node.clip, |clip| clip.index() as u32 + 1) } else { NONE };
            self.tables.nodes.push(GraphNode { at, reference_clip, ..node });
        }
        ensure([0, placed.len()].contains(&state.ground_speeds.len()), GraphDefect::GroundSpeedCount)
            .at("ground_speeds")?;
        for (node, &speed) in self.tables.nodes[first_node..].iter_mut().zip(&state.ground_speeds) {
            node.stride = in_range("ground_speeds", speed, 0.0, LARGEST)? * node.duration_s;
        }
        let has_stride = self.tables.nodes[first_node..].iter().any(|node| node.stride > 0.0);
        ensure(has_stride || state.pace.is_none(), GraphDefect::NoStride).at("pace")?;
        let points: Vec<_> = placed.iter().map(|clip| clip.at).collect();
        let cells = blend_space::cells(&points, first_node as u32);
        cells.iter().for_each(|cell| self.measure_spread(cell));

        let row = GraphState {
            first_cell,
            cell_count: cells.len() as u32,
            x_parameter: self.parameter(&state.x).at("x")?,
            y_parameter: self.parameter(&state.y).at("y")?,
            first_transition: self.tables.transitions.len() as u32,
            transition_count: transition_count as u32,
            flags: flag(state.looping, STATE_LOOPS) | flag(state.speed < 0.0, STATE_REVERSED),
            speed: in_range("speed", state.speed, -1000.0, 1000.0)?.abs(),
            speed_parameter: self.parameter(&state.speed_parameter).at("speed_parameter")?,
            pace_parameter: self.parameter(&state.pace).at("pace")?,
            ..GraphState::default()
        };
        self.tables.cells.extend(cells);
        Ok(row)
    }

    fn placed_clips(&self, state: &State) -> Result<Vec<StateClip>> {
        if state.clips.is_empty() && state.x.is_none() && state.y.is_none() {
            let clip = state.clip.as_ref().map(|name| self.model.clip(name)).transpose().at("clip")?;
            return Ok(vec![StateClip { clip, at: Vec2::ZERO, first_phase: 0.0 }]);
        }
        ensure(state.clip.is_none(), GraphDefect::ClipAndBlend).at("clip")?;
        ensure(state.x.is_some() && (1..=64).contains(&state.clips.len()), GraphDefect::IncompleteBlend).at("clips")?;
        let find =
            |(index, placed): (usize, &BlendClip)| self.model.clip(&placed.clip).at("clip").at_item("clips", index);
        let clips = state.clips.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?;
        let phases = if state.looping { gait::phases(self.model, &self.reach, &clips) } else { vec![0.0; clips.len()] };
        let mut all: Vec<StateClip> = Vec::new();
        for ((placed, clip), phase) in state.clips.iter().zip(clips).zip(phases) {
            let taken = all.iter().map(|earlier| earlier.at);
            let at = place_in_blend(state, placed, taken).at_item("clips", all.len())?;
            let phase = in_range("phase", placed.phase.unwrap_or(phase), 0.0, 1.0).at_item("clips", all.len())?;
            // A reversed state counts its phases from the other end.
            let phase = phase * state.speed.signum();
            all.push(StateClip { clip: Some(clip), at, first_phase: phase.rem_euclid(1.0) });
        }
        Ok(all)
    }

    fn node(&mut self, state: &State, clip: Option<ClipId>, offset: u32) -> GraphNode {
        let first_marker = self.tables.markers.len();
        let first_path = self.tables.floats.len() as u32;
        let Some(clip) = clip else {
            return GraphNode {
                clip: if self.tables.layers.is_empty() { 0 } else { NONE },
                duration_s: 1.0,
                ..GraphNode::default()
            };
        };
        let duration_s = self.model.clips()[clip.index()].duration_s();
        let first_name = self.tables.names.len() - self.desc.markers.len();
        for (name, marker) in (first_name as u32..).zip(&self.desc.markers) {
            let share = (marker.time_s / duration_s.max(1e-9)).min(1.0);
            // A clip that plays once stops at the largest phase, so a marker at its end lies just before that.
            let phase =
                fixed(if state.speed < 0.0 { 1.0 - share } else { share }).min(u32::MAX - 1).wrapping_sub(offset);
            if marker.clip == self.model.clips()[clip.index()].name {
                self.tables.markers.push(GraphMarker { phase, name });
            }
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

    /// Measures how far blending towards the cell's other corners moves each node's skin. A node is the strongest until
    /// about half its weight is gone, so the blend is tried that far.
    fn measure_spread(&mut self, cell: &GraphCell) {
        const PHASES: u32 = 16;
        let corners = [cell.a, cell.b, cell.c].map(|node| node as usize);
        let pairs = corners.into_iter().flat_map(|from| corners.map(|to| (from, to)));
        for (from, to) in pairs.filter(|(from, to)| from != to) {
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
                let layer = blend::Layer::base(vec![sample(from, 1.0 - share), sample(to, share)]);
                Pose::new(self.model, blend::blend(self.model, &[layer]))
            };
            let spread = (0..PHASES)
                .map(|step| 2.0 * self.reach.distance(&pose(step, 0.0), &pose(step, 0.5)))
                .fold(0.0, f32::max);
            self.tables.nodes[from].spread = self.tables.nodes[from].spread.max(spread);
        }
    }
}
