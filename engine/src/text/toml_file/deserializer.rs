//! Hands a parsed TOML value to serde.
//!
//! The deserialiser of `toml_edit` ignores what is left of an array, so it would read `[1, 2, 3, 4]` as a position.

use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use toml_edit::{InlineTable, Value};

pub(super) const TOO_MANY_VALUES: &str = "has too many values";

pub(super) struct ValueDeserializer<'a>(pub &'a Value);

fn entries<'de>(
    table: &InlineTable,
) -> MapDeserializer<'de, impl Iterator<Item = (&str, ValueDeserializer<'_>)>, Error> {
    MapDeserializer::new(table.iter().map(|(key, value)| (key, ValueDeserializer(value))))
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(string) => visitor.visit_str(string.value()),
            Value::Integer(integer) => visitor.visit_i64(*integer.value()),
            Value::Float(float) => visitor.visit_f64(*float.value()),
            Value::Boolean(boolean) => visitor.visit_bool(*boolean.value()),
            Value::Datetime(_) => Err(Error::invalid_type(Unexpected::Other("date or time"), &visitor)),
            Value::InlineTable(table) => visitor.visit_map(entries(table)),
            Value::Array(array) => {
                let mut items = SeqDeserializer::new(array.iter().map(ValueDeserializer));
                let value = visitor.visit_seq(&mut items)?;
                items.end().map_err(|_| Error::custom(TOO_MANY_VALUES))?;
                Ok(value)
            }
        }
    }

    /// TOML has no null, so a value that is there is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    /// A variant is its name in quotes, or a table whose only key is its name.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(name.value().as_str().into_deserializer()),
            Value::InlineTable(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table)))
            }
            _ => Err(Error::custom("wanted a name in quotes, or a table with one key")),
        }
    }

    /// Serde would otherwise walk through the whole value to throw it away.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        struct identifier
    }
}

impl IntoDeserializer<'_> for ValueDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
