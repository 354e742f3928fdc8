cmake_minimum_required(VERSION 3.21)
project(ThrongTests LANGUAGES C)
set(CMAKE_C_STANDARD 99)

find_package(Throng 0.1 REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

add_executable(tests main.c errors.c loading.c characters.c walking.c pictures.c
    host.c embedding.c composing.c skinning.c)
target_include_directories(tests SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(tests PRIVATE Throng::shared Threads::Threads Vulkan::Vulkan m)

foreach(shader paint.frag place.comp skinned.vert)
    string(MAKE_C_IDENTIFIER ${shader} name)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}")
    add_custom_command(OUTPUT ${shader}.h
        COMMAND "${GLSLANG}" --quiet -V "-I${Throng_GLSL_DIR}" --vn ${name} -o ${shader}.h "${source}"
        DEPENDS "${source}" VERBATIM)
    target_sources(tests PRIVATE ${shader}.h)
endforeach()

foreach(kind shared static)
    add_executable(cmake-${kind} link.c)
    target_link_libraries(cmake-${kind} PRIVATE Throng::${kind})
endforeach()
