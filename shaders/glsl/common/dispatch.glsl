// Indexing for one-dimensional kernels. Their workgroups are dispatched in rows of GROUPS_PER_ROW, since one dimension
// of a dispatch may hold only 65,535.
#ifndef DISPATCH_GLSL
#define DISPATCH_GLSL

#include "layout.glsl"
#include "common/math.glsl"

// A kernel may define a larger size, such as one whose shared memory would leave room for too few small workgroups.
#ifndef WORKGROUP_SIZE
#define WORKGROUP_SIZE GROUP_SIZE
#endif
layout(local_size_x = WORKGROUP_SIZE) in;

// The last row is padded, so this can pass the count that was asked for.
uint group_index() {
    return gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x;
}

uint invocation_index() {
    return group_index() * WORKGROUP_SIZE + gl_LocalInvocationIndex;
}

DispatchArgs dispatch_of(uint groups) {
    return DispatchArgs(min(groups, GROUPS_PER_ROW), div_ceil(groups, GROUPS_PER_ROW), 1u);
}

// Grows `args`, which start as zeros, to at least `groups` workgroups.
#define GROW_DISPATCH(args, groups) { \
    DispatchArgs grown_ = dispatch_of(groups); \
    atomicMax(args.x, grown_.x); \
    atomicMax(args.y, grown_.y); \
    atomicMax(args.z, 1u); \
}

#endif
