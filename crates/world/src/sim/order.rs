//! Telling an object what to do.

use std::ops::RangeInclusive;

use footfall_physics::{MAX_SPEED, ObjectId, Position, State, Vec3};

use super::inbox::Task;
use crate::area::{Area, Stop};
use crate::commit::Shadow;
use crate::{Command, Refusal, check};

/// The speed of a walk that names none, in m/s: an unskilled human's run.
pub const RUN_SPEED: f32 = 4.0;
/// Metres a second, up to the game's limit.
const SPEEDS: RangeInclusive<f32> = 0.1..=MAX_SPEED;
/// Metres. The game's missiles reach about 80.
const DISTANCES: RangeInclusive<f32> = 0.0..=192.0;

/// What the simulation is to do with an object, from the next tick on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Makes it a free body, which falls, flies and comes to rest. A walker goes on once it lands.
    Launch {
        /// A velocity to take first; one that leaves the ground is a jump.
        velocity: Option<Vec3>,
    },
    /// Walks it to a spot, in place of any walk that it is on. Afterwards it is a free body.
    Walk {
        /// The spot.
        to: Position,
        /// Metres a second.
        speed: f32,
    },
    /// Walks it to another object, wherever that goes.
    Follow(Follow),
    /// Ends its walk, if it is on one.
    Stop,
    /// Hands it back to its caller: it no longer moves by itself.
    Release,
    /// Turns an open door solid as soon as nobody is in it. Setting its state cancels this.
    Close,
}

impl Order {
    /// The command that gives it to an object.
    pub fn to(self, id: ObjectId) -> Command {
        Command::Order { id, order: Box::new(self) }
    }
}

/// An order to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follow {
    /// Whom.
    pub target: ObjectId,
    /// Metres a second.
    pub speed: f32,
    /// The gap between the two bodies, in metres, at which it has arrived.
    pub distance: f32,
    /// Whether it sets off again each time that the target moves away.
    pub persist: bool,
}

pub(super) fn check_speed(speed: f32) -> Result<(), Refusal> {
    check::within("speed", speed, SPEEDS)
}

impl Area<'_, '_> {
    pub(crate) fn order(&mut self, id: ObjectId, order: &Order) -> Result<(), Stop> {
        let order = self.checked(id, order)?;
        let resident = self.zones.resident("id", id)?;
        let simulated = match order {
            Order::Launch { .. } | Order::Walk { .. } | Order::Follow(_) => true,
            Order::Stop | Order::Close => resident.attention.simulated,
            Order::Release => false,
        };
        if simulated && resident.obstacle.profile().state.contains(State::STATIC) {
            return Err(Refusal::invalid("id", format!("{id} is static, and never moves")).into());
        }
        let simulation = &self.zones.instance.simulation;
        check::room_for("objects", simulation.notes_waiting(), self.world.shared.limits.objects)?;

        let stays = Shadow::<std::iter::Empty<_>>::Stays;
        self.zones.change(id, stays, &self.world.rules, |resident| {
            (resident.attention.simulated, resident.attention.ordered) = (simulated, true);
            if let Order::Launch { velocity: Some(velocity) } = order {
                resident.body.launch(velocity);
                (resident.body.sliding_normal, resident.sliding_on) = (None, None);
            }
        });
        simulation.note(id, |note| match order {
            Order::Launch { .. } => note.task = note.task.or(Some(Task::GoOn)),
            Order::Walk { to, speed } => note.task = Some(Task::Walk { to, speed }),
            Order::Follow(follow) => note.task = Some(Task::Follow(follow)),
            Order::Stop | Order::Release => note.task = Some(Task::Stop),
            Order::Close => note.closing = Some(true),
        });
        Ok(())
    }

    fn checked(&self, id: ObjectId, order: &Order) -> Result<Order, Refusal> {
        match *order {
            Order::Launch { velocity: Some(velocity) } => {
                check::velocity("velocity", velocity)?;
            }
            Order::Walk { to, speed } => {
                check_speed(speed)?;
                let to = check::position(&to).map_err(|why| why.within("to"))?;
                return Ok(Order::Walk { to, speed });
            }
            Order::Follow(Follow { target, speed, distance, .. }) => {
                check_speed(speed)?;
                check::within("distance", distance, DISTANCES)?;
                if target == id {
                    return Err(Refusal::invalid("target", "an object cannot follow itself"));
                }
                let unknown = Refusal::UnknownObject { field: "target", id: target };
                self.zones.instance.home_of(target).ok_or(unknown)?;
            }
            _ => {}
        }
        Ok(*order)
    }
}
