// Subgroup (wave) aggregated atomics and scalarised reads. Counting and appending take one atomic for a subgroup, of
// whatever size, instead of one for each invocation.
#ifndef APPEND_GLSL
#define APPEND_GLSL

#extension GL_KHR_shader_subgroup_ballot : require

// Reads `table[index]`. Neighbours usually want the same row, and then the subgroup reads it once.
#define SHARED_ROW(table, index) (subgroupBallot((index) != subgroupBroadcastFirst(index)) == uvec4(0u) \
    ? table[subgroupBroadcastFirst(index)] : table[index])

// A waterfall loop: runs `statement` once for each distinct `value` in the subgroup, with `same` as the name of that
// value. `same` is uniform, so whatever is indexed by it is read once for the subgroup.
#define FOR_EACH_DISTINCT(same, value, statement) for (bool waiting_ = true; waiting_;) { \
    uint same = subgroupBroadcastFirst(value); \
    waiting_ = same != (value); \
    if (!waiting_) { statement; } \
}

// Adds the invocations for which `condition` holds to `counter`, which is the same for all.
#define COUNT_IF(counter, condition) { \
    uint count_ = subgroupBallotBitCount(subgroupBallot(condition)); \
    if (count_ != 0u && subgroupElect()) atomicAdd(counter, count_); \
}

// Sets `slot` as `atomicAdd(counter, 1)` would. `which` identifies the counter, since invocations may use different
// ones. Those that use the first invocation's counter share one atomic, and the others take one each. That is rare,
// because neighbours in a cell seldom differ.
#define APPEND(slot, counter, which) { \
    bool together_ = (which) == subgroupBroadcastFirst(which); \
    uvec4 mask_ = subgroupBallot(together_); \
    uint rank_ = subgroupBallotExclusiveBitCount(mask_); \
    uint count_ = together_ ? subgroupBallotBitCount(mask_) : 1u; \
    uint base_ = 0u; \
    if (!together_ || rank_ == 0u) base_ = atomicAdd(counter, count_); \
    uint shared_base_ = subgroupBroadcastFirst(base_); \
    slot = together_ ? shared_base_ + rank_ : base_; \
}

#endif
