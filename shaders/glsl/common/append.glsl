// Subgroup (wave) aggregated atomics and scalarised reads. Counting and appending take one atomic for a subgroup, of
// whatever size, instead of one for each invocation.
//
// Vulkan does not promise that a subgroup which has diverged will reconverge, unless the whole workgroup was in uniform
// control flow before. So only APPEND_IF passes a value on after a branch, and it must be reached in uniform control flow.
// The other macros are right for whichever invocations happen to run them together.
#ifndef APPEND_GLSL
#define APPEND_GLSL

#extension GL_KHR_shader_subgroup_ballot : require

// Sets `row` to `table[index]`. Neighbours usually want the same row, and then the subgroup reads it once.
#define READ_SHARED_ROW(row, table, index) { \
    uint first_ = subgroupBroadcastFirst(index); \
    row = subgroupBallot((index) != first_) == uvec4(0u) ? table[first_] : table[index]; \
}

// A waterfall loop: runs `statement` once for each distinct `value` in the subgroup, with `same` as the name of that
// value. `same` is uniform, so whatever is indexed by it is read once for the subgroup.
#define FOR_EACH_DISTINCT(same, value, statement) for (bool waiting_ = true; waiting_;) { \
    uint same = subgroupBroadcastFirst(value); \
    waiting_ = same != (value); \
    if (!waiting_) { statement; } \
}

// Adds the invocations for which `condition` holds to `counter`, which is the same for all.
#define COUNT_IF(counter, condition) { \
    bool counts_ = condition; \
    uvec4 mask_ = subgroupBallot(counts_); \
    uint rank_ = subgroupBallotExclusiveBitCount(mask_); \
    uint count_ = subgroupBallotBitCount(mask_); \
    if (counts_ && rank_ == 0u) atomicAdd(counter, count_); \
}

// Adds 1 to `counters[index]`. Those that have the first invocation's index share one atomic, and the others take one
// each. That is rare, because neighbours in a cell seldom differ.
#define COUNT_IN(counters, index) { \
    uint index_ = index; \
    bool together_ = index_ == subgroupBroadcastFirst(index_); \
    uvec4 mask_ = subgroupBallot(together_); \
    uint rank_ = subgroupBallotExclusiveBitCount(mask_); \
    uint count_ = subgroupBallotBitCount(mask_); \
    if (!together_ || rank_ == 0u) atomicAdd(counters[index_], together_ ? count_ : 1u); \
}

// Where `wanted` holds, sets `slot` as `atomicAdd(counter, 1)` would. `which` identifies the counter, since invocations
// may use different ones. The first invocation does one atomic for all that have its counter, whether or not it wants a
// slot itself.
//
// Every invocation of the workgroup must reach it together: outside any branch that depends on the invocation, and
// with none having returned. Elsewhere, use a plain `atomicAdd`.
#define APPEND_IF(slot, wanted, counter, which) { \
    bool wanted_ = wanted; \
    bool has_first_counter_ = (which) == subgroupBroadcastFirst(which); \
    bool together_ = wanted_ && has_first_counter_; \
    uvec4 mask_ = subgroupBallot(together_); \
    uint count_ = subgroupBallotBitCount(mask_); \
    uint added_ = mix(uint(wanted_ && !has_first_counter_), count_, subgroupElect()); \
    uint base_ = 0u; \
    if (added_ != 0u) base_ = atomicAdd(counter, added_); \
    slot = mix(base_, subgroupBroadcastFirst(base_) + subgroupBallotExclusiveBitCount(mask_), together_); \
}

#endif
