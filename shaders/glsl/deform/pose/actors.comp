#version 460
// The kernel for actors' own poses, which may blend clips and be bent by IK.

#define JOB_KIND JOB_ACTOR
#include "deform/pose/walk.glsl"
#include "deform/pose/ik.glsl"

layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

void begin_pose(PoseJob job) {
    Actor actor = actors[job.clip];
    begin_actor(actor);
    uint solves = solve_ik(actor, transforms[slot_of(actor)]);
    if (solves != 0u && params.frame == 0u) atomicAdd(totals.ik_solves, solves);
}

Local posed_joint(uint joint) {
    return solved_joint(joint);
}

float posed_morph(uint morph) {
    return blended(morph, true).position.x;
}
