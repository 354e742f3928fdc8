//! Follows each written path, through re-exports, to the module or the other crate that defines what it names.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::module_tree::{ModulePath, ModuleTree};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Module(ModulePath),
    /// Another crate, by its name.
    Crate(String),
}

/// One module's dependence on a target, with the first place that shows it.
pub struct Import {
    pub from: ModulePath,
    pub target: Target,
    file: PathBuf,
    line: usize,
    written: String,
}

impl std::fmt::Display for Import {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: `{}`", self.file.display(), self.line, self.written)
    }
}

/// Every module's imports. A path that goes through a re-export imports both the module that re-exports it and its home.
pub fn imports(tree: &ModuleTree) -> Vec<Import> {
    let mut imports = Vec::new();
    for (from, module) in tree {
        let mut known = BTreeSet::new();
        for path in &module.names.written {
            let mut walk = Walk { tree, reached: Vec::new(), in_progress: Vec::new() };
            let end = walk.follow(from, &path.segments);
            // Outside a `use`, a lone name that is also a module's or a crate's is a variable.
            if !path.is_use && path.segments.len() == 1 && !matches!(end, End::Item) {
                continue;
            }
            for target in walk.reached {
                if known.insert(target.clone()) {
                    let written = path.segments.join("::");
                    imports.push(Import {
                        from: from.clone(),
                        target,
                        file: module.file.clone(),
                        line: path.line,
                        written,
                    });
                }
            }
        }
    }
    imports
}

/// What a path names.
enum End {
    Module(ModulePath),
    /// An item of this crate, or something inside one.
    Item,
    /// Another crate, or something inside one.
    Foreign,
}

/// The resolution of one path.
struct Walk<'a> {
    tree: &'a ModuleTree,
    /// Every module and crate that the path has taken a name from.
    reached: Vec<Target>,
    /// The look-ups that have not returned yet. `pub use ash;` and globs that import each other would repeat them for ever.
    in_progress: Vec<(ModulePath, String)>,
}

impl Walk<'_> {
    /// Follows a path that is written in the module `from`.
    fn follow(&mut self, from: &ModulePath, segments: &[String]) -> End {
        let mut module = from.clone();
        for (index, name) in segments.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => drop(module.pop()),
                _ => match self.look_up(&module, name) {
                    Some(End::Module(inner)) => module = inner,
                    Some(end) => return end,
                    None if index == 0 => {
                        self.reached.push(Target::Crate(name.clone()));
                        return End::Foreign;
                    }
                    // The crate compiles, so a macro must have defined it there.
                    None => {
                        self.reached.push(Target::Module(module));
                        return End::Item;
                    }
                },
            }
        }
        self.reached.push(Target::Module(module.clone()));
        End::Module(module)
    }

    /// What a name means in a module, if the module has it.
    fn look_up(&mut self, module: &ModulePath, name: &str) -> Option<End> {
        let child = [&module[..], &[name.to_owned()]].concat();
        if self.tree.contains_key(&child) {
            return Some(End::Module(child));
        }
        let key = (module.clone(), name.to_owned());
        if self.in_progress.contains(&key) {
            return None;
        }
        self.in_progress.push(key);
        let names = &self.tree[module].names;
        let found = if names.defined.contains(name) {
            Some(End::Item)
        } else if let Some(path) = names.used.get(name) {
            Some(self.follow(module, path))
        } else {
            names.globs.iter().find_map(|glob| self.look_up_in_glob(module, glob, name))
        };
        self.in_progress.pop();
        if found.is_some() {
            self.reached.push(Target::Module(module.clone()));
        }
        found
    }

    fn look_up_in_glob(&mut self, module: &ModulePath, glob: &[String], name: &str) -> Option<End> {
        let reached_before = self.reached.len();
        let found = match self.follow(module, glob) {
            End::Module(source) => self.look_up(&source, name),
            End::Item | End::Foreign => None,
        };
        if found.is_none() {
            self.reached.truncate(reached_before);
        }
        found
    }
}
