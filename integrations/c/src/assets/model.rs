//! Loading models

use std::ffi::{CString, c_void};
use std::io;

use throng::import::Importer;
use throng::{Model, PreparedModel, Preparer};

use crate::boundary::prelude::*;

/// The most that a cache folder holds.
const CACHE_BYTES: u64 = 1 << 30;

/// The models that are in the library. Each is about 1.75 m tall and faces +Z, and has the clips "Idle", "Walk", "Run",
/// "Sprint", "Jump" and "Wave".
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongBuiltIn {
    None,
    /// One stylised adult.
    Character,
    /// A street crowd, with a wardrobe of bodies, clothes, hair and colours.
    Population,
}

/// Bytes in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongBytes {
    pub data: In<c_void>,
    pub size: usize,
}

/// Returns the file at `path`, which is relative to the model and can start with "..", or null `data` if there is none.
/// The bytes must last until it is called again or loading ends. It is called on the thread that loads.
pub type ThrongReadFile = Option<unsafe extern "C" fn(user_data: *mut c_void, path: *const c_char) -> ThrongBytes>;

/// A glTF, FBX, OBJ, BVH, wardrobe or prepared file. Give exactly one of `path`, `bytes` and `built_in`.
#[repr(C)]
pub struct ThrongModelDesc {
    pub struct_size: usize,
    pub path: In<c_char>,
    pub bytes: ThrongBytes,
    pub built_in: Raw<ThrongBuiltIn>,
    /// With `bytes`: what messages call it.
    pub name: In<c_char>,
    /// With `bytes`: gives the buffers, pictures and parts that it names. By default there are none.
    pub read_file: ThrongReadFile,
    pub user_data: *mut c_void,
    /// With `path`: the folder outside which it may name no file. Default: the one above its own.
    pub asset_root: In<c_char>,
    /// More clips to add: a file, a folder, or a pattern such as "clips/run_*.fbx".
    pub clips_path: In<c_char>,
    /// Keeps up to 1 GiB of prepared models there, which then load without that work. By default nothing is written.
    pub cache_folder: In<c_char>,
    /// Keeps its textures as they are, in four times the memory of BC7.
    pub uncompressed_textures: Raw<bool>,
}

impl Object for PreparedModel {
    const KIND: &'static str = "model";
}

/// Reads a model and makes its LODs, on all cores. That takes seconds, unless it is a prepared file or in the cache. It
/// locks nothing, so it can run on a thread of yours while you draw.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_load(desc: In<ThrongModelDesc>, out_model: Out<ThrongModel>) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc("desc")?, out_model.one("out_model")?);
        let preparer = preparer(&desc.cache_folder)?.compress_textures(!desc.uncompressed_textures.get());
        let prepared = preparer.prepare(&desc.import()?).map_err(Error::asset)?;
        out.set(ThrongModel { id: registry::add(prepared) })
    })
}

/// Gives up the handle. The scenes that have the model keep it, with its characters.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_destroy(model: ThrongModel) -> ThrongResult {
    call(|| registry::remove::<PreparedModel>(model.id))
}

pub(super) fn preparer(cache_folder: &In<c_char>) -> Result<Preparer> {
    let folder = cache_folder.optional_path("cache_folder")?;
    Ok(folder.map_or_else(Preparer::new, |folder| Preparer::new().cache(folder, CACHE_BYTES)))
}

impl ThrongModelDesc {
    pub(super) fn import(&self) -> Result<Model> {
        let built_in = self.built_in.choose(
            "built_in",
            [
                (ThrongBuiltIn::None, None),
                (ThrongBuiltIn::Character, Some(("built-in character", throng_assets::CHARACTER_GLB))),
                (
                    ThrongBuiltIn::Population,
                    Some(("built-in population", throng_assets::POPULATION_WARDROBE.as_bytes())),
                ),
            ],
        )?;
        let importer = match self.asset_root.optional_path("asset_root")? {
            Some(root) => Importer::new().asset_root(root),
            None => Importer::new(),
        };
        let model = match (self.path.optional_path("path")?, self.bytes.get()?, built_in) {
            (Some(path), None, None) => importer.load(path),
            (None, Some(bytes), None) => {
                let name = self.name.optional_text("name")?.unwrap_or("model in memory");
                importer.load_bytes(name, bytes, |path| self.side_file(path))
            }
            (None, None, Some((name, bytes))) => importer.load_bytes(name, bytes, built_in_file),
            _ => return Err(Error::invalid("give exactly one of path, bytes and built_in")),
        };
        let model = model.map_err(Error::asset)?;
        match self.clips_path.optional_path("clips_path")? {
            Some(path) => {
                model.with_clips_from(&importer.load_clips(path).map_err(Error::asset)?).map_err(Error::asset)
            }
            None => Ok(model),
        }
    }

    fn side_file(&self, path: &str) -> io::Result<Vec<u8>> {
        let read_file = self.read_file.ok_or(io::Error::new(io::ErrorKind::NotFound, "there is no read_file"))?;
        let path = CString::new(path)?;
        // SAFETY: the application has given this function for these arguments.
        let bytes = unsafe { read_file(self.user_data, path.as_ptr()) };
        bytes.get().ok().flatten().map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into())
    }
}

fn built_in_file(path: &str) -> io::Result<Vec<u8>> {
    let found = throng_assets::POPULATION_FILES.iter().find(|(name, _)| *name == path);
    found.map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
}

impl ThrongBytes {
    fn get(&self) -> Result<Option<&[u8]>> {
        (!self.data.is_null() || self.size != 0).then(|| self.data.bytes(self.size, "bytes.data")).transpose()
    }
}
