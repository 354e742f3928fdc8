#version 460
// The software rasteriser for an orthographic shadow view, which `params.set` names. It writes 16-bit depths, two to a
// word, which are then copied into that view's rectangle of the shadow atlas.

#include "common/relaxed.glsl"
#include "raster/software/raster.glsl"

layout(binding = AUTO) buffer Texels { uint texels[]; };

vec2 target_size() {
    return view.shadow_views[params.set - SET_FIRST_SHADOW].size_px;
}

mat4x3 target_from_model(CharacterTransform transform) {
    ShadowView shadow_view = view.shadow_views[params.set - SET_FIRST_SHADOW];
    mat4x3 clip_from_world = transpose(mat3x4(shadow_view.rows[0], shadow_view.rows[1], shadow_view.rows[2]));
    mat4x3 matrix = mat3(clip_from_world) * world_from_model(transform);
    matrix[3] += clip_from_world[3];
    return matrix;
}

vec3 corner_of(vec3 clip) {
    // Shadow pancaking: a caster between the light and the view is flattened onto the near plane.
    return vec3(snap((clip.xy + 1.0) * (0.5 * target_size())), min(clip.z, 1.0));
}

void write_fragment(uvec2 at, float depth, uint character, uint action) {
    uint texel = at.y * uint(target_size().x) + at.x;
    uint shift = texel % 2u * 16u;
    uint value = uint(int(clamp(depth, 0.0, 1.0) * 65535.0 + 0.5)) << shift;
    uint mask = 0xffffu << shift;
    for (uint seen = RELAXED_LOAD(texels[texel / 2u]); (seen & mask) < value;) {
        uint wanted = seen & ~mask | value;
        uint found = atomicCompSwap(texels[texel / 2u], seen, wanted);
        seen = found == seen ? wanted : found;
    }
}

void main() {
    rasterise();
}
