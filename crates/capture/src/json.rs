//! Reading and writing JSON fields, with the path of whichever one is wrong.
//!
//! Numbers go straight between their text and their own type. By way of an f64, as in a tree of
//! JSON values, an f32 would be rounded twice and could come back with other bits.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use serde::Deserialize;
use serde_json::value::RawValue;

/// Characters of a wrong value that a message quotes: enough to find it in the line.
const QUOTED_CHARS: usize = 40;

/// A field that is missing, or cannot be what it says.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {why}")]
pub struct Fault {
    /// Its path in the line: `from.origin[2]`.
    pub field: String,
    /// What is wrong with it.
    pub why: String,
}

impl Fault {
    pub(crate) fn new(field: &str, why: impl Into<String>) -> Self {
        Self { field: field.to_owned(), why: why.into() }
    }

    /// A fault of the value itself, which its parents will name.
    pub(crate) fn expected(what: impl Display, found: &RawValue) -> Self {
        Self::new("", format!("expected {what}, found {}", brief(found.get(), QUOTED_CHARS)))
    }

    fn within(self, parent: impl Display) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), ..self }
    }
}

/// The text, cut to `chars` characters.
pub(crate) fn brief(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A value that can be read from JSON.
pub(crate) trait FromJson: Sized {
    fn from_json(json: &RawValue) -> Result<Self, Fault>;
}

/// A value that can be written as JSON.
pub(crate) trait ToJson {
    fn to_json(&self, out: &mut String);
}

/// A value that is a JSON object, or some of the fields of one.
pub(crate) trait Record: Sized {
    fn read(fields: &Fields) -> Result<Self, Fault>;
    fn write(&self, out: &mut Out);
}

impl<T: Record> FromJson for T {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        T::read(&Fields::parse(json.get()).map_err(|_| Fault::expected("an object", json))?)
    }
}

impl<T: Record> ToJson for T {
    fn to_json(&self, out: &mut String) {
        Out::object(out, |out| self.write(out));
    }
}

impl<T: Record> Record for Box<T> {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        T::read(fields).map(Self::new)
    }

    fn write(&self, out: &mut Out) {
        T::write(self, out);
    }
}

/// A JSON string, borrowed unless it has escapes.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub(crate) Cow<'a, str>);

impl<'a> Text<'a> {
    pub(crate) fn of(json: &'a RawValue) -> Option<Cow<'a, str>> {
        serde_json::from_str::<Self>(json.get()).ok().map(|text| text.0)
    }
}

impl std::borrow::Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// The fields of an object, not yet decoded. A `null` counts as absent.
pub(crate) struct Fields<'a>(BTreeMap<Text<'a>, &'a RawValue>);

impl<'a> Fields<'a> {
    pub(crate) fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    pub(crate) fn raw(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|json| json.get() != "null")
    }

    pub(crate) fn optional<T: FromJson>(&self, key: &str) -> Result<Option<T>, Fault> {
        self.raw(key).map(T::from_json).transpose().map_err(|fault| fault.within(key))
    }

    pub(crate) fn required<T: FromJson>(&self, key: &str) -> Result<T, Fault> {
        self.optional(key)?.ok_or_else(|| Fault::new(key, "is missing"))
    }

    pub(crate) fn or<T: FromJson>(&self, key: &str, default: T) -> Result<T, Fault> {
        Ok(self.optional(key)?.unwrap_or(default))
    }

    pub(crate) fn or_default<T: FromJson + Default>(&self, key: &str) -> Result<T, Fault> {
        self.or(key, T::default())
    }
}

/// An object being written.
pub(crate) struct Out<'a>(&'a mut String);

impl Out<'_> {
    /// Appends to `text` an object with the fields that `fill` puts.
    pub(crate) fn object(text: &mut String, fill: impl FnOnce(&mut Out)) {
        text.push('{');
        fill(&mut Out(text));
        text.push('}');
    }

    /// The object with the fields that `fill` puts.
    pub(crate) fn text(fill: impl FnOnce(&mut Out)) -> String {
        let mut text = String::new();
        Self::object(&mut text, fill);
        text
    }

    fn key(&mut self, key: &str) -> &mut String {
        let comma = if self.0.ends_with('{') { "" } else { "," };
        self.0.extend([comma, "\"", key, "\":"]);
        self.0
    }

    pub(crate) fn put<T: ToJson + ?Sized>(&mut self, key: &str, value: &T) -> &mut Self {
        value.to_json(self.key(key));
        self
    }

    /// Puts text that is JSON already.
    pub(crate) fn raw(&mut self, key: &str, json: &str) -> &mut Self {
        self.key(key).push_str(json);
        self
    }

    pub(crate) fn nest(&mut self, key: &str, fill: impl FnOnce(&mut Out)) -> &mut Self {
        Self::object(self.key(key), fill);
        self
    }

    pub(crate) fn with(&mut self, fill: impl FnOnce(&mut Self)) -> &mut Self {
        fill(self);
        self
    }

    /// Puts the fields of `record` among this object's own.
    pub(crate) fn flatten(&mut self, record: &impl Record) -> &mut Self {
        record.write(self);
        self
    }

    pub(crate) fn optional<T: ToJson>(&mut self, key: &str, value: &Option<T>) -> &mut Self {
        match value {
            Some(value) => self.put(key, value),
            None => self,
        }
    }

    /// Puts a value unless it is `default`. A negative zero equals zero but has other bits, so it
    /// is kept.
    pub(crate) fn unless<T>(&mut self, key: &str, value: &T, default: &T) -> &mut Self
    where
        T: ToJson + PartialEq,
    {
        let start = self.0.len();
        self.put(key, value);
        if value == default && !self.0[start..].contains('-') {
            self.0.truncate(start);
        }
        self
    }

    pub(crate) fn unless_default<T>(&mut self, key: &str, value: &T) -> &mut Self
    where
        T: ToJson + PartialEq + Default,
    {
        self.unless(key, value, &T::default())
    }
}

/// Appends formatted text, which cannot fail for a `String`.
pub(crate) fn append(out: &mut String, text: fmt::Arguments) {
    let _ = out.write_fmt(text);
}

macro_rules! plain_values {
    ($($type:ty: $what:literal),* $(,)?) => {$(
        impl FromJson for $type {
            fn from_json(json: &RawValue) -> Result<Self, Fault> {
                // Some writers give every number a point.
                let text = json.get();
                let parsed = text.strip_suffix(".0").unwrap_or(text).parse();
                parsed.map_err(|_| Fault::expected($what, json))
            }
        }
    )*};
}

plain_values! {
    bool: "true or false",
    u16: "a whole number from 0 to 65535",
    u32: "a whole number of 32 bits",
    u64: "a whole number of 64 bits",
    f32: "a number",
    f64: "a number",
}

macro_rules! write_as_displayed {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn to_json(&self, out: &mut String) {
                append(out, format_args!("{self}"));
            }
        }
    )*};
}

write_as_displayed!(bool, u16, u32, u64);

macro_rules! write_shortest {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn to_json(&self, out: &mut String) {
                if !self.is_finite() {
                    return out.push_str("null");
                }
                // `Debug` gives the fewest digits that read back, with an exponent at the extremes.
                append(out, format_args!("{self:?}"));
                if out.ends_with(".0") && !(*self == 0.0 && self.is_sign_negative()) {
                    out.truncate(out.len() - 2);
                }
            }
        }
    )*};
}

write_shortest!(f32, f64);

impl FromJson for String {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        Text::of(json).map(Cow::into_owned).ok_or_else(|| Fault::expected("a string", json))
    }
}

impl ToJson for str {
    fn to_json(&self, out: &mut String) {
        append(out, format_args!("{}", serde_json::Value::from(self)));
    }
}

impl ToJson for String {
    fn to_json(&self, out: &mut String) {
        self.as_str().to_json(out);
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        let items: Vec<&RawValue> =
            serde_json::from_str(json.get()).map_err(|_| Fault::expected("a list", json))?;
        let read = |(i, item)| T::from_json(item).map_err(|f| f.within(format_args!("[{i}]")));
        items.into_iter().enumerate().map(read).collect()
    }
}

impl<T: FromJson, const N: usize> FromJson for [T; N] {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        let wrong_length = |_| Fault::expected(format_args!("a list of {N}"), json);
        Vec::from_json(json)?.try_into().map_err(wrong_length)
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self, out: &mut String) {
        out.push('[');
        for (i, item) in self.iter().enumerate() {
            if i > 0 {
                out.push(',');
            }
            item.to_json(out);
        }
        out.push(']');
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self, out: &mut String) {
        self[..].to_json(out);
    }
}

impl<T: ToJson, const N: usize> ToJson for [T; N] {
    fn to_json(&self, out: &mut String) {
        self[..].to_json(out);
    }
}

/// Makes an enum a string in JSON: `names!(Pk { Npk: "npk", ... })`. Case is ignored on reading.
macro_rules! names {
    ($type:ty { $($variant:ident: $name:literal),* $(,)? }) => {
        impl $crate::json::FromJson for $type {
            fn from_json(json: &serde_json::value::RawValue) -> Result<Self, $crate::Fault> {
                let text = $crate::json::Text::of(json).unwrap_or_default();
                $(if text.eq_ignore_ascii_case($name) {
                    return Ok(Self::$variant);
                })*
                Err($crate::Fault::expected(format!("one of {}", [$($name),*].join(", ")), json))
            }
        }

        impl $crate::json::ToJson for $type {
            fn to_json(&self, out: &mut String) {
                out.push_str(match self {
                    $(Self::$variant => concat!('"', $name, '"'),)*
                });
            }
        }
    };
}

/// Makes a struct an object in JSON, with the same names: `record!(Scatter { tries, seed = 0 })`.
/// A field with a default is left out when it has that value, and one marked `?` when it is `None`.
macro_rules! record {
    ($type:ty { $($fields:tt)* }) => {
        $crate::json::record!(@next $type, fields, out, this, [] [] $($fields)* ,);
    };
    (@next $type:ty, $f:ident, $o:ident, $t:ident, [$($read:tt)*] [$($write:tt)*] $(,)*) => {
        impl $crate::json::Record for $type {
            fn read($f: &$crate::json::Fields) -> Result<Self, $crate::Fault> {
                Ok(Self { $($read)* })
            }

            fn write(&self, $o: &mut $crate::json::Out) {
                let $t = self;
                $($write)*
            }
        }
    };
    (@next $type:ty, $f:ident, $o:ident, $t:ident, [$($read:tt)*] [$($write:tt)*]
        $name:ident $(= $default:expr)?, $($rest:tt)*) => {
        $crate::json::record!(@next $type, $f, $o, $t,
            [$($read)* $name: $crate::json::record!(@read $f, $name $(, $default)?)?,]
            [$($write)* $crate::json::record!(@write $o, $t, $name $(, $default)?);]
            $($rest)*);
    };
    (@next $type:ty, $f:ident, $o:ident, $t:ident, [$($read:tt)*] [$($write:tt)*]
        $name:ident ?, $($rest:tt)*) => {
        $crate::json::record!(@next $type, $f, $o, $t,
            [$($read)* $name: $f.optional(stringify!($name))?,]
            [$($write)* $o.optional(stringify!($name), &$t.$name);]
            $($rest)*);
    };
    (@read $f:ident, $name:ident) => { $f.required(stringify!($name)) };
    (@read $f:ident, $name:ident, $default:expr) => { $f.or(stringify!($name), $default) };
    (@write $o:ident, $t:ident, $name:ident) => { $o.put(stringify!($name), &$t.$name) };
    (@write $o:ident, $t:ident, $name:ident, $default:expr) => {
        $o.unless(stringify!($name), &$t.$name, &$default)
    };
}

pub(crate) use {names, record};
