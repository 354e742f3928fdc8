#version 460
// One invocation finds one joint of one character of this model, whose slot is the low half of `argument`. With a depth
// in the high half, it places an attachment of that depth there; with 0, it answers the host.

#include "common/dispatch.glsl"
#include "pose/ik.glsl"
#include "select/bounds.glsl"

layout(binding = 3) readonly buffer Attachments { Attachment attachments[]; };
layout(binding = 4) buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 5) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 7) readonly buffer Parents { uint parents[]; };
layout(binding = 8) writeonly buffer Answers { Affine answers[]; };

// Relative to the character's position.
mat3x4 world_from_joint(uint character, uint joint, CharacterTransform transform) {
    uint actor = looks[character].actor;
    if (actor == NONE) {
        begin_playback(playbacks[character], 0u);
    } else {
        begin_actor(actors[actor]);
        solve_ik(actors[actor], transform);
    }
    mat3x4 matrix = mat3x4(1.0);
    for (; joint != NONE; joint = parents[joint]) matrix = multiply(compose(solved_joint(joint)), matrix);
    return multiply(compose(Local(vec3(0.0), transform.rotation, transform.scale)), matrix);
}

// Shear and mirroring are lost.
CharacterTransform transform_of(mat3x4 matrix, vec3 offset) {
    mat4x3 columns = transpose(matrix);
    vec3 scale = clamp(vec3(length(columns[0]), length(columns[1]), length(columns[2])), 1e-12, 1e12);
    mat3 axes = mat3(columns[0] / scale.x, columns[1] / scale.y, columns[2] / scale.z);
    return CharacterTransform(offset + columns[3], 0u, rotation_of(axes), scale, 0u);
}

void main() {
    uint index = invocation_index(), depth = params.argument >> 16;
    if (index >= attachments.length() || attachments[index].depth != (depth == 0u ? NONE : depth)) return;
    Attachment attachment = attachments[index];
    CharacterLook parent = looks[attachment.parent];
    if ((parent.model & ~HIDDEN) != (params.argument & 0xffffu)) return;
    CharacterTransform transform = transforms[attachment.parent];

    // What no view can see stays at its parent's origin, too small to be drawn.
    if (attachment.reach != 0.0 && stage.places_unseen == 0u) {
        float reach = attachment.reach;
        if (parent.actor != NONE) reach += actors[parent.actor].spill;
        if (views_of(transform.position - view.eye, reach * max3(transform.scale)) == 0u) {
            transforms[attachment.child] = CharacterTransform(transform.position, 0u, NO_ROTATION, vec3(1e-12), 0u);
            return;
        }
    }
    Affine offset = attachment.joint_from_child;
    mat3x4 matrix = multiply(world_from_joint(attachment.parent, attachment.joint, transform), mat3x4(offset.rows[0], offset.rows[1], offset.rows[2]));
    if (depth != 0u) {
        transforms[attachment.child] = transform_of(matrix, transform.position);
        return;
    }
    for (int row = 0; row < 3; row++) answers[index].rows[row] = matrix[row] + vec4(0.0, 0.0, 0.0, transform.position[row]);
}
