//! How far a silence or a placement can explain a stride.

use crate::Check;
use crate::case::Halt;
use crate::checks::solid;
use crate::checks::speed::{PLACEMENT_REACH, SLOWEST_SLIDE};
use crate::flight::Flight;
use crate::player::Basis;
use crate::probe::{Build, Probe};
use crate::stride::Stride;
use crate::support::Support;

/// Seconds that a client can be on the move and silent with no flight under way, as when it slips
/// off something. Whatever happened longer before a report, it happened while the client stood still.
pub(crate) const LONGEST_SILENCE: f64 = 15.0;
/// Seconds that a game server waits for a client to come out of a teleport.
const LONGEST_TELEPORT: f64 = 300.0;

/// Seconds before its report in which the client may have been on the move.
pub(crate) fn longest_silence(stride: &Stride, probe: &mut Probe) -> Result<f64, Halt> {
    let Some(flight) = stride.track.flight else { return Ok(LONGEST_SILENCE) };
    let (from, to) = (stride.from().origin.z, stride.to.origin.z);
    let slide = (from - to).max(0.0) / SLOWEST_SLIDE;
    let silence = LONGEST_SILENCE + f64::from(Flight::duration(flight.energy, from, to) + slide);
    if stride.time - stride.track.time <= silence {
        return Ok(silence);
    }
    // A landing is reported at once, but a body can lie in a cleft for ever without a word.
    let is_wedged = match solid::check(probe, &stride.to, stride.tolerances)? {
        Ok(at) => Support::at(probe, &at)? == Support::Perch,
        Err(_) => false,
    };
    Ok(if is_wedged { f64::MAX } else { silence })
}

/// Whether a placement explains a stride that `check` has barred. One slides past thin walls, to
/// wherever the client's own creatures leave room.
pub(crate) fn may_have_slid(
    stride: &Stride,
    check: Check,
    probe: &mut Probe,
) -> Result<bool, Halt> {
    let (track, distance) = (stride.track, stride.distance());
    if track.basis != Basis::Placed || distance > 2.0 * PLACEMENT_REACH {
        return Ok(false);
    }
    let beyond = distance - PLACEMENT_REACH - track.slid - probe.shapes.radius;
    if beyond <= 0.0 {
        return Ok(true);
    }
    // Only a client that arrives running gets any further before it reports.
    if stride.time - track.time > LONGEST_TELEPORT + f64::from(stride.tolerances.round_trip()) {
        return Ok(false);
    }
    let back = -stride.displacement() * beyond / distance;
    Ok(check != Check::Door || probe.fly(Build::Ghost, &stride.to, back)?.is_ok())
}
