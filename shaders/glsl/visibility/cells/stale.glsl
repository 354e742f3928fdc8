// Marks a character's cell for refitting. The includer has `params`, a CellParams.

#include "common/relaxed.glsl"

layout(binding = AUTO) readonly buffer Places { uint places[]; };
layout(binding = AUTO) buffer Stale { uint stale[]; };

void mark_cell_stale(uint character) {
    RELAXED_STORE(stale[(character < params.sorted_count ? places[character] : character) / GROUP_SIZE], 1u);
}
