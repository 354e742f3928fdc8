//! What every reader needs during one load.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use super::error::{Result, Within};
use super::files::{self, Source};
use super::limits::Budget;
use crate::Progress;
use crate::model::ModelBuilder;
use crate::text::{Warnings, quoted};

/// Each search for a file is charged as this many bytes, found or not, so that a small model cannot name endless files.
const LOOKUP_BYTES: usize = 16 << 10;
/// The most files that are looked for only because a model names them. Real models name hundreds.
const MAX_NAMED_FILES: usize = 4096;

pub(super) struct Context<'a> {
    pub budget: Budget,
    pub progress: Progress,
    source: Source<'a>,
    file_lengths: RefCell<HashSet<usize>>,
    /// The references that the model makes to side files, and those of them that have been read.
    named_files: RefCell<BTreeSet<String>>,
    read_files: RefCell<BTreeSet<String>>,
    warnings: RefCell<Warnings>,
    /// While one of a wardrobe's models is being read, its reference. Its own side files are relative to that.
    inner_file: RefCell<Option<String>>,
}

impl<'a> Context<'a> {
    pub fn new(budget: Budget, progress: Progress, source: Source<'a>) -> Self {
        Self {
            budget,
            progress,
            source,
            file_lengths: RefCell::default(),
            named_files: RefCell::default(),
            read_files: RefCell::default(),
            warnings: RefCell::default(),
            inner_file: RefCell::default(),
        }
    }

    pub fn warn(&self, warning: impl AsRef<str>) {
        let file = self.inner_file.borrow().as_ref().map(|file| format!("file {}: ", quoted(file)));
        self.warnings.borrow_mut().push(&(file.unwrap_or_default() + warning.as_ref()));
    }

    /// Runs `read` on a model that the file being loaded calls `reference`.
    pub fn inside_file<T>(&self, reference: &str, read: impl FnOnce() -> T) -> T {
        self.inner_file.replace(Some(reference.to_owned()));
        let result = read();
        self.inner_file.take();
        result
    }

    /// A reference as the file being loaded would write it.
    fn outer_reference(&self, reference: &str) -> String {
        self.inner_file.borrow().as_ref().map_or_else(|| reference.to_owned(), |file| files::beside(file, reference))
    }

    /// Counts a file among the model's side files whether or not it is read, such as a texture that no material here uses.
    pub fn name_file(&self, reference: &str) {
        let mut named = self.named_files.borrow_mut();
        if named.len() < MAX_NAMED_FILES && reference.len() <= files::LONGEST_REFERENCE {
            named.insert(self.outer_reference(reference));
        }
    }

    /// Gives the model its warnings and its side files.
    pub fn finish(self, builder: &mut ModelBuilder) {
        self.warnings.into_inner().as_slice().iter().for_each(|warning| builder.add_warning(warning));
        if let Source::Disk(folder) = self.source {
            // Reading a file has already recorded where it is.
            for reference in self.named_files.borrow().difference(&self.read_files.borrow()) {
                files::note(&folder, reference);
            }
            builder.set_side_files(folder.found.into_inner());
        }
    }

    /// Turns the failure of something that the model can do without into a warning that ends with `outcome`.
    pub fn optional<T>(&self, result: Result<T>, outcome: &str) -> Result<Option<T>> {
        result.map(Some).or_else(|fault| {
            self.warn(format!("{}; {outcome}", fault.into_warning()?));
            Ok(None)
        })
    }

    /// Fails if the load has been cancelled.
    pub fn checkpoint(&self) -> Result<()> {
        Ok(self.progress.report(0.0)?)
    }

    /// Charges a file that has been read against the limits.
    pub fn add_file(&self, bytes: &[u8]) -> Result<()> {
        self.budget.file(bytes.len() as u64)?;
        // Input raises the limit on expansion. One file under many spellings of its name must raise it only once.
        if self.file_lengths.borrow_mut().insert(bytes.len()) {
            self.budget.add_input(bytes.len());
        }
        self.budget.add_data(bytes.len(), 1)
    }

    /// The content of the file that the model calls `reference`.
    pub fn side_file(&self, reference: &str) -> Result<Vec<u8>> {
        let read = || {
            self.checkpoint()?;
            self.budget.add_data(1, LOOKUP_BYTES)?;
            let reference = self.outer_reference(reference);
            let bytes = files::find(&self.source, &reference, &self.budget, &self.progress)?;
            self.add_file(&bytes)?;
            self.read_files.borrow_mut().insert(reference);
            Ok(bytes)
        };
        read().within(|| format!("file {}", quoted(reference)))
    }

    /// Like [`side_file`](Self::side_file), but `None` if it cannot be read.
    pub fn side_file_if_any(&self, reference: &str) -> Result<Option<Vec<u8>>> {
        self.side_file(reference).map(Some).or_else(|fault| fault.into_warning().map(|_| None))
    }

    /// Reads an image or material file, and falls back to its name in the model's folder. People gather such files beside
    /// the model, and leave the old paths in it.
    pub fn movable_file(&self, reference: &str) -> Result<Vec<u8>> {
        self.side_file(reference).or_else(|fault| {
            let name = files::file_name(reference);
            let may_have_moved = name != reference && fault.is_unreadable();
            let Some(bytes) = (if may_have_moved { self.side_file_if_any(name)? } else { None }) else {
                return Err(fault);
            };
            self.warn(format!("file {}: cannot be read; {} beside the model is used", quoted(reference), quoted(name)));
            Ok(bytes)
        })
    }
}
