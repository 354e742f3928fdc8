// Local joint transforms, each relative to its parent, and their matrices.
#ifndef LOCAL_GLSL
#define LOCAL_GLSL

#include "common/math.glsl"

struct Local {
    vec3 position;
    vec4 rotation;
    vec3 scale;
};

// Matrices are mat3x4 whose columns are the rows of an affine transform.
mat3x4 multiply(mat3x4 a, mat3x4 b) {
    return mat3x4(b * a[0].xyz + vec4(0.0, 0.0, 0.0, a[0].w), b * a[1].xyz + vec4(0.0, 0.0, 0.0, a[1].w),
                  b * a[2].xyz + vec4(0.0, 0.0, 0.0, a[2].w));
}

mat3x4 compose(Local local) {
    mat3 axes = axes_of(local.rotation, local.scale);
    return transpose(mat4x3(axes[0], axes[1], axes[2], local.position));
}

#endif
