#version 460
// The second step of finding a joint: it solves the character's IK.

#include "simulate/attachments/run.glsl"
#include "deform/pose/ik.glsl"

void main() {
    if (open_workspace()) solve_ik(read_header());
}
