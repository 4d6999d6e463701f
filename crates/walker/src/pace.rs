//! Following a route, one tick at a time.

use footfall_physics::{Body, ObjectId, Outcome, Position, Resolution, Surface, Unresolved, Vec3};

use crate::Goal;
use crate::feet::{
    Feet, LEAST_GAIN, ON_THE_SPOT, Overlooked, SAME_FLOOR, Touch, facing, flat, is_at,
    is_supported, over_ground, radius, stays_on_foot,
};
use crate::route::{Leg, Route};
use crate::steer::right_of;

/// Braking on arrival, in m/s². From a run of 4 m/s it takes the last metre.
const BRAKING: f32 = 8.0;
/// The speed, in m/s, below which it brakes no further, so that the last centimetres end.
const CREEP: f32 = 0.5;
/// Radians a second: a half turn in a quarter of a second.
const TURN_RATE: f32 = 4.0 * std::f32::consts::PI;
/// The cosine of the widest angle, 30°, between where it faces and where it steps.
const FACES: f32 = 0.866;
/// Seconds between looks ahead.
const LOOK_EVERY: f32 = 0.13;
/// The least and the most that it looks ahead, in metres.
pub(crate) const LOOK_RANGE: (f32, f32) = (1.0, 3.0);
/// Seconds for which it presses against something fixed before it plans again.
const PATIENCE_WITH_WALLS: f32 = 0.1;
/// Seconds for which it may get no nearer, as in a crowd, before it plans again.
const PATIENCE_WITH_BODIES: f32 = 1.5;
/// The same when it is other walkers that are in its way, who may well move on.
const PATIENCE_WITH_WALKERS: f32 = 4.0;

/// What kind of creature is in a walker's way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hold {
    #[default]
    Free,
    /// One that is on a walk of its own.
    Walker,
    /// The same, and it is to be waited for rather than passed.
    Queue,
    Bystander,
    /// A bystander that leaves no room at the goal.
    OnTheGoal,
}

/// How far along its route a walker is. A step is worked out on a copy.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub(crate) leg: usize,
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
    /// Whether someone else has moved or launched it since it last planned.
    pub(crate) displaced: bool,
    /// What was last in its way.
    pub(crate) hindrance: Option<Surface>,
    pub(crate) held: Hold,
    /// The last hold but `Free` since it last got nearer.
    pub(crate) delayed_by: Hold,
}

/// A walker's part of one tick, not yet committed.
pub struct Step {
    /// Where the body ends. If it has moved, this is the last question that the pipeline was asked.
    pub resolution: Resolution,
    /// What the walker is to [accept](crate::Walker::accept) once that is committed.
    pub progress: Progress,
}

/// What a step does to a walk.
pub struct Progress {
    pub(crate) pace: Pace,
    pub(crate) turn: Turn,
}

impl Progress {
    /// Whether the walker has come to a stop, and will end its walk or plan again. The pipeline lets
    /// a stride end in a few solids, so its owner should now free it, before the step is accepted.
    pub fn has_stopped(&self) -> bool {
        matches!(self.turn, Turn::Finished | Turn::Stalled | Turn::Landed)
    }
}

/// What a step means for the walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    GoesOn,
    /// It has come to the end of its route.
    Finished,
    /// The route is no good from here.
    Stalled,
    /// It is off the ground.
    Aloft,
    /// It is on the ground again, or has been put somewhere else.
    Landed,
}

/// A walker on its route, for one tick.
pub(crate) struct Going<'g, 'f, 'p> {
    pub(crate) feet: &'g mut Feet<'f, 'p>,
    pub(crate) route: &'g Route,
    pub(crate) goal: &'g Goal,
    pub(crate) body: &'g Body,
    /// The ids of those who are on a walk, ascending.
    pub(crate) walking: &'g [ObjectId],
    pub(crate) speed: f32,
    pub(crate) dt: f32,
    pub(crate) pace: Pace,
}

impl Pace {
    pub(crate) fn stand(self, body: &Body, turn: Turn) -> Step {
        self.take(Resolution::untouched(Outcome::Still, *body), turn)
    }

    #[inline]
    pub(crate) fn take(self, resolution: Resolution, turn: Turn) -> Step {
        Step { resolution, progress: Progress { pace: self, turn } }
    }

    /// The start of a new route, which was planned because of `hindrance`.
    pub(crate) fn after(hindrance: Option<Surface>) -> Self {
        Self { hindrance, ..Self::default() }
    }

    /// The same place on the route, with its patience restored.
    pub(crate) fn afresh(self) -> Self {
        Self { nearest: None, pressing_for: 0.0, ..self }
    }

    /// Lets go of the ground, with this velocity.
    pub(crate) fn fall(self, body: &Body, velocity: Vec3) -> Step {
        self.stand(&Body { contact: None, sliding_normal: None, velocity, ..*body }, Turn::Aloft)
    }
}

impl Going<'_, '_, '_> {
    pub(crate) fn step(mut self) -> Result<Step, Unresolved> {
        let looks = self.pace.look_in <= 0.0;
        self.pace.look_in = if looks { LOOK_EVERY } else { self.pace.look_in } - self.dt;
        self.pace.keeps_right -= self.dt;
        self.pass_waypoints(looks)?;
        let left = self.route.left(self.at(), self.pace.leg) - self.goal.reach;
        let leg = self.route.legs.get(self.pace.leg);
        let Some(leg) = leg.filter(|_| self.goal.reach == 0.0 || left > ON_THE_SPOT) else {
            return Ok(self.pace.stand(self.body, Turn::Finished));
        };
        let speed = self.speed.min((2.0 * BRAKING * left).sqrt().max(CREEP));
        let mut step = match leg.stride {
            Some(aim) => self.stride(leg, aim, speed)?,
            None => self.walk(leg, speed, left, looks)?,
        };
        let Progress { pace, turn } = &mut step.progress;
        pace.note_progress(left, self.speed, self.dt);
        let patience = match pace.delayed_by {
            Hold::Walker | Hold::Queue => PATIENCE_WITH_WALKERS,
            _ => PATIENCE_WITH_BODIES,
        } + self.feet.stride / self.speed;
        if *turn == Turn::GoesOn
            && (pace.pressing_for >= PATIENCE_WITH_WALLS || pace.no_nearer_for >= patience)
        {
            *turn = Turn::Stalled;
        }
        Ok(step)
    }

    pub(crate) fn at(&self) -> &Position {
        &self.body.position
    }

    /// A waypoint is behind it once it stands on it, or can walk to the next from where it is.
    fn pass_waypoints(&mut self, looks: bool) -> Result<(), Unresolved> {
        while let Some(leg) = self.route.legs.get(self.pace.leg) {
            let distance = flat(self.at().displacement_to(&leg.end)).length();
            let next = self.route.legs.get(self.pace.leg + 1);
            let next = next.filter(|next| next.stride.is_none() && leg.stride.is_none());
            let near = distance < self.speed * self.dt * 2.0
                || looks && self.pace.strayed && distance < LOOK_RANGE.1;
            let passed = match next {
                _ if is_at(self.at(), &leg.end) => true,
                Some(next) if near => {
                    let gone =
                        Overlooked { creatures: true, doors: false, target: self.goal.object };
                    let body = self.body;
                    self.feet.without(gone, |feet| feet.reaches(body, &next.end, Touch::Slide))?
                }
                _ => false,
            };
            if !passed {
                break;
            }
            self.pace.leg += 1;
            (self.pace.strayed, self.pace.clear_for) = (self.pace.dodge.is_some(), 0.0);
        }
        Ok(())
    }

    /// Makes one of the search's own strides, once it has waited as long as that takes to walk.
    fn stride(&mut self, leg: &Leg, aim: Vec3, speed: f32) -> Result<Step, Unresolved> {
        /// Metres by which the stride may miss the spot that it reached in the search.
        const MISS: f32 = 0.05;
        self.pace.saved += speed * self.dt;
        let length = self.at().displacement_to(&leg.end).length().min(aim.length());
        if self.pace.saved < length {
            return Ok(self.pace.stand(self.body, Turn::GoesOn));
        }
        self.pace.saved = (self.pace.saved - length).min(speed * self.dt);
        let stride = self.feet.step(self.body, aim)?;
        let miss = stride.body.position.displacement_to(&leg.end).length();
        if stride.outcome != Outcome::Ok || miss > MISS {
            self.pace.saved = length;
            return self.refuse(&stride, Vec3::ZERO);
        }
        (self.pace.leg, self.pace.held) = (self.pace.leg + 1, Hold::Free);
        let turn = if stride.body.on_walkable() { Turn::GoesOn } else { Turn::Aloft };
        Ok(self.pace.take(stride, turn))
    }

    fn walk(&mut self, leg: &Leg, speed: f32, left: f32, looks: bool) -> Result<Step, Unresolved> {
        let to_waypoint = flat(self.at().displacement_to(&leg.end));
        let (way, distance) = to_waypoint.normalize_and_length();
        if distance <= ON_THE_SPOT {
            // It is right above or below the waypoint.
            return Ok(self.pace.stand(self.body, Turn::Stalled));
        }
        if looks {
            self.steer(way, distance, left)?;
        }
        let way = self.pace.dodge.unwrap_or(way);
        let heading = turned(self.at().rotation.rotate(Vec3::Y), way, TURN_RATE * self.dt);
        let slope = over_ground(self.body, way).length();
        let length = (speed * self.dt / slope).min(distance).min(left);
        // The last few centimetres to a waypoint are not worth turning for.
        let (length, rotation) = match heading.dot(way) >= FACES {
            true => (length, facing(heading)),
            false if distance < radius(self.feet.actor) * 0.1 => (length, self.at().rotation),
            false => (0.0, facing(heading)),
        };
        let mut stride = self.feet.step_facing(self.body, way * length, rotation)?;
        let moved = self.at().displacement_to(&stride.body.position);
        let least_gain = match self.pace.held {
            _ if self.feet.creature(stride.hit, self.at()).is_none() => LEAST_GAIN,
            Hold::Queue | Hold::OnTheGoal => 0.9,
            // It slips past, however slowly.
            _ => 0.05,
        };
        if !stays_on_foot(&stride) || moved.dot(way) < length * least_gain {
            return self.refuse(&stride, way * speed);
        }
        // The pipeline sets a body down on any floor within its step, even if its own has just gone.
        if moved.z < -(length * 1.2 + SAME_FLOOR) {
            if !is_supported(self.feet.pipeline, self.feet.actor, self.body)? {
                return Ok(self.pace.fall(self.body, way * speed));
            }
            stride = self.feet.step_facing(self.body, way * length, rotation)?;
        }
        self.pace.pressing_for = 0.0;
        self.pace.clear_for -= length;
        self.pace.open_for -= length;
        Ok(self.pace.take(stride, Turn::GoesOn))
    }

    /// Stays where it is, since a stride went wrong; or falls, if that is because the floor is gone.
    fn refuse(&mut self, stride: &Resolution, velocity: Vec3) -> Result<Step, Unresolved> {
        if !is_supported(self.feet.pipeline, self.feet.actor, self.body)? {
            return Ok(self.pace.fall(self.body, velocity));
        }
        if stride.hit.is_some_and(|hit| self.goal.is(hit)) {
            return Ok(self.pace.stand(self.body, Turn::Finished));
        }
        let mut met = stride.collided.iter().map(|&id| Some(Surface::Object(id)));
        self.pace.clear_for = 0.0;
        if let Some(other) = met.find_map(|surface| self.feet.creature(surface, self.at())) {
            self.pace.hindrance = Some(other.surface());
            if self.pace.held == Hold::Free {
                self.pace.held = self.hold_of(other);
            }
        } else if self.pace.dodge.is_none() && self.pace.held == Hold::Free {
            (self.pace.hindrance, self.pace.delayed_by) = (stride.hit, Hold::Free);
            self.pace.pressing_for += self.dt;
        }
        Ok(self.pace.stand(self.body, Turn::GoesOn))
    }
}

impl Pace {
    fn note_progress(&mut self, left: f32, speed: f32, dt: f32) {
        /// It is nearer once it has gained what it walks in this many seconds, or this many metres.
        const NEARER: (f32, f32) = (0.1, 0.2);
        if self.nearest.is_none_or(|nearest| left < nearest - (speed * NEARER.0).min(NEARER.1)) {
            (self.nearest, self.no_nearer_for, self.delayed_by) = (Some(left), 0.0, Hold::Free);
        } else {
            self.no_nearer_for += dt;
        }
        if self.held != Hold::Free {
            self.delayed_by = self.held;
        }
    }
}

/// `heading` turned towards the unit vector `way`, by at most `angle` radians.
fn turned(heading: Vec3, way: Vec3, angle: f32) -> Vec3 {
    let heading = flat(heading).normalize_or(way);
    // The cosine is at most this, so small turns need no trigonometry.
    if heading.dot(way) >= 1.0 - angle * angle * (0.5 - angle * angle / 24.0) {
        return way;
    }
    let (sin, cos) = libm::sincosf(angle);
    let right = right_of(heading);
    heading * cos + right * sin.copysign(right.dot(way))
}
