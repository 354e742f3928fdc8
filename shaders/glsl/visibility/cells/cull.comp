#version 460
// Coarse frustum culling. A cell is a bounding sphere around GROUP_SIZE characters that stand near each other. One
// invocation refits one cell if any of its characters has moved, and lists it if the camera or a shadow view needs it.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "visibility/select/bounds.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Order { uint order[]; };
layout(binding = AUTO) buffer Stale { uint stale[]; };
layout(binding = AUTO) buffer Cells { Cell cells[]; };
layout(binding = AUTO) writeonly buffer VisibleCells { uint visible_cells[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) buffer CellGroups { DispatchArgs cell_groups; };
layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };

// Computes a cell's bounding sphere. It covers every clip, and hidden characters too, so that only a move, a spawn or
// an actor makes it stale.
Cell fit(uint cell) {
    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    float reach = -1.0;
    for (uint place = cell * GROUP_SIZE; place < min((cell + 1u) * GROUP_SIZE, params.slot_count); place++) {
        uint slot = place < params.sorted_count ? order[place] : place;
        uint model = headers[slot].model;
        if (model == NONE) continue;
        vec3 position = transforms[slot].position;
        low = min(low, position);
        high = max(high, position);
        uint actor = view.has_actors == 0u ? NONE : headers[slot].actor;
        float units = actor == NONE
            ? models[model & ~HIDDEN].reach
            : models[model & ~HIDDEN].loose_reach + actors[actor].spill;
        reach = max(reach, units * max3(transforms[slot].scale));
    }
    if (reach < 0.0) return Cell(vec3(0.0), -1.0);
    vec3 center = 0.5 * low + 0.5 * high;
    return Cell(center, length(max(high - center, center - low)) + reach);
}

bool is_needed(uint index) {
    if (stale[index] != 0u) {
        cells[index] = fit(index);
        stale[index] = 0u;
    }
    Cell cell = cells[index];
    return cell.radius >= 0.0 && views_of(cell.center - view.eye, cell.radius) != 0u;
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
