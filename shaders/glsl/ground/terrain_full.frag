#version 460
#define FULL
#include "ground/terrain.glsl"
