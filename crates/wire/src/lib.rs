//! Conversions between the API's messages and the domain types, in both directions.
//!
//! Internal to footfall; its API may change in any release. Only what the types force is checked
//! here: required fields, cell ids and enum values. The world checks every number.

mod command;
mod geometry;
mod movers;
mod objects;
mod players;
mod queries;
mod reply;
mod simulation;
mod survey;

use footfall_engine::host::Refusal;
pub use footfall_proto::v1 as pb;

pub use crate::command::request;
pub use crate::reply::{reply, reply_to_domain};

/// Ids from this one up are those of `footfall load`, whose players are kept out of a world's record.
pub const FIRST_LOAD_ID: u64 = 0xF000 << 48;

/// A domain value that has a message.
pub trait ToProto {
    /// The message.
    type Proto;

    /// The value as its message.
    fn to_proto(&self) -> Self::Proto;
}

/// A message that stands for a domain value.
pub trait ToDomain {
    /// The domain type.
    type Domain;

    /// The value, or a refusal that names the field at fault.
    fn to_domain(&self) -> Result<Self::Domain, Refusal>;
}

/// Converts a field that must be present.
#[inline]
pub fn required<M: ToDomain>(field: &str, message: &Option<M>) -> Result<M::Domain, Refusal> {
    match message {
        Some(message) => message.to_domain().map_err(|refusal| refusal.within(field)),
        None => Err(missing(field)),
    }
}

/// Converts a field that may be absent.
#[inline]
pub fn optional<M: ToDomain>(
    field: &str,
    message: &Option<M>,
) -> Result<Option<M::Domain>, Refusal> {
    message.as_ref().map(M::to_domain).transpose().map_err(|refusal| refusal.within(field))
}

/// Converts a repeated field.
pub fn each<M: ToDomain>(field: &str, messages: &[M]) -> Result<Vec<M::Domain>, Refusal> {
    let convert = |(index, message): (usize, &M)| {
        message.to_domain().map_err(|refusal| refusal.within(format_args!("{field}[{index}]")))
    };
    messages.iter().enumerate().map(convert).collect()
}

/// The refusal of a required field that is absent.
#[cold]
pub fn missing(field: &str) -> Refusal {
    Refusal::invalid(field, "is required")
}

/// A domain enum that travels as a number.
pub trait Numbered: Sized {
    /// The value's number in the API.
    fn number(self) -> i32;

    /// The value with this number, or a refusal that names `field`.
    fn from_number(field: &str, number: i32) -> Result<Self, Refusal>;
}

/// Implements [`Numbered`] from pairs of variants, and optionally what "unspecified" means.
macro_rules! numbered {
    ($domain:ty => $proto:ty { $($ours:ident => $theirs:ident),* $(,)? } $(or $default:ident)?) => {
        impl $crate::Numbered for $domain {
            #[inline]
            fn number(self) -> i32 {
                match self {
                    $(Self::$ours => <$proto>::$theirs as i32,)*
                }
            }

            fn from_number(field: &str, number: i32) -> Result<Self, Refusal> {
                match <$proto>::try_from(number) {
                    $(Ok(<$proto>::$theirs) => Ok(Self::$ours),)*
                    $(Ok(<$proto>::Unspecified) => Ok(Self::$default),)?
                    _ => Err(Refusal::invalid(field, format!("{number} is not a known value"))),
                }
            }
        }
    };
}
pub(crate) use numbered;

numbered!(footfall_physics::RuleSet => pb::Rules { Retail => Retail, Ace => Ace });
