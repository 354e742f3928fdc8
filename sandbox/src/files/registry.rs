//! The files that this run reads and writes. There is one registry for the process, since any thread may load a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};

use super::identity::{folder_of, is_same, resolved};
use super::replace;
use crate::output::shown;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// It may be saved over a scene that was read. No other output may replace an input.
    Scene,
    /// A folder of numbered frames.
    Recording,
    Other,
}

struct Output {
    /// The flag that names it, for messages.
    flag: &'static str,
    path: PathBuf,
    content: Content,
}

struct Registry {
    inputs: BTreeMap<PathBuf, Content>,
    outputs: Vec<Output>,
    /// Until a model has been loaded, any file might be one of its side files.
    has_all_inputs: bool,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { inputs: BTreeMap::new(), outputs: Vec::new(), has_all_inputs: false });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    /// Whether it writes this file.
    fn covers(&self, file: &Path) -> bool {
        let place = resolved(file);
        let is_a_frame = self.content == Content::Recording && is_named_as_a_frame(&place);
        is_same(&self.path, file) || (is_a_frame && is_same(&self.path, folder_of(&place)))
    }

    fn check_against(&self, input: &Path, content: Content) -> Result<()> {
        let is_scene_over_scene = self.content == Content::Scene && content == Content::Scene;
        if !is_scene_over_scene && self.path.is_file() && is_same(&self.path, input) {
            let Self { flag, path, .. } = self;
            bail!("{flag} {} would replace the input {}; name another file", shown(path), shown(input));
        }
        Ok(())
    }
}

impl Registry {
    fn check_against_inputs(&self, output: &Output) -> Result<()> {
        self.inputs.iter().try_for_each(|(input, &content)| output.check_against(input, content))
    }

    fn add_input(&mut self, path: &Path, content: Content) -> Result<()> {
        // It is noted even if it is refused, so that the output is refused too when its time comes.
        self.inputs.insert(path.to_owned(), content);
        self.outputs.iter().try_for_each(|output| output.check_against(path, content))
    }

    fn add_output(&mut self, output: Output) -> Result<()> {
        self.check_against_inputs(&output)?;
        for other in self.outputs.iter().filter(|other| !replace::is_stream(&other.path)) {
            let shared = [&output.path, &other.path].into_iter().find(|file| output.covers(file) && other.covers(file));
            if let Some(file) = shared {
                bail!("{} and {} would both write {}; give each its own file", other.flag, output.flag, shown(file));
            }
        }
        self.outputs.push(output);
        Ok(())
    }
}

/// Notes a file that is read. It fails if that is an output too.
pub fn note_input(path: &Path) -> Result<()> {
    registry().add_input(path, Content::Other)
}

/// Notes a scene file that is read. Only a saved scene may replace it.
pub fn note_scene(path: &Path) -> Result<()> {
    registry().add_input(path, Content::Scene)
}

/// Says that loading has succeeded. Before that, [`write`](super::write) replaces no file.
pub fn all_inputs_are_noted() {
    registry().has_all_inputs = true;
}

/// Notes a file that `flag` will write. It fails if that is an input or another output, or cannot be written.
pub fn claim(flag: &'static str, file: &Path) -> Result<()> {
    replace::check(file)?;
    registry().add_output(Output { flag, path: file.to_owned(), content: Content::Other })
}

/// Claims a file that a [`Draft`](super::Draft) will be renamed to.
pub fn claim_for_draft(flag: &'static str, file: &Path) -> Result<()> {
    ensure!(!replace::is_stream(file), "{flag} {} is a pipe or a device; name a file", shown(file));
    claim(flag, file)
}

/// Claims a file that a scene will be saved to.
pub fn claim_scene(flag: &'static str, file: &Path) -> Result<()> {
    replace::check(file)?;
    registry().add_output(Output { flag, path: file.to_owned(), content: Content::Scene })
}

/// The name of one picture of a recording.
pub fn frame_name(frame: u32) -> String {
    format!("{frame:05}.png")
}

fn is_named_as_a_frame(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let number = name.strip_suffix(".png").and_then(|digits| digits.parse().ok());
    number.is_some_and(|number| frame_name(number) == name)
}

/// Claims a folder for numbered frames. It must hold no file of such a name: that would be replaced, or else pass for a
/// part of this recording.
pub fn claim_recording(flag: &'static str, folder: &Path) -> Result<()> {
    ensure!(folder.is_dir() || !folder.exists(), "{flag} {} is a file; name a folder", shown(folder));
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(frame) = entries.filter(|path| is_named_as_a_frame(path)).min() {
        let folder = shown(folder);
        let frame = shown(&frame);
        bail!("{folder} holds a recording already, or at least {frame}; remove that, or name another folder");
    }
    registry().add_output(Output { flag, path: folder.to_owned(), content: Content::Recording })
}

pub(super) fn check_output(file: &Path) -> Result<()> {
    let registry = registry();
    let is_safe = registry.has_all_inputs || !file.is_file();
    ensure!(is_safe, "{} is left as it was, since the run ended before it had loaded its files", shown(file));
    registry.check_against_inputs(&Output { flag: "writing", path: file.to_owned(), content: Content::Other })
}

pub(super) fn check_scene_output(file: &Path) -> Result<()> {
    registry().check_against_inputs(&Output { flag: "saving to", path: file.to_owned(), content: Content::Scene })
}
