//! What there is to say about one command.

use footfall_physics::Position;
use serde::{Serialize, Serializer};

use crate::events::Hit;
use crate::picture::Picture;
use crate::steps::SubStep;
use crate::words::AsText;

/// The part of an explanation that depends on the kind of command.
#[derive(Default, Serialize)]
pub(crate) struct Details {
    /// One plain sentence.
    pub(crate) summary: String,
    /// Labelled lines for people.
    #[serde(serialize_with = "labelled")]
    pub(crate) facts: Vec<(&'static str, String)>,
    /// The shape that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hit: Option<Hit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sub_steps: Vec<SubStep>,
    /// The way that a walker took, or that a search found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) route: Vec<AsText<Position>>,
    /// The places that a search reached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) covered: Vec<AsText<Position>>,
    #[serde(skip)]
    pub(crate) picture: Option<Picture>,
}

fn labelled<S: Serializer>(facts: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(label, fact)| (label, fact)))
}
