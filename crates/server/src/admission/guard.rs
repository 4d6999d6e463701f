//! Which commands a role may send.

use footfall_engine::host::{InstanceId, Refusal, Request, Session, World};

use super::budgets::{Budgets, Hold};
use super::{Grant, Need, Role, nearby};

/// Stands between some commands and their world.
pub(crate) struct Guard<'a> {
    grant: &'a Grant,
    world: &'a World,
    budgets: &'a Budgets,
}

impl<'a> Guard<'a> {
    /// `None` for a game server's commands, which so pay nothing.
    pub(crate) fn of(grant: &'a Grant, world: &'a World, budgets: &'a Budgets) -> Option<Self> {
        (grant.role != Role::Server).then_some(Self { grant, world, budgets })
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
        let description = request.command.describe();
        let subject = description.subject.map(|id| (request.instance, id));
        let is_own = |mover| description.sender.own_client && subject == Some(mover);
        let need = if description.sender.viewer { Need::Look } else { Need::Change };
        request.time = self.world.clock().at(now);
        match self.grant.role {
            Role::Client(mover) if is_own(mover) => {
                self.budgets.charge(mover, session, request, now, is_held_up).map(Some)
            }
            Role::Client(mover) if description.sender.nearby_client => {
                nearby::confine(self.world, mover, request)?;
                self.budgets.charge_question(mover, description.cost, now).map(|()| None)
            }
            Role::Client(_) | Role::Viewer { .. } => {
                self.grant.require(need)?;
                self.grant.require_instance(self.world, request.instance).map(|()| None)
            }
            Role::Server => Ok(None),
        }
    }
}

impl Grant {
    /// An instance exists from its first use, so a viewer could otherwise use up the world's.
    pub(crate) fn require_instance(&self, world: &World, id: InstanceId) -> Result<(), Refusal> {
        if self.role == Role::Server || id.0 == 0 || world.has_instance(id) {
            return Ok(());
        }
        Err(Refusal::Denied(format!("only a game server may begin the instance {}", id.0)))
    }
}
