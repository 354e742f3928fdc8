// Throng: very large crowds of skinned characters, on Vulkan. docs/c.md is the guide. This header is C99 and C++11.
// It is generated from integrations/c/src, so edit that. SPDX-License-Identifier: MIT OR Apache-2.0
//
// Structs   Start from all zeroes: a field that is 0 has the default that its comment gives, or else is just 0. A
//           struct whose first field is `struct_size` can grow in later versions, and you set that field to its sizeof,
//           also where Throng fills in the rest. THRONG_DESC in C and throng_desc<T>() in C++ do both. The other
//           structs never change.
// Handles   Each is a number that is never given out twice, and 0 is none. Any number is safe to pass: a stale one, or
//           one of another kind or scene, is an error. Destroying 0 does nothing, and objects may be destroyed in any
//           order.
// Errors    A call that fails writes no output and changes nothing, unless its comment says otherwise. One that takes
//           an array of characters checks all of their handles first. If it then fails for one, its message has that
//           one's index, and those before it stay changed.
// Pointers  Throng keeps none but an allocator's. Each is valid for as many elements as its count says, and may be
//           null if that is 0. Strings are UTF-8. The names that Throng returns last as long as the library is loaded.
// Lists     A call that lists something sets *out_count to how many there are, and writes the first `capacity` of them.
// Threads   Any function may be called on any thread. Each scene and each renderer has a lock, which a call holds while
//           it uses that object, so calls on one object take turns and calls on different ones run in parallel. Models,
//           graphs, levels and skies never change, and have no lock. Vulkan's own rules hold for your command buffers
//           and your queue. A callback returns normally: it does not throw or longjmp.
// Units     Metres, seconds and radians. Space is right-handed with +Y up, as in glTF, and colours are linear.
//
// The throng_vk_ functions are declared only if Vulkan's header, of version 1.3 or later, has been included before this
// one.

#ifndef THRONG_H
#define THRONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define THRONG_ENUM(name) enum name : uint32_t

// A struct that is all zeroes but for its size.
template <class T> inline T throng_desc() {
    T desc{};
    desc.struct_size = sizeof desc;
    return desc;
}
#else
#define THRONG_ENUM(name) typedef uint32_t name; enum name

// The address of a struct that has its size, these fields, and zeroes: THRONG_DESC(ThrongModelDesc, .path =
// "knight.glb"). It lasts until the end of the enclosing block.
#define THRONG_DESC(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Results and versions
// ---------------------------------------------------------------------------------------------------------------------

// The version of this header: major * 1000000 + minor * 1000 + patch.
#define THRONG_VERSION 1000

// What a call returns. Only THRONG_RESULT_OK is 0, and throng_error_message() explains any other. Later versions may
// add more.
THRONG_ENUM(ThrongResult) {
    // It is done.
    THRONG_RESULT_OK = 0,
    // A query's answer has not arrived. Ask again after a later frame has finished.
    THRONG_RESULT_NOT_READY = 1,
    // A pointer or a Vulkan handle that the call needs is null.
    THRONG_RESULT_NULL_POINTER = 2,
    // A `struct_size` is not the size of its struct.
    THRONG_RESULT_STRUCT_SIZE = 3,
    // A handle is 0, has been destroyed, is of another kind, or belongs to another scene.
    THRONG_RESULT_BAD_HANDLE = 4,
    // A value is out of range, is not finite, or does not go with the others.
    THRONG_RESULT_INVALID_ARGUMENT = 5,
    // Nothing has that name. The message suggests those that would do.
    THRONG_RESULT_UNKNOWN_NAME = 6,
    // The call does not suit what the object is doing, such as setting a parameter of a character without a graph.
    THRONG_RESULT_REFUSED = 7,
    // A limit has been reached, or an array is too short for the result.
    THRONG_RESULT_LIMIT = 8,
    // A file or other data could not be read, understood or written.
    THRONG_RESULT_ASSET = 9,
    // There is no Vulkan driver, or the device lacks something.
    THRONG_RESULT_UNSUPPORTED = 10,
    // The device has no memory left. Lower a budget or a size, and draw again.
    THRONG_RESULT_OUT_OF_MEMORY = 11,
    // The driver has reset the device. Scenes are whole: make a new renderer, and draw them with that.
    THRONG_RESULT_DEVICE_LOST = 12,
    // Any other failure of a Vulkan call, or a message of the validation layer.
    THRONG_RESULT_VULKAN = 13,
    // The library does not match the header.
    THRONG_RESULT_VERSION = 14,
    // A bug in Throng. The scene and the renderer that were in use can only be destroyed.
    THRONG_RESULT_INTERNAL = 15,
};

// The message of this thread's last call that failed, or "". It lasts until this thread's next call that fails.
const char *throng_error_message(void);

// The version of the library, in the form of THRONG_VERSION.
uint32_t throng_version(void);

// Call this first, with THRONG_VERSION. It fails unless the library has the header's major and minor version, and is
// no older.
ThrongResult throng_check_version(uint32_t header_version);

// ---------------------------------------------------------------------------------------------------------------------
// Values
// ---------------------------------------------------------------------------------------------------------------------

// Really zero, for a float whose 0 stands for a default. Black is {THRONG_ZERO, 0, 0}.
#define THRONG_ZERO 1e-30f

// A position, a direction or a linear RGB colour.
typedef struct {
    float x;
    float y;
    float z;
} ThrongVec3;

// A rotation. It need not have unit length, and all zero is none.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} ThrongQuat;

// A matrix by columns, as GLSL's mat4.
typedef struct {
    float m[16];
} ThrongMat4;

// Scales, then rotates, then translates.
typedef struct {
    ThrongVec3 position;
    ThrongQuat rotation;
    // Positive. Default 1.
    ThrongVec3 scale;
} ThrongTransform;

// An upright box in a level.
typedef struct {
    ThrongVec3 center;
    ThrongVec3 size_m;
    // About +Y.
    float turn_rad;
} ThrongZone;

// ---------------------------------------------------------------------------------------------------------------------
// Handles
// ---------------------------------------------------------------------------------------------------------------------

// A model with its clips, LODs and wardrobe. Any number of scenes can use it.
typedef struct {
    uint64_t id;
} ThrongModel;

// An animation graph, for the characters of one model.
typedef struct {
    uint64_t id;
} ThrongGraph;

// Static scenery with the surface that can be walked on.
typedef struct {
    uint64_t id;
} ThrongLevel;

// Light from all round, and a background.
typedef struct {
    uint64_t id;
} ThrongSky;

// Characters, lights and a level, with a clock. It needs no device, and any renderer can draw it.
typedef struct {
    uint64_t id;
} ThrongScene;

// It draws any number of scenes on one device: its own, or yours.
typedef struct {
    uint64_t id;
} ThrongRenderer;

// A question to the device, and later its answer.
typedef struct {
    uint64_t id;
} ThrongQuery;

// A character of a scene.
typedef struct {
    uint64_t id;
} ThrongCharacter;

// A light of a scene.
typedef struct {
    uint64_t id;
} ThrongLight;

// A mark of a scene.
typedef struct {
    uint64_t id;
} ThrongMark;

// Characters of a scene that follow one order.
typedef struct {
    uint64_t id;
} ThrongGroup;

// A place in a scene's level that groups can be ordered to.
typedef struct {
    uint64_t id;
} ThrongDestination;

// A box in the way of a scene's walkers.
typedef struct {
    uint64_t id;
} ThrongObstacle;

// A place in a scene's level that spawns characters.
typedef struct {
    uint64_t id;
} ThrongSource;

// ---------------------------------------------------------------------------------------------------------------------
// Loading models
// ---------------------------------------------------------------------------------------------------------------------

// The models that are in the library. Each is about 1.75 m tall and faces +Z, and has the clips "Idle", "Walk", "Run",
// "Sprint", "Jump" and "Wave".
THRONG_ENUM(ThrongBuiltIn) {
    THRONG_BUILT_IN_NONE,
    // One stylised adult.
    THRONG_BUILT_IN_CHARACTER,
    // A street crowd, with a wardrobe of bodies, clothes, hair and colours.
    THRONG_BUILT_IN_POPULATION,
};

// Bytes in memory.
typedef struct {
    const void *data;
    size_t size;
} ThrongBytes;

// Returns the file at `path`, which is relative to the model and can start with "..", or null `data` if there is none.
// The bytes must last until it is called again or loading ends. It is called on the thread that loads.
typedef ThrongBytes (*ThrongReadFile)(void *user_data, const char *path);

// A glTF, FBX, OBJ, BVH, wardrobe or prepared file. Give exactly one of `path`, `bytes` and `built_in`.
typedef struct {
    size_t struct_size;
    const char *path;
    ThrongBytes bytes;
    ThrongBuiltIn built_in;
    // With `bytes`: what messages call it.
    const char *name;
    // With `bytes`: gives the buffers, pictures and parts that it names. By default there are none.
    ThrongReadFile read_file;
    void *user_data;
    // With `path`: the folder outside which it may name no file. Default: the one above its own.
    const char *asset_root;
    // More clips to add: a file, a folder, or a pattern such as "clips/run_*.fbx".
    const char *clips_path;
    // Keeps up to 1 GiB of prepared models there, which then load without that work. By default nothing is written.
    const char *cache_folder;
    // Keeps its textures as they are, in four times the memory of BC7.
    bool uncompressed_textures;
} ThrongModelDesc;

// Reads a model and makes its LODs, on all cores. That takes seconds, unless it is a prepared file or in the cache. It
// locks nothing, so it can run on a thread of yours while you draw.
ThrongResult throng_model_load(const ThrongModelDesc *desc, ThrongModel *out_model);

// Gives up the handle. The scenes that have the model keep it, with its characters.
ThrongResult throng_model_destroy(ThrongModel model);

// ---------------------------------------------------------------------------------------------------------------------
// What a model has
// ---------------------------------------------------------------------------------------------------------------------

// A list of a model's named things.
THRONG_ENUM(ThrongList) {
    THRONG_LIST_CLIPS,
    THRONG_LIST_JOINTS,
    THRONG_LIST_MATERIALS,
    THRONG_LIST_PARTS,
    THRONG_LIST_IMAGES,
    // Those of its wardrobe, palettes included. Without a wardrobe there are none.
    THRONG_LIST_SLOTS,
    // What was repaired or passed over while it was read.
    THRONG_LIST_WARNINGS,
};

// A picture of a model: 8-bit RGBA with straight alpha, row by row from the top.
typedef struct {
    uint32_t width;
    uint32_t height;
    // It lasts until the model's handle is destroyed.
    const uint8_t *rgba;
} ThrongPixels;

// Lists the names of a model's clips, its joints or the like.
ThrongResult throng_model_get_names(ThrongModel model,
                                    ThrongList list,
                                    const char **out_names,
                                    size_t capacity,
                                    size_t *out_count);

// Lists the choices in a slot of a model's wardrobe.
ThrongResult throng_model_get_choices(ThrongModel model,
                                      const char *slot,
                                      const char **out_names,
                                      size_t capacity,
                                      size_t *out_count);

// How long a clip is.
ThrongResult throng_model_get_clip_duration(ThrongModel model, const char *clip, float *out_duration_s);

// One of THRONG_LIST_IMAGES, to upload for pipelines of your own.
ThrongResult throng_model_get_image(ThrongModel model, uint32_t index, ThrongPixels *out_pixels);

// ---------------------------------------------------------------------------------------------------------------------
// Loading animation graphs
// ---------------------------------------------------------------------------------------------------------------------

// A graph in the TOML of docs/animation.md. Give exactly one of `path` and `text`.
typedef struct {
    size_t struct_size;
    // Whose clips and joints it names.
    ThrongModel model;
    const char *path;
    const char *text;
} ThrongGraphDesc;

// Reads a graph, and checks it against its model.
ThrongResult throng_graph_load(const ThrongGraphDesc *desc, ThrongGraph *out_graph);

// Gives up the handle. Those who run the graph go on.
ThrongResult throng_graph_destroy(ThrongGraph graph);

// ---------------------------------------------------------------------------------------------------------------------
// Building levels
// ---------------------------------------------------------------------------------------------------------------------

// What a piece of a level is for.
THRONG_ENUM(ThrongRole) {
    // It is drawn, walked on and run into.
    THRONG_ROLE_SOLID,
    // It is walked on and run into, but not drawn: the role of what you draw yourself.
    THRONG_ROLE_COLLIDER,
    // It is only drawn.
    THRONG_ROLE_SCENERY,
};

// A piece of a level: a model at rest, or else triangles. Those need not be closed, joined or wound alike.
typedef struct {
    ThrongRole role;
    ThrongTransform transform;
    const ThrongModelDesc *model;
    const ThrongVec3 *positions;
    size_t position_count;
    // Three for each triangle.
    const uint32_t *indices;
    size_t index_count;
} ThrongLevelPiece;

// Heights on a square grid, in rows along +X that follow one another along +Z. It is drawn as the environment's
// ground.
typedef struct {
    // `columns` * `rows` of them, or null for no terrain.
    const float *heights;
    uint32_t columns;
    uint32_t rows;
    // Where the first is.
    float origin_x;
    float origin_z;
    // Default 1.
    float spacing_m;
} ThrongTerrain;

// A box that is a wall while it is closed. It starts open.
typedef struct {
    const char *name;
    ThrongZone zone;
} ThrongGate;

// Floor on which routes count each metre as `cost` metres, from 0.1 to 1,000. Default 1.
typedef struct {
    const char *name;
    ThrongZone zone;
    float cost;
} ThrongArea;

// A level, as in docs/levels.md. It needs a piece or a terrain to walk on.
typedef struct {
    size_t struct_size;
    const ThrongLevelPiece *pieces;
    size_t piece_count;
    ThrongTerrain terrain;
    const ThrongGate *gates;
    size_t gate_count;
    const ThrongArea *areas;
    size_t area_count;
    // How far walkers' centres keep from walls and ledges. Default 0.25.
    float radius_m;
    // The headroom that they need. Default 1.8.
    float height_m;
    // The highest step. Default 0.4.
    float step_m;
    // The steepest slope. Default 0.8.
    float slope_rad;
    // As for a model.
    const char *cache_folder;
} ThrongLevelDesc;

// Finds the walkable surface and prepares the scenery, on all cores. It locks nothing.
ThrongResult throng_level_create(const ThrongLevelDesc *desc, ThrongLevel *out_level);

// Gives up the handle. The scenes that have the level keep it.
ThrongResult throng_level_destroy(ThrongLevel level);

// Where a walker stands who is placed at `point`: on the floor within a metre above or below, and a radius from any
// wall. It is THRONG_RESULT_INVALID_ARGUMENT if nobody can stand there.
ThrongResult throng_level_stand_at(ThrongLevel level, ThrongVec3 point, ThrongVec3 *out_place);

// ---------------------------------------------------------------------------------------------------------------------
// Skies
// ---------------------------------------------------------------------------------------------------------------------

// A panorama, or else a sky that is computed for a sun. Give exactly one of `path` and `sun_direction`.
typedef struct {
    size_t struct_size;
    // An equirectangular Radiance .hdr file.
    const char *path;
    // The way that sunlight travels. Give the environment the same.
    ThrongVec3 sun_direction;
    // Above the atmosphere. Default 3.4, which suits an exposure of 1.
    float sun_lux;
    // From 0 to 1. Default 0.2.
    float haze;
    // From 0 to 1. Default 0.35.
    float cloud_cover;
} ThrongSkyDesc;

// It can take a second, so do not make one in every frame. It locks nothing.
ThrongResult throng_sky_create(const ThrongSkyDesc *desc, ThrongSky *out_sky);

// Gives up the handle. The scenes that have the sky keep it.
ThrongResult throng_sky_destroy(ThrongSky sky);

// ---------------------------------------------------------------------------------------------------------------------
// Scenes
// ---------------------------------------------------------------------------------------------------------------------

// What a scene holds.
typedef struct {
    size_t struct_size;
    // Its clock.
    double time_s;
    size_t character_count;
    // How many fit the renderer that made it or last drew it.
    size_t character_limit;
} ThrongSceneInfo;

// An empty scene. Until a renderer has drawn it, it refuses what might not fit a small device, such as over 1.6
// million characters. throng_renderer_create_scene() starts with a renderer's own limits.
ThrongResult throng_scene_create(ThrongScene *out_scene);

// Destroys a scene with all that is in it. Frames of it may still be in flight.
ThrongResult throng_scene_destroy(ThrongScene scene);

// Moves the clock on. Graphs and steering follow it in ticks of 1/60 s, when the next frame is drawn.
ThrongResult throng_scene_advance(ThrongScene scene, double seconds);

// Its clock and its counts.
ThrongResult throng_scene_get_info(ThrongScene scene, ThrongSceneInfo *out_info);

// Adds a model, which is uploaded with the next frames. Spawning does this too, so it is needed only to upload ahead
// of time.
ThrongResult throng_scene_add_model(ThrongScene scene, ThrongModel model);

// Despawns a model's characters, and returns its device memory. The model's handle may have been destroyed already.
ThrongResult throng_scene_remove_model(ThrongScene scene, ThrongModel model);

// ---------------------------------------------------------------------------------------------------------------------
// Playing clips
// ---------------------------------------------------------------------------------------------------------------------

// How to play a clip.
typedef struct {
    // Its name.
    const char *clip;
    // A negative one plays backwards. Default 1.
    float speed;
    // How long it cross-fades from the clip before it.
    float fade_s;
    // Holds the last pose instead of looping.
    bool once;
    bool paused;
} ThrongPlay;

// What a character is playing.
typedef struct {
    size_t struct_size;
    // Null in the rest pose.
    const char *clip;
    float time_s;
    float speed;
    bool looping;
    bool paused;
    // Whether a clip that plays once has reached its end.
    bool finished;
} ThrongPlayback;

// Plays a clip in place of whatever was playing. `phases` has a start from 0 to 1 for each character, or is null.
ThrongResult throng_play(ThrongScene scene,
                         const ThrongCharacter *characters,
                         size_t count,
                         const ThrongPlay *play,
                         const float *phases);

// Ends the clip or the graph, and returns to the rest pose.
ThrongResult throng_stop(ThrongScene scene, const ThrongCharacter *characters, size_t count);

// Holds the current pose, or plays on from it.
ThrongResult throng_set_paused(ThrongScene scene, const ThrongCharacter *characters, size_t count, bool paused);

// Jumps to a time in the clip.
ThrongResult throng_seek(ThrongScene scene, const ThrongCharacter *characters, size_t count, float time_s);

// Changes the clip's speed without a jump.
ThrongResult throng_set_speed(ThrongScene scene, const ThrongCharacter *characters, size_t count, float speed);

// It is THRONG_RESULT_REFUSED for a character that runs a graph: see throng_query_states().
ThrongResult throng_get_playback(ThrongScene scene, ThrongCharacter character, ThrongPlayback *out_playback);

// ---------------------------------------------------------------------------------------------------------------------
// Spawning
// ---------------------------------------------------------------------------------------------------------------------

// Any number of characters of one model. Each array has `count` elements, and all but `transforms` may be null.
typedef struct {
    size_t struct_size;
    ThrongModel model;
    size_t count;
    const ThrongTransform *transforms;
    // From 0 to 1. They multiply the base colours. Default white.
    const ThrongVec3 *tints;
    // A seed decides a character's look in its wardrobe. By default, characters are numbered in the order of spawning.
    const uint32_t *seeds;
    // The clip that they play. Without that or a graph, they are in the rest pose.
    ThrongPlay play;
    // The graph that they run instead.
    ThrongGraph graph;
    // Where each starts in its clip, or in its graph's states that loop, from 0 to 1. Default 0.
    const float *phases;
    bool hidden;
} ThrongSpawnDesc;

// Adds all of the characters, or none. `out_characters` has room for `desc->count`, or is null.
ThrongResult throng_spawn(ThrongScene scene, const ThrongSpawnDesc *desc, ThrongCharacter *out_characters);

// Removes characters, with all that is attached to them.
ThrongResult throng_despawn(ThrongScene scene, const ThrongCharacter *characters, size_t count);

// ---------------------------------------------------------------------------------------------------------------------
// Placing characters
// ---------------------------------------------------------------------------------------------------------------------

// What the host knows of a character.
typedef struct {
    size_t struct_size;
    ThrongModel model;
    // As throng_get_transforms() gives it.
    ThrongTransform transform;
    // It is stored in 10 bits a channel.
    ThrongVec3 tint;
    uint32_t seed;
    // Its index in the buffers that your shaders reach. It keeps that while it lives.
    uint32_t slot;
    // 0 for none.
    ThrongGroup group;
    // The character that it is attached to; 0 for none.
    ThrongCharacter parent;
    bool hidden;
    bool runs_graph;
} ThrongCharacterInfo;

// It is THRONG_RESULT_BAD_HANDLE once the character has been despawned.
ThrongResult throng_get_character(ThrongScene scene, ThrongCharacter character, ThrongCharacterInfo *out_info);

// Places each character by the transform at the same index, or none of them. It is fastest in the order of spawning.
ThrongResult throng_set_transforms(ThrongScene scene,
                                   const ThrongCharacter *characters,
                                   size_t count,
                                   const ThrongTransform *transforms);

// Where characters are, as far as the host knows, without waiting. One that the device moves is where a recent frame
// drew it, and an attached one is relative to its joint. throng_query_transforms() gives the places of one frame.
ThrongResult throng_get_transforms(ThrongScene scene,
                                   const ThrongCharacter *characters,
                                   size_t count,
                                   ThrongTransform *out_transforms);

// Hides characters with their shadows and attachments, or shows them again. Their animation goes on.
ThrongResult throng_set_hidden(ThrongScene scene, const ThrongCharacter *characters, size_t count, bool hidden);

// ---------------------------------------------------------------------------------------------------------------------
// Attachments
// ---------------------------------------------------------------------------------------------------------------------

// Hangs `child` on a joint of `parent`, at `offset` from it. It plays its own clips, and is hidden and despawned with
// its parent.
ThrongResult throng_attach(ThrongScene scene,
                           ThrongCharacter child,
                           ThrongCharacter parent,
                           const char *joint,
                           const ThrongTransform *offset);

// Puts an attached character back in the world, at `transform`.
ThrongResult throng_detach(ThrongScene scene, ThrongCharacter child, const ThrongTransform *transform);

// ---------------------------------------------------------------------------------------------------------------------
// Looks and wardrobes
// ---------------------------------------------------------------------------------------------------------------------

// Gives each character the tint at the same index, from 0 to 1.
ThrongResult throng_set_tints(ThrongScene scene,
                              const ThrongCharacter *characters,
                              size_t count,
                              const ThrongVec3 *tints);

// Rolls each character's look again, from the seed at the same index. What throng_set_choice() has chosen stays.
ThrongResult throng_set_seeds(ThrongScene scene,
                              const ThrongCharacter *characters,
                              size_t count,
                              const uint32_t *seeds);

// Gives characters a choice of a slot of their wardrobe, such as "coat" of "top". A null `choice` leaves the slot to
// the seed.
ThrongResult throng_set_choice(ThrongScene scene,
                               const ThrongCharacter *characters,
                               size_t count,
                               const char *slot,
                               const char *choice);

// What a character has from a slot, whether it was rolled or set.
ThrongResult throng_get_choice(ThrongScene scene, ThrongCharacter character, const char *slot, const char **out_choice);

// Multiplies one material's base colour by `tint`, from 0 to 4, in place of its palette's colour.
ThrongResult throng_set_material_tint(ThrongScene scene,
                                      const ThrongCharacter *characters,
                                      size_t count,
                                      const char *material,
                                      ThrongVec3 tint);

// Hides the parts of this name, or stops hiding them. It cannot show a part that a character's look lacks.
ThrongResult throng_set_part_hidden(ThrongScene scene,
                                    const ThrongCharacter *characters,
                                    size_t count,
                                    const char *part,
                                    bool hidden);

// ---------------------------------------------------------------------------------------------------------------------
// Running animation graphs
// ---------------------------------------------------------------------------------------------------------------------

// Runs a graph from its first states, in place of whatever was playing. `phases` has a start from 0 to 1 for each
// character, or is null.
ThrongResult throng_start_graph(ThrongScene scene,
                                const ThrongCharacter *characters,
                                size_t count,
                                ThrongGraph graph,
                                const float *phases);

// Sets a float of each character's graph. Like every input, it counts from the next tick.
ThrongResult throng_set_float(ThrongScene scene,
                              const ThrongCharacter *characters,
                              size_t count,
                              const char *name,
                              float value);

// Sets a bool or a trigger. A trigger stays set until a transition uses it, or false withdraws it.
ThrongResult throng_set_bool(ThrongScene scene,
                             const ThrongCharacter *characters,
                             size_t count,
                             const char *name,
                             bool value);

// A float as the host last set it. What the device makes of it does not show here.
ThrongResult throng_get_float(ThrongScene scene, ThrongCharacter character, const char *name, float *out_value);

// A bool or a trigger as the host last set it.
ThrongResult throng_get_bool(ThrongScene scene, ThrongCharacter character, const char *name, bool *out_value);

// Where a parameter is among the floats that your shaders may write. It holds until the character starts or stops a
// graph.
ThrongResult throng_get_parameter_index(ThrongScene scene,
                                        ThrongCharacter character,
                                        const char *name,
                                        uint32_t *out_index);

// ---------------------------------------------------------------------------------------------------------------------
// Steering
// ---------------------------------------------------------------------------------------------------------------------

// Where characters want to go. Give exactly one of `goals` and `velocities`, with an element for each character.
typedef struct {
    size_t struct_size;
    // Each walks straight to its place, and stops there. To find a way round walls, it has to join a group.
    const ThrongVec3 *goals;
    // Each walks at its velocity, whose y is ignored, until it is told otherwise.
    const ThrongVec3 *velocities;
    // On the way to a goal. Default 1.34.
    float speed_m_s;
    // Default 5.
    float acceleration_m_s2;
    // Default 5.
    float turn_rad_s;
    // The room that each keeps from other steered characters. Default 0.3.
    float radius_m;
} ThrongSteerDesc;

// Hands characters' positions and headings to the device, which walks them the way that their +Z points, and feeds
// their speed to their graphs. They stay on the scene's level, if it has one.
ThrongResult throng_steer(ThrongScene scene,
                          const ThrongCharacter *characters,
                          size_t count,
                          const ThrongSteerDesc *desc);

// Leaves characters where they are, and takes them out of their groups.
ThrongResult throng_stop_steering(ThrongScene scene, const ThrongCharacter *characters, size_t count);

// ---------------------------------------------------------------------------------------------------------------------
// A scene's level
// ---------------------------------------------------------------------------------------------------------------------

// Shows a level's scenery, and keeps every steered character on its floors and out of its walls. The level 0 is none.
// The old level's destinations, groups, obstacles and sources go with it.
ThrongResult throng_scene_set_level(ThrongScene scene, ThrongLevel level);

// Opens or closes a gate. It stops walkers from the next tick, and their routes follow within two seconds.
ThrongResult throng_set_gate(ThrongScene scene, const char *name, bool open);

// Sets how many metres routes count for each metre in an area.
ThrongResult throng_set_area_cost(ThrongScene scene, const char *name, float cost);

// Puts a box in walkers' way. Routes keep off the floor around it if there is another way. It is not drawn.
ThrongResult throng_obstacle_add(ThrongScene scene, const ThrongZone *zone, ThrongObstacle *out_obstacle);

// Moves an obstacle. It pushes aside those whom it meets.
ThrongResult throng_obstacle_set(ThrongScene scene, ThrongObstacle obstacle, const ThrongZone *zone);

// Takes an obstacle away.
ThrongResult throng_obstacle_remove(ThrongScene scene, ThrongObstacle obstacle);

// ---------------------------------------------------------------------------------------------------------------------
// Destinations
// ---------------------------------------------------------------------------------------------------------------------

// What a destination is.
THRONG_ENUM(ThrongDestinationKind) {
    // A point on a floor. Those who cannot get to it gather round.
    THRONG_DESTINATION_KIND_POINT,
    // Whichever of some zones is the quickest to reach.
    THRONG_DESTINATION_KIND_ZONES,
    // A character, wherever it goes.
    THRONG_DESTINATION_KIND_CHARACTER,
    // The nearest member of a team.
    THRONG_DESTINATION_KIND_TEAM,
};

// Of `point`, `zones`, `character` and `team`, only the one that `kind` names is read.
typedef struct {
    size_t struct_size;
    ThrongDestinationKind kind;
    ThrongVec3 point;
    const ThrongZone *zones;
    size_t zone_count;
    ThrongCharacter character;
    uint32_t team;
    // How near counts as having arrived. Default 0.2 for a point, 1.5 for a character and 1 for a team.
    float within_m;
    // Whoever arrives vanishes, and is despawned a second later.
    bool leaving;
} ThrongDestinationDesc;

// Adds a destination to the scene's level. It has one flow field, however many go there.
ThrongResult throng_destination_add(ThrongScene scene,
                                    const ThrongDestinationDesc *desc,
                                    ThrongDestination *out_destination);

// Moves a destination, or makes it another. Walkers keep to their old routes until the new ones are solved.
ThrongResult throng_destination_set(ThrongScene scene,
                                    ThrongDestination destination,
                                    const ThrongDestinationDesc *desc);

// Removes a destination. The groups whose orders name it stand.
ThrongResult throng_destination_remove(ThrongScene scene, ThrongDestination destination);

// Whether any floor joins a place to a destination, were every gate open and no obstacle there.
ThrongResult throng_can_reach(ThrongScene scene, ThrongVec3 from, ThrongDestination destination, bool *out_can_reach);

// ---------------------------------------------------------------------------------------------------------------------
// Groups and orders
// ---------------------------------------------------------------------------------------------------------------------

// What a whole group does.
THRONG_ENUM(ThrongOrder) {
    // Stay, and turn to the nearest enemy.
    THRONG_ORDER_STAND,
    // Go to `destination`. They follow a character, and attack a team.
    THRONG_ORDER_GO_TO,
    // Get away from `destination`, until the way to it is `distance_m` long.
    THRONG_ORDER_FLEE,
    // Stand in rows behind `destination`, which is a point or a character, and keep up with it.
    THRONG_ORDER_FORM,
    // Stay, and turn to `point`.
    THRONG_ORDER_FACE,
};

// What the members of a group have in common.
typedef struct {
    size_t struct_size;
    // From 1 to 31, or 0 for none. Members of different teams are enemies.
    uint32_t team;
    // How far they look for the nearest enemy, up to 50. Default 8.
    float sight_m;
    // Multiplies their speeds. Default 1.
    float pace;
} ThrongGroupDesc;

// How a member of a group walks.
typedef struct {
    size_t struct_size;
    // Where nothing holds it up. Default 1.34.
    float speed_m_s;
    // The room that it keeps from others. Default: the level's.
    float radius_m;
    // How far it keeps behind the one ahead. Less gives a denser and quicker flow. Default 0.8.
    float time_gap_s;
    // Default 3.
    float acceleration_m_s2;
    // Default 6.
    float turn_rad_s;
} ThrongWalkingDesc;

// An order, with what it needs.
typedef struct {
    size_t struct_size;
    ThrongOrder order;
    ThrongDestination destination;
    ThrongVec3 point;
    // Default 30.
    float distance_m;
    // How many form up abreast. Default: a square of the present members.
    uint32_t columns;
    // Between them. Default 1.2.
    float spacing_m;
    // The way that they face. Default: as their leader does, and at a point towards +Z.
    ThrongVec3 facing;
} ThrongOrderDesc;

// Adds a group to the scene's level. It has no members, and its order is to stand. `desc` may be null.
ThrongResult throng_group_add(ThrongScene scene, const ThrongGroupDesc *desc, ThrongGroup *out_group);

// Changes a group's team, sight and pace.
ThrongResult throng_group_set(ThrongScene scene, ThrongGroup group, const ThrongGroupDesc *desc);

// Removes a group and its sources. Its members stand where they are.
ThrongResult throng_group_remove(ThrongScene scene, ThrongGroup group);

// How many members a group has, with those that have left and are not yet despawned.
ThrongResult throng_group_get_count(ThrongScene scene, ThrongGroup group, size_t *out_count);

// Hands characters to the device, to follow a group's orders. Each has to be on a floor of the level. `walking` may be
// null. `speeds_m_s` has a speed for each in place of that one's, or is null.
ThrongResult throng_join(ThrongScene scene,
                         const ThrongCharacter *characters,
                         size_t count,
                         ThrongGroup group,
                         const ThrongWalkingDesc *walking,
                         const float *speeds_m_s);

// Tells a whole group what to do. It costs the host the same however many members there are.
ThrongResult throng_order(ThrongScene scene, ThrongGroup group, const ThrongOrderDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Sources
// ---------------------------------------------------------------------------------------------------------------------

// It spawns members of a group at a steady rate, at random places on the floor of a zone. Each stays unseen until
// there is room for it, and then has an event of THRONG_EVENT_KIND_ENTERED.
typedef struct {
    size_t struct_size;
    ThrongModel model;
    ThrongGroup group;
    // The graph that each runs. By default they are in the rest pose.
    ThrongGraph graph;
    ThrongZone zone;
    // How many it spawns in a second. At 0 it rests.
    float per_s;
    // After how many it stops. By default it never does.
    uint64_t total;
    // It may be null.
    const ThrongWalkingDesc *walking;
    // The share by which each one's speed may differ from that. Default 0.11.
    float speed_spread;
    // Metres in a unit of the model. Default 1.
    float scale;
    // Another gives other places, speeds and looks.
    uint32_t seed;
} ThrongSourceDesc;

// Adds a source to the scene's level. It spawns as the clock advances.
ThrongResult throng_source_add(ThrongScene scene, const ThrongSourceDesc *desc, ThrongSource *out_source);

// Changes how many a source spawns in a second.
ThrongResult throng_source_set_rate(ThrongScene scene, ThrongSource source, float per_s);

// Removes a source. Those that it has spawned stay.
ThrongResult throng_source_remove(ThrongScene scene, ThrongSource source);

// ---------------------------------------------------------------------------------------------------------------------
// Events
// ---------------------------------------------------------------------------------------------------------------------

// What an event tells of.
THRONG_ENUM(ThrongEventKind) {
    // A clip passed a marker of the graph.
    THRONG_EVENT_KIND_MARKER,
    // A transition to a state began.
    THRONG_EVENT_KIND_STATE,
    // A source has spawned it, and it is now seen.
    THRONG_EVENT_KIND_ENTERED,
    // No route leads to its destination, so it stands.
    THRONG_EVENT_KIND_STRANDED,
    // It has reached its destination, or stands behind others who have.
    THRONG_EVENT_KIND_ARRIVED,
    // It has gone out through a destination, and will be despawned in a second.
    THRONG_EVENT_KIND_LEFT,
    // Something that only `name` tells.
    THRONG_EVENT_KIND_OTHER,
};

// Something that happened in a character's graph or on its route, in view or not.
typedef struct {
    // It may have been despawned since.
    ThrongCharacter character;
    // The nearest enemy that it had in sight; 0 for none.
    ThrongCharacter other;
    // On the scene's clock.
    double time_s;
    // That of the marker or the state, and otherwise of the kind in lower case.
    const char *name;
    ThrongEventKind kind;
    // The graph's layer, from 0.
    uint32_t layer;
} ThrongEvent;

// Takes up to `capacity` of the events of finished frames, oldest first. The rest wait, so call it until `*out_count`
// is 0. `out_lost`, which may be null, gets the number that there has been no room for since the last call: see
// `max_events`.
ThrongResult throng_take_events(ThrongScene scene,
                                ThrongEvent *out_events,
                                size_t capacity,
                                size_t *out_count,
                                uint64_t *out_lost);

// ---------------------------------------------------------------------------------------------------------------------
// Regions
// ---------------------------------------------------------------------------------------------------------------------

// The shape of a region.
THRONG_ENUM(ThrongShape) {
    THRONG_SHAPE_SPHERE,
    THRONG_SHAPE_BOX,
    THRONG_SHAPE_CONE,
};

// A part of the world. A character is within it if its origin is, which for a walker is between its feet.
typedef struct {
    ThrongShape shape;
    // Of a cone, the apex.
    ThrongVec3 center;
    // Of a sphere, or how far a cone reaches.
    float radius_m;
    // Of a box.
    ThrongVec3 size_m;
    // Of a box.
    ThrongQuat rotation;
    // Of a cone.
    ThrongVec3 direction;
    // Of a cone.
    float half_angle_rad;
} ThrongRegion;

// As throng_set_float(), for everyone in a region whose graph has the float. The device finds them, and the host looks
// at nobody.
ThrongResult throng_set_float_within(ThrongScene scene, const ThrongRegion *region, const char *name, float value);

// The same for throng_set_bool().
ThrongResult throng_set_bool_within(ThrongScene scene, const ThrongRegion *region, const char *name, bool value);

// Pushes every walker in a region, in newton seconds: by `impulse`, and by `outwards` more away from the region's
// centre. A walker counts as 75 kg.
ThrongResult throng_apply_impulse_within(ThrongScene scene,
                                         const ThrongRegion *region,
                                         ThrongVec3 impulse,
                                         float outwards);

// ---------------------------------------------------------------------------------------------------------------------
// Queries
//
// A query is answered by the next frame of its scene, once that has finished. Until then, asking for its answer is
// THRONG_RESULT_NOT_READY. An answer can be read any number of times, until the query is destroyed.
// ---------------------------------------------------------------------------------------------------------------------

// A stretch of a line.
typedef struct {
    ThrongVec3 from;
    // It need not have unit length.
    ThrongVec3 direction;
    float length_m;
} ThrongRay;

// Asks who is in each of some regions, with room for `most` characters in all. See throng_answer_characters().
ThrongResult throng_query_regions(ThrongScene scene,
                                  const ThrongRegion *regions,
                                  size_t count,
                                  size_t most,
                                  ThrongQuery *out_query);

// Asks what each of some rays meets first: the level, or a character's bounding box. See throng_answer_hits().
ThrongResult throng_query_rays(ThrongScene scene, const ThrongRay *rays, size_t count, ThrongQuery *out_query);

// Asks what the next frame's first view shows at a pixel, counted from its top left. See throng_answer_hits().
ThrongResult throng_query_pick(ThrongScene scene, uint32_t x, uint32_t y, ThrongQuery *out_query);

// Asks where in the world the device has these characters. See throng_answer_transforms().
ThrongResult throng_query_transforms(ThrongScene scene,
                                     const ThrongCharacter *characters,
                                     size_t count,
                                     ThrongQuery *out_query);

// Asks where a joint is, whether or not its character is seen. See throng_answer_joint().
ThrongResult throng_query_joint(ThrongScene scene,
                                ThrongCharacter character,
                                const char *joint,
                                ThrongQuery *out_query);

// Asks which state each layer of a character's graph is in, or is fading to. See throng_answer_states().
ThrongResult throng_query_states(ThrongScene scene, ThrongCharacter character, ThrongQuery *out_query);

// Destroys a query, answered or not.
ThrongResult throng_query_destroy(ThrongQuery query);

// ---------------------------------------------------------------------------------------------------------------------
// Answers to queries
// ---------------------------------------------------------------------------------------------------------------------

// The first thing in a ray's way, or the nearest opaque surface under a pixel.
typedef struct {
    // 0 for the ground and the level, and for one that has been despawned since.
    ThrongCharacter character;
    ThrongVec3 position;
    // False if there was nothing.
    bool is_hit;
} ThrongHit;

// Lists those who were in the region at index `region`. `out_missed`, which may be null, gets how many more there
// were, in all the regions together, than the query had room for.
ThrongResult throng_answer_characters(ThrongQuery query,
                                      size_t region,
                                      ThrongCharacter *out_characters,
                                      size_t capacity,
                                      size_t *out_count,
                                      size_t *out_missed);

// A hit for each ray, or the one of a pick.
ThrongResult throng_answer_hits(ThrongQuery query, ThrongHit *out_hits, size_t capacity);

// A transform for each character that was asked about.
ThrongResult throng_answer_transforms(ThrongQuery query, ThrongTransform *out_transforms, size_t capacity);

// The transform from the joint's space to the world.
ThrongResult throng_answer_joint(ThrongQuery query, ThrongMat4 *out_world_from_joint);

// Lists the name of each layer's state.
ThrongResult throng_answer_states(ThrongQuery query, const char **out_names, size_t capacity, size_t *out_count);

// ---------------------------------------------------------------------------------------------------------------------
// Lights
// ---------------------------------------------------------------------------------------------------------------------

// The shapes of glTF's punctual lights.
THRONG_ENUM(ThrongLightKind) {
    THRONG_LIGHT_KIND_POINT,
    THRONG_LIGHT_KIND_SPOT,
    THRONG_LIGHT_KIND_DIRECTIONAL,
};

// A punctual light.
typedef struct {
    size_t struct_size;
    ThrongLightKind kind;
    // In the world, or in the space of the joint that it is attached to.
    ThrongVec3 position;
    // The way that a spot or a directional light shines. Default: down.
    ThrongVec3 direction;
    // Default white.
    ThrongVec3 color;
    // Lux for a directional light, and candela for the others. At 0 it is dark.
    float intensity;
    // Where it has faded out. A light costs by the pixels in its range, so give it one. Default: as far as it can be
    // seen.
    float range_m;
    // The angle from a spot's axis at which it starts to fade.
    float inner_rad;
    // The angle at which it is dark. Default pi / 4.
    float outer_rad;
    // Whether a spot or a point of a scene asks for shadows, within `max_shadow_maps` of the settings.
    bool casts_shadows;
} ThrongLightDesc;

// Adds a light. Thousands are cheap while each has a small range.
ThrongResult throng_light_add(ThrongScene scene, const ThrongLightDesc *desc, ThrongLight *out_light);

// Changes a light. It stays on its joint, if it has one.
ThrongResult throng_light_set(ThrongScene scene, ThrongLight light, const ThrongLightDesc *desc);

// Hangs a light on a joint, with whose character it is hidden and removed. The character 0 takes it off again.
ThrongResult throng_light_attach(ThrongScene scene, ThrongLight light, ThrongCharacter character, const char *joint);

// Removes a light.
ThrongResult throng_light_remove(ThrongScene scene, ThrongLight light);

// ---------------------------------------------------------------------------------------------------------------------
// Marks
// ---------------------------------------------------------------------------------------------------------------------

// What a mark draws.
THRONG_ENUM(ThrongMarkKind) {
    // A line around what shows of a character and of its attachments.
    THRONG_MARK_KIND_OUTLINE,
    // A circle on the floor around it.
    THRONG_MARK_KIND_RING,
    // A bar over its head.
    THRONG_MARK_KIND_BAR,
};

// A mark on everyone whose graph has the parameters that it names, while its conditions hold.
typedef struct {
    size_t struct_size;
    ThrongMarkKind kind;
    // Conditions as a transition has them, such as "selected" or "health < 1". Those that are not null must all hold.
    const char *when[4];
    // For a bar, the name of the float that fills it.
    const char *value;
    // The only character that may have it. Default: any.
    ThrongCharacter character;
    // Default white, and green for a bar.
    ThrongVec3 color;
    // The part of a bar that is not filled. Default dark grey.
    ThrongVec3 empty_color;
    // The value that fills a bar. Default 1.
    float full;
    // A line's width or a bar's height. Default 2, and 4 for a bar.
    float width_px;
    // A ring's diameter or a bar's length. Default: by the character's size.
    float size_m;
    // Where it has faded out. Default: by the character's size on screen.
    float range_m;
} ThrongMarkDesc;

// Adds a mark, for any number of characters. A scene has at most 16. If any graph is running, one must suit it.
ThrongResult throng_mark_add(ThrongScene scene, const ThrongMarkDesc *desc, ThrongMark *out_mark);

// Changes a mark.
ThrongResult throng_mark_set(ThrongScene scene, ThrongMark mark, const ThrongMarkDesc *desc);

// Removes a mark.
ThrongResult throng_mark_remove(ThrongScene scene, ThrongMark mark);

// ---------------------------------------------------------------------------------------------------------------------
// The environment
// ---------------------------------------------------------------------------------------------------------------------

// A scene's light and surroundings. Colours are linear, before exposure. The defaults are daylight, without ground or
// fog.
typedef struct {
    size_t struct_size;
    // The way that the sun's light travels. Default {-0.55, -0.7, -0.45}.
    ThrongVec3 sun_direction;
    // The lux on a surface that faces it. At pi, a white one gives 1. Default {3, 2.8, 2.5}.
    ThrongVec3 sun_light;
    // How far from the camera it casts shadows. Default 100; THRONG_ZERO for none.
    float shadow_distance_m;
    // From the middle of its disc on the sky to the edge. By default there is no disc.
    float sun_radius_rad;
    // It takes the place of the three colours below.
    ThrongSky sky;
    // Default 1.
    float sky_intensity;
    // About +Y.
    float sky_rotation_rad;
    // Radiance. Default {0.36, 0.43, 0.55}.
    ThrongVec3 ambient_above;
    // Default {0.24, 0.22, 0.19}.
    ThrongVec3 ambient_below;
    // Default {0.45, 0.6, 0.82}.
    ThrongVec3 background;
    // Multiplies all light. Real daylight of 100,000 lux wants about 3e-5. Default 1.
    float exposure;
    // The distance along y = 0 at which fog hides 95%. By default the air is clear.
    float fog_visibility_m;
    // The rise over which it thins by a factor of e. By default it does not.
    float fog_height_m;
    // Default: that of the sky or the background.
    ThrongVec3 fog_color;
    // The side of a square at y = 0, which may be infinite. By default there is no ground.
    float ground_size_m;
    // Default grey.
    ThrongVec3 ground_color;
    // The spacing of faint lines on it. By default there are none.
    float ground_grid_m;
} ThrongEnvironmentDesc;

// Replaces the whole environment. A null `desc` gives the defaults.
ThrongResult throng_scene_set_environment(ThrongScene scene, const ThrongEnvironmentDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Cameras
// ---------------------------------------------------------------------------------------------------------------------

// It looks along its -Z with +Y up, as glTF's cameras do.
typedef struct {
    ThrongVec3 position;
    ThrongQuat rotation;
    // From the bottom of the picture to its top. Default 60 degrees.
    float fov_y_rad;
    // Default 0.1.
    float near_m;
    // Default: infinite.
    float far_m;
    // The height that the picture covers, if the camera is orthographic.
    float orthographic_height_m;
    // Slides the picture to the right of the axis and above it, in widths and heights of the picture: an off-axis
    // frustum.
    float shift[2];
} ThrongCamera;

// An upright camera at `eye`, with the defaults in its other fields.
ThrongCamera throng_camera_look_at(ThrongVec3 eye, ThrongVec3 target);

// ---------------------------------------------------------------------------------------------------------------------
// Renderers
//
// throng_headless_create() and throng_vk_renderer_create() make one.
// ---------------------------------------------------------------------------------------------------------------------

// A renderer's device.
typedef struct {
    size_t struct_size;
    const char *name;
    // With its version.
    const char *driver;
    // The size of its largest heap.
    uint64_t memory_bytes;
} ThrongDeviceInfo;

// A headless renderer waits for its frames first, and with `validate` the result then tells of any message. On your
// own device, every frame that it recorded must have finished.
ThrongResult throng_renderer_destroy(ThrongRenderer renderer);

// An empty scene, which refuses what this renderer's device and budget have no room for. It does not belong to the
// renderer.
ThrongResult throng_renderer_create_scene(ThrongRenderer renderer, ThrongScene *out_scene);

// Says which device it draws on.
ThrongResult throng_renderer_get_device(ThrongRenderer renderer, ThrongDeviceInfo *out_info);

// Starts temporal anti-aliasing afresh, so that nothing of the last frames shows after a cut.
ThrongResult throng_renderer_forget_history(ThrongRenderer renderer);

// ---------------------------------------------------------------------------------------------------------------------
// Settings
// ---------------------------------------------------------------------------------------------------------------------

// How edges are smoothed.
THRONG_ENUM(ThrongAntialiasing) {
    THRONG_ANTIALIASING_OFF,
    THRONG_ANTIALIASING_FXAA,
    // Over about 20 frames. It stops a far crowd from shimmering.
    THRONG_ANTIALIASING_TEMPORAL,
};

// How light becomes a finished picture's colours.
THRONG_ENUM(ThrongToneMapper) {
    // Khronos PBR Neutral: base colours come out as they were authored.
    THRONG_TONE_MAPPER_NEUTRAL,
    // A fit of ACES.
    THRONG_TONE_MAPPER_FILMIC,
    // None.
    THRONG_TONE_MAPPER_LINEAR,
};

// Quality and budgets. Effects are off by default, and one that is off costs nothing.
typedef struct {
    size_t struct_size;
    // How far what is drawn may stray from the exact character. It matters most. Default 1; THRONG_ZERO is exact.
    float lod_error_px;
    // The software rasteriser draws triangles with shorter edges, up to 32. Default 16; THRONG_ZERO turns it off.
    float far_edge_px;
    ThrongAntialiasing antialiasing;
    ThrongToneMapper tone_mapper;
    // The radius of ambient occlusion. 0.8 suits people.
    float ambient_occlusion_m;
    // The share of all light that is spread into halos. 0.04 is subtle.
    float bloom;
    // The size that is drawn over the target's, from 0.25 to 2. Default 1.
    float render_scale;
    // From 1 to 16. Default 1.
    uint32_t anisotropy;
    // The side of each of the sun's four maps. Default 2,048.
    uint32_t shadow_map_size;
    // The most shadow maps of spot and point lights, up to 24. A spot takes one and a point six. Default 15.
    uint32_t max_shadow_maps;
    // The budget of device memory. Default: what the device has for this process.
    uint32_t device_memory_mib;
    // The most of that which one scene's characters and poses take. Default: all.
    uint32_t memory_budget_mib;
    // About the most that a frame uploads of new models, which are drawn once they are whole. Default 32; headless, no
    // limit.
    uint32_t upload_limit_mib;
    // The most lights that shine in one view. Default 262,144.
    uint32_t max_lights;
    // Room for layers of blended surfaces, for each pixel on average. Default 3.
    uint32_t blend_layers;
    // The most ticks that a frame catches up on. Older ones are skipped. Default 8; headless, 600.
    uint32_t max_ticks_per_frame;
    // The most events that a frame brings back. A scene keeps four times as many. Default 16,384.
    uint32_t max_events;
    // Filters shadows over 5 texels instead of 3.
    bool soft_shadows;
    bool no_occlusion_culling;
} ThrongSettingsDesc;

// Replaces all of a renderer's settings, from its next frame on. A null `desc` gives the defaults.
ThrongResult throng_renderer_set_settings(ThrongRenderer renderer, const ThrongSettingsDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Statistics
// ---------------------------------------------------------------------------------------------------------------------

// The counts and times of a frame. Those of characters, triangles and lights are of its first view that is not only
// for shadows.
typedef struct {
    size_t struct_size;
    // The frame's number, from 0.
    uint64_t frame;
    // CPU time to record it.
    double host_ms;
    // The sum of its passes' times.
    double device_ms;
    // Sent to either rasteriser, for the camera and the shadows.
    uint64_t triangles;
    uint64_t upload_bytes;
    // All that the renderer has taken from the driver.
    uint64_t device_memory_bytes;
    // The part of the device's own memory that is in use.
    uint64_t used_memory_bytes;
    // What that is kept within.
    uint64_t memory_budget_bytes;
    // Characters in the frustum that are not hidden or occluded.
    uint32_t visible;
    // Those of them that the software rasteriser drew.
    uint32_t software_rasterised;
    // Characters that were skipped for being behind others.
    uint32_t occluded;
    // Characters that are coarser than `lod_error_px` asks, for lack of memory.
    uint32_t degraded;
    uint32_t poses;
    uint32_t skinned_vertices;
    uint32_t lights;
    uint32_t draw_calls;
    uint32_t dispatches;
    // Pipelines that the frame had to wait for, since no warm-up had made them.
    uint32_t pipelines_made;
    // Models that are not drawn yet, because their upload is spread over frames.
    uint32_t pending_models;
} ThrongStats;

// One pass's time on the device.
typedef struct {
    // The same as its label in a debugger.
    const char *name;
    double ms;
} ThrongPassTime;

// Those of the last frame that is known to have finished.
ThrongResult throng_renderer_get_stats(ThrongRenderer renderer, ThrongStats *out_stats);

// Lists that frame's passes, in their order. There are none if the device has no timestamps.
ThrongResult throng_renderer_get_pass_times(ThrongRenderer renderer,
                                            ThrongPassTime *out_passes,
                                            size_t capacity,
                                            size_t *out_count);

// ---------------------------------------------------------------------------------------------------------------------
// Drawing without a window
//
// A headless renderer opens a device of its own, and draws to an image of its own, with two frames in flight.
// ---------------------------------------------------------------------------------------------------------------------

// A headless renderer's pictures and device.
typedef struct {
    size_t struct_size;
    // Default 1,280.
    uint32_t width;
    // Default 720.
    uint32_t height;
    // A device's number from "0", or a part of its name. Default: the best, discrete first.
    const char *device;
    // Keeps compiled pipelines there from run to run. By default nothing is written.
    const char *cache_folder;
    // Turns on Vulkan's validation. Its messages make throng_headless_finish() and throng_renderer_destroy() fail.
    bool validate;
} ThrongHeadlessDesc;

// Opens a device. `desc` may be null.
ThrongResult throng_headless_create(const ThrongHeadlessDesc *desc, ThrongRenderer *out_renderer);

// Changes the size of the pictures, from the next frame on.
ThrongResult throng_headless_resize(ThrongRenderer renderer, uint32_t width, uint32_t height);

// Submits a frame. It waits only while two earlier ones are still running.
ThrongResult throng_headless_draw(ThrongRenderer renderer, ThrongScene scene, const ThrongCamera *camera);

// Submits a frame that runs the scene's ticks and answers its queries, but draws nothing.
ThrongResult throng_headless_simulate(ThrongRenderer renderer, ThrongScene scene);

// Waits for every frame, so that their events, answers and statistics are there.
ThrongResult throng_headless_finish(ThrongRenderer renderer);

// Waits for the last picture, and copies it: width * height * 4 bytes of sRGB and alpha, row by row from the top.
ThrongResult throng_headless_read_pixels(ThrongRenderer renderer, uint8_t *out_rgba, size_t capacity);

// Waits for the last picture, and writes it to a file.
ThrongResult throng_headless_save_png(ThrongRenderer renderer, const char *path);

// Makes the pipelines that a scene needs under the present settings, so that no frame has to wait for one. It returns
// when they are made, and locks nothing while it waits.
ThrongResult throng_headless_warm_up(ThrongRenderer renderer, ThrongScene scene);

#ifdef __cplusplus
}
#endif

#endif // THRONG_H

#if defined(VK_VERSION_1_3) && !defined(THRONG_VULKAN_H)
#define THRONG_VULKAN_H

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Your allocator of device memory
// ---------------------------------------------------------------------------------------------------------------------

// Who accesses a piece of memory.
THRONG_ENUM(ThrongMemoryKind) {
    // The device alone.
    THRONG_MEMORY_KIND_DEVICE,
    // The host writes it. It is mapped and coherent.
    THRONG_MEMORY_KIND_UPLOAD,
    // The host reads it. It is mapped and coherent, and best cached.
    THRONG_MEMORY_KIND_READBACK,
};

// What your allocator is asked for. It lasts only during that call.
typedef struct {
    size_t struct_size;
    // That of the buffer or the image.
    const char *name;
    VkMemoryRequirements requirements;
    ThrongMemoryKind kind;
    // True for a buffer and false for an image, for bufferImageGranularity.
    bool is_linear;
    // The image, if it is best given a dedicated allocation.
    VkImage dedicated_image;
} ThrongVkMemoryRequest;

// What your allocator gives.
typedef struct {
    // Null if there is no room, which fails the frame with THRONG_RESULT_OUT_OF_MEMORY.
    VkDeviceMemory block;
    uint64_t offset;
    // The host's address of that offset, unless only the device accesses it.
    void *mapped;
    // Whatever you need to free it, such as a VmaAllocation.
    uint64_t token;
} ThrongVkMemory;

// Returns memory that meets the request, and stays valid and mapped until it is freed.
typedef ThrongVkMemory (*ThrongVkAllocate)(void *user_data, const ThrongVkMemoryRequest *request);

// The device has finished with the memory, and its buffer or image has been destroyed.
typedef void (*ThrongVkDeallocate)(void *user_data, const ThrongVkMemory *memory);

// A source of device memory, such as VMA. Give both functions or neither. The renderer keeps them and `user_data`
// until it is destroyed. They may be called on any thread, and cannot call on a scene or a renderer.
typedef struct {
    ThrongVkAllocate allocate;
    ThrongVkDeallocate deallocate;
    void *user_data;
} ThrongVkAllocator;

// ---------------------------------------------------------------------------------------------------------------------
// Your device
//
// Throng records into your command buffers. It never submits, waits or destroys a handle of yours. It cannot check
// Vulkan's handles, so they must be what you say that they are.
// ---------------------------------------------------------------------------------------------------------------------

// Your device, which must outlive the renderer. It has Vulkan 1.3, or 1.2 with VK_KHR_dynamic_rendering and
// VK_KHR_synchronization2, whose features are then given in `features13`.
typedef struct {
    size_t struct_size;
    // Throng finds all of Vulkan's functions through it.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    // That of the one queue to which you submit Throng's commands. It supports graphics and compute.
    uint32_t queue_family;
    // The version that the instance was made with. Default VK_API_VERSION_1_3.
    uint32_t api_version;
    // The features that the device was really made with. Null stands for none, and pNext is not followed.
    const VkPhysicalDeviceFeatures *features;
    const VkPhysicalDeviceVulkan12Features *features12;
    const VkPhysicalDeviceVulkan13Features *features13;
    // Optional. It is not externally synchronised.
    VkPipelineCache pipeline_cache;
    // By default the renderer pools its own memory.
    ThrongVkAllocator allocator;
    // Whether the instance has VK_EXT_debug_utils on, so that passes are labelled and objects named.
    bool has_debug_utils;
} ThrongVkRendererDesc;

// Before you make your device: turns on the features that Throng needs, and those that it can use and the device has.
// The other flags, sType and pNext stay as you have set them.
ThrongResult throng_vk_add_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                    VkInstance instance,
                                    VkPhysicalDevice physical_device,
                                    VkPhysicalDeviceFeatures *features,
                                    VkPhysicalDeviceVulkan12Features *features12,
                                    VkPhysicalDeviceVulkan13Features *features13);

// Makes a renderer on your device. If that lacks a feature or a limit, the message names each.
ThrongResult throng_vk_renderer_create(const ThrongVkRendererDesc *desc, ThrongRenderer *out_renderer);

// ---------------------------------------------------------------------------------------------------------------------
// Your views and images
// ---------------------------------------------------------------------------------------------------------------------

// Which end of the range from 0 to 1 is near.
THRONG_ENUM(ThrongDepthOrder) {
    // 0 is.
    THRONG_DEPTH_ORDER_STANDARD,
    // 1 is.
    THRONG_DEPTH_ORDER_REVERSED,
};

// One of a frame's views.
typedef struct {
    // Its `near_m` and `far_m` are also the planes of your depth.
    ThrongCamera camera;
    // Each view that a frame draws or composes of a scene has its own, under which it keeps its images and its
    // history.
    uint32_t id;
    // How far you move your picture to the right and down, for your own temporal anti-aliasing: at most a pixel.
    float jitter_px[2];
} ThrongView;

// A part of an image, from its top left. All zero is the whole image.
typedef struct {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} ThrongRect;

// One layer of an image of yours, at its first mipmap. It has optimal tiling, belongs to the renderer's queue family,
// and lives until the frame has finished. Throng records the barriers on both sides of its use.
typedef struct {
    VkImage image;
    // Two-dimensional, of that layer and mipmap, with the identity swizzle; of depth, without the stencil.
    VkImageView view;
    // The view's.
    VkFormat format;
    uint32_t width;
    uint32_t height;
    uint32_t layer;
    // Only the images that are composed into may have more than one. Default 1.
    uint32_t samples;
    // The layout that it is in. VK_IMAGE_LAYOUT_UNDEFINED gives up its contents.
    VkImageLayout layout_before;
    // The layout that it is left in. Default: the same. A call that fails leaves it there too, unless the fault is in
    // a pointer, a `struct_size`, an enum or a handle, or the frame has not simulated the scene: then nothing is
    // recorded.
    VkImageLayout layout_after;
} ThrongVkImage;

// The matrix that puts the world where Throng does, jitter included, for a Vulkan viewport that is not flipped.
ThrongResult throng_view_get_matrix(const ThrongView *view,
                                    uint32_t width,
                                    uint32_t height,
                                    ThrongDepthOrder depth_order,
                                    ThrongMat4 *out_clip_from_world);

// ---------------------------------------------------------------------------------------------------------------------
// A frame on your device
//
// A frame has three phases: throng_vk_simulate() once for each scene, then any number of views, and throng_vk_finish()
// once.
//
// - `commands` is a primary command buffer that is recording, and outside rendering. Phases may use different ones.
// - Submit each exactly once, even if a call failed, to one queue and in the order of recording. If that cannot be,
//   destroy the renderer and make another.
// - Each call replaces the bound pipelines, descriptor sets, push constants, index buffer, viewport, scissor and depth
//   bias.
// - Any number of frames may be in flight.
// ---------------------------------------------------------------------------------------------------------------------

// Records commands of yours that write characters. Throng records the barriers on both sides, and cannot check what is
// written, so keep it finite, with rotations of unit length and positive scales. It cannot call on a scene or a
// renderer.
//
// `transforms` has 48 bytes for each slot: vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1.
// `parameters` has floats, of which only those at a throng_get_parameter_index() may be written. Both are storage
// buffers.
typedef void (*ThrongVkMoveCharacters)(void *user_data,
                                       VkCommandBuffer commands,
                                       VkBuffer transforms,
                                       VkBuffer parameters);

// A scene's simulate phase.
typedef struct {
    size_t struct_size;
    VkCommandBuffer commands;
    // The view that matters most, with the size of its picture. Nothing is drawn for it.
    ThrongView view;
    uint32_t width;
    uint32_t height;
    // Optional. It is called before throng_vk_simulate() returns.
    ThrongVkMoveCharacters move_characters;
    void *user_data;
} ThrongVkSimulateDesc;

// Uploads a scene's changes, and advances its graphs and steering to its clock. The first call begins a frame, whose
// views show the scene as it is now.
ThrongResult throng_vk_simulate(ThrongRenderer renderer, ThrongScene scene, const ThrongVkSimulateDesc *desc);

// Ends the frame, and copies its events and answers for the host. Call it whatever has failed. Note
// `*out_frame_count`, which is written even if the frame has failed, and give it to throng_vk_frames_finished() once
// `commands` has run.
ThrongResult throng_vk_finish(ThrongRenderer renderer, VkCommandBuffer commands, uint64_t *out_frame_count);

// Call it once a fence or a semaphore has told you that the device has finished the first `frame_count` frames. It
// frees what only they used, and delivers their events, answers and statistics. Until then, each frame holds memory of
// its own.
ThrongResult throng_vk_frames_finished(ThrongRenderer renderer, uint64_t frame_count);

// ---------------------------------------------------------------------------------------------------------------------
// Depth 1: a finished picture
// ---------------------------------------------------------------------------------------------------------------------

// A picture in an image of yours.
typedef struct {
    size_t struct_size;
    VkCommandBuffer commands;
    // Its jitter is ignored.
    ThrongView view;
    // A colour attachment of one sample. It gets linear light in a float format, and else sRGB.
    ThrongVkImage target;
    // For a split screen. The rest of the target stays as it is.
    ThrongRect rect;
} ThrongVkDrawDesc;

// Draws a scene with its background and the settings' effects.
ThrongResult throng_vk_draw(ThrongRenderer renderer, ThrongScene scene, const ThrongVkDrawDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Depth 2: your shadow maps
//
// For shadows both ways, draw your maps, add the crowd with throng_vk_cast_shadows(), light your scene, and then give
// the same maps to throng_vk_compose().
// ---------------------------------------------------------------------------------------------------------------------

// A view from a light, with its map: a cascade of a directional light, a spot light, or a face of a point light.
typedef struct {
    // Orthographic or in perspective.
    ThrongMat4 clip_from_world;
    // A depth attachment to cast into, and one that can be sampled to receive from. An atlas is listed once for each
    // map in it, and its first entry gives its layouts.
    ThrongVkImage image;
    // Its part of an atlas.
    ThrongRect rect;
    // For casting, as vkCmdSetDepthBias takes them.
    float bias_constant;
    float bias_slope;
    // For receiving: how far a surface is moved along its normal. Default 1.5.
    float normal_offset_texels;
    // And how far towards the light. Default 0.02.
    float light_offset_m;
    // For a cascade, the direction in which its light travels. With it, only those cast whose shadows fall in the camera's
    // frustum between the two depths below, which is much quicker. Default: everyone within its sides casts.
    ThrongVec3 cascade_direction;
    float cascade_near_m;
    float cascade_far_m;
} ThrongVkShadowMap;

// The maps that the crowd casts into.
typedef struct {
    size_t struct_size;
    VkCommandBuffer commands;
    // The camera that they serve, with the size of its picture.
    ThrongView view;
    uint32_t width;
    uint32_t height;
    // At most 16 in one call.
    const ThrongVkShadowMap *maps;
    size_t map_count;
    ThrongDepthOrder depth_order;
} ThrongVkCastDesc;

// Adds the crowd to your shadow maps, whether or not the casters are in view.
ThrongResult throng_vk_cast_shadows(ThrongRenderer renderer, ThrongScene scene, const ThrongVkCastDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Depth 2: your ambient light and fog
// ---------------------------------------------------------------------------------------------------------------------

// How fog thickens with the distance d.
THRONG_ENUM(ThrongFalloff) {
    // From none at `start_m` to all at `end_m`.
    THRONG_FALLOFF_LINEAR,
    // 1 - exp(-density * d).
    THRONG_FALLOFF_EXPONENTIAL,
    // 1 - exp(-(density * d)^2).
    THRONG_FALLOFF_EXPONENTIAL_SQUARED,
    // Exponential for each channel, with `extinction` for what it hides and `inscattering` for what it adds.
    THRONG_FALLOFF_ATMOSPHERIC,
};

// A cube map of yours that can be sampled. It lives until the frame has finished.
typedef struct {
    VkImage image;
    // A cube view of all its mipmaps.
    VkImageView view;
    VkFormat format;
    // Default 1.
    uint32_t mip_levels;
    // It is in this, and is left in it. Default VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL.
    VkImageLayout layout;
} ThrongVkCubeMap;

// Light from all round, before the exposure: the sum of `radiance`, `harmonics` and the cube maps.
typedef struct {
    size_t struct_size;
    // The same from every direction.
    ThrongVec3 radiance;
    // The radiance from each direction, projected on the orthonormal real harmonics that are positive multiples of 1,
    // y, z, x, xy, yz, 3z^2 - 1, xz and x^2 - y^2. Do not convolve them with the cosine.
    ThrongVec3 harmonics[9];
    // Optional. Its mipmaps are prefiltered for evenly spaced perceptual roughnesses from 0 to 1.
    ThrongVkCubeMap specular;
    // The cosine-weighted mean radiance around each normal. Default: the last mipmap of `specular`.
    ThrongVkCubeMap diffuse;
    // Multiplies both. Default 1.
    float cube_intensity;
    // Turns a direction of the world into one of the cubes, by columns. It may mirror. Default: the identity.
    float cube_from_world[9];
} ThrongVkAmbientDesc;

// Fog by distance, as your own shaders have it.
typedef struct {
    size_t struct_size;
    // As it appears: it is not multiplied by the exposure.
    ThrongVec3 color;
    // Default 1.
    float opacity;
    ThrongFalloff falloff;
    float start_m;
    float end_m;
    float density;
    ThrongVec3 extinction;
    ThrongVec3 inscattering;
    // The share of the sun's light that is added to its colour, straight towards the sun.
    ThrongVec3 sun_glow;
    // The glow falls with the cosine of the angle from the sun, to this power. Default 8.
    float sun_glow_exponent;
} ThrongFogDesc;

// ---------------------------------------------------------------------------------------------------------------------
// Depth 2: the crowd in your scene
// ---------------------------------------------------------------------------------------------------------------------

// A light of yours that is not in the scene, with its maps: a spot's one, a point's six, or a directional light's
// cascades.
typedef struct {
    const ThrongLightDesc *light;
    const ThrongVkShadowMap *maps;
    size_t map_count;
} ThrongVkShadowedLight;

// Your lit scene, and the light that is in it. The three images have one size. The colour and the depth may be
// multisampled alike.
//
// There are at most 64 shadow maps in all. They lie in at most two images: arrays, cube arrays or atlases. Their
// `view`s are not used. An image's first entry gives its layouts, which hold for every layer from the least that is
// named to the greatest.
typedef struct {
    size_t struct_size;
    VkCommandBuffer commands;
    ThrongView view;
    // A colour attachment of linear light times the exposure, in a float or an sRGB format.
    ThrongVkImage color;
    // A depth attachment that can be sampled too. It hides characters, and gets their depth.
    ThrongVkImage depth;
    ThrongDepthOrder depth_order;
    // Optional, of two or four signed floats. Where the crowd is, it gets the pixels to the right and down to where
    // each surface was in the last frame, without jitter, times `motion_scale`.
    ThrongVkImage motion;
    // For your own sign and units. Default {1, 1}.
    float motion_scale[2];
    // The part of the images that the camera has.
    ThrongRect viewport;
    // Cascades of the environment's sun, nearest first. If there are any, Throng draws no shadow maps of its own for
    // this view.
    const ThrongVkShadowMap *sun_shadows;
    size_t sun_shadow_count;
    // At most 16.
    const ThrongVkShadowedLight *lights;
    size_t light_count;
    // That of all the shadow maps.
    ThrongDepthOrder shadow_order;
    // Default: the environment's.
    const ThrongVkAmbientDesc *ambient;
    // Default: the environment's.
    const ThrongFogDesc *fog;
    // Default: the environment's.
    float exposure;
} ThrongVkComposeDesc;

// Draws the crowd into your scene: after you have lit your opaque surfaces, and before your blended ones and your post
// effects. The background, anti-aliasing, bloom and tone mapping are left to you.
ThrongResult throng_vk_compose(ThrongRenderer renderer, ThrongScene scene, const ThrongVkComposeDesc *desc);

// ---------------------------------------------------------------------------------------------------------------------
// Depth 3: materials
// ---------------------------------------------------------------------------------------------------------------------

// What the base colour's alpha means.
THRONG_ENUM(ThrongAlpha) {
    // Nothing. It may be a wardrobe's tint mask.
    THRONG_ALPHA_OPAQUE,
    // The surface is there where it is at least `alpha_cutoff`.
    THRONG_ALPHA_MASK,
    // How much it hides of what lies behind.
    THRONG_ALPHA_BLEND,
};

// One of a model's images, and how it lies on a mesh.
typedef struct {
    // If it is false, there is none.
    bool is_used;
    bool has_mipmaps;
    // For throng_model_get_image().
    uint32_t image;
    // 0 for ThrongVertex.uv, and 1 for second_uv.
    uint32_t uv_set;
    // Applied to those first: a mat3x2, by columns.
    float uv_transform[6];
    VkFilter magnify;
    VkFilter minify;
    // Between mipmaps.
    VkFilter mipmap;
    // In U and in V.
    VkSamplerAddressMode wrap[2];
} ThrongVkTexture;

// A glTF material without its factors, which the vertices have.
typedef struct {
    ThrongVkTexture base_color;
    ThrongVkTexture metallic_roughness;
    ThrongVkTexture normal;
    ThrongVkTexture occlusion;
    ThrongVkTexture emissive;
    float normal_scale;
    float occlusion_strength;
    ThrongAlpha alpha;
    float alpha_cutoff;
    bool double_sided;
} ThrongVkMaterial;

// ---------------------------------------------------------------------------------------------------------------------
// Depth 3: your own pipelines
//
// Your vertex shader includes throng_vertex.glsl, and has no vertex input. Compile it again when you upgrade Throng.
// ---------------------------------------------------------------------------------------------------------------------

// How many storage buffers throng_vertex.glsl declares.
#define THRONG_VERTEX_BINDINGS 10

// The most views from lights in one call.
#define THRONG_MAX_SHADOW_VIEWS 16

// A view from a light. Everyone within its sides casts, so if it is orthographic, clamp their depth.
typedef struct {
    ThrongMat4 clip_from_world;
    // That of its map, which the casters' LODs follow.
    uint32_t width;
    uint32_t height;
} ThrongShadowView;

// The views to skin for.
typedef struct {
    size_t struct_size;
    VkCommandBuffer commands;
    // With the size of its picture.
    ThrongView view;
    uint32_t width;
    uint32_t height;
    const ThrongShadowView *shadow_views;
    size_t shadow_view_count;
    // Makes throng_previous_position() work.
    bool motion;
} ThrongVkSkinDesc;

// The arguments of one vkCmdDrawIndexedIndirect.
typedef struct {
    VkBuffer buffer;
    uint64_t offset;
    uint32_t count;
    uint32_t stride;
} ThrongVkIndirect;

// All of one model's surfaces that can be drawn with one pipeline and one set of textures. Its buffers are ready for
// any command to read. What they hold lasts until the renderer records again, and the handles until the frame has
// finished.
typedef struct {
    size_t struct_size;
    // 0 for a level's scenery.
    ThrongModel model;
    // Among that model's draws. It is the same in every frame, so the two are a key for a pipeline and its textures.
    uint32_t index;
    // Front faces are counter-clockwise under throng_view_get_matrix().
    VkPrimitiveTopology topology;
    ThrongVkMaterial material;
    // To be bound whole, as storage buffers, at the bindings from 0.
    VkBuffer buffers[THRONG_VERTEX_BINDINGS];
    // Of VK_INDEX_TYPE_UINT32, from offset 0.
    VkBuffer indices;
    // What the camera sees.
    ThrongVkIndirect camera;
    // What casts into each of the shadow views.
    ThrongVkIndirect shadows[THRONG_MAX_SHADOW_VIEWS];
} ThrongVkDraw;

// The text of throng_vertex.glsl, which is also installed in share/throng.
const char *throng_vertex_glsl(void);

// Selects, poses and skins everyone in view, and draws nothing. Get and record the draws before your next throng_vk_
// call that is not throng_vk_get_draw().
ThrongResult throng_vk_skin(ThrongRenderer renderer,
                            ThrongScene scene,
                            const ThrongVkSkinDesc *desc,
                            size_t *out_draw_count);

// One of the draws that throng_vk_skin() has just counted.
ThrongResult throng_vk_get_draw(ThrongRenderer renderer, size_t index, ThrongVkDraw *out_draw);

// ---------------------------------------------------------------------------------------------------------------------
// Making pipelines ahead of time
// ---------------------------------------------------------------------------------------------------------------------

// The views that your frames will have. Each may be null. Their `commands` are not used, and their images are not
// touched.
typedef struct {
    size_t struct_size;
    const ThrongVkCastDesc *cast;
    const ThrongVkDrawDesc *draw;
    const ThrongVkComposeDesc *compose;
    const ThrongVkSkinDesc *skin;
} ThrongVkWarmUpDesc;

// Makes the pipelines that a scene needs under the present settings, so that no frame has to wait for one. Call it
// between frames, and again after adding a model or the first light. It returns when they are made, and locks nothing
// while it waits.
ThrongResult throng_vk_warm_up(ThrongRenderer renderer, ThrongScene scene, const ThrongVkWarmUpDesc *desc);

#ifdef __cplusplus
}
#endif

#endif // THRONG_VULKAN_H
