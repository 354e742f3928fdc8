#version 460
// One invocation computes one pose: it walks the joints that its LOD uses, depth first, and writes the matrix palette
// and the morph weights. It samples a pose of one clip as it goes. An actor's joints and morphs have been blended into
// the palette already. CPU reference: animation/pose.rs.

#include "deform/pose/jobs.glsl"
#include "deform/pose/build.glsl"
#include "common/outfit.glsl"

layout(binding = AUTO) readonly buffer Steps { PoseStep steps[]; };
layout(binding = AUTO) readonly buffer Binds { Affine binds[]; };
layout(binding = AUTO) readonly buffer OwnMorphs { float own_morphs[]; };
layout(binding = AUTO) readonly buffer SharedPoses { uint shared_poses[]; };
layout(binding = AUTO) buffer Palettes { vec4 palettes[]; };

Local blended_at(uint at) {
    return Local(palettes[at].xyz, palettes[at + 1u], palettes[at + 2u].xyz);
}

Local sampled(uint clip, uint joint, inout Cursor cursor) {
    Local local = sample_joint(clip, joint, cursor);
    if (!has_build()) return local;
    return Local(built_position(local.position, joint), built_rotation(local.rotation, joint), built_scale(local.scale, joint));
}

void store(uint at, mat3x4 matrix) {
    for (uint row = 0u; row < 3u; row++) palettes[at + row] = matrix[row];
}

void pose_joints(uint lod, uint palette, PoseJob job, vec3 root_scale, inout Cursor cursor) {
    mat3x4 model_from_joint = mat3x4(1.0);
    uint bound = 0u;
    for (uint s = 0u; s < lods[lod].step_count; s++) {
        PoseStep step = steps[lods[lod].first_step + s];
        if (step.parent == NONE) {
            model_from_joint = mat3x4(root_scale.x, 0.0, 0.0, 0.0, 0.0, root_scale.y, 0.0, 0.0, 0.0, 0.0, root_scale.z, 0.0);
        } else if (step.parent != PREVIOUS_STEP) {
            uint at = palette + step.parent;
            model_from_joint = mat3x4(palettes[at], palettes[at + 1u], palettes[at + 2u]);
        }
        Local local = is_actor_s(job) ? blended_at(palette + step.local) : sampled(job.clip & JOB_INDEX, step.joint, cursor);
        model_from_joint = multiply(model_from_joint, compose(local));

        if (step.save != NONE) store(palette + step.save, model_from_joint);
        for (uint end = bound + step.bind_count; bound < end; bound++) {
            Affine bind = binds[lods[lod].first_bind + bound];
            store(palette + 3u * bound, multiply(model_from_joint, mat3x4(bind.rows[0], bind.rows[1], bind.rows[2])));
        }
    }
}

// A character that only plays a clip samples just the morphs that the clip has in play.
void pose_morphs(uint lod, uint palette, PoseJob job, inout Cursor cursor) {
    uint first = palette + lods[lod].morph_offset;
    uint count = lods[lod].morph_count;
    uint rows = div_ceil(count, 4u);
    uint list = NONE;
    uint clip = job.clip & JOB_INDEX;
    if (job.morphs == NONE && !is_actor_s(job) && !has_build()) {
        for (uint row = 0u; row < rows; row++) palettes[first + row] = vec4(0.0);
        list = key_track(clip, 3u * posed_model.joint_count + count).first_value;
        count = key_word(list);
    }
    uint groups = 0u;
    for (uint i = 0u; i < count; i++) {
        uint morph = list == NONE ? i : key_word(list + 1u + i);
        float weight = job.morphs == NONE ? FOLLOW_CLIP : own_morphs[job.morphs + morph];
        if (weight == FOLLOW_CLIP) weight = built_morph(morph);
        if (weight == FOLLOW_CLIP) {
            weight = is_actor_s(job) ? palettes[first + morph / 4u][morph % 4u] : sample_morph(clip, morph, cursor);
        }
        palettes[first + morph / 4u][morph % 4u] = weight;
        if (weight != 0.0) groups |= 1u << morph % 32u;
    }
    palettes[first + rows] = vec4(groups & 0xffffu, groups >> 16, 0.0, 0.0);
}

// Tells skinning which parts nobody in this pose shows.
void note_unworn_parts(uint lod, uint palette, uint wearer) {
    for (uint word = 0u; word < div_ceil(lods[lod].part_count, 32u); word++) {
        uint unworn = 0u;
        if (wearer < WEARER_SHARED) unworn = hidden_parts(looks[wearer].outfit, word);
        else if (wearer != NONE) unworn = ~shared_poses[wearer - WEARER_SHARED + 1u + word];
        uint row = palette + lods[lod].unworn_offset + word / 2u;
        palettes[row][2u * (word % 2u)] = float(unworn & 0xffffu);
        palettes[row][2u * (word % 2u) + 1u] = float(unworn >> 16);
    }
}

void main() {
    uint lod, group;
    FIND_LOD(lod, group, deform_groups_end[DEFORM_POSE]);
    uint index = group * GROUP_SIZE + gl_LocalInvocationIndex;
    PoseJob job;
    if (!read_job(lod, index, job)) return;
    posed_model = models[lods[lod].model];
    choose_build(build_in(job));
    // The rasterisers scale a resized LOD. So a shared pose has no build, and a character's own is divided by its size.
    vec3 root_scale = vec3(1.0);
    if (lods[lod].is_resized != 0u && job.wearer >= WEARER_SHARED) posed_model.build_rows = 0u;
    else if (lods[lod].is_resized != 0u) root_scale /= size_of_build(looks[job.wearer].outfit);
    uint palette = palette_of(lod, job);
    note_unworn_parts(lod, palette, job.wearer);
    Cursor cursor = cursor_at(job.time_s);
    pose_joints(lod, palette, job, root_scale, cursor);
    if (lods[lod].morph_count != 0u) pose_morphs(lod, palette, job, cursor);
}
