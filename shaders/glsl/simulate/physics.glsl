// The colliders, force fields and turbulence that particles, bodies and cloth share. Positions here are in the world,
// not relative to the eye. CPU reference: passes/simulate/physics/reference.rs.
#ifndef WORLD_GLSL
#define WORLD_GLSL

#include "spec_constants.glsl"
#include "common/navmesh.glsl"
#include "common/rotation.glsl"

layout(binding = AUTO) uniform WorldBlock { World world; };

// A sphere's penetration into something, along `normal`. They do not touch unless `depth` is positive.
struct Contact {
    vec3 normal;
    float depth;
};

// A sphere that has sunk this far into a level's floor still comes back up. It is a tick's fall at 18 m/s.
const float FLOOR_THICKNESS_M = 0.3;

// `surface` is a height, and its slopes along x and z.
Contact surface_contact(vec3 surface, vec3 center, float radius) {
    vec3 normal = normalize(vec3(-surface.y, 1.0, -surface.z));
    return Contact(normal, radius - (center.y - surface.x) * normal.y);
}

// The contact with what lies under a sphere: a level's floor, or else the terrain or the plane. `wall` is that with the
// nearest wall of that floor, which counts as being as high as a walker.
Contact ground_contact(vec3 center, float radius, out Contact wall) {
    wall = Contact(vec3(0.0), -1.0);
    if (LEVEL) {
        Floor under = floor_under(center, FLOOR_THICKNESS_M);
        if (center.y < under.surface.x + actor_params.mesh.height_m) {
            wall = Contact(vec3(under.wall_normal.x, 0.0, under.wall_normal.y), radius - under.wall_distance_m);
        }
        if (under.surface.x > -1e30) return surface_contact(under.surface, center, radius);
    }
    if (world.has_floor == 0u) return Contact(vec3(0.0, 1.0, 0.0), -1.0);
    if (!TERRAIN) return Contact(vec3(0.0, 1.0, 0.0), radius - center.y);
    return surface_contact(terrain_at(center.xz), center, radius);
}

Contact ground_contact(vec3 center, float radius) {
    Contact wall;
    return ground_contact(center, radius, wall);
}

Contact obstacle_contact(uint index, vec3 center, float radius) {
    Obstacle obstacle = world.obstacles[index];
    vec3 within = rotate(conjugate(obstacle.rotation), center - obstacle.center);
    vec3 beyond = abs(within) - obstacle.half_m;
    float nearest = max3(beyond);
    // From inside, the way out is through the nearest face.
    vec3 way = nearest > 0.0
        ? max(beyond, 0.0)
        : beyond.y == nearest ? vec3(0.0, 1.0, 0.0) : beyond.x == nearest ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
    vec3 normal = safe_normalize(mix(way, -way, lessThan(within, vec3(0.0))));
    return Contact(
        rotate(obstacle.rotation, normal), radius + obstacle.radius_m - (nearest > 0.0 ? length(way) : nearest));
}

// The speed with which a sphere met a surface: its speed now, less what it has gained while sinking in. With an exact
// free fall, bounces then lose only what restitution takes.
float speed_at_contact(Contact contact, vec3 velocity, vec3 acceleration) {
    float speed = dot(velocity, contact.normal);
    return sqrt(max(speed * speed + 2.0 * min(dot(acceleration, contact.normal), 0.0) * contact.depth, 0.0));
}

// The acceleration of the attractors and vortices. Each fades evenly to nothing at its radius.
vec3 field_at(vec3 position) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < world.field_count; i++) {
        ForceField field = world.fields[i];
        vec3 offset = field.center - position;
        vec3 inwards = safe_normalize(perpendicular_part(offset, field.axis));
        sum += (inwards * field.pull + cross(inwards, field.axis) * field.whirl)
            * max(1.0 - length(offset) / field.radius_m, 0.0);
    }
    return sum;
}

// Turbulence: a divergence-free flow of about unit speed, made of two Arnold-Beltrami-Childress flows that drift apart.
vec3 swirl_at(vec3 angles, uint tick) {
    float turns = float(tick % SWIRL_TICKS) / float(SWIRL_TICKS);
    vec3 wide = fract(angles / (2.0 * PI) + turns * vec3(11.0, 13.0, 17.0)) * (2.0 * PI) - PI;
    vec3 fine = fract(angles * (2.31 / (2.0 * PI)) - turns * vec3(29.0, 23.0, 31.0)) * (2.0 * PI) - PI;
    return 0.5 * (sin(wide.zxy) + cos(wide.yzx)) + 0.3 * (sin(fine.yzx) + cos(fine.zxy));
}

vec3 clamp_length(vec3 velocity, float most) {
    return velocity * min(1.0, most * inversesqrt(max(dot(velocity, velocity), 1e-20)));
}

#endif
