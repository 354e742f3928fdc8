//! Tables whose `kind` decides their other keys.
//!
//! Serde's own tagged enums lose the lines of their keys, and let a kind without keys have any. So such a table is read as
//! a struct with every kind's keys, from which its kind then takes its own.

const TAKES_NO: &str = " takes no `";

/// For a table whose `kind` decides its other keys: takes the value of a key that this kind of `thing` needs.
pub fn needed<T>(thing: &str, key: &str, value: &mut Option<T>) -> Result<T, String> {
    value.take().ok_or_else(|| format!("this kind of {thing} needs a `{key}`"))
}

/// Fails if such a table has a key that its kind did not take. `left_over` has the name of each key that is still set.
pub fn refuse_unused<const N: usize>(thing: &str, left_over: [Option<&str>; N]) -> Result<(), String> {
    match left_over.into_iter().flatten().next() {
        Some(key) => Err(format!("this kind of {thing}{TAKES_NO}{key}`")),
        None => Ok(()),
    }
}

/// The key that a message of [`refuse_unused`] is about.
pub(super) fn unused_key(message: &str) -> Option<&str> {
    message.split_once(TAKES_NO)?.1.strip_suffix('`')
}
