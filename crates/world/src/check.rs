//! Refusing values that make no sense, before anything is changed. Fields are named as in a capture.

use std::fmt::Display;
use std::ops::RangeInclusive;

use footfall_physics::{Body, MAX_QUANTUM, ObjectId, Placement, Position, Profile, Rotation, Vec3};

use crate::{HouseAccess, Object, Refusal, StoreLimits};

/// Metres from a landblock's corner, on any axis. The whole map is 48,960 m across.
const FARTHEST: f32 = 50_000.0;
/// Metres or radians a second. The game caps speed at 50.
const FASTEST: f32 = 10_000.0;
/// The game's objects lie within 0.1 to 20 or so.
const SCALES: RangeInclusive<f32> = 0.01..=100.0;
/// Metres. A sphere cannot reach further than the next land cell.
const RADII: RangeInclusive<f32> = 0.01..=24.0;
/// Lengths of a quaternion that are taken for a rotation written with few digits.
const ROTATION_LENGTHS: RangeInclusive<f32> = 0.9..=1.1;
/// The game scatters over a few metres, with 20 tries.
const SCATTER_RADII: RangeInclusive<f32> = 0.0..=192.0;
const SCATTER_TRIES: RangeInclusive<u32> = 0..=100;
/// The game allows a house 128 guests, and a fork might list a whole allegiance.
const GUESTS: usize = 10_000;
/// Bytes in a world's name.
const NAME_LENGTH: usize = 128;

/// Refuses a value outside `range`.
#[inline]
pub fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Refusal> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Refusal::invalid(
        field,
        format!("{value} is not from {} to {}", range.start(), range.end()),
    ))
}

#[inline]
fn bounded(field: &str, v: Vec3, most: f32) -> Result<Vec3, Refusal> {
    #[cold]
    fn refuse(field: &str, v: Vec3, most: f32) -> Refusal {
        let why =
            if v.is_finite() { format!("is beyond ±{most}") } else { "is not finite".into() };
        Refusal::invalid(field, format!("[{:?}, {:?}, {:?}] {why}", v.x, v.y, v.z))
    }
    if v.abs().cmple(Vec3::splat(most)).all() { Ok(v) } else { Err(refuse(field, v, most)) }
}

/// Refuses to let a count pass the limit of this name.
pub fn room_for(name: &'static str, count: usize, limit: usize) -> Result<(), Refusal> {
    if count <= limit { Ok(()) } else { Err(Refusal::Limit { name, limit: limit as u64 }) }
}

/// Refuses a name that is too long.
pub fn world_name(name: &str) -> Result<(), Refusal> {
    if name.len() > NAME_LENGTH {
        return Err(Refusal::invalid("world", format!("a name has at most {NAME_LENGTH} bytes")));
    }
    Ok(())
}

/// Refuses a time that is not finite.
#[inline]
pub fn time(seconds: f64) -> Result<(), Refusal> {
    if seconds.is_finite() {
        Ok(())
    } else {
        Err(Refusal::invalid("time", format!("{seconds} is not finite")))
    }
}

/// Refuses a `dt` that is longer than one quantum.
pub fn quantum(dt: f32) -> Result<(), Refusal> {
    within("dt", dt, 0.0..=MAX_QUANTUM)
}

/// Refuses a radius that no sweep can have.
pub fn radius(radius: f32) -> Result<(), Refusal> {
    within("radius", radius, RADII)
}

/// Refuses a point far off the map.
#[inline]
pub fn point(field: &str, point: Vec3) -> Result<Vec3, Refusal> {
    bounded(field, point, FARTHEST)
}

/// Refuses a speed far past the game's.
#[inline]
pub fn velocity(field: &str, velocity: Vec3) -> Result<Vec3, Refusal> {
    bounded(field, velocity, FASTEST)
}

/// A rotation that is only roughly of unit length is made so. One that is keeps its bits.
#[inline]
fn rotation(rotation: Rotation) -> Result<Rotation, Refusal> {
    /// Above the rounding of six digits, which is how the game writes them.
    const EXACT: f32 = 1e-5;
    let length = rotation.length();
    if (length - 1.0).abs() <= EXACT {
        Ok(rotation)
    } else if ROTATION_LENGTHS.contains(&length) {
        Ok(rotation.normalized())
    } else {
        Err(Refusal::invalid(
            "rotation",
            format!("a quaternion of length {length:?} is no rotation"),
        ))
    }
}

/// A position with a sound origin and a rotation of unit length.
#[inline]
pub fn position(at: &Position) -> Result<Position, Refusal> {
    Ok(Position {
        cell: at.cell,
        origin: point("origin", at.origin)?,
        rotation: rotation(at.rotation)?,
    })
}

/// A command's `to`, which must lie within the longest move of `from`.
#[inline]
pub fn destination(
    from: &Position,
    to: &Position,
    limits: &StoreLimits,
) -> Result<Position, Refusal> {
    let to = position(to).map_err(|why| why.within("to"))?;
    let (way, limit) = (from.displacement_to(&to), limits.move_length);
    if way.length_squared() > limit * limit {
        let why =
            format!("it is {:.0} m away, and the limit move_length is {limit} m", way.length());
        return Err(Refusal::invalid("to", why));
    }
    Ok(to)
}

/// A body whose every number is sound.
pub fn body(body: &Body) -> Result<Body, Refusal> {
    /// Normals are of about unit length, except those of a failed step onto a large sphere.
    const LONGEST_NORMAL: f32 = 1000.0;
    velocity("velocity", body.velocity)?;
    velocity("omega", body.omega)?;
    bounded("sliding_normal", body.sliding_normal.unwrap_or_default(), LONGEST_NORMAL)?;
    if let Some(plane) = body.contact.map(|contact| contact.plane)
        && !(ROTATION_LENGTHS.contains(&plane.normal.length())
            && plane.d.abs() <= FARTHEST * SCALES.end())
    {
        return Err(Refusal::invalid(
            "contact_plane",
            "it needs a unit normal and a finite constant",
        ));
    }
    Ok(Body { position: position(&body.position)?, ..*body })
}

/// A placement whose every number is sound.
pub fn placement(placement: &Placement) -> Result<Placement, Refusal> {
    let mut checked = *placement;
    point("at.origin", placement.frame.origin)?;
    checked.frame.rotation = rotation(placement.frame.rotation).map_err(|why| why.within("at"))?;
    if let Some(scatter) = placement.scatter {
        within("scatter.tries", scatter.tries, SCATTER_TRIES)?;
        scatter.radius.into_iter().try_for_each(|r| within("scatter.radius", r, SCATTER_RADII))?;
    }
    Ok(checked)
}

pub(crate) fn profile(profile: &Profile) -> Result<(), Refusal> {
    if profile.id == ObjectId::SCENERY {
        return Err(Refusal::invalid("id", "0 is not an id: it stands for the data's own objects"));
    }
    within("scale", profile.scale, SCALES)?;
    within("friction", profile.friction, 0.0..=1.0)?;
    within("elasticity", profile.elasticity, 0.0..=1.0)
}

pub(crate) fn access(access: &HouseAccess) -> Result<(), Refusal> {
    within("access.guests", access.guests.len(), 0..=GUESTS)
}

pub(crate) fn object(object: &Object) -> Result<(), Refusal> {
    profile(&object.profile)?;
    object.access.as_ref().map_or(Ok(()), access)
}
