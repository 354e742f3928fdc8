#version 460
// One workgroup narrows one hardware draw of one part to the characters that show that part, by copying them to a list of
// their own. If there is no room for that list the draw keeps them all, and its vertex shader drops the hidden part.

#include "common/dispatch.glsl"
#include "common/outfit.glsl"

layout(push_constant) uniform Push { SelectParams params; };
layout(binding = AUTO) readonly buffer PartDraws { uint part_draws[]; };
layout(binding = AUTO) readonly buffer Ranges { DrawRange ranges[]; };
layout(binding = AUTO) buffer Commands { DrawIndexedArgs commands[]; };
layout(binding = AUTO) buffer Instances { Instance instances[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

#include "common/triangle_count.glsl"

shared uint wearer_count;
// Where the new list starts, or NONE if the draw keeps its own.
shared uint first_copy;

bool shows(uint instance, uint part) {
    return !hides(outfit_of(instances[instance].character), part);
}

void make_room(uint command, uint count) {
    first_copy = NONE;
    if (wearer_count == count) return;
    uint first = atomicAdd(totals.part_instances, wearer_count);
    if (wearer_count != 0u && first + wearer_count > params.part_instance_capacity) return;
    first_copy = params.first_part_instance + first;
    commands[command].first_instance = wearer_count == 0u ? 0u : first_copy;
    commands[command].instance_count = wearer_count;
}

void main() {
    if (group_index() >= totals.part_draws[params.round]) return;
    uint command = part_draws[group_index()];
    DrawRange range = ranges[command % params.range_count];
    uint count = commands[command].instance_count;
    uint first = commands[command].first_instance + gl_LocalInvocationIndex;
    uint end = commands[command].first_instance + count;
    if (gl_LocalInvocationIndex == 0u) wearer_count = 0u;
    barrier();

    uint own_count = 0u;
    for (uint at = first; at < end; at += GROUP_SIZE) own_count += uint(shows(at, range.part));
    uint next = atomicAdd(wearer_count, own_count);
    memoryBarrierBuffer();
    barrier();

    if (gl_LocalInvocationIndex == 0u) {
        make_room(command, count);
        count_triangles(commands[command].instance_count, range.triangle_count);
    }
    barrier();

    for (uint at = first; at < end && first_copy != NONE; at += GROUP_SIZE) {
        if (shows(at, range.part)) instances[first_copy + next++] = instances[at];
    }
}
