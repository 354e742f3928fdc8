// Samples the keyframe tracks of a model's clips. CPU reference: animation/sampling.rs.

#include "deform/pose/local.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Tracks { KeyTrack tracks[]; };
layout(binding = AUTO) readonly buffer Keys { uint keys[]; };

// The model whose clips are sampled. A kernel sets it first.
ModelInfo posed_model;

KeyTrack key_track(uint clip, uint track) {
    return tracks[posed_model.first_track + clip * posed_model.track_count + track];
}

uint key_word(uint at) {
    return keys[at];
}

// A time, and the two keys around it in one list of key times. Most tracks of a clip share one list, so it is searched
// once for them all.
struct Cursor {
    float time_s;
    uint first_time;
    uint key;
    uint next;
    float t;
    float span_s;
};

float key_float(uint at) {
    return uintBitsToFloat(key_word(at));
}

// A binary search for the number of keys at or before a time.
uint keys_passed(KeyTrack track, float time_s) {
    uint passed = 0u;
    for (uint left = track.key_count; left > 0u;) {
        uint half_left = left / 2u;
        bool after = key_float(track.first_time + passed + half_left) <= time_s;
        passed += after ? half_left + 1u : 0u;
        left = after ? left - half_left - 1u : half_left;
    }
    return passed;
}

// The track has at least two keys.
void seek(inout Cursor cursor, KeyTrack track) {
    if (track.first_time == cursor.first_time) return;
    cursor.first_time = track.first_time;
    // Most clips are sampled evenly from 0. A guess then spares the search, each of whose reads waits for the one before.
    uint last = track.key_count - 1u;
    float share = clamp(cursor.time_s / max(key_float(track.first_time + last), 1e-20), 0.0, 1.0);
    cursor.key = min(uint(int(share * float(int(last)))), last - 1u);
    cursor.next = cursor.key + 1u;
    float from = key_float(track.first_time + cursor.key);
    float to = key_float(track.first_time + cursor.next);
    if (cursor.time_s < from || cursor.time_s >= to) {
        uint passed = keys_passed(track, cursor.time_s);
        cursor.key = max(passed, 1u) - 1u;
        cursor.next = min(passed, last);
        from = key_float(track.first_time + cursor.key);
        to = key_float(track.first_time + cursor.next);
    }
    cursor.span_s = to - from;
    cursor.t = cursor.span_s > 0.0 ? (cursor.time_s - from) / cursor.span_s : 0.0;
}

// Value number `index` of a track whose values are `width` floats.
vec4 key_value(KeyTrack track, uint index, uint width) {
    uint at = track.first_value + index * width;
    vec4 value = vec4(key_float(at), 0.0, 0.0, 0.0);
    if (width >= 3u) value.yz = vec2(key_float(at + 1u), key_float(at + 2u));
    if (width == 4u) value.w = key_float(at + 3u);
    return value;
}

vec4 spline(KeyTrack track, Cursor cursor, uint width) {
    float t = cursor.t;
    float u = 1.0 - t;
    vec4 tangents = key_value(track, 3u * cursor.key + 2u, width) * u - key_value(track, 3u * cursor.next, width) * t;
    vec4 from = key_value(track, 3u * cursor.key + 1u, width);
    vec4 to = key_value(track, 3u * cursor.next + 1u, width);
    return mix(from, to, t * t * (3.0 - 2.0 * t)) + tangents * (t * u * cursor.span_s);
}

vec4 sample_floats(KeyTrack track, inout Cursor cursor, uint width) {
    if (track.key_count == 1u) return key_value(track, 0u, width);
    seek(cursor, track);
    if (track.interpolation == CUBIC) return spline(track, cursor, width);
    float t = track.interpolation == STEP ? 0.0 : cursor.t;
    return mix(key_value(track, cursor.key, width), key_value(track, cursor.next, width), t);
}

// Decodes a quaternion in smallest-three form.
vec4 key_rotation(KeyTrack track, uint index) {
    uint low = key_word(track.first_value + 2u * index);
    uint high = key_word(track.first_value + 2u * index + 1u);
    uvec3 bits = uvec3(low, low >> 20 | high << 12, high >> 8) & 0xfffffu;
    vec3 small = (vec3(bits) - 524288.0) * (0.70710678 / 524287.0);
    vec4 q = vec4(small, sqrt(max(1.0 - dot(small, small), 0.0)));
    uint largest = high >> 28;
    return largest == 0u ? q.wxyz : largest == 1u ? q.xwyz : largest == 2u ? q.xywz : q;
}

// Vulkan promises only 11 bits of a sine, so this is a series: Eberly, "A Fast and Accurate Algorithm for Computing
// SLERP", 2011. The last term is scaled to balance the truncation, which leaves an error of 2e-5 at worst.
vec4 slerp(vec4 a, vec4 b, float t) {
    // q and -q are one rotation; choose the sign nearer to `a`, or the limb swings the long way round.
    float cosine = dot(a, b);
    if (cosine < 0.0) b = -b;
    float x = abs(cosine) - 1.0;
    vec2 ts = vec2(1.0 - t, t);
    vec2 weights = vec2(1.0);
    for (int i = 8; i >= 1; i--) {
        float n = float(i);
        float balance = i == 8 ? 1.85298109 : 1.0;
        weights = 1.0 + (ts * ts - n * n) * (balance / (n * (2.0 * n + 1.0))) * x * weights;
    }
    weights *= ts;
    return normalize(a * weights.x + b * weights.y);
}

vec4 sample_rotation(KeyTrack track, inout Cursor cursor) {
    if (track.key_count == 1u) return key_rotation(track, 0u);
    seek(cursor, track);
    if (track.interpolation == CUBIC) {
        vec4 q = spline(track, cursor, 4u);
        return dot(q, q) > 1e-20 ? normalize(q) : vec4(0.0, 0.0, 0.0, 1.0);
    }
    float t = track.interpolation == STEP ? 0.0 : cursor.t;
    return slerp(key_rotation(track, cursor.key), key_rotation(track, cursor.next), t);
}

Cursor cursor_at(float time_s) {
    return Cursor(time_s, NONE, 0u, 0u, 0.0, 0.0);
}

// Most joints only turn. Their position and scale are then read once for a whole subgroup.
vec3 sample_vector(uint clip, uint track, inout Cursor cursor) {
    KeyTrack at_rest = key_track(0u, track);
    if (at_rest.first_time == SAME_IN_EVERY_CLIP) return key_value(at_rest, 0u, 3u).xyz;
    return sample_floats(key_track(clip, track), cursor, 3u).xyz;
}

Local sample_joint(uint clip, uint joint, inout Cursor cursor) {
    vec3 position = sample_vector(clip, 3u * joint, cursor);
    vec4 rotation = sample_rotation(key_track(clip, 3u * joint + 1u), cursor);
    return Local(position, rotation, sample_vector(clip, 3u * joint + 2u, cursor));
}

float sample_morph(uint clip, uint morph, inout Cursor cursor) {
    return sample_floats(key_track(clip, 3u * posed_model.joint_count + morph), cursor, 1u).x;
}
