//! Giving a type its form in JSON, with serde's derives.
//!
//! The types belong to other crates, and the judge serializes some of them in another way. So their
//! forms hang on the adapter [`Json`], and not on `Serialize` itself.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_with::{DeserializeAs, SerializeAs};

/// The adapter that knows the form of each type.
pub enum Json {}

/// Makes a struct an object with these fields, each in its own form. With `struct`, it declares the
/// struct too. With `written`, it is never read.
///
/// An `Option`, a `Vec`, a `BTreeSet` or a `bool` is left out when it is empty or false.
#[macro_export]
macro_rules! record {
    ($(#[$doc:meta])* $vis:vis struct $name:ident $fields:tt) => {
        $crate::record!(@derive [Serialize, Deserialize] $(#[$doc])* $vis struct $name $fields);
        $crate::record!(@write $name, <$name as serde::Serialize>::serialize);
        $crate::record!(@read $name, <$name as serde::Deserialize>::deserialize);
    };
    (written $(#[$doc:meta])* struct $name:ident $fields:tt) => {
        $crate::record!(@derive [Serialize] $(#[$doc])* struct $name $fields);
        $crate::record!(@write $name, <$name as serde::Serialize>::serialize);
    };
    (written $type:ident $fields:tt) => {
        const _: () = {
            type Remote = $type;
            $crate::record!(@derive [Serialize] #[serde(remote = "Remote")] struct Fields $fields);
            $crate::record!(@write $type, Fields::serialize);
        };
    };
    ($type:ident $fields:tt) => {
        const _: () = {
            type Remote = $type;
            $crate::record!(@derive [Serialize, Deserialize] #[serde(remote = "Remote")] struct Fields $fields);
            $crate::record!(@write $type, Fields::serialize);
            $crate::record!(@read $type, Fields::deserialize);
        };
    };
    (@derive [$($derived:ident),*] $($item:tt)*) => {
        #[serde_with::apply(
            Option => #[serde(default, skip_serializing_if = "Option::is_none")],
            Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")],
            BTreeSet => #[serde(default, skip_serializing_if = "BTreeSet::is_empty")],
            bool => #[serde(default, skip_serializing_if = "std::ops::Not::not")],
            _ => #[serde(with = "serde_with::As::<Json>")],
        )]
        #[derive($(serde::$derived),*)]
        $($item)*
    };
    (@write $type:ty, $write:expr) => {
        impl serde_with::SerializeAs<$type> for Json {
            fn serialize_as<S: serde::Serializer>(value: &$type, to: S) -> Result<S::Ok, S::Error> {
                $write(value, to)
            }
        }
    };
    (@read $type:ty, $read:expr) => {
        impl<'de> serde_with::DeserializeAs<'de, $type> for Json {
            fn deserialize_as<D: serde::Deserializer<'de>>(from: D) -> Result<$type, D::Error> {
                $read(from)
            }
        }
    };
}

/// Gives a type the form of another. `$from` may refuse, with a message. Without it, the type is
/// never read.
macro_rules! converted {
    ($type:ty as $form:ty, $to:expr $(, $from:expr)? $(,)?) => {
        $crate::record!(@write $type, |value, to| {
            let convert: fn(&$type) -> $form = $to;
            <Json as serde_with::SerializeAs<$form>>::serialize_as(&convert(value), to)
        });
        $($crate::record!(@read $type, |from| {
            let convert: fn($form) -> Result<$type, String> = $from;
            let form = <Json as serde_with::DeserializeAs<$form>>::deserialize_as(from)?;
            convert(form).map_err(serde::de::Error::custom)
        });)?
    };
}
pub(crate) use converted;

/// Lets these types keep the form that serde gives them.
macro_rules! as_they_are {
    ($($type:ty),*) => {$(
        $crate::record!(@write $type, <$type as serde::Serialize>::serialize);
        $crate::record!(@read $type, <$type as serde::Deserialize>::deserialize);
    )*};
}
pub(crate) use as_they_are;

as_they_are!(bool, f32, f64, String, [f32; 2], [f32; 3], [f32; 4]);
record!(@write &'static str, Serialize::serialize);

/// Some writers give every number a point.
fn whole_number<'de, T: TryFrom<u64>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let number = serde_json::Number::deserialize(from)?;
    let pointed = || number.as_f64().filter(|&n| n as u32 as f64 == n).map(|n| n as u64);
    let whole = number.as_u64().or_else(pointed).and_then(|whole| whole.try_into().ok());
    let bits = 8 * size_of::<T>();
    whole.ok_or_else(|| {
        serde::de::Error::custom(format!("expected a whole number of {bits} bits, found {number}"))
    })
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        record!(@write $type, Serialize::serialize);
        record!(@read $type, whole_number);
    )*};
}

whole_numbers!(u16, u32, u64);

macro_rules! containers {
    ($($container:ident $(where $bound:ident)?),*) => {$(
        impl<T> SerializeAs<$container<T>> for Json
        where
            Json: SerializeAs<T>,
        {
            fn serialize_as<S: Serializer>(value: &$container<T>, to: S) -> Result<S::Ok, S::Error> {
                <$container<Json>>::serialize_as(value, to)
            }
        }

        impl<'de, T $(: $bound)?> DeserializeAs<'de, $container<T>> for Json
        where
            Json: DeserializeAs<'de, T>,
        {
            fn deserialize_as<D: Deserializer<'de>>(from: D) -> Result<$container<T>, D::Error> {
                <$container<Json>>::deserialize_as(from)
            }
        }
    )*};
}

containers!(Option, Vec, Box, BTreeSet where Ord);

/// For `skip_serializing_if`. A negative zero equals zero but has other bits, so it is written.
pub(crate) fn is_zero<T: Copy + Into<f64>>(value: &T) -> bool {
    (*value).into().to_bits() == 0
}

/// For `skip_serializing_if`, of a value with no floats in it.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares the module `$name`, for `default = "$name::value"` and `skip_serializing_if = "$name::is"`.
macro_rules! default_value {
    ($name:ident: $type:ty = $value:expr) => {
        mod $name {
            #[allow(unused_imports, reason = "some values are literals")]
            use super::*;

            #[allow(dead_code, reason = "some values are never read")]
            pub(super) fn value() -> $type {
                $value
            }

            pub(super) fn is(value: &$type) -> bool {
                *value == $value
            }
        }
    };
}
pub(crate) use default_value;
