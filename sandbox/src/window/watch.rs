//! Notices files that change.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::files::two_levels_of;
use crate::library::Stamp;

const PERIOD: Duration = Duration::from_millis(250);

/// It looks at them in turn, which also works where an editor replaces a file, and on a network's drive.
#[derive(Default)]
pub struct Watch {
    /// Each as it was read, and as it was last seen.
    files: Vec<[Stamp; 2]>,
    looked: Option<Instant>,
}

impl Watch {
    pub fn add(&mut self, stamps: impl IntoIterator<Item = Stamp>) {
        for stamp in stamps {
            self.files.retain(|[known, _]| known.path != stamp.path);
            self.files.push([stamp.clone(), stamp]);
        }
    }

    /// Adds the files in a folder and in those directly below it.
    pub fn add_folders(&mut self, folder: &Path) {
        self.add(two_levels_of(folder).map(|path| Stamp::of(&path)));
    }

    /// Those that have changed, once none is still being written.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        if self.looked.is_some_and(|looked| looked.elapsed() < PERIOD) {
            return Vec::new();
        }
        self.looked = Some(Instant::now());
        let moving = self
            .files
            .iter_mut()
            .map(|[_, seen]| std::mem::replace(seen, seen.now()) != *seen)
            .filter(|&moved| moved)
            .count();
        let changed = self.files.iter_mut().filter(|[read, seen]| moving == 0 && read != seen);
        changed.map(|[read, seen]| std::mem::replace(read, seen.clone()).path).collect()
    }
}
