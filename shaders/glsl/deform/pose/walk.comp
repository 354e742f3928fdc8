// One invocation computes one pose: it walks the joints that its LOD uses, depth first, and writes the matrix palette
// and the morph weights. A dispatch takes the jobs of one frame, this or the previous, that are of the includer's
// `JOB_KIND`: JOB_ACTOR or 0. CPU reference: animation/pose.rs.

#include "common/lod_dispatch.glsl"
#include "deform/pose/local.glsl"

layout(push_constant) uniform Push { DeformParams params; };
layout(binding = AUTO) readonly buffer Steps { PoseStep steps[]; };
layout(binding = AUTO) readonly buffer Binds { Affine binds[]; };
layout(binding = AUTO) readonly buffer Jobs { PoseJob jobs[]; };
layout(binding = AUTO) readonly buffer OwnMorphs { float own_morphs[]; };
layout(binding = AUTO) buffer Palettes { vec4 palettes[]; };

// The includer defines these three.
void begin_pose(PoseJob job);
Local posed_joint(uint joint);
float posed_morph(uint morph);

void store(uint at, mat3x4 matrix) {
    for (uint row = 0u; row < 3u; row++) palettes[at + row] = matrix[row];
}

void pose_joints(uint lod, uint palette) {
    mat3x4 model_from_joint = mat3x4(1.0);
    uint bound = 0u;
    for (uint s = 0u; s < lods[lod].step_count; s++) {
        PoseStep step = steps[lods[lod].first_step + s];
        if (step.parent == NONE) {
            model_from_joint = mat3x4(1.0);
        } else if (step.parent != PREVIOUS_STEP) {
            uint at = palette + step.parent;
            model_from_joint = mat3x4(palettes[at], palettes[at + 1u], palettes[at + 2u]);
        }
        model_from_joint = multiply(model_from_joint, compose(posed_joint(step.joint)));

        if (step.save != NONE) store(palette + step.save, model_from_joint);
        for (uint end = bound + step.bind_count; bound < end; bound++) {
            Affine bind = binds[lods[lod].first_bind + bound];
            store(palette + 3u * bound, multiply(model_from_joint, mat3x4(bind.rows[0], bind.rows[1], bind.rows[2])));
        }
    }
}

void main() {
    uint lod, group;
    FIND_LOD(lod, group, pose_groups_end);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= work[lod].job_count) return;
    PoseJob job = jobs[work[lod].first_job + index];
    if ((job.clip & (JOB_ACTOR | JOB_PREVIOUS)) != (JOB_KIND | params.frame)) return;
    job.clip &= ~(JOB_ACTOR | JOB_PREVIOUS);
    posed_model = models[lods[lod].model];
    uint palette = work[lod].first_palette + index * lods[lod].palette_size;

    begin_pose(job);
    pose_joints(lod, palette);
    for (uint morph = 0u; morph < lods[lod].morph_count; morph++) {
        float weight = job.morphs == NONE ? FOLLOW_CLIP : own_morphs[job.morphs + morph];
        if (weight == FOLLOW_CLIP) weight = posed_morph(morph);
        palettes[palette + lods[lod].morph_offset + morph / 4u][morph % 4u] = weight;
    }
}
