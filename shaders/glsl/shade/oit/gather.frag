#version 460
#include "shade/oit/gather.glsl"
