#version 460
#define BINDLESS
#include "shade/oit/gather.glsl"
