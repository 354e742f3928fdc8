// A dispatch over all levels of one model. Each workgroup is within one level, so what it reads of that is uniform.
// The includer's `params` have `first_level` and `level_count`.

#include "common/dispatch.glsl"

layout(binding = 14) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 15) readonly buffer Work { LevelWork work[]; };

// Sets this workgroup's `level`, and its number `group` within that. Returns from a workgroup that pads the dispatch.
#define FIND_LEVEL(level, group, groups_end) { \
    uint start_ = 0u, end_ = params.first_level + params.level_count; \
    for (level = params.first_level; level < end_ && group_index() >= work[level].groups_end; level++) { \
        start_ = work[level].groups_end; \
    } \
    if (level == end_) return; \
    group = group_index() - start_; \
}
