// The kernels of this folder find one joint of one character for each entry of a list: to place an attachment there, or
// to answer a joint query. One invocation takes one entry.

#include "common/dispatch.glsl"
#include "deform/pose/workspace.glsl"

layout(push_constant) uniform Push { AttachParams params; };

// Finds this invocation's part of the workspace. Returns false if it only pads the dispatch.
bool open_workspace() {
    first_row = invocation_index() * params.workspace_rows;
    return invocation_index() < params.count;
}

uint entry_index() {
    return params.first + invocation_index();
}
