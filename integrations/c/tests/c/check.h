// What all the tests use. The first check that fails ends the program.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define NEAR(value, wanted, tolerance) CHECK(fabs((double)(value) - (wanted)) <= (tolerance))
#define OK(call) CHECK((call) == THRONG_RESULT_OK)
// The call gives THRONG_RESULT_<result>, and a message with these words in it.
#define FAILS(call, result, words) CHECK((call) == THRONG_RESULT_##result && strstr(throng_error_message(), words))
#define SAME(text, wanted) CHECK(strcmp(text, wanted) == 0)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VEC3(x, y, z) ((ThrongVec3){x, y, z})

// Defines a test, which adds itself to those that main() runs.
#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }                               \
    static void name(void)

// The width and height of every picture.
#define SIDE 64

void check(bool holds, const char *text, const char *file, int line);
void add_test(const char *name, void (*run)(void));
void at_end(void (*clean_up)(void));

// A path in the repository's assets, or in a temporary folder. Each lasts until the next call.
const char *asset(const char *name);
const char *temporary(const char *name);

// An empty scene for each test.
extern ThrongScene scene;
// All the tests share these: the built-in character, and a renderer with validation.
ThrongModel person(void);
ThrongRenderer headless(void);

ThrongCharacter spawn_at(float x, float z);
ThrongCharacterInfo info_of(ThrongCharacter character);
size_t character_count(void);
// Advances the scene, and waits for a frame that draws nothing.
void simulate(double seconds);
// It sees someone at the origin from the front, from head to foot.
ThrongCamera front_camera(void);

#endif
