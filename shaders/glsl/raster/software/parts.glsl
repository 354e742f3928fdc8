// The two ways through a per-part LOD. Characters that show most of their parts all go through every part in lockstep,
// so the steps are uniform, and sit out those that they hide. Where they show few, as from a wardrobe, each goes through
// only its own, so no lane idles for a part that its neighbour wears.

#include "common/outfit.glsl"
#include "raster/software/steps.glsl"

layout(binding = AUTO) readonly buffer Instances { Instance instances[]; };
layout(binding = AUTO) readonly buffer SoftwareParts { SoftwarePart software_parts[]; };

// How many of a workgroup's characters decide which way it goes.
const uint SAMPLED_CHARACTERS = 4u;

// Goes through the parts that one character shows.
struct PartCursor {
    uint outfit;
    // The parts that are still to come, of the 32 from `first_part`.
    uint shown;
    uint first_part;
    // The steps that are left of the current part.
    uint step;
    uint end;
};

uint shown_parts(uint outfit, uint first_part) {
    uint left = lods[drawn_lod].part_count - first_part;
    return ~hidden_parts(outfit, first_part / 32u) & (left < 32u ? (1u << left) - 1u : ~0u);
}

// Moves on until the cursor is at a step, after `skipped` more of them. Returns false if there are not that many.
bool advance(inout PartCursor cursor, uint skipped) {
    cursor.step += skipped;
    while (cursor.step >= cursor.end) {
        if (cursor.shown == 0u) {
            cursor.first_part += 32u;
            if (cursor.first_part >= lods[drawn_lod].part_count) return false;
            cursor.shown = shown_parts(cursor.outfit, cursor.first_part);
            continue;
        }
        uint number = cursor.first_part + uint(findLSB(cursor.shown));
        SoftwarePart part = software_parts[lods[drawn_lod].first_software_part + number];
        cursor.shown &= cursor.shown - 1u;
        cursor.step += part.first_step - cursor.end;
        cursor.end = part.first_step + part.step_count;
    }
    return true;
}

// Loads the two corners that a step of a per-part LOD takes over from earlier ones.
void load_held_corners(uint step) {
    uint ages = software_steps[lods[drawn_lod].first_software_step + step].vertex >> SOFTWARE_AGES_SHIFT;
    for (; ages != 0u; ages >>= 4) load_corner(step - ages % 16u);
}

// Returns the number of triangles that the step completes.
uint take_step(uint step) {
    uint action = load_corner(step);
    if ((action & (SOFTWARE_DRAW_CCW | SOFTWARE_DRAW_CW)) == 0u) return 0u;
    draw_triangle(step, action);
    return 1u;
}

// Draws a run of the shown parts from the cursor on, and returns its number of triangles.
uint draw_shown_parts(PartCursor cursor) {
    load_held_corners(cursor.step);
    uint triangles = 0u;
    uint left = SOFTWARE_PARTED_RUN;
    do {
        triangles += take_step(cursor.step);
    } while (--left > 0u && advance(cursor, 1u));
    return triangles;
}

// Draws a run of all parts, in step with the other invocations, and returns its number of triangles.
uint draw_in_lockstep(uint outfit, uint run_start) {
    uint triangles = 0u;
    uint hidden = 0u;
    load_held_corners(run_start);
    for (uint number = 0u; number < lods[drawn_lod].part_count; number++) {
        if (number % 32u == 0u) hidden = hidden_parts(outfit, number / 32u);
        SoftwarePart part = software_parts[lods[drawn_lod].first_software_part + number];
        uint first = max(part.first_step, run_start);
        uint end = min(part.first_step + part.step_count, run_start + SOFTWARE_PARTED_RUN);
        if (first >= end) continue;
        if ((hidden >> number % 32u & 1u) == 0u) {
            for (uint step = first; step < end; step++) triangles += take_step(step);
        }
    }
    return triangles;
}

// Whether the characters of these instances go in lockstep. All the runs of a character must agree on that.
bool suits_lockstep(uint first_instance, uint instance_count) {
    uint part_count = lods[drawn_lod].part_count;
    SoftwarePart last = software_parts[lods[drawn_lod].first_software_part + part_count - 1u];
    // With a wardrobe, there are only runs enough for the parts of one look.
    if (last.first_step + last.step_count != lods[drawn_lod].software_step_count) return false;
    uint sampled = min(instance_count, SAMPLED_CHARACTERS);
    uint hidden = 0u;
    for (uint i = 0u; i < sampled; i++) {
        uint outfit = outfit_of(instances[first_instance + i].character);
        for (uint word = 0u; word < div_ceil(part_count, 32u); word++) hidden += bitCount(hidden_parts(outfit, word));
    }
    return 2u * hidden < sampled * part_count;
}
