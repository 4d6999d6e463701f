//! A planned way to a goal.

use footfall_physics::{Position, Vec3};

use crate::Cause;
use crate::stepper::flat;

/// One stretch of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) end: Position,
    /// Where smaller steps might not get through, the one stride that the search made. Otherwise
    /// the leg is a straight walk.
    pub(crate) stride: Option<Vec3>,
    /// Metres from its end to the end of the route.
    pub(crate) rest: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    pub(crate) legs: Vec<Leg>,
    /// Why it leads only as near to a target as the search got, if it does.
    pub(crate) shortfall: Option<Cause>,
}

impl Route {
    pub(crate) fn new(legs: impl IntoIterator<Item = (Position, Option<Vec3>)>) -> Self {
        let leg = |(end, stride)| Leg { end, stride, rest: 0.0 };
        let mut legs: Vec<_> = legs.into_iter().map(leg).collect();
        for index in (1..legs.len()).rev() {
            let Leg { end, rest, .. } = legs[index];
            legs[index - 1].rest = rest + flat(legs[index - 1].end.displacement_to(&end)).length();
        }
        Self { legs, shortfall: None }
    }

    /// Metres left for a walker at `at`, on the leg with this index.
    pub(crate) fn left(&self, at: &Position, leg: usize) -> f32 {
        self.legs.get(leg).map_or(0.0, |leg| flat(at.displacement_to(&leg.end)).length() + leg.rest)
    }

    /// The corners of its next `metres`, beginning with `at`.
    pub(crate) fn ahead(&self, at: &Position, leg: usize, mut metres: f32) -> Vec<Position> {
        let mut corners = vec![*at];
        for leg in self.legs.iter().skip(leg) {
            let from = corners[corners.len() - 1];
            let way = from.displacement_to(&leg.end);
            corners.push(from.offset(way.clamp_length_max(metres)));
            metres -= way.length();
            if metres <= 0.0 {
                break;
            }
        }
        corners
    }

    /// Whether what is left of it comes within `radius` of a spot.
    pub(crate) fn passes(&self, at: &Position, leg: usize, spot: &Position, radius: f32) -> bool {
        let mut from = spot.displacement_to(at);
        self.legs.iter().skip(leg).any(|leg| {
            let start = std::mem::replace(&mut from, spot.displacement_to(&leg.end));
            let along = from - start;
            let share = (-start.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
            (start + along * share).length() <= radius
        })
    }
}
