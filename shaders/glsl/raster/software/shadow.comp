#version 460
// The software rasteriser for one shadow view, which `params.set` names. A fragment is one 32-bit atomic,
// whose result nobody waits for. The tiles that get any are listed, for `shadow_tile.vert` to draw.

#include "common/relaxed.glsl"
#include "raster/software/raster.glsl"
#include "raster/software/shadow_depth.glsl"

// The stamp of the shadow view that wrote it, above a depth of 16 bits.
layout(binding = AUTO) buffer Texels { uint texels[]; };
layout(binding = AUTO) buffer Touched { uint touched[]; };
layout(binding = AUTO) writeonly buffer Tiles { uint tiles[]; };
layout(binding = AUTO) buffer Draws { DrawArgs draws[]; };

vec2 target_size() {
    return view.shadow_views[params.set - SET_FIRST_SHADOW].size_px;
}

mat4x3 target_from_model(CharacterTransform transform) {
    ShadowView shadow_view = view.shadow_views[params.set - SET_FIRST_SHADOW];
    // In perspective, clip space's z is a constant, so w takes its place.
    vec4 last_row = PERSPECTIVE ? shadow_view.rows[3] : shadow_view.rows[2];
    mat4x3 clip_from_world = transpose(mat3x4(shadow_view.rows[0], shadow_view.rows[1], last_row));
    mat4x3 matrix = mat3(clip_from_world) * world_from_model(transform);
    matrix[3] += clip_from_world[3];
    return matrix;
}

vec3 corner_of(vec3 clip) {
    if (PERSPECTIVE) clip = vec3(clip.xy, view.shadow_views[params.set - SET_FIRST_SHADOW].rows[2].w) * (1.0 / clip.z);
    // Shadow pancaking: a caster between the light and the view is flattened onto the near plane.
    return vec3(snap((clip.xy + 1.0) * (0.5 * target_size())), min(STANDARD_DEPTH ? 1.0 - clip.z : clip.z, 1.0));
}

void write_fragment(uvec2 at, float depth, uint character, uint action) {
    uint stamped = params.argument << 16 | pack_shadow_depth(depth);
    atomicMax(texels[at.y * uint(target_size().x) + at.x], stamped);
}

void list_tile(uvec2 tile) {
    uint shadow_view = params.set - SET_FIRST_SHADOW;
    uint bit = 1u << shadow_view;
    uint index = tile.y * div_ceil(uint(target_size().x), SHADOW_TILE_TEXELS) + tile.x;
    // The load only spares an atomic that is certain to come too late.
    if ((RELAXED_LOAD(touched[index]) & bit) != 0u || (atomicOr(touched[index], bit) & bit) != 0u) return;
    uint listed = atomicAdd(draws[shadow_view].vertex_count, 6u) / 6u;
    tiles[listed] = tile.x | tile.y << 16;
    if (listed == 0u) draws[shadow_view].instance_count = 1u;
}

void main() {
    rasterise();
    FOR_EACH_WRITTEN_TILE(tile, SHADOW_TILE_TEXELS) list_tile(tile);
}
