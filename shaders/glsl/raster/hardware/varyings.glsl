// What a character's vertex hands to its pixels. The includer defines `VARYING` as `out` or `in`.

// The normal is zero where the face is flat-shaded.
layout(location = 0) VARYING vec3 normal;
layout(location = 1) VARYING vec4 color;
layout(location = 2) VARYING vec4 uvs;
layout(location = 3) VARYING vec3 world;
// A negative roughness marks an unlit surface.
layout(location = 4) VARYING vec2 metallic_roughness;
layout(location = 5) VARYING vec4 tangent;
layout(location = 6) VARYING vec3 emission;
layout(location = 7) VARYING vec3 previous_world;
layout(location = 8) flat VARYING uint character;
// The index of its MaterialInfo, or NONE if the pipeline needs none.
layout(location = 9) flat VARYING uint material_index;
// As `masked_owner` in `pull.glsl`.
layout(location = 10) flat VARYING uint mask_owner;
