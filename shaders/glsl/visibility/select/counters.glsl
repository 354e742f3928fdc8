// Indices into the counters that the selection kernels share.

layout(push_constant) uniform Push { SelectParams params; };

uint counter_index(uint round, uint lod, uint which) {
    return (round * params.lod_count + lod) * COUNTERS + which;
}

// The late set fills the early set's lists from their ends, and each of those ends where the next list starts.
#define EARLY_LIST_END(lod_work, rasteriser) lod_work.first_instance[SET_EARLY + (rasteriser)][1u - (rasteriser)]

// The number of the list that a request goes into, which is also that of the list's counter.
uint list_of(PoseRequest request, uint set) {
    return 2u * set + uint((request.lod & REQUEST_SOFTWARE) != 0u);
}

// `kind` is one of the `DEMAND_` constants.
uint demand_index(uint lod, uint bin, uint kind) {
    return (lod * SIZE_BINS + bin) * DEMAND_KINDS + kind;
}

// How many LODs a size bin gives up when the budget is short: 1 for the first degraded bin, and 1 more for each smaller
// bin. A degraded bin also shares its poses.
uint lods_lost(uint bin, int first_degraded_bin) {
    return uint(max(int(bin) - first_degraded_bin + 1, 0));
}

// Which of `count` equal steps of a clip a phase falls in.
uint shared_phase(float phase, uint count) {
    return min(uint(phase * float(count)), count - 1u);
}

// The phase in the middle of one of those steps.
float phase_of_step(uint number, uint count) {
    return (float(number) + 0.5) / float(count);
}

// The words that a pose takes in the table of shared poses. `part_count` is that of its LodInfo.
uint shared_pose_words(uint part_count) {
    return 1u + (part_count + 31u) / 32u;
}
