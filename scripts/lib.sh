# Shared by the scripts here, which source it. It leaves them in the repository's root.
set -euo pipefail
caller_dir=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}" 2>/dev/null || echo "${CARGO_TARGET_DIR:-$PWD/target}")
# Tools that Debian does not have, or has in a form that does not work, go here.
tools_dir=${THRONG_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/throng}

say() { echo "throng: $*" >&2; }

# need PACKAGE...: installs those of these Debian packages that are missing. Elsewhere it lists them.
need() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        say "this is not Debian or Ubuntu; make sure that you have your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { say "as root, run: apt-get install ${missing[*]}"; exit 1; }
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_env NAME PACKAGE...: prints the folder of an environment with these packages. Fails without micromamba.
conda_env() {
    local dir=$tools_dir/$1
    if [[ ! -e $dir/.complete ]]; then
        command -v micromamba >/dev/null || return 1
        say "installing ${*:2} from conda-forge in $dir"
        micromamba create -y -q -p "$dir" -c conda-forge "${@:2}" >&2 || return 1
        touch "$dir/.complete"
    fi
    echo "$dir"
}

# Makes the shaderc crate buildable, and sets `shaderc_features` to the features that it then needs.
use_shaderc() {
    local dir
    shaderc_features=throng-shaders/compile
    if [[ -z ${SHADERC_LIB_DIR:-} ]] && dir=$(conda_env shaderc shaderc); then
        export SHADERC_LIB_DIR=$dir/lib
    fi
    if [[ -z ${SHADERC_LIB_DIR:-} ]]; then
        # Debian 12's libshaderc-dev does not link with the crate.
        say "no micromamba and no SHADERC_LIB_DIR, so shaderc is built from source, which takes about 20 CPU-minutes"
        need cmake git python3
        shaderc_features+=,throng-shaders/compile-from-source
    else
        export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$SHADERC_LIB_DIR
    fi
}

# Sets `test_features` to the flags for the features to test. Scripts that pass these and --workspace share a build.
choose_test_features() {
    test_features=()
    if [[ -n ${THRONG_HOT_RELOAD:-} ]]; then
        use_shaderc
        test_features=(--features "throng-sandbox/hot-reload,$shaderc_features")
    fi
}

# with_clippy COMMAND...: runs a command that builds with Cargo, and fails on any warning of clippy's about the workspace's
# own crates. A separate `cargo clippy` would compile all of their dependencies a second time.
with_clippy() {
    RUSTC_WORKSPACE_WRAPPER=$(command -v clippy-driver) CLIPPY_ARGS=-Dwarnings "$@"
}

# Chooses Debian's software driver, unless VK_DRIVER_FILES has chosen another.
use_lavapipe() {
    local driver
    for driver in /usr/share/vulkan/icd.d/lvp_icd{,".$(uname -m)"}.json; do
        [[ -n ${VK_DRIVER_FILES:-} || ! -e $driver ]] || export VK_DRIVER_FILES=$driver
    done
}

if ! command -v cargo >/dev/null || (($(cargo --version | cut -d. -f2) < 95)); then
    say "Rust 1.95 or later is needed: see https://rustup.rs"
    exit 1
fi
build_packages=(g++ libc6-dev)
vulkan_packages=(libvulkan1 mesa-vulkan-drivers)
window_packages=(libx11-6 libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6)
