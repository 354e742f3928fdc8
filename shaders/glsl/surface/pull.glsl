// What a character's vertex shader pulls. Indices count through the vertices of all the model's levels.

#include "common/view.glsl"

layout(binding = 1) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 3) readonly buffer SkinnedVertices { SkinnedVertex skinned_vertices[]; };
layout(binding = 4) readonly buffer Attributes { VertexAttributes attributes[]; };
