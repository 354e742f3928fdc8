#version 460
#include "surface/character.glsl"
