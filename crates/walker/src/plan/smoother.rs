//! From the zigzag that a search finds to the few straight legs that a walker follows.

use footfall_physics::{
    Body, Kind, ObjectId, Obstacle, Position, Resolution, State, Unresolved, Vec3,
};
use smallvec::SmallVec;

use super::graph::{ReachedBy, WalkNode};
use crate::route::Route;
use crate::stepper::{AllowedContact, Stepper, flat};

/// The longest leg, in metres. A walker checks the whole of the next before it turns onto it.
pub(super) const LONGEST_LEG: f32 = 16.0;

/// A route stride by stride, which is being straightened.
pub(super) struct RouteSmoother {
    /// The body after each stride, and that stride's aim. The first is the start.
    points: Vec<(Body, Vec3)>,
    /// The legs so far, which end at this point.
    legs: Vec<(Position, Option<Vec3>)>,
    done: usize,
    /// Metres still to be left as the search's own strides.
    exact_for: f32,
}

impl RouteSmoother {
    /// Walks a search's route again, stride by stride. The route ends where it first leaves the
    /// ground, since a walker plans again when it lands. Also returns the first closed door that the
    /// route touches and the strides up to there, which matter if it was found as if there were none.
    pub(super) fn retrace(
        stepper: &mut Stepper,
        nodes: &[WalkNode],
        goal: &Position,
        exact_for: f32,
    ) -> Result<(Self, Option<(ObjectId, usize)>), Unresolved> {
        let (mut points, mut door, mut on_foot) = (vec![(nodes[0].body, Vec3::ZERO)], None, true);
        for pair in nodes.windows(2) {
            let (mut end, to) = (pair[0].body, &pair[1].body.position);
            let mut met = SmallVec::<[ObjectId; 8]>::new();
            on_foot &= end.on_walkable();
            replay(stepper, pair, goal, |aim, stride| {
                met.extend_from_slice(&stride.collided);
                end = stride.body;
                points.extend(on_foot.then_some((end, aim)));
            })?;
            if matches!(pair[1].reached_by, ReachedBy::WalkAtGoal) {
                // The stride that stopped the walk was not among those passed.
                let aim = flat(end.position.displacement_to(to)).clamp_length_max(stepper.stride);
                met.extend(stepper.try_step(&end, aim)?.collided);
            }
            door = door.or_else(|| Some((closed_door(stepper, &met, to)?, points.len() - 1)));
        }
        Ok((Self { points, legs: Vec::new(), done: 0, exact_for }, door))
    }

    /// The same route, ended after at most so many strides.
    pub(super) fn cut(mut self, strides: usize) -> Self {
        self.points.truncate(strides.saturating_add(1));
        self
    }

    /// The body at the end of the route.
    pub(super) fn end(&self) -> Body {
        self.points[self.points.len() - 1].0
    }

    /// Adds one leg. Returns the route when it is whole.
    pub(super) fn straighten(
        &mut self,
        stepper: &mut Stepper,
    ) -> Result<Option<Route>, Unresolved> {
        let Some(&(next, aim)) = self.points.get(self.done + 1) else {
            return Ok(Some(Route::new(std::mem::take(&mut self.legs))));
        };
        let straight = if self.exact_for > 0.0 { None } else { self.furthest_in_line(stepper)? };
        if let Some(index) = straight {
            self.legs.push((self.points[index].0.position, None));
            self.done = index;
        } else {
            self.legs.push((next.position, Some(aim)));
            (self.done, self.exact_for) = (self.done + 1, self.exact_for - aim.length());
        }
        Ok(None)
    }

    /// A distant point that can be walked to in a straight line: touching nothing if that gets
    /// anywhere, and otherwise sliding.
    fn furthest_in_line(&self, stepper: &mut Stepper) -> Result<Option<usize>, Unresolved> {
        /// Metres: shorter legs that touch nothing are not worth their turns.
        const SHORT: f32 = 2.0;
        let from = &self.points[self.done].0;
        let strides = |metres: f32| (metres / stepper.stride).ceil() as usize;
        let (most, short) = (strides(LONGEST_LEG), strides(SHORT));
        for (allowed, most, least) in
            [(AllowedContact::Nothing, most, short), (AllowedContact::Slide, short * 2, 1)]
        {
            let mut ahead = most.min(self.points.len() - 1 - self.done);
            while ahead >= least {
                let to = &self.points[self.done + ahead].0;
                if to.on_walkable() && stepper.reaches(from, &to.position, allowed)? {
                    return Ok(Some(self.done + ahead));
                }
                ahead -= ahead.div_ceil(5);
            }
        }
        Ok(None)
    }
}

/// Makes the strides from one node to the next.
fn replay(
    stepper: &mut Stepper,
    pair: &[WalkNode],
    goal: &Position,
    mut passed: impl FnMut(Vec3, &Resolution),
) -> Result<(), Unresolved> {
    let mut body = pair[0].body;
    match pair[1].reached_by {
        ReachedBy::NoStride => {}
        ReachedBy::WalkAtGoal => {
            stepper.head_for(&body, goal, AllowedContact::Slide, passed)?;
        }
        ReachedBy::Strides { aim, count } => {
            for _ in 0..count {
                let stride = stepper.try_step(&body, aim)?;
                passed(aim, &stride);
                body = stride.body;
            }
        }
    }
    Ok(())
}

/// The first closed door among some objects that a body at `near` has met.
pub(super) fn closed_door(
    stepper: &Stepper,
    met: &[ObjectId],
    near: &Position,
) -> Option<ObjectId> {
    met.iter().copied().find(|&id| {
        stepper.object(id, near).map(Obstacle::profile).is_some_and(|object| {
            object.kind == Kind::Door && !object.state.contains(State::ETHEREAL)
        })
    })
}
