//! A folder that keeps what was derived from models, from one run to the next.
//!
//! An entry is named by a hash of the model as it was imported, so it follows the contents of every file that the model was made
//! from, wherever those are. Entries are written whole and then renamed, so any number of processes may share the folder. One that
//! is damaged or missing is made again, and no fault of the folder is an error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use twox_hash::XxHash3_128;

use crate::asset::container;
use crate::model::{ImageId, Model};

const ENTRY_ENDING: &str = ".lods";
const DRAFT_ENDING: &str = ".lods-draft";
/// A draft of this age was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug)]
pub(super) struct Cache {
    pub folder: PathBuf,
    pub max_bytes: u64,
}

/// Tells apart all that could give another result: the model, the options, and the code that prepares it.
#[derive(Clone, Copy)]
pub(crate) struct Key(u128);

impl Key {
    pub fn new(model: &Model, compresses_textures: bool) -> Self {
        let transcoded = (0..model.images().len()).flat_map(|index| model.transcoded(ImageId::new(index)));
        let (stored, options) = (model.to_stored(), [u8::from(compresses_textures)]);
        Self::of([&options[..], &stored].into_iter().chain(transcoded.map(Vec::as_slice)))
    }

    /// For whatever is made from these inputs alone.
    pub fn of<'a>(inputs: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let build = concat!(env!("CARGO_PKG_VERSION"), env!("THRONG_PREPARER_FINGERPRINT")).as_bytes();
        let hashes: Vec<u128> = std::iter::once(build).chain(inputs).map(XxHash3_128::oneshot).collect();
        Self(XxHash3_128::oneshot(bytemuck::cast_slice(&hashes)))
    }

    /// For something else that is made from the same inputs, and from `more`.
    pub fn and(self, more: &[u8]) -> Self {
        Self::of([&self.0.to_le_bytes(), more])
    }
}

impl Cache {
    fn path_of(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{ENTRY_ENDING}", key.0))
    }

    pub fn get<T>(&self, key: Key, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let path = self.path_of(key);
        path.metadata().ok().filter(|entry| entry.is_file() && entry.len() <= self.max_bytes)?;
        let bytes = fs::read(&path).ok()?;
        let [stored_key, derived] = container::read(&bytes).ok()?;
        let derived = (stored_key == key.0.to_le_bytes()).then(|| read(derived))??;
        // The time of modification is that of the last use. A folder that is read-only still serves.
        File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(derived)
    }

    pub fn put(&self, key: Key, derived: &[u8]) {
        let bytes = container::write([&key.0.to_le_bytes(), derived]);
        if bytes.len() as u64 <= self.max_bytes
            && let Err(error) = self.write(key, &bytes)
        {
            tracing::warn!("the cache of prepared models in {} cannot be written: {error}", self.folder.display());
        }
    }

    fn write(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut draft = tempfile::Builder::new().suffix(DRAFT_ENDING).tempfile_in(&self.folder)?;
        draft.write_all(bytes)?;
        draft.persist(self.path_of(key))?;
        Ok(())
    }

    /// Removes abandoned drafts, and the entries that were used longest ago until the rest fit. It touches no other file.
    pub fn trim(&self) {
        let mut entries = Vec::new();
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            // Another process may just have removed it.
            let Ok((length, used)) = entry.metadata().and_then(|file| Ok((file.len(), file.modified()?))) else {
                continue;
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            if name
                .strip_suffix(ENTRY_ENDING)
                .is_some_and(|key| key.len() == 32 && u128::from_str_radix(key, 16).is_ok())
            {
                entries.push((used, length, entry.path()));
            } else if name.ends_with(DRAFT_ENDING) && used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                fs::remove_file(entry.path()).ok();
            }
        }
        entries.sort();
        let mut total = 0;
        for (_, length, path) in entries.into_iter().rev() {
            total += length;
            if total > self.max_bytes {
                fs::remove_file(path).ok();
            }
        }
    }
}
