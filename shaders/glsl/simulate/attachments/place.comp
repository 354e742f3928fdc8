#version 460
// One invocation evaluates one joint of one character, to place an attachment there or to answer a joint query. A
// dispatch places the attachments of one `depth`, or answers queries if that is 0.

#include "common/dispatch.glsl"
#include "deform/pose/ik.glsl"
#include "visibility/select/bounds.glsl"

layout(push_constant) uniform Push { uint depth; };
layout(binding = AUTO) readonly buffer Attachments { Attachment attachments[]; };
layout(binding = AUTO) buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Parents { uint parents[]; };
layout(binding = AUTO) writeonly buffer JointResults { Affine joint_results[]; };

// A joint's matrix, relative to the character's position. An actor whose deviation from its strongest clip is under
// `allowed` model units is posed by that clip alone.
mat3x4 world_from_joint(uint character, uint joint, CharacterTransform transform, float allowed) {
    uint actor = headers[character].actor;
    // A plain character is an actor that has nothing.
    Actor record = Actor(uvec2(character, 0u), 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0, 0.0, 0u);
    if (actor != NONE && actors[actor].deviation >= allowed) record = actors[actor];
    begin_actor(record);
    solve_ik(record, transform);
    mat3x4 matrix = mat3x4(1.0);
    for (; joint != NONE; joint = parents[posed_model.first_parent + joint]) {
        matrix = multiply(compose(solved_joint(joint)), matrix);
    }
    return multiply(compose(Local(vec3(0.0), transform.rotation, transform.scale)), matrix);
}

// Decomposes a matrix into a transform. Shear and mirroring are lost.
CharacterTransform transform_of(mat3x4 matrix, vec3 offset) {
    mat4x3 columns = transpose(matrix);
    vec3 scale = clamp(vec3(length(columns[0]), length(columns[1]), length(columns[2])), 1e-12, 1e12);
    mat3 axes = mat3(columns[0] / scale.x, columns[1] / scale.y, columns[2] / scale.z);
    return CharacterTransform(offset + columns[3], 0u, rotation_of(axes), scale, 0u);
}

void main() {
    uint index = invocation_index();
    if (index >= attachments.length() || attachments[index].depth != (depth == 0u ? NONE : depth)) return;
    Attachment attachment = attachments[index];
    CharacterHeader parent = headers[attachment.parent];
    // A query that is no longer needed may outlive its character.
    if (parent.model == NONE) return;
    posed_model = models[parent.model & ~HIDDEN];
    if (attachment.joint != NONE && attachment.joint >= posed_model.joint_count) return;
    CharacterTransform transform = transforms[attachment.parent];

    float allowed = 0.0;
    // A model has no LODs until it has been uploaded.
    bool unseen = posed_model.lod_count == 0u;
    if (attachment.reach != 0.0 && actor_params.places_unseen == 0u) {
        vec3 world = transform.position - view.eye;
        float scale = max3(transform.scale);
        float spill = parent.actor == NONE ? 0.0 : actors[parent.actor].spill;
        float reach_m = (attachment.reach + spill) * scale;
        uint views = views_of(world, reach_m + attachment.range_m);
        if (depth == 0u) views &= VISIBLE_CAMERA;
        unseen = unseen || views == 0u;
        float finest = pixels_per_metre(view_from_world(world), reach_m);
        if ((views & VISIBLE_SHADOWS) != 0u) finest = max(finest, 1.0 / finest_texel_m(views, world, reach_m));
        // Half of the error is left for the attachment's own LOD.
        allowed = 0.5 * view.lod_error_px / (finest * scale);
    }
    if (unseen && depth == 0u) {
        // A light that is not needed goes out.
        joint_results[index] = Affine(vec4[3](vec4(0.0), vec4(0.0), vec4(0.0)));
        return;
    }
    if (unseen) {
        transforms[attachment.child] =
            CharacterTransform(transform.position, 0u, NO_ROTATION, vec3(UNPLACED_SCALE), 0u);
        return;
    }
    Affine offset = attachment.joint_from_child;
    mat3x4 matrix = multiply(world_from_joint(attachment.parent, attachment.joint, transform, allowed),
        mat3x4(offset.rows[0], offset.rows[1], offset.rows[2]));
    if (depth != 0u) {
        transforms[attachment.child] = transform_of(matrix, transform.position);
        return;
    }
    for (int row = 0; row < 3; row++) {
        joint_results[index].rows[row] = matrix[row] + vec4(0.0, 0.0, 0.0, transform.position[row]);
    }
}
