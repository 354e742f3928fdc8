// Reads a character's place in its graph. CPU reference: animation/graph/machine.rs.
#ifndef GRAPH_GLSL
#define GRAPH_GLSL

#include "common/actors.glsl"
#include "common/easing.glsl"
#include "common/playback.glsl"

GraphHeader graph;
uint machine;
// How far from the tick before the last to the last one everything here is read.
float moment;

void open_graph(uint header, uint own_words, float tick_fraction) {
    graph = READ_GraphHeader(header);
    machine = own_words;
    moment = tick_fraction;
}

uint value_at(uint parameter) {
    return machine + graph.layer_count * LAYER_WORDS + parameter * GraphValue_WORDS;
}

float parameter_or(uint parameter, float otherwise) {
    if (parameter == NONE) return otherwise;
    uint at = value_at(parameter);
    GraphValue stored = READ_GraphValue(at);
    return moment == 1.0 ? stored.value : mix(stored.previous, stored.value, moment);
}

float weight_of(GraphLayer layer) {
    return layer.weight * clamp(parameter_or(layer.weight_parameter, 1.0), 0.0, 1.0);
}

uint track_count(uint layer) {
    return arena[machine + layer * LAYER_WORDS];
}

uint track_at(uint layer, uint index) {
    return machine + layer * LAYER_WORDS + 1u + index * GraphTrack_WORDS;
}

GraphTrack track_of(uint layer, uint index) {
    uint at = track_at(layer, index);
    return READ_GraphTrack(at);
}

GraphTransition entry_of(GraphTrack track) {
    return ROW(GraphTransition, graph.transitions, track.entry & 0xffffu);
}

GraphState state_of(GraphTrack track) {
    uint state = entry_of(track).to;
    return ROW(GraphState, graph.states, state);
}

GraphNode node_of(uint index) {
    return ROW(GraphNode, graph.nodes, index);
}

// Takes a track's share from what the newer ones have left. The oldest takes it all.
float take_share(inout float left, GraphTrack track, bool oldest) {
    float share = left;
    if (!oldest) {
        GraphTransition entry = entry_of(track);
        share *= fade_weight(entry.easing, float(track.entry >> 16) - (1.0 - moment), entry.fade_ticks);
    }
    left -= share;
    return share;
}

uint clip_phase(GraphState state, GraphNode node, uint phase) {
    return (state.flags & STATE_REVERSED) != 0u ? ~(phase + node.offset) : phase + node.offset;
}

uint phase_of(GraphTrack track) {
    return track.phase - min(uint(float(track.step) * (1.0 - moment)), track.step);
}

struct Mix {
    uvec3 nodes;
    vec3 weights;
};

// Keeps the point of a line between two nodes that is nearest to the origin, if it is the nearest so far.
void try_line(inout Mix best, inout float nearest, uvec2 nodes, vec2 a, vec2 b) {
    float t = clamp(dot(a, a - b) / max(dot(a - b, a - b), 1e-30), 0.0, 1.0);
    vec2 point = mix(a, b, t);
    if (dot(point, point) >= nearest) return;
    nearest = dot(point, point);
    best = Mix(nodes.xyy, vec3(1.0 - t, t, 0.0));
}

// The weights of the nodes around the state's parameters, or of the nearest point that any nodes make.
Mix mix_of(GraphState state) {
    Mix best = Mix(uvec3(ROW(GraphCell, graph.cells, state.first_cell).a), vec3(1.0, 0.0, 0.0));
    if (state.x_parameter == NONE) return best;
    vec2 point = vec2(parameter_or(state.x_parameter, 0.0), parameter_or(state.y_parameter, 0.0));
    float nearest = 3e38;
    for (uint i = 0u; i < state.cell_count && nearest > 0.0; i++) {
        GraphCell cell = ROW(GraphCell, graph.cells, state.first_cell + i);
        vec2 a = node_of(cell.a).at - point, b = node_of(cell.b).at - point;
        try_line(best, nearest, uvec2(cell.a, cell.b), a, b);
        if (cell.b == cell.c) continue;
        vec2 c = node_of(cell.c).at - point;
        try_line(best, nearest, uvec2(cell.b, cell.c), b, c);
        try_line(best, nearest, uvec2(cell.c, cell.a), c, a);
        vec3 weights = vec3(cross2(b, c), cross2(c, a), cross2(a, b)) / cross2(b - a, c - a);
        if (all(greaterThan(weights, vec3(0.0)))) {
            best = Mix(uvec3(cell.a, cell.b, cell.c), weights);
            nearest = 0.0;
        }
    }
    return best;
}

uint strongest_of(Mix blend) {
    float most = max3(blend.weights);
    return blend.weights.x == most ? blend.nodes.x : blend.weights.y == most ? blend.nodes.y : blend.nodes.z;
}

// The share of what has replaced a clip that the host faded out.
float share_after(Fade fade) {
    uint borrow, low = usubBorrow(actor_params.now.x, fade.start.x, borrow);
    return fade_weight(fade.easing, float(actor_params.now.y - fade.start.y - borrow) * 4294967296.0 + float(low), fade.duration_ns);
}

#endif
