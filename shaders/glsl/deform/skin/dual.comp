#version 460
// Dual-quaternion skinning: Kavan et al., "Geometric Skinning with Approximate Dual Quaternion Blending", 2008. Each
// matrix is split into a stretch, which is blended linearly, and then a rigid motion. CPU reference: animation/dual.rs.

#define SKINNING SKINNING_DUAL
#include "deform/skin/vertex.glsl"
#include "common/rotation.glsl"

vec4 real;
vec4 dual;
mat3 stretch;

void clear_influences() {
    real = dual = vec4(0.0);
    stretch = mat3(0.0);
}

void add_influence(uint palette, uint influence) {
    mat4x3 matrix = transpose(matrix_of(palette, influence));
    vec4 rotation = rotation_of(mat3(matrix));
    float weight = weight_of(influence);
    float sided = dot(real, rotation) < 0.0 ? -weight : weight;
    real += rotation * sided;
    dual += quat_multiply(vec4(matrix[3], 0.0), rotation) * sided;
    stretch += transpose(axes_of(rotation, vec3(1.0))) * mat3(matrix) * weight;
}

mat3x4 blended_matrix() {
    mat3 axes = axes_of(normalize(real), vec3(1.0)) * stretch;
    return transpose(mat4x3(axes[0], axes[1], axes[2], quat_multiply(dual, conjugate(real)).xyz / dot(real, real)));
}
