#version 460
// One invocation computes one pose: it walks the joints that its level uses, depth first, and writes their palette
// matrices and the morph weights. Twin: animation/pose.rs.

#include "common/model_dispatch.glsl"
#include "pose/keys.glsl"

layout(push_constant) uniform Push { ModelParams params; };
layout(binding = 2) readonly buffer Steps { PoseStep steps[]; };
layout(binding = 3) readonly buffer Binds { Affine binds[]; };
layout(binding = 4) readonly buffer Jobs { PoseJob jobs[]; };
layout(binding = 5) readonly buffer OwnMorphs { float own_morphs[]; };
layout(binding = 6) buffer Palettes { vec4 palettes[]; };

// Matrices are mat3x4 whose columns are the rows of an affine transform.
mat3x4 multiply(mat3x4 a, mat3x4 b) {
    return mat3x4(b * a[0].xyz + vec4(0.0, 0.0, 0.0, a[0].w), b * a[1].xyz + vec4(0.0, 0.0, 0.0, a[1].w),
                  b * a[2].xyz + vec4(0.0, 0.0, 0.0, a[2].w));
}

mat3x4 compose(vec3 position, vec4 q, vec3 scale) {
    mat3 axes = axes_of(q, scale);
    return transpose(mat4x3(axes[0], axes[1], axes[2], position));
}

void store(uint at, mat3x4 matrix) {
    for (uint row = 0u; row < 3u; row++) palettes[at + row] = matrix[row];
}

void pose_joints(uint level, uint palette, uint first_track, inout Cursor cursor) {
    mat3x4 model_from_joint = mat3x4(1.0);
    uint bound = 0u;
    for (uint s = 0u; s < levels[level].step_count; s++) {
        PoseStep step = steps[levels[level].first_step + s];
        if (step.parent == NONE) {
            model_from_joint = mat3x4(1.0);
        } else if (step.parent != PREVIOUS_STEP) {
            uint at = palette + step.parent;
            model_from_joint = mat3x4(palettes[at], palettes[at + 1u], palettes[at + 2u]);
        }
        uint track = first_track + 3u * step.joint;
        vec3 position = sample_floats(track, cursor, 3u).xyz;
        vec4 rotation = sample_rotation(track + 1u, cursor);
        vec3 scale = sample_floats(track + 2u, cursor, 3u).xyz;
        model_from_joint = multiply(model_from_joint, compose(position, rotation, scale));

        if (step.save != NONE) store(palette + step.save, model_from_joint);
        for (uint end = bound + step.bind_count; bound < end; bound++) {
            Affine bind = binds[levels[level].first_bind + bound];
            store(palette + 3u * bound, multiply(model_from_joint, mat3x4(bind.rows[0], bind.rows[1], bind.rows[2])));
        }
    }
}

void main() {
    uint level, group;
    FIND_LEVEL(level, group, pose_groups_end);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= work[level].job_count) return;
    PoseJob job = jobs[work[level].first_job + index];
    uint palette = work[level].first_palette + index * levels[level].palette_size;
    uint first_track = job.clip * params.track_count;
    Cursor cursor = Cursor(job.time_s, NONE, 0u, 0u, 0.0, 0.0);

    pose_joints(level, palette, first_track, cursor);
    for (uint morph = 0u; morph < levels[level].morph_count; morph++) {
        float weight = job.morphs == NONE ? FOLLOW_CLIP : own_morphs[job.morphs + morph];
        if (weight == FOLLOW_CLIP) weight = sample_floats(first_track + 3u * params.joint_count + morph, cursor, 1u).x;
        palettes[palette + levels[level].morph_offset + morph / 4u][morph % 4u] = weight;
    }
}
