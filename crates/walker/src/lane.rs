//! The lane that is kept clear for a walker, and how another steps out of it.

use footfall_physics::{ObjectId, Position, Unresolved, Vec3};

use crate::follow::{LOOK_EVERY, RouteFollower, Step, StepOutcome, TURN_RATE, turned};
use crate::steer::{look, right_of};
use crate::stepper::{facing, flat, radius, stays_on_foot};

/// Metres of a walker's route that are kept clear for it.
pub(crate) const LANE_LENGTH: f32 = 6.0;
/// Metres that are left between a lane's owner and those who stand beside it.
const MARGIN: f32 = 0.3;
/// The ways out of a lane, the best first: so much to the nearer side, and so much along it.
const WAYS_OUT: [(f32, f32); 6] =
    [(1.0, 0.0), (0.71, 0.71), (0.34, 0.94), (0.0, 1.0), (-0.34, 0.94), (-0.71, 0.71)];

/// The next few metres of a walker's route.
#[derive(Clone)]
pub(crate) struct Lane {
    /// At least two, beginning where the walker stands.
    pub(crate) corners: Vec<Position>,
    pub(crate) radius: f32,
}

/// A walker's wait for others to pass.
pub(crate) struct Turn {
    /// The way that it was going.
    pub(crate) heading: Vec3,
    pub(crate) lanes: Vec<(ObjectId, Lane)>,
}

impl Lane {
    pub(crate) fn heading(&self) -> Vec3 {
        let end = &self.corners[self.corners.len() - 1];
        flat(self.corners[0].displacement_to(end)).normalize_or_zero()
    }

    /// The vector to a spot from the nearest point of the lane, and the lane's direction there.
    fn offset_of(&self, spot: &Position) -> (Vec3, Vec3) {
        let offsets = self.corners.windows(2).map(|pair| {
            let (along, to) = (pair[0].displacement_to(&pair[1]), pair[0].displacement_to(spot));
            let share = (to.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
            (to - along * share, flat(along).normalize_or(self.heading()))
        });
        offsets.min_by(|a, b| a.0.length().total_cmp(&b.0.length())).unwrap_or_default()
    }

    /// Whether its owner has yet to go by a spot.
    pub(crate) fn leads_past(&self, spot: &Position) -> bool {
        let (to, (offset, along)) = (self.corners[0].displacement_to(spot), self.offset_of(spot));
        offset.length() < LANE_LENGTH && to.dot(along) > -self.radius
    }
}

impl RouteFollower<'_, '_, '_> {
    /// Steps out of the nearest lane that it is in, or stands.
    pub(crate) fn give_way(mut self, turn: &Turn) -> Result<Step, Unresolved> {
        let own = radius(self.stepper.actor);
        let inside = turn.lanes.iter().filter_map(|(_, lane)| {
            let (offset, along) = lane.offset_of(self.at());
            (offset.length() < own + lane.radius + MARGIN).then_some((offset, along))
        });
        let Some((offset, along)) = inside.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))
        else {
            return Ok(self.state.stand(self.body, StepOutcome::Continues));
        };
        if self.state.look_in <= 0.0 {
            (self.state.look_in, self.state.dodge) = (LOOK_EVERY, self.way_out(offset, along)?);
        }
        self.state.look_in -= self.dt;
        if let Some(way) = self.state.dodge {
            let heading = turned(self.at().rotation.rotate(Vec3::Y), way, TURN_RATE * self.dt);
            let aim = way * (self.speed * self.dt).min(self.stepper.stride);
            let stride = self.stepper.step_facing(self.body, aim, facing(heading))?;
            if stays_on_foot(&stride) {
                return Ok(self.state.take(stride, StepOutcome::Continues));
            }
        }
        Ok(self.state.stand(self.body, StepOutcome::Continues))
    }

    fn way_out(&mut self, offset: Vec3, along: Vec3) -> Result<Option<Vec3>, Unresolved> {
        /// The share of a stride that may be lost in sliding along a wall.
        const MOST_DANGER: f32 = 0.4;
        let side = right_of(along) * offset.dot(right_of(along)).signum();
        for (aside, on) in WAYS_OUT {
            let way = (side * aside + along * on).normalize_or_zero();
            let ahead = look(self.stepper, self.body, way, self.stepper.stride)?;
            if ahead.hazard.is_none() && ahead.danger < MOST_DANGER {
                return Ok(Some(way));
            }
        }
        Ok(None)
    }
}
