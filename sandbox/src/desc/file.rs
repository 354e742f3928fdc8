//! Reading and saving scene files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use throng_text::toml_file;

use super::mistake::Mistake;
use super::{SceneDesc, patch};
use crate::output::{folder_of, plain, shown, write_atomically};

const VERSION: i64 = 1;
const WHAT: &str = "a scene file";

/// A description with the text that it started as. Its paths are relative to the working folder.
#[derive(Clone)]
pub struct SceneFile {
    pub desc: SceneDesc,
    /// `None` for one of the sandbox's own.
    pub path: Option<PathBuf>,
    text: String,
}

/// `path` as seen from `folder`. An absolute one that leads elsewhere stays as it is.
fn seen_from(folder: &Path, path: &Path) -> PathBuf {
    let whole =
        |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned());
    let in_full = whole(folder_of(path)).join(path.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&in_full, whole(folder));
    let path = relative.filter(|relative| path.is_relative() || !relative.starts_with("..")).unwrap_or(in_full);
    path.to_str().map_or(path.clone(), |text| text.replace(std::path::MAIN_SEPARATOR, "/").into())
}

impl SceneFile {
    pub fn from_text(text: &str) -> Result<Self> {
        let desc = toml_file::parse(text, WHAT, VERSION).map_err(anyhow::Error::msg)?;
        Ok(Self { desc, path: None, text: text.to_owned() })
    }

    pub fn empty() -> Self {
        Self {
            desc: SceneDesc { version: VERSION, ..SceneDesc::default() },
            path: None,
            text: format!("version = {VERSION}\n"),
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = toml_file::read(path, WHAT).map_err(anyhow::Error::msg).and_then(|text| Self::from_text(&text));
        let mut file = read.map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        file.desc.map_paths(|named| folder.join(named.to_string_lossy().replace('\\', "/")));
        Ok(Self { path: Some(path.to_owned()), ..file })
    }

    /// Writes the text with only what has changed replaced, so comments stay. It is that file from then on.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let mut desc = self.desc.clone();
        desc.map_paths(|named| seen_from(folder_of(path), named));
        let text = patch::patched(&self.text, &Self::from_text(&self.text)?.desc, &desc);
        let text = text.map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        write_atomically(path, text.as_bytes())?;
        (self.text, self.path) = (text, Some(path.to_owned()));
        Ok(())
    }

    /// Whether saving there would replace anything but the text that this was read as.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        path.exists() && toml_file::read(path, WHAT).ok().as_ref() != Some(&self.text)
    }

    /// Adds the file, the line and the keys to an error that knows its place.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let Some((path, Mistake { keys, .. })) = self.path.as_ref().zip(error.downcast_ref()) else { return error };
        anyhow!("{}: {}{}: {error}", shown(path), toml_file::place(&self.text, keys), plain(&keys.join(".")))
    }
}

#[cfg(test)]
mod tests {
    use throng::effect::Emitter;
    use throng::glam::Vec3;

    use super::*;
    use crate::desc::{Formation, ModelDesc};

    const TEXT: &str = "version = 1 # kept\n\n[models.a]\nfile = 'art/a.glb'\n\n# The crowd.\n[crowds.main]\ncount = 5 # few\n\
                        formation = { kind = 'grid', columns = 2 }\n\n[bodies.ball]\nmass_kg = 2\n";

    #[test]
    fn saving_changes_only_what_changed_and_reopens_the_same_from_another_folder() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["first.toml", "below/second.toml"].map(|name| folder.path().join(name));
        ["below", "art"].iter().for_each(|name| std::fs::create_dir(folder.path().join(name)).unwrap());
        std::fs::write(&first, TEXT).unwrap();
        let mut file = SceneFile::load(&first).unwrap();
        file.save(&first).unwrap();
        assert_eq!(std::fs::read_to_string(&first).unwrap(), TEXT);

        let crowd = file.desc.crowds.get_mut("main").unwrap();
        (crowd.count, crowd.formation) = (Some(70), Formation::default());
        file.desc.emitters.insert("a \"b\"\n".to_owned(), Emitter::at(Vec3::splat(0.1)));
        file.desc.add_model(ModelDesc::of(folder.path().join("below/b.obj")));
        file.desc.look.bloom = Some(0.3);
        file.save(&second).unwrap();
        let text = std::fs::read_to_string(&second).unwrap();
        let parts =
            ["# kept", "# The crowd.", "count = 70 # few", "file = \"b.obj\"", "[0.1, 0.1, 0.1]", "mass_kg = 2"];
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
        let mut reopened = SceneFile::load(&second).unwrap().desc;
        reopened.map_paths(|path| folder_of(path).canonicalize().unwrap().join(path.file_name().unwrap()));
        assert!(reopened == file.desc, "{text}");
        assert_eq!(std::fs::read_dir(folder.path().join("below")).unwrap().count(), 1);
    }
}
