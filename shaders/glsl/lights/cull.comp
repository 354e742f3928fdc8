#version 460
// One invocation marks one light if it can reach anything in view.

#include "common/dispatch.glsl"
#include "lights/place.glsl"
#include "select/bounds.glsl"

layout(binding = 3) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 4) buffer InView { uint in_view[]; };
layout(binding = 5) writeonly buffer Sizes { uint sizes[]; };

void main() {
    uint slot = invocation_index();
    if (slot >= records.length() || records[slot].kind == LIGHT_FREE) return;
    if (records[slot].character != NONE && looks[records[slot].character].model >= HIDDEN) return;
    Lamp lamp = lamp_of(slot);
    vec4 sphere = sphere_of(lamp);
    if (lamp.light == vec3(0.0) || !is_in_frustum(sphere.xyz, sphere.w)) return;
    atomicOr(in_view[slot / 32u], 1u << slot % 32u);
    float radius_px = view.focal_px * sphere.w / max(w_at(sphere.z), 1e-3);
    sizes[slot] = uint(clamp(4.0 * log2(max(radius_px, 1.0)), 0.0, float(LIGHT_SIZES - 1u)));
}
