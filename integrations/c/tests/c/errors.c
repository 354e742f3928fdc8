// What a caller can get wrong.

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

TEST(another_version_is_refused) {
    CHECK(throng_version() == THRONG_VERSION);
    OK(throng_check_version(THRONG_VERSION));
    FAILS(throng_check_version(THRONG_VERSION + 1), VERSION, "but the library is");
    FAILS(throng_check_version(7002003), VERSION, "7.2.3");
    FAILS(throng_check_version(THRONG_VERSION - 1000), VERSION, "header");
}

TEST(a_null_pointer_is_an_error_that_names_it) {
    ThrongModel model = {0};
    const ThrongCharacter one = spawn_at(0, 0);
    FAILS(throng_scene_create(NULL), NULL_POINTER, "throng_scene_create: out_scene is null");
    FAILS(throng_model_load(NULL, &model), NULL_POINTER, "throng_model_load: desc is null");
    FAILS(throng_model_load(THRONG_DESC(ThrongModelDesc, .bytes = {NULL, 8}), &model), NULL_POINTER, "bytes.data");
    FAILS(throng_spawn(scene, THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 3), NULL), NULL_POINTER,
          "transforms");
    FAILS(throng_despawn(scene, NULL, 1), NULL_POINTER, "characters");
    FAILS(throng_set_float(scene, &one, 1, NULL, 0), NULL_POINTER, "name");
    FAILS(throng_play(scene, &one, 1, &(ThrongPlay){0}, NULL), NULL_POINTER, "clip");
    FAILS(throng_get_character(scene, one, NULL), NULL_POINTER, "out_info");
    FAILS(throng_take_events(scene, NULL, 4, &(size_t){0}, NULL), NULL_POINTER, "out_events");
    FAILS(throng_light_add(scene, THRONG_DESC(ThrongLightDesc, .intensity = 1), NULL), NULL_POINTER, "out_light");
    OK(throng_despawn(scene, NULL, 0));
    CHECK(model.id == 0 && character_count() == 1);
}

TEST(a_struct_of_the_wrong_size_is_neither_read_nor_written) {
    // The size is the last thing before a page that cannot be accessed.
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    size_t *size_alone = (size_t *)(pages + page) - 1;
    const size_t sizes[] = {0, sizeof(size_t), sizeof(ThrongModelDesc) - 1, sizeof(ThrongModelDesc) + 8, SIZE_MAX};
    for (size_t index = 0; index < COUNT(sizes); index++) {
        *size_alone = sizes[index];
        FAILS(throng_model_load((void *)size_alone, &(ThrongModel){0}), STRUCT_SIZE, "sizeof(ThrongModelDesc)");
        FAILS(throng_scene_get_info(scene, (void *)size_alone), STRUCT_SIZE, "out_info->struct_size");
        FAILS(throng_headless_create((void *)size_alone, &(ThrongRenderer){0}), STRUCT_SIZE, "ThrongHeadlessDesc");
        const ThrongLevelPiece piece = {.model = (void *)size_alone};
        FAILS(throng_level_create(THRONG_DESC(ThrongLevelDesc, .pieces = &piece, .piece_count = 1), &(ThrongLevel){0}),
              STRUCT_SIZE, "pieces[0]: model->struct_size");
    }
    CHECK(munmap(pages, 2 * page) == 0);
}

TEST(a_stale_handle_names_nothing_even_once_its_place_is_taken) {
    ThrongScene gone, next;
    OK(throng_scene_create(&gone));
    OK(throng_scene_destroy(gone));
    OK(throng_scene_create(&next));
    FAILS(throng_scene_advance(gone, 1), BAD_HANDLE, "has been destroyed");
    FAILS(throng_scene_destroy(gone), BAD_HANDLE, "has been destroyed");
    FAILS(throng_scene_advance((ThrongScene){0}, 1), BAD_HANDLE, "is 0");
    OK(throng_scene_destroy((ThrongScene){0}));

    const ThrongCharacter first = spawn_at(0, 0);
    const uint32_t slot = info_of(first).slot;
    OK(throng_despawn(scene, &first, 1));
    const ThrongCharacter both[] = {spawn_at(0, 0), first};
    CHECK(info_of(both[0]).slot == slot);
    FAILS(throng_set_hidden(scene, both, 2, true), BAD_HANDLE, "characters[1]");
    CHECK(!info_of(both[0]).hidden);
    FAILS(throng_stop(next, both, 1), BAD_HANDLE, "characters[0]");
    OK(throng_scene_destroy(next));
}

TEST(a_handle_of_the_wrong_kind_is_an_error) {
    const ThrongCharacter one = spawn_at(0, 0);
    ThrongLight light;
    OK(throng_light_add(scene, THRONG_DESC(ThrongLightDesc, .intensity = 1), &light));
    FAILS(throng_scene_advance((ThrongScene){person().id}, 1), BAD_HANDLE, "is that of a model");
    FAILS(throng_model_destroy((ThrongModel){scene.id}), BAD_HANDLE, "is that of a scene");
    FAILS(throng_renderer_destroy((ThrongRenderer){scene.id}), BAD_HANDLE, "is that of a scene");
    FAILS(throng_scene_advance((ThrongScene){one.id}, 1), BAD_HANDLE, "never was that of a scene");
    FAILS(throng_light_remove(scene, (ThrongLight){one.id}), BAD_HANDLE, "light");
    FAILS(throng_despawn(scene, &(ThrongCharacter){light.id}, 1), BAD_HANDLE, "character");
    FAILS(throng_despawn(scene, &(ThrongCharacter){scene.id}, 1), BAD_HANDLE, "character");
    CHECK(character_count() == 1);
}

TEST(an_enum_or_a_bool_may_hold_any_number) {
    ThrongLight light;
    FAILS(throng_light_add(scene, THRONG_DESC(ThrongLightDesc, .kind = 99), &light), INVALID_ARGUMENT,
          "kind is 99, which is no ThrongLightKind");
    FAILS(throng_model_get_names(person(), UINT32_MAX, NULL, 0, &(size_t){0}), INVALID_ARGUMENT, "ThrongList");

    ThrongSpawnDesc desc = *THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 1);
    desc.transforms = &(ThrongTransform){0};
    memset(&desc.hidden, 2, 1);
    ThrongCharacter spawned;
    OK(throng_spawn(scene, &desc, &spawned));
    CHECK(info_of(spawned).hidden);
}

TEST(a_bad_value_changes_nothing) {
    const ThrongTransform transforms[] = {{.position = {1, 0, 0}}, {.position = {NAN, 0, 0}}};
    ThrongSpawnDesc desc = *THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 2, .transforms = transforms);
    FAILS(throng_spawn(scene, &desc, NULL), INVALID_ARGUMENT, "position");
    FAILS(throng_scene_remove_model(scene, person()), BAD_HANDLE, "does not have");
    desc.count = SIZE_MAX;
    FAILS(throng_spawn(scene, &desc, NULL), INVALID_ARGUMENT, "cannot have");
    CHECK(character_count() == 0);

    const ThrongCharacter two[] = {spawn_at(0, 0), spawn_at(0, 0)};
    FAILS(throng_set_transforms(scene, two, 2, transforms), INVALID_ARGUMENT, "position");
    CHECK(info_of(two[0]).transform.position.x == 0);
    FAILS(throng_scene_advance(scene, -1), INVALID_ARGUMENT, "seconds");
    FAILS(throng_scene_advance(scene, NAN), INVALID_ARGUMENT, "NaN");
    FAILS(throng_play(scene, two, 2, &(ThrongPlay){.clip = "\xff"}, NULL), INVALID_ARGUMENT, "UTF-8");
    FAILS(throng_play(scene, two, 2, &(ThrongPlay){.clip = "Wakl"}, NULL), UNKNOWN_NAME, "Walk");
    FAILS(throng_set_float(scene, two, 2, "speed", 1), REFUSED, "graph");
    FAILS(throng_group_add(scene, NULL, &(ThrongGroup){0}), REFUSED, "level");
}

static void *spawn_and_fail(void *name) {
    SAME(throng_error_message(), "");
    for (int round = 0; round < 500; round++) {
        const ThrongCharacter own = spawn_at(0, 0);
        FAILS(throng_play(scene, &own, 1, &(ThrongPlay){.clip = name}, NULL), UNKNOWN_NAME, name);
    }
    return NULL;
}

TEST(threads_share_a_scene_and_each_has_its_own_message) {
    char *names[] = {"first", "second", "third", "fourth"};
    pthread_t threads[COUNT(names)];
    FAILS(throng_scene_advance((ThrongScene){person().id}, 1), BAD_HANDLE, "model");
    for (size_t index = 0; index < COUNT(names); index++) {
        CHECK(pthread_create(&threads[index], NULL, spawn_and_fail, names[index]) == 0);
    }
    for (size_t index = 0; index < COUNT(names); index++) CHECK(pthread_join(threads[index], NULL) == 0);
    CHECK(character_count() == 2000 && strstr(throng_error_message(), "throng_scene_advance"));
}
