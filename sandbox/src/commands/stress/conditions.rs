//! What a stress test ran under, so that two reports can be told apart.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use throng::text::{escaped, shortened};

use crate::cli::StressArgs;
use crate::desc::SceneDesc;

/// The longest that a value is shown in a message.
const MAX_CHARS: usize = 80;

/// As JSON, through text, which keeps a float as short as it was.
pub fn to_json(value: &impl Serialize) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(value)?)?)
}

/// A file's name and checksum, which are the same in any folder and on any machine.
fn fingerprint(path: &Path) -> PathBuf {
    let checksum = std::fs::read(path).map(|bytes| format!(" (CRC-32 {:08x})", crc32fast::hash(&bytes)));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!("{name}{}", checksum.unwrap_or_default()).into()
}

/// The scene under the keys of its file, and the flags that change a frame's time. The look, which a report has already,
/// and the count of the one `crowd` that is varied are left out. If all are varied, their counts give the proportions.
pub fn describe(desc: &SceneDesc, crowd: Option<&str>, args: &StressArgs, frames: u32) -> Result<Value> {
    let mut desc = desc.clone();
    desc.map_paths(fingerprint);
    if let Some(varied) = crowd.and_then(|name| desc.crowds.get_mut(name)) {
        varied.count = None;
    }
    let mut conditions = to_json(&desc)?;
    conditions["look"].take();
    conditions["bodies"] = to_json(&desc.bodies)?;
    conditions["cloths"] = to_json(&desc.cloths)?;
    conditions["--crowd"] = json!(crowd);
    conditions["--frames"] = json!(frames);
    conditions["--warmup"] = json!(args.warmup);
    conditions["--validate"] = json!(args.draw.device.validate);
    conditions["--capture"] = json!(args.draw.capture.is_some());
    if let Some(pretence) = args.draw.device.pretend {
        conditions["--pretend"] = json!(format!("{pretence:?}"));
    }
    if args.draw.device.gpu_assisted {
        conditions["--gpu-assisted"] = json!(true);
    }
    Ok(conditions)
}

/// A line such as `crowds.main.clips: [] -> ["Run"]` for each value under `key` that differs.
pub fn differences(key: &str, a: &Value, b: &Value) -> Vec<String> {
    if let (Some(a_table), Some(b_table)) = (a.as_object(), b.as_object()) {
        let names = a_table.keys().chain(b_table.keys().filter(|name| !a_table.contains_key(*name)));
        let below = |name: &String| if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
        return names.flat_map(|name| differences(&below(name), &a[name], &b[name])).collect();
    }
    // A tool that rewrites a report may turn 1.0 into 1.
    let is_same = a == b || (a.is_number() && a.as_f64() == b.as_f64());
    if is_same { Vec::new() } else { vec![format!("{}: {} -> {}", escaped(key), shown(a), shown(b))] }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "not set".to_owned(),
        Value::Object(_) => "present".to_owned(),
        Value::String(text) => shortened(text, MAX_CHARS),
        other => shortened(&other.to_string(), MAX_CHARS),
    }
}
