//! Context steering: each direction's interest, weighed against its danger.
//!
//! Danger is found by walking ahead with the pipeline, so it knows bodies, walls and edges exactly
//! as a real step will.

use footfall_physics::{Body, Obstacle, Surface, Unresolved, Vec3};

use crate::stepper::{IgnoredObjects, Stepper, flat, object_radius, radius, stays_on_foot};

/// The directions besides straight on, whose interest is 1: the cosine and sine of the turn to the
/// right, and the interest. The right is always a little ahead, so two who meet choose opposite sides.
const TURNS: [(f32, f32, f32); 12] = [
    (0.966, 0.259, 0.95),
    (0.866, 0.5, 0.88),
    (0.966, -0.259, 0.82),
    (0.707, 0.707, 0.76),
    (0.866, -0.5, 0.7),
    (0.423, 0.906, 0.6),
    (0.707, -0.707, 0.56),
    (0.423, -0.906, 0.44),
    (0.0, 1.0, 0.42),
    (0.0, -1.0, 0.3),
    (-0.5, 0.866, 0.2),
    (-0.5, -0.866, 0.12),
];

/// The interest kept by a direction on the other side from the last one chosen. Changing sides
/// lightly is what makes a walker jitter.
const SIDE_CHANGE_FACTOR: f32 = 0.6;

/// What lies in one direction.
#[derive(Clone, Copy)]
pub(crate) struct Lookahead {
    /// From 0, if the way is clear as far as it looked, to 1, if it cannot move at all.
    pub(crate) danger: f32,
    /// The object or edge that ends the way. Walls that it slides along only shorten it.
    pub(crate) hazard: Option<Surface>,
}

impl Lookahead {
    /// Whether nothing so much as turned a stride.
    pub(crate) fn is_clear(&self) -> bool {
        /// The strides' lengths need not add up exactly.
        const ROUNDING: f32 = 1e-3;
        self.hazard.is_none() && self.danger < ROUNDING
    }
}

/// Walks up to `range` metres along the unit vector `way`.
pub(crate) fn look(
    stepper: &mut Stepper,
    from: &Body,
    way: Vec3,
    range: f32,
) -> Result<Lookahead, Unresolved> {
    let step_up = stepper.actor.model.step_up * stepper.actor.profile.scale;
    let (mut body, mut tried, mut gained, mut hazard) = (*from, 0.0, 0.0, None);
    while tried < range && hazard.is_none() {
        // The first stride is short, to tell a little room from none.
        let length = if tried == 0.0 { stepper.stride * 0.5 } else { stepper.stride };
        let length = length.min(range - tried).max(0.01);
        let stride = stepper.try_step(&body, way * length)?;
        let moved = body.position.displacement_to(&stride.body.position);
        // A drop that it could not climb back up is an edge too.
        if !stays_on_foot(&stride) || moved.z < -step_up.max(length * 1.2) {
            hazard = Some(Surface::Edge);
            break;
        }
        hazard = stride.hit.filter(|hit| matches!(hit, Surface::Object(_) | Surface::Edge));
        gained += match (stride.hit, hazard) {
            (None, _) => length,
            (_, None) => flat(moved).dot(way),
            (_, Some(_)) => flat(moved).dot(way) * 0.5,
        };
        (body, tried) = (stride.body, tried + length);
    }
    Ok(Lookahead { danger: (1.0 - gained / range).clamp(0.0, 1.0), hazard })
}

/// The best direction for a walker that wants to go along `way`, where it has seen `ahead`, and
/// perhaps an `other` body; and whether that direction is clear. One is walked only if that body
/// leaves it a chance of being the best.
pub(crate) fn choose(
    stepper: &mut Stepper,
    from: &Body,
    (way, ahead): (Vec3, Lookahead),
    other: Option<&Obstacle>,
    range: f32,
    last_choice: Option<Vec3>,
) -> Result<(Vec3, bool), Unresolved> {
    let right = right_of(way);
    let side = last_choice.map_or(0.0, |last| last.dot(right));
    let disc = other.map(|other| {
        (
            flat(from.position.displacement_to(other.position())),
            radius(stepper.actor) + object_radius(other),
        )
    });
    let mut options = TURNS.map(|(cos, sin, interest)| {
        let interest = if sin * side < 0.0 { interest * SIDE_CHANGE_FACTOR } else { interest };
        let direction = (way * cos + right * sin).normalize();
        let room = disc.and_then(|(centre, radius)| run_to_disc(direction, centre, radius));
        let at_best = room.map_or(1.0, |room| ((room + stepper.stride * 0.5) / range).min(1.0));
        (interest * at_best, interest, direction)
    });
    options.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut best, mut best_worth) = ((way, ahead.is_clear()), 1.0 - ahead.danger);
    for (at_best, interest, direction) in options {
        if at_best > best_worth {
            let lookahead = look(stepper, from, direction, range)?;
            let worth =
                if lookahead.is_clear() { interest } else { interest * (1.0 - lookahead.danger) };
            if worth > best_worth {
                (best, best_worth) = ((direction, lookahead.is_clear()), worth);
            }
        }
    }
    Ok(best)
}

/// Metres along a unit vector to the rim of a disc, if it leads into that.
fn run_to_disc(direction: Vec3, centre: Vec3, radius: f32) -> Option<f32> {
    let abreast = centre.dot(direction);
    let depth_squared = radius * radius - (centre.length_squared() - abreast * abreast);
    (abreast > 0.0 && depth_squared > 0.0).then(|| (abreast - depth_squared.sqrt()).max(0.0))
}

/// Metres of floor to the right of a walker in a passage, creatures apart. `None` in the open.
pub(crate) fn room_on_the_right(
    stepper: &mut Stepper,
    from: &Body,
    way: Vec3,
) -> Result<Option<f32>, Unresolved> {
    // Wider than this, two groups find their way through each other without lanes.
    let (passage, right) = (stepper.stride * 7.0, right_of(way));
    stepper.without(IgnoredObjects { creatures: true, ..IgnoredObjects::default() }, |stepper| {
        let mut room =
            |side| look(stepper, from, side, passage).map(|p| (1.0 - p.danger) * passage);
        let on_the_right = room(right)?;
        Ok((on_the_right < passage && on_the_right + room(-right)? < passage)
            .then_some(on_the_right))
    })
}

/// The first of some turns, each a cosine and a sine to the right, that has room for a stride.
pub(crate) fn first_clear(
    stepper: &mut Stepper,
    from: &Body,
    way: Vec3,
    turns: &[(f32, f32)],
) -> Result<Option<Vec3>, Unresolved> {
    for &(cos, sin) in turns {
        let direction = (way * cos + right_of(way) * sin).normalize();
        let lookahead = look(stepper, from, direction, stepper.stride * 1.5)?;
        if lookahead.hazard.is_none() && lookahead.danger < 0.9 {
            return Ok(Some(direction));
        }
    }
    Ok(None)
}

pub(crate) fn right_of(way: Vec3) -> Vec3 {
    Vec3::new(way.y, -way.x, 0.0)
}
