//! Height: contact needs support, and a jump starts from the ground within the limit. That a flight
//! keeps to its arc is proved along with its [way](super::way).

use footfall_physics::Unresolved;

use crate::findings::Finding;
use crate::flight::{Flight, Origin};
use crate::geometry::faces::{self, Face};
use crate::geometry::probe::Probe;
use crate::geometry::support::{CREATURE_RANGE, Support, creatures_around};
use crate::limits::height_of_speed;
use crate::player::anchor::Place;
use crate::report::ReportKind;
use crate::stride::{MeleeSpeed, Stride};
use crate::verdict::{Check, Unit};

/// A velocity may be this many times its limit, through rounding on its way here.
const ROUNDING: f32 = 1.02;

/// Holds a jump's velocity to the player's limits.
pub(crate) fn check_take_off(stride: &Stride) -> Option<Finding> {
    let velocity =
        stride.report.jump_velocity.filter(|_| stride.report.kind == ReportKind::Jump)?;
    let (limits, forwards) = (stride.ability.limits, velocity.with_z(0.0).length());
    if velocity.z > limits.take_off_speed() * ROUNDING {
        let (height, limit) = (height_of_speed(velocity.z), limits.highest_jump());
        let reason = format!("jumps {height:.1} m high; its limit is {limit:.1} m");
        Some(Finding::reject(Check::Height, reason).measuring(height, limit, Unit::Metres))
    } else if forwards > stride.ability.air_speed() * ROUNDING {
        let limit = limits.run_speed;
        let reason = format!("jumps forwards at {forwards:.1} m/s; its limit is {limit:.1} m/s");
        Some(Finding::reject(Check::Speed, reason).measuring(
            forwards,
            limit,
            Unit::MetresPerSecond,
        ))
    } else {
        None
    }
}

/// Holds a claim of contact, or a jump, against what is there. A body keeps its ground for a frame
/// after it has run off it, so one that `has_just_stood` need only be near something.
pub(crate) fn check_contact(
    stride: &Stride,
    support: Support,
    has_just_stood: bool,
) -> Option<Finding> {
    let is_jump = stride.report.kind == ReportKind::Jump;
    let claim = if is_jump { "jumps from" } else { "claims to stand in" };
    let suspect = |reason| Some(Finding::suspect(Check::Height, reason).counted_as_doubt());
    match support {
        _ if !stride.report.claims_ground() => None,
        Support::Firm(_) => None,
        Support::Air => Some(Finding::reject(Check::Height, format!("{claim} mid-air"))),
        Support::Steep if has_just_stood => None,
        _ if is_jump && !has_just_stood => {
            Some(Finding::reject(Check::Height, "jumps with nothing walkable to jump from"))
        }
        Support::Steep => suspect("claims to stand on a face that is too steep"),
        Support::Beside => suspect("claims to stand beside a surface, with nothing under it"),
    }
}

/// Terrain lifts a body out of itself straight upwards, so a flight that enters a cliff by a sub-step
/// comes out far higher. That happens once, and is granted if the claim needs it. Sticking draws a
/// body in again and again, which is granted up to the height of its target.
pub(crate) fn lifted_by_cliff(
    probe: &Probe,
    from: Place,
    stride: &Stride,
) -> Result<Place, Unresolved> {
    let (to, z) = (&stride.to, from.start.origin.z);
    // A body that has just landed may still be rebounding, which is a flight too.
    let rebounds = stride.coasting.0 > 0.0
        && !stride.report.claims_ground()
        && to.origin.z > z + probe.shapes.rise;
    let rebound = rebounds.then(|| {
        let arc = stride.ability.arc(z, 0.0, stride.coasting.0);
        Flight::new(Origin { arc: Some(arc), ..from.origin() }, 0.0, arc, z, stride.timing.arrived)
    });
    let is_needed = |flight: &Flight| {
        !flight.arc.after(from.start.displacement_to(to)).covers(to.origin.z, probe.shapes.rise)
    };
    let Some(flight) = from.flight.or(rebound).filter(is_needed).filter(|_| !to.cell.is_room())
    else {
        return Ok(from);
    };
    let (radius, faces) = (probe.shapes.radius, faces::between(probe, &from.start, to)?);
    // A cliff's plane stops a body whose centre is over it, and so goes on a little below its foot.
    let is_reached = |face: &Face| face.bottom - face.lift_on_entry(radius) <= flight.arc.apex;
    let is_met =
        |face: &&Face| is_reached(face) && face.aims_at(to.origin, radius + probe.shapes.support);
    let once =
        faces.iter().filter(is_met).map(|face| face.lift_on_entry(radius)).fold(0.0, f32::max);
    let mut lift = if flight.is_lifted { 0.0 } else { once };
    if stride.ability.melee == MeleeSpeed::Sticking {
        let is_cliff = |face: &Face| is_reached(face) && face.lift_on_entry(radius) > 0.0;
        for target in creatures_around(probe, to, CREATURE_RANGE)? {
            if faces::between(probe, &from.start, target.position())?.iter().any(is_cliff) {
                let top = target.position().origin.z.min(to.origin.z);
                lift = lift.max(top - flight.arc.ceiling().min(z));
            }
        }
    }
    Ok(if lift > 0.0 { Place { flight: Some(flight.lifted(lift)), ..from } } else { from })
}

/// The finding against a claim that nothing is in the way of, but that no arc leads to.
pub(crate) fn out_of_reach(stride: &Stride, is_on_ground: bool, rise: f32) -> Finding {
    let (z, limit) = (stride.to.origin.z, stride.ability.limits.highest_jump());
    let (above, apex) = (z - stride.floor, stride.widest_arc().apex);
    let how = if stride.arc.is_some() { "than its jump or fall allows" } else { "without a jump" };
    if z > apex + rise && above > 0.0 {
        let allowed = (apex + rise - stride.floor).max(0.0);
        let reason = match stride.arc {
            Some(_) => format!("is {above:.1} m above its take-off; its limit is {limit:.1} m"),
            None => format!("rose {above:.1} m without a jump, where nothing leads up"),
        };
        Finding::reject(Check::Height, reason).measuring(above, allowed, Unit::Metres)
    } else if is_on_ground {
        let (distance, allowed) = (stride.distance(), stride.widest_arc().range(z - rise));
        let further = if stride.arc.is_some() { ", further" } else { "" };
        let reason = format!("crossed {distance:.1} m with nothing to walk on{further} {how}");
        Finding::reject(Check::Height, reason).measuring(distance, allowed, Unit::Metres)
    } else {
        let side = if above < 0.0 { "below" } else { "above" };
        let reason = format!(
            "stays in the air, {:.1} m {side} its take-off, when it should have fallen",
            above.abs()
        );
        Finding::reject(Check::Height, reason)
    }
}
