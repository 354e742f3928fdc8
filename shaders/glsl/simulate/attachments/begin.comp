#version 460
// The first step of finding a joint. It decides whether any view needs the joint, and how exactly. If so, it writes
// the character's blend list, and blends the joints that its IK involves.

#include "simulate/attachments/run.glsl"
#include "deform/pose/blend_list.glsl"
#include "deform/pose/blend.glsl"
#include "common/outfit.glsl"
#include "visibility/select/casters.glsl"

layout(binding = AUTO) readonly buffer Attachments { Attachment attachments[]; };
layout(binding = AUTO) buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) writeonly buffer JointResults { Affine joint_results[]; };

// How far the joint may be off, in the model units of its character, whose actor is `actor`. It is negative if no view
// needs the joint.
float allowed_error(Attachment attachment, uint actor) {
    if (attachment.reach == 0.0 || actor_params.places_unseen != 0u) return 0.0;
    vec3 world = transforms[attachment.parent].position - view.eye;
    float scale = max3(transforms[attachment.parent].scale);
    float spill = actor == NONE ? 0.0 : actors[actor].spill;
    float reach_m = (attachment.reach + spill) * scale;
    vec3 center = view_from_world(world);
    bool is_light = attachment.depth == NONE;
    uint shadow_views = is_light ? 0u : shadow_views_of(world, center, reach_m, CASTERS_OTHER);
    if (shadow_views == 0u && !is_in_frustum(center, reach_m + attachment.range_m)) return -1.0;
    float finest = pixels_per_metre(center, reach_m);
    if (shadow_views != 0u) finest = max(finest, 1.0 / finest_texel_m(shadow_views, world, reach_m));
    // Half of the error is left for the attachment's own LOD.
    return 0.5 * view.lod_error_px / (finest * scale);
}

void leave_unplaced(Attachment attachment) {
    if (attachment.depth == NONE) {
        // A light that is not needed goes out.
        joint_results[entry_index()] = Affine(vec4[3](vec4(0.0), vec4(0.0), vec4(0.0)));
        return;
    }
    transforms[attachment.child] =
        CharacterTransform(transforms[attachment.parent].position, 0u, NO_ROTATION, vec3(UNPLACED_SCALE), 0u);
}

void main() {
    if (!open_workspace()) return;
    write_header(WorkspaceHeader(0u, 0u, 0u, 0u));
    Attachment attachment = attachments[entry_index()];
    if (attachment.depth != params.depth) return;
    CharacterHeader parent = headers[attachment.parent];
    // A query that is no longer needed may outlive its character.
    if (parent.model == NONE) return;
    posed_model = models[parent.model & ~HIDDEN];
    if (attachment.joint != NONE && attachment.joint >= posed_model.joint_count) return;
    float allowed = allowed_error(attachment, parent.actor);
    // A model has no LODs until it has been uploaded.
    if (allowed < 0.0 || posed_model.lod_count == 0u) {
        leave_unplaced(attachment);
        return;
    }

    // A plain character is an actor that has nothing. So is an actor whose strongest clip alone is near enough.
    Actor actor = Actor(uvec2(attachment.parent, 0u), 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0, 0.0, 0u);
    if (parent.actor != NONE && actors[parent.actor].deviation >= allowed) actor = actors[parent.actor];
    if (has_build()) choose_build(build_of(attachment.parent));
    WorkspaceHeader header = write_blend_list(actor, parent.actor, posed_model.first_clip);
    for (uint place = 0u; place < place_count(header.ik); place++) {
        blend_joint(header, joint_at_place(header.ik, place), row_of_place(header, place));
    }
}
