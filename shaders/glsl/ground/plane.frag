#version 460
#include "ground/plane.glsl"
