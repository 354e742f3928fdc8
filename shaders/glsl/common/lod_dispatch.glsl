// Helps a kernel that is dispatched once for all LODs of all models. Each workgroup stays within one LOD, so its reads
// of that LOD's and its model's data are uniform. The includer's `params` must have `lod_count`.

#include "common/dispatch.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Work { LodWork work[]; };

// Sets `lod` to this workgroup's LOD, and `group` to its number within that LOD, by a binary search of the field of
// LodWork that `groups_end` names. A workgroup that only pads the dispatch returns from the calling function.
#define FIND_LOD(lod, group, groups_end) { \
    lod = 0u; \
    group = group_index(); \
    for (uint left_ = params.lod_count; left_ > 0u;) { \
        uint skipped_ = left_ / 2u + 1u; \
        uint end_ = work[lod + skipped_ - 1u].groups_end; \
        bool is_later_ = group_index() >= end_; \
        group = is_later_ ? group_index() - end_ : group; \
        lod += is_later_ ? skipped_ : 0u; \
        left_ = is_later_ ? left_ - skipped_ : left_ / 2u; \
    } \
    if (lod == params.lod_count) return; \
}
