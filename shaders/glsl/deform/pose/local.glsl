// Local joint transforms, each relative to its parent: sampling them from a clip, and turning them into matrices.
#ifndef LOCAL_GLSL
#define LOCAL_GLSL

#include "common/math.glsl"
#include "deform/pose/keys.glsl"

struct Local {
    vec3 position;
    vec4 rotation;
    vec3 scale;
};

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

// Matrices are mat3x4 whose columns are the rows of an affine transform.
mat3x4 multiply(mat3x4 a, mat3x4 b) {
    return mat3x4(b * a[0].xyz + vec4(0.0, 0.0, 0.0, a[0].w), b * a[1].xyz + vec4(0.0, 0.0, 0.0, a[1].w),
                  b * a[2].xyz + vec4(0.0, 0.0, 0.0, a[2].w));
}

mat3x4 compose(Local local) {
    mat3 axes = axes_of(local.rotation, local.scale);
    return transpose(mat4x3(axes[0], axes[1], axes[2], local.position));
}

#endif
