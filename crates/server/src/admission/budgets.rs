//! The movement budgets of one world's game clients, on footfall's own clock.

use std::fmt::Display;
use std::sync::Arc;

use dashmap::DashMap;
use footfall_engine::host::{Command, MovementBudget, Refusal, Request, Session};
use parking_lot::{ArcMutexGuard, Mutex, RawMutex};

use super::Mover;

#[derive(Default)]
pub(crate) struct Budgets(DashMap<Mover, Arc<Mutex<MovementBudget>>>);

/// Keeps the mover's other connections waiting until the command that was checked has run.
pub(crate) type Hold = ArcMutexGuard<RawMutex, MovementBudget>;

impl Budgets {
    /// Charges the mover for its own command, or refuses it.
    pub(super) fn charge(
        &self,
        (instance, id): Mover,
        session: &mut Session,
        request: &mut Request,
        now: f64,
        is_held_up: bool,
    ) -> Result<Hold, Refusal> {
        let budget = self.0.entry((instance, id)).or_default().clone();
        let mut budget = budget.lock_arc();
        let mut mover = || match session.limited_mover(instance, id)? {
            _ if is_held_up => Err(denied("its last report is still being judged")),
            Some(mover) => Ok(mover),
            None => Err(denied("the game server has not set its limits")),
        };
        match &mut request.command {
            Command::Move { velocity: Some(_), .. } => return Err(denied("it jumps by Step")),
            Command::Move { to, .. } => budget.spend_move(&mover()?, to, now),
            Command::Step { dt, velocity, .. } => budget.spend_step(&mover()?, *dt, *velocity, now),
            Command::Report(asked_report) => {
                // Only a game server can say these of a client.
                let report = &mut asked_report.report;
                (report.charging, report.silence, report.binding) = (false, None, true);
                if let Ok(Some(mover)) = session.limited_mover(instance, id) {
                    budget.note_report(&mover, &report.at, now);
                }
                budget.spend_command(now)
            }
            _ => budget.spend_command(now),
        }
        .map_err(denied)?;
        Ok(budget)
    }

    /// Forgets the budgets that are full, and so are as good as new.
    pub(crate) fn forget_idle(&self, now: f64) {
        self.0.retain(|_, budget| Arc::strong_count(budget) > 1 || !budget.lock().is_full(now));
    }
}

fn denied(why: impl Display) -> Refusal {
    Refusal::Denied(format!("a game client is held to its mover's limits: {why}"))
}
