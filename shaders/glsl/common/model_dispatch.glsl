// A dispatch over all LODs of one model. Each workgroup is within one LOD, so what it reads of that is uniform.
// The includer's `params` have `first_lod` and `lod_count`.

#include "common/dispatch.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Work { LodWork work[]; };

// Sets this workgroup's `lod`, and its number `group` within that. Returns from a workgroup that pads the dispatch.
#define FIND_LOD(lod, group, groups_end) { \
    uint start_ = 0u, end_ = params.first_lod + params.lod_count; \
    for (lod = params.first_lod; lod < end_ && group_index() >= work[lod].groups_end; lod++) { \
        start_ = work[lod].groups_end; \
    } \
    if (lod == end_) return; \
    group = group_index() - start_; \
}
