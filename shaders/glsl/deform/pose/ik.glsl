// Inverse kinematics on an actor's blended pose: two-bone limbs, CCD chains, look-at and foot placement. CPU reference:
// animation/ik/solve.rs.
//
// The joints that the goals involve have been blended into the workspace, and are solved there. Each goal is solved in
// the space of its first joint's parent, the base, so scaled and mirrored characters need nothing special. World
// positions are relative to the character's.

#include "common/rotation.glsl"
#include "spec_constants.glsl"
#include "common/navmesh.glsl"
#include "deform/pose/goals.glsl"
#include "deform/pose/workspace.glsl"

layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };

WorkspaceHeader solved;
IkHeader ik;
IkSolver solver;

// Compilers hold whatever they have read from a constant buffer in registers, for as long as any goal might need it. So
// these wait in the rows after the blend list, and are read where they are used: a matrix from the model, whose
// translation is the character's position; a matrix from the base that is being solved in; and the goal's aim.
const uint MODEL_ROW = 0u;
const uint BASE_ROW = 3u;
const uint TARGET_ROW = 6u;
const uint POLE_ROW = 7u;
// A chain has no pole, and keeps here how far past its target it aims.
const uint LEAD_ROW = POLE_ROW;
// Nor have feet, which keep here how far the pelvis sinks, their weight, the deepest step and the character's scale along Y.
const uint FEET_ROW = POLE_ROW;

vec4 goal_row(uint row) {
    return uintBitsToFloat(workspace[solved.list_end + row]);
}

void set_goal_row(uint row, vec4 value) {
    workspace[solved.list_end + row] = floatBitsToUint(value);
}

mat3x4 goal_matrix(uint row) {
    return mat3x4(goal_row(row), goal_row(row + 1u), goal_row(row + 2u));
}

void set_goal_matrix(uint row, mat3x4 matrix) {
    for (uint i = 0u; i < 3u; i++) set_goal_row(row + i, matrix[i]);
}

mat3x4 world_from_base() {
    return goal_matrix(BASE_ROW);
}

float goal_weight() {
    return goal_row(TARGET_ROW).w;
}

Local local_at(uint place) {
    return read_local(row_of_place(solved, place));
}

void set_rotation(uint place, vec4 rotation) {
    workspace[row_of_place(solved, place) + 1u] = floatBitsToUint(rotation);
}

// A joint's last row keeps a rotation while the joint is solved.
void keep_rotation(uint place, vec4 rotation) {
    workspace[row_of_place(solved, place) + 3u] = floatBitsToUint(rotation);
}

vec4 kept_rotation(uint place) {
    return uintBitsToFloat(workspace[row_of_place(solved, place) + 3u]);
}

// Takes a solved joint only `weight` of the way from its kept rotation.
void apply_weight(uint place, float weight) {
    set_rotation(place, nlerp(kept_rotation(place), local_at(place).rotation, weight));
}

uint parent_of(uint place) {
    return ROW(IkJoint, ik.joints, place).parent;
}

IkLink link_of(uint index) {
    return ROW(IkLink, ik.links, solver.first_link + index);
}

vec3 to_parent(Local local, vec3 point) {
    return local.position + rotate(local.rotation, point * local.scale);
}

// From a joint's space to an ancestor's, or to the model's for NONE.
mat3x4 ancestor_from(uint place, uint ancestor) {
    mat3x4 matrix = mat3x4(1.0);
    for (; place != ancestor; place = parent_of(place)) matrix = multiply(compose(local_at(place)), matrix);
    return matrix;
}

// Where a joint is in an ancestor's space, or in the model's for NONE.
vec3 origin_in(uint place, uint ancestor) {
    vec3 point = vec3(0.0);
    for (; place != ancestor; place = parent_of(place)) point = to_parent(local_at(place), point);
    return point;
}

vec3 origin_of(mat3x4 matrix) {
    return vec3(matrix[0].w, matrix[1].w, matrix[2].w);
}

vec3 character_position() {
    return origin_of(goal_matrix(MODEL_ROW));
}

void set_base(uint place) {
    mat3x4 model_from_base = ancestor_from(place, NONE);
    mat3x4 world_from_model = goal_matrix(MODEL_ROW);
    for (int i = 0; i < 3; i++) world_from_model[i].w = 0.0;
    set_goal_matrix(BASE_ROW, multiply(world_from_model, model_from_base));
}

vec4 rotation_in(uint place, uint ancestor) {
    vec4 rotation = NO_ROTATION;
    for (; place != ancestor; place = parent_of(place)) {
        rotation = quat_multiply(local_at(place).rotation, rotation);
    }
    return rotation;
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
    vec4 in_parent = quat_multiply(conjugate(parent), quat_multiply(turn, parent));
    set_rotation(place, normalize(quat_multiply(in_parent, local_at(place).rotation)));
}

// Analytic two-bone IK. `target` and `pole` are in base space. The middle joint's link says which way a straight limb
// folds.
void two_bone(uint upper, IkLink middle, uint tip, vec3 target, vec3 pole, bool has_pole) {
    uint base = parent_of(upper);
    vec3 a = local_at(upper).position;
    vec3 b = origin_in(middle.place, base);
    vec3 c = origin_in(tip, base);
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
    set_rotation(upper, normalize(quat_multiply(swing, local_at(upper).rotation)));
}

void solve_limb() {
    uint upper = link_of(0u).place;
    IkLink middle = link_of(1u);
    keep_rotation(upper, local_at(upper).rotation);
    keep_rotation(middle.place, local_at(middle.place).rotation);
    vec3 target = inverse_transform_point(world_from_base(), goal_row(TARGET_ROW).xyz);
    vec3 pole = inverse_transform_point(world_from_base(), goal_row(POLE_ROW).xyz);
    two_bone(upper, middle, link_of(2u).place, target, pole, goal_row(POLE_ROW).w != 0.0);
    apply_weight(upper, goal_weight());
    apply_weight(middle.place, goal_weight());
}

vec4 within_limit(IkLink link, vec4 rotation) {
    vec4 turn = quat_multiply(conjugate(link.neutral), rotation);
    if (link.axis != vec3(0.0)) turn = unit_rotation(vec4(link.axis * dot(turn.xyz, link.axis), turn.w));
    return normalize(quat_multiply(link.neutral, limited(turn, link.limit)));
}

// One round of cyclic coordinate descent, from the tip. Returns where the tip ends up, in base space.
vec3 ccd_sweep(uint base, vec3 target) {
    uint last = link_of(solver.link_count - 1u).place;
    vec3 tip = local_at(last).position;
    target = inverse_transform_point(ancestor_from(parent_of(last), base), target);
    for (uint i = solver.link_count - 1u; i > 0u; i--) {
        IkLink link = link_of(i - 1u);
        Local local = local_at(link.place);
        vec3 from = perpendicular_part(tip * local.scale, link.axis);
        vec3 to = perpendicular_part(target * local.scale, link.axis);
        target = to_parent(local, target);
        local.rotation = within_limit(link, quat_multiply(local.rotation, arc_about(from, to, link.axis)));
        set_rotation(link.place, local.rotation);
        tip = to_parent(local, tip);
    }
    return tip;
}

void solve_chain() {
    uint base = parent_of(link_of(0u).place);
    uint joints = solver.link_count - 1u;
    for (uint i = 0u; i < joints; i++) {
        IkLink link = link_of(i);
        vec4 unsolved = local_at(link.place).rotation;
        keep_rotation(link.place, unsolved);
        set_rotation(link.place, within_limit(link, unsolved));
    }
    vec3 target = inverse_transform_point(world_from_base(), goal_row(TARGET_ROW).xyz);
    vec3 miss = target - origin_in(link_of(joints).place, base);
    // Aiming a little aside at first bends a straight chain whose target is on its own line.
    set_goal_row(TARGET_ROW, vec4(target, goal_weight()));
    set_goal_row(LEAD_ROW, vec4(vec3(0.03, 0.05, 0.08) * length(miss), 0.0));
    for (uint step = 0u; step < solver.steps && length(vec4(miss, 0.0) * world_from_base()) > solver.distance; step++) {
        vec3 tip = ccd_sweep(base, goal_row(TARGET_ROW).xyz + goal_row(LEAD_ROW).xyz);
        miss = goal_row(TARGET_ROW).xyz - tip;
        set_goal_row(LEAD_ROW, vec4(CHAIN_MOMENTUM * (goal_row(LEAD_ROW).xyz + miss), 0.0));
    }
    for (uint i = 0u; i < joints; i++) apply_weight(link_of(i).place, goal_weight());
}

void solve_look() {
    IkLink link = link_of(0u);
    Local local = local_at(link.place);
    vec3 facing = unit_or(rotate(local.rotation, link.axis * local.scale), vec3(0.0));
    vec3 way = unit_or(inverse_transform_point(world_from_base(), goal_row(TARGET_ROW).xyz) - local.position, facing);
    // It gives up on a target straight behind, rather than snap from one shoulder to the other.
    float interest = smoothstep(-1.0, -0.8, dot(facing, way));
    vec4 turn = nlerp(NO_ROTATION, limited(arc(facing, way), link.limit), goal_weight() * interest);
    set_rotation(link.place, quat_multiply(turn, local.rotation));
}

// Returns the height of the level's floor or the terrain near the character, and then its two slopes. Without either, the
// character is taken to stand on level ground.
vec3 ground_at(vec2 place) {
    if (LEVEL) {
        vec3 surface = floor_under(vec3(place.x, character_position().y, place.y), actor_params.mesh.step_m).surface;
        if (surface.x > character_position().y - actor_params.mesh.height_m) return surface;
    }
    return actor_params.terrain_size.x == 0u ? vec3(character_position().y, 0.0, 0.0) : terrain_at(place);
}

// Returns the ground's height under the ankle of the leg whose links start at `leg`, relative to the character's position,
// and then its two slopes.
vec3 ground_under(uint leg, float most) {
    vec3 ankle = origin_in(link_of(leg + 2u).place, NONE);
    vec3 ground = ground_at(character_position().xz + (vec4(ankle, 0.0) * goal_matrix(MODEL_ROW)).xz);
    return vec3(clamp(ground.x - character_position().y, -most, most), ground.yz);
}

// Keeps a leg's ankle as high above the ground under it as the clip has it above the floor, and tilts the foot to the
// slope. The leg's links start at `leg`, the pelvis has been lowered, and the foot's last row has the ground.
void plant_foot(uint leg) {
    IkLink foot = link_of(leg + 2u);
    uint hip = link_of(leg).place;
    uint base = parent_of(hip);
    set_base(base);
    vec3 ankle = origin_in(foot.place, base);
    ankle = vec4(ankle, 1.0) * world_from_base();
    float sink = goal_row(FEET_ROW).x;
    float weight = goal_row(FEET_ROW).y;
    vec3 ground = kept_rotation(foot.place).xyz;

    float lift = (ankle.y - sink * weight) / goal_row(FEET_ROW).w - foot.height;
    vec2 slope = ground.yz * weight * clamp(1.0 - 2.0 * lift / solver.distance, 0.0, 1.0);
    vec4 tilt = arc(inverse_transform_vector(world_from_base(), vec3(0.0, 1.0, 0.0)),
        inverse_transform_vector(world_from_base(), vec3(-slope.x, 1.0, -slope.y)));
    keep_rotation(foot.place, quat_multiply(tilt, rotation_in(foot.place, base)));

    vec3 target = inverse_transform_point(world_from_base(), ankle + vec3(0.0, (ground.x - sink) * weight, 0.0));
    two_bone(hip, link_of(leg + 1u), foot.place, target, vec3(0.0), false);
    vec4 shin = rotation_in(parent_of(foot.place), base);
    set_rotation(foot.place, normalize(quat_multiply(conjugate(shin), kept_rotation(foot.place))));
}

// The pelvis sinks as far as the lowest foot must, and then each foot is planted.
void solve_feet(float height_scale) {
    float deepest = solver.distance * height_scale;
    // A character that is lifted off the ground lets go of it.
    float lifted = character_position().y - ground_at(character_position().xz).x;
    float weight = goal_weight() * clamp(2.0 - 2.0 * lifted / deepest, 0.0, 1.0);
    if (weight == 0.0) return;
    set_goal_row(FEET_ROW, vec4(3e38, weight, deepest, height_scale));
    for (uint leg = 1u; leg < solver.link_count; leg += 3u) {
        vec3 ground = ground_under(leg, goal_row(FEET_ROW).z);
        keep_rotation(link_of(leg + 2u).place, vec4(ground, 0.0));
        set_goal_row(FEET_ROW, vec4(min(goal_row(FEET_ROW).x, ground.x), goal_row(FEET_ROW).yzw));
    }
    uint pelvis = link_of(0u).place;
    vec3 drop = inverse_transform_vector(world_from_base(), vec3(0.0, goal_row(FEET_ROW).x * goal_row(FEET_ROW).y, 0.0));
    workspace[row_of_place(solved, pelvis)].xyz = floatBitsToUint(local_at(pelvis).position + drop);
    for (uint leg = 1u; leg < solver.link_count; leg += 3u) plant_foot(leg);
}

// Solves the active goals of the actor whose workspace has this header, and returns how many there were.
uint solve_ik(WorkspaceHeader header) {
    if (header.ik == 0u) return 0u;
    solved = header;
    ik = READ_IkHeader(header.ik);
    CharacterTransform transform = transforms[slot_of(actors[header.actor])];
    set_goal_matrix(MODEL_ROW, compose(Local(transform.position, transform.rotation, transform.scale)));
    uint solves = 0u;
    for (uint goal = 0u; goal < ik.solver_count; goal++) {
        solver = ROW(IkSolver, ik.solvers, goal);
        IkAim aim = ROW(IkAim, actors[header.actor].aims, goal);
        if (!is_active(solver, aim)) continue;
        solves++;
        set_goal_row(TARGET_ROW, vec4(aim.target - character_position(), aim.weight));
        set_goal_row(POLE_ROW, vec4(aim.pole - character_position(), aim.has_pole));
        set_base(parent_of(link_of(0u).place));
        if (solver.kind == IK_LOOK_AT) solve_look();
        else if (solver.kind == IK_TWO_BONE) solve_limb();
        else if (solver.kind == IK_CHAIN) solve_chain();
        else solve_feet(transforms[slot_of(actors[header.actor])].scale.y);
    }
    return solves;
}
