// Inverse kinematics on an actor's blended pose: two-bone limbs, CCD chains, look-at and foot placement. CPU reference:
// animation/ik/solve.rs.
//
// Only the joints that the goals involve are kept, in `working_pose`, and a joint's index there is called its place.
// Each goal is solved in the space of its first joint's parent, the base, so scaled and mirrored characters need
// nothing special.

#include "deform/pose/blend.glsl"

IkHeader ik;
// Where the table from joints to places starts in the arena, or 0 if nothing was solved.
uint solved_places = 0u;
Local working_pose[MAX_IK_JOINTS];
// A chain's rotations before it is solved.
vec4 unsolved[MAX_IK_JOINTS];

uint parent_of(uint place) {
    return ROW(IkJoint, ik.joints, place).parent;
}

IkLink link_of(IkSolver solver, uint index) {
    return ROW(IkLink, ik.links, solver.first_link + index);
}

vec3 to_parent(Local local, vec3 point) {
    return local.position + rotate(local.rotation, point * local.scale);
}

// From a joint's space to an ancestor's, or to the model's for NONE.
mat3x4 ancestor_from(uint place, uint ancestor) {
    mat3x4 matrix = mat3x4(1.0);
    for (; place != ancestor; place = parent_of(place)) matrix = multiply(compose(working_pose[place]), matrix);
    return matrix;
}

vec4 rotation_in(uint place, uint ancestor) {
    vec4 rotation = NO_ROTATION;
    for (; place != ancestor; place = parent_of(place)) {
        rotation = quat_multiply(working_pose[place].rotation, rotation);
    }
    return rotation;
}

vec3 origin_of(mat3x4 matrix) {
    return vec3(matrix[0].w, matrix[1].w, matrix[2].w);
}

// The vector that the matrix takes to `v`; zero if it flattens space.
vec3 inverse_transform_vector(mat3x4 m, vec3 v) {
    float size = max(max3(abs(m[0].xyz) + abs(m[1].xyz) + abs(m[2].xyz)), 1e-30);
    vec3 x = m[0].xyz / size;
    vec3 y = m[1].xyz / size;
    vec3 z = m[2].xyz / size;
    float volume = dot(x, cross(y, z));
    return abs(volume) < 1e-9 ? vec3(0.0) : mat3(cross(y, z), cross(z, x), cross(x, y)) * v / (volume * size);
}

vec3 inverse_transform_point(mat3x4 matrix, vec3 point) {
    return inverse_transform_vector(matrix, point - origin_of(matrix));
}

// Turns a joint by a rotation that is given in the space of an ancestor.
void turn_in(uint place, uint ancestor, vec4 turn) {
    vec4 parent = rotation_in(parent_of(place), ancestor);
    working_pose[place].rotation = normalize(
        quat_multiply(quat_multiply(conjugate(parent), quat_multiply(turn, parent)), working_pose[place].rotation));
}

// Analytic two-bone IK. `target` and `pole` are in base space. The middle joint's link says which way a straight limb
// folds.
void two_bone(uint upper, IkLink middle, uint tip, vec3 target, vec3 pole, bool has_pole) {
    uint base = parent_of(upper);
    vec3 a = working_pose[upper].position;
    vec3 b = origin_of(ancestor_from(middle.place, base));
    vec3 c = origin_of(ancestor_from(tip, base));
    float first = distance(a, b);
    float second = distance(b, c);
    if (min(first, second) < 1e-9) return;
    vec3 along = (b - a) / first;
    vec3 lower = (c - b) / second;
    vec3 fold = perpendicular_part(lower, along);
    vec3 usual = perpendicular_part(rotate(rotation_in(middle.place, base), middle.axis), along);
    // A limb that is straight, or a little past it, is mirrored to its usual side.
    float mirrored = 2.0 * max(0.01 - dot(fold, usual), 0.0) * clamp(2.0 - length(fold) / STRAIGHT_SINE, 0.0, 1.0);
    fold = unit_or(fold + usual * mirrored, any_perpendicular(along));
    // The limb stops just short of straight and of fully folded, where its angle would change without bound.
    float reach = clamp(distance(a, target), abs(first - second) + 1e-4 * (first + second), 0.9999 * (first + second));
    float cosine = clamp((reach * reach - first * first - second * second) / (2.0 * first * second), -1.0, 1.0);
    vec3 bent = along * cosine + fold * sqrt(1.0 - cosine * cosine);
    vec3 hinge = cross(along, fold);
    turn_in(middle.place, base, arc_about(lower, bent, hinge));

    vec3 end = along * first + bent * second;
    vec3 way = unit_or(target - a, normalize(end));
    vec4 swing = arc_about(end, way, hinge);
    if (has_pole) {
        // The pole counts for less as it nears the limb's line, where it says nothing.
        vec3 wanted = cross(unit_or(pole - a, way), way);
        vec3 now = rotate(swing, hinge);
        float pole_weight = min(length(wanted) * 20.0, 1.0);
        swing = quat_multiply(arc_about(now, mix(now, unit_or(wanted, now), pole_weight), way), swing);
    }
    working_pose[upper].rotation = normalize(quat_multiply(swing, working_pose[upper].rotation));
}

void solve_limb(IkSolver solver, IkAim aim, mat3x4 world_from_base) {
    uint upper = link_of(solver, 0u).place;
    IkLink middle = link_of(solver, 1u);
    vec4 before[2] = {working_pose[upper].rotation, working_pose[middle.place].rotation};
    vec3 target = inverse_transform_point(world_from_base, aim.target);
    vec3 pole = inverse_transform_point(world_from_base, aim.pole);
    two_bone(upper, middle, link_of(solver, 2u).place, target, pole, aim.has_pole != 0u);
    working_pose[upper].rotation = nlerp(before[0], working_pose[upper].rotation, aim.weight);
    working_pose[middle.place].rotation = nlerp(before[1], working_pose[middle.place].rotation, aim.weight);
}

vec4 within_limit(IkLink link, vec4 rotation) {
    vec4 turn = quat_multiply(conjugate(link.neutral), rotation);
    if (link.axis != vec3(0.0)) turn = unit_rotation(vec4(link.axis * dot(turn.xyz, link.axis), turn.w));
    return normalize(quat_multiply(link.neutral, limited(turn, link.limit)));
}

// One round of cyclic coordinate descent, from the tip. Returns where the tip ends up, in base space.
vec3 ccd_sweep(IkSolver solver, uint base, vec3 target) {
    uint last = link_of(solver, solver.link_count - 1u).place;
    vec3 tip = working_pose[last].position;
    target = inverse_transform_point(ancestor_from(parent_of(last), base), target);
    for (uint i = solver.link_count - 1u; i > 0u; i--) {
        IkLink link = link_of(solver, i - 1u);
        Local local = working_pose[link.place];
        vec3 from = perpendicular_part(tip * local.scale, link.axis);
        vec3 to = perpendicular_part(target * local.scale, link.axis);
        target = to_parent(local, target);
        local.rotation = within_limit(link, quat_multiply(local.rotation, arc_about(from, to, link.axis)));
        working_pose[link.place].rotation = local.rotation;
        tip = to_parent(local, tip);
    }
    return tip;
}

void solve_chain(IkSolver solver, IkAim aim, mat3x4 world_from_base) {
    uint base = parent_of(link_of(solver, 0u).place);
    uint joints = solver.link_count - 1u;
    for (uint i = 0u; i < joints; i++) {
        IkLink link = link_of(solver, i);
        unsolved[i] = working_pose[link.place].rotation;
        working_pose[link.place].rotation = within_limit(link, unsolved[i]);
    }
    vec3 target = inverse_transform_point(world_from_base, aim.target);
    vec3 miss = target - origin_of(ancestor_from(link_of(solver, joints).place, base));
    // Aiming a little aside at first bends a straight chain whose target is on its own line.
    vec3 lead = vec3(0.03, 0.05, 0.08) * length(miss);
    for (uint step = 0u; step < solver.steps && length(vec4(miss, 0.0) * world_from_base) > solver.distance; step++) {
        miss = target - ccd_sweep(solver, base, target + lead);
        lead = CHAIN_MOMENTUM * (lead + miss);
    }
    for (uint i = 0u; i < joints; i++) {
        uint place = link_of(solver, i).place;
        working_pose[place].rotation = nlerp(unsolved[i], working_pose[place].rotation, aim.weight);
    }
}

void solve_look(IkSolver solver, IkAim aim, mat3x4 world_from_base) {
    IkLink link = link_of(solver, 0u);
    Local local = working_pose[link.place];
    vec3 facing = unit_or(rotate(local.rotation, link.axis * local.scale), vec3(0.0));
    vec3 way = unit_or(inverse_transform_point(world_from_base, aim.target) - local.position, facing);
    // It gives up on a target straight behind, rather than snap from one shoulder to the other.
    float interest = smoothstep(-1.0, -0.8, dot(facing, way));
    working_pose[link.place].rotation =
        quat_multiply(nlerp(NO_ROTATION, limited(arc(facing, way), link.limit), aim.weight * interest), local.rotation);
}

// Returns the ground's height under a point, relative to the character's position, and then its two slopes.
vec3 ground_under(vec3 point, CharacterTransform transform, IkSolver solver) {
    vec3 ground = terrain_at(transform.position.xz + point.xz);
    float most = solver.distance * transform.scale.y;
    return vec3(clamp(ground.x - transform.position.y, -most, most), ground.yz);
}

// The pelvis sinks as far as the lowest foot must, and each leg then keeps its ankle as high above the ground under it
// as the clip has it above the floor.
void solve_feet(IkSolver solver, float weight, CharacterTransform transform, mat3x4 world_from_model,
    mat3x4 world_from_base) {
    // A character that is lifted off the ground lets go of it.
    float lifted = transform.position.y - terrain_at(transform.position.xz).x;
    float sink = 3e38;
    weight *= clamp(2.0 - 2.0 * lifted / (solver.distance * transform.scale.y), 0.0, 1.0);
    if (weight == 0.0) return;
    for (uint leg = 1u; leg < solver.link_count; leg += 3u) {
        vec3 ankle = origin_of(multiply(world_from_model, ancestor_from(link_of(solver, leg + 2u).place, NONE)));
        sink = min(sink, ground_under(ankle, transform, solver).x);
    }
    working_pose[link_of(solver, 0u).place].position +=
        inverse_transform_vector(world_from_base, vec3(0.0, sink * weight, 0.0));
    for (uint leg = 1u; leg < solver.link_count; leg += 3u) {
        IkLink foot = link_of(solver, leg + 2u);
        uint hip = link_of(solver, leg).place;
        uint base = parent_of(hip);
        mat3x4 world_from_hips = multiply(world_from_model, ancestor_from(base, NONE));
        vec3 ankle = vec4(origin_of(ancestor_from(foot.place, base)), 1.0) * world_from_hips;
        vec3 ground = ground_under(ankle, transform, solver);
        vec4 animated = rotation_in(foot.place, base);
        vec3 target = inverse_transform_point(world_from_hips, ankle + vec3(0.0, (ground.x - sink) * weight, 0.0));
        two_bone(hip, link_of(solver, leg + 1u), foot.place, target, vec3(0.0), false);

        float lift = (ankle.y - sink * weight) / transform.scale.y - foot.height;
        vec2 slope = ground.yz * weight * clamp(1.0 - 2.0 * lift / solver.distance, 0.0, 1.0);
        vec4 tilt = arc(inverse_transform_vector(world_from_hips, vec3(0.0, 1.0, 0.0)),
            inverse_transform_vector(world_from_hips, vec3(-slope.x, 1.0, -slope.y)));
        working_pose[foot.place].rotation = normalize(
            quat_multiply(conjugate(rotation_in(parent_of(foot.place), base)), quat_multiply(tilt, animated)));
    }
}

bool is_active(IkSolver solver, IkAim aim) {
    return aim.weight > 0.0 && (solver.kind != IK_FEET || actor_params.terrain_size.x != 0u);
}

// Solves an actor's active goals, and returns how many there were. World positions here are relative to the
// character's.
uint solve_ik(Actor actor, CharacterTransform transform) {
    if (actor.ik == 0u) return 0u;
    ik = READ_IkHeader(actor.ik);
    mat3x4 world_from_model = compose(Local(vec3(0.0), transform.rotation, transform.scale));
    uint solves = 0u;
    for (uint s = 0u; s < ik.solver_count; s++) {
        IkSolver solver = ROW(IkSolver, ik.solvers, s);
        IkAim aim = ROW(IkAim, actor.aims, s);
        if (!is_active(solver, aim)) continue;
        if (solves++ == 0u) {
            for (uint place = 0u; place < ik.joint_count; place++) {
                working_pose[place] = blended(ROW(IkJoint, ik.joints, place).joint, false);
            }
            solved_places = ik.places;
        }
        aim.target -= transform.position;
        aim.pole -= transform.position;
        mat3x4 world_from_base = multiply(world_from_model, ancestor_from(parent_of(link_of(solver, 0u).place), NONE));
        if (solver.kind == IK_FEET) solve_feet(solver, aim.weight, transform, world_from_model, world_from_base);
        else if (solver.kind == IK_TWO_BONE) solve_limb(solver, aim, world_from_base);
        else if (solver.kind == IK_CHAIN) solve_chain(solver, aim, world_from_base);
        else solve_look(solver, aim, world_from_base);
    }
    return solves;
}

Local solved_joint(uint joint) {
    uint place = solved_places == 0u ? NONE : arena[solved_places + joint];
    if (place != NONE) return working_pose[place];
    return blended(joint, false);
}
