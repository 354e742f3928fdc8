// A light's share of the screen, which decides whether it gets shadow maps, and how large a cube's are.

#include "shade/clustered_lights/shines.glsl"

// The radius on screen of a light's bounding sphere. It goes by distance, so turning the camera does not change it, and
// goes on growing inside the sphere, so that the nearer of two such lights matters more.
float share_px(vec4 sphere) {
    return view.focal_px * sphere.w / w_at(length(sphere.xyz) + 0.1 * sphere.w);
}
