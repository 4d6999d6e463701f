//! Commands.

use footfall_engine::host::{Command, InstanceId, PlayerLimits, Refusal, Request, Skills, Spawn};
use footfall_physics::ObjectId;

use crate::geometry::{destination, landblock, vector};
use crate::pb::command::Action;
use crate::players::teleport_to_proto;
use crate::{ToDomain, ToProto, each, pb, required};

/// The request that a command makes. It happens `now` unless it gives its own time.
#[inline]
pub fn request(command: &pb::Command, now: f64) -> Result<Request, Refusal> {
    Ok(Request {
        instance: InstanceId(command.instance),
        time: command.time.unwrap_or(now),
        command: command.action.as_ref().ok_or_else(unknown_action)?.to_domain()?,
    })
}

/// A command from a later release decodes as no command at all.
#[cold]
fn unknown_action() -> Refusal {
    Refusal::invalid("action", "is missing, or is newer than this release of footfall")
}

/// The command has id 0, and carries the request's time.
impl ToProto for Request {
    type Proto = pb::Command;

    #[inline]
    fn to_proto(&self) -> pb::Command {
        let action = Some(self.command.to_proto());
        pb::Command { id: 0, instance: self.instance.0, time: Some(self.time), action }
    }
}

/// A `match` between [`Command`] and [`Action`], with the given arms and one for each command listed
/// here. Those hold one value that converts by itself, and one entry serves both directions.
macro_rules! match_commands {
    ($($arguments:tt)*) => {
        match_listed!(
            [
                Update Report QueryMove QueryStep QueryPlace QuerySweep QueryCamera QuerySight
                QueryCells QueryGround QueryStatics QueryWalk
            ]
            $($arguments)*
        )
    };
}

macro_rules! match_listed {
    ([$($name:ident)*] $from:expr, $to:ident, |$value:ident| $converted:expr, { $($arms:tt)* }) => {
        match $from {
            $(Self::$name($value) => $to::$name(Box::new($converted)),)*
            $($arms)*
        }
    };
}

impl ToProto for Command {
    type Proto = Action;

    fn to_proto(&self) -> Action {
        match_commands!(self, Action, |value| value.to_proto(), {
            Self::Drive(drive) => Action::Drive(drive.to_proto()),
            Self::Move { id, to, velocity } => Action::Move(pb::Move {
                id: id.0,
                to: Some(to.to_proto()),
                velocity: velocity.as_ref().map(ToProto::to_proto),
            }),
            Self::Step { id, dt, velocity } => Action::Step(pb::Step {
                id: id.0,
                dt: *dt,
                velocity: velocity.as_ref().map(ToProto::to_proto),
            }),
            Self::Place { id, placement } => Action::Place(Box::new(pb::Place {
                id: id.0,
                placement: Some(placement.to_proto()),
            })),
            Self::Spawn { spawn, replace } => {
                let pb::Resident { object, at } = spawn.to_proto();
                Action::Spawn(Box::new(pb::Spawn { object, at, replace: *replace }))
            }
            Self::Remove(id) => Action::Remove(pb::Remove { id: id.0 }),
            Self::Get(id) => Action::Get(Box::new(pb::Get { id: id.0 })),
            Self::LoadLandblock { landblock, objects, replace } => {
                Action::LoadLandblock(Box::new(pb::LoadLandblock {
                    landblock: landblock.raw(),
                    objects: objects.iter().map(ToProto::to_proto).collect(),
                    replace: *replace,
                }))
            }
            Self::UnloadLandblock(landblock) => {
                Action::UnloadLandblock(Box::new(pb::UnloadLandblock {
                    landblock: landblock.raw(),
                }))
            }
            Self::Restore(restore) => {
                Action::Restore(Box::new(pb::Restore { json: footfall_json::write(restore) }))
            }
            Self::Order { id, order } => {
                Action::Order(Box::new(crate::simulation::order_to_proto(*id, order)))
            }
            &Self::Tick { dt, count } => Action::Tick(Box::new(pb::Tick { dt, count })),
            Self::Teleport { id, teleport, object, identity } => {
                Action::Teleport(Box::new(teleport_to_proto(*id, teleport, object.as_deref(), identity.as_deref())))
            }
            &Self::SetLimits { id, limits: PlayerLimits { run_speed, jump_height } } => {
                let limits = pb::SetLimits { id: id.0, run_speed, jump_height, skills: None };
                Action::SetLimits(Box::new(limits))
            }
            &Self::SetSkills { id, skills: Skills { run, jump, burden } } => {
                let skills = Some(pb::Skills { run, jump, burden });
                Action::SetLimits(Box::new(pb::SetLimits { id: id.0, skills, ..Default::default() }))
            }
            &Self::SetMirror { finished, loaded_only } => {
                Action::SetMirror(Box::new(pb::SetMirror { finished, loaded_only }))
            }
            Self::SetPolicy(policy) => {
                Action::SetPolicy(Box::new(pb::SetPolicy { policy: Some(policy.to_proto()) }))
            }
            Self::GetPolicy => Action::GetPolicy(Box::default()),
        })
    }
}

impl ToDomain for Action {
    type Domain = Command;

    #[inline]
    fn to_domain(&self) -> Result<Command, Refusal> {
        Ok(match_commands!(self, Command, |value| value.to_domain()?, {
            Self::Drive(drive) => Command::Drive(drive.to_domain()?),
            Self::Move(pb::Move { id, to, velocity }) => Command::Move {
                id: ObjectId(*id),
                to: destination(to)?,
                velocity: velocity.map(vector),
            },
            &Self::Step(pb::Step { id, dt, velocity }) => {
                Command::Step { id: ObjectId(id), dt, velocity: velocity.map(vector) }
            }
            Self::Place(place) => Command::Place {
                id: ObjectId(place.id),
                placement: Box::new(required("placement", &place.placement)?),
            },
            Self::Spawn(spawn) => Command::Spawn {
                spawn: Box::new(Spawn {
                    object: required("object", &spawn.object)?,
                    at: required("at", &spawn.at)?,
                }),
                replace: spawn.replace,
            },
            Self::Remove(remove) => Command::Remove(ObjectId(remove.id)),
            Self::Get(get) => Command::Get(ObjectId(get.id)),
            Self::LoadLandblock(load) => Command::LoadLandblock {
                landblock: landblock(load.landblock)?,
                objects: each("objects", &load.objects)?,
                replace: load.replace,
            },
            Self::UnloadLandblock(unload) => Command::UnloadLandblock(landblock(unload.landblock)?),
            Self::Restore(restore) => Command::Restore(Box::new(
                footfall_json::read(&restore.json).map_err(|fault| Refusal::invalid("json", fault))?,
            )),
            Self::Teleport(teleport) => teleport.to_domain()?,
            Self::SetLimits(limits) => limits.to_domain()?,
            Self::SetMirror(mirror) => {
                Command::SetMirror { finished: mirror.finished, loaded_only: mirror.loaded_only }
            }
            Self::SetPolicy(set) => required("policy", &set.policy)?.into(),
            Self::GetPolicy(_) => Command::GetPolicy,
            Self::Order(order) => order.to_domain()?,
            Self::Tick(tick) => tick.to_domain()?,
            _ => return Err(unknown_action()),
        }))
    }
}
