#version 460
// One invocation gives one body an impulse for its next tick, if it is within a region.

#include "common/dispatch.glsl"
#include "common/volume.glsl"

layout(push_constant) uniform Push { RegionChange change; };
layout(binding = AUTO) buffer Bodies { BodyRecord bodies[]; };

void main() {
    uint body = invocation_index();
    if (body >= change.count || bodies[body].character == 0u || !contains(change.volume, bodies[body].position)) return;
    bodies[body].impulse += impulse_at(change, bodies[body].position);
}
