//! Reads a crate's modules from its files, by following their `mod` declarations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use syn::Item;

use super::paths::{Names, is_test_only};

/// The names that lead from the crate's root to a module. The root's own path is empty.
pub type ModulePath = Vec<String>;

pub type ModuleTree = BTreeMap<ModulePath, Module>;

/// Gives a file's text, if there is such a file.
pub type Files<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub struct Module {
    pub file: PathBuf,
    pub names: Names,
}

/// Reads every module that is not only for tests. It panics if a file is missing or does not parse.
pub fn read(root_file: &Path, files: Files) -> ModuleTree {
    let mut reader = Reader { files, folder: root_file.parent().unwrap(), tree: ModuleTree::new() };
    reader.add_file(ModulePath::new(), &[root_file.to_owned()]);
    reader.tree
}

struct Reader<'a> {
    files: Files<'a>,
    /// The folder of the crate's root file.
    folder: &'a Path,
    tree: ModuleTree,
}

impl Reader<'_> {
    /// Adds a module from the first of the `candidates` that exists.
    fn add_file(&mut self, path: ModulePath, candidates: &[PathBuf]) {
        let found = candidates.iter().find_map(|file| Some((file, (self.files)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} can be read"));
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        if !is_test_only(&syntax.attrs) {
            self.add_module(path, file, &syntax.items);
        }
    }

    fn add_module(&mut self, path: ModulePath, file: &Path, items: &[Item]) {
        for item in items {
            let Item::Mod(child) = item else { continue };
            if is_test_only(&child.attrs) {
                continue;
            }
            let child_path = [&path[..], &[child.ident.to_string()]].concat();
            if let Some((_, child_items)) = &child.content {
                self.add_module(child_path, file, child_items);
            } else {
                let stem = self.folder.join(child_path.join("/"));
                self.add_file(child_path, &[stem.with_extension("rs"), stem.join("mod.rs")]);
            }
        }
        self.tree.insert(path, Module { file: file.to_owned(), names: Names::of(items) });
    }
}
