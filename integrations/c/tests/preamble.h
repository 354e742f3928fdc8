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
