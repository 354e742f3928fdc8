//! The files that a stress test writes. Only a finished search replaces those of an earlier one.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::plot;
use super::report::{Report, Stop};
use crate::files;
use crate::output::shown;

const ENDINGS: [&str; 3] = ["json", "csv", "svg"];

/// Both paths lack their ending.
pub struct Destination {
    finished: PathBuf,
    /// Where the report is while the search runs. It is the same place, unless files were there already.
    unfinished: PathBuf,
}

fn files_of(stem: &Path) -> [PathBuf; 3] {
    ENDINGS.map(|ending| stem.with_added_extension(ending))
}

/// `NAME.json` stands for `NAME`.
fn stem_of(name: &Path) -> PathBuf {
    let is_ours = name.extension().is_some_and(|ending| ENDINGS.iter().any(|ours| ending.eq_ignore_ascii_case(ours)));
    if is_ours { name.with_extension("") } else { name.to_owned() }
}

impl Destination {
    /// Claims the files of this name, or else of the first that is free.
    pub fn claim(name: Option<&Path>) -> Result<Self> {
        let flag = if name.is_some() { "--output" } else { "the report" };
        let finished = name.map_or_else(|| files::unused_stem(Path::new("stress"), &ENDINGS), stem_of);
        files_of(&finished).iter().try_for_each(|file| files::claim(flag, file))?;
        let mut unfinished = finished.clone();
        if files_of(&finished).iter().any(|file| file.exists()) {
            unfinished = files::unused_stem(&files::with_suffix(&finished, "-unfinished"), &ENDINGS);
            files_of(&unfinished).iter().try_for_each(|file| files::claim("the unfinished report", file))?;
        }
        Ok(Self { finished, unfinished })
    }

    /// Writes the report, its table and its plot, and returns their name.
    pub fn save(&self, report: &Report) -> Result<&Path> {
        let stem = if report.stopped_by == Stop::Unfinished { &self.unfinished } else { &self.finished };
        let json = serde_json::to_string_pretty(report)? + "\n";
        let contents = [json.into_bytes(), report.csv()?, plot::svg(report).into_bytes()];
        for (file, bytes) in files_of(stem).iter().zip(contents) {
            files::write(file, &bytes)?;
        }
        if *stem != self.unfinished {
            for draft in files_of(&self.unfinished).iter().filter(|draft| draft.exists()) {
                std::fs::remove_file(draft).map_err(|error| anyhow!("{}: {error}", shown(draft)))?;
            }
        }
        Ok(stem)
    }
}
