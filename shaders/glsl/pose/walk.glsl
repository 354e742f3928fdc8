// One invocation computes one pose: it walks the joints that its level uses, depth first, and writes their palette
// matrices and the morph weights. It takes the jobs whose `JOB_BEFORE` is as in `argument`.
// Twin: animation/pose.rs.

#include "common/model_dispatch.glsl"
#include "pose/local.glsl"

layout(binding = 2) readonly buffer Steps { PoseStep steps[]; };
layout(binding = 3) readonly buffer Binds { Affine binds[]; };
layout(binding = 4) readonly buffer Jobs { PoseJob jobs[]; };
layout(binding = 5) readonly buffer OwnMorphs { float own_morphs[]; };
layout(binding = 6) buffer Palettes { vec4 palettes[]; };

// The includer defines these three.
void begin_pose(PoseJob job);
Local posed_joint(uint joint);
float posed_morph(uint morph);

void store(uint at, mat3x4 matrix) {
    for (uint row = 0u; row < 3u; row++) palettes[at + row] = matrix[row];
}

void pose_joints(uint level, uint palette) {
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
        model_from_joint = multiply(model_from_joint, compose(posed_joint(step.joint)));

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
    if ((job.clip & JOB_BEFORE) != params.argument) return;
    job.clip &= ~JOB_BEFORE;
    uint palette = work[level].first_palette + index * levels[level].palette_size;

    begin_pose(job);
    pose_joints(level, palette);
    for (uint morph = 0u; morph < levels[level].morph_count; morph++) {
        float weight = job.morphs == NONE ? FOLLOW_CLIP : own_morphs[job.morphs + morph];
        if (weight == FOLLOW_CLIP) weight = posed_morph(morph);
        palettes[palette + levels[level].morph_offset + morph / 4u][morph % 4u] = weight;
    }
}
