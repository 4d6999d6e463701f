//! The movement budgets of one world's game clients, on footfall's own clock.

use std::fmt::Display;
use std::sync::Arc;

use dashmap::DashMap;
use footfall_engine::host::{
    Command, Cost, Drive, MovementBudget, Refusal, Reply, Request, Session,
};
use parking_lot::{ArcMutexGuard, Mutex, RawMutex};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Mover;

/// The watches that one mover's clients may have open: one, and the one that is to replace it.
const WATCHES: usize = 2;

#[derive(Default)]
pub(crate) struct Budgets {
    time: DashMap<Mover, Arc<Mutex<MovementBudget>>>,
    watches: DashMap<Mover, Arc<Semaphore>>,
}

/// Keeps the mover's other connections waiting until the command that was checked has run.
pub(crate) struct Hold {
    budget: ArcMutexGuard<RawMutex, MovementBudget>,
    /// The game time that the command runs.
    seconds: f32,
}

impl Hold {
    pub(crate) fn release(mut self, result: &Result<Reply, Refusal>, now: f64) {
        if let Ok(Reply::Resolution(moved)) = result {
            self.budget.note_moved(&moved.body, self.seconds, now);
        }
    }
}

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
        let budget = self.time.entry((instance, id)).or_default().clone();
        let mut budget = budget.lock_arc();
        let mut look_up = |budget: &mut MovementBudget| {
            let limited = session.limited_mover(instance, id);
            if matches!(limited, Ok(Some(mover)) if mover.body.on_walkable()) {
                budget.end_flight();
            }
            limited
        };
        let free = |limited: Result<Option<_>, _>| match limited? {
            _ if is_held_up => Err(denied("its last report is still being judged")),
            Some(mover) => Ok(mover),
            None => Err(denied("the game server has not set its limits")),
        };
        let (spent, seconds) = match &mut request.command {
            &mut Command::Drive(Drive { dt, .. }) => {
                let mover = free(look_up(&mut budget))?;
                (budget.spend_drive(&mover, dt, now), dt)
            }
            Command::Move { velocity: Some(_), .. } => return Err(denied("it jumps by Step")),
            Command::Move { to, .. } => {
                let mover = free(look_up(&mut budget))?;
                (budget.spend_move(&mover, to, now), 0.0)
            }
            &mut Command::Step { dt, velocity, .. } => {
                let mover = free(look_up(&mut budget))?;
                (budget.spend_step(&mover, dt, velocity, now), dt)
            }
            Command::Report(asked_report) => {
                // Only a game server can say these of a client.
                let report = &mut asked_report.report;
                (report.charging, report.silence, report.binding) = (false, None, true);
                if let Ok(Some(mover)) = look_up(&mut budget) {
                    budget.note_report(&mover, &report.at, now).map_err(denied)?;
                }
                (budget.spend_command(now), 0.0)
            }
            _ => (budget.spend_command(now), 0.0),
        };
        spent.map_err(denied)?;
        Ok(Hold { budget, seconds })
    }

    /// The movers whose clients keep them in the air, by sending too little or nothing.
    pub(crate) fn overdue_flights(&self, now: f64) -> Vec<Mover> {
        let is_overdue = |budget: &Mutex<MovementBudget>| {
            budget.try_lock().is_some_and(|budget| budget.overdue_flight(now).is_some())
        };
        self.time.iter().filter(|it| is_overdue(it.value())).map(|it| *it.key()).collect()
    }

    /// Runs such a mover's flight on, with no keys down. `time` is the world's, and `now` footfall's own.
    pub(crate) fn run_flight(&self, mover: Mover, session: &mut Session, time: f64, now: f64) {
        let Some(budget) = self.time.get(&mover).map(|it| it.clone()) else { return };
        let (mut budget, (instance, id)) = (budget.lock(), mover);
        let Some(dt) = budget.overdue_flight(now) else { return };
        let flying = session.limited_mover(instance, id).ok().flatten().map(|mover| mover.body);
        let Some(before) = flying.filter(|body| !body.on_walkable()) else {
            return budget.end_flight();
        };
        let command = Command::Drive(Drive { id, dt, ..Drive::default() });
        match session.execute(&Request { instance, time, command }) {
            Ok(Reply::Resolution(moved)) if moved.body.position != before.position => {
                budget.note_moved(&moved.body, dt, now);
            }
            _ => budget.end_flight(),
        }
    }

    /// Charges the mover for a question, or refuses it.
    pub(super) fn charge_question(
        &self,
        mover: Mover,
        cost: Cost,
        now: f64,
    ) -> Result<(), Refusal> {
        let budget = self.time.entry(mover).or_default().clone();
        let mut budget = budget.lock();
        if cost == Cost::Short { budget.spend_question(now) } else { budget.spend_route(now) }
            .map_err(denied)
    }

    /// One of the mover's watches. They are its own, so no client can use up the server's.
    pub(crate) fn admit_watch(&self, mover: Mover) -> Result<OwnedSemaphorePermit, Refusal> {
        let permits = self.watches.entry(mover).or_insert_with(|| Semaphore::new(WATCHES).into());
        let full = |_| denied(format_args!("it may have {WATCHES} watches open"));
        Arc::clone(&permits).try_acquire_owned().map_err(full)
    }

    /// Forgets the budgets that are full, and so are as good as new.
    pub(crate) fn forget_idle(&self, now: f64) {
        self.watches.retain(|_, permits| Arc::strong_count(permits) > 1);
        self.time.retain(|_, budget| Arc::strong_count(budget) > 1 || !budget.lock().is_full(now));
    }
}

fn denied(why: impl Display) -> Refusal {
    Refusal::Denied(format!("a game client is held to its mover's limits: {why}"))
}
