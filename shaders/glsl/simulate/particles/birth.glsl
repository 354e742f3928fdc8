// Spawns a particle. CPU reference: passes/simulate/particles/reference.rs.

#include "common/random.glsl"
#include "simulate/particles/pool.glsl"

// The joint of each emitter, or of each burst.
layout(binding = AUTO) readonly buffer Joints { Affine joints[]; };
// In a round of thinning, the new particles by that round's byte of their priority.
layout(binding = AUTO) buffer Histogram { uint histogram[]; };

// The bits of a priority that lie below this round's byte.
uint lower_bits() {
    return 8u * (THINNING_ROUNDS - 1u - params.round);
}

// Whether this round has any use for the particle of this seed. An emitter's seeds are consecutive, so any range of
// priorities holds the same share of each emitter's particles.
bool is_wanted(uint seed) {
    uint priority = spread_evenly(seed);
    if (params.round == THINNING_ROUNDS) return priority >= counts.lowest_priority;
    return (priority ^ counts.lowest_priority) >> lower_bits() < 256u;
}

mat3x4 joint_at(uint index) {
    return mat3x4(joints[index].rows[0], joints[index].rows[1], joints[index].rows[2]);
}

// A direction that is uniform over a cone's cap. The basis is from Duff et al., "Building an Orthonormal Basis,
// Revisited", 2017.
vec3 direction_in_cone(vec3 axis, float cos_spread, inout uint state) {
    float cosine = random_in(vec2(1.0, cos_spread), state);
    vec2 around = cos_sin(2.0 * PI * random(state));
    float side = axis.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + axis.z);
    float b = axis.x * axis.y * a;
    vec3 u = vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x);
    vec3 v = vec3(b, side + axis.y * axis.y * a, -axis.y);
    return axis * cosine + (u * around.x + v * around.y) * sqrt(max(1.0 - cosine * cosine, 0.0));
}

// A point of the emitter's shape and the direction there, in the world. A joint moves and turns a shape, but does not
// scale it.
mat2x3 point_of_shape(uint emitter, mat3x4 joint, inout uint state) {
    vec3 point = vec3(0.0);
    vec3 way = vec3(0.0, 1.0, 0.0);
    if (emitters[emitter].shape == SHAPE_SPHERE) {
        way = direction_in_cone(way, -1.0, state);
        point = way * pow(max(random(state), 1e-9), 1.0 / 3.0);
    } else if (emitters[emitter].shape == SHAPE_BOX) {
        for (int axis = 0; axis < 3; axis++) point[axis] = 2.0 * random(state) - 1.0;
    } else if (emitters[emitter].shape == SHAPE_DISC) {
        point.xz = cos_sin(2.0 * PI * random(state));
        point *= sqrt(random(state));
    }
    vec4 turn = quat_multiply(rotation_of(transpose(mat3(joint))), emitters[emitter].rotation);
    return mat2x3(vec4(emitters[emitter].position, 1.0) * joint + rotate(turn, point * emitters[emitter].half_m),
        rotate(turn, way));
}

// Spawns a particle from the position and direction in `start`, and simulates it until it is `age` ticks old. `state`
// is the random state, which began as `seed`.
void give_birth(uint emitter, mat2x3 start, uint age, uint seed, uint state) {
    vec3 velocity = direction_in_cone(start[1], emitters[emitter].cos_spread, state);
    velocity *= random_in(emitters[emitter].speed_m_s, state);
    uint lifetime = max(uint(random_in(emitters[emitter].lifetime_ticks, state) + 0.5), 1u);
    // Born at any moment of its tick, or a stream would come out in shells.
    vec3 position = start[0] + velocity * (random(state) * TICK_S);
    Particle particle = Particle(position, lifetime << 16, velocity, hash(state) << 16 | emitter);
    if (age >= lifetime || !advance(particle, emitter, age)) return;
    if (params.round == THINNING_ROUNDS) keep(particle, atomicAdd(counts.requested, 1u));
    else atomicAdd(histogram[spread_evenly(seed) >> lower_bits() & 255u], 1u);
}
