// Loads and stores of a word that other invocations write during the same dispatch. A plain access would be a data
// race, even where any of the values would do. These are atomic, and order nothing else, so they cost about the same.
#ifndef RELAXED_GLSL
#define RELAXED_GLSL

#extension GL_KHR_memory_scope_semantics : require

#define RELAXED_LOAD(word) atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)
#define RELAXED_STORE(word, value) atomicStore(word, value, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)

#endif
