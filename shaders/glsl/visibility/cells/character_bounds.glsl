// Packs and unpacks a character's oriented bounding box. Every rounding is outwards.
#ifndef CHARACTER_BOUNDS_GLSL
#define CHARACTER_BOUNDS_GLSL

#include "layout.glsl"
#include "common/math.glsl"

// An oriented box: its centre, and its three half-axes.
struct Box {
    vec3 center;
    mat3 axes;
};

const float CORNER_STEPS = 1023.0;

mat3 unpack_axes(uint rotation) {
    return axes_of(normalize(unpackSnorm4x8(rotation)), vec3(1.0));
}

// `steps` are whole numbers. A corner is clamped to the cube around the sphere, which holds the character too.
uint pack_corner(vec3 steps) {
    uvec3 bits = uvec3(ivec3(clamp(steps, 0.0, CORNER_STEPS)));
    return bits.x | bits.y << 10 | bits.z << 20;
}

vec3 unpack_corner(uint corner) {
    return vec3(ivec3(uvec3(corner) >> uvec3(0, 10, 20) & 1023u));
}

// Fits the box of `bounds` around `box`, whose centre is relative to the sphere's. It is fitted on the axes that
// the rounded rotation really has, so that the rounding costs no margin.
void pack_box(inout CharacterBounds bounds, vec4 rotation, Box box) {
    bounds.rotation = packSnorm4x8(rotation);
    mat3 steps_from_world = transpose(unpack_axes(bounds.rotation)) * (0.5 * CORNER_STEPS / max(bounds.radius_m, 1e-30));
    mat3 axes = steps_from_world * box.axes;
    vec3 reach = abs(axes[0]) + abs(axes[1]) + abs(axes[2]);
    vec3 center = steps_from_world * box.center + 0.5 * CORNER_STEPS;
    bounds.low = pack_corner(floor(center - reach));
    bounds.high = pack_corner(ceil(center + reach));
}

// The box, relative to `origin`.
Box unpack_box(CharacterBounds bounds, vec3 origin) {
    mat3 axes = unpack_axes(bounds.rotation) * (bounds.radius_m / CORNER_STEPS);
    vec3 low = unpack_corner(bounds.low);
    vec3 high = unpack_corner(bounds.high);
    vec3 size = high - low;
    return Box((bounds.center - origin) + axes * (low + high - CORNER_STEPS),
        mat3(axes[0] * size.x, axes[1] * size.y, axes[2] * size.z));
}

#endif
