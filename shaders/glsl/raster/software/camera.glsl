// The software rasteriser's output for the camera: it writes the visibility buffer, and marks the tiles that have to be
// resolved. The includer defines `keep_nearer`, which is the atomic depth test.

#include "common/relaxed.glsl"
#include "raster/software/raster.glsl"
#include "raster/software/visibility_buffer.glsl"

layout(binding = AUTO) buffer Tiles { uint tiles[]; };

// Writes `packed` to the visibility buffer unless the pixel holds something nearer.
void keep_nearer(uint pixel, uvec2 packed);

// The bits of the resolve draws that this invocation's fragments belong to.
uint written_resolves = 0u;

vec2 target_size() {
    return view.size_px;
}

mat4x3 target_from_model(CharacterTransform transform) {
    return view_from_model(transform);
}

vec3 corner_of(vec3 transformed) {
    return camera_corner(transformed);
}

void write_fragment(uvec2 at, float depth, uint character, uint action) {
    keep_nearer(pixel_index(at), pack_visibility(depth, character, visibility_triangle(action)));
    written_resolves |= tile_bit_of(resolve_of(drawn_model, action >> SOFTWARE_TEXTURE_SHIFT));
}

void main() {
    rasterise();
    FOR_EACH_WRITTEN_TILE(at, SOFTWARE_TILE_PX) {
        uint tile = at.y * tiles_across() + at.x;
        if ((written_resolves & ~RELAXED_LOAD(tiles[tile])) != 0u) atomicOr(tiles[tile], written_resolves);
    }
}
