#version 460
// Coarse frustum culling. A cell is a bounding sphere around GROUP_SIZE characters that stand near each other. One
// invocation lists one cell if the camera or a shadow view needs it.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "visibility/select/casters.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Cells { Cell cells[]; };
layout(binding = AUTO) writeonly buffer VisibleCells { uint visible_cells[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) buffer CellGroups { DispatchArgs cell_groups; };

bool is_needed(uint index) {
    Cell cell = cells[index];
    if (cell.radius < 0.0) return false;
    vec3 world = cell.center - view.eye;
    vec3 center = view_from_world(world);
    return is_in_frustum(center, cell.radius) || shadow_views_of(world, center, cell.radius, CASTERS_ALL) != 0u;
}

void main() {
    uint index = invocation_index();
    bool needed = false;
    if (index * GROUP_SIZE < params.slot_count) needed = is_needed(index);
    uint slot;
    APPEND_IF(slot, needed, totals.cells, 0u);
    if (!needed) return;
    visible_cells[slot] = index;
    if (slot < GROUPS_PER_ROW || slot % GROUPS_PER_ROW == 0u) GROW_DISPATCH(cell_groups, slot + 1u);
}
