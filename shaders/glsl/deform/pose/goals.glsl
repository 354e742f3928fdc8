// Reads an actor's IK goals, and the joints that they involve, from the arena.
#ifndef GOALS_GLSL
#define GOALS_GLSL

#include "common/actors.glsl"

bool is_active(IkSolver solver, IkAim aim) {
    return aim.weight > 0.0 && (solver.kind != IK_FEET || actor_params.terrain_size.x + actor_params.mesh.polygon_count != 0u);
}

bool has_active_goal(Actor actor) {
    if (actor.ik == 0u) return false;
    IkHeader ik = READ_IkHeader(actor.ik);
    for (uint s = 0u; s < ik.solver_count; s++) {
        if (is_active(ROW(IkSolver, ik.solvers, s), ROW(IkAim, actor.aims, s))) return true;
    }
    return false;
}

// In the next three, `ik` is where an IkHeader is, or 0 for none.
uint place_count(uint ik) {
    return ik == 0u ? 0u : READ_IkHeader(ik).joint_count;
}

uint joint_at_place(uint ik, uint place) {
    return ROW(IkJoint, READ_IkHeader(ik).joints, place).joint;
}

// NONE for a joint that IK does not involve.
uint place_of_joint(uint ik, uint joint) {
    return ik == 0u ? NONE : arena[READ_IkHeader(ik).places + joint];
}

#endif
