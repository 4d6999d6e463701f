//! Asheron's Call movement physics in your own process, with no server and no round trip.
//!
//! An [`Engine`] is one world, on the game's DAT files or on a small built-in island. It has a method
//! for each of the service's commands, and gives the same answers. It needs no async runtime.
//!
//! ```
//! use footfall_engine::*;
//!
//! let mut engine = Engine::built_in(RuleSet::Retail);
//! let id = ObjectId(0x5000_0001);
//! let start = "0x80800027 [111 152 20.005]".parse::<Loc>()?.position;
//! let object = Object::new(Profile::new(id, Kind::Player, State::WALKER), HUMAN);
//! engine.spawn(Spawn { object, at: Body::at(start) })?;
//! engine.place(id, Placement::near(start))?;
//!
//! // The town wall is 3 m to the north.
//! let moved = engine.move_to(id, start.offset(Vec3::new(0.0, 8.0, 0.0)), None)?;
//! assert!(matches!(moved.hit, Some(Surface::Scenery { .. })));
//! assert!(moved.body.position.origin.y < 155.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Lengths are in metres: x is east, y north and z up. A [`Position`] is a cell and a point in that
//! cell's landblock, as the game's `/loc` prints them.
//!
//! What this page lists keeps its name and meaning from release to release. A release may add a field
//! or a variant, so use constructors where there are any, and give each `match` a `_` arm.

mod command;
mod copies;
mod data;
mod driving;
mod engine;
#[doc(hidden)]
pub mod host;
mod judging;
mod limits;
mod nearby;
mod objects;
mod pacer;
mod queries;
mod recording;
mod session;
mod sight;
mod simulation;
mod state;
mod survey;
mod transactor;
mod universe;
mod watch;
mod world;

pub use footfall_dat::{OpenError, Refusal as DatRefusal};
pub use footfall_judge::{
    Check, Judgement, Keys, Limits as PlayerLimits, Measure, Policy, Report, ReportKind, Skills,
    Teleport, Unit, Verdict,
};
pub use footfall_physics::records::Hole;
pub use footfall_physics::{
    Body, CellId, Collided, Contact, Footing, Frame, Ground, Kind, LandblockId, Loc, ModelId,
    NotALoc, ObjectId, Outcome, Pk, Placement, Plane, Position, Profile, Resolution, Rotation,
    RuleSet, Scatter, State, Static, StaticSource, Stationary, Surface, SweepMode, Vec3, Water,
};
pub use footfall_walker::{Cause, Ending};
pub use footfall_world::{HouseAccess, Object, Refusal, Registered, Spawn, Update};

pub use crate::command::{
    Drive, Event, Follow, Happening, Order, QueryCamera, QueryCells, QueryGround, QueryMove,
    QueryPlace, QuerySight, QueryStatics, QueryStep, QuerySweep, QueryWalk, Sight, TICK_SECONDS,
    Ticked, Trip,
};
pub use crate::engine::Engine;
pub use crate::judging::HUMAN;
