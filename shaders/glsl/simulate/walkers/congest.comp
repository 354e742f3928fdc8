#version 460
// One invocation turns what walkers have reported to one polygon into its excess density.

#include "common/navmesh.glsl"
#include "common/dispatch.glsl"
#include "simulate/walkers/congestion.glsl"

// Routes that followed each change at once would swing a whole crowd from one door to the other and back.
const float BLEND = 0.17;

void main() {
    uint polygon = invocation_index();
    if (polygon >= actor_params.mesh.polygon_count) return;
    Congestion old = congestions[polygon];
    if (old.taken == 0u && old.excess == 0.0) return;
    float room = polygons[polygon].area_m2 * CONGESTION_ONE * float(CONGESTION_TICKS / ROUTE_TICKS);
    float excess = mix(old.excess, float(old.weighted) / max(max(room, float(old.taken)), 1.0), BLEND);
    congestions[polygon] = Congestion(0u, 0u, excess < 0.01 && old.taken == 0u ? 0.0 : excess);
}
