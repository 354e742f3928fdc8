cmake_minimum_required(VERSION 3.21)
project(Town LANGUAGES CXX)

find_package(Throng 0.1 REQUIRED)
find_package(Vulkan REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)
find_path(STB_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

add_executable(town main.cpp crowd.cpp device.cpp town.cpp)
target_compile_features(town PRIVATE cxx_std_17)
target_include_directories(town SYSTEM PRIVATE "${STB_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(town PRIVATE Throng::shared Vulkan::Vulkan)

foreach(stage vert frag)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/box.${stage}")
    add_custom_command(OUTPUT box.${stage}.h
        COMMAND "${GLSLANG}" --quiet -V --vn box_${stage} -o box.${stage}.h "${source}"
        DEPENDS "${source}" shaders/town.glsl VERBATIM)
    target_sources(town PRIVATE box.${stage}.h)
endforeach()
