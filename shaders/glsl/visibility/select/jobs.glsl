// Turns the requests of what is about to be drawn into pose jobs.

#include "common/playback.glsl"
#include "visibility/select/lists.glsl"

layout(binding = AUTO) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = AUTO) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = AUTO) writeonly buffer Jobs { PoseJob jobs[]; };

// Whether this invocation is the first to need a shared pose.
bool is_first_to_need(uint key) {
    // The load only spares an atomic that is certain to come too late.
    return RELAXED_LOAD(shared_poses[key]) < SHARED_LISTED && atomicOr(shared_poses[key], SHARED_LISTED) < SHARED_LISTED;
}

// Lists a request's job, unless another character or an earlier view has listed that pose. `job_flags` are set on a job
// that is not shared.
void list_job(uint character, PoseRequest request, uvec2 now, uint job_flags) {
    if (request.pose == NONE || ((request.lod & REQUEST_SHARED) != 0u && !is_first_to_need(request.pose))) return;
    if (kept_first_vertex(character, request, job_flags) != NONE) return;
    if (totals.reuses_poses != 0u) {
        uint entry = kept_entry(request, own_first_vertex(request));
        RELAXED_STORE(shared_poses[kept_index(character, request, job_flags)], entry);
    }
    uint lod = request.lod & REQUEST_LOD;
    CharacterHeader header = headers[character];
    uint morphs = looks[character].morphs;
    CharacterPlayback playback = playbacks[character];
    float phase = phase_at(playback, now);
    uint wearer = character;
    if ((request.lod & REQUEST_SHARED) != 0u) {
        SharedPhases phases = shared_phases[lods[lod].first_shared + playback.clip];
        uint number = (request.pose % params.key_count - phases.first_key) / shared_pose_words(lods[lod].part_count);
        phase = phase_of_step(number % phases.count, phases.count);
        morphs = header.actor = NONE;
        job_flags = 0u;
        // A later view may need parts of this pose that nobody shows in this one.
        wearer = totals.reuses_poses != 0u ? NONE : WEARER_SHARED | request.pose;
    }
    job_flags |= (request.lod >> REQUEST_BUILD_SHIFT) % MAX_BUILDS << JOB_BUILD_SHIFT;
    float time_s = phase * clips[models[header.model].first_clip + playback.clip].duration_s;
    uint clip = header.actor == NONE ? playback.clip : JOB_ACTOR | header.actor;
    uint listed = atomicAdd(counters[counter_index(ROUND_FILL, lod, COUNTER_JOBS)], 1u);
    jobs[work[lod].first_job + listed] = PoseJob(clip | job_flags, time_s, morphs, pose_of(request), wearer);
}
