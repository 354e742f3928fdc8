// Reads one character's state in its animation graph, whose tables are in the arena. Call `open_graph` first. A kernel
// that writes states defines `GRAPH_STATES` as nothing before it includes this file. CPU reference:
// animation/graph/machine.rs.
#ifndef GRAPH_GLSL
#define GRAPH_GLSL

#include "common/actors.glsl"
#include "common/easing.glsl"
#include "common/playback.glsl"
#include "common/random.glsl"

#ifndef GRAPH_STATES
#define GRAPH_STATES readonly
#endif

layout(binding = AUTO) GRAPH_STATES buffer GraphLayerStates { GraphLayerState layer_states[]; };
layout(binding = AUTO) GRAPH_STATES buffer GraphValues { GraphValue graph_values[]; };

GraphHeader graph;
// The character's first entries in `layer_states` and `graph_values`.
uint machine;
uint first_value;
// Values are interpolated between the last two ticks: 0 reads the earlier tick, and 1 the later one.
float read_fraction;

void open_graph(uint header, uint state_machine, float tick_fraction) {
    graph = READ_GraphHeader(header);
    machine = state_machine;
    first_value = layer_states[machine].first_value;
    read_fraction = tick_fraction;
}

float parameter_or(uint parameter, float otherwise) {
    if (parameter == NONE) return otherwise;
    GraphValue stored = graph_values[first_value + parameter];
    return read_fraction == 1.0 ? stored.value : mix(stored.previous, stored.value, read_fraction);
}

float weight_of(GraphLayer layer) {
    return layer.weight * clamp(parameter_or(layer.weight_parameter, 1.0), 0.0, 1.0);
}

uint track_count(uint layer) {
    return layer_states[machine + layer].track_count;
}

// Track 0 is the current state, and the others are fading out.
GraphTrack track_of(uint layer, uint index) {
    return layer_states[machine + layer].tracks[index];
}

// The transition by which the track's state was entered.
GraphTransition entry_of(GraphTrack track) {
    return ROW(GraphTransition, graph.transitions, track.entry & 0xffffu);
}

// The state that the track plays, or the alternative to it that the character's seed chooses.
GraphState state_of(GraphTrack track) {
    uint entered = entry_of(track).to;
    uint state = entered;
    while (ROW(GraphState, graph.states, state).threshold != ~0u) {
        uint choice = hash(hash(layer_states[machine].seed) ^ spread_evenly(entered + 1u));
        if (choice <= ROW(GraphState, graph.states, state).threshold) break;
        state = ROW(GraphState, graph.states, state).alternative;
    }
    return ROW(GraphState, graph.states, state);
}

GraphNode node_of(uint index) {
    return ROW(GraphNode, graph.nodes, index);
}

// Returns a track's blend weight, and takes it from `left`, the weight that the newer tracks have left. The oldest
// track takes all that remains.
float take_share(inout float left, GraphTrack track, bool oldest) {
    float share = left;
    if (!oldest) {
        GraphTransition entry = entry_of(track);
        share *= fade_weight(entry.easing, float(track.entry >> 16) - (1.0 - read_fraction), entry.fade_ticks);
    }
    left -= share;
    return share;
}

uint clip_phase(GraphState state, GraphNode node, uint phase) {
    return (state.flags & STATE_REVERSED) != 0u ? ~(phase + node.offset) : phase + node.offset;
}

uint phase_of(GraphTrack track) {
    return track.phase - min(uint(float(track.step) * (1.0 - read_fraction)), track.step);
}

// Up to three nodes of a blend space, with their barycentric weights.
struct NodeBlend {
    uvec3 nodes;
    vec3 weights;
};

// Finds the point nearest to the origin on the segment from `a` to `b`, and makes it `best` if it is the nearest so
// far.
void try_line(inout NodeBlend best, inout float nearest, uvec2 nodes, vec2 a, vec2 b) {
    float t = clamp(dot(a, a - b) / max(dot(a - b, a - b), 1e-30), 0.0, 1.0);
    vec2 point = mix(a, b, t);
    if (dot(point, point) >= nearest) return;
    nearest = dot(point, point);
    best = NodeBlend(nodes.xyy, vec3(1.0 - t, t, 0.0));
}

// Evaluates a state's blend space at its parameters. Outside every cell, the nearest point on any cell is used.
NodeBlend node_blend_of(GraphState state) {
    NodeBlend best = NodeBlend(uvec3(ROW(GraphCell, graph.cells, state.first_cell).a), vec3(1.0, 0.0, 0.0));
    if (state.x_parameter == NONE) return best;
    vec2 point = vec2(parameter_or(state.x_parameter, 0.0), parameter_or(state.y_parameter, 0.0));
    float nearest = 3e38;
    for (uint i = 0u; i < state.cell_count && nearest > 0.0; i++) {
        GraphCell cell = ROW(GraphCell, graph.cells, state.first_cell + i);
        vec2 a = node_of(cell.a).at - point;
        vec2 b = node_of(cell.b).at - point;
        try_line(best, nearest, uvec2(cell.a, cell.b), a, b);
        if (cell.b == cell.c) continue;
        vec2 c = node_of(cell.c).at - point;
        try_line(best, nearest, uvec2(cell.b, cell.c), b, c);
        try_line(best, nearest, uvec2(cell.c, cell.a), c, a);
        vec3 weights = vec3(cross2(b, c), cross2(c, a), cross2(a, b)) / cross2(b - a, c - a);
        if (all(greaterThan(weights, vec3(0.0)))) {
            best = NodeBlend(uvec3(cell.a, cell.b, cell.c), weights);
            nearest = 0.0;
        }
    }
    return best;
}

uint strongest_of(NodeBlend blend) {
    float most = max3(blend.weights);
    return blend.weights.x == most ? blend.nodes.x : blend.weights.y == most ? blend.nodes.y : blend.nodes.z;
}

// The weight of the clips that have replaced the one which `fade` is fading out.
float share_after(Fade fade) {
    uint borrow;
    uint low = usubBorrow(actor_params.now.x, fade.start.x, borrow);
    return fade_weight(
        fade.easing, float(actor_params.now.y - fade.start.y - borrow) * 4294967296.0 + float(low), fade.duration_ns);
}

#endif
