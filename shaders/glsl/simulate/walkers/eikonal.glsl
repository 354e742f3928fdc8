// The update of one node of a flow field. The way out of each polygon around the node may end anywhere on its far
// edges, along which distances are interpolated, so routes run at any angle. This is the semi-Lagrangian scheme for the
// eikonal equation (Tsitsiklis, "Efficient Algorithms for Globally Optimal Trajectories", 1995).
// The including kernel declares `fields`.

#include "simulate/walkers/field.glsl"
#include "simulate/walkers/surface.glsl"

// The lowest bit of a polygon's cost says whether an obstacle touches it.
const uint OBSTRUCTED = 1u;

// A way from a node to the destination.
struct Offer {
    float distance;
    // To where it leaves the polygon.
    vec2 offset;
};

void keep_shorter(inout Offer best, vec2 offset, float cost, float remaining) {
    float total = remaining + cost * length(offset);
    if (total < best.distance) best = Offer(total, offset);
}

// `from` and `to` are an edge's ends relative to the node, with their distances in z.
void try_edge(inout Offer best, vec3 from, vec3 to, float cost) {
    vec2 along = to.xy - from.xy;
    float square = max(dot(along, along), 1e-12);
    float rise = to.z - from.z;
    float room = cost * cost * square - min(rise * rise, 1e30);
    if (room <= 0.0 || from.z == UNREACHED) {
        vec3 lower = rise < 0.0 ? to : from;
        keep_shorter(best, lower.xy, cost, lower.z);
        return;
    }
    // Snell's law: the way meets the edge at the angle whose cosine is the fall along the edge over the cost.
    float share = clamp((-dot(from.xy, along) - abs(cross2(along, from.xy)) * rise * inversesqrt(room)) / square, 0.0, 1.0);
    keep_shorter(best, from.xy + along * share, cost, from.z + rise * share);
}

// `costs` is the offset of the cost of a metre in each polygon.
Offer best_offer(FieldCopy copy, uint costs, uint node) {
    Offer best = Offer(UNREACHED, vec2(0.0));
    uint list = actor_params.mesh.node_starts + node;
    uint end = mesh_words[list + 1u];
    for (uint item = mesh_words[list]; item < end; item++) {
        uint own = mesh_words[item];
        uint polygon = corners[own].polygon;
        float cost = uintBitsToFloat(fields[costs + polygon]);
        if (cost == CLOSED) continue;
        vec2 here = corners[own].position;
        uint goal = fields[copy.goals + polygon];
        bool is_obstructed = (floatBitsToUint(cost) & OBSTRUCTED) != 0u;
        if (goal != NONE) {
            vec2 offset = unpack_goal(goal, polygons[polygon].side_m) - here;
            keep_shorter(best, offset, cost, is_obstructed ? detour_m(polygon, here, offset) : 0.0);
        }
        uint first = polygons[polygon].first_corner;
        uint count = polygons[polygon].corner_count;
        vec3 from;
        for (uint i = 1u; i < count; i++) {
            uint corner = own + i - (own + i >= first + count ? count : 0u);
            vec3 to = vec3(corners[corner].position - here, uintBitsToFloat(fields[copy.distances + corners[corner].node]));
            if (is_obstructed) to.z += detour_m(polygon, here, to.xy);
            if (i > 1u) try_edge(best, from, to, cost);
            from = to;
        }
    }
    return best;
}
