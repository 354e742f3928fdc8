// Opacity micromaps: the holes of a cut-out triangle, as a bit for each of its n x n equal micro-triangles. Each bit is
// the alpha test at one point, so a triangle keeps its coverage at any distance, and no texture is sampled.
//
// An LOD's micromaps start with a word for each of its steps: n in the low byte, and above it where that triangle's bits
// start. They are written by asset/prepare/micromaps.rs.

layout(binding = AUTO) readonly buffer Micromaps { uint micromaps[]; };

// `weights` are the barycentric coordinates of the second and third corner that the rasteriser holds at that step.
bool is_cut_away(uint first_micromap, uint step, vec2 weights) {
    uint header = micromaps[first_micromap + step];
    uint side = header & 255u;
    vec2 scaled = clamp(weights, 0.0, 0.9999) * float(side);
    uvec2 cell = uvec2(ivec2(scaled));
    // The micro-triangles that point the other way fill the half of the square that lies outside the triangle.
    if (fract(scaled.x) + fract(scaled.y) > 1.0 && cell.x + cell.y + 1u < side) cell = side - 1u - cell;
    uint bit = cell.y * side + cell.x;
    return (micromaps[first_micromap + (header >> 8) + bit / 32u] >> bit % 32u & 1u) == 0u;
}
