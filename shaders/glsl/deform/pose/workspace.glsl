// The memory in which the kernels that pose one actor hand their results on. Arrays of an invocation's own would spill to
// scratch memory, and few waves would then fit a GPU at once.
//
// An actor's part is a row of header, then its blend list, then IK_GOAL_ROWS rows, and then IK_JOINT_ROWS for each joint
// that its IK involves. The blend list has a row for each layer, followed by one for each of that layer's samples.
#ifndef WORKSPACE_GLSL
#define WORKSPACE_GLSL

#include "layout.glsl"
#include "deform/pose/local.glsl"

layout(binding = AUTO) buffer Workspace { uvec4 workspace[]; };

// Where this invocation's actor has its part. A kernel sets it first.
uint first_row;

struct WorkspaceHeader {
    // The row after the blend list, or 0 if there is nothing to pose.
    uint list_end;
    // Where the application's supplied joints start in the arena, or 0 for none.
    uint supplied_joints;
    // Where the IkHeader is in the arena, or 0 unless a goal is active.
    uint ik;
    uint actor;
};

// One layer of a blend. `mask` is where its joint weights start in the arena, or 0 for none.
struct Layer {
    // The row after its last sample.
    uint end;
    uint mask;
    float weight;
    bool additive;
};

// One clip in a blend. If `reference` is not NONE, the clip is additive: its difference from the first frame of the
// clip `reference` is blended.
struct Sample {
    uint clip;
    uint reference;
    float weight;
    float time_s;
};

WorkspaceHeader read_header() {
    uvec4 row = workspace[first_row];
    return WorkspaceHeader(row.x, row.y, row.z, row.w);
}

void write_header(WorkspaceHeader header) {
    workspace[first_row] = uvec4(header.list_end, header.supplied_joints, header.ik, header.actor);
}

Layer read_layer(uint row) {
    return Layer(workspace[row].x, workspace[row].y, uintBitsToFloat(workspace[row].z), workspace[row].w != 0u);
}

void write_layer(uint row, Layer layer) {
    workspace[row] = uvec4(layer.end, layer.mask, floatBitsToUint(layer.weight), layer.additive);
}

Sample read_sample(uint row) {
    uvec4 words = workspace[row];
    return Sample(words.x, words.y, uintBitsToFloat(words.z), uintBitsToFloat(words.w));
}

void write_sample(uint row, Sample of_clip) {
    workspace[row] = uvec4(of_clip.clip, of_clip.reference, floatBitsToUint(vec2(of_clip.weight, of_clip.time_s)));
}

// A local transform takes three rows: position, rotation and scale.
Local read_local(uint row) {
    return Local(uintBitsToFloat(workspace[row].xyz), uintBitsToFloat(workspace[row + 1u]),
        uintBitsToFloat(workspace[row + 2u].xyz));
}

void write_local(uint row, Local local) {
    workspace[row] = uvec4(floatBitsToUint(local.position), 0u);
    workspace[row + 1u] = floatBitsToUint(local.rotation);
    workspace[row + 2u] = uvec4(floatBitsToUint(local.scale), 0u);
}

// A joint's index among those that IK involves is called its place.
uint row_of_place(WorkspaceHeader header, uint place) {
    return header.list_end + IK_GOAL_ROWS + IK_JOINT_ROWS * place;
}

#endif
