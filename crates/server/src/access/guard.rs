//! Which commands a role may send, and which are shed when they have waited too long.

use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{ToProto, pb};
use footfall_world::players::Notice;
use footfall_world::{Command, InstanceId, Refusal, Request, Session};

use super::budgets::Hold;
use super::{Grant, Mover, Need, Role};
use crate::worlds::Tenant;

/// Stands between some commands and their world.
pub(crate) struct Guard<'a> {
    grant: &'a Grant,
    tenant: &'a Tenant,
    /// The answer to the commands that can be spared, if they are refused.
    shed: Option<pb::Refusal>,
}

impl<'a> Guard<'a> {
    /// `None` for a game server's commands that are on time, which so pay nothing.
    pub(crate) fn of(grant: &'a Grant, tenant: &'a Tenant, shed: Option<Refusal>) -> Option<Self> {
        let shed = shed.as_ref().map(ToProto::to_proto);
        (grant.role != Role::Server || shed.is_some()).then_some(Self { grant, tenant, shed })
    }

    /// The reply to a command that is shed. It is not even read, since an overloaded server
    /// recovers only if refusing is much cheaper than answering.
    #[inline]
    pub(crate) fn shed(&self, command: &pb::Command) -> Option<pb::Reply> {
        let why =
            self.shed.as_ref().filter(|_| command.action.as_ref().is_some_and(can_be_spared))?;
        Some(pb::Reply { id: command.id, answer: Some(Answer::Refusal(Box::new(why.clone()))) })
    }

    /// Whether the times that its sender gives are the world's.
    pub(crate) fn keeps_the_clock(&self) -> bool {
        self.grant.role == Role::Server
    }

    /// Refuses a command, or makes it what its sender may ask. Keep the result until it has run.
    /// `now` is footfall's own clock, and `is_held_up` whether it would wait behind a search.
    pub(crate) fn check(
        &self,
        session: &mut Session,
        request: &mut Request,
        now: f64,
        is_held_up: bool,
    ) -> Result<Option<Hold>, Refusal> {
        if !self.keeps_the_clock() {
            request.time = self.tenant.world.clock().at(now);
        }
        match self.grant.role {
            Role::Client(mover) if is_its_own(mover, request) => {
                self.tenant.budgets.charge(mover, session, request, now, is_held_up).map(Some)
            }
            Role::Client(_) | Role::Viewer => {
                self.grant.require(need(&request.command))?;
                self.grant.require_instance(self.tenant, request.instance).map(|()| None)
            }
            Role::Server => Ok(None),
        }
    }
}

impl Grant {
    /// An instance exists from its first use, so a viewer could otherwise use up the world's.
    pub(crate) fn require_instance(&self, tenant: &Tenant, id: InstanceId) -> Result<(), Refusal> {
        if self.role == Role::Server || id.0 == 0 || tenant.world.has_instance(id) {
            return Ok(());
        }
        Err(Refusal::Denied(format!("only a game server may begin the instance {}", id.0)))
    }
}

fn is_its_own((instance, own): Mover, request: &Request) -> bool {
    let id = match &request.command {
        Command::Move { id, .. } | Command::Step { id, .. } | Command::Get(id) => *id,
        Command::Report(claim) => claim.id,
        _ => return false,
    };
    (request.instance, id) == (instance, own)
}

#[deny(clippy::wildcard_enum_match_arm, reason = "each new command must be given its role")]
fn need(command: &Command) -> Need {
    match command {
        Command::Get(_) | Command::Query(_) => Need::Look,
        Command::Notice(notice) => match **notice {
            Notice::GetPolicy => Need::Look,
            Notice::Teleport { .. }
            | Notice::Limits { .. }
            | Notice::Mirror { .. }
            | Notice::SetPolicy(_) => Need::Change,
        },
        Command::Move { .. }
        | Command::Step { .. }
        | Command::Place { .. }
        | Command::Report(_)
        | Command::Spawn { .. }
        | Command::Update(_)
        | Command::Remove(_)
        | Command::LoadLandblock { .. }
        | Command::UnloadLandblock(_)
        | Command::Restore(_)
        | Command::Order { .. }
        | Command::Tick { .. } => Need::Change,
    }
}

/// Whether a caller can do without it. Losing a change would leave the world unlike the game's, and
/// losing a report could count against an honest player.
fn can_be_spared(action: &Action) -> bool {
    matches!(
        action,
        Action::Move(_)
            | Action::Step(_)
            | Action::QueryMove(_)
            | Action::QueryStep(_)
            | Action::QueryPlace(_)
            | Action::QuerySweep(_)
            | Action::QueryCamera(_)
            | Action::QuerySight(_)
            | Action::QueryCells(_)
            | Action::QueryGround(_)
            | Action::QueryStatics(_)
            | Action::QueryWalk(_)
    )
}
