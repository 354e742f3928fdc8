// Frustum culling of lights.

#include "shade/clustered_lights/place.glsl"
#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };

// Whether a slot holds a light that can reach anything in view. If so, `sphere` is set to its bounds.
bool shines_in_view(uint slot, out vec4 sphere) {
    sphere = vec4(0.0);
    if (slot >= records.length() || records[slot].kind == LIGHT_FREE) return false;
    if (records[slot].character != NONE && headers[records[slot].character].model >= HIDDEN) return false;
    VisibleLight visible = visible_light_of(slot);
    sphere = sphere_of(visible);
    return visible.light != vec3(0.0) && is_in_frustum(sphere.xyz, sphere.w);
}
