//! Runs a graph for one character. This is the CPU reference of `simulate/actors/tick.comp` and `common/graph.glsl`.

use glam::{Vec2, Vec3};
use throng_shaders::layout::*;

use super::Graph;
use super::tables::Tables;
use crate::animation::blend::{Layer, Sample};
use crate::animation::curve::fade_weight;

pub(crate) struct Machine<'a> {
    graph: &'a Tables,
    /// For each layer, the states that are playing or fading out, starting with the newest.
    pub tracks: Vec<Vec<GraphTrack>>,
    values: Vec<GraphValue>,
    /// The name of each event so far.
    pub events: Vec<&'a str>,
    pub seed: u32,
    /// The length of its legs, as a multiple of its model's.
    pub legs: f32,
}

/// Converts a fixed-point phase to a fraction from 0 to 1.
fn unit(phase: u32) -> f32 {
    if phase == u32::MAX { 1.0 } else { (phase >> 8) as f32 / 16_777_216.0 }
}

fn clip_phase(state: &GraphState, node: &GraphNode, phase: u32) -> u32 {
    if state.flags & STATE_REVERSED != 0 { !phase.wrapping_add(node.offset) } else { phase.wrapping_add(node.offset) }
}

impl<'a> Machine<'a> {
    pub fn new(Graph(graph): &'a Graph, phase: f32) -> Self {
        let tracks = graph.first_tracks(phase).map(|track| vec![track]).collect();
        Self { graph, tracks, values: graph.first_values().collect(), events: Vec::new(), seed: 0, legs: 1.0 }
    }

    pub fn set(&mut self, name: &str, value: f32) {
        self.values[self.graph.inputs.iter().position(|input| input.name == name).unwrap()].input_value = value;
    }

    #[cfg(test)]
    pub fn state(&self, layer: usize) -> &str {
        &self.graph.names[self.entry(self.tracks[layer][0]).to as usize]
    }

    /// The transition that started a track. The low half of `entry` is its index, and the high half counts ticks since.
    fn entry(&self, track: GraphTrack) -> &'a GraphTransition {
        &self.graph.transitions[track.entry as usize & 0xffff]
    }

    fn state_of(&self, track: GraphTrack) -> &'a GraphState {
        self.graph.rows_until_chosen(self.entry(track).to, self.seed).last().expect("a state has a row")
    }

    fn value(&self, parameter: u32, moment: f32) -> Option<f32> {
        self.values.get(parameter as usize).map(|stored| stored.previous * (1.0 - moment) + stored.value * moment)
    }

    /// The nodes of a state's blend space, with the weights that come nearest to its parameters.
    fn mix(&self, state: &GraphState, moment: f32) -> Vec<(&'a GraphNode, f32)> {
        let point = Vec2::from_array(
            [state.x_parameter, state.y_parameter].map(|axis| self.value(axis, moment).unwrap_or(0.0)),
        );
        let mut candidates = Vec::new();
        for cell in &self.graph.cells[state.first_cell as usize..][..state.cell_count as usize] {
            let [a, b, c] = [cell.a, cell.b, cell.c].map(|node| &self.graph.nodes[node as usize]);
            let weights = glam::Mat3::from_cols(a.at.extend(1.0), b.at.extend(1.0), c.at.extend(1.0)).inverse()
                * point.extend(1.0);
            if cell.b != cell.c && weights.min_element() > 0.0 {
                return vec![(a, weights.x), (b, weights.y), (c, weights.z)];
            }
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().take(if cell.b == cell.c { 1 } else { 3 }) {
                let t = ((point - from.at).dot(to.at - from.at) / from.at.distance_squared(to.at).max(1e-30))
                    .clamp(0.0, 1.0);
                candidates.push((from.at.lerp(to.at, t).distance(point), vec![(from, 1.0 - t), (to, t)]));
            }
        }
        candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
    }

    /// Each track of a layer, with its weight in the cross-fade.
    fn shares(&self, layer: usize, moment: f32) -> Vec<(GraphTrack, f32)> {
        let tracks = &self.tracks[layer];
        let mut left = 1.0;
        let share = |(index, &track): (usize, &GraphTrack)| {
            let entry = self.entry(track);
            let elapsed = (track.entry >> 16) as f32 - (1.0 - moment);
            let is_oldest = index + 1 == tracks.len();
            let share = left * if is_oldest { 1.0 } else { fade_weight(entry.easing, elapsed, entry.fade_ticks) };
            left -= share;
            (track, share)
        };
        tracks.iter().enumerate().map(share).collect()
    }

    fn conditions(&self, transition: &GraphTransition) -> &'a [GraphCondition] {
        &self.graph.conditions[transition.first_condition as usize..][..transition.condition_count as usize]
    }

    fn allows(&self, transition: &GraphTransition, track: GraphTrack) -> bool {
        let passed = match self.state_of(track).flags & STATE_LOOPS {
            0 => track.phase >= transition.exit_phase,
            _ => track.phase.wrapping_sub(transition.exit_phase) < track.step,
        };
        let holds =
            |test: &GraphCondition| (test.low..=test.high).contains(&self.values[test.parameter as usize].value);
        (passed || transition.flags & TRANSITION_HAS_EXIT == 0) && self.conditions(transition).iter().all(holds)
    }

    fn change_state(&mut self, layer: usize) {
        let fading = self.tracks[layer]
            .iter()
            .take_while(|track| ((track.entry >> 16) as f32) < self.entry(**track).fade_ticks)
            .count();
        self.tracks[layer].truncate(fading + 1);
        let (track, count) = (self.tracks[layer][0], self.tracks[layer].len());
        if count == MAX_TRACKS as usize || (count > 1 && self.entry(track).flags & TRANSITION_FINISHES != 0) {
            return;
        }
        let (state, graph) = (self.state_of(track), self.graph);
        let mut leaving = state.first_transition..state.first_transition + state.transition_count;
        let Some(entry) = leaving.find(|&index| self.allows(&graph.transitions[index as usize], track)) else { return };
        let transition = &graph.transitions[entry as usize];
        for parameter in self.conditions(transition).iter().map(|condition| condition.parameter as usize) {
            if graph.parameters[parameter].kind == PARAMETER_TRIGGER {
                self.values[parameter].input_value = 0.0;
            }
        }
        let phase = if transition.flags & TRANSITION_KEEPS_PHASE != 0 { track.phase } else { 0 };
        self.tracks[layer].insert(0, GraphTrack { entry, phase, step: 0 });
        if graph.flags & GRAPH_REPORTS_STATES != 0 {
            self.events.push(&graph.names[transition.to as usize]);
        }
    }

    fn advanced(&self, track: GraphTrack) -> GraphTrack {
        let state = self.state_of(track);
        let cycle: Vec2 =
            self.mix(state, 1.0).iter().map(|(node, weight)| Vec2::new(node.duration_s, node.stride) * weight).sum();
        let pace = self.value(state.pace_parameter, 1.0).filter(|_| cycle.y > 0.0);
        let rate = pace.map_or(1.0 / cycle.x.max(1e-9), |speed| speed.abs() / (cycle.y * self.legs));
        let rate = rate * state.speed * self.value(state.speed_parameter, 1.0).unwrap_or(1.0).max(0.0);
        let step = ((rate * STEP_MARGIN / TICKS_PER_S as f32).min(0.5) * 4_294_967_296.0) as u32;
        let step = if state.flags & STATE_LOOPS != 0 { step } else { step.min(!track.phase) };
        GraphTrack {
            entry: track.entry.checked_add(1 << 16).unwrap_or(track.entry),
            phase: track.phase.wrapping_add(step),
            step,
        }
    }

    fn report_markers(&mut self, track: GraphTrack) {
        let mix = self.mix(self.state_of(track), 1.0);
        let (node, _) = mix.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let from = track.phase.wrapping_sub(track.step);
        let markers = self.graph.markers[node.first_marker as usize..][..node.marker_count as usize].iter();
        let mut passed: Vec<_> = markers
            .map(|marker| (marker.phase.wrapping_sub(from), marker.name))
            .filter(|(after, _)| *after < track.step)
            .collect();
        passed.sort_by_key(|(after, _)| *after);
        self.events.extend(passed.into_iter().map(|(_, name)| &*self.graph.names[name as usize]));
    }

    fn root_motion(&self, node: &GraphNode, track: GraphTrack) -> Vec3 {
        let state = self.state_of(track);
        let path = &self.graph.floats[node.first_path as usize..][..3 * node.path_count as usize];
        let at = |phase: u32| {
            let along = unit(phase) * (node.path_count - 1) as f32;
            let before = (along as usize).min(node.path_count as usize - 2);
            Vec3::from_slice(&path[3 * before..]).lerp(Vec3::from_slice(&path[3 * before + 3..]), along - before as f32)
        };
        let [from, to] =
            [track.phase.wrapping_sub(track.step), track.phase].map(|phase| clip_phase(state, node, phase));
        let laps = if state.flags & STATE_REVERSED != 0 { -f32::from(to > from) } else { f32::from(to < from) };
        if path.is_empty() { Vec3::ZERO } else { at(to) - at(from) + at(u32::MAX) * laps }
    }

    /// Advances by one tick, and returns the root motion: to the left, ahead, and the turn.
    pub fn tick(&mut self) -> Vec3 {
        for (stored, parameter) in self.values.iter_mut().zip(&self.graph.parameters) {
            let wanted = stored.input_value;
            let gap = (stored.value - wanted) * (1.0 - parameter.follow);
            stored.previous = stored.value;
            stored.value = if gap.abs() <= 1e-5 * wanted.abs().max(1.0) { wanted } else { wanted + gap };
        }
        for layer in 0..self.tracks.len() {
            self.change_state(layer);
            self.tracks[layer] = self.tracks[layer].iter().map(|&track| self.advanced(track)).collect();
            self.report_markers(self.tracks[layer][0]);
        }
        let of_track = |(track, share): (GraphTrack, f32)| -> Vec3 {
            self.mix(self.state_of(track), 1.0)
                .iter()
                .map(|(node, weight)| self.root_motion(node, track) * (share * weight))
                .sum()
        };
        self.shares(0, 1.0).into_iter().map(of_track).sum::<Vec3>() * Vec3::new(self.legs, self.legs, 1.0)
    }

    /// The layers to blend at `moment`, which runs from 0 at the previous tick to 1 at the latest.
    pub fn layers(&self, moment: f32) -> Vec<Layer<'a>> {
        let samples = |(track, share): (GraphTrack, f32)| {
            let state = self.state_of(track);
            let phase = track.phase.wrapping_sub((track.step as f32 * (1.0 - moment)) as u32);
            self.mix(state, moment).into_iter().map(move |(node, weight)| {
                let phase = unit(clip_phase(state, node, phase));
                Sample { clip: node.clip, reference: node.reference_clip, phase, weight: share * weight }
            })
        };
        let layer = |(index, layer): (usize, &GraphLayer)| Layer {
            samples: self.shares(index, moment).into_iter().flat_map(samples).collect(),
            mask: self.graph.floats.get(layer.mask as usize..),
            weight: layer.weight * self.value(layer.weight_parameter, moment).unwrap_or(1.0).clamp(0.0, 1.0),
            additive: layer.additive != 0,
        };
        self.graph.layers.iter().enumerate().map(layer).collect()
    }
}
