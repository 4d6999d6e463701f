//! What a search looks for, and what it finds.

use footfall_physics::Position;

use crate::arc::Arc;
use crate::flight::Origin;
use crate::geometry::placement::PLACEMENT_REACH;
use crate::geometry::shapes::Fit;
use crate::geometry::support::Footing;
use crate::stride::Ability;

/// How many times longer than a straight line a chain of lattice steps can be.
const ZIGZAG: f32 = 1.083;
/// Metres: above the highest ground that the data can have.
const SKY: f32 = 1e5;

/// How an arc has come about. Each allows more time in the air than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ArcCause {
    /// It is the arc that the way began on.
    Start,
    /// That has glanced off a slope.
    Thrown,
    /// The body has stood on something since.
    Fresh,
}

/// What is being looked for.
#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) from: Origin,
    /// Whether the origin is in a solid or a hole, so that no way can be followed out of it.
    pub(crate) is_buried: bool,
    pub(crate) to: Position,
    /// How a body fits there, and what it stands on.
    pub(crate) fit: Fit,
    pub(crate) footing: Option<Footing>,
    /// The least cause of an arc that may end there.
    pub(crate) arc_cause: ArcCause,
    /// A way that ends within so many metres of it will do.
    pub(crate) near: f32,
    /// The longest way that will do, in horizontal metres.
    pub(crate) length: f32,
    pub(crate) ability: Ability,
    /// The speed that the player may have left from a landing.
    pub(crate) coasting: f32,
    /// Whether it may have jumped along the way.
    pub(crate) may_jump: bool,
    /// Whether a way on which it touches the ground can end so high.
    pub(crate) may_land: bool,
    /// Whether the way found must be the shortest.
    pub(crate) shortest: bool,
}

/// How a way ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    /// The last place on it where a ghost fits, and the footing there if it was on foot.
    pub(crate) last: Position,
    pub(crate) footing: Option<Footing>,
    /// The arc at its end, if it was in the air.
    pub(crate) arc: Option<(Arc, ArcCause)>,
}

impl Problem {
    /// The same way from its other end, for a body that flies as it pleases. This can show that there
    /// is no way, but not that there is one.
    pub(super) fn reversed(&self) -> Self {
        Self {
            from: Origin { at: self.to, footing: None, arc: Some(Arc::unbounded(SKY)) },
            is_buried: false,
            to: self.from.at,
            fit: Fit::Pressed,
            footing: None,
            arc_cause: ArcCause::Start,
            near: if self.is_buried { PLACEMENT_REACH } else { 0.0 },
            coasting: 0.0,
            may_jump: false,
            may_land: true,
            ..*self
        }
    }

    /// Whether the body need not keep to the ground or to any arc.
    pub(super) fn flies_freely(&self) -> bool {
        self.from.arc.is_some_and(|arc| arc.is_unbounded())
    }

    /// The longest chain of lattice steps that may stand for a way that will do.
    pub(super) fn longest_chain(&self, spacing: f32) -> f32 {
        self.length * ZIGZAG + 4.0 * spacing
    }
}
