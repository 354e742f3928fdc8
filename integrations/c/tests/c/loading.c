// Models from files and from memory, and their wardrobes.

#include "check.h"

static const char TRIANGLE[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(a_model_loads_from_a_file_and_outlives_its_handle_in_a_scene) {
    ThrongModel model;
    write_file(temporary("triangle.obj"), TRIANGLE);
    OK(throng_model_load(THRONG_DESC(ThrongModelDesc, .path = temporary("triangle.obj")), &model));
    const ThrongTransform origin = {0};
    const ThrongSpawnDesc *desc = THRONG_DESC(ThrongSpawnDesc, .model = model, .count = 1, .transforms = &origin);
    ThrongCharacter spawned;
    OK(throng_scene_add_model(scene, model));
    OK(throng_spawn(scene, desc, &spawned));
    OK(throng_model_destroy(model));
    CHECK(info_of(spawned).model.id == model.id);
    FAILS(throng_spawn(scene, desc, NULL), BAD_HANDLE, "model");
    OK(throng_scene_remove_model(scene, model));
    CHECK(character_count() == 0);
}

TEST(a_file_that_cannot_be_read_is_named) {
    ThrongModel model;
    FAILS(throng_model_load(THRONG_DESC(ThrongModelDesc, .path = temporary("absent.glb")), &model), ASSET,
          "absent.glb");
    FAILS(throng_model_load(THRONG_DESC(ThrongModelDesc, .bytes = {"glTF\2", 5}, .name = "cut.glb"), &model), ASSET,
          "cut.glb");
    FAILS(throng_model_load(THRONG_DESC(ThrongModelDesc, .name = "nothing"), &model), INVALID_ARGUMENT, "exactly one");
    FAILS(throng_sky_create(THRONG_DESC(ThrongSkyDesc, .path = temporary("absent.hdr")), &(ThrongSky){0}), ASSET,
          "absent.hdr");
    FAILS(throng_graph_load(THRONG_DESC(ThrongGraphDesc, .model = person(), .text = "version = 1\nlayer = 2"),
                            &(ThrongGraph){0}),
          ASSET, "layer");
}

TEST(a_list_gives_its_length_and_as_much_as_fits) {
    const char *names[3] = {0};
    size_t count;
    OK(throng_model_get_names(person(), THRONG_LIST_CLIPS, names, 2, &count));
    CHECK(count == 6 && names[2] == NULL);
    SAME(names[1], "Walk");
    OK(throng_model_get_names(person(), THRONG_LIST_JOINTS, NULL, 0, &count));
    CHECK(count > 15);
    float duration_s;
    OK(throng_model_get_clip_duration(person(), "Walk", &duration_s));
    NEAR(duration_s, 1, 0.5);
}

// Gives a model of three triangles, its material, and a picture of one orange pixel.
static ThrongBytes read_file(void *calls, const char *path) {
    static const char obj[] = "mtllib parts.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nusemtl Cloth\n"
                              "o Body\nf 1/1 2/1 3/1\no Tee\nf 1/1 2/1 4/1\no Coat\nf 1/1 3/1 4/1\n";
    static const char mtl[] = "newmtl Cloth\nKd 1 1 1\nmap_Kd orange.tga\n";
    static const uint8_t tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 128, 255};
    ++*(int *)calls;
    if (strcmp(path, "parts.obj") == 0) return (ThrongBytes){obj, sizeof obj - 1};
    if (strcmp(path, "parts.mtl") == 0) return (ThrongBytes){mtl, sizeof mtl - 1};
    if (strcmp(path, "orange.tga") == 0) return (ThrongBytes){tga, sizeof tga};
    return (ThrongBytes){NULL, 0};
}

TEST(a_wardrobe_loads_from_memory_and_dresses_by_seed_and_by_choice) {
    static const char toml[] =
        "version = 1\nfiles = [\"parts.obj\"]\n[[slots]]\nname = \"top\"\n"
        "choices = [{ name = \"tee\", parts = [\"Tee\"] }, { name = \"coat\", parts = [\"Coat\"] }]\n";
    ThrongModelDesc desc = *THRONG_DESC(ThrongModelDesc, .bytes = {toml, sizeof toml - 1}, .name = "town.toml");
    ThrongModel model;
    FAILS(throng_model_load(&desc, &model), ASSET, "parts.obj");
    int calls = 0;
    desc.read_file = read_file;
    desc.user_data = &calls;
    OK(throng_model_load(&desc, &model));
    CHECK(calls >= 3);
    ThrongPixels pixels;
    OK(throng_model_get_image(model, 0, &pixels));
    CHECK(pixels.width == 1 && pixels.height == 1 && memcmp(pixels.rgba, "\xff\x80\x00\xff", 4) == 0);
    FAILS(throng_model_get_image(model, 1, &pixels), INVALID_ARGUMENT, "has 1 images");

    const char *names[2];
    size_t count;
    OK(throng_model_get_names(model, THRONG_LIST_SLOTS, names, 2, &count));
    CHECK(count == 1);
    OK(throng_model_get_choices(model, names[0], names, 2, &count));
    CHECK(count == 2 && strcmp(names[1], "coat") == 0);
    FAILS(throng_model_get_choices(model, "hat", names, 2, &count), UNKNOWN_NAME, "top");

    enum { PEOPLE = 40 };
    const ThrongTransform transforms[PEOPLE] = {0};
    ThrongCharacter people[PEOPLE];
    OK(throng_spawn(scene, THRONG_DESC(ThrongSpawnDesc, .model = model, .count = PEOPLE, .transforms = transforms),
                    people));
    const char *rolled[PEOPLE], *worn;
    uint32_t reversed[PEOPLE];
    int coats = 0;
    for (int index = 0; index < PEOPLE; index++) {
        OK(throng_get_choice(scene, people[index], "top", &rolled[index]));
        coats += strcmp(rolled[index], "coat") == 0;
        reversed[index] = info_of(people[PEOPLE - 1 - index]).seed;
    }
    CHECK(coats > 8 && coats < 32);
    OK(throng_set_choice(scene, people, PEOPLE, "top", "coat"));
    OK(throng_set_seeds(scene, people, PEOPLE, reversed));
    for (int index = 0; index < PEOPLE; index++) {
        OK(throng_get_choice(scene, people[index], "top", &worn));
        SAME(worn, "coat");
        OK(throng_set_choice(scene, &people[index], 1, "top", NULL));
        OK(throng_get_choice(scene, people[index], "top", &worn));
        SAME(worn, rolled[PEOPLE - 1 - index]);
    }
    FAILS(throng_set_choice(scene, people, 1, "top", "cloak"), UNKNOWN_NAME, "coat");
    OK(throng_model_destroy(model));
}
