// How skinning divides an LOD among invocations.

#include "layout.glsl"
#include "common/math.glsl"

// The invocations that one pose takes. The arguments are those fields of its LodInfo.
uint skinning_invocations(uint vertex_count, uint part_count) {
    return part_count == 0u ? vertex_count : div_ceil(vertex_count, PARTED_SKINNING_RUN);
}
