# Builds Throng's C libraries with Cargo, and installs them with their header, a CMake package and a pkg-config file.
cmake_minimum_required(VERSION 3.21)

get_filename_component(workspace "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Throng VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "Throng's package is for Linux. Elsewhere, try `cargo build --release -p throng-c`.")
endif()

set(THRONG_LIBRARY_DIR "" CACHE PATH "A folder in which Cargo has built libthrong_c.a and libthrong_c.so already")
if(THRONG_LIBRARY_DIR)
    set(built "${THRONG_LIBRARY_DIR}")
    if(NOT EXISTS "${built}/libthrong_c.a" OR NOT EXISTS "${built}/libthrong_c.so")
        message(FATAL_ERROR "THRONG_LIBRARY_DIR is ${built}, which lacks libthrong_c.a or libthrong_c.so.")
    endif()
else()
    find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    set(THRONG_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
    if(CMAKE_BUILD_TYPE STREQUAL "Debug")
        set(profile dev)
        set(built "${THRONG_TARGET_DIR}/debug")
    else()
        set(profile release)
        set(built "${THRONG_TARGET_DIR}/release")
    endif()
    add_custom_target(throng_libraries ALL
        COMMAND "${CARGO}" build --locked --package throng-c --profile ${profile} --target-dir "${THRONG_TARGET_DIR}"
        WORKING_DIRECTORY "${workspace}"
        USES_TERMINAL VERBATIM)
endif()

# build.rs gives the shared library this name.
set(soname "libthrong.so.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
file(CREATE_LINK "${soname}" "${CMAKE_CURRENT_BINARY_DIR}/libthrong.so" SYMBOLIC)
install(PROGRAMS "${built}/libthrong_c.so" TYPE LIB RENAME "${soname}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/libthrong.so" TYPE LIB)
install(FILES "${built}/libthrong_c.a" TYPE LIB RENAME libthrong.a)
install(FILES include/throng.h TYPE INCLUDE)
set(glsl_dir "${CMAKE_INSTALL_DATADIR}/throng")
install(FILES "${workspace}/shaders/glsl/embed/throng_vertex.glsl" DESTINATION "${glsl_dir}")
install(FILES "${workspace}/LICENSE-APACHE" "${workspace}/LICENSE-MIT"
    DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/throng")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Throng")
configure_package_config_file(cmake/ThrongConfig.cmake.in ThrongConfig.cmake
    INSTALL_DESTINATION "${package_dir}"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR glsl_dir)
write_basic_package_version_file(ThrongConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/ThrongConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/ThrongConfigVersion.cmake"
    DESTINATION "${package_dir}")

# These are relative to the file itself, so that the prefix can be moved.
set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_include_dir "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH pc_glsl_dir "${pc_dir}" "${CMAKE_INSTALL_FULL_DATADIR}/throng")
configure_file(cmake/throng.pc.in throng.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/throng.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
