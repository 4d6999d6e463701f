//! What a body carries from one move to the next.

use crate::Vec3;
use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::ids::CellId;
use crate::math::Plane;
use crate::position::Position;

/// The least z of a walkable plane's normal: a slope of 48.4°.
pub const WALKABLE_Z: f32 = 0.664_174_14;

/// A position, and what the body remembers of how it got there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Where it is.
    pub position: Position,
    /// The surface that supports it, if any.
    pub contact: Option<Contact>,
    /// The horizontal part of the normal of the obstacle that it is sliding along. It can be zero.
    pub sliding_normal: Option<Vec3>,
    /// How many falls in a row have got nowhere.
    pub stationary: Stationary,
    /// Metres a second, in the landblock's axes.
    pub velocity: Vec3,
    /// Spin, in radians a second.
    pub omega: Vec3,
    /// Whether a collision with the environment has been reported and has not yet ended.
    pub touching_environment: bool,
}

impl Body {
    /// A body at rest that touches nothing. Place it to stand it on the ground.
    pub fn at(position: Position) -> Self {
        Self {
            position,
            contact: None,
            sliding_normal: None,
            stationary: Stationary::empty(),
            velocity: Vec3::ZERO,
            omega: Vec3::ZERO,
            touching_environment: false,
        }
    }

    /// Whether it stands on ground flat enough to walk on.
    #[inline]
    pub fn on_walkable(&self) -> bool {
        self.contact.is_some_and(|contact| contact.walkable)
    }

    /// How it stands.
    pub fn footing(&self) -> Footing {
        match self.contact {
            Some(contact) if contact.walkable => Footing::Walkable,
            Some(_) => Footing::Steep,
            None => Footing::Airborne,
        }
    }

    /// Gives it a velocity. One that leaves the contact plane makes this a jump: the body stops
    /// being on walkable ground, so that gravity acts and friction does not.
    pub fn launch(&mut self, velocity: Vec3) {
        /// The speed away from the ground, in m/s, below which friction cancels it instead.
        const TAKE_OFF_SPEED: f32 = 0.25;
        self.velocity = velocity;
        if let Some(contact) = &mut self.contact {
            contact.walkable &= velocity.dot(contact.plane.normal) < TAKE_OFF_SPEED;
        }
    }
}

/// A supporting surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// In the coordinates of `cell`'s landblock.
    pub plane: Plane,
    /// The cell in which it was found. Stepping onto a cylinder leaves it as it was, even `None`.
    pub cell: Option<CellId>,
    /// Whether the body can stand on it. Cleared by a jump.
    pub walkable: bool,
    /// Whether it is marked as water, as the tops of spheres and cylinders also are.
    pub water: bool,
}

/// How a body stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// On ground flat enough to walk on.
    Walkable,
    /// In contact with ground too steep to stand on, or just taking off.
    Steep,
    /// Touching nothing below.
    Airborne,
}

bitflags! {
    /// The count of falls in a row that got nowhere, as the game's three bits. The highest counts.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stationary: u8 {
        /// One.
        const FALL = 1;
        /// Two: the velocity is zeroed.
        const STOP = 2;
        /// Three: the body is given a floor.
        const STUCK = 4;
    }
}

impl Stationary {
    #[inline]
    pub(crate) fn count(self) -> u8 {
        (u8::BITS - self.bits().leading_zeros()) as u8
    }
}
