// A character's bounds in model space. The includer declares `headers`, `playbacks` and `clips`, and has
// `READ_SHARED_ROW`.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };

// Returns the bounds of the character's clip. For an actor they are widened by how far it deviates from that clip, but
// never past what its bones can reach.
ClipInfo extent_of(uint character, ModelInfo model) {
    uint index = model.first_clip + playbacks[character].clip;
    uint actor = NONE;
    ClipInfo clip;
    READ_SHARED_ROW(clip, clips, index);
    if (view.has_actors != 0u) actor = headers[character].actor;
    if (actor == NONE) return clip;
    float deviation = actors[actor].deviation;
    float loose = model.loose_reach + actors[actor].spill;
    if (deviation > 0.0 && clip.radius + deviation > loose) {
        return ClipInfo(vec3(0.0), loose, vec3(0.0), 0.0, vec3(loose), 0.0);
    }
    clip.radius += deviation;
    clip.box_half += deviation;
    return clip;
}
