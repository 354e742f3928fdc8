//! Standard output and files, and names and numbers on their way there.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
pub use throng_text::escaped as plain;

/// Writes a result. A reader that has had enough, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(anyhow!("standard output: {error}")),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(|out| serde_json::to_writer(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out)))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path for a message.
pub fn shown(path: &Path) -> String {
    plain(&path.to_string_lossy())
}

/// Fails before a long run, not after it, if a file that it will write has no folder to go in.
pub fn check_folder(file: &Path) -> Result<()> {
    ensure!(folder_of(file).is_dir(), "{}: there is no folder {}", shown(file), shown(folder_of(file)));
    Ok(())
}

/// Whatever happens, the file then holds all of its old contents or all of the new ones.
pub fn write_atomically(file: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A link stays a link, and a file keeps its permissions.
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut draft = tempfile::Builder::new().make_in(folder_of(&file), create)?;
        if let Ok(old) = file.metadata() {
            if old.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(contents).and_then(|()| draft.as_file().sync_all())?;
        Ok(draft.persist(file).map(drop)?)
    };
    check_folder(file).and_then(|()| write().map_err(|error| anyhow!("{}: {error}", shown(file))))
}

/// The first of `stem.ending`, `stem-2.ending` and so on that is not there.
pub fn unused_name(stem: &str, ending: &str) -> PathBuf {
    let name = |number| {
        PathBuf::from(if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{number}.{ending}") })
    };
    (1..u32::MAX).map(name).find(|path| !path.exists()).unwrap_or_else(|| name(1))
}

/// With a comma between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string().into_bytes();
    digits.rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

pub fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// For an axis: the largest of 1, 2, 5, 10 and so on, or of their tenths, that is not over `most`.
pub fn round_step(most: f64) -> f64 {
    let power = 10f64.powf(most.log10().floor());
    [5.0, 2.0].map(|times| times * power).into_iter().find(|&step| step <= most).unwrap_or(power)
}
