//! From values to text and back, with the path of whichever field is wrong.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_with::ser::SerializeAsWrap;
use serde_with::{DeserializeAs, SerializeAs};

use crate::Json;

/// Characters of a message: enough for every name that a field may have, and not for a huge value.
const MESSAGE_CHARS: usize = 240;

/// A field that is missing, or cannot be what it says.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}{}{why}", if field.is_empty() { "" } else { ": " })]
pub struct Fault {
    /// Its path: `from.origin[2]`.
    pub field: String,
    /// What is wrong with it.
    pub why: String,
}

impl Fault {
    /// The fault of this field.
    pub fn new(field: &str, why: impl Into<String>) -> Self {
        Self { field: field.to_owned(), why: why.into() }
    }
}

/// The text, cut to `chars` characters.
pub fn brief(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Reads a `T` from a JSON object, and ignores the fields that a `T` does not have.
///
/// An object that holds several values side by side is read once for each. Serde's `flatten` would
/// lose the path of a fault, and take each f32 by way of an f64, which can change its bits.
pub fn read<T>(text: &str) -> Result<T, Fault>
where
    Json: for<'de> DeserializeAs<'de, T>,
{
    let (mut json, mut track) =
        (serde_json::Deserializer::from_str(text), serde_path_to_error::Track::new());
    let value = Json::deserialize_as(serde_path_to_error::Deserializer::new(&mut json, &mut track));
    value.and_then(|value| json.end().map(|()| value)).map_err(|error| {
        let (path, why) = (track.path().to_string(), error.to_string());
        let why = why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why);
        match why.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
            Some(field) => {
                Fault::new(format!("{path}.{field}").trim_start_matches('.'), "is missing")
            }
            None => Fault::new(path.trim_start_matches('.'), brief(why, MESSAGE_CHARS)),
        }
    })
}

/// A value as JSON, on one line.
pub fn write<T>(value: &T) -> String
where
    Json: SerializeAs<T>,
{
    serialized(&SerializeAsWrap::<T, Json>::new(value))
}

pub(crate) fn serialized(value: &impl Serialize) -> String {
    let mut text = Vec::new();
    let mut json = serde_json::Serializer::with_formatter(&mut text, ShortestNumbers);
    value.serialize(&mut json).expect("every key is a string, and memory takes any bytes");
    String::from_utf8(text).expect("JSON is UTF-8")
}

/// Writes a whole number with no point. A negative zero keeps it, since some readers lose the sign of `-0`.
struct ShortestNumbers;

fn shortest(writer: &mut (impl io::Write + ?Sized), digits: &str) -> io::Result<()> {
    let whole = digits.strip_suffix(".0").filter(|&whole| whole != "-0");
    writer.write_all(whole.unwrap_or(digits).as_bytes())
}

impl Formatter for ShortestNumbers {
    fn write_f32<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        shortest(writer, &format!("{value:?}"))
    }

    fn write_f64<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        shortest(writer, &format!("{value:?}"))
    }
}

/// One JSON object with the fields of all these values, in order.
macro_rules! merged {
    ($($part:expr),+ $(,)?) => {
        $crate::text::serialized(&$crate::text::merged!(@parts $($part),+))
    };
    (@parts $last:expr) => {
        serde_with::ser::SerializeAsWrap::<_, $crate::Json>::new($last)
    };
    (@parts $first:expr, $($rest:expr),+) => {
        $crate::text::Both { first: $crate::text::merged!(@parts $first), rest: $crate::text::merged!(@parts $($rest),+) }
    };
}
pub(crate) use merged;

#[derive(Serialize)]
pub(crate) struct Both<A, B> {
    #[serde(flatten)]
    pub(crate) first: A,
    #[serde(flatten)]
    pub(crate) rest: B,
}
