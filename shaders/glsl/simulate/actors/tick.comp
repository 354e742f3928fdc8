#version 460
// One invocation advances one actor's graph by a tick, moves it by its root motion, and reports its events.
// CPU reference: animation/graph/machine.rs.

#define GRAPH_STATES

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/graph.glsl"
#include "common/outfit.glsl"

layout(push_constant) uniform Push { uint tick; };
layout(binding = AUTO) buffer Agents { Agent agents[]; };
layout(binding = AUTO) readonly buffer Walkers { Walker walkers[]; };
// The count may pass the capacity of `events`. The host reports the excess as lost.
layout(binding = AUTO) buffer EventCount { uint event_count; };
layout(binding = AUTO) writeonly buffer Events { EventRecord events[]; };

Actor actor;
uint mode = 0u;
// The length of its legs, by which its strides and its root motion grow.
float legs = 1.0;

bool is_walker() {
    return mode > MOVE_BY_ROOT && actor_params.mesh.polygon_count != 0u;
}

void report(uint layer, uint what) {
    uint slot = atomicAdd(event_count, 1u);
    if (slot >= actor_params.event_capacity) return;
    uvec2 enemy = is_walker() && mode == MOVE_IN_GROUP ? walkers[actor.agent - 1u].enemy_handle : uvec2(0u);
    events[slot] = EventRecord(actor.handle, enemy, tick, graph.first_name + what | layer << EVENT_LAYER_SHIFT);
}

// What the walker of agent `m` senses, for a parameter of this kind.
float sensed(uint kind, uint m) {
    if (kind == PARAMETER_DENSITY) return walkers[m].density;
    uint flags = walkers[m].flags;
    bool has_arrived = (flags & (WALKER_AT_GOAL | WALKER_QUEUED)) != 0u;
    if (kind == PARAMETER_ARRIVED) return float(has_arrived);
    if (kind == PARAMETER_BLOCKED) return float((walkers[m].blocked_s > BLOCKED_AFTER_S && !has_arrived) || (flags & WALKER_STRANDED) != 0u);
    bool sees_enemy = mode == MOVE_IN_GROUP && walkers[m].enemy_handle != uvec2(0u);
    vec3 offset = walkers[m].enemy_offset;
    if (kind == PARAMETER_ENEMY_DISTANCE) return sees_enemy ? length(offset) : NO_ENEMY_M;
    return sees_enemy && offset.xz != vec2(0.0) ? atan(cross2(offset.xz, agents[m].heading), dot(offset.xz, agents[m].heading)) : 0.0;
}

// Moves each parameter's smoothed value towards its input.
void follow_inputs() {
    for (uint p = 0u; p < graph.parameter_count; p++) {
        GraphParameter parameter = ROW(GraphParameter, graph.parameters, p);
        GraphValue stored = graph_values[first_value + p];
        float wanted = stored.input_value;
        if (parameter.kind > PARAMETER_TURN) {
            if (is_walker()) wanted = sensed(parameter.kind, actor.agent - 1u);
        } else if (parameter.kind >= PARAMETER_SPEED && mode > MOVE_BY_ROOT) {
            uint m = actor.agent - 1u;
            wanted = parameter.kind == PARAMETER_SPEED ? agents[m].speed_m_s / agents[m].scale : agents[m].turn_rad_s;
        }
        float gap = (stored.value - wanted) * (1.0 - parameter.follow);
        graph_values[first_value + p].value = abs(gap) <= 1e-5 * max(abs(wanted), 1.0) ? wanted : wanted + gap;
        graph_values[first_value + p].previous = stored.value;
    }
}

bool is_fading(GraphTrack track) {
    return float(track.entry >> 16) < entry_of(track).fade_ticks;
}

bool allows(GraphTransition transition, GraphTrack track, GraphState state) {
    bool allowed = true;
    if ((transition.flags & TRANSITION_HAS_EXIT) != 0u) {
        bool loops = (state.flags & STATE_LOOPS) != 0u;
        allowed = loops ? track.phase - transition.exit_phase < track.step : track.phase >= transition.exit_phase;
    }
    for (uint c = 0u; c < transition.condition_count && allowed; c++) {
        GraphCondition condition = ROW(GraphCondition, graph.conditions, transition.first_condition + c);
        float value = parameter_or(condition.parameter, 0.0);
        allowed = value >= condition.low && value <= condition.high;
    }
    return allowed;
}

// A trigger's value stands for the rest of the tick, so every layer sees it.
void use_triggers(GraphTransition transition) {
    for (uint c = 0u; c < transition.condition_count; c++) {
        uint parameter = ROW(GraphCondition, graph.conditions, transition.first_condition + c).parameter;
        bool fired = ROW(GraphParameter, graph.parameters, parameter).kind == PARAMETER_TRIGGER;
        if (fired) graph_values[first_value + parameter].input_value = 0.0;
    }
}

// Forgets the states that have faded out, and takes the first transition that is allowed. Returns the count of tracks.
uint change_state(uint layer) {
    uint count = 1u;
    uint before = track_count(layer);
    while (count < before && is_fading(track_of(layer, count - 1u))) count++;
    GraphTrack track = track_of(layer, 0u);
    GraphState state = state_of(track);
    bool waits = count == MAX_TRACKS || (count > 1u && (entry_of(track).flags & TRANSITION_FINISHES) != 0u);
    uint index = state.first_transition;
    uint end = index + (waits ? 0u : state.transition_count);
    while (index < end && !allows(ROW(GraphTransition, graph.transitions, index), track, state)) index++;
    if (index < end) {
        GraphTransition transition = ROW(GraphTransition, graph.transitions, index);
        use_triggers(transition);
        for (uint t = count; t > 0u; t--) layer_states[machine + layer].tracks[t] = track_of(layer, t - 1u);
        uint phase = (transition.flags & TRANSITION_KEEPS_PHASE) != 0u ? track.phase : 0u;
        layer_states[machine + layer].tracks[0] = GraphTrack(index, phase, track.step);
        count++;
        if ((graph.flags & GRAPH_REPORTS_STATES) != 0u) report(layer, transition.to);
    }
    if (count != before) layer_states[machine + layer].track_count = count;
    return count;
}

// How far a state's phase advances in this tick, as a 32-bit fraction of its cycle.
uint step_of(GraphState state, NodeBlend blend, uint phase) {
    vec2 cycle = vec2(0.0);
    for (int i = 0; i < 3; i++) {
        if (blend.weights[i] > 0.0) {
            cycle += blend.weights[i] * vec2(node_of(blend.nodes[i]).duration_s, node_of(blend.nodes[i]).stride);
        }
    }
    bool paced = state.pace_parameter != NONE && cycle.y > 0.0;
    float rate = paced ? abs(parameter_or(state.pace_parameter, 0.0)) / (cycle.y * legs) : 1.0 / max(cycle.x, 1e-9);
    rate *= state.speed * max(parameter_or(state.speed_parameter, 1.0), 0.0);
    uint step = uint(min(rate * (TICK_S * STEP_MARGIN), 0.5) * 4294967296.0);
    return (state.flags & STATE_LOOPS) != 0u ? step : min(step, ~phase);
}

vec3 path_at(GraphNode node, uint phase) {
    float along = unit_phase(phase) * float(node.path_count - 1u);
    uint before = min(uint(along), node.path_count - 2u);
    uint at = graph.floats + node.first_path + 3u * before;
    vec3 from = vec3(arena_float(at), arena_float(at + 1u), arena_float(at + 2u));
    return mix(from, vec3(arena_float(at + 3u), arena_float(at + 4u), arena_float(at + 5u)), along - float(before));
}

// A node's root motion over one step of its phase: the distance to the left, the distance ahead, and the turn.
vec3 root_motion(GraphState state, GraphNode node, uint phase, uint step) {
    if (node.path_count == 0u) return vec3(0.0);
    uint from = clip_phase(state, node, phase);
    uint to = clip_phase(state, node, phase + step);
    float laps = (state.flags & STATE_REVERSED) != 0u ? -float(to > from) : float(to < from);
    return path_at(node, to) - path_at(node, from) + laps * path_at(node, ~0u);
}

void report_markers(uint layer, GraphNode node, uint phase, uint step) {
    // They are in order of phase, so those after a wrap go in a second round.
    for (uint round = 0u; round <= uint(phase + step < phase); round++) {
        for (uint m = 0u; m < node.marker_count; m++) {
            GraphMarker marker = ROW(GraphMarker, graph.markers, node.first_marker + m);
            if (marker.phase - phase < step && uint(marker.phase < phase) == round) {
                report(layer, marker.name + EVENT_MARKER);
            }
        }
    }
}

// Advances the phase of each of a layer's tracks, and reports markers. Returns the root motion if `moves` is true.
vec3 advance(uint layer, uint count, bool moves) {
    vec3 motion = vec3(0.0);
    float left = 1.0;
    for (uint t = 0u; t < count; t++) {
        GraphTrack track = track_of(layer, t);
        GraphState state = state_of(track);
        NodeBlend blend = node_blend_of(state);
        uint step = step_of(state, blend, track.phase);
        if (track.entry < 0xffff0000u) track.entry += 0x10000u;
        layer_states[machine + layer].tracks[t] = GraphTrack(track.entry, track.phase + step, step);
        if (t == 0u) report_markers(layer, node_of(strongest_of(blend)), track.phase, step);
        if (!moves) continue;
        float share = take_share(left, track, t + 1u == count);
        for (int i = 0; i < 3; i++) {
            if (blend.weights[i] > 0.0) {
                motion += share * blend.weights[i] * root_motion(state, node_of(blend.nodes[i]), track.phase, step);
            }
        }
    }
    return motion;
}

void move_by(uint m, vec3 motion) {
    vec2 ahead = turned(agents[m].heading, 0.5 * motion.z);
    vec2 place = agents[m].position.xz;
    add_compensated(
        place, agents[m].remainder, (vec2(ahead.y, -ahead.x) * motion.x + ahead * motion.y) * agents[m].scale);
    bool is_on_level = actor_params.mesh.polygon_count != 0u && walkers[m].polygon != NONE;
    float height = is_on_level || actor_params.terrain_size.x == 0u ? agents[m].position.y : terrain_at(place).x;
    agents[m].position = vec3(place.x, height, place.y);
    agents[m].heading = turned(ahead, 0.5 * motion.z);
    agents[m].turn_rad_s = motion.z / TICK_S;
}

void run(uint header) {
    open_graph(header, actor.machine, 1.0);
    if (actor.agent != 0u) mode = agents[actor.agent - 1u].mode;
    if (actor_params.has_builds != 0u) legs = stride_of(slot_of(actor));
    follow_inputs();
    for (uint layer = 0u; layer < graph.layer_count; layer++) {
        bool moves = layer == 0u && mode == MOVE_BY_ROOT && (graph.flags & GRAPH_ROOT_MOTION) != 0u;
        vec3 motion = advance(layer, change_state(layer), moves);
        if (moves) move_by(actor.agent - 1u, motion * vec3(legs, legs, 1.0));
    }
}

void main() {
    if (invocation_index() >= actor_params.actor_count) return;
    actor = actors[invocation_index()];
    if (actor.graph != 0u) FOR_EACH_DISTINCT(header, actor.graph, run(header));
}
