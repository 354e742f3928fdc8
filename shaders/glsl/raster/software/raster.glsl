// The software rasteriser: a compute kernel for triangles of about a pixel, which a hardware rasteriser draws
// inefficiently.
//
// One invocation rasterises one run of one character's triangles. A workgroup takes the same run of different
// characters, so the steps are uniform and the triangles are of like size.

#include "common/append.glsl"
#include "raster/software/parts.glsl"
#include "raster/software/runs.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

#include "common/triangle_count.glsl"

// Adds up to 127 triangles from each invocation that runs it, with one atomic for all.
void count_for_subgroup(uint triangles) {
    uint sum = 0u;
    for (uint bit = 0u; bit < 7u; bit++) sum += subgroupBallotBitCount(subgroupBallot((triangles >> bit & 1u) != 0u)) << bit;
    if (subgroupElect()) count_triangles(1u, sum);
}

void rasterise() {
    uint group;
    FIND_LOD(drawn_lod, group, software_groups_end[params.set]);
    uint runs = software_runs(lods[drawn_lod].software_step_count, lods[drawn_lod].part_count);
    uint skipped = group / runs * GROUP_SIZE;
    uint first_instance = work[drawn_lod].software_first[params.set] + skipped;
    uint instance_count = work[drawn_lod].software_count[params.set] - skipped;
    if (gl_LocalInvocationIndex >= instance_count) return;
    Instance instance = instances[first_instance + gl_LocalInvocationIndex];
    bool is_parted = OUTFITS && lods[drawn_lod].part_count != 0u;
    bool is_in_lockstep = is_parted && suits_lockstep(first_instance, instance_count);
    uint run_start = group % runs * (is_parted ? SOFTWARE_PARTED_RUN : SOFTWARE_RUN);
    PartCursor cursor;
    if (is_parted) {
        uint outfit = outfit_of(instance.character);
        cursor = PartCursor(outfit, shown_parts(outfit, 0u), 0u, 0u, 0u);
        if (!is_in_lockstep && !advance(cursor, run_start)) return;
    }
    drawn_model = models[lods[drawn_lod].model];
    drawn_character = instance.character;
    first_skinned = instance.skinned_offset + drawn_model.first_vertex;
    CharacterTransform transform = transforms[instance.character];
    if (is_parted && lods[drawn_lod].is_resized != 0u) transform.scale *= size_of_build(cursor.outfit);
    drawn_matrix = target_from_model(transform);
    if (is_parted) {
        uint triangles = is_in_lockstep ? draw_in_lockstep(cursor.outfit, run_start) : draw_shown_parts(cursor);
        // Without 64-bit atomics, the second pass draws the same triangles again.
        if (params.argument != 0u) count_for_subgroup(triangles);
    } else {
        uint end = min(run_start + SOFTWARE_RUN, lods[drawn_lod].software_step_count);
        for (uint step = run_start; step < end; step++) draw_triangle(step, load_corner(step));
    }
}
