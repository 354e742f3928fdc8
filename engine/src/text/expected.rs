//! Rewrites serde's messages in the words of someone who edits a file.

/// Replaces the Rust type after the last "expected" of a serde error with what to write, such as "a number".
pub fn without_type_names(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    // JSON's reader appends the place.
    let (expected, place) = expected.split_at(expected.find(" at line ").unwrap_or(expected.len()));
    let words: Vec<_> = expected.split(' ').collect();
    let expected = match words[..] {
        ["f32" | "f64"] => "a number".to_owned(),
        ["i32" | "i64"] => "a whole number".to_owned(),
        ["u8"] => "a whole number from 0 to 255".to_owned(),
        ["u32"] => "a whole number from 0 to 4294967295".to_owned(),
        ["u64" | "usize"] => "a whole number that is 0 or more".to_owned(),
        ["a", "boolean"] => "true or false".to_owned(),
        ["a", "string"] => "text in quotes".to_owned(),
        ["path", "string"] => "a path in quotes".to_owned(),
        ["a", "sequence"] => "a list in square brackets".to_owned(),
        ["a", "sequence", "of", count, _, "values"] => format!("a list of {count} numbers"),
        ["a", "tuple", "of", "size", count] | ["an", "array", "of", "length", count] => format!("a list of {count}"),
        ["a", "map"] | ["struct", ..] => "a table".to_owned(),
        _ => expected.to_owned(),
    };
    let found = found.replace("invalid type: sequence", "invalid type: list").replace("type: map", "type: table");
    format!("{found}, expected {expected}{place}")
}
