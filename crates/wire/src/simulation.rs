//! Orders, ticks, trips, events and a watcher's news.

use footfall_engine::host::{
    Cause, Command, Ending, Event, Follow, Happening, News, Order, RUN_SPEED, Refusal,
    TICK_SECONDS, Ticked, Trip,
};
use footfall_physics::{LandblockId, ObjectId, Surface};

use crate::geometry::{destination, landblock, vector};
use crate::pb::order::What;
use crate::{ToDomain, ToProto, each, missing, optional, pb, required};

/// A number whose absence, which the wire gives as 0, means `default`.
pub(crate) fn or(value: f32, default: f32) -> f32 {
    if value == 0.0 { default } else { value }
}

pub(crate) fn order_to_proto(id: ObjectId, order: &Order) -> pb::Order {
    let what = match *order {
        Order::Launch { velocity } => {
            What::Launch(pb::Launch { velocity: velocity.as_ref().map(ToProto::to_proto) })
        }
        Order::Walk { to, speed } => What::Walk(pb::Walk { to: Some(to.to_proto()), speed }),
        Order::Follow(Follow { target, speed, distance, persist, search_moves }) => {
            What::Follow(pb::Follow { target: target.0, speed, distance, persist, search_moves })
        }
        Order::Stop => What::Stop(pb::Stop {}),
        Order::Release => What::Release(pb::Release {}),
        Order::Close => What::Close(pb::Close {}),
    };
    pb::Order { id: id.0, what: Some(what) }
}

impl ToDomain for pb::Order {
    type Domain = Command;

    fn to_domain(&self) -> Result<Command, Refusal> {
        let order = match &self.what {
            Some(What::Launch(launch)) => Order::Launch { velocity: launch.velocity.map(vector) },
            Some(What::Walk(walk)) => {
                Order::Walk { to: destination(&walk.to)?, speed: or(walk.speed, RUN_SPEED) }
            }
            &Some(What::Follow(pb::Follow { target, speed, distance, persist, search_moves })) => {
                let (target, speed) = (ObjectId(target), or(speed, RUN_SPEED));
                Order::Follow(Follow { target, speed, distance, persist, search_moves })
            }
            Some(What::Stop(_)) => Order::Stop,
            Some(What::Release(_)) => Order::Release,
            Some(What::Close(_)) => Order::Close,
            _ => return Err(missing("what")),
        };
        Ok(order.to(ObjectId(self.id)))
    }
}

impl ToDomain for pb::Tick {
    type Domain = Command;

    fn to_domain(&self) -> Result<Command, Refusal> {
        Ok(Command::Tick { dt: or(self.dt, TICK_SECONDS), count: self.count.max(1) })
    }
}

impl ToProto for Ticked {
    type Proto = pb::Ticked;

    fn to_proto(&self) -> pb::Ticked {
        let &Self { ref events, awake, walking, planning, planning_moves, missed_events } = self;
        let events = events.iter().map(ToProto::to_proto).collect();
        pb::Ticked { events, awake, walking, planning, planning_moves, missed_events }
    }
}

impl ToDomain for pb::Ticked {
    type Domain = Ticked;

    fn to_domain(&self) -> Result<Ticked, Refusal> {
        let &Self { ref events, awake, walking, planning, planning_moves, missed_events } = self;
        Ok(Ticked {
            events: each("events", events)?,
            awake,
            walking,
            planning,
            planning_moves,
            missed_events,
        })
    }
}

impl ToProto for Trip {
    type Proto = pb::Trip;

    fn to_proto(&self) -> pb::Trip {
        pb::Trip {
            ending: Some(ending_to_proto(self.ending, self.seconds)),
            body: Some(self.body.to_proto()),
            path: self.path.iter().map(ToProto::to_proto).collect(),
        }
    }
}

impl ToDomain for pb::Trip {
    type Domain = Trip;

    fn to_domain(&self) -> Result<Trip, Refusal> {
        let (ending, seconds) = required("ending", &self.ending)?;
        let (body, path) = (required("body", &self.body)?, each("path", &self.path)?);
        Ok(Trip { ending, body, seconds, path })
    }
}

fn ending_to_proto(ending: Ending, seconds: f64) -> pb::Ending {
    let outcome = match ending {
        Ending::Arrived => pb::WalkOutcome::Arrived,
        Ending::Unreachable(_) => pb::WalkOutcome::Unreachable,
        Ending::Blocked(_) => pb::WalkOutcome::Blocked,
    };
    let cause = ending.cause().map_or(pb::Cause::Unspecified, |cause| match cause {
        Cause::NoRoute => pb::Cause::NoRoute,
        Cause::ClosedDoor(_) => pb::Cause::ClosedDoor,
        Cause::NoRoomAtGoal => pb::Cause::NoRoomAtGoal,
        Cause::TooFar => pb::Cause::TooFar,
        Cause::TargetGone => pb::Cause::TargetGone,
        Cause::Obstructed(_) => pb::Cause::Obstructed,
        Cause::NoFooting => pb::Cause::NoFooting,
        Cause::PlannerBusy => pb::Cause::PlannerBusy,
        Cause::Hole => pb::Cause::Hole,
        Cause::Outrun => pb::Cause::Outrun,
    });
    let obstacle = ending.cause().and_then(Cause::obstacle).map(|surface| surface.to_proto());
    pb::Ending { outcome: outcome.into(), cause: cause.into(), obstacle, seconds }
}

impl ToDomain for pb::Ending {
    type Domain = (Ending, f64);

    fn to_domain(&self) -> Result<(Ending, f64), Refusal> {
        let unknown = |field| Refusal::invalid(field, "is not a known value");
        let cause = || match (self.cause(), optional("obstacle", &self.obstacle)?) {
            (pb::Cause::NoRoute, _) => Ok(Cause::NoRoute),
            (pb::Cause::ClosedDoor, Some(Surface::Object(door))) => Ok(Cause::ClosedDoor(door)),
            (pb::Cause::NoRoomAtGoal, _) => Ok(Cause::NoRoomAtGoal),
            (pb::Cause::TooFar, _) => Ok(Cause::TooFar),
            (pb::Cause::TargetGone, _) => Ok(Cause::TargetGone),
            (pb::Cause::Obstructed, by) => Ok(Cause::Obstructed(by)),
            (pb::Cause::NoFooting, _) => Ok(Cause::NoFooting),
            (pb::Cause::PlannerBusy, _) => Ok(Cause::PlannerBusy),
            (pb::Cause::Hole, _) => Ok(Cause::Hole),
            (pb::Cause::Outrun, _) => Ok(Cause::Outrun),
            _ => Err(unknown("cause")),
        };
        let ending = match self.outcome() {
            pb::WalkOutcome::Arrived => Ending::Arrived,
            pb::WalkOutcome::Unreachable => Ending::Unreachable(cause()?),
            pb::WalkOutcome::Blocked => Ending::Blocked(cause()?),
            _ => return Err(unknown("outcome")),
        };
        Ok((ending, self.seconds))
    }
}

impl ToProto for Event {
    type Proto = pb::Event;

    fn to_proto(&self) -> pb::Event {
        use pb::EventKind as Kind;
        let position = Some(self.position.to_proto());
        let of = |kind: Kind, surface: Option<Surface>| pb::Event {
            id: self.id.0,
            position,
            kind: kind.into(),
            surface: surface.map(|surface| surface.to_proto()),
            ..pb::Event::default()
        };
        match self.what {
            Happening::Collided { with, velocity } => {
                pb::Event { velocity: Some(velocity.to_proto()), ..of(Kind::Collided, Some(with)) }
            }
            Happening::Ended { ending, seconds } => {
                let ending = Some(ending_to_proto(ending, seconds));
                pb::Event { ending, ..of(Kind::WalkEnded, None) }
            }
            Happening::Rested => of(Kind::Rested, None),
            Happening::Freed { solid, from } => {
                pb::Event { from: Some(from.to_proto()), ..of(Kind::Freed, Some(solid)) }
            }
            Happening::Trapped { solid } => of(Kind::Trapped, Some(solid)),
            Happening::Closed => of(Kind::Closed, None),
            Happening::Halted => of(Kind::Halted, None),
        }
    }
}

impl ToDomain for pb::Event {
    type Domain = Event;

    fn to_domain(&self) -> Result<Event, Refusal> {
        use pb::EventKind as Kind;
        let surface = || required("surface", &self.surface);
        let what = match self.kind() {
            Kind::Collided => Happening::Collided {
                with: surface()?,
                velocity: required("velocity", &self.velocity)?,
            },
            Kind::WalkEnded => {
                let (ending, seconds) = required("ending", &self.ending)?;
                Happening::Ended { ending, seconds }
            }
            Kind::Rested => Happening::Rested,
            Kind::Freed => {
                Happening::Freed { solid: surface()?, from: required("from", &self.from)? }
            }
            Kind::Trapped => Happening::Trapped { solid: surface()? },
            Kind::Closed => Happening::Closed,
            Kind::Halted => Happening::Halted,
            _ => return Err(Refusal::invalid("kind", "is not a known value")),
        };
        Ok(Event { id: ObjectId(self.id), position: required("position", &self.position)?, what })
    }
}

/// The landblocks that it asks for.
impl ToDomain for pb::WatchRequest {
    type Domain = Vec<LandblockId>;

    fn to_domain(&self) -> Result<Vec<LandblockId>, Refusal> {
        self.landblocks.iter().map(|&raw| landblock(raw)).collect()
    }
}

impl ToProto for News {
    type Proto = pb::WatchResponse;

    fn to_proto(&self) -> pb::WatchResponse {
        let objects = self.objects.iter().map(|seen| pb::Resident {
            object: Some(seen.object.to_proto()),
            at: Some(seen.body.to_proto()),
        });
        let moved = self.moved.iter();
        let moved = moved.map(|(id, body, waypoint)| pb::Moved {
            id: id.0,
            body: Some(body.to_proto()),
            waypoint: waypoint.as_ref().map(ToProto::to_proto),
        });
        pb::WatchResponse {
            objects: objects.collect(),
            moved: moved.collect(),
            gone: self.gone.iter().map(|id| id.0).collect(),
            events: self.events.iter().map(ToProto::to_proto).collect(),
            missed_events: self.missed,
            continued: self.continued,
            ..pb::WatchResponse::default()
        }
    }
}
