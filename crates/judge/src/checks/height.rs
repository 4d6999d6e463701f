//! Height: contact needs support, a jump starts from the ground within the limit, and nobody hovers.

use footfall_physics::Unresolved;

use crate::flight::{Flight, fall_speed};
use crate::judgement::Finding;
use crate::probe::Probe;
use crate::slopes;
use crate::stride::Stride;
use crate::support::Support;
use crate::{Check, ReportKind, Unit, Verdict};

/// A velocity may be this many times its limit, through rounding on its way here.
const ROUNDING: f32 = 1.02;

/// Seconds without a report in which a body may have lain in a cleft, or crept down a gully.
const SILENT_REST: f64 = 2.0;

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
        Ok((None, Some(stride.flight.resumed(to.origin.z, time, apex))))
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
    let (moved, slack) = (stride.displacement(), stride.tolerances.rise);
    let climbs = stride.track.ground.is_none() && moved.z > slack;
    match support {
        Support::Air => Some(Finding::reject(Check::Height, format!("{claim} mid-air"))),
        Support::Perch if climbs => suspect("climbs with nothing walkable to stand on"),
        // Staying in one odd place is one doubt, however many keys are pressed there.
        Support::Beside if moved.length() > slack => {
            suspect("claims contact beside a surface, with nothing under it")
        }
        _ => None,
    }
}

fn in_the_air(stride: &Stride, support: Support, probe: &Probe) -> Result<Outcome, Unresolved> {
    let Stride { to, time, flight, tolerances, .. } = *stride;
    let z = to.origin.z - tolerances.rise;
    let touches = support.is_firm() || support == Support::Perch && z <= flight.energy;
    // Whatever it touched last since the report before, it has left along that surface.
    let margin = tolerances.support + probe.shapes.radius;
    let mut slopes = slopes::between(probe, stride.from(), &to)?;
    slopes.retain(|slope| slope.aims_at(to.origin, margin) && z <= slope.lift(flight.energy));
    let glanced = flight.resumed(to.origin.z, time, flight.apex_off(&slopes));
    if touches || !slopes.is_empty() && time - stride.track.time > SILENT_REST {
        return Ok((None, Some(glanced.held_up())));
    }
    let flight = if slopes.is_empty() { flight } else { glanced };
    let ceiling = flight.ceiling_at(time - f64::from(tolerances.lag));
    if z <= ceiling {
        return Ok((None, Some(flight)));
    }
    let start = flight.from.origin.z;
    let (height, allowed) = (to.origin.z - start, ceiling + tolerances.rise - start);
    let reason = if z > flight.apex {
        format!("is {height:.1} m above its take-off; its limit allows {allowed:.1} m")
    } else {
        format!("hovers: it has been in the air for {:.1} s", flight.adrift_for(time))
    };
    let finding = Finding::reject(Check::Height, reason).measuring(height, allowed, Unit::Metres);
    // Walls and clefts can hold a body up, and terrain can lift it.
    let finding = if support == Support::Air { finding } else { finding.only_suspect() };
    Ok((Some(finding), Some(flight.reaching(to.origin.z))))
}
