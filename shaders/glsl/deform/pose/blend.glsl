// Blends the clips that an actor plays, a joint at a time. CPU reference: animation/blend.rs.

#include "common/graph.glsl"
#include "common/rotation.glsl"
#include "deform/pose/local.glsl"

layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };

// One clip in the blend. If `reference` is not NONE, the clip is additive: its difference from the first frame of the
// clip `reference` is blended.
struct Sample {
    uint clip;
    uint reference;
    float weight;
    Cursor cursor;
};

// One layer of the blend. Its samples run from the end of the layer before to `end`. `mask` is where its joint weights
// start in the arena, or 0 for none.
struct Layer {
    uint end;
    uint mask;
    float weight;
    bool additive;
};

Sample samples[MAX_SAMPLES];
Layer layers[MAX_LAYERS];
uint sample_count = 0u;
uint layer_count = 0u;
uint supplied_joints = 0u;

void add_sample(uint clip, uint reference, float phase, float weight) {
    if (weight <= 0.0 || clip == NONE) return;
    samples[sample_count++] =
        Sample(clip, reference, weight, cursor_at(phase * clips[posed_model.first_clip + clip].duration_s));
}

void end_base_layer() {
    layers[layer_count++] = Layer(sample_count, 0u, 1.0, false);
}

void add_graph_layer(uint index) {
    GraphLayer layer = ROW(GraphLayer, graph.layers, index);
    uint count = track_count(index);
    uint first = sample_count;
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
    if (sample_count == first) return;
    layers[layer_count++] =
        Layer(sample_count, layer.mask == NONE ? 0u : graph.floats + layer.mask, weight, layer.additive != 0u);
}

void begin_playback(CharacterPlayback playback, uint fades) {
    float left = 1.0;
    for (uint f = 0u; f < arena[fades]; f++) {
        Fade fade = ROW(Fade, fades + 1u, f);
        float share = left * share_after(fade);
        add_sample(playback.clip, NONE, phase_at(playback, actor_params.now), share);
        left -= share;
        playback = CharacterPlayback(fade.rate, fade.stop_at, fade.offset, fade.clip);
    }
    add_sample(playback.clip, NONE, phase_at(playback, actor_params.now), left);
    end_base_layer();
}

void begin_actor(Actor actor) {
    if (actor.supplied != 0u) supplied_joints = actor.supplied + SuppliedHeader_WORDS;
    if (actor.graph == 0u) {
        // Word 0 of the arena is always 0, so an actor without fades reads a count of 0.
        begin_playback(playbacks[slot_of(actor)], actor.fades);
        return;
    }
    open_graph(actor.graph, actor.machine, actor_params.tick_fraction);
    for (uint layer = 0u; layer < graph.layer_count; layer++) add_graph_layer(layer);
}

// Samples a joint or a morph. A morph's weight is carried in the x of the position, so that one blend serves both.
Local sample_item(uint clip, uint item, const bool is_morph, inout Cursor cursor) {
    if (is_morph) return Local(vec3(sample_morph(clip, item, cursor), 0.0, 0.0), NO_ROTATION, vec3(1.0));
    return sample_joint(clip, item, cursor);
}

// One sample's value for a joint or a morph. For an additive sample, it is the difference from the reference.
Local value_of(uint index, uint item, const bool is_morph) {
    uint reference = samples[index].reference;
    const uint REFERENCE = 1u << 31;
    Local value, base;
    // Drivers inline every call, and sampling is long, so one call serves the reference and then the clip.
    for (uint clip = reference == NONE ? samples[index].clip : reference | REFERENCE; clip != NONE;) {
        bool is_reference = (clip & REFERENCE) != 0u;
        Cursor cursor = is_reference ? cursor_at(0.0) : samples[index].cursor;
        uint searched = cursor.first_time;
        value = sample_item(clip & ~REFERENCE, item, is_morph, cursor);
        if (is_reference) base = value;
        else if (cursor.first_time != searched) samples[index].cursor = cursor;
        clip = is_reference ? samples[index].clip : NONE;
    }
    if (reference == NONE) return value;
    vec3 growth = mix(value.scale / base.scale, vec3(1.0), equal(base.scale, vec3(0.0)));
    return Local(value.position - base.position, quat_multiply(conjugate(base.rotation), value.rotation), growth);
}

Local mix_locals(Local a, Local b, float t) {
    return Local(mix(a.position, b.position, t), nlerp(a.rotation, b.rotation, t), mix(a.scale, b.scale, t));
}

Local added(Local base, Local change, float t) {
    vec4 rotation = quat_multiply(base.rotation, nlerp(NO_ROTATION, change.rotation, t));
    return Local(base.position + change.position * t, rotation, base.scale * mix(vec3(1.0), change.scale, t));
}

// Blends all layers, and then the application's supplied pose, for one joint or one morph.
Local blended(uint item, const bool is_morph) {
    Local result = Local(vec3(0.0), NO_ROTATION, vec3(1.0));
    uint first = 0u;
    uint in_mask = is_morph ? posed_model.joint_count + item : item;
    for (uint l = 0u; l < layer_count; first = layers[l++].end) {
        Layer layer = layers[l];
        float amount = layer.mask == 0u ? layer.weight : layer.weight * arena_float(layer.mask + in_mask);
        float total = 0.0;
        if (amount == 0.0) continue;
        Local sum = Local(vec3(0.0), vec4(0.0), vec3(0.0));
        for (uint s = first; s < layer.end; s++) {
            Local value = value_of(s, item, is_morph);
            float weight = samples[s].weight;
            float sided = dot(sum.rotation, value.rotation) < 0.0 ? -weight : weight;
            sum = Local(sum.position + value.position * weight, sum.rotation + value.rotation * sided,
                sum.scale + value.scale * weight);
            total += weight;
        }
        Local mean = Local(sum.position / total, unit_rotation(sum.rotation / total), sum.scale / total);
        result = l == 0u
            ? mean
            : layer.additive ? added(result, mean, amount * total) : mix_locals(result, mean, amount * total);
    }
    if (supplied_joints != 0u && !is_morph) {
        SuppliedJoint supplied = ROW(SuppliedJoint, supplied_joints, item);
        result = mix_locals(result, Local(supplied.position, supplied.rotation, supplied.scale), supplied.weight);
    }
    return result;
}
