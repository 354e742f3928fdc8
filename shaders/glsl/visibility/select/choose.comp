#version 460
// LOD selection by screen-space error. One invocation chooses one visible instance's LOD, pose and rasteriser, for the
// camera and for the shadows, and counts what they need. Round 0 asks for what `lod_error_px` wants. Round 1 runs only
// if that does not fit the budget. CPU reference: passes/visibility/select/reference.rs.

#include "common/random.glsl"
#include "visibility/select/claim.glsl"

layout(binding = AUTO) writeonly buffer Choices { LodChoice choices[]; };
layout(binding = AUTO) readonly buffer Arena { uint arena[]; };

// An LOD's geometric error in model units, plus its error for lacking joints that an actor turns.
float error_of(Candidate candidate, uint lod) {
    float error = lods[lod].error;
    if (candidate.lod_errors != 0u) error += uintBitsToFloat(arena[candidate.lod_errors + lod - candidate.first_lod]);
    return error;
}

// The coarsest LOD within `allowed` model units, in a shared pose if that is within it too.
WantedPose wanted_pose(Candidate candidate, float allowed, float strictness) {
    uint lod = candidate.coarsest;
    if (candidate.lod_errors != 0u && can_share(candidate, lod, allowed)) return WantedPose(lod, true);
    while (lod > candidate.finest && error_of(candidate, lod) * (1.0 + SHARING_ALLOWANCE) >= allowed * strictness) lod--;
    if (can_share(candidate, lod, allowed)) return WantedPose(lod, true);
    // Drawing four more vertices for each joint costs less than a pose of its own.
    uint most = lods[lod].vertex_count + 4u * lods[lod].step_count;
    for (uint finer = lod; finer > candidate.finest && lods[finer - 1u].vertex_count <= most; finer--) {
        if (can_share(candidate, finer - 1u, allowed)) return WantedPose(finer - 1u, true);
    }
    return WantedPose(lod, false);
}

// In round 1, degrades a choice as far as `budget.comp` has decided for the character's size bin.
WantedPose within_budget(Candidate candidate, WantedPose wanted) {
    uint lost = params.round == 0u ? 0u : lods_lost(candidate.bin, totals.first_degraded_bin);
    // A model that is never posed costs no memory.
    if (lost == 0u || lods[wanted.lod].palette_size == 0u) return wanted;
    return WantedPose(min(wanted.lod + lost, candidate.coarsest), true);
}

// Sends a request to the software rasteriser if its triangles' edges are shorter than `limit_px`, and no pose that the
// character can be in stretches one past what an invocation may loop over.
void choose_rasteriser(inout PoseRequest request, Candidate candidate, float limit_px, float pixels_per_unit) {
    uint lod = request.lod & REQUEST_LOD;
    // An LOD's `edge` allows for its clips and morphs, and is at least a quarter of its longest. The last quarter of the
    // box is left for the stretch of skinning.
    float longest_px = (4.0 * lods[lod].edge + 2.0 * candidate.deviation) * pixels_per_unit;
    bool is_bounded = longest_px < 0.75 * SOFTWARE_MAX_BOX_PX;
    if (lods[lod].software_step_count != 0u && lods[lod].edge < limit_px / pixels_per_unit && is_bounded) {
        request.lod |= REQUEST_SOFTWARE;
    }
}

// Counts one more instance in one of an LOD's lists.
void count_instance(PoseRequest request, uint set) {
    COUNT_IN(counters, counter_index(params.round, request.lod & REQUEST_LOD, list_of(request, set)));
}

void main() {
    uint index = invocation_index();
    if (index >= totals.visible_instances) return;
    VisibleInstance visible = visible_instances[index];
    Candidate candidate = candidate_of(visible, view.clock, view.has_actors != 0u);
    LodChoice choice = LodChoice(PoseRequest(NONE, NONE), PoseRequest(NONE, NONE));
    bool seen = (visible.flags & VISIBLE_CAMERA) != 0u;
    bool degraded = false;
    float strictness = 1.0 - STAGGER * golden_ratio_sequence(visible.character);
    WantedPose wanted = wanted_pose(candidate, view.lod_error_px / visible.pixels_per_unit, strictness);

    if (seen) {
        WantedPose granted = within_budget(candidate, wanted);
        degraded = granted != wanted;
        choice.camera = claim(candidate, granted);
        float limit_px = (visible.flags & VISIBLE_UNCLIPPED) != 0u ? view.software_edge_px : 0.0;
        choose_rasteriser(choice.camera, candidate, limit_px, visible.pixels_per_unit);
        count_instance(choice.camera, SET_EARLY);
    }
    if (params.round != 0u) COUNT_IF(totals.degraded, degraded);

    if (visible.shadow_views != 0u) {
        // The camera's vertices cast the shadow too, unless coarser ones come free by sharing.
        WantedPose shadow = wanted_pose(candidate, view.lod_error_px / visible.texels_per_unit, 1.0);
        // The cache of scenery outlasts the camera's choice.
        bool is_for_cache = omitted_from(uint(findMSB(visible.shadow_views))) == CASTERS_OTHER;
        bool is_as_camera = (shadow.lod <= wanted.lod || !shadow.is_shared) && !is_for_cache;
        if (seen && is_as_camera) {
            choice.shadow = PoseRequest(choice.camera.lod & ~REQUEST_SOFTWARE | REQUEST_AS_CAMERA, choice.camera.pose);
        } else {
            // A later view for the camera finds these vertices skinned, and its surfaces are the ones that cast.
            if (is_as_camera && (visible.flags & VISIBLE_SHOWN_LATER) != 0u) shadow = wanted;
            choice.shadow = claim(candidate, within_budget(candidate, shadow));
        }
        choose_rasteriser(choice.shadow, candidate, view.software_edge_texels, visible.texels_per_unit);
        for (uint shadow_view = 0u; shadow_view < view.shadow_view_count; shadow_view++) {
            if ((visible.shadow_views >> shadow_view & 1u) == 0u) continue;
            count_instance(choice.shadow, SET_FIRST_SHADOW + shadow_view);
        }
    }
    choices[index] = choice;
}
