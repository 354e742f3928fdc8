//! Finds the Vulkan loader.

use std::path::{Path, PathBuf};

use super::{GpuError, MissingDriver};

/// Where macOS has it, which is on no search path: in the SDK that `VULKAN_SDK` names, where the SDK installs it for the whole
/// system, and where Homebrew and MacPorts do. After all of those comes MoltenVK alone, which works without layers.
fn places_on_macos(sdk: Option<&Path>) -> Vec<PathBuf> {
    let prefixes = || sdk.into_iter().chain(["/usr/local", "/opt/homebrew", "/opt/local"].map(Path::new));
    let files = ["lib/libvulkan.1.dylib", "lib/libMoltenVK.dylib"];
    files.into_iter().flat_map(|file| prefixes().map(move |prefix| prefix.join(file))).collect()
}

pub(super) fn load() -> Result<ash::Entry, GpuError> {
    // SAFETY: loading the system's Vulkan loader runs only its own initialisation.
    let mut entry = unsafe { ash::Entry::load() };
    if cfg!(target_os = "macos") {
        let places = places_on_macos(std::env::var_os("VULKAN_SDK").as_ref().map(Path::new));
        // SAFETY: the same holds for the loader in its usual places.
        let load_from = |place| unsafe { ash::Entry::load_from(place) }.ok();
        entry = entry.or_else(|error| places.iter().find_map(load_from).ok_or(error));
    }
    entry.map_err(|error| GpuError::NoDriver { cause: MissingDriver::Loader(error.into()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_sdk_comes_first_and_any_loader_before_a_bare_driver() {
        let places = places_on_macos(Some(Path::new("/sdk/macOS")));
        assert_eq!(places[0], Path::new("/sdk/macOS/lib/libvulkan.1.dylib"));
        assert_eq!(places[2], Path::new("/opt/homebrew/lib/libvulkan.1.dylib"));
        assert_eq!(places.iter().position(|place| place.ends_with("libMoltenVK.dylib")), Some(4));
    }
}
