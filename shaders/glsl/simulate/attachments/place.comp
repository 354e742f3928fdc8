#version 460
// The last step of finding a joint. It walks from the joint up to the root, and places the attachment or answers the
// query.

#include "simulate/attachments/run.glsl"
#include "deform/pose/blend.glsl"
#include "deform/pose/goals.glsl"
#include "common/outfit.glsl"

layout(binding = AUTO) readonly buffer Attachments { Attachment attachments[]; };
layout(binding = AUTO) buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Parents { uint parents[]; };
layout(binding = AUTO) writeonly buffer JointResults { Affine joint_results[]; };

// Each invocation's product so far. It waits in shared memory, and leaves the registers to blending.
shared mat3x4 products[GROUP_SIZE];

mat3x4 model_from_joint(WorkspaceHeader header, uint joint) {
    uint own = gl_LocalInvocationIndex;
    products[own] = mat3x4(1.0);
    for (; joint != NONE; joint = parents[posed_model.first_parent + joint]) {
        uint place = place_of_joint(header.ik, joint);
        // The entry's last rows are spare.
        uint row = place == NONE ? first_row + params.workspace_rows - 3u : row_of_place(header, place);
        if (place == NONE) blend_joint(header, joint, row);
        products[own] = multiply(compose(read_local(row)), products[own]);
    }
    return products[own];
}

// Decomposes a matrix into a transform. Shear and mirroring are lost.
CharacterTransform transform_of(mat3x4 matrix, vec3 offset) {
    mat4x3 columns = transpose(matrix);
    vec3 scale = clamp(vec3(length(columns[0]), length(columns[1]), length(columns[2])), 1e-12, 1e12);
    mat3 axes = mat3(columns[0] / scale.x, columns[1] / scale.y, columns[2] / scale.z);
    return CharacterTransform(offset + columns[3], 0u, rotation_of(axes), scale, 0u);
}

void main() {
    if (!open_workspace() || read_header().list_end == 0u) return;
    uint index = entry_index();
    posed_model = models[headers[attachments[index].parent].model & ~HIDDEN];
    if (has_build()) choose_build(build_of(attachments[index].parent));
    mat3x4 matrix = model_from_joint(read_header(), attachments[index].joint);

    // From here the matrix is in the world's axes, and relative to the character's position.
    CharacterTransform transform = transforms[attachments[index].parent];
    Affine offset = attachments[index].joint_from_child;
    matrix = multiply(compose(Local(vec3(0.0), transform.rotation, transform.scale)), matrix);
    matrix = multiply(matrix, mat3x4(offset.rows[0], offset.rows[1], offset.rows[2]));
    if (params.depth != NONE) {
        transforms[attachments[index].child] = transform_of(matrix, transform.position);
        return;
    }
    for (int row = 0; row < 3; row++) {
        joint_results[index].rows[row] = matrix[row] + vec4(0.0, 0.0, 0.0, transform.position[row]);
    }
}
