#version 460
// Linear blend skinning.

#define SKINNING SKINNING_LINEAR
#include "deform/skin/vertex.glsl"

mat3x4 sum;

void clear_influences() {
    sum = mat3x4(0.0);
}

void add_influence(uint palette, uint influence) {
    sum += matrix_of(palette, influence) * weight_of(influence);
}

mat3x4 blended_matrix() {
    return sum;
}
