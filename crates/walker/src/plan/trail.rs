//! From the zigzag that a search finds to the few straight legs that a walker follows.

use footfall_physics::{
    Body, Kind, ObjectId, Obstacle, Position, Resolution, State, Unresolved, Vec3,
};
use smallvec::SmallVec;

use super::lattice::{Came, Node};
use crate::feet::{Feet, Touch, flat};
use crate::route::Route;

/// The longest leg, in metres. A walker checks the whole of the next before it turns onto it.
pub(super) const LONGEST_LEG: f32 = 16.0;

/// A route stride by stride, which is being straightened.
pub(super) struct Trail {
    /// The body after each stride, and that stride's aim. The first is the start.
    prints: Vec<(Body, Vec3)>,
    /// The legs so far, which end at this print.
    legs: Vec<(Position, Option<Vec3>)>,
    done: usize,
    /// Metres still to be left as the search's own strides.
    exact_for: f32,
}

impl Trail {
    /// Walks a search's route again, stride by stride. The trail ends where it first leaves the
    /// ground, since a walker plans again when it lands. Also returns the first closed door that the
    /// route touches, which matters if it was found as if there were none.
    pub(super) fn retrace(
        feet: &mut Feet,
        nodes: &[Node],
        goal: &Position,
        exact_for: f32,
    ) -> Result<(Self, Option<ObjectId>), Unresolved> {
        let (mut prints, mut door, mut on_foot) = (vec![(nodes[0].body, Vec3::ZERO)], None, true);
        for pair in nodes.windows(2) {
            let (mut end, to) = (pair[0].body, &pair[1].body.position);
            let mut met = SmallVec::<[ObjectId; 8]>::new();
            on_foot &= end.on_walkable();
            replay(feet, pair, goal, |aim, stride| {
                met.extend_from_slice(&stride.collided);
                end = stride.body;
                prints.extend(on_foot.then_some((end, aim)));
            })?;
            if matches!(pair[1].came, Came::ForTheGoal) {
                // The stride that stopped the walk was not among those passed.
                let aim = flat(end.position.displacement_to(to)).clamp_length_max(feet.stride);
                met.extend(feet.try_step(&end, aim)?.collided);
            }
            door = door.or_else(|| closed_door(feet, &met, to));
        }
        Ok((Self { prints, legs: Vec::new(), done: 0, exact_for }, door))
    }

    /// Adds one leg. Returns the route when it is whole.
    pub(super) fn straighten(&mut self, feet: &mut Feet) -> Result<Option<Route>, Unresolved> {
        let Some(&(next, aim)) = self.prints.get(self.done + 1) else {
            return Ok(Some(Route::new(std::mem::take(&mut self.legs))));
        };
        let straight = if self.exact_for > 0.0 { None } else { self.furthest_in_line(feet)? };
        if let Some(index) = straight {
            self.legs.push((self.prints[index].0.position, None));
            self.done = index;
        } else {
            self.legs.push((next.position, Some(aim)));
            (self.done, self.exact_for) = (self.done + 1, self.exact_for - aim.length());
        }
        Ok(None)
    }

    /// A distant print that can be walked to in a straight line: touching nothing if that gets
    /// anywhere, and otherwise sliding.
    fn furthest_in_line(&self, feet: &mut Feet) -> Result<Option<usize>, Unresolved> {
        /// Metres: shorter legs that touch nothing are not worth their turns.
        const SHORT: f32 = 2.0;
        let from = &self.prints[self.done].0;
        let strides = |metres: f32| (metres / feet.stride).ceil() as usize;
        let (most, short) = (strides(LONGEST_LEG), strides(SHORT));
        for (touch, most, least) in [(Touch::Nothing, most, short), (Touch::Slide, short * 2, 1)] {
            let mut ahead = most.min(self.prints.len() - 1 - self.done);
            while ahead >= least {
                let to = &self.prints[self.done + ahead].0;
                if to.on_walkable() && feet.reaches(from, &to.position, touch)? {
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
    feet: &mut Feet,
    pair: &[Node],
    goal: &Position,
    mut passed: impl FnMut(Vec3, &Resolution),
) -> Result<(), Unresolved> {
    let mut body = pair[0].body;
    match pair[1].came {
        Came::Without => {}
        Came::ForTheGoal => drop(feet.head_for(&body, goal, Touch::Slide, passed)?),
        Came::Striding { aim, count } => {
            for _ in 0..count {
                let stride = feet.try_step(&body, aim)?;
                passed(aim, &stride);
                body = stride.body;
            }
        }
    }
    Ok(())
}

/// The first closed door among some objects that a body at `near` has met.
fn closed_door(feet: &Feet, met: &[ObjectId], near: &Position) -> Option<ObjectId> {
    met.iter().copied().find(|&id| {
        feet.object(id, near).map(Obstacle::profile).is_some_and(|object| {
            object.kind == Kind::Door && !object.state.contains(State::ETHEREAL)
        })
    })
}
