// Evaluates the material at a pixel of the hardware rasteriser, from its varyings and their derivatives.

#define VARYING in
#include "raster/hardware/varyings.glsl"
#include "raster/hardware/material.glsl"

Surface surface_here(out float alpha) {
    mat2x3 steps = mat2x3(dFdx(world), dFdy(world));
    vec3 face = LINES_OR_POINTS ? vec3(0.0, 1.0, 0.0) : cross(safe_normalize(steps[1]), safe_normalize(steps[0]));
    float side = (FLIPS && !LINES_OR_POINTS ? dot(normal, face) < 0.0 : !gl_FrontFacing) ? -1.0 : 1.0;
    vec3 front = normal == vec3(0.0) ? side * face : normal;
    MaterialInputs point = MaterialInputs(color, metallic_roughness, metallic_roughness.y < -0.5, emission, front,
        tangent, side, mat3x4(uvs, dFdx(uvs), dFdy(uvs)), steps, character, mask_owner);
    return surface_at(material_index, point, alpha);
}
