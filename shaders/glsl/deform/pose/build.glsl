// A build's changes to the joints and the morphs of a pose. CPU reference: model/wardrobe/build.rs.
#ifndef BUILD_GLSL
#define BUILD_GLSL

#include "common/rotation.glsl"
#include "deform/pose/keys.glsl"

// Each joint has two rows: a rotation in its parent's space, and then the factors of its scale and of its position, and
// what is added to its height.
layout(binding = AUTO) readonly buffer Builds { vec4 builds[]; };

// Where the build starts that is being posed. A kernel sets it with `choose_build`.
uint first_build_row;

bool has_build() {
    return posed_model.build_rows != 0u;
}

// `posed_model` must have been set.
void choose_build(uint index) {
    first_build_row = posed_model.first_build_row + index * posed_model.build_rows;
}

vec3 built_position(vec3 position, uint joint) {
    vec4 factors = builds[first_build_row + 2u * joint + 1u];
    return position * factors.y + vec3(0.0, factors.z, 0.0);
}

vec4 built_rotation(vec4 rotation, uint joint) {
    return quat_multiply(builds[first_build_row + 2u * joint], rotation);
}

vec3 built_scale(vec3 scale, uint joint) {
    return scale * builds[first_build_row + 2u * joint + 1u].x;
}

// FOLLOW_CLIP if the build leaves the morph alone.
float built_morph(uint morph) {
    return has_build() ? builds[first_build_row + 2u * posed_model.joint_count + morph / 4u][morph % 4u] : FOLLOW_CLIP;
}

#endif
