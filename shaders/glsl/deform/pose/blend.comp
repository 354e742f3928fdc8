#version 460
// The second step of posing actors. One invocation blends one joint or one morph of one job. A joint that IK involves
// goes into the workspace, and any other to where `walk.comp` will look for it.

#include "deform/pose/jobs.glsl"
#include "deform/pose/blend.glsl"
#include "deform/pose/goals.glsl"

layout(binding = AUTO) readonly buffer Steps { PoseStep steps[]; };

void main() {
    uint lod, group;
    FIND_LOD(lod, group, deform_groups_end[DEFORM_BLEND]);
    uint invocation = group * GROUP_SIZE + gl_LocalInvocationIndex;
    uint index = invocation / lods[lod].blend_items;
    PoseJob job;
    if (!read_job(lod, index, job) || !is_actor_s(job)) return;
    uint palette = palette_of(lod, job);
    first_row = palette + lods[lod].workspace_offset;
    posed_model = models[lods[lod].model];
    choose_build(build_in(job));
    WorkspaceHeader header = read_header();

    // A job's items are its LOD's steps, then its morphs, and then the places of its IK.
    uint step = invocation - index * lods[lod].blend_items;
    uint morph = step - lods[lod].step_count;
    uint place = morph - lods[lod].morph_count;
    if (morph < lods[lod].morph_count) {
        // Clips move few of a face's morphs, and any blend of a weight that all clips have is that weight.
        KeyTrack at_rest = key_track(0u, 3u * posed_model.joint_count + morph);
        bool is_constant = at_rest.first_time == SAME_IN_EVERY_CLIP;
        float weight = is_constant ? key_float(at_rest.first_value) : blended_channel(header, morph, WEIGHT).x;
        workspace[palette + lods[lod].morph_offset + morph / 4u][morph % 4u] = floatBitsToUint(weight);
        return;
    }
    uint joint, row;
    if (step < lods[lod].step_count) {
        joint = steps[lods[lod].first_step + step].joint;
        row = palette + steps[lods[lod].first_step + step].local;
        if (place_of_joint(header.ik, joint) != NONE) return;
    } else {
        if (place >= place_count(header.ik)) return;
        joint = joint_at_place(header.ik, place);
        row = row_of_place(header, place);
    }
    blend_joint(header, joint, row);
}
