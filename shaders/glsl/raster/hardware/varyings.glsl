// What a character's vertex hands to its pixels. The includer defines `VARYING` as `out` or `in`.

// Zero where the face is shaded flat.
layout(location = 0) VARYING vec3 normal;
layout(location = 1) VARYING vec4 color;
layout(location = 2) VARYING vec4 uvs;
layout(location = 3) VARYING vec3 world;
// Metallic and roughness, which is negative if the surface is unlit.
layout(location = 4) VARYING vec2 factors;
layout(location = 5) VARYING vec4 tangent;
layout(location = 6) VARYING vec3 glow;
layout(location = 7) VARYING vec3 before;
layout(location = 8) flat VARYING uint character;
