// One invocation writes one pixel of a character into the G-buffer.

#include "raster/hardware/pixel.glsl"
#include "raster/gbuffer/write.glsl"

void main() {
    float alpha;
    Surface surface = surface_here(alpha);
    if (MASKED && alpha < materials[material_index].alpha_cutoff) discard;
    write_gbuffer(surface, character, world, previous_world);
}
