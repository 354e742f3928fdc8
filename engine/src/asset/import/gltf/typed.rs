//! Turns a JSON value into one of the schema's types, and says where it does not fit.
//!
//! The value is written out with one element to a line and parsed again, so the line of an error gives its path. A deserialiser
//! that tracks the path would compile the whole schema a second time, which is an eighth of this crate's code.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value};

use crate::asset::import::error::{Fault, InvalidKind, Result, Within};
use crate::text::shortened;

pub(super) fn typed<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_json::from_str(&one_to_a_line(value)).or_else(|error| fault_of(value, &error))
}

fn one_to_a_line(value: &Value) -> String {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b""));
    value.serialize(&mut serializer).expect("any value can be written to memory");
    String::from_utf8(serializer.into_inner()).expect("JSON is UTF-8")
}

fn fault_of<T>(value: &Value, error: &serde_json::Error) -> Result<T> {
    let message = error.to_string();
    let mut cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let mut path = path_at(value, &mut error.line().saturating_sub(1)).unwrap_or_default();
    // The syntax is right, so the parser can object to it only at an element that an array of fixed length has no room for.
    if let Some(last_index) = path.rfind('[').filter(|_| cause == "trailing characters") {
        path.truncate(last_index);
        cause = "invalid length, expected fewer elements in array; there are too many numbers, or decimal commas";
    }
    let path = path.strip_prefix('.').unwrap_or(if path.is_empty() { "." } else { &path });
    Err(Fault::invalid(InvalidKind::Schema, shortened(cause, 200))).within(|| shortened(path, 200))
}

/// The path within `value` of what starts or ends so many lines after its first. If that is past its end, its lines are taken
/// off `lines`.
fn path_at(value: &Value, lines: &mut usize) -> Option<String> {
    let arrives = |lines: &mut usize| lines.checked_sub(1).map(|left| *lines = left).is_none();
    if arrives(lines) {
        return Some(String::new());
    }
    let inside = match value {
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", path_at(item, lines)?)))
        }
        Value::Object(members) if !members.is_empty() => {
            members.iter().find_map(|(name, member)| Some(format!(".{name}{}", path_at(member, lines)?)))
        }
        _ => return None,
    };
    // The closing bracket has a line of its own.
    inside.or_else(|| arrives(lines).then(String::new))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_line_has_the_path_of_what_it_starts_or_ends() {
        let value = json!({ "a": [1, { "b": [] }], "c": "two\nlines" });
        let paths = (0..one_to_a_line(&value).lines().count()).map(|mut line| path_at(&value, &mut line).unwrap());
        assert_eq!(Vec::from_iter(paths), ["", ".a", ".a[0]", ".a[1]", ".a[1].b", ".a[1]", ".a", ".c", ""]);
    }
}
