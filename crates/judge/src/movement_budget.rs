//! Holding a game client's own `Drive`, `Move` and `Step` to its mover's limits.
//!
//! A mover earns a second each second, and each command spends the time that it would take in the
//! game. The budget belongs to the mover, so more connections earn no more. It may leave time unspent
//! on the ground, but not in the air.

use footfall_physics::{Body, Position, Vec3};

use crate::limits::Limits;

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
/// Seconds that the question of a route spends of a budget of its own.
const ROUTE_COST: f32 = 1.0;

/// A mover that has limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimitedMover {
    /// Its place and motion.
    pub body: Body,
    /// Its limits.
    pub limits: Limits,
    /// Its scale.
    pub scale: f32,
}

/// Why a game client's command is past its mover's limits.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum OverBudget {
    #[error("it is going faster than its limits allow")]
    TooFast,
    #[error("one move is at most {0:.2} m")]
    MoveTooLong(f32),
    #[error("it is not on the ground, so it can only Step")]
    MoveInTheAir,
    #[error("it is not on the ground, so it cannot take a velocity")]
    VelocityInTheAir,
    #[error("the velocity is beyond its limits")]
    VelocityTooHigh,
    #[error("it still has the velocity of its own Step, so it cannot Drive until it is at rest")]
    DriveAfterStep,
    #[error("its own commands have left it in the air, so it cannot Report until it has landed")]
    ReportInFlight,
    #[error("it may ask 500 questions a second, and for one route")]
    TooManyQuestions,
}

/// The time that one mover has spent.
#[derive(Clone, Copy, Debug)]
pub struct MovementBudget {
    /// The moment up to which it has spent its time.
    spent_until: f64,
    /// The same for moves and reports together, so that a second is not run once by each.
    run_until: f64,
    /// The same for its questions, and for its routes, which take none of the time that it moves in.
    asked_until: f64,
    routed_until: f64,
    /// Whether its velocity may be one that its client chose. A drive would add its stride to that.
    has_own_velocity: bool,
    /// If its own commands have left it in the air, the moment up to which they have run that flight.
    flown_until: Option<f64>,
}

impl Default for MovementBudget {
    fn default() -> Self {
        let [spent_until, run_until, asked_until, routed_until] = [f64::NEG_INFINITY; 4];
        let (has_own_velocity, flown_until) = (false, None);
        Self { spent_until, run_until, asked_until, routed_until, has_own_velocity, flown_until }
    }
}

impl MovementBudget {
    /// Whether it is as good as new.
    pub fn is_full(&self, now: f64) -> bool {
        let latest = self.spent_until.max(self.run_until).max(self.asked_until);
        latest.max(self.routed_until) <= now - SAVINGS && self.flown_until.is_none()
    }

    /// Notes where it is, after `seconds` of game time in which it was moved.
    pub fn note_moved(&mut self, body: &Body, seconds: f32, now: f64) {
        let until = self.flown_until.map_or(now, |until| now.min(until + f64::from(seconds)));
        self.flown_until = (!body.on_walkable()).then_some(until);
    }

    /// Notes that it is at rest, or has gone, however that came about.
    pub fn end_flight(&mut self) {
        self.flown_until = None;
    }

    /// The seconds of its flight to run for it, if that is further behind the clock than a stall explains.
    pub fn overdue_flight(&self, now: f64) -> Option<f32> {
        self.flown_until.filter(|until| now - until > SAVINGS).map(|_| SAVINGS as f32)
    }

    /// Charges a move.
    pub fn spend_move(
        &mut self,
        mover: &LimitedMover,
        to: &Position,
        now: f64,
    ) -> Result<(), OverBudget> {
        let speed = mover.limits.top_speed(mover.scale);
        let seconds = mover.body.position.displacement_to(to).length() / speed;
        if !mover.body.on_walkable() {
            Err(OverBudget::MoveInTheAir)
        } else if seconds <= LONGEST_MOVE {
            self.spend(seconds, now)
        } else {
            Err(OverBudget::MoveTooLong(LONGEST_MOVE * speed))
        }
    }

    /// Charges a step of `dt` seconds, which may first take a velocity.
    pub fn spend_step(
        &mut self,
        mover: &LimitedMover,
        dt: f32,
        velocity: Option<Vec3>,
        now: f64,
    ) -> Result<(), OverBudget> {
        let is_within_limits = |velocity: Vec3| {
            velocity.truncate().length() <= LEEWAY * mover.limits.top_speed(mover.scale)
                && velocity.z.abs() <= LEEWAY * mover.limits.take_off_speed()
        };
        match velocity {
            Some(_) if !mover.body.on_walkable() => Err(OverBudget::VelocityInTheAir),
            Some(velocity) if !is_within_limits(velocity) => Err(OverBudget::VelocityTooHigh),
            _ => self.spend(dt, now),
        }?;
        self.has_own_velocity |= velocity.is_some();
        Ok(())
    }

    /// Charges a drive of `dt` seconds. Its speeds are footfall's own, so it has no leeway.
    pub fn spend_drive(
        &mut self,
        mover: &LimitedMover,
        dt: f32,
        now: f64,
    ) -> Result<(), OverBudget> {
        self.has_own_velocity &= mover.body.velocity != Vec3::ZERO;
        if self.has_own_velocity {
            return Err(OverBudget::DriveAfterStep);
        }
        self.spend(dt * LEEWAY, now)
    }

    /// Charges a command that takes no time in the game.
    pub fn spend_command(&mut self, now: f64) -> Result<(), OverBudget> {
        self.spend(0.0, now)
    }

    /// Charges a question that is quick to answer.
    pub fn spend_question(&mut self, now: f64) -> Result<(), OverBudget> {
        advance(&mut self.asked_until, LEAST_COST, now).map_err(|_| OverBudget::TooManyQuestions)
    }

    /// Charges the question of a route.
    pub fn spend_route(&mut self, now: f64) -> Result<(), OverBudget> {
        advance(&mut self.routed_until, ROUTE_COST, now).map_err(|_| OverBudget::TooManyQuestions)
    }

    /// Notes the running that a report claims. Its speed is for the judge, so this only holds up
    /// later moves. A report has no velocity, so it would stop a fall that commands are running.
    pub fn note_report(
        &mut self,
        mover: &LimitedMover,
        at: &Position,
        now: f64,
    ) -> Result<(), OverBudget> {
        if self.flown_until.is_some() {
            return Err(OverBudget::ReportInFlight);
        }
        let metres = mover.body.position.displacement_to(at).truncate().length();
        let seconds = metres / mover.limits.top_speed(mover.scale);
        if seconds <= LONGEST_REPORT {
            self.run_until = self.run_until.max(now - SAVINGS) + f64::from(seconds / LEEWAY);
        }
        Ok(())
    }

    fn spend(&mut self, seconds: f32, now: f64) -> Result<(), OverBudget> {
        if seconds > 0.0 {
            advance(&mut self.run_until, seconds / LEEWAY, now)?;
        }
        advance(&mut self.spent_until, seconds.max(LEAST_COST) / LEEWAY, now)
    }
}

fn advance(clock: &mut f64, seconds: f32, now: f64) -> Result<(), OverBudget> {
    let until = clock.max(now - SAVINGS) + f64::from(seconds);
    if until > now {
        return Err(OverBudget::TooFast);
    }
    *clock = until;
    Ok(())
}
