// Catmull-Rom filtering in five bilinear taps, without the corners: Jimenez, "Filmic SMAA", 2016.

vec4 sample_catmull_rom(sampler2D image, vec2 uv) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 first = floor(uv * size - 0.5) + 0.5;
    vec2 t = uv * size - first;
    vec2 before = t * (t * (1.0 - 0.5 * t) - 0.5);
    vec2 after = t * t * (0.5 * t - 0.5);
    vec2 middle = 1.0 - before - after;
    vec2 at = (first + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) / size;
    vec2 low = (first - 1.0) / size;
    vec2 high = (first + 2.0) / size;
    vec4 sides = vec4(before.x, after.x, before.y, after.y) * middle.yyxx;
    vec4 sum = middle.x * middle.y * textureLod(image, at, 0.0)
        + sides.x * textureLod(image, vec2(low.x, at.y), 0.0) + sides.y * textureLod(image, vec2(high.x, at.y), 0.0)
        + sides.z * textureLod(image, vec2(at.x, low.y), 0.0) + sides.w * textureLod(image, vec2(at.x, high.y), 0.0);
    return sum / (middle.x * middle.y + dot(sides, vec4(1.0)));
}
