# Shared by `test` and `run-example`, which source it. It installs the package in $prefix, inside the temporary folder
# $work. THRONG_LIBRARY_DIR names a folder in which Cargo has built the libraries already; otherwise this builds them.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

need "${build_packages[@]}" "${vulkan_packages[@]}" vulkan-validationlayers libvulkan-dev glslang-tools libstb-dev \
    cmake make pkg-config
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/prefix
sanitize="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
warnings="-pedantic -Wall -Wextra -Werror"
use_lavapipe

# Lavapipe and the validation layer leak a little memory of their own. LeakSanitizer can tell that from the program's and
# Throng's only while they are loaded, so the programs get a dlclose that does nothing. The layer itself reports any
# Vulkan object that is leaked.
printf 'leak:%s\n' libvulkan_lvp.so libLLVM libVkLayer_khronos_validation.so >"$work/leaks"
export LSAN_OPTIONS=suppressions=$work/leaks:print_suppressions=0
cc -x c -c -o "$work/dlclose.o" - <<<'int dlclose(void *library) { return 0; }'
keep_loaded=-DCMAKE_EXE_LINKER_FLAGS=$work/dlclose.o

# quietly COMMAND...: shows what a command says only if it fails.
quietly() {
    "$@" >"$work/said" 2>&1 || { cat "$work/said" >&2; say "this failed: $*"; exit 1; }
}

# build_project FOLDER OPTION...: copies a CMake project out of the checkout, and builds it against the package.
build_project() {
    local copy=$work/$(basename "$1")
    cp -r "$1" "$copy"
    quietly cmake -S "$copy" -B "$copy/build" -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
    quietly cmake --build "$copy/build" --parallel "$(nproc)"
}

# run_cleanly COMMAND...: fails if the command does, or if it writes anything to standard error, as the validation
# layer's messages and the sanitizers' are.
run_cleanly() {
    local status=0
    XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$work} "$@" 2>"$work/errors" || status=$?
    if ((status)) || [[ -s $work/errors ]]; then
        cat "$work/errors" >&2
        say "$(basename "$1") was not clean, and its status was $status"
        exit 1
    fi
}

# run_example OUT.png: builds the C++ example with the sanitizers, and runs it under validation.
run_example() {
    build_project integrations/c/example -DCMAKE_CXX_FLAGS="$sanitize $warnings" "$keep_loaded"
    run_cleanly "$work/example/build/town" --validate "$1"
}

built=${THRONG_LIBRARY_DIR:+$(cd "$caller_dir" && realpath "$THRONG_LIBRARY_DIR")}
quietly cmake -S integrations/c -B "$work/package" -DCMAKE_INSTALL_LIBDIR=lib -DTHRONG_LIBRARY_DIR="$built" \
    -DTHRONG_TARGET_DIR="$target_dir"
[[ $built ]] || cmake --build "$work/package"
# It is moved after it has been installed, to show that it can be.
quietly cmake --install "$work/package" --prefix "$work/installed"
mv "$work/installed" "$prefix"
