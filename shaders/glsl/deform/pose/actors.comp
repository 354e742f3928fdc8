#version 460
// The pose kernel of a model with actors: a pose may blend clips, and be bent by IK.

#include "deform/pose/walk.glsl"
#include "deform/pose/ik.glsl"

layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

void begin_pose(PoseJob job) {
    if ((job.clip & JOB_ACTOR) == 0u) {
        begin_clip(job.clip, job.time_s);
        return;
    }
    Actor actor = actors[job.clip & ~JOB_ACTOR];
    begin_actor(actor);
    uint solves = solve_ik(actor, transforms[slot_of(actor)]);
    if (solves != 0u && params.argument == 0u) atomicAdd(totals.ik_solves, solves);
}

Local posed_joint(uint joint) {
    return solved_joint(joint);
}

float posed_morph(uint morph) {
    return blended(morph, true).position.x;
}
