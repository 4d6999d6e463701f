//! A command's answer as the `result` of a line. Results are compared as JSON, and never read back.

use std::fmt::Display;

use footfall_engine::host::{
    Cause, Check, Command, Ending, Event, Happening, Judgement, Measure, Object, Reply, Unit,
    Verdict,
};
use footfall_physics::{
    CellId, Ground, ModelId, ObjectId, Outcome, Position, Resolution, State, Static, StaticSource,
    Surface, Vec3, Water,
};

use crate::form::{converted, default_value, is_default, is_zero};
use crate::text::merged;
use crate::{Json, record, write};

default_value!(one: f32 = 1.0);
default_value!(dry: Water = Water::None);

record!(written struct Status { outcome: Outcome });
record!(written struct Refused { outcome: &'static str, reason: String });
record!(written struct Named { outcome: &'static str });
record!(written struct Found { object: Object });
record!(written struct Cells { cells: Option<Vec<CellId>> });
record!(written struct Statics { statics: Vec<Static> });
record!(written struct Sight { visible: Option<bool>, hit: Option<Surface> });
record!(written struct Ticked { awake: u32, events: Vec<Event>, missed_events: Option<u64> });

const OK: &Status = &Status { outcome: Outcome::Ok };

/// The result of a command that was refused.
pub fn refusal_json(reason: impl Display) -> String {
    write(&Refused { outcome: "refused", reason: reason.to_string() })
}

/// The result of a command that was carried out.
pub fn result_json(command: &Command, reply: &Reply) -> String {
    match reply {
        Reply::Done => write(OK),
        Reply::Resolution(resolution) => resolution_json(command, resolution),
        Reply::Registered(found) => {
            let (object, cells) = (found.object.clone(), Some(found.cells.clone()));
            merged!(OK, &Found { object }, &found.body, &Cells { cells })
        }
        Reply::Sight(sight) => {
            merged!(OK, &Sight { visible: Some(sight.visible), hit: sight.blocked_by })
        }
        Reply::Judgement(judgement) => write(judgement),
        Reply::Policy(policy) => merged!(OK, policy),
        Reply::Ticked(ticked) => {
            merged!(
                OK,
                &Ticked {
                    awake: ticked.awake,
                    events: ticked.events.clone(),
                    missed_events: Some(ticked.missed_events).filter(|&n| n > 0)
                }
            )
        }
        Reply::Trip(trip) => {
            let outcome = trip.ending.name();
            merged!(&Named { outcome }, &ended(trip.ending, trip.seconds), &trip.body)
        }
        Reply::Cells(cells) => merged!(OK, &Cells { cells: Some(cells.clone()) }),
        Reply::Ground(None) => write(&Status { outcome: Outcome::NotFound }),
        Reply::Ground(Some(ground)) => merged!(OK, ground),
        Reply::Statics(statics) => merged!(OK, &Statics { statics: statics.clone() }),
    }
}

record!(written struct Collisions {
    collision_normal: Option<Vec3>,
    hit_environment: bool,
    collided: Vec<ObjectId>,
    #[serde(skip_serializing_if = "is_default")]
    state_cleared: State,
    hit: Option<Surface>,
});

fn resolution_json(command: &Command, resolution: &Resolution) -> String {
    let Resolution {
        outcome, collision_normal, hit_environment, state_cleared, hit, ref body, ..
    } = *resolution;
    let (status, collided) = (&Status { outcome }, resolution.collided.to_vec());
    let collisions =
        &Collisions { collision_normal, hit_environment, collided, state_cleared, hit };
    match command {
        // A step changes the velocity whatever its outcome. Anything else that fails changes nothing.
        Command::Drive(_) | Command::Step { .. } | Command::QueryStep(_) => {
            merged!(status, body, collisions)
        }
        _ if outcome != Outcome::Ok => write(status),
        Command::Place { .. } | Command::QueryPlace(_) => merged!(status, body),
        Command::QuerySweep(_) | Command::QueryCamera(_) => {
            merged!(status, &body.position, collisions)
        }
        _ => merged!(status, body, collisions),
    }
}

record!(written struct SurfaceFields {
    kind: &'static str,
    cell: Option<CellId>,
    setup: Option<ModelId>,
    id: Option<ObjectId>,
});
converted!(Surface as SurfaceFields, |surface| {
    let (kind, cell, setup, id) = match *surface {
        Surface::Terrain(cell) => ("terrain", Some(cell), None, None),
        Surface::Room(cell) => ("room", Some(cell), None, None),
        Surface::Building { cell, model } => ("building", Some(cell), Some(model), None),
        Surface::Scenery { cell, model } => ("scenery", Some(cell), Some(model), None),
        Surface::Object(id) => ("object", None, None, Some(id)),
        Surface::Barrier { cell, house } => ("barrier", Some(cell), None, Some(house)),
        Surface::Edge => ("edge", None, None, None),
    };
    SurfaceFields { kind, cell, setup, id }
});

record!(written Ground {
    cell: CellId,
    height: f32,
    normal: Vec3,
    #[serde(skip_serializing_if = "dry::is")]
    water: Water,
    #[serde(skip_serializing_if = "is_zero")]
    water_depth: f32,
});
record!(written Static {
    source: StaticSource,
    #[serde(rename = "setup")]
    model: ModelId,
    #[serde(flatten)]
    position: Position,
    #[serde(skip_serializing_if = "one::is")]
    scale: f32,
});
record!(written Measure { value: f32, allowed: f32, unit: Unit });
record!(written Judgement {
    verdict: Verdict,
    check: Option<Check>,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
    blocked_by: Option<Surface>,
    measure: Option<Measure>,
    resolved: Position,
    put_back: Option<Position>,
    correction: Option<Position>,
    discard: bool,
    exempt: bool,
    work: u32,
});

record!(written
    /// What any kind of event adds.
    #[derive(Default)]
    struct Details {
        reason: Option<&'static str>,
        hit: Option<Surface>,
        seconds: Option<f32>,
        velocity: Option<Vec3>,
        from: Option<Position>,
    }
);
record!(written struct EventFields {
    event: &'static str,
    id: ObjectId,
    #[serde(flatten)]
    position: Position,
    #[serde(flatten)]
    details: Details,
});
converted!(Event as EventFields, |&Event { id, position, what }| {
    let hitting = |surface| Details { hit: Some(surface), ..Details::default() };
    let details = match what {
        Happening::Collided { with, velocity } => {
            Details { velocity: Some(velocity), ..hitting(with) }
        }
        Happening::Ended { ending, seconds } => ended(ending, seconds),
        Happening::Freed { solid, from } => Details { from: Some(from), ..hitting(solid) },
        Happening::Trapped { solid } => hitting(solid),
        Happening::Rested | Happening::Closed | Happening::Halted => Details::default(),
    };
    EventFields { event: what.name(), id, position, details }
});

fn ended(ending: Ending, seconds: f64) -> Details {
    let (reason, hit) = (ending.cause().map(Cause::name), ending.cause().and_then(Cause::obstacle));
    // Ticks are f32, so the further digits of their sum are noise.
    Details { reason, hit, seconds: Some(seconds as f32), ..Details::default() }
}
