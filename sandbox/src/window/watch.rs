//! Notices files that change.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::files::two_levels_of;
use crate::library::Stamp;

const PERIOD: Duration = Duration::from_millis(250);

struct Watched {
    /// The file as it was when it was last read.
    read: Stamp,
    /// The file as it was at the last poll.
    seen: Stamp,
}

/// Polls its files, which also works where an editor replaces a file, and on a network drive.
#[derive(Default)]
pub struct Watch {
    files: Vec<Watched>,
    last_poll: Option<Instant>,
}

impl Watch {
    pub fn add(&mut self, stamps: impl IntoIterator<Item = Stamp>) {
        for stamp in stamps {
            self.files.retain(|file| file.read.path != stamp.path);
            self.files.push(Watched { read: stamp.clone(), seen: stamp });
        }
    }

    /// Adds the files in a folder and in those directly below it.
    pub fn add_folders(&mut self, folder: &Path) {
        self.add(two_levels_of(folder).map(|path| Stamp::of(&path)));
    }

    /// The files that have changed since they were read. It is empty while any file is still being written.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        if self.last_poll.is_some_and(|polled| polled.elapsed() < PERIOD) {
            return Vec::new();
        }
        self.last_poll = Some(Instant::now());
        let mut is_settled = true;
        for file in &mut self.files {
            let now = file.seen.now();
            is_settled &= now == file.seen;
            file.seen = now;
        }
        let mut changed = Vec::new();
        for file in self.files.iter_mut().filter(|file| is_settled && file.read != file.seen) {
            file.read = file.seen.clone();
            changed.push(file.read.path.clone());
        }
        changed
    }
}
