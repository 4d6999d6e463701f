//! What happened within a sub-step, as JSON holds it and as a line of text says it.

use std::fmt;

use footfall_physics::trace::{Answer, Feature, Mode, Skip};
use footfall_physics::{CellId, Position, Vec3};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::words::{AsText, NamedSurface, vector};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum NestedEvent {
    /// The events up to the next `Cell` are tests of what this cell holds.
    Cell {
        cell: AsText<CellId>,
        mode: &'static str,
    },
    Hit(Hit),
    /// Tested, and not touched.
    Missed {
        surface: NamedSurface,
    },
    /// What a surface that was touched made of it.
    Answered {
        surface: NamedSurface,
        answer: &'static str,
    },
    Skipped {
        surface: NamedSurface,
        reason: &'static str,
    },
    StepUp(GroundTest),
    StepDown(GroundTest),
    CheckFooting(GroundTest),
    Slide {
        normal: Vec3,
        answer: &'static str,
    },
    Edge {
        answer: &'static str,
    },
    Contact(ContactOrigin),
}

/// A sphere of the mover met one shape of a surface.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Hit {
    pub(crate) surface: NamedSurface,
    #[serde(flatten, serialize_with = "feature_fields")]
    pub(crate) feature: Feature,
    pub(crate) normal: Vec3,
    /// The position that was under test.
    pub(crate) at: AsText<Position>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GroundTest {
    /// Metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reach: Option<f32>,
    pub(crate) found: bool,
    pub(crate) events: Vec<NestedEvent>,
}

/// A contact plane, and where it came from.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ContactOrigin {
    pub(crate) plane: [f32; 4],
    /// `surface`, `last_known` or `wedged`.
    pub(crate) source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) surface: Option<NamedSurface>,
    #[serde(skip)]
    pub(crate) origin: String,
}

fn feature_fields<S: Serializer>(feature: &Feature, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_map(None)?;
    match feature {
        Feature::Polygon { part, polygon } => {
            fields.serialize_entry("part", part)?;
            fields.serialize_entry("polygon", polygon)?;
        }
        Feature::Sphere(index) => fields.serialize_entry("sphere", index)?,
        Feature::Cylinder(index) => fields.serialize_entry("cylinder", index)?,
        Feature::Triangle => {}
    }
    fields.end()
}

impl Hit {
    /// "the slab of closed door 0x… (part 0, polygon 2)".
    pub(crate) fn name(&self) -> String {
        self.surface.side(self.feature, self.normal)
    }
}

impl NestedEvent {
    pub(crate) fn probe(&self) -> Option<&GroundTest> {
        match self {
            Self::StepUp(probe) | Self::StepDown(probe) | Self::CheckFooting(probe) => Some(probe),
            _ => None,
        }
    }
}

impl fmt::Display for NestedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell { cell, mode } => write!(f, "cell {cell} ({mode})"),
            Self::Hit(hit) => write!(f, "hit {}, normal {}", hit.name(), vector(hit.normal)),
            Self::Missed { surface } => write!(f, "tested and missed {}", surface.name),
            Self::Answered { surface, answer } => write!(f, "{} answers: {answer}", surface.name),
            Self::Skipped { surface, reason } => write!(f, "skipped {}: {reason}", surface.name),
            Self::StepUp(probe) => write!(f, "step up{probe}"),
            Self::StepDown(probe) => write!(f, "step down{probe}"),
            Self::CheckFooting(probe) => write!(f, "on a rim, look for other footing{probe}"),
            Self::Slide { normal, answer } => {
                write!(f, "slide along normal {}: {answer}", vector(*normal))
            }
            Self::Edge { answer } => write!(f, "no ground here, so keep to the edge: {answer}"),
            Self::Contact(support) => write!(f, "contact plane {support}"),
        }
    }
}

impl fmt::Display for GroundTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reach) = self.reach {
            write!(f, " by at most {reach:.2} m")?;
        }
        f.write_str(if self.found { ": found ground" } else { ": nowhere to stand" })
    }
}

impl fmt::Display for ContactOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}, normal {}", self.origin, vector(Vec3::from_slice(&self.plane)))
    }
}

pub(crate) fn answer(answer: Answer) -> &'static str {
    match answer {
        Answer::Clear => "clear",
        Answer::Blocked => "blocked",
        Answer::Adjusted => "adjusted",
        Answer::Slid => "slid",
    }
}

pub(crate) fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Travel => "travel",
        Mode::Ground => "ground",
        Mode::Footing => "footing",
        Mode::Landing => "landing",
        Mode::Overlap => "overlap",
        Mode::PushOut => "push out",
    }
}

pub(crate) fn reason(skip: Skip) -> &'static str {
    match skip {
        Skip::OutOfReach => "out of reach",
        Skip::Itself => "it is the mover",
        Skip::Intangible => "ethereal, and ignores collisions",
        Skip::Ethereal => "it or the mover is ethereal",
        Skip::CreatureToCamera => "cameras pass through creatures",
        Skip::PlayersPass => "players of these killer statuses pass through each other",
        Skip::Missile => "missiles do not obstruct",
        Skip::NotTheTarget => "not the missile's target",
    }
}
