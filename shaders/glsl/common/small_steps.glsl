// Adds small steps to a position that is far from the origin. At 20 km a float moves in steps of 2 mm, so a plain sum
// would round a slow motion to a wrong speed, or to none.
#ifndef SMALL_STEPS_GLSL
#define SMALL_STEPS_GLSL

// Kahan's compensated summation: `remainder` carries what the float could not hold into the next step.
void add_compensated(inout vec3 position, inout vec3 remainder, vec3 step) {
    precise vec3 owed = step + remainder;
    precise vec3 sum = position + owed;
    precise vec3 lost = owed - (sum - position);
    position = sum;
    remainder = lost;
}

void add_compensated(inout vec2 position, inout vec2 remainder, vec2 step) {
    vec3 wide_position = vec3(position, 0.0);
    vec3 wide_remainder = vec3(remainder, 0.0);
    add_compensated(wide_position, wide_remainder, vec3(step, 0.0));
    position = wide_position.xy;
    remainder = wide_remainder.xy;
}

// Stochastic rounding, for particles, which have no room for a remainder. The step is rounded up or down to the float's
// grid, and is right on average if `dither` is spread evenly over 0..1 from step to step.
vec3 add_dithered(vec3 position, vec3 step, float dither) {
    const uint EXPONENT = 0x7f800000u;
    const uint ONE_OVER = 254u << 23;
    uvec3 grid = (floatBitsToUint(max(abs(position) + abs(step), 1e-20)) & EXPONENT) - (23u << 23);
    return position + floor(step * uintBitsToFloat(ONE_OVER - grid) + dither) * uintBitsToFloat(grid);
}

#endif
