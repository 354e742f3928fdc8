// The maps of a light that has shadows. Those of a cube look along and against each of the light's axes in turn, and a
// cone has only the first of those.
#ifndef LIGHT_MAPS_GLSL
#define LIGHT_MAPS_GLSL

#include "layout.glsl"

// A map is wider than what is looked up in it by this on each side. So the filter never leaves it, and a cube has no seam.
const float BORDER_TEXELS = 4.0;

uint map_of_face(uint maps, uint face) {
    return bitfieldExtract(maps, int(face * MAP_NUMBER_BITS), int(MAP_NUMBER_BITS));
}

mat3 axes_of_light(vec3 direction, vec3 right) {
    return mat3(direction, right, cross(direction, right));
}

// From a vector on the light's axes to how far it goes ahead, to the right and down in a face's map.
vec3 in_face(vec3 v, uint face) {
    vec3 turned = face < 2u ? v : face < 4u ? v.yzx : v.zxy;
    return face % 2u == 0u ? turned : turned * vec3(-1.0, 1.0, -1.0);
}

// The face that holds such a vector.
uint face_towards(vec3 v) {
    vec3 size = abs(v);
    return size.x >= max(size.y, size.z) ? uint(v.x < 0.0) : size.y >= size.z ? 2u + uint(v.y < 0.0) : 4u + uint(v.z < 0.0);
}

#endif
