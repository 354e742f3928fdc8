// Blends the clips of an actor's blend list, for one joint or one morph. CPU reference: animation/blend.rs.

#include "common/actors.glsl"
#include "common/rotation.glsl"
#include "deform/pose/build.glsl"
#include "deform/pose/workspace.glsl"

// A joint is blended one channel at a time, which takes a third of the registers. Each is also its row in a Local.
const uint POSITION = 0u;
const uint ROTATION = 1u;
const uint SCALE = 2u;
// A morph's one channel.
const uint WEIGHT = 3u;

// `item` is a joint, or for WEIGHT a morph.
vec4 sample_channel(uint clip, float time_s, uint item, uint channel) {
    Cursor cursor = cursor_at(time_s);
    if (channel == ROTATION) return sample_rotation(key_track(clip, 3u * item + ROTATION), cursor);
    if (channel == WEIGHT) return vec4(sample_morph(clip, item, cursor));
    return vec4(sample_vector(clip, 3u * item + channel, cursor), 1.0);
}

// One sample's value. For an additive sample, it is the difference from the reference.
vec4 value_of(Sample of_clip, uint item, uint channel) {
    vec4 value, base;
    // Drivers inline every call, and sampling is long, so one call serves the reference and then the clip.
    for (uint left = of_clip.reference == NONE ? 1u : 2u; left > 0u; left--) {
        bool is_reference = left == 2u;
        uint clip = is_reference ? of_clip.reference : of_clip.clip;
        value = sample_channel(clip, is_reference ? 0.0 : of_clip.time_s, item, channel);
        if (is_reference) base = value;
    }
    if (of_clip.reference == NONE) return value;
    if (channel == ROTATION) return quat_multiply(conjugate(base), value);
    return channel == SCALE ? mix(value / base, vec4(1.0), equal(base, vec4(0.0))) : value - base;
}

vec4 mix_channel(vec4 a, vec4 b, float t, uint channel) {
    return channel == ROTATION ? nlerp(a, b, t) : mix(a, b, t);
}

vec4 add_channel(vec4 base, vec4 change, float t, uint channel) {
    if (channel == ROTATION) return quat_multiply(base, nlerp(NO_ROTATION, change, t));
    return channel == SCALE ? base * mix(vec4(1.0), change, t) : base + change * t;
}

// Blends all layers, and then the application's supplied pose.
vec4 blended_channel(WorkspaceHeader header, uint item, uint channel) {
    vec4 result = channel == ROTATION ? NO_ROTATION : vec4(channel == SCALE);
    for (uint row = first_row + 1u; row < header.list_end;) {
        Layer layer = read_layer(row);
        bool is_first = row == first_row + 1u;
        uint in_mask = channel == WEIGHT ? posed_model.joint_count + item : item;
        float amount = layer.mask == 0u ? layer.weight : layer.weight * arena_float(layer.mask + in_mask);
        if (amount == 0.0) {
            row = layer.end;
            continue;
        }
        float total = 0.0;
        vec4 sum = vec4(0.0);
        for (row++; row < layer.end; row++) {
            Sample of_clip = read_sample(row);
            vec4 value = value_of(of_clip, item, channel);
            sum += value * (channel == ROTATION && dot(sum, value) < 0.0 ? -of_clip.weight : of_clip.weight);
            total += of_clip.weight;
        }
        vec4 mean = channel == ROTATION ? unit_rotation(sum / total) : sum / total;
        if (is_first) result = mean;
        else if (layer.additive) result = add_channel(result, mean, amount * total, channel);
        else result = mix_channel(result, mean, amount * total, channel);
    }
    if (header.supplied_joints == 0u || channel == WEIGHT) return result;
    SuppliedJoint supplied = ROW(SuppliedJoint, header.supplied_joints, item);
    vec4 wanted = channel == ROTATION ? supplied.rotation : vec4(channel == SCALE ? supplied.scale : supplied.position, 0.0);
    return mix_channel(result, wanted, supplied.weight, channel);
}

// Blends a joint into a Local of the workspace, and gives it the build that has been chosen.
void blend_joint(WorkspaceHeader header, uint joint, uint row) {
    for (uint channel = POSITION; channel <= SCALE; channel++) {
        // Most joints only turn, and any blend of a value that all clips have is that value.
        KeyTrack at_rest = key_track(0u, 3u * joint + channel);
        bool is_constant = channel != ROTATION && at_rest.first_time == SAME_IN_EVERY_CLIP && header.supplied_joints == 0u;
        vec4 value = is_constant ? key_value(at_rest, 0u, 3u) : blended_channel(header, joint, channel);
        if (has_build() && channel == ROTATION) value = built_rotation(value, joint);
        if (has_build() && channel == POSITION) value.xyz = built_position(value.xyz, joint);
        if (has_build() && channel == SCALE) value.xyz = built_scale(value.xyz, joint);
        workspace[row + channel] = floatBitsToUint(value);
    }
}
