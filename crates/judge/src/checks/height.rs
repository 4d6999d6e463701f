//! Height: contact needs support, a jump starts from the ground within the limit, and nobody hovers.

use footfall_physics::Unresolved;

use crate::flight::{Flight, fall_speed};
use crate::judgement::Finding;
use crate::probe::Probe;
use crate::stride::Stride;
use crate::support::Support;
use crate::{Check, ReportKind, Unit, Verdict};

/// A velocity may be this many times its limit, through rounding on its way here.
const ROUNDING: f32 = 1.02;

/// What the check has against a report, and the flight that the player is in afterwards.
pub(crate) type Outcome = (Option<Finding>, Option<Flight>);

pub(crate) fn check(
    stride: &Stride,
    support: Support,
    probe: &Probe,
) -> Result<Outcome, Unresolved> {
    let Stride { to, time, jump_height, speed, .. } = *stride;
    if stride.report.kind == ReportKind::Jump {
        let finding = take_off(stride).or_else(|| contact(stride, support, "jumps from"));
        Ok((finding, Some(Flight::new(to, time, jump_height, speed))))
    } else if stride.report.contact {
        Ok((contact(stride, support, "claims to stand in"), None))
    } else if stride.in_flight() {
        in_the_air(stride, support, probe)
    } else {
        // It has walked off something, or been thrown. Whether it could get there is for the way.
        let apex = stride.flight.apex_off(&stride.slopes(probe)?);
        Ok((None, Some(stride.flight.resumed(to, time, apex))))
    }
}

fn take_off(stride: &Stride) -> Option<Finding> {
    let velocity = stride.report.jump_velocity?;
    let parts = [
        ("upwards", velocity.z, fall_speed(stride.jump_height)),
        ("forwards", velocity.with_z(0.0).length(), stride.speed),
    ];
    let (way, speed, limit) =
        parts.into_iter().find(|(_, speed, limit)| *speed > limit * ROUNDING)?;
    let check = if way == "upwards" { Check::Height } else { Check::Speed };
    let reason = format!("jumps {way} at {speed:.1} m/s; its limit allows {limit:.1} m/s");
    Some(Finding::reject(check, reason).measuring(speed, limit, Unit::MetresPerSecond))
}

fn contact(stride: &Stride, support: Support, claim: &str) -> Option<Finding> {
    let suspect = |reason| Some(Finding::new(Verdict::Suspect, Check::Height, reason));
    let climbs = stride.track.ground.is_none() && stride.displacement().z > stride.tolerances.rise;
    match support {
        Support::Ground(_) => None,
        Support::Perch if climbs => suspect("climbs with nothing walkable to stand on"),
        Support::Perch => None,
        Support::Beside => suspect("claims contact beside a surface, with nothing under it"),
        Support::Air => Some(Finding::reject(Check::Height, format!("{claim} mid-air"))),
    }
}

fn in_the_air(stride: &Stride, support: Support, probe: &Probe) -> Result<Outcome, Unresolved> {
    let Stride { to, time, flight, tolerances, .. } = *stride;
    let resumed = |apex: f32| Some(flight.resumed(to, time, apex));
    let ceiling = flight.ceiling_at(time - f64::from(tolerances.lag));
    let z = to.origin.z - tolerances.rise;
    match support {
        Support::Ground(_) => return Ok((None, resumed(flight.apex))),
        Support::Perch if z <= flight.energy => return Ok((None, resumed(flight.apex))),
        _ if z <= ceiling => return Ok((None, Some(flight))),
        _ => {}
    }
    let slopes = stride.slopes(probe)?;
    let margin = tolerances.support + probe.shapes.radius;
    let launchers = slopes.iter().filter(|slope| slope.aims_at(to.origin, margin));
    let launched = flight.apex_off(launchers);
    let delayed = slopes.iter().any(|slope| slope.is_steep() && slope.top >= z - margin);
    if z <= launched && (launched > flight.apex || delayed) {
        return Ok((None, resumed(launched)));
    }
    let start = flight.from.origin.z;
    let (height, allowed) = (to.origin.z - start, tolerances.rise - start);
    let finding = if z > launched {
        let allowed = allowed + launched;
        let reason =
            format!("is {height:.1} m above its take-off; its limit allows {allowed:.1} m");
        Finding::reject(Check::Height, reason).measuring(height, allowed, Unit::Metres)
    } else {
        let reason = format!("hovers: it has been in the air for {:.1} s", time - flight.since);
        Finding::reject(Check::Height, reason).measuring(height, allowed + ceiling, Unit::Metres)
    };
    // Walls and clefts can hold a body up, and terrain can lift it.
    let finding = if support == Support::Air { finding } else { finding.only_suspect() };
    Ok((Some(finding), Some(Flight { apex: flight.apex.max(to.origin.z), ..flight })))
}
