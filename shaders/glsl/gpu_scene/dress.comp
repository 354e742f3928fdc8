#version 460
// One invocation dresses one character whose look has changed. The host has uploaded its seed and the choices that the
// application made. This rolls the others, and works out the parts and the build that follow from them. Running it again
// changes nothing. CPU reference: model/wardrobe/roll.rs.

#define OUTFIT_ACCESS
#include "common/dispatch.glsl"
#include "common/outfit.glsl"
#include "common/random.glsl"

layout(push_constant) uniform Push { uint changed_count; };
layout(binding = AUTO) readonly buffer Changed { ChangedSlots changed[]; };

// Where the outfit and its wardrobe's tables start, and the length of a set of parts.
uint outfit;
uint wardrobe;
uint part_words;

struct Slot {
    uint field;
    uint choice_count;
    uint first_choice;
};

Slot slot_at(uint index) {
    uint at = wardrobe + WARDROBE_OPTIONAL_PARTS + part_words + index * SLOT_WORDS;
    return Slot(outfits[at], outfits[at + 1u], wardrobe + outfits[at + 2u]);
}

// Where one of a slot's choices is. They count from 1.
uint choice_at(Slot slot, uint number) {
    return slot.first_choice + (number - 1u) * (CHOICE_PARTS + 2u * part_words);
}

// Whether a choice suits those that have been made so far.
bool is_allowed(uint choice) {
    for (uint at = outfits[choice + CHOICE_CONFLICTS]; at < outfits[choice + CHOICE_CONFLICTS + 1u]; at++) {
        uint conflict = outfits[wardrobe + at];
        if (choice_in(outfit, conflict) == conflict >> FIELD_BITS) return false;
    }
    return true;
}

// Draws a choice by weight: among all, or among those that are allowed. Returns 0 if none of them has any weight.
uint draw(Slot slot, uint random, bool only_allowed) {
    uint total = 0u;
    uint drawn = 0u;
    // Each choice replaces the one before it with the chance of its share of the weight so far, so one pass is enough.
    for (uint number = 1u; number <= slot.choice_count; number++) {
        uint weight = outfits[choice_at(slot, number) + CHOICE_WEIGHT];
        if (weight == 0u || (only_allowed && !is_allowed(choice_at(slot, number)))) continue;
        total += weight;
        if (hash(random + number) % total < weight) drawn = number;
    }
    return drawn;
}

void roll(Slot slot, uint random) {
    // The first draw ignores the rules, so that changing one choice leaves alone all that still suit it.
    uint number = draw(slot, random, false);
    if (!is_allowed(choice_at(slot, number))) {
        uint allowed = draw(slot, hash(random), true);
        if (allowed != 0u) number = allowed;
    }
    outfits[outfit + field_start(slot.field) / 32u] |= number << field_start(slot.field) % 32u;
}

void dress() {
    part_words = outfits[wardrobe + WARDROBE_PART_WORDS];
    uint slot_count = outfits[wardrobe + WARDROBE_SLOT_COUNT];
    uint seed = hash(outfits[outfit + OUTFIT_HIDDEN_PARTS + part_words]);
    for (uint index = 0u; index < slot_count; index++) {
        Slot slot = slot_at(index);
        if (choice_in(outfit, slot.field) == 0u) roll(slot, hash(seed + index));
        outfits[outfit + OUTFIT_STATE] |= outfits[choice_at(slot, choice_in(outfit, slot.field)) + CHOICE_STATE];
    }
    for (uint word = 0u; word < part_words; word++) {
        uint unworn = outfits[wardrobe + WARDROBE_OPTIONAL_PARTS + word];
        uint covered = 0u;
        for (uint index = 0u; index < slot_count; index++) {
            Slot slot = slot_at(index);
            uint parts = choice_at(slot, choice_in(outfit, slot.field)) + CHOICE_PARTS + word;
            unworn &= ~outfits[parts];
            covered |= outfits[parts + part_words];
        }
        outfits[outfit + OUTFIT_HIDDEN_PARTS + word] |= unworn | covered;
    }
}

void main() {
    uint bit = invocation_index() % 32u;
    if (invocation_index() / 32u >= changed_count) return;
    ChangedSlots slots = changed[invocation_index() / 32u];
    if ((slots.mask >> bit & 1u) == 0u) return;
    outfit = looks[slots.first + bit].outfit;
    if (outfit == NONE || outfits[outfit + OUTFIT_COLORS] == NONE) return;
    wardrobe = outfits[outfits[outfit + OUTFIT_COLORS]];
    if (wardrobe != NONE) dress();
}
