// Walkers report the density around them to their polygons, whose mean of that makes them costlier to route through.

#include "layout.glsl"

layout(binding = AUTO) buffer Congestions { Congestion congestions[]; };

// Up to this many persons a square metre, people walk freely.
const float FREE_DENSITY = 1.5;
// The units of the sums, in a square metre.
const float CONGESTION_ONE = 1024.0;

// A walker stands for the floor that it has to itself.
void report_density(uint polygon, float density) {
    if (density <= FREE_DENSITY) return;
    atomicAdd(congestions[polygon].taken, uint(CONGESTION_ONE / density));
    atomicAdd(congestions[polygon].weighted, uint(CONGESTION_ONE * (density - FREE_DENSITY) / density));
}
