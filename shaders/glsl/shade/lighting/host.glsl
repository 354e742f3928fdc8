// What an application adds to the lighting of a view that it composes.
#ifndef HOST_GLSL
#define HOST_GLSL

#include "spec_constants.glsl"
#include "common/view.glsl"

layout(binding = AUTO) uniform HostBlock { HostLightingBlock host; };

#endif
