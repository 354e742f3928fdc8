// glTF's metallic-roughness material.

#include "raster/gbuffer/format.glsl"

// The BRDF of appendix B of the glTF 2.0 specification (GGX, height-correlated Smith, Schlick and Lambert), times the
// cosine of the light's angle. `v` points to the eye and `l` to the light.
vec3 direct_brdf(Surface surface, vec3 v, vec3 l) {
    vec3 n = surface.normal;
    vec3 h = safe_normalize(v + l);
    vec3 f0 = mix(vec3(0.04), surface.base, surface.metallic);
    float nl = max(dot(n, l), 0.0);
    float nv = max(dot(n, v), 1e-3);
    float nh = max(dot(n, h), 0.0);
    // A light is a point, so a perfect mirror would show it in no pixel at all.
    float roughness = max(surface.roughness, 0.06);
    float alpha = roughness * roughness;
    float a2 = alpha * alpha;
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float grazing = 1.0 - max(dot(v, h), 0.0);
    float g2 = grazing * grazing;
    float g5 = g2 * g2 * grazing;
    vec3 diffuse = surface.base * ((1.0 - surface.metallic) * 0.96 * (1.0 - g5));
    return (diffuse + (f0 + (1.0 - f0) * g5) * (0.5 * a2 / (spread * spread * masking))) * (nl / PI);
}

// What a surface reflects of its environment, by the split-sum approximation. Single scattering is the fit of Karis,
// "Physically Based Shading on Mobile", 2014. Multiple scattering on a rough metal follows Fdez-Aguera, "A
// Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019, so that white loses no energy.
vec3 image_based_lighting(Surface surface, vec3 v, vec3 specular_light, vec3 diffuse_light) {
    float nv = max(dot(surface.normal, v), 0.0);
    vec4 r = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
    float gloss = 0.04 * fit.x + fit.y;
    float lost = 1.0 - fit.x - fit.y;
    vec3 once = surface.base * fit.x + fit.y;
    vec3 again = lost * mix(surface.base, vec3(1.0), 1.0 / 21.0);
    vec3 dielectric = gloss * specular_light + (1.0 - gloss) * surface.base * diffuse_light;
    return mix(dielectric, once * (specular_light + diffuse_light * again / (1.0 - again)), surface.metallic);
}
