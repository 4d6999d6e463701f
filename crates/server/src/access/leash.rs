//! Holds a game client to its mover's limits, on footfall's clock.
//!
//! A mover earns a second each second, and each command spends the time that it would take in the
//! game. The account belongs to the mover, so more connections earn no more.

use std::sync::Arc;

use dashmap::DashMap;
use footfall_physics::Vec3;
use footfall_world::players::Athlete;
use footfall_world::{Command, Refusal, Request, Session};
use parking_lot::{ArcMutexGuard, Mutex, RawMutex};

use super::Mover;

/// Seconds that can be saved up, and so the longest stall of a network that refuses nothing.
const SAVINGS: f64 = 2.0;
/// A client's clock may run this much fast, and its speeds be this much high.
const LEEWAY: f32 = 1.05;
/// Seconds that any command spends, which allows 500 a second.
const LEAST_COST: f32 = 0.002;
/// The longest move, in seconds of running. A move does not fall, so a longer one could cross a gap.
const LONGEST_MOVE: f32 = 0.25;
/// Seconds of running beyond which a report is a fall, or stale, or rejected, and so is not charged.
const LONGEST_REPORT: f32 = 10.0;
/// In m/s².
const GRAVITY: f32 = 9.8;

/// The accounts of one world's game clients.
#[derive(Default)]
pub(crate) struct Leashes(DashMap<Mover, Arc<Mutex<Account>>>);

/// Keeps the mover's other connections waiting until the command that was checked has run.
pub(crate) type Hold = ArcMutexGuard<RawMutex, Account>;

pub(crate) struct Account {
    /// The moment on footfall's clock up to which the mover has spent its time.
    spent_until: f64,
    /// The same for moves and reports together, so that a second is not run once by each.
    run_until: f64,
}

impl Leashes {
    /// Charges the mover for its own command, or refuses it.
    pub(super) fn hold(
        &self,
        mover: Mover,
        session: &mut Session,
        request: &mut Request,
        is_held_up: bool,
    ) -> Result<Hold, Refusal> {
        let fresh = || Arc::new(Mutex::new(Account::full()));
        let account = self.0.entry(mover).or_insert_with(fresh).clone();
        let mut account = account.lock_arc();
        let mut athlete = || match session.athlete(mover.0, mover.1)? {
            _ if is_held_up => Err(denied("its last report is still being judged")),
            Some(athlete) => Ok(athlete),
            None => Err(denied("the game server has not set its limits")),
        };
        let seconds = match &mut request.command {
            Command::Move { velocity: Some(_), .. } => return Err(denied("it jumps by Step")),
            Command::Move { to, .. } => {
                let athlete = athlete()?;
                running_time(&athlete, athlete.body.position.displacement_to(to).length())?
            }
            Command::Step { dt, velocity, .. } => {
                let athlete = athlete()?;
                velocity.map_or(Ok(()), |velocity| check_launch(&athlete, velocity))?;
                *dt
            }
            Command::Report(claim) => {
                (claim.report.charging, claim.report.binding) = (false, true);
                if let Ok(Some(athlete)) = session.athlete(mover.0, mover.1) {
                    let stride = athlete.body.position.displacement_to(&claim.report.at);
                    account
                        .note_report(stride.truncate().length() / athlete.top_speed, request.time);
                }
                0.0
            }
            _ => 0.0,
        };
        account.run(seconds / LEEWAY, request.time)?;
        account.spend(seconds.max(LEAST_COST) / LEEWAY, request.time)?;
        Ok(account)
    }

    /// Forgets the accounts that are full, and so are as good as new.
    pub(crate) fn forget_idle(&self, now: f64) {
        self.0.retain(|_, account| Arc::strong_count(account) > 1 || !account.lock().is_full(now));
    }
}

impl Account {
    fn full() -> Self {
        Self { spent_until: f64::NEG_INFINITY, run_until: f64::NEG_INFINITY }
    }

    fn is_full(&self, now: f64) -> bool {
        self.spent_until.max(self.run_until) <= now - SAVINGS
    }

    /// A report's speed is for the judge, so this only holds up later moves.
    fn note_report(&mut self, seconds: f32, now: f64) {
        if seconds <= LONGEST_REPORT {
            self.run_until = self.run_until.max(now - SAVINGS) + f64::from(seconds / LEEWAY);
        }
    }

    fn run(&mut self, seconds: f32, now: f64) -> Result<(), Refusal> {
        if seconds > 0.0 { advance(&mut self.run_until, seconds, now) } else { Ok(()) }
    }

    fn spend(&mut self, seconds: f32, now: f64) -> Result<(), Refusal> {
        advance(&mut self.spent_until, seconds, now)
    }
}

fn advance(clock: &mut f64, seconds: f32, now: f64) -> Result<(), Refusal> {
    let until = clock.max(now - SAVINGS) + f64::from(seconds);
    if until > now {
        return Err(denied("it is going faster than its limits allow"));
    }
    *clock = until;
    Ok(())
}

fn running_time(athlete: &Athlete, metres: f32) -> Result<f32, Refusal> {
    let seconds = metres / athlete.top_speed;
    if !athlete.body.on_walkable() {
        Err(denied("it is not on the ground, so it can only Step"))
    } else if seconds <= LONGEST_MOVE {
        Ok(seconds)
    } else {
        Err(denied(&format!("one move is at most {:.2} m", LONGEST_MOVE * athlete.top_speed)))
    }
}

fn check_launch(athlete: &Athlete, velocity: Vec3) -> Result<(), Refusal> {
    let fastest_rise = (2.0 * GRAVITY * athlete.jump_height).sqrt();
    if !athlete.body.on_walkable() {
        Err(denied("it is not on the ground, so it cannot take a velocity"))
    } else if velocity.truncate().length() <= LEEWAY * athlete.top_speed
        && velocity.z.abs() <= LEEWAY * fastest_rise
    {
        Ok(())
    } else {
        Err(denied("the velocity is beyond its limits"))
    }
}

fn denied(why: &str) -> Refusal {
    Refusal::Denied(format!("a game client is held to its mover's limits: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_made_up_but_a_long_rest_earns_no_sprint() {
        let mut account = Account { spent_until: 0.0, ..Account::full() };
        let mut spend_all = |now| (0..).take_while(|_| account.spend(0.125, now).is_ok()).count();
        assert_eq!(spend_all(1.0), 8);
        assert_eq!(spend_all(1.0), 0);
        assert_eq!(spend_all(1.25), 2);
        assert_eq!(spend_all(600.0), 16);
    }

    #[test]
    fn a_second_that_a_report_has_run_cannot_be_moved_again() {
        let mut account = Account::full();
        account.note_report(3.0, 10.0);
        assert!(account.run(0.0, 10.0).is_ok());
        assert!(account.run(0.125, 10.0).is_err());
        assert!(account.run(0.125, 11.0).is_ok());
    }
}
