// glTF's metallic-roughness material.

#include "raster/gbuffer/format.glsl"

// The BRDF of appendix B of the glTF 2.0 specification, times the cosine.
vec3 reflect_direct(Surface surface, vec3 v, vec3 l) {
    vec3 n = surface.normal, h = safe_normalize(v + l), f0 = mix(vec3(0.04), surface.base, surface.metallic);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-3), nh = max(dot(n, h), 0.0);
    // A light is a point, so a perfect mirror would show it in no pixel at all.
    float roughness = max(surface.roughness, 0.06), alpha = roughness * roughness, a2 = alpha * alpha;
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float grazing = 1.0 - max(dot(v, h), 0.0), g2 = grazing * grazing, g5 = g2 * g2 * grazing;
    vec3 diffuse = surface.base * ((1.0 - surface.metallic) * 0.96 * (1.0 - g5));
    return (diffuse + (f0 + (1.0 - f0) * g5) * (0.5 * a2 / (spread * spread * masking))) * (nl / PI);
}

// What a surface gives back of the light in its mirror lobe, and of the light from all round its normal. One bounce is
// the fit of Karis, "Physically Based Shading on Mobile", 2014. Further bounces on a rough metal follow Fdez-Aguera,
// "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019, so that white loses nothing.
vec3 reflect_ambient(Surface surface, vec3 v, vec3 mirrored, vec3 all_round) {
    float nv = max(dot(surface.normal, v), 0.0);
    vec4 r = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
    float gloss = 0.04 * fit.x + fit.y, lost = 1.0 - fit.x - fit.y;
    vec3 once = surface.base * fit.x + fit.y, again = lost * mix(surface.base, vec3(1.0), 1.0 / 21.0);
    vec3 dielectric = gloss * mirrored + (1.0 - gloss) * surface.base * all_round;
    return mix(dielectric, once * (mirrored + all_round * again / (1.0 - again)), surface.metallic);
}
