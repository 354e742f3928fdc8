//! Reading and saving scene files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use throng::text::toml_file;

use super::demo::Demo;
use super::error::KeyedError;
use super::patch;
use super::scene::{SceneDesc, built_in_name};
use crate::files::{self, folder_of};
use crate::output::{escaped, shown};

const VERSION: i64 = 1;
const WHAT: &str = "a scene file";

/// A description with the text that it started as. Its paths are relative to the working folder.
#[derive(Clone)]
pub struct SceneFile {
    pub desc: SceneDesc,
    /// `None` for a scene that is built into the sandbox.
    pub path: Option<PathBuf>,
    text: String,
    /// The description as it was when it was last read or saved.
    saved: SceneDesc,
    has_windows_lines: bool,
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
        toml_file::parse(text, WHAT, VERSION).map(|desc| Self::of(desc, text.to_owned())).map_err(anyhow::Error::msg)
    }

    pub fn empty() -> Self {
        Self::of(SceneDesc { version: VERSION, ..SceneDesc::default() }, format!("version = {VERSION}\n"))
    }

    fn of(desc: SceneDesc, text: String) -> Self {
        Self { saved: desc.clone(), desc, path: None, text, has_windows_lines: false }
    }

    pub fn of_demo(demo: Demo) -> Result<Self> {
        Self::from_text(demo.text())
    }

    /// Reads a file, or takes the demo that `builtin:NAME` names.
    pub fn open(path: &Path) -> Result<Self> {
        built_in_name(path).map_or_else(|| Self::load(path), |name| Self::of_demo(Demo::named(name)?))
    }

    pub fn load(path: &Path) -> Result<Self> {
        files::note_scene(path)?;
        let read = toml_file::read(path, WHAT).map_err(anyhow::Error::msg).and_then(|text| Self::from_text(&text));
        let mut file = read.map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for named in file.desc.paths() {
            toml_file::check_backslashes(&file.text, folder, &named)
                .map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        }
        file.desc.map_paths(|named| folder.join(named.to_string_lossy().replace('\\', "/")));
        let has_windows_lines = std::fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r'));
        let file = Self { path: Some(path.to_owned()), has_windows_lines, saved: file.desc.clone(), ..file };
        file.desc.check().map_err(|error| file.explain(error))?;
        Ok(file)
    }

    /// Notes every file that it names as an input, whether or not building the scene reads it.
    pub fn note_inputs(&self) -> Result<()> {
        self.desc.paths().iter().try_for_each(|path| files::note_input(path))
    }

    /// What has been changed so far, as by flags, does not count as an edit.
    pub fn begin_editing(&mut self) {
        self.saved = self.desc.clone();
    }

    pub fn has_the_text_of(&self, other: &Self) -> bool {
        (&self.path, &self.text) == (&other.path, &other.text)
    }

    pub fn is_edited(&self) -> bool {
        self.desc != self.saved
    }

    /// Takes on the edits of an earlier reading of the same file, except to values that the file has changed since.
    pub fn keep_edits(&mut self, earlier: &Self) -> Result<()> {
        if earlier.is_edited() {
            let edited = patch::patched(&Self::empty().text, &Self::empty().desc, &earlier.desc)?;
            let merged = Self::from_text(&patch::patched(&edited, &earlier.saved, &self.saved)?)?.desc;
            self.desc = SceneDesc { bodies: self.saved.bodies.clone(), cloths: self.saved.cloths.clone(), ..merged };
        }
        Ok(())
    }

    /// The text with only what has changed replaced, so comments stay.
    fn text_for(&self, path: &Path) -> Result<String> {
        let mut desc = self.desc.clone();
        desc.map_paths(|named| seen_from(folder_of(path), named));
        patch::patched(&self.text, &Self::from_text(&self.text)?.desc, &desc)
            .map_err(|error| anyhow!("{}: {error}", shown(path)))
    }

    /// Writes the file, whose path this is from then on.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let text = self.text_for(path)?;
        files::write_scene(path, &text.replace('\n', if self.has_windows_lines { "\r\n" } else { "\n" }))?;
        self.text = text;
        self.path = Some(path.to_owned());
        self.saved = self.desc.clone();
        Ok(())
    }

    /// Whether saving there would lose anything but the text that this was read as.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        let is_ours = |text: String| text == self.text || self.text_for(path).is_ok_and(|ours| ours == text);
        path.exists() && !toml_file::read(path, WHAT).is_ok_and(is_ours)
    }

    /// Adds the file, the line and the keys to an error that knows its place.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let Some((path, KeyedError { keys, .. })) = self.path.as_ref().zip(error.downcast_ref()) else { return error };
        anyhow!("{}: {}{}: {error}", shown(path), toml_file::place(&self.text, keys), escaped(&keys.join(".")))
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
        crowd.count = Some(70);
        crowd.formation = Formation::default();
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

    #[test]
    fn line_endings_and_the_comments_of_a_changed_item_stay() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        let text = "version = 1\r\n\r\n# Hers.\r\n[[crowds.a.carries]]\r\njoint = \"Hand\" # left\r\n";
        std::fs::write(&path, text).unwrap();
        let mut file = SceneFile::load(&path).unwrap();
        file.desc.crowds.get_mut("a").unwrap().carries[0].joint = Some("Foot".to_owned());
        file.save(&path).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text.replace("Hand", "Foot"));
    }

    #[test]
    fn edits_outlast_a_new_reading_except_where_the_file_changed_too() {
        let mut edited = SceneFile::from_text(TEXT).unwrap();
        edited.desc.seed = 3;
        edited.desc.look.bounds = true;
        edited.desc.crowds.get_mut("main").unwrap().count = Some(9);
        let mut read =
            SceneFile::from_text(&format!("seed = 4\n{}", TEXT.replace("mass_kg = 2", "mass_kg = 7"))).unwrap();
        read.keep_edits(&edited).unwrap();
        let SceneDesc { seed, look, crowds, bodies, models, .. } = &read.desc;
        assert_eq!((*seed, look.bounds, crowds["main"].count, bodies["ball"].mass_kg), (4, true, Some(9), 7.0));
        assert!(read.is_edited() && *models == edited.desc.models);
    }
}
