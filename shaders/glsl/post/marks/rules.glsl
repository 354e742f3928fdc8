// Finds the marks that a character shows, from the parameters of its graph.

#include "post/marks/place.glsl"

layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };
layout(binding = AUTO) readonly buffer GraphLayerStates { GraphLayerState layer_states[]; };
// Where each graph is in the arena, in rising order. The first is 0, for characters without one.
layout(binding = AUTO) readonly buffer Graphs { uint graphs[]; };
// For each character in view, 0 or its outline: from the top, the slot of the character that the outline goes around in 24
// bits, the mark in 4, and its opacity in 4.
layout(binding = AUTO) buffer Outlines { uint outlines[]; };

uint row_of(uint graph) {
    uint low = 0u;
    for (uint high = params.graph_count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        if (graphs[middle] <= graph) low = middle;
        else high = middle;
    }
    return graphs[low] == graph ? low : 0u;
}

bool has_mark(MarkedInstance instance, uint mark) {
    uint only = styles[mark].character;
    uint count = rules[instance.first_rule + mark].condition_count;
    bool holds = count != NONE && (only == NONE || only == instance.character);
    for (uint index = 0u; holds && index < count; index++) {
        MarkCondition condition = rules[instance.first_rule + mark].conditions[index];
        float value = parameter_of(instance, condition.parameter);
        holds = value >= condition.low && value <= condition.high;
    }
    return holds;
}

// Returns the character's rings and bars, and sets its word for `outlines`. Of several outlines, it has the last.
MarkedInstance find_marks(uint character, out uint outline) {
    MarkedInstance instance = MarkedInstance(character, 0u, 0u, 0u);
    uint actor = headers[character].actor;
    if (actor != NONE && actors[actor].graph != 0u) {
        instance.first_rule = row_of(actors[actor].graph) * params.mark_count;
        instance.first_value = layer_states[actors[actor].machine].first_value;
    }
    uint held = 0u;
    uint mark_count = params.mark_count;
    for (uint mark = 0u; mark < mark_count; mark++) held |= uint(has_mark(instance, mark)) << mark;
    outline = 0u;
    if (held == 0u) return instance;

    Placement placement = placement_of(character);
    for (; held != 0u; held &= held - 1u) {
        uint mark = uint(findLSB(held));
        float opacity = opacity_of(mark, placement);
        uint steps = uint(15.0 * opacity + 0.5);
        if (mark < params.first_outline) instance.marks |= uint(opacity > 0.0) << mark;
        else if (steps != 0u) outline = character << 8 | mark << 4 | steps;
    }
    return instance;
}
