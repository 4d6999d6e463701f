//! The stretch of play between two reports, and what the player can do in it.

use footfall_physics::{Position, Vec3};

use crate::accounts::link::Timing;
use crate::arc::Arc;
use crate::limits::Limits;
use crate::report::Report;
use crate::tolerances::Tolerances;

/// How many times faster than running a melee charge is, and sticking to a target.
const CHARGE: f32 = 1.5;
const STICKING: f32 = 5.0;
/// Seconds: the longest step of a client's physics.
const CLIENT_QUANTUM: f32 = 0.2;
/// Metres that a walker rises or descends for each metre across, on the steepest stairs.
pub(crate) const STAIRS: f32 = 1.5;

/// From the last claim to this one.
#[derive(Clone, Copy)]
pub(crate) struct Stride<'a> {
    pub(crate) report: &'a Report,
    pub(crate) timing: &'a Timing,
    pub(crate) tolerances: &'a Tolerances,
    pub(crate) from: Position,
    /// The claim, upright. Once it has been found in its cell, in the cell that holds it.
    pub(crate) to: Position,
    pub(crate) ability: Ability,
    /// The arc that the player may be on.
    pub(crate) arc: Option<Arc>,
    /// The z of the last ground that it stood on.
    pub(crate) floor: f32,
    /// The speed that it may have left from a landing, and the metres that this is worth.
    pub(crate) coasting: (f32, f32),
    /// Seconds of play before it whose reports may have been lost.
    pub(crate) unreported: f32,
}

/// The most that a player can do, by all the limits and bodies that its client may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ability {
    pub(crate) limits: Limits,
    /// The least and the greatest. A small body flies faster, and a large one sidesteps faster.
    pub(crate) scales: (f32, f32),
    pub(crate) melee: MeleeSpeed,
}

/// What the server's word on melee allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MeleeSpeed {
    None,
    /// A creature is near, to which it may be sticking.
    Sticking,
    /// None is registered there. It may stick to one all the same, which must then have `moved` so
    /// many metres, no faster than a charge, to be within `reach` metres of the claim.
    Following {
        moved: f32,
        reach: f32,
    },
}

impl Ability {
    fn charge(&self) -> f32 {
        if self.melee == MeleeSpeed::None { 1.0 } else { CHARGE }
    }

    fn own_top_speed(&self) -> f32 {
        self.limits.top_speed(self.scales.0).max(self.limits.top_speed(self.scales.1))
    }

    /// Its greatest speed on the ground, sticking aside.
    pub(crate) fn ground_speed(&self) -> f32 {
        self.limits.ground_speed(self.scales.1) * self.charge()
    }

    /// The greatest that it takes into the air.
    pub(crate) fn air_speed(&self) -> f32 {
        self.own_top_speed() * self.charge()
    }

    /// Its greatest speed of all. Sticking pulls it along in the air too.
    pub(crate) fn top_speed(&self) -> f32 {
        match self.melee {
            MeleeSpeed::None => self.air_speed(),
            _ => self.own_top_speed() * STICKING,
        }
    }

    /// The arc on which it leaves the height `z`, rising by `height`, if it may still have the speed
    /// `coasting` from a landing.
    pub(crate) fn arc(&self, z: f32, height: f32, coasting: f32) -> Arc {
        self.pulled(Arc::new(z, height, self.air_speed().max(coasting)))
    }

    /// The arcs on which it may leave the ground at the height `z`, where `rise` metres are forgiven
    /// above an arc. Either a slope lifts it by those, or it runs on level for a whole quantum.
    pub(crate) fn falls(&self, z: f32, coasting: f32, rise: f32) -> [Arc; 2] {
        /// Metres by which a body rests above the ground, and a landing leaves it there.
        const CLEARANCE: f32 = 0.1;
        [self.arc(z, 0.0, coasting), self.widest_fall(z - rise + CLEARANCE, coasting)]
    }

    /// A bound on both. Gravity acts only from the next quantum, and until then its running adds to
    /// its coasting.
    pub(crate) fn widest_fall(&self, z: f32, coasting: f32) -> Arc {
        let arc = self.arc(z, 0.0, coasting);
        Arc { fallen: -CLIENT_QUANTUM * (self.ground_speed() + coasting) / arc.speed, ..arc }
    }

    /// The arc of a jump, given its top. A claim above that has been forgiven, and does not raise it.
    pub(crate) fn arc_to(&self, z: f32, apex: f32, coasting: f32) -> Arc {
        self.arc(z.min(apex), (apex - z).max(0.0), coasting)
    }

    /// An arc, if sticking may pull the body along it.
    pub(crate) fn pulled(&self, arc: Arc) -> Arc {
        match self.melee {
            MeleeSpeed::None => arc,
            _ => Arc { speed: arc.speed.max(self.top_speed()), ..arc },
        }
    }
}

impl Stride<'_> {
    pub(crate) fn displacement(&self) -> Vec3 {
        self.from.displacement_to(&self.to)
    }

    /// The horizontal length of the straight line.
    pub(crate) fn distance(&self) -> f32 {
        self.displacement().with_z(0.0).length()
    }

    /// Whether some ramp or stairs could have taken it so high.
    pub(crate) fn could_have_climbed(&self) -> bool {
        let rise = STAIRS * self.distance() + self.ability.limits.highest_jump();
        self.displacement().z <= rise + self.tolerances.support
    }

    /// The arc that it is on, or else the one that it could have begun without a word.
    pub(crate) fn widest_arc(&self) -> Arc {
        self.arc.unwrap_or_else(|| self.ability.widest_fall(self.from.origin.z, self.coasting.0))
    }
}
