//! Each command's `op` and fields.

use footfall_engine::host::{
    Command, Identity, Object, PlayerReport, QueryCamera, QueryCells, QueryGround, QueryMove,
    QueryPlace, QuerySight, QueryStatics, QueryStep, QuerySweep, QueryWalk, RUN_SPEED, Skills,
    Spawn, TICK_SECONDS, Update,
};
use footfall_physics::{Body, LandblockId, ObjectId, Position, State, SweepMode, Vec3};
use serde::{Deserializer, Serializer};
use serde_with::{DeserializeAs, SerializeAs};

use crate::form::{default_value, is_default};
use crate::text::merged;
use crate::values::Destination;
use crate::{Fault, Json, brief, read, record};

default_value!(run_speed: f32 = RUN_SPEED);
default_value!(tick_seconds: f32 = TICK_SECONDS);
default_value!(once: u32 = 1);

/// For a `Position` that is read as a [`Destination`].
mod destination {
    use super::*;

    pub(super) fn serialize<S: Serializer>(at: &Position, to: S) -> Result<S::Ok, S::Error> {
        Json::serialize_as(at, to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Position, D::Error> {
        Json::deserialize_as(from).map(|Destination(at)| at)
    }
}

record!(written struct Op { op: &'static str });
record!(
    struct Id {
        id: ObjectId,
    }
);
record!(
    struct Landblock {
        landblock: LandblockId,
    }
);
record!(
    struct Replace {
        replace: bool,
    }
);
record!(
    struct Mover {
        object: Object,
    }
);
record!(
    struct NewBody {
        object: Option<Box<Object>>,
    }
);
record!(
    struct SetState {
        id: ObjectId,
        #[serde(default)]
        state: State,
    }
);
record!(
    struct Objects {
        landblock: LandblockId,
        objects: Vec<Spawn>,
        replace: bool,
    }
);
record!(
    struct Move {
        id: ObjectId,
        to: Destination,
        velocity: Option<Vec3>,
    }
);
record!(
    struct Step {
        id: ObjectId,
        dt: f32,
        velocity: Option<Vec3>,
    }
);
record!(
    struct BySkills {
        skills: Option<Skills>,
        run_speed: Option<f32>,
        jump_height: Option<f32>,
    }
);
record!(
    struct Mirror {
        finished: bool,
        loaded_only: bool,
    }
);
record!(
    struct Tick {
        #[serde(default = "tick_seconds::value", skip_serializing_if = "tick_seconds::is")]
        dt: f32,
        #[serde(default = "once::value", skip_serializing_if = "once::is")]
        count: u32,
    }
);

record!(QueryMove {
    object: Object,
    from: Body,
    #[serde_with(skip_apply)]
    #[serde(with = "destination")]
    to: Position,
});
record!(QueryStep { object: Object, from: Body, dt: f32 });
record!(QuerySweep {
    from: Position,
    #[serde_with(skip_apply)]
    #[serde(with = "destination")]
    to: Position,
    radius: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    mode: SweepMode,
});
record!(QueryCamera {
    from: Position,
    #[serde_with(skip_apply)]
    #[serde(with = "destination")]
    to: Position,
    viewer: Option<ObjectId>,
});
record!(QuerySight { looker: ObjectId, target: ObjectId });
record!(QueryCells { object: Object, at: Position });
record!(QueryGround { landblock: LandblockId, point: [f32; 2] });
record!(QueryStatics { landblock: LandblockId });
record!(QueryWalk {
    object: Object,
    from: Body,
    #[serde_with(skip_apply)]
    #[serde(with = "destination")]
    to: Position,
    #[serde(default = "run_speed::value", skip_serializing_if = "run_speed::is")]
    speed: f32,
});

/// The command that an object with this `op`, in lower case, gives.
pub fn read_command(op: &str, line: &str) -> Result<Command, Fault> {
    let id = || read(line).map(|Id { id }| id);
    Ok(match op {
        "spawn" => Command::Spawn { spawn: read(line)?, replace: read::<Replace>(line)?.replace },
        "set_state" => {
            let SetState { id, state } = read(line)?;
            Update { id, state: Some(state), ..Update::default() }.into()
        }
        "update" => Command::Update(read(line)?),
        "despawn" => Command::Remove(id()?),
        "get" => Command::Get(id()?),
        "load_landblock" => {
            let Objects { landblock, objects, replace } = read(line)?;
            Command::LoadLandblock { landblock, objects, replace }
        }
        "unload_landblock" => Command::UnloadLandblock(read::<Landblock>(line)?.landblock),
        "drive" => Command::Drive(read(line)?),
        "move_object" => {
            read(line).map(|Move { id, to, velocity }| Command::Move { id, to: to.0, velocity })?
        }
        "place_object" => Command::Place { id: id()?, placement: read(line)? },
        "step_object" => {
            read(line).map(|Step { id, dt, velocity }| Command::Step { id, dt, velocity })?
        }
        "order" => Command::Order { id: id()?, order: read(line)? },
        "tick" => read(line).map(|Tick { dt, count }| Command::Tick { dt, count })?,
        "restore" => Command::Restore(read(line)?),
        "report" => PlayerReport { id: id()?, report: read(line)?, explain: false }.into(),
        "teleport" => Command::Teleport {
            id: id()?,
            teleport: read(line)?,
            object: read::<NewBody>(line)?.object,
            identity: Some(read(line)?).filter(|it| *it != Identity::default()).map(Box::new),
        },
        "limits" => match read(line)? {
            BySkills { skills: None, .. } => Command::SetLimits { id: id()?, limits: read(line)? },
            BySkills { skills: Some(skills), run_speed: None, jump_height: None } => {
                Command::SetSkills { id: id()?, skills }
            }
            _ => return Err(Fault::new("skills", "cannot go with run_speed or jump_height")),
        },
        "set_mirror" => {
            let Mirror { finished, loaded_only } = read(line)?;
            Command::SetMirror { finished, loaded_only }
        }
        "set_policy" => Command::SetPolicy(read(line)?),
        "get_policy" => Command::GetPolicy,
        "move" => Command::QueryMove(read(line)?),
        "step" => Command::QueryStep(read(line)?),
        "place" => {
            QueryPlace { object: read::<Mover>(line)?.object, placement: read(line)? }.into()
        }
        "sweep" => Command::QuerySweep(read(line)?),
        "camera" => Command::QueryCamera(read(line)?),
        "line_of_sight" => Command::QuerySight(read(line)?),
        "cells" => Command::QueryCells(read(line)?),
        "ground" => Command::QueryGround(read(line)?),
        "statics" => Command::QueryStatics(read(line)?),
        "walk" => Command::QueryWalk(read(line)?),
        _ => return Err(Fault::new("op", format!("unknown op {:?}", brief(op, 40)))),
    })
}

/// An object with a command's `op` and fields, and then the fields of `more`.
pub fn command_json<T>(command: &Command, more: &T) -> String
where
    Json: SerializeAs<T>,
{
    macro_rules! op {
        ($op:literal $(, $fields:expr)*) => {
            merged!(&Op { op: $op } $(, $fields)*, more)
        };
    }
    match command {
        &Command::Spawn { ref spawn, replace } => op!("spawn", spawn, &Replace { replace }),
        Command::Update(update) if sets_only_state(update) => op!("set_state", update),
        Command::Update(update) => op!("update", update),
        &Command::Remove(id) => op!("despawn", &Id { id }),
        &Command::Get(id) => op!("get", &Id { id }),
        &Command::LoadLandblock { landblock, ref objects, replace } => {
            op!("load_landblock", &Objects { landblock, objects: objects.clone(), replace })
        }
        &Command::UnloadLandblock(landblock) => {
            op!("unload_landblock", &Landblock { landblock })
        }
        Command::Drive(drive) => op!("drive", drive),
        &Command::Move { id, to, velocity } => {
            op!("move_object", &Move { id, to: Destination(to), velocity })
        }
        &Command::Place { id, ref placement } => op!("place_object", &Id { id }, placement),
        &Command::Step { id, dt, velocity } => op!("step_object", &Step { id, dt, velocity }),
        &Command::Order { id, ref order } => op!("order", &Id { id }, order),
        &Command::Tick { dt, count } => op!("tick", &Tick { dt, count }),
        Command::Restore(restore) => op!("restore", restore),
        Command::Report(asked) => op!("report", &Id { id: asked.id }, &asked.report),
        &Command::Teleport { id, ref teleport, ref object, ref identity } => {
            let identity = identity.as_deref().cloned().unwrap_or_default();
            op!("teleport", &Id { id }, teleport, &NewBody { object: object.clone() }, &identity)
        }
        &Command::SetLimits { id, ref limits } => op!("limits", &Id { id }, limits),
        &Command::SetSkills { id, skills } => {
            let skills = BySkills { skills: Some(skills), run_speed: None, jump_height: None };
            op!("limits", &Id { id }, &skills)
        }
        &Command::SetMirror { finished, loaded_only } => {
            op!("set_mirror", &Mirror { finished, loaded_only })
        }
        Command::SetPolicy(policy) => op!("set_policy", policy),
        Command::GetPolicy => op!("get_policy"),
        Command::QueryMove(query) => op!("move", query),
        Command::QueryStep(query) => op!("step", query),
        Command::QueryPlace(query) => {
            op!("place", &Mover { object: query.object.clone() }, &query.placement)
        }
        Command::QuerySweep(query) => op!("sweep", query),
        Command::QueryCamera(query) => op!("camera", query),
        Command::QuerySight(query) => op!("line_of_sight", query),
        Command::QueryCells(query) => op!("cells", query),
        Command::QueryGround(query) => op!("ground", query),
        Command::QueryStatics(query) => op!("statics", query),
        Command::QueryWalk(query) => op!("walk", query),
    }
}

fn sets_only_state(update: &Update) -> bool {
    update.state.is_some()
        && *update == Update { id: update.id, state: update.state, ..Update::default() }
}
