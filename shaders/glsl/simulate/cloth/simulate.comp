#version 460
// One workgroup takes one slot's cloth through the frame's ticks, and writes its pose. It is XPBD with one pass in each
// of many substeps: Macklin et al., "Small Steps in Physics Simulation", 2019. Tethers to the pins, from Kim et al.,
// "Long Range Attachments", 2012, take up what stretch is left. CPU reference: passes/simulate/cloth/reference.rs.
//
// Within a frame, positions are in the world's axes and relative to where the cloth's character is now.

#define ACTORS
#define ARENA
#define WORKGROUP_SIZE CLOTH_GROUP_SIZE

#include "simulate/cloth/slots.glsl"

layout(binding = AUTO) readonly buffer Shapes { ClothShape shapes[]; };
layout(binding = AUTO) readonly buffer Vertices { ClothVertex vertices[]; };
layout(binding = AUTO) readonly buffer Links { ClothLink links[]; };
layout(binding = AUTO) readonly buffer Joints { Affine joints[]; };
layout(binding = AUTO) buffer Points { ClothPoint points[]; };
layout(binding = AUTO) buffer SimulatedCount { uint simulated_count; };

// Each point's position, with its inverse mass in w.
shared vec4 positions[MAX_CLOTH_POINTS];
// The wearer's joints at the start of the frame's ticks, and at their end.
shared vec3 joints_from[MAX_CLOTH_JOINTS], joints_to[MAX_CLOTH_JOINTS];
// The bits of the farthest that any point is from its rest, in model units.
shared uint farthest;

uint slot, first, count;
// The slot of the cloth's model, and where its tables start.
uint model, first_vertex, first_link;
bool is_worn;
CharacterTransform now;
// Where the cloth's character is taken to have been before the frame's ticks.
vec3 start_position;
vec4 start_rotation;

#define FOR_EACH_POINT(i) for (uint i = gl_LocalInvocationIndex; i < count; i += WORKGROUP_SIZE)

ClothVertex vertex_at(uint i) {
    return vertices[first_vertex + i];
}

vec3 on_joint(uint joint, vec3 point) {
    Affine rows = joints[slot * MAX_CLOTH_JOINTS + joint];
    return vec4(point, 1.0) * mat3x4(rows.rows[0], rows.rows[1], rows.rows[2]) - now.position;
}

vec3 at_rest(uint i) {
    return rotate(now.rotation, vertex_at(i).rest * now.scale);
}

vec3 pin_target(uint i) {
    return is_worn && vertex_at(i).pin != PINNED_IN_PLACE ? on_joint(vertex_at(i).pin, vertex_at(i).on_joint) : at_rest(i);
}

// Sets where the cloth's character starts the frame's ticks. The ticks see as much of its motion as their time holds at
// its mean speed. The rest of the motion, or all of a teleport, moves the cloth rigidly. Returns whether it was
// teleported.
bool find_start() {
    CharacterTransform last = slots[slot].last;
    vec4 turn = quat_multiply(last.rotation, conjugate(now.rotation));
    vec3 back = last.position - now.position;
    vec3 angles = 2.0 * (turn.w < 0.0 ? -turn.xyz : turn.xyz);
    bool is_teleported = slots[slot].started == 0u
        || max(length(back) / max3(now.scale), length(angles))
            > TELEPORT_SPEED * min(params.elapsed_s, float(MAX_STEPS) * TICK_S);
    float share = is_teleported || world.steps == 0u ? 0.0 : min(float(world.steps) * TICK_S / params.elapsed_s, 2.0);
    start_position = is_teleported ? vec3(0.0) : back * share;
    start_rotation = is_teleported ? now.rotation : spun(now.rotation, angles * share);
    return is_teleported;
}

void load() {
    bool started = slots[slot].started != 0u;
    bool is_teleported = find_start();
    FOR_EACH_POINT(i) {
        vec3 own = (started ? points[first + i].position : vertex_at(i).rest) * now.scale;
        vec3 velocity = started ? rotate(start_rotation, points[first + i].velocity) : vec3(0.0);
        positions[i] = vec4(start_position + rotate(start_rotation, own), vertex_at(i).pin == NONE ? 1.0 : 0.0);
        // A pinned point has no velocity, so that field holds the position that it starts from.
        points[first + i].velocity = vertex_at(i).pin != NONE
            ? positions[i].xyz
            : is_teleported && world.steps != 0u ? 0.5 * velocity : velocity;
    }
    uint joint = gl_LocalInvocationIndex;
    if (is_worn && joint < shapes[model].joint_count) {
        joints_to[joint] = on_joint(joint, vec3(0.0));
        joints_from[joint] = started
            ? start_position + rotate(start_rotation, slots[slot].joints[joint].xyz * now.scale)
            : joints_to[joint];
    }
    if (joint == 0u) farthest = 0u;
}

vec3 normal_at(uint i) {
    uint column = i % shapes[model].columns;
    uint row = i / shapes[model].columns;
    vec3 along = positions[i + uint(column + 1u < shapes[model].columns)].xyz - positions[i - uint(column > 0u)].xyz;
    vec3 down = positions[i + (row + 1u < shapes[model].rows ? shapes[model].columns : 0u)].xyz
        - positions[i - (row > 0u ? shapes[model].columns : 0u)].xyz;
    return safe_normalize(cross(safe_normalize(down), safe_normalize(along)));
}

// Air pushes across the cloth, and a tenth as hard along it.
void apply_wind(uint tick) {
    FOR_EACH_POINT(i) {
        if (vertex_at(i).pin != NONE) continue;
        vec3 normal = normal_at(i);
        vec3 wind = world.wind
            + world.gustiness * length(world.wind) * swirl_at(2.0 * (now.position + positions[i].xyz), 4u * tick);
        vec3 air = wind - points[first + i].velocity;
        vec2 taken = 1.0 - exp(-shapes[model].drag_per_s * TICK_S * (1.0 + length(air)) * vec2(1.0, 0.1));
        points[first + i].acceleration =
            (normal * (dot(air, normal) * (taken.x - taken.y)) + air * taken.y) / TICK_S + world.gravity;
    }
}

void predict(float step_s, float progress) {
    FOR_EACH_POINT(i) {
        vec3 position = points[first + i].previous = positions[i].xyz;
        vec3 velocity = points[first + i].velocity;
        bool is_free = vertex_at(i).pin == NONE;
        positions[i].xyz = is_free
            ? position + (velocity + points[first + i].acceleration * step_s) * step_s
            : mix(velocity, pin_target(i), progress);
    }
}

void solve_links(uint batch, float step_s) {
    float softness = shapes[model].compliances[batch] / (step_s * step_s);
    for (uint l = (batch == 0u ? 0u : shapes[model].batch_ends[batch - 1u]) + gl_LocalInvocationIndex;
        l < shapes[model].batch_ends[batch]; l += WORKGROUP_SIZE) {
        uint a = links[first_link + l].ends & 0xffffu;
        uint b = links[first_link + l].ends >> 16;
        vec4 from = positions[a];
        vec4 to = positions[b];
        vec3 offset = to.xyz - from.xyz;
        vec3 pull =
            (offset - safe_normalize(offset) * length(links[first_link + l].rest * now.scale)) / max(from.w + to.w + softness, 1.0);
        positions[a].xyz = from.xyz + pull * from.w;
        positions[b].xyz = to.xyz - pull * to.w;
    }
}

vec3 outside_capsule(vec3 position, ClothCapsule capsule, float progress) {
    vec3 from = mix(joints_from[capsule.from], joints_to[capsule.from], progress);
    vec3 axis = mix(joints_from[capsule.to], joints_to[capsule.to], progress) - from;
    vec3 offset = position - from - axis * clamp(dot(position - from, axis) / max(dot(axis, axis), 1e-12), 0.0, 1.0);
    return position + safe_normalize(offset) * max(capsule.radius * max3(now.scale) - length(offset), 0.0);
}

// Only pinned points are read here besides an invocation's own, and those do not move.
void constrain(float step_s, float progress) {
    vec3 carried = -start_position / (float(world.steps) * TICK_S);
    FOR_EACH_POINT(i) {
        if (vertex_at(i).pin != NONE) continue;
        vec3 position = positions[i].xyz;
        if (vertex_at(i).tether != NONE) {
            vec3 pin = positions[vertex_at(i).tether].xyz;
            position = pin + clamp_length(position - pin, vertex_at(i).tether_length * max3(now.scale));
        }
        for (uint c = 0u; is_worn && c < shapes[model].capsule_count; c++) {
            position = outside_capsule(position, shapes[model].capsules[c], progress);
        }
        Contact ground = ground_contact(now.position + position, shapes[model].thickness * max3(now.scale));
        positions[i].xyz = position += ground.normal * max(ground.depth, 0.0);
        points[first + i].velocity = carried + clamp_length((position - points[first + i].previous) / step_s - carried,
            FASTEST_POINT * max3(now.scale));
    }
}

void run_tick(uint tick) {
    float step_s = TICK_S / float(shapes[model].substeps);
    apply_wind(world.last_tick - world.steps + tick);
    for (uint substep = 0u; substep < shapes[model].substeps; substep++) {
        float progress = float(tick * shapes[model].substeps + substep + 1u) / float(world.steps * shapes[model].substeps);
        barrier();
        predict(step_s, progress);
        for (uint batch = 0u; batch < LINK_BATCHES; batch++) {
            barrier();
            solve_links(batch, step_s);
        }
        barrier();
        constrain(step_s, progress);
    }
    barrier();
}

void write_words(uint at, vec4 values) {
    for (uint i = 0u; i < 4u; i++) arena[at + i] = floatBitsToUint(values[i]);
}

// `pose` is a SuppliedHeader, a SuppliedJoint for each point, and at its end an error for each LOD.
void store(uint pose) {
    vec4 back = conjugate(now.rotation);
    float weight = smoothstep(0.0, 1.0, slots[slot].weight);
    FOR_EACH_POINT(i) {
        vec3 own = rotate(back, positions[i].xyz);
        vec3 normal = rotate(back, normal_at(i)) * now.scale;
        points[first + i].position = own / now.scale;
        points[first + i].velocity = rotate(back, points[first + i].velocity);
        uint at = pose + SuppliedHeader_WORDS + i * SuppliedJoint_WORDS;
        write_words(at, arc(vertex_at(i).normal, normal));
        write_words(at + 4u, vec4(own / now.scale, weight));
        write_words(at + 8u, vec4(1.0));
        atomicMax(farthest, floatBitsToUint(weight * distance(own / now.scale, vertex_at(i).rest)));
    }
}

// Makes the simulated pose the actor's supplied pose. No coarser LOD has all the points, so each has an error as large
// as the cloth's farthest move.
void publish(uint actor, uint pose) {
    uint errors = pose + params.pose_words - MAX_LODS;
    for (uint lod = 0u; lod < MAX_LODS; lod++) arena[errors + lod] = lod == 0u ? 0u : farthest;
    arena[pose] = arena[pose + 1u] = farthest;
    actors[actor].supplied = pose;
    actors[actor].deviation = actors[actor].spill = uintBitsToFloat(farthest);
    actors[actor].lod_errors = arena[pose + 2u] = errors;
    atomicAdd(simulated_count, 1u);
    if (world.steps == 0u && slots[slot].started != 0u) return;
    for (uint joint = 0u; is_worn && joint < shapes[model].joint_count; joint++) {
        slots[slot].joints[joint].xyz = rotate(conjugate(now.rotation), joints_to[joint]) / now.scale;
    }
    slots[slot].last = now;
    slots[slot].started = 1u;
}

void main() {
    slot = group_index();
    if (slot >= slots.length() || slots[slot].record == 0u) return;
    ClothRecord record = records[slots[slot].record - 1u];
    CharacterHeader header = headers[record.character - 1u];
    model = header.model;
    first_vertex = shapes[model].first_vertex;
    first_link = shapes[model].first_link;
    first = slot * params.stride;
    count = shapes[model].columns * shapes[model].rows;
    is_worn = record.wearer != NONE;
    now = transforms[record.character - 1u];

    load();
    barrier();
    for (uint tick = 0u; tick < world.steps; tick++) run_tick(tick);
    uint pose = params.first_word + slot * params.pose_words;
    store(pose);
    barrier();
    if (gl_LocalInvocationIndex == 0u) publish(header.actor, pose);
}
