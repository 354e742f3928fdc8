//! The driver's cache of compiled pipelines, and its file.
//!
//! Drivers trust the data that they are given, and some crash on data that is cut short or is another version's. So the file
//! starts with a header of our own, and one that does not match in every byte is left unread and later replaced.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use ash::vk;

use super::adapter::DriverBuild;

/// The format's name and version.
const MAGIC: &[u8] = b"Throng pipelines 1\n";

/// How many pipelines a device has made, on any thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PipelineCounts {
    /// All of them.
    pub made: u32,
    /// Those that the driver says it found in the pipeline cache, and so did not compile. Software drivers keep none there.
    pub from_cache: u32,
}

pub(super) struct PipelineCache {
    /// It may be null.
    pub raw: vk::PipelineCache,
    file: Option<CacheFile>,
    made: AtomicU32,
    from_cache: AtomicU32,
    /// How many had been compiled when the file was last written. It is locked while that goes on.
    compiled_when_saved: Mutex<u32>,
}

struct CacheFile {
    path: PathBuf,
    /// What it must start with. A checksum follows, and then the driver's data.
    header: Vec<u8>,
}

impl CacheFile {
    /// There is one for each kind of chip. The header has the shaders' fingerprint too, so that old pipelines do not pile up.
    fn new(folder: &Path, build: DriverBuild) -> Self {
        let numbers = [build.vendor_id, build.device_id, build.driver_version, usize::BITS].map(u32::to_le_bytes);
        let fingerprint = throng_shaders::FINGERPRINT.as_bytes();
        Self {
            path: folder.join(format!("pipelines-{:04x}-{:04x}.bin", build.vendor_id, build.device_id)),
            header: [MAGIC, numbers.as_flattened(), &build.pipeline_cache_uuid, fingerprint].concat(),
        }
    }

    fn read(&self) -> Option<Vec<u8>> {
        let contents = fs::read(&self.path).ok()?;
        let (checksum, data) = contents.strip_prefix(&self.header[..])?.split_first_chunk()?;
        (crc32fast::hash(data) == u32::from_le_bytes(*checksum)).then(|| data.to_vec())
    }

    /// Replaces the file in one step, so that another process never reads half of one.
    fn write(&self, data: &[u8]) -> io::Result<()> {
        let folder = self.path.parent().expect("it was joined to a folder");
        fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&draft, [&self.header[..], &crc32fast::hash(data).to_le_bytes(), data].concat())?;
        Ok(draft.persist(&self.path).map(drop)?)
    }
}

impl PipelineCache {
    /// An application's cache, or null.
    pub fn borrowed(raw: vk::PipelineCache) -> Self {
        Self { raw, file: None, made: 0.into(), from_cache: 0.into(), compiled_when_saved: Mutex::new(0) }
    }

    /// Starts from the device's file in `folder`, if there is a good one. Should the driver fail, there is no cache.
    pub fn open(device: &ash::Device, build: DriverBuild, folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| CacheFile::new(folder, build));
        let data = file.as_ref().and_then(CacheFile::read).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&data);
        // SAFETY: the data is empty, or is what this version of the driver gave out.
        let raw = unsafe { device.create_pipeline_cache(&info, None) };
        Self { file: file.filter(|_| raw.is_ok()), ..Self::borrowed(raw.unwrap_or_default()) }
    }

    /// Counts a pipeline that has been made.
    pub fn count(&self, feedback: vk::PipelineCreationFeedback) {
        use vk::PipelineCreationFeedbackFlags as Flags;
        let was_cached = feedback.flags.contains(Flags::VALID | Flags::APPLICATION_PIPELINE_CACHE_HIT);
        self.made.fetch_add(1, Ordering::Relaxed);
        self.from_cache.fetch_add(was_cached.into(), Ordering::Relaxed);
    }

    pub fn counts(&self) -> PipelineCounts {
        PipelineCounts { from_cache: self.from_cache.load(Ordering::Relaxed), made: self.made.load(Ordering::Relaxed) }
    }

    /// Writes the file, if anything has been compiled since it was last written. A cache that cannot be written only costs time.
    pub fn save(&self, device: &ash::Device) {
        let mut compiled_when_saved = self.compiled_when_saved.lock().unwrap_or_else(PoisonError::into_inner);
        let counts = self.counts();
        let compiled = counts.made.saturating_sub(counts.from_cache);
        let Some(file) = self.file.as_ref().filter(|_| compiled != *compiled_when_saved) else { return };
        // SAFETY: the cache is this device's, and Vulkan synchronises its use.
        let data = unsafe { device.get_pipeline_cache_data(self.raw) };
        match data.map_err(io::Error::other).and_then(|data| file.write(&data)) {
            Ok(()) => *compiled_when_saved = compiled,
            Err(error) => tracing::warn!("the pipeline cache could not be kept in {}: {error}", file.path.display()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_only_if_it_is_whole_and_of_this_driver() {
        let folder = tempfile::tempdir().unwrap();
        let build = DriverBuild { vendor_id: 0x1002, device_id: 7, driver_version: 3, pipeline_cache_uuid: [9; 16] };
        let file = CacheFile::new(&folder.path().join("new"), build);
        assert_eq!(file.read(), None);
        file.write(b"compiled").unwrap();
        assert_eq!(file.read().as_deref(), Some(&b"compiled"[..]));
        for other in [DriverBuild { driver_version: 4, ..build }, DriverBuild { pipeline_cache_uuid: [8; 16], ..build }]
        {
            assert_eq!(CacheFile::new(&folder.path().join("new"), other).read(), None);
        }

        let whole = fs::read(&file.path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for broken in [&whole[..at], &flipped] {
                fs::write(&file.path, broken).unwrap();
                assert_eq!(file.read(), None, "at {at}");
            }
        }
    }
}
