//! Carries the difference between two values into the TOML text of the first.

use anyhow::Result;
use serde::Serialize;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, Formatted, InlineTable, Item, Table, TableLike};

/// Tables down to this depth get a header: `[crowds.main]`.
const HEADED: usize = 2;

/// `text`, which describes `old`, with only those values replaced that differ in `new`. Comments and layout stay.
pub(super) fn patched<T: Serialize>(text: &str, old: &T, new: &T) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let [old, new] = [old, new].map(|value| {
        toml_edit::ser::to_document(value).map(|mut document| {
            Tidy.visit_document_mut(&mut document);
            document
        })
    });
    patch(document.as_table_mut(), old?.as_table(), new?.as_table(), 0);
    Ok(document.to_string())
}

fn patch(text: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike, depth: usize) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        text.remove(key);
    }
    for (key, item) in
        new.iter().filter(|&(key, item)| old.get(key).is_none_or(|old| old.to_string() != item.to_string()))
    {
        match (item.as_table_like().filter(|_| depth < HEADED), text.get_mut(key)) {
            (Some(new), _) => {
                let empty = Table::new();
                let mut table = Table::new();
                table.set_implicit(depth == 0);
                let old = old.get(key).and_then(Item::as_table_like).unwrap_or(&empty);
                if !text.contains_key(key) {
                    text.insert(key, Item::Table(table));
                }
                if let Some(below) = text.get_mut(key).and_then(Item::as_table_like_mut) {
                    patch(below, old, new, depth + 1);
                }
            }
            (None, Some(Item::ArrayOfTables(tables)))
                if tables_of(old.get(key)).len() == tables_of(Some(item)).len() =>
            {
                let pairs = tables_of(old.get(key)).into_iter().zip(tables_of(Some(item)));
                tables.iter_mut().zip(pairs).for_each(|(table, (old, new))| patch(table, old, new, HEADED));
            }
            (None, Some(Item::Value(value))) => {
                let comments = value.decor().clone();
                if let Some(new) = item.as_value() {
                    *value = new.clone();
                }
                *value.decor_mut() = comments;
            }
            (None, _) => drop(text.insert(key, item.clone())),
        }
    }
}

fn tables_of(array: Option<&Item>) -> Vec<&InlineTable> {
    array.and_then(Item::as_array).into_iter().flatten().filter_map(toml_edit::Value::as_inline_table).collect()
}

/// Writes floats as short as 32 bits allow, and each table of an array on a line.
struct Tidy;

impl VisitMut for Tidy {
    fn visit_float_mut(&mut self, float: &mut Formatted<f64>) {
        *float = Formatted::new((*float.value() as f32).to_string().parse().unwrap_or(*float.value()));
    }

    fn visit_array_mut(&mut self, array: &mut Array) {
        visit_mut::visit_array_mut(self, array);
        if array.get(0).is_some_and(toml_edit::Value::is_inline_table) {
            array.iter_mut().for_each(|table| table.decor_mut().set_prefix("\n    "));
            array.set_trailing_comma(true);
            array.set_trailing("\n");
        }
    }
}
