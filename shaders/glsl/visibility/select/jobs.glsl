// Turns requests into pose jobs.

#include "common/playback.glsl"
#include "visibility/select/lists.glsl"

layout(binding = AUTO) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = AUTO) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = AUTO) writeonly buffer Jobs { PoseJob jobs[]; };

// Writes the job of a request that owns one. `job_flags` are set on it unless the pose is shared.
void write_job(uint character, PoseRequest request, uvec2 now, uint job_flags) {
    if (request.lod == NONE || (request.lod & REQUEST_OWNER) == 0u) return;
    uint lod = request.lod & REQUEST_LOD;
    CharacterHeader header = headers[character];
    uint morphs = looks[character].morphs;
    CharacterPlayback playback = playbacks[character];
    float phase = phase_at(playback, now);
    if ((request.lod & REQUEST_SHARED) != 0u) {
        SharedPhases phases = shared_phases[lods[lod].first_shared + playback.clip];
        phase = phase_of_step(request.pose % params.key_count - phases.first_key, phases.count);
        morphs = header.actor = NONE;
        job_flags = 0u;
    }
    float time_s = phase * clips[models[header.model].first_clip + playback.clip].duration_s;
    uint clip = header.actor == NONE ? playback.clip : JOB_ACTOR | header.actor;
    jobs[work[lod].first_job + job_of(request)] = PoseJob(clip | job_flags, time_s, morphs);
}
