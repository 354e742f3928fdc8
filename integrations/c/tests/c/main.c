// Runs the tests: tests ASSETS TEMPORARY_FOLDER [PART_OF_A_NAME...]

#include "check.h"

static struct {
    const char *name;
    void (*run)(void);
} tests[64];
static void (*clean_ups[4])(void);
static size_t test_count, clean_up_count;
static const char *assets_folder, *temporary_folder;
static ThrongModel shared_person;
static ThrongRenderer shared_headless;
ThrongScene scene;

void check(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\nThe last error was: %s\n", file, line, text, throng_error_message());
    _Exit(1);
}

void add_test(const char *name, void (*run)(void)) {
    CHECK(test_count < COUNT(tests));
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void at_end(void (*clean_up)(void)) {
    CHECK(clean_up_count < COUNT(clean_ups));
    clean_ups[clean_up_count++] = clean_up;
}

static const char *join(const char *folder, const char *name) {
    static char path[4096];
    CHECK(snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path);
    return path;
}

const char *asset(const char *name) { return join(assets_folder, name); }

const char *temporary(const char *name) { return join(temporary_folder, name); }

ThrongModel person(void) {
    if (!shared_person.id) {
        OK(throng_model_load(THRONG_DESC(ThrongModelDesc, .built_in = THRONG_BUILT_IN_CHARACTER), &shared_person));
    }
    return shared_person;
}

ThrongRenderer headless(void) {
    const ThrongHeadlessDesc *desc = THRONG_DESC(ThrongHeadlessDesc, .width = SIDE, .height = SIDE, .validate = true);
    if (!shared_headless.id) OK(throng_headless_create(desc, &shared_headless));
    return shared_headless;
}

ThrongCharacter spawn_at(float x, float z) {
    const ThrongTransform transform = {.position = {x, 0, z}};
    ThrongCharacter spawned;
    OK(throng_spawn(scene, THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 1, .transforms = &transform),
                    &spawned));
    return spawned;
}

ThrongCharacterInfo info_of(ThrongCharacter character) {
    ThrongCharacterInfo info = {.struct_size = sizeof info};
    OK(throng_get_character(scene, character, &info));
    return info;
}

size_t character_count(void) {
    ThrongSceneInfo info = {.struct_size = sizeof info};
    OK(throng_scene_get_info(scene, &info));
    return info.character_count;
}

void simulate(double seconds) {
    OK(throng_scene_advance(scene, seconds));
    OK(throng_headless_simulate(headless(), scene));
    OK(throng_headless_finish(headless()));
}

ThrongCamera front_camera(void) { return throng_camera_look_at(VEC3(0, 1.1f, 3), VEC3(0, 1.1f, 0)); }

int main(int count, char **arguments) {
    CHECK(count >= 3);
    assets_folder = arguments[1];
    temporary_folder = arguments[2];
    size_t passed = 0;
    for (size_t test = 0; test < test_count; test++) {
        bool is_chosen = count == 3;
        for (int word = 3; word < count; word++) is_chosen |= strstr(tests[test].name, arguments[word]) != NULL;
        if (!is_chosen) continue;
        printf("%s\n", tests[test].name);
        fflush(stdout);
        OK(throng_scene_create(&scene));
        tests[test].run();
        OK(throng_scene_destroy(scene));
        passed++;
    }
    while (clean_up_count) clean_ups[--clean_up_count]();
    OK(throng_renderer_destroy(shared_headless));
    OK(throng_model_destroy(shared_person));
    CHECK(passed > 0);
    printf("%zu tests passed\n", passed);
    return 0;
}
