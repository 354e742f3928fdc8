// Quaternions. CPU reference: animation/rotation.rs.
#ifndef ROTATION_GLSL
#define ROTATION_GLSL

#include "common/math.glsl"

const vec4 NO_ROTATION = vec4(0.0, 0.0, 0.0, 1.0);

// The rotation `b`, followed by the rotation `a`.
vec4 quat_multiply(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec4 conjugate(vec4 q) {
    return vec4(-q.xyz, q.w);
}

vec4 unit_rotation(vec4 q) {
    return dot(q, q) > 1e-20 ? normalize(q) : NO_ROTATION;
}

vec4 nlerp(vec4 a, vec4 b, float t) {
    return unit_rotation(mix(a, dot(a, b) < 0.0 ? -b : b, t));
}

// Turns `rotation` further by a rotation vector: about the direction of `angles`, by its length in radians.
vec4 spun(vec4 rotation, vec3 angles) {
    vec2 half_turn = cos_sin(0.5 * length(angles));
    return unit_rotation(quat_multiply(vec4(safe_normalize(angles) * half_turn.y, half_turn.x), rotation));
}

vec3 unit_or(vec3 v, vec3 otherwise) {
    return dot(v, v) > 1e-20 ? normalize(v) : otherwise;
}

// The part of `v` that is perpendicular to a unit vector.
vec3 perpendicular_part(vec3 v, vec3 unit) {
    return v - unit * dot(v, unit);
}

vec3 any_perpendicular(vec3 unit) {
    return normalize(perpendicular_part(abs(unit.x) < 0.8 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0), unit));
}

// The shortest-arc rotation from one direction to another, or none if either is zero. If they are opposite, it turns
// about `axis`.
vec4 arc_about(vec3 from, vec3 to, vec3 axis) {
    from = unit_or(from, vec3(0.0));
    to = unit_or(to, vec3(0.0));
    if (from == vec3(0.0) || to == vec3(0.0)) return NO_ROTATION;
    vec3 halfway = from + to;
    if (dot(halfway, halfway) < 1e-8) {
        return vec4(unit_or(perpendicular_part(axis, from), any_perpendicular(from)), 0.0);
    }
    return normalize(vec4(cross(from, halfway), 0.5 * dot(halfway, halfway)));
}

vec4 arc(vec3 from, vec3 to) {
    return arc_about(from, to, vec3(0.0));
}

// Clamps the angle of a rotation. `limit` is the cosine and sine of half the largest angle.
vec4 limited(vec4 q, vec2 limit) {
    if (q.w < 0.0) q = -q;
    float sine = length(q.xyz);
    return sine * limit.x > q.w * limit.y ? vec4(q.xyz * (limit.y / sine), limit.x) : q;
}

// The rotation that is left of a matrix once its first two columns are made orthonormal.
vec4 rotation_of(mat3 m) {
    vec3 x = unit_or(m[0], vec3(1.0, 0.0, 0.0));
    vec3 y = unit_or(perpendicular_part(m[1], x), any_perpendicular(x));
    vec3 z = cross(x, y);
    vec4 q = z.z < 0.0 ? (x.x > y.y ? vec4(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y)
                                    : vec4(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z))
                       : (x.x < -y.y ? vec4(z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x)
                                     : vec4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z));
    return normalize(q);
}

#endif
