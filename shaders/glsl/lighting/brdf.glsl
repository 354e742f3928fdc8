// glTF's metallic-roughness material.

#include "common/math.glsl"

struct Material {
    vec3 diffuse;
    vec3 f0;
    float roughness;
};

Material material_of(vec3 base, float metallic, float roughness) {
    // The sun is a point, so a perfect mirror would show it in no pixel at all.
    return Material(base * (1.0 - metallic), mix(vec3(0.04), base, metallic), max(roughness, 0.06));
}

// The BRDF of appendix B of the glTF 2.0 specification, times the cosine.
vec3 reflect_direct(Material material, vec3 n, vec3 v, vec3 l) {
    vec3 h = safe_normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-3), nh = max(dot(n, h), 0.0);
    float alpha = material.roughness * material.roughness, a2 = alpha * alpha;
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float grazing = 1.0 - max(dot(v, h), 0.0), g2 = grazing * grazing, g5 = g2 * g2 * grazing;
    vec3 fresnel = material.f0 + (1.0 - material.f0) * g5;
    return (material.diffuse * (0.96 * (1.0 - g5)) + fresnel * (0.5 * a2 / (spread * spread * masking))) * (nl / PI);
}

// Light that blends from `below` to `above`. The specular share is the fit of Karis, "Physically Based Shading on
// Mobile", 2014.
vec3 reflect_ambient(Material material, vec3 n, vec3 v, vec3 below, vec3 above) {
    float nv = max(dot(n, v), 0.0);
    vec4 r = material.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 fit = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
    vec3 specular = material.f0 * fit.x + fit.y;
    float mirrored_up = mix(2.0 * nv * n.y - v.y, n.y, material.roughness);
    return material.diffuse * (1.0 - specular) * mix(below, above, 0.5 + 0.5 * n.y)
        + specular * mix(below, above, 0.5 + 0.5 * mirrored_up);
}
