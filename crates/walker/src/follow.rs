//! Following a route, one tick at a time.

use footfall_physics::{Body, ObjectId, Outcome, Position, Resolution, Surface, Unresolved, Vec3};

use crate::goal::{Goal, View};
use crate::route::{Leg, Route};
use crate::steer::right_of;
use crate::stepper::{
    AllowedContact, IgnoredObjects, LEAST_GAIN, ON_THE_SPOT, SAME_FLOOR, Stepper, facing, flat,
    is_at, is_supported, over_ground, radius, stays_on_foot,
};

/// Braking on arrival, in m/s². From a run of 4 m/s it takes the last metre.
const BRAKING: f32 = 8.0;
/// The speed, in m/s, below which it brakes no further, so that the last centimetres end.
const LEAST_SPEED: f32 = 0.5;
/// Radians a second: a half turn in a quarter of a second.
pub(crate) const TURN_RATE: f32 = 4.0 * std::f32::consts::PI;
/// The cosine of the widest angle, 30°, between where it faces and where it steps.
const FACES: f32 = 0.866;
/// Seconds between looks ahead.
pub(crate) const LOOK_EVERY: f32 = 0.13;
/// The least and the most that it looks ahead, in metres.
pub(crate) const LOOK_RANGE: (f32, f32) = (1.0, 3.0);
/// Seconds for which it presses against something fixed before it plans again.
const WALL_TIMEOUT: f32 = 0.1;
/// Seconds for which it may get no nearer, as in a crowd, before it plans again.
const BODY_TIMEOUT: f32 = 1.5;
/// The same when it is other walkers that are in its way, who may well move on.
const WALKER_TIMEOUT: f32 = 4.0;

/// What kind of creature is in a walker's way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CreatureAhead {
    #[default]
    None,
    /// One that is on a walk of its own.
    Walker,
    /// The same, and it is to be waited for rather than passed.
    Queue,
    Standing,
    /// One that stands, and leaves no room at the goal.
    OnTheGoal,
}

/// How far along its route a walker is. A step is worked out on a copy.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FollowState {
    pub(crate) leg: usize,
    /// The walker's radius, in metres, for those who are to keep out of its way.
    pub(crate) radius: f32,
    /// The move that its last stride has asked of the pipeline.
    asked: Vec3,
    /// Metres of travel saved up for a stride that must be made whole.
    saved: f32,
    /// Seconds until it next looks ahead.
    pub(crate) look_in: f32,
    /// The direction that steering chose, while that is not straight at the waypoint.
    pub(crate) dodge: Option<Vec3>,
    /// Whether it has left the line that was planned for this leg.
    pub(crate) strayed: bool,
    /// Metres straight ahead in which it has seen nothing, and metres for which it takes itself to
    /// be in the open, having found that it is in no passage.
    pub(crate) clear_for: f32,
    pub(crate) open_for: f32,
    /// The least that has been left of the route, in metres, and the seconds since then.
    nearest: Option<f32>,
    pub(crate) no_nearer_for: f32,
    pressing_for: f32,
    /// Seconds for which it will go on keeping to the right.
    pub(crate) keeps_right: f32,
    /// Seconds until it looks again for a target that was near enough, but hidden.
    hidden_for: f32,
    /// Whether someone else has moved or launched it since it last planned.
    pub(crate) displaced: bool,
    /// What was last in its way.
    pub(crate) hindrance: Option<Surface>,
    pub(crate) creature_ahead: CreatureAhead,
    /// The last `creature_ahead` but `None` since it last got nearer.
    pub(crate) delayed_by: CreatureAhead,
}

/// A walker's part of one tick, not yet committed.
pub struct Step {
    /// Where the body ends. If it has moved, this is the last question that the pipeline was asked.
    pub resolution: Resolution,
    /// What the walker is to [accept](crate::Walker::accept) once that is committed.
    pub progress: WalkProgress,
}

/// What a step does to a walk.
pub struct WalkProgress {
    pub(crate) state: FollowState,
    pub(crate) outcome: StepOutcome,
}

impl WalkProgress {
    /// The move that the walker's last stride has asked for, which a slide or a step may have changed.
    pub fn asked(&self) -> Vec3 {
        self.state.asked
    }

    /// Whether the walker has come to a stop, and will end its walk or plan again. The pipeline lets
    /// a stride end in a few solids, so its owner should now free it, before the step is accepted.
    pub fn has_stopped(&self) -> bool {
        !matches!(self.outcome, StepOutcome::Continues | StepOutcome::Airborne)
    }
}

/// What a step means for the walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepOutcome {
    Continues,
    /// It has come to the end of its route.
    Finished,
    /// It has come up to the object that it follows.
    Met,
    /// The route is no good from here.
    Stalled,
    /// It is off the ground.
    Airborne,
    /// It is on the ground again, or has been put somewhere else.
    Landed,
}

/// A walker on its route, for one tick.
pub(crate) struct RouteFollower<'g, 'f, 'p> {
    pub(crate) stepper: &'g mut Stepper<'f, 'p>,
    pub(crate) route: &'g Route,
    pub(crate) goal: &'g Goal,
    pub(crate) body: &'g Body,
    /// The ids of those who are on a walk, ascending.
    pub(crate) walking: &'g [ObjectId],
    pub(crate) speed: f32,
    pub(crate) dt: f32,
    pub(crate) state: FollowState,
}

impl FollowState {
    pub(crate) fn stand(self, body: &Body, outcome: StepOutcome) -> Step {
        self.take(Resolution::untouched(Outcome::Still, *body), outcome)
    }

    #[inline]
    pub(crate) fn take(self, resolution: Resolution, outcome: StepOutcome) -> Step {
        Step { resolution, progress: WalkProgress { state: self, outcome } }
    }

    /// The start of a new route, which was planned because of `hindrance`.
    pub(crate) fn after(hindrance: Option<Surface>) -> Self {
        Self { hindrance, ..Self::default() }
    }

    /// The same place on the route, with its timeouts reset.
    pub(crate) fn with_timeouts_reset(self) -> Self {
        Self { nearest: None, pressing_for: 0.0, ..self }
    }

    /// Lets go of the ground, with this velocity.
    pub(crate) fn fall(self, body: &Body, velocity: Vec3) -> Step {
        self.stand(
            &Body { contact: None, sliding_normal: None, velocity, ..*body },
            StepOutcome::Airborne,
        )
    }
}

impl RouteFollower<'_, '_, '_> {
    pub(crate) fn step(mut self) -> Result<Step, Unresolved> {
        let looks = self.state.look_in <= 0.0;
        self.state.look_in = if looks { LOOK_EVERY } else { self.state.look_in } - self.dt;
        self.state.keeps_right -= self.dt;
        if self.has_met_target()? {
            return Ok(self.state.stand(self.body, StepOutcome::Met));
        }
        self.pass_waypoints(looks)?;
        let left = self.route.left(self.at(), self.state.leg);
        let Some(leg) = self.route.legs.get(self.state.leg) else {
            return Ok(self.state.stand(self.body, StepOutcome::Finished));
        };
        // One that braked for a target would never catch it while it runs.
        let speed = match self.goal.target.is_some() && self.route.shortfall.is_none() {
            true => self.speed,
            false => self.speed.min((2.0 * BRAKING * left).sqrt().max(LEAST_SPEED)),
        };
        let mut step = match leg.stride {
            Some(aim) => self.stride(leg, aim, speed)?,
            None => self.walk(leg, speed, left, looks)?,
        };
        let WalkProgress { state, outcome } = &mut step.progress;
        state.note_progress(left, self.speed, self.dt);
        let timeout = match state.delayed_by {
            CreatureAhead::Walker | CreatureAhead::Queue => WALKER_TIMEOUT,
            _ => BODY_TIMEOUT,
        } + self.stepper.stride / self.speed;
        if *outcome == StepOutcome::Continues
            && (state.pressing_for >= WALL_TIMEOUT || state.no_nearer_for >= timeout)
        {
            *outcome = StepOutcome::Stalled;
        }
        Ok(step)
    }

    fn has_met_target(&mut self) -> Result<bool, Unresolved> {
        if self.state.hidden_for > 0.0 {
            self.state.hidden_for -= self.dt;
            return Ok(false);
        }
        let view = self.goal.view(self.stepper, &self.body.position)?;
        if matches!(view, View::Hidden(_)) {
            self.state.hidden_for = LOOK_EVERY;
        }
        Ok(view == View::Clear)
    }

    pub(crate) fn at(&self) -> &Position {
        &self.body.position
    }

    /// A waypoint is behind it once it stands on it, or can walk to the next from where it is.
    fn pass_waypoints(&mut self, looks: bool) -> Result<(), Unresolved> {
        while let Some(leg) = self.route.legs.get(self.state.leg) {
            let distance = flat(self.at().displacement_to(&leg.end)).length();
            let next = self.route.legs.get(self.state.leg + 1);
            let next = next.filter(|next| next.stride.is_none() && leg.stride.is_none());
            let near = distance < self.speed * self.dt * 2.0
                || looks && self.state.strayed && distance < LOOK_RANGE.1;
            let passed = match next {
                _ if is_at(self.at(), &leg.end) => true,
                Some(next) if near => {
                    let ignored = IgnoredObjects {
                        creatures: true,
                        doors: false,
                        target: self.goal.object(),
                    };
                    let body = self.body;
                    self.stepper.without(ignored, |stepper| {
                        stepper.reaches(body, &next.end, AllowedContact::Slide)
                    })?
                }
                _ => false,
            };
            if !passed {
                break;
            }
            self.state.leg += 1;
            (self.state.strayed, self.state.clear_for) = (self.state.dodge.is_some(), 0.0);
        }
        Ok(())
    }

    /// Makes one of the search's own strides, once it has waited as long as that takes to walk.
    fn stride(&mut self, leg: &Leg, aim: Vec3, speed: f32) -> Result<Step, Unresolved> {
        /// Metres by which the stride may miss the spot that it reached in the search.
        const MISS: f32 = 0.05;
        self.state.saved += speed * self.dt;
        let length = self.at().displacement_to(&leg.end).length().min(aim.length());
        if self.state.saved < length {
            return Ok(self.state.stand(self.body, StepOutcome::Continues));
        }
        self.state.saved = (self.state.saved - length).min(speed * self.dt);
        let stride = self.stepper.step(self.body, aim)?;
        let miss = stride.body.position.displacement_to(&leg.end).length();
        if stride.outcome != Outcome::Ok || miss > MISS {
            self.state.saved = length;
            return self.stay_or_fall(&stride, Vec3::ZERO);
        }
        (self.state.leg, self.state.creature_ahead) = (self.state.leg + 1, CreatureAhead::None);
        self.state.asked = self.stepper.offset_of(self.body, aim);
        let outcome =
            if stride.body.on_walkable() { StepOutcome::Continues } else { StepOutcome::Airborne };
        Ok(self.state.take(stride, outcome))
    }

    fn walk(&mut self, leg: &Leg, speed: f32, left: f32, looks: bool) -> Result<Step, Unresolved> {
        let to_waypoint = flat(self.at().displacement_to(&leg.end));
        let (way, distance) = to_waypoint.normalize_and_length();
        if distance <= ON_THE_SPOT {
            // It is right above or below the waypoint.
            return Ok(self.state.stand(self.body, StepOutcome::Stalled));
        }
        if looks {
            self.steer(way, distance, (left - self.goal.reach()).max(left.min(LOOK_RANGE.0)))?;
        }
        let way = self.state.dodge.unwrap_or(way);
        let heading = turned(self.at().rotation.rotate(Vec3::Y), way, TURN_RATE * self.dt);
        let slope = over_ground(self.body, way).length();
        let length = (speed * self.dt / slope).min(distance).min(left);
        // The last few centimetres to a waypoint are not worth turning for.
        let (length, rotation) = match heading.dot(way) >= FACES {
            true => (length, facing(heading)),
            false if distance < radius(self.stepper.actor) * 0.1 => (length, self.at().rotation),
            false => (0.0, facing(heading)),
        };
        let mut stride = self.stepper.step_facing(self.body, way * length, rotation)?;
        let moved = self.at().displacement_to(&stride.body.position);
        let least_gain = match self.state.creature_ahead {
            _ if self.stepper.creature(stride.hit, self.at()).is_none() => LEAST_GAIN,
            CreatureAhead::Queue | CreatureAhead::OnTheGoal => 0.9,
            // It slips past, however slowly.
            _ => 0.05,
        };
        if !stays_on_foot(&stride) || moved.dot(way) < length * least_gain {
            return self.stay_or_fall(&stride, way * speed);
        }
        // The pipeline sets a body down on any floor within its step, even if its own has just gone.
        if moved.z < -(length * 1.2 + SAME_FLOOR) {
            if !is_supported(self.stepper.pipeline, self.stepper.actor, self.body)? {
                return Ok(self.state.fall(self.body, way * speed));
            }
            stride = self.stepper.step_facing(self.body, way * length, rotation)?;
        }
        self.state.asked = self.stepper.offset_of(self.body, way * length);
        self.state.pressing_for = 0.0;
        self.state.clear_for -= length;
        self.state.open_for -= length;
        Ok(self.state.take(stride, StepOutcome::Continues))
    }

    /// Stays where it is, since a stride went wrong; or falls, if that is because the floor is gone.
    fn stay_or_fall(&mut self, stride: &Resolution, velocity: Vec3) -> Result<Step, Unresolved> {
        if !is_supported(self.stepper.pipeline, self.stepper.actor, self.body)? {
            return Ok(self.state.fall(self.body, velocity));
        }
        if stride.hit.is_some_and(|hit| self.goal.is(hit)) {
            return Ok(self.state.stand(self.body, StepOutcome::Met));
        }
        let mut met = stride.collided.iter().map(|&id| Some(Surface::Object(id)));
        self.state.clear_for = 0.0;
        if let Some(other) = met.find_map(|surface| self.stepper.creature(surface, self.at())) {
            self.state.hindrance = Some(other.surface());
            if self.state.creature_ahead == CreatureAhead::None {
                self.state.creature_ahead = self.classify(other);
            }
        } else if self.state.dodge.is_none() && self.state.creature_ahead == CreatureAhead::None {
            (self.state.hindrance, self.state.delayed_by) = (stride.hit, CreatureAhead::None);
            self.state.pressing_for += self.dt;
        }
        Ok(self.state.stand(self.body, StepOutcome::Continues))
    }
}

impl FollowState {
    fn note_progress(&mut self, left: f32, speed: f32, dt: f32) {
        /// It is nearer once it has gained what it walks in this many seconds, or this many metres.
        const NEARER: (f32, f32) = (0.1, 0.2);
        if self.nearest.is_none_or(|nearest| left < nearest - (speed * NEARER.0).min(NEARER.1)) {
            (self.nearest, self.no_nearer_for, self.delayed_by) =
                (Some(left), 0.0, CreatureAhead::None);
        } else {
            self.no_nearer_for += dt;
        }
        if self.creature_ahead != CreatureAhead::None {
            self.delayed_by = self.creature_ahead;
        }
    }
}

/// `heading` turned towards the unit vector `way`, by at most `angle` radians.
pub(crate) fn turned(heading: Vec3, way: Vec3, angle: f32) -> Vec3 {
    let heading = flat(heading).normalize_or(way);
    // The cosine is at most this, so small turns need no trigonometry.
    if heading.dot(way) >= 1.0 - angle * angle * (0.5 - angle * angle / 24.0) {
        return way;
    }
    let (sin, cos) = libm::sincosf(angle);
    let right = right_of(heading);
    heading * cos + right * sin.copysign(right.dot(way))
}
