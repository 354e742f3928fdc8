// How the software rasteriser divides an LOD among invocations.

#include "layout.glsl"
#include "common/math.glsl"

// The invocations that one character takes. The arguments are those fields of its LodInfo.
uint software_runs(uint software_step_count, uint part_count) {
    return div_ceil(software_step_count, part_count == 0u ? SOFTWARE_RUN : SOFTWARE_PARTED_RUN);
}
