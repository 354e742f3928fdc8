// Helps a kernel that is dispatched once for all LODs of one model. Each workgroup stays within one LOD, so its reads
// of that LOD's data are uniform. The includer's `params` must have `first_lod` and `lod_count`.

#include "common/dispatch.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Work { LodWork work[]; };

// Sets `lod` to this workgroup's LOD, and `group` to its number within that LOD. `groups_end` names the field of
// LodWork to search. A workgroup that only pads the dispatch returns from the calling function.
#define FIND_LOD(lod, group, groups_end) { \
    uint start_ = 0u, end_ = params.first_lod + params.lod_count; \
    for (lod = params.first_lod; lod < end_ && group_index() >= work[lod].groups_end; lod++) { \
        start_ = work[lod].groups_end; \
    } \
    if (lod == end_) return; \
    group = group_index() - start_; \
}
