// Lists the clips that an actor plays, with their times and weights, from its graph's state or from its fades. CPU
// reference: animation/blend.rs.

#include "common/graph.glsl"
#include "deform/pose/goals.glsl"
#include "deform/pose/workspace.glsl"

layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };

// The ClipInfo of the model's rest pose, and the next row of the list.
uint first_clip;
uint next_row;

void add_sample(uint clip, uint reference, float phase, float weight) {
    if (weight <= 0.0 || clip == NONE) return;
    write_sample(next_row++, Sample(clip, reference, weight, phase * clips[first_clip + clip].duration_s));
}

void add_graph_layer(uint index) {
    GraphLayer layer = ROW(GraphLayer, graph.layers, index);
    uint count = track_count(index);
    uint layer_row = next_row++;
    float left = 1.0;
    float weight = weight_of(layer);
    for (uint t = 0u; t < count && weight > 0.0; t++) {
        GraphTrack track = track_of(index, t);
        GraphState state = state_of(track);
        NodeBlend blend = node_blend_of(state);
        float share = take_share(left, track, t + 1u == count);
        for (int i = 0; i < 3; i++) {
            GraphNode node = node_of(blend.nodes[i]);
            add_sample(node.clip, node.reference_clip, unit_phase(clip_phase(state, node, phase_of(track))),
                share * blend.weights[i]);
        }
    }
    uint mask = layer.mask == NONE ? 0u : graph.floats + layer.mask;
    // A layer without samples is left out.
    if (next_row == layer_row + 1u) next_row = layer_row;
    else write_layer(layer_row, Layer(next_row, mask, weight, layer.additive != 0u));
}

void add_playback_layer(CharacterPlayback playback, uint fades) {
    uint layer_row = next_row++;
    float left = 1.0;
    // Word 0 of the arena is always 0, so an actor without fades reads a count of 0.
    for (uint f = 0u; f < arena[fades]; f++) {
        Fade fade = ROW(Fade, fades + 1u, f);
        float share = left * share_after(fade);
        add_sample(playback.clip, NONE, phase_at(playback, actor_params.now), share);
        left -= share;
        playback = CharacterPlayback(fade.rate, fade.stop_at, fade.offset, fade.clip);
    }
    add_sample(playback.clip, NONE, phase_at(playback, actor_params.now), left);
    write_layer(layer_row, Layer(next_row, 0u, 1.0, false));
}

// Writes the header and the blend list of `actor`, whose index is needed only if it has IK.
WorkspaceHeader write_blend_list(Actor actor, uint index, uint model_s_first_clip) {
    first_clip = model_s_first_clip;
    next_row = first_row + 1u;
    if (actor.graph == 0u) {
        add_playback_layer(playbacks[slot_of(actor)], actor.fades);
    } else {
        open_graph(actor.graph, actor.machine, actor_params.tick_fraction);
        for (uint layer = 0u; layer < graph.layer_count; layer++) add_graph_layer(layer);
    }
    uint supplied_joints = actor.supplied == 0u ? 0u : actor.supplied + SuppliedHeader_WORDS;
    WorkspaceHeader header = WorkspaceHeader(next_row, supplied_joints, has_active_goal(actor) ? actor.ik : 0u, index);
    write_header(header);
    return header;
}
