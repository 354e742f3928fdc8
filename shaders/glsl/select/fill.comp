#version 460
// One invocation writes one pick's pose jobs, lists it for the cascades, and lists it for the camera if it is drawn
// before the occlusion test.

#include "select/lists.glsl"
#include "common/playback.glsl"
#include "common/view.glsl"

layout(binding = 13) readonly buffer SharedPhasesBlock { SharedPhases shared_phases[]; };
layout(binding = 14) writeonly buffer Jobs { PoseJob jobs[]; };

void write_job(uint character, Request request) {
    if (request.level == NONE || (request.level & REQUEST_OWNER) == 0u) return;
    uint level = request.level & REQUEST_LEVEL;
    CharacterLook look = looks[character];
    CharacterPlayback playback = playbacks[character];
    float phase = phase_at(playback, view.now);
    if ((request.level & REQUEST_SHARED) != 0u) {
        uint count = shared_phases[levels[level].first_shared + playback.clip].count;
        phase = (float(shared_phase(phase, count)) + 0.5) / float(count);
        look.morphs = look.actor = NONE;
    }
    float time_s = phase * clips[models[look.model].first_clip + playback.clip].duration_s;
    jobs[work[level].first_job + job_of(request)] = PoseJob(look.actor == NONE ? playback.clip : JOB_ACTOR | look.actor, time_s, look.morphs);
}

void main() {
    uint index = invocation_index();
    if (index >= tally.picks) return;
    uint character = picks[index].character, flags = picks[index].flags;
    Choice choice = choices[index];
    write_job(character, choice.camera);
    write_job(character, choice.shadow);
    for (uint c = 0u; c < view.cascade_count; c++) {
        if ((flags >> c & 1u) != 0u) add_instance(character, choice.shadow, c);
    }
    bool early = (flags & PICK_CAMERA) != 0u && (flags & PICK_OCCLUDER) != 0u;
    COUNT_IF(tally.occluders, early);
    if (early) add_instance(character, choice.camera, SET_EARLY);
}
