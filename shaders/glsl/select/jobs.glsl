// Turns requests into pose jobs.

#include "common/playback.glsl"
#include "select/lists.glsl"

layout(binding = 13) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = 14) writeonly buffer Jobs { PoseJob jobs[]; };

// `mark` goes on a job that is the character's own.
void write_job(uint character, Request request, uvec2 now, uint mark) {
    if (request.level == NONE || (request.level & REQUEST_OWNER) == 0u) return;
    uint level = request.level & REQUEST_LEVEL;
    CharacterLook look = looks[character];
    CharacterPlayback playback = playbacks[character];
    float phase = phase_at(playback, now);
    if ((request.level & REQUEST_SHARED) != 0u) {
        SharedPhases phases = shared_phases[levels[level].first_shared + playback.clip];
        phase = phase_of_step(request.pose % params.key_count - phases.first_key, phases.count);
        look.morphs = look.actor = NONE;
        mark = 0u;
    }
    float time_s = phase * clips[models[look.model].first_clip + playback.clip].duration_s;
    uint clip = look.actor == NONE ? playback.clip : JOB_ACTOR | look.actor;
    jobs[work[level].first_job + job_of(request)] = PoseJob(clip | mark, time_s, look.morphs);
}
