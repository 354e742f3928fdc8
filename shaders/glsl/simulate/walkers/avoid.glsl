// Local avoidance, by the collision-free speed model (Tordeux, Chraibi and Seyfried, 2016): neighbours turn a walker aside,
// and it goes no faster than would take it to the one ahead in its time gap. To that this adds sidestepping, which sorts
// counterflow into lanes; passing behind, which keeps crossing streams from knotting; a right of way, without which a
// door locks up; and squeezing, without which counterflow in a passage does.

#include "simulate/walkers/grid.glsl"

// Where each square ends among the neighbours.
layout(binding = AUTO) readonly buffer Squares { uint squares[]; };
layout(binding = AUTO) readonly buffer Neighbours { WalkNeighbour neighbours[]; };

// Neighbours come in any order, so they are summed as integers, of which this many make 1.
const float FIXED_ONE = 65536.0;
// A walker looks at a disc with the radius of a square, whose centre is this share of that ahead of it.
const float LOOK_AHEAD = 0.43;
// The model's strength of repulsion, and the distance over which that falls by a factor of e.
const float REPULSION = 5.0;
const float REPULSION_M = 0.1;
// How strongly a walker turns to pass behind one who crosses its way.
const float CROSSING = 2.0;
// The speed at which one that has the right of way always may go.
const float CREEP_M_S = 0.2;

// Two who squeeze past each other turn their shoulders, and keep this share of their usual distance.
const float SQUEEZED_SHARE = 0.5;

// The walker who looks.
struct Observer {
    uint agent;
    vec3 position;
    float radius_m;
    vec2 way;
    vec2 direction;
    float remaining_m;
    uint errand;
    float time_gap_s;
    // Whether it has been held up for so long that it edges past anyone.
    bool is_impatient;
    bool is_squeezing;
    bool is_entering;
};

// What it makes of its neighbours.
struct Surroundings {
    // What turns it from its way.
    vec2 swerve;
    // The step that would take it half way out of everyone that it overlaps.
    vec2 push_m;
    float top_speed_m_s;
    float density;
    // Whether one who stands at its goal, or queues for that, is just ahead.
    bool is_behind_queue;
    bool is_touched;
    // Whether one with the same errand is close, and heads for it.
    bool is_pressed;
};

float sight_m() {
    return (1.0 + LOOK_AHEAD) * params.square_m;
}

// Returns the swerve in xy and the push in zw, and brings the rest of `around` up to date.
vec4 respond(Observer self, WalkNeighbour other, inout Surroundings around) {
    vec2 offset = other.position.xz - self.position.xz;
    uint flags = unpack_flags(other.way_and_flags);
    bool is_first = other.agent < self.agent;
    if ((flags & WALKER_ENTERING) != 0u && !(self.is_entering && is_first)) return vec4(0.0);
    float distance = length(offset);
    bool shares_errand = other.errand == self.errand;
    // One who stands is nudged aside instead.
    bool squeezes = !shares_errand && self.way != vec2(0.0) && (self.is_squeezing || (flags & WALKER_SQUEEZING) != 0u);
    float gap_m = distance - (self.radius_m + other.radius_m) * (squeezes ? SQUEEZED_SHARE : 1.0);
    vec2 towards = distance > 1e-6 ? offset / distance : vec2(0.6, 0.8) * (is_first ? 1.0 : -1.0);
    around.is_touched = around.is_touched || gap_m < 0.05;

    bool is_behind = other.remaining_m > self.remaining_m || (other.remaining_m == self.remaining_m && !is_first);
    bool is_settled = (flags & (WALKER_AT_GOAL | WALKER_QUEUED)) != 0u;
    if (dot(offset, self.direction) > 0.0 && abs(cross2(offset, self.direction)) < distance - gap_m) {
        bool may_creep = shares_errand ? is_behind && !is_settled : self.is_impatient;
        around.top_speed_m_s = min(around.top_speed_m_s, max(gap_m / self.time_gap_s, may_creep ? CREEP_M_S : 0.0));
    }
    vec2 other_way = unpack_way(other.way_and_flags);
    float ahead = dot(towards, self.way);
    bool stands = other_way == vec2(0.0) || (flags & WALKER_QUEUED) != 0u;
    around.is_behind_queue = around.is_behind_queue || (shares_errand && is_settled && stands && !is_behind && gap_m < 0.3 && ahead > 0.0);
    around.is_pressed = around.is_pressed || (shares_errand && gap_m < 0.6 && dot(towards, other_way) < -0.6);

    vec2 swerve = towards * (-REPULSION * exp(min(-gap_m / REPULSION_M, 1.0)));
    if (ahead > 0.0 && (stands ? !squeezes : dot(other_way, self.way) < -0.3) && distance < self.remaining_m + 1.0) {
        // Everyone keeps to the right, unless the other is clearly on that side already.
        float aside_m = dot(offset, right_of(self.way));
        float side = aside_m > (stands ? 0.0 : 0.5 * other.radius_m) ? -1.0 : 1.0;
        float threat = clamp(2.0 - abs(aside_m) / (0.75 * (distance - gap_m)), 0.0, 1.0);
        swerve += right_of(self.way) * (side * threat * max(1.0 - distance / sight_m(), 0.0));
    } else if (ahead > 0.0 && !shares_errand && dot(other_way, self.way) < 0.6) {
        // Of two whose ways cross, the one who is farther from the crossing passes behind the other.
        float across = dot(other_way, right_of(self.way));
        float yields = clamp(ahead + dot(towards, other_way), 0.0, 1.0);
        float to_go_m = -dot(offset, right_of(self.way)) * sign(across);
        float threat = yields * clamp(1.0 + to_go_m / (distance - gap_m), 0.0, 1.0);
        swerve -= right_of(self.way) * (CROSSING * across * threat * max(1.0 - distance / sight_m(), 0.0));
    }
    return vec4(swerve, towards * (0.5 * min(gap_m, 0.0)));
}

// The neighbours in three rows of three squares, numbered from 0.
struct Candidates {
    // For each row, the number after its last candidate, and what takes a number to its place among the neighbours.
    uvec3 ends;
    uvec3 shifts;
    // A row that passes this place goes on from the first.
    uint total;
};

Candidates candidates_around(ivec2 middle) {
    Candidates found = Candidates(uvec3(0u), uvec3(0u), squares[params.square_count - 1u]);
    uint count = 0u;
    for (int row = 0; row < 3; row++) {
        uint first = index_of_square(middle + ivec2(-1, row - 1));
        uint last = first + 2u & params.square_count - 1u;
        uint start = first == 0u ? 0u : squares[first - 1u];
        found.shifts[row] = start - count;
        count += min(squares[last] + (last < first ? found.total : 0u) - start, 3u * MAX_NEIGHBOURS);
        found.ends[row] = count;
    }
    return found;
}

uint place_of(Candidates candidates, uint number) {
    uvec3 shifts = candidates.shifts;
    uint place = number + (number < candidates.ends.x ? shifts.x : number < candidates.ends.y ? shifts.y : shifts.z);
    return place < candidates.total ? place : place - candidates.total;
}

// Only a third of the candidates are in sight. Those are marked first, 32 at a time, so that the lanes of a wave do the
// costly responses together.
Surroundings look_around(Observer self) {
    Surroundings around = Surroundings(vec2(0.0), vec2(0.0), 1e30, 0.0, false, false, false);
    vec2 centre = self.position.xz + self.way * (LOOK_AHEAD * params.square_m);
    float reach_squared = params.square_m * params.square_m;
    Candidates candidates = candidates_around(square_at(centre));
    ivec4 sum = ivec4(0);
    int presence = int((1.0 - dot(self.way, self.way) * LOOK_AHEAD * LOOK_AHEAD) * FIXED_ONE);
    for (uint first = 0u; first < candidates.ends.z; first += 32u) {
        uint seen = 0u, coincident = 0u;
        for (uint bit = 0u; bit < min(candidates.ends.z - first, 32u); bit++) {
            vec2 place = neighbours[place_of(candidates, first + bit)].position.xz;
            seen |= uint(dot(place - centre, place - centre) < reach_squared) << bit;
            coincident |= uint(place == self.position.xz) << bit;
        }
        // If just one candidate of all is at the walker's place, that is the walker itself.
        if (candidates.ends.z <= 32u && bitCount(coincident) == 1) seen &= ~coincident;
        for (; seen != 0u; seen &= seen - 1u) {
            WalkNeighbour other = neighbours[place_of(candidates, first + uint(findLSB(seen)))];
            if (other.agent == self.agent || abs(other.position.y - self.position.y) > 0.55 * actor_params.mesh.height_m) continue;
            presence += int((1.0 - dot(other.position.xz - centre, other.position.xz - centre) / reach_squared) * FIXED_ONE);
            sum += ivec4(respond(self, other, around) * FIXED_ONE);
        }
    }
    around.swerve = vec2(sum.xy) / FIXED_ONE;
    around.push_m = vec2(sum.zw) / FIXED_ONE;
    // The weights that `presence` sums have a mean of a half over the disc.
    around.density = float(presence) / (FIXED_ONE * 0.5 * PI * reach_squared);
    return around;
}
