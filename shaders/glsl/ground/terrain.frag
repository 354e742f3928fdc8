#version 460
#include "ground/terrain.glsl"
