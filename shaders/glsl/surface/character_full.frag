#version 460
#define FULL
#include "surface/character.glsl"
