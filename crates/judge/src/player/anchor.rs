//! The last position of a player that is proven, and what it has claimed since.

use footfall_physics::{Body, Contact, Position, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use crate::arc::fall_seconds;
use crate::flight::{Flight, Origin};
use crate::geometry::support::{Bearing, Footing};

/// Where the next report must be reachable from. Only a report that was judged to the end moves it,
/// or the server's own word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    /// Upright, with the player's heading.
    pub(crate) at: Position,
    pub(crate) basis: Basis,
    /// Whether the client has it at rest. It then stays put until it next moves, whatever becomes of
    /// its support.
    pub(crate) is_resting: bool,
    /// An object that it is inside may be left, if that turned solid after this time.
    pub(crate) objects_since: f64,
    /// The z of the last ground that it stood on. Only a descent below that pays for speed.
    pub(crate) floor: f32,
    /// How surely it is borne, if that is not by the ground.
    pub(crate) bearing: Option<Bearing>,
    /// Where it has stood since on what the server cannot see. It has only one such spot.
    pub(crate) unseen_footing: Option<Position>,
    /// Whether its height has been rejected, and followed all the same, since it last stood.
    pub(crate) is_offending: bool,
    pub(crate) unproven: Option<Unproven>,
}

/// What is known of an anchor's surroundings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "nearly every anchor is proven")]
pub(crate) enum Basis {
    Proven(Place),
    /// It was not judged, so what it stands on is looked for along with the next report.
    Given {
        ground: Option<Contact>,
        launch: Launch,
    },
}

/// How a player may be moving at a position that was not judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Launch {
    /// It stands or begins to fall.
    Rest,
    /// It may have jumped.
    Jump,
    Velocity(Vec3),
}

/// What a player stands on, and the flight that it is in. It may be known only to have one of the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    /// The end of the way that was found. A claim may be pressed into a wall, a little beyond it.
    pub(crate) start: Position,
    pub(crate) footing: Option<Footing>,
    pub(crate) flight: Option<Flight>,
}

/// The claims since the anchor, which could be neither proven nor refuted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unproven {
    /// The last of them, from which the next one's speed is measured.
    pub(crate) at: Position,
    /// The longest way that they allow from the anchor to there.
    pub(crate) metres: f32,
    /// Seconds of play since then whose reports may have been lost.
    pub(crate) unreported: f32,
    /// Whether one of them was a jump, or a jump may have been lost.
    pub(crate) may_have_jumped: bool,
    /// Whether one of them was in the air where objects that footfall does not know may have been.
    pub(crate) may_have_climbed: bool,
    /// Whether one of them was in a hole in the data.
    pub(crate) is_beyond_data: bool,
    /// Whether the last search that ran out of moves had all that a search may have.
    pub(crate) has_run_out: bool,
}

impl Anchor {
    /// One at a position that was not judged. Doors count as they were at `objects_since`.
    pub(crate) fn given(at: &Position, launch: Launch, objects_since: f64) -> Self {
        Self {
            at: upright(at),
            basis: Basis::Given { ground: None, launch },
            is_resting: false,
            objects_since,
            floor: at.origin.z,
            bearing: None,
            unseen_footing: None,
            is_offending: false,
            unproven: None,
        }
    }

    /// One where the server has a body.
    pub(crate) fn of_body(body: &Body, objects_since: f64) -> Self {
        let ground = body.contact.filter(|ground| ground.walkable);
        let is_launched = ground.is_none() && body.velocity != Vec3::ZERO;
        let launch = if is_launched { Launch::Velocity(body.velocity) } else { Launch::Rest };
        let basis = Basis::Given { ground, launch };
        Self { basis, ..Self::given(&body.position, launch, objects_since) }
    }

    /// The same, after so many seconds of play whose reports may have been lost.
    pub(crate) fn with_lost_reports(self, seconds: f32) -> Self {
        let unproven = self.unproven.unwrap_or(Unproven::at(self.at));
        Self {
            unproven: Some(Unproven { unreported: seconds, may_have_jumped: true, ..unproven }),
            ..self
        }
    }

    /// The last position that the player has claimed, proven or not.
    pub(crate) fn last_claim(&self) -> &Position {
        self.unproven.as_ref().map_or(&self.at, |unproven| &unproven.at)
    }

    pub(crate) fn ground(&self) -> Option<Contact> {
        match &self.basis {
            Basis::Proven(place) => place.footing.filter(|_| self.is_resting)?.ground,
            Basis::Given { ground, .. } => *ground,
        }
    }

    /// The most seconds that it can have spent in the air, on its way to the height `z`, if it can
    /// `jump` so many metres. What it has claimed in a made-up place adds nothing.
    pub(crate) fn seconds_in_the_air(&self, z: f32, jump: f32) -> f32 {
        let after_rising =
            |height| fall_seconds(height) + fall_seconds(self.at.origin.z + height - z);
        let own = match &self.basis {
            Basis::Proven(Place { flight: Some(flight), .. }) => flight.arc.seconds_to(z),
            Basis::Given { launch: Launch::Velocity(_), .. } => f32::MAX,
            Basis::Given { launch: Launch::Jump, .. } => after_rising(jump),
            _ => after_rising(0.0),
        };
        match self.unproven {
            Some(it) if it.unreported > 0.0 || it.may_have_climbed || it.is_beyond_data => f32::MAX,
            Some(it) if it.may_have_jumped => own.max(after_rising(jump)),
            _ => own,
        }
    }

    /// Whether it may be in the air.
    pub(crate) fn may_be_flying(&self) -> bool {
        match &self.basis {
            Basis::Proven(place) => place.flight.is_some(),
            Basis::Given { ground, .. } => ground.is_none(),
        }
    }
}

impl Place {
    pub(crate) fn origin(&self) -> Origin {
        Origin { at: self.start, footing: self.footing, arc: self.flight.map(|flight| flight.arc) }
    }
}

impl Unproven {
    pub(crate) fn at(at: Position) -> Self {
        Self {
            at,
            metres: 0.0,
            unreported: 0.0,
            may_have_jumped: false,
            may_have_climbed: false,
            is_beyond_data: false,
            has_run_out: false,
        }
    }
}

/// A position with only its heading left of its rotation, as a player's body is upright.
pub(crate) fn upright(at: &Position) -> Position {
    let Rotation { x, y, .. } = at.rotation;
    let is_tilted = x != 0.0 || y != 0.0;
    let rotation =
        if is_tilted { Rotation::from_heading(at.rotation.heading()) } else { at.rotation };
    Position { rotation, ..*at }
}
