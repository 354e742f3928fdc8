#version 460
// Deferred lighting. One invocation shades one pixel of the G-buffer. If no later pass draws into the picture, it
// tone-maps the pixel too.

#include "shade/gtao/read.glsl"
#include "shade/lighting/illuminate.glsl"
#include "raster/gbuffer/read_surface.glsl"
#include "post/tone_map.glsl"

layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint packed = texelFetch(surfaces, pixel, 0).r;
    vec3 light;
    if (packed >> KIND_SHIFT == KIND_BACKGROUND) {
        if (COMPOSED) discard;
        light = background_at(normalize(world_from_view(ray_through(gl_FragCoord.xy))));
    } else {
        Surface surface = read_surface(pixel, packed);
        float z = SHADOWS || HOST_SHADOWS || LIGHTS || FOG || AMBIENT_OCCLUSION ? z_of(pixel) : 1.0;
        if (AMBIENT_OCCLUSION) {
            surface.ambient_visibility = min(surface.ambient_visibility, ambient_visibility_at(pixel, z));
        }
        light = illuminate(surface, z);
    }
    color = encode_for_target(tone_mapped(light));
}
