#version 460
// Six invocations make one particle's billboard, and light its corners.

#include "common/random.glsl"
#include "shade/lighting/shadow.glsl"
#include "shade/lighting/sky.glsl"
#include "shade/clustered_lights/lookup.glsl"
#include "shade/particles/position.glsl"

layout(binding = AUTO) readonly buffer Emitters { EmitterRecord emitters[]; };
layout(binding = AUTO) readonly buffer Order { uint order[]; };

// The position within the quad, from -1 to 1.
layout(location = 0) out vec2 offset;
// Premultiplied by alpha, so an alpha of 0 blends additively.
layout(location = 1) out vec4 color;
// The UV in this frame of the flip-book, then in the next frame.
layout(location = 2) out vec4 uvs;
// The sprite's layer or -1, the share of the next frame, the forward distance, and the softness.
layout(location = 3) flat out vec4 sprite;

// No corner is taken to be nearer to a light than 0.3 m, or it would flash as it passed.
float dimming_near(vec3 to_light) {
    return min(dot(to_light, to_light) / (0.3 * 0.3), 1.0);
}

// A puff is lit as a matt ball is on average, which takes a quarter of the light from each side; it scatters as much
// again.
vec3 light_at(vec3 seen) {
    const float SHARE = 0.5 / PI;
    vec3 point = world_from_view(seen);
    vec3 to_light;
    vec3 light = 0.65 * diffuse_ambient(vec3(0.0, 1.0, 0.0)) + 0.35 * diffuse_ambient(vec3(0.0, -1.0, 0.0));
    light += SHARE * view.sun_light * sun_shadow(point, seen.z, -view.sun_direction);
    vec2 pixel = clamp(pixel_from_slope(seen.xy / max(w_at(seen.z), 1e-6)), vec2(0.0), view.size_px - 1.0);
    if (LIGHTS) FOR_EACH_LIGHT(rank, pixel, seen.z, {
        if (reaches(rank, point, to_light)) light += SHARE * illuminance_from(rank, to_light) * dimming_near(to_light);
    });
    uint shadowed_count = LIGHT_SHADOWS ? shadowed.count : 0u;
    for (uint index = 0u; index < shadowed_count; index++) {
        vec3 illuminance = illuminance_at(shadowed.lights[index].light, point, to_light);
        if (illuminance == vec3(0.0)) continue;
        vec3 way = safe_normalize(to_light);
        light += SHARE * illuminance * dimming_near(to_light) * light_shadow(index, point, way, way);
    }
    uint host_light_count = HOST_SHADOWS ? host.light_count : 0u;
    for (uint index = 0u; index < host_light_count; index++) {
        vec3 illuminance = host_illuminance(index, point, to_light);
        if (illuminance == vec3(0.0)) continue;
        vec3 way = safe_normalize(to_light);
        light += SHARE * illuminance * dimming_near(to_light) * host_light_shadow(index, point, way, way);
    }
    return light;
}

void place_sprite(uint emitter, float life, float age_s, uint seed) {
    uint count = emitters[emitter].frames.x * emitters[emitter].frames.y;
    bool loops = emitters[emitter].frames_per_s > 0.0;
    float frame = loops ? age_s * emitters[emitter].frames_per_s + float(seed % count) : life * float(count - 1u);
    uvec2 pair = (uint(frame) + uvec2(0u, 1u)) % count;
    vec2 within = 0.5 + 0.5 * vec2(offset.x, -offset.y);
    vec2 grid = vec2(emitters[emitter].frames);
    uint columns = emitters[emitter].frames.x;
    uvs = (vec4(pair.x % columns, pair.x / columns, pair.y % columns, pair.y / columns) + within.xyxy) / grid.xyxy;
    sprite.xy = vec2(int(emitters[emitter].sprite), fract(frame));
}

void main() {
    const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    Particle particle = particles[SORTED ? order[gl_VertexIndex / 6] : uint(gl_VertexIndex) / 6u];
    uint emitter = particle.tag & 0xffffu;
    uint state = particle.tag;
    uint flags = emitters[emitter].flags;
    float age_s = max(float(particle.ticks & 0xffffu) / float(TICKS_PER_S) - world.behind_s, 0.0);
    float life = age_s * float(TICKS_PER_S) / float(particle.ticks >> 16);
    float along = life * float(LIFE_SAMPLES - 1u);
    uint before = min(uint(along), LIFE_SAMPLES - 2u);
    color = mix(emitters[emitter].colors[before], emitters[emitter].colors[before + 1u], along - float(before));
    float radius = 0.5 * random_in(emitters[emitter].size_m, state)
        * mix(emitters[emitter].sizes[before], emitters[emitter].sizes[before + 1u], along - float(before));
    float spin = random_in(emitters[emitter].spin_rad_s, state);
    float angle = emitters[emitter].spin_rad_s == vec2(0.0) ? 0.0 : spin * age_s + 2.0 * PI * random(state);

    vec3 center = center_of(particle);
    vec3 moving = view_from_world(particle.velocity);
    // A particle under a pixel would flicker, so it is drawn that large, and fainter to give the same light.
    float drawn = max(radius, w_at(max(center.z, view.near_m)) / view.focal_px);
    vec2 streak = 0.5 * emitters[emitter].stretch_s
        * (moving.xy - center.xy * (view.lens.x * moving.z / max(center.z, view.near_m)));
    vec2 up = length(streak) > 1e-6 ? normalize(streak) : cos_sin(angle + 0.5 * PI);
    color.a *= radius * (radius + length(streak)) / (drawn * (drawn + length(streak)));
    offset = CORNERS[gl_VertexIndex % 6];
    vec3 corner =
        center + vec3(vec2(up.y, -up.x) * (offset.x * drawn) + up * (offset.y * (drawn + length(streak))), 0.0);
    gl_Position = unjittered_clip_from_view(corner);

    color.rgb *= (flags & PARTICLES_LIT) != 0u ? light_at(mix(center, corner, 0.6)) : vec3(view.exposure);
    bool covers = (flags & PARTICLES_COVER) != 0u;
    if (FOG) {
        vec3 point = world_from_view(center);
        color.rgb = covers
            ? fogged(color.rgb, point, center.z, safe_normalize(point))
            : color.rgb * fog_transmittance(point, center.z);
    }
    color = vec4(clamp_brightness(color.rgb * color.a, 65504.0), covers ? color.a : 0.0);
    place_sprite(emitter, life, age_s, hash(state));
    sprite.zw = vec2(center.z, emitters[emitter].softness_m);
}
