//! Why a command was not carried out.

use footfall_physics::records::Hole;
use footfall_physics::{LandblockId, ObjectId, Unresolved};

/// A command that was refused, and so changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// A value that makes no sense, or names a setup or cell that the data does not have.
    #[error("{field}: {why}")]
    Invalid {
        /// The value's path, as in a capture: `from.origin`, `object.scale`.
        field: String,
        /// What is wrong with it.
        why: String,
    },
    /// No object has this id in this instance.
    #[error("{field}: no object {id} is registered")]
    UnknownObject {
        /// The field that names it.
        field: &'static str,
        /// The id.
        id: ObjectId,
    },
    /// A spawn whose id is taken.
    #[error("object.id: {0} is already registered; remove it first, or ask to replace it")]
    DuplicateObject(ObjectId),
    /// No world has this name, or it has been dropped.
    #[error("world: there is no world named {0:?}")]
    UnknownWorld(String),
    /// A world of this name already exists.
    #[error("world: a world named {0:?} already exists")]
    DuplicateWorld(String),
    /// It would pass a limit.
    #[error("the limit {name} = {limit} is reached")]
    Limit {
        /// The limit's name in the configuration.
        name: &'static str,
        /// Its value.
        limit: u64,
    },
    /// Its sender may not ask it.
    #[error("{0}")]
    Denied(String),
    /// It touched a missing or damaged record.
    #[error("hole in the data: {0}")]
    Hole(Hole),
}

impl Refusal {
    /// A refusal of the value at `field`.
    pub fn invalid(field: impl Into<String>, why: impl ToString) -> Self {
        Self::Invalid { field: field.into(), why: why.to_string() }
    }

    /// The same refusal, of a value that lies within `parent`.
    #[must_use]
    pub fn within(self, parent: impl std::fmt::Display) -> Self {
        match self {
            Self::Invalid { field, why } => {
                Self::Invalid { field: format!("{parent}.{field}"), why }
            }
            other => other,
        }
    }
}

/// Why an attempt at a transaction stopped. Nothing has been changed.
pub enum Abort {
    /// Lock this landblock too, or load its geometry, and try again.
    Needs(LandblockId),
    /// The transaction cannot be done.
    Refused(Box<Refusal>),
}

impl Abort {
    /// The same, for a value that lies within `parent`.
    #[must_use]
    pub fn within(self, parent: impl std::fmt::Display) -> Self {
        match self {
            Self::Refused(refusal) => refusal.within(parent).into(),
            needs => needs,
        }
    }
}

impl From<Refusal> for Abort {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl From<Unresolved> for Abort {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::Needs(id) => Self::Needs(id),
            Unresolved::Hole(hole) => Refusal::Hole(*hole).into(),
        }
    }
}
