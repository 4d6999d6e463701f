//! `Drive`: a player's keys, turned into movement as the game's client does it.

use std::ops::RangeInclusive;

use footfall_judge::{Keys, Limits as PlayerLimits};
use footfall_physics::{
    Actor, Body, Contact, EPSILON, Outcome, Pipeline, QuantumClock, Resolution, Rotation, Rules,
    State, Unresolved, Vec3,
};
use footfall_world::{Abort, Refusal, check};

use crate::command::Drive;
use crate::judging::limited_mover;
use crate::state::Transaction;

/// Seconds. The game drops a longer gap between two frames.
const LENGTHS: RangeInclusive<f32> = 0.0..=2.0;
/// Degrees. A client that adds up its turns need not wrap them.
const HEADINGS: RangeInclusive<f32> = -1e6..=1e6;
/// Radians a second, without and with the run key.
const TURN_RATES: (f32, f32) = (1.5, 2.25);

pub(crate) fn drive(
    rules: &Rules,
    tx: &mut Transaction,
    drive: &Drive,
) -> Result<Resolution, Abort> {
    check::within("dt", drive.dt, LENGTHS)?;
    check::within("jump", drive.jump, 0.0..=1.0)?;
    check::within("heading", drive.heading.unwrap_or_default(), HEADINGS)?;
    let no_limits =
        || Refusal::invalid("id", format!("{} has no limits: send SetLimits", drive.id));
    let limits = limited_mover(tx, drive.id)?.ok_or_else(no_limits)?.limits;
    tx.advance(drive.id, None, |pipeline, actor, from| {
        if actor.profile.state.intersects(State::FROZEN | State::STATIC) {
            return Ok(Resolution::untouched(Outcome::Still, *from));
        }
        let driver = Driver { actor, limits, keys: drive.keys };
        let body = driver.after_input(from, drive, rules);
        Ok(driver.run(pipeline, &body, quanta(drive.dt, rules))?)
    })
}

/// The game's quanta, and then the time that it would carry over to its next frame.
fn quanta(dt: f32, rules: &Rules) -> impl Iterator<Item = f32> {
    let mut clock = QuantumClock::default();
    let whole = clock.advance(dt, rules);
    whole.chain((clock.carried > 0.0).then_some(clock.carried as f32))
}

struct Driver<'a> {
    actor: Actor<'a>,
    limits: PlayerLimits,
    keys: Keys,
}

impl Driver<'_> {
    /// The body once it has taken the heading, and has jumped if it can.
    fn after_input(&self, from: &Body, drive: &Drive, rules: &Rules) -> Body {
        let mut body = *from;
        if let Some(heading) = drive.heading {
            body.position.rotation = Rotation::from_heading(heading.rem_euclid(360.0));
        }
        let is_overloaded = rules.overloaded_cannot_jump && self.limits.jump_height == 0.0;
        let can_jump = self.falls() && !is_overloaded && drive.jump >= EPSILON;
        if let Some(ground) = body.contact.filter(|ground| ground.walkable && can_jump) {
            body.velocity = self.air_velocity(&body).with_z(self.limits.jump_speed(drive.jump));
            body.contact = Some(Contact { walkable: false, ..ground });
        }
        body
    }

    /// Runs some quanta, and gives all that they met as one answer.
    fn run(
        &self,
        pipeline: &mut Pipeline,
        from: &Body,
        quanta: impl Iterator<Item = f32>,
    ) -> Result<Resolution, Unresolved> {
        let mut all = Resolution::untouched(Outcome::Still, *from);
        let mut last_move = None;
        for dt in quanta {
            let one = self.quantum(pipeline, &all.body, dt)?;
            if one.outcome == Outcome::Ok {
                last_move = Some((all.body, dt));
            }
            (all.outcome, all.body) = (one.outcome, one.body);
            all.collision_normal = one.collision_normal.or(all.collision_normal);
            all.hit = one.hit.or(all.hit);
            all.hit_environment |= one.hit_environment;
            all.state_cleared |= one.state_cleared;
            for id in one.collided {
                if !all.collided.contains(&id) {
                    all.collided.push(id);
                }
            }
        }
        // The cell list of the last question asked becomes the mover's shadow.
        if let Some((before, dt)) = last_move.filter(|_| all.outcome != Outcome::Ok) {
            all.outcome = self.quantum(pipeline, &before, dt)?.outcome;
        }
        Ok(all)
    }

    fn quantum(
        &self,
        pipeline: &mut Pipeline,
        from: &Body,
        dt: f32,
    ) -> Result<Resolution, Unresolved> {
        let own = self.limits.ground_velocity(self.keys, self.actor.profile.scale);
        let stride = from.position.rotation.rotate(own).with_z(0.0) * dt;
        let mut turned = *from;
        if let Some(rate) = self.turn_rate() {
            let turn = Rotation::about(Vec3::Z, rate * dt);
            turned.position.rotation = from.position.rotation.times(turn);
        }
        let mut resolution = pipeline.drive_finely(self.actor, &turned, stride, dt)?;
        let body = &mut resolution.body;
        if from.on_walkable() && !body.on_walkable() && own != Vec3::ZERO && self.falls() {
            body.velocity = self.air_velocity(body);
        }
        Ok(resolution)
    }

    /// Radians a second, anticlockwise.
    fn turn_rate(&self) -> Option<f32> {
        let rate = if self.keys.contains(Keys::RUN) { TURN_RATES.1 } else { TURN_RATES.0 };
        match (self.keys.contains(Keys::TURN_LEFT), self.keys.contains(Keys::TURN_RIGHT)) {
            (true, false) => Some(rate),
            (false, true) => Some(-rate),
            _ => None,
        }
    }

    fn air_velocity(&self, body: &Body) -> Vec3 {
        let own = self.limits.air_velocity(self.keys, self.actor.profile.scale);
        body.position.rotation.rotate(own).with_z(0.0)
    }

    fn falls(&self) -> bool {
        self.actor.profile.state & (State::GRAVITY | State::HIDDEN) == State::GRAVITY
    }
}
