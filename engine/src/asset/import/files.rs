//! Finds and reads a model's side files, inside the asset root only.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::error::{Fault, InvalidKind, Result, UnsupportedKind};
use super::limits::Budget;
use super::{format, text};
use crate::Progress;

/// How much is read between two checkpoints.
const CHUNK_BYTES: u64 = 8 << 20;

/// The longest reference that is accepted, in bytes. No file system has longer paths.
pub(super) const LONGEST_REFERENCE: usize = 4096;

/// Where side files come from.
pub(super) enum Source<'a> {
    Disk(Folder),
    Resolver(&'a dyn Fn(&str) -> io::Result<Vec<u8>>),
}

/// Reads a whole file, refusing it by its size first.
pub(super) fn read(path: &Path, budget: &Budget, progress: &Progress) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe or a device can block for ever.
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "is a folder, not a file" } else { "is not a regular file" };
        return Err(io::Error::new(ErrorKind::InvalidInput, what).into());
    }
    budget.file(metadata.len())?;
    let mut file = File::open(path)?.take(metadata.len());
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? > 0 {
        progress.report(bytes.len() as f32 / metadata.len() as f32)?;
    }
    Ok(bytes)
}

/// Reads the file that a model calls `reference`, trying each thing that its writer may have meant.
pub(super) fn find(source: &Source, reference: &str, budget: &Budget, progress: &Progress) -> Result<Vec<u8>> {
    let mut first_error = None;
    for name in candidates(reference)? {
        let found = match source {
            Source::Disk(folder) => match folder.locate(&name) {
                Ok(path) => Ok(read(folder.found.borrow_mut().push_mut(path), budget, &progress.stage(0.0, 0.0))?),
                Err(error) => Err(error),
            },
            Source::Resolver(_) if is_absolute(&name) => continue,
            Source::Resolver(resolve) => resolve(&name),
        };
        match found {
            Ok(bytes) => return format::refuse_lfs_pointer(&bytes).map(|()| bytes),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(not_found).into())
}

/// Notes where the file is that a model calls `reference`, without reading it. One that cannot be found is passed over.
pub(super) fn note(folder: &Folder, reference: &str) {
    let names = [reference, file_name(reference)].into_iter().flat_map(|name| candidates(name).unwrap_or_default());
    let found = names.filter_map(|name| folder.locate(&name).ok()).find(|path| path.is_file());
    folder.found.borrow_mut().extend(found);
}

fn not_found() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "not found")
}

/// The paths to try, with forward slashes: unescaped, as written, without a query or fragment, and for an absolute path
/// its file name alone.
fn candidates(reference: &str) -> Result<Vec<String>> {
    if reference.len() > LONGEST_REFERENCE {
        return Err(Fault::invalid(InvalidKind::FileName, "the name is too long to be a file's"));
    }
    let literal = reference.trim().replace('\\', "/");
    // A scheme has two letters or more; one is a drive.
    let is_scheme = |word: &str| word.len() > 1 && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let literal = match literal.split_once(":/") {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => format!("/{}", path.trim_start_matches('/')),
        Some((scheme, _)) if is_scheme(scheme) => {
            return Err(Fault::unsupported(
                UnsupportedKind::Url,
                "is a URL, and none is followed; save the file beside the model",
            ));
        }
        _ => literal,
    };
    let unescaped = |path: &str| text::decode(&percent_decode_str(path).collect::<Vec<u8>>()).replace('\\', "/");
    let bare = literal.split(['?', '#']).next().filter(|bare| file_name(bare).contains('.')).unwrap_or(&literal);
    let paths = [tidied(&unescaped(&literal)), tidied(&literal), tidied(&unescaped(bare))];
    let file_names = paths.iter().filter(|path| is_absolute(path)).map(|path| file_name(path));
    let mut names: Vec<String> = Vec::new();
    for name in paths.iter().map(String::as_str).chain(file_names) {
        if !matches!(name, "" | "..") && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

/// What `file` calls `reference`, as seen from where `file` itself is named.
pub(super) fn beside(file: &str, reference: &str) -> String {
    let literal = reference.trim().replace('\\', "/");
    let is_relative = !is_absolute(&literal) && !literal.contains(":/");
    let folder = if is_relative { &file[..file.len() - file_name(file).len()] } else { "" };
    format!("{folder}{}", reference.trim())
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `path` without `.` and doubled slashes, and with `..` only at its start.
fn tidied(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." && steps.last().is_some_and(|&last| last != "..") {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, steps.join("/"))
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
}

/// A model's folder, and the root that its side files must lie in. Both are canonical.
pub(super) struct Folder {
    path: PathBuf,
    root: PathBuf,
    /// The side files that have been read or noted.
    pub found: RefCell<Vec<PathBuf>>,
}

impl Folder {
    pub fn of(model: &Path, root: Option<&Path>) -> io::Result<Self> {
        let parent = model.parent().filter(|parent| !parent.as_os_str().is_empty());
        let path = parent.unwrap_or(Path::new(".")).canonicalize()?;
        let root = match root {
            Some(root) => root.canonicalize().map_err(|error| {
                io::Error::new(error.kind(), format!("the asset root {} cannot be used: {error}", root.display()))
            })?,
            None => path.parent().unwrap_or(&path).to_owned(),
        };
        Ok(Self { path, root, found: RefCell::default() })
    }

    fn locate(&self, name: &str) -> io::Result<PathBuf> {
        let mut wanted = PathBuf::new();
        for step in self.path.join(name).components() {
            if step == Component::ParentDir {
                wanted.pop();
            } else {
                wanted.push(step);
            }
        }
        // The root is checked before the disk is touched, so that messages tell nothing of what exists outside it. It is
        // checked again once links are resolved.
        let steps = wanted.strip_prefix(&self.root).map_err(|_| self.outside())?;
        let found = steps.iter().try_fold(self.root.clone(), |folder, step| entry(&folder, &step.to_string_lossy()));
        let found = found.ok_or_else(not_found)?.canonicalize()?;
        if found.starts_with(&self.root) { Ok(found) } else { Err(self.outside()) }
    }

    fn outside(&self) -> io::Error {
        let cause = format!("lies outside the asset root, {}", self.root.display());
        io::Error::new(ErrorKind::PermissionDenied, cause)
    }
}

/// The entry of `folder` called `name`, or failing that the first that differs only in letter case or encoding.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let name = name.to_lowercase();
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries
        .filter(|it| text::decode(it.file_name().as_encoded_bytes()).to_lowercase() == name)
        .map(|it| it.path())
        .min()
}
