#version 460
// Two invocations draw one edge of the navigation mesh: a wall in red, a ledge in yellow, and an open edge in the hue of its
// island, or in white within a gate or an area.

#include "common/navmesh.glsl"
#include "common/random.glsl"
#include "common/view.glsl"

layout(location = 0) out vec3 ink;

void main() {
    NavCorner corner = corners[gl_VertexIndex / 2];
    vec2 local = corner.position + vec2(-corner.normal.y, corner.normal.x) * (corner.length_m * float(gl_VertexIndex % 2));
    NavPolygon polygon = polygons[corner.polygon];
    vec3 point = vec3(polygon.origin.x + local.x, floor_of(corner.polygon, local).x, polygon.origin.z + local.y);
    gl_Position = unjittered_clip_from_view(view_from_world(point - view.eye));
    float hue = golden_ratio_sequence(polygon.island);
    vec3 open = polygon.area != 0u ? vec3(1.0) : vec3(0.0, 0.1 + 0.7 * hue, 0.9 - 0.8 * hue);
    ink = corner.neighbour == EDGE_WALL ? vec3(1.0, 0.02, 0.02) : corner.neighbour == EDGE_LEDGE ? vec3(1.0, 0.8, 0.0) : open;
}
