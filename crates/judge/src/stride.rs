//! The stretch of play between two reports, and the facts about it that several checks need.

use footfall_physics::{Body, Contact, Position, Unresolved, Vec3};

use crate::flight::Flight;
use crate::player::Track;
use crate::probe::{Build, Probe};
use crate::slopes::{self, Slope};
use crate::support::Support;
use crate::{Report, Tolerances};

/// A client on the ground reports at least this often while it moves, in seconds.
pub(crate) const REPORT_INTERVAL: f32 = 1.0;

/// From the last position to the claimed one.
pub(crate) struct Stride<'a> {
    pub(crate) track: &'a Track,
    pub(crate) report: &'a Report,
    pub(crate) tolerances: &'a Tolerances,
    /// The claim, upright, in the cell that holds it.
    pub(crate) to: Position,
    /// When the report arrived.
    pub(crate) time: f64,
    /// The greatest horizontal speed of the player's own making.
    pub(crate) speed: f32,
    pub(crate) jump_height: f32,
    /// The flight that it is in, or else the one that it could have begun without a word.
    pub(crate) flight: Flight,
}

impl Stride<'_> {
    pub(crate) fn from(&self) -> &Position {
        &self.track.at
    }

    pub(crate) fn displacement(&self) -> Vec3 {
        self.from().displacement_to(&self.to)
    }

    /// The horizontal length of the straight line.
    pub(crate) fn distance(&self) -> f32 {
        self.displacement().with_z(0.0).length()
    }

    pub(crate) fn in_flight(&self) -> bool {
        self.track.flight.is_some()
    }

    /// The slopes that the flight may have met.
    pub(crate) fn slopes(&self, probe: &Probe) -> Result<Vec<Slope>, Unresolved> {
        let mut found = slopes::between(probe, self.from(), &self.to)?;
        if self.flight.from != *self.from() {
            found.extend(slopes::between(probe, &self.flight.from, &self.to)?);
        }
        Ok(found)
    }

    /// Walks the straight line with the player's own body. Most honest strides are proved by this.
    pub(crate) fn walk(&self, probe: &mut Probe) -> Result<Option<Contact>, Unresolved> {
        /// A slope or a graze costs a move some of its length, so it is aimed again.
        const AIMS: usize = 4;
        if self.track.ground.is_none() || self.in_flight() {
            return Ok(None);
        }
        // Too little to carry the core, which is tested where it stands, through anything.
        let near = probe.shapes.radius / 4.0;
        let mut body = Body { contact: self.track.ground, ..Body::at(*self.from()) };
        let mut left = self.displacement();
        for _ in 0..AIMS {
            if left.with_z(0.0).length() <= near {
                break;
            }
            body = probe.push(Build::Own, &body, left.with_z(0.0))?.body;
            left = body.position.displacement_to(&self.to);
        }
        // Standing still proves nothing about the ground, or a climb could be made of small steps.
        let moved = body.position != *self.from() || left == Vec3::ZERO;
        let arrived = left.with_z(0.0).length() <= near && left.z.abs() <= 2.0 * near;
        Ok(body.contact.filter(|ground| ground.walkable && arrived && moved))
    }
}

/// What the stride has been found to rest on.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    /// Whether the straight line can be walked.
    pub(crate) walked: bool,
    pub(crate) support: Support,
}

impl Footing {
    /// The line is walked only if its end `is_near`, so that a warp costs nothing.
    pub(crate) fn of(
        stride: &Stride,
        is_near: bool,
        probe: &mut Probe,
    ) -> Result<Self, Unresolved> {
        Ok(match if is_near { stride.walk(probe)? } else { None } {
            Some(ground) => Self { walked: true, support: Support::Ground(ground) },
            None => Self { walked: false, support: Support::at(probe, &stride.to)? },
        })
    }
}
