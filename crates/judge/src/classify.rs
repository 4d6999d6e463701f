//! The first step of a judgement: what kind of report it is, and when it can have been sent.

use footfall_physics::{Position, Vec3};

use crate::accounts::link::Timing;
use crate::accounts::stamps::Reading;
use crate::context::Context;
use crate::findings::Finding;
use crate::player::anchor::upright;
use crate::player::{Melee, Player};
use crate::policy::Policy;
use crate::report::{REPORT_INTERVAL, Report, ReportKind, SAME_SPOT};

/// The kinds of report.
pub(crate) enum Class {
    /// It was sent before the client heard of a teleport or a correction.
    Stale(Finding),
    /// The client has had time to hear of one, and has not answered.
    Overdue(Finding),
    Exempt {
        /// Whether it comes into an exempt landblock from another.
        is_entering: bool,
    },
    /// The player has no limits to be judged by.
    Unlimited,
    /// The player rests where it was, or echoes where the server has put it.
    Unmoved,
    Stride,
}

/// Classifies a report, and notes in `player` what holds whatever the verdict.
pub(crate) fn classify(
    context: Context,
    policy: &Policy,
    report: &Report,
    player: &mut Player,
) -> (Class, Timing) {
    let Context { tolerances, time, .. } = context;
    let may_have_stalled = may_have_stalled(context, report, player);
    let timing = player.link.receive(report, time, may_have_stalled, tolerances);
    player.remember(report, time);
    player.is_standing = is_standing(report, player);
    player
        .limits
        .forget_before(time - tolerances.history_seconds() - f64::from(tolerances.limits_delay));
    context.note_body(player);
    let target = player.melee.map_or(Vec3::ZERO, |melee| melee.target);
    player.melee = match report.charging {
        true => Some(Melee { time, target }),
        false => player.melee.filter(|melee| melee.time >= timing.told_until),
    };

    let landblock = report.at.cell.landblock();
    let is_exempt_player = policy.exempt_players.contains(&context.actor.profile.id);
    let is_exempt = is_exempt_player || policy.exempt_landblocks.contains(&landblock);
    match player.stamps.read(report, &timing) {
        Reading::Current => {}
        Reading::Corrected(to) => player.return_to(to, time),
        Reading::InFlight(finding) => return (Class::Stale(finding), timing),
        Reading::Overdue(_) if is_exempt_player => {}
        Reading::Overdue(finding) => return (Class::Overdue(finding), timing),
    }
    // Whether a player that is picked up in mid-play is at rest, only its own report can say.
    let is_resumed = player.arrival.is_some()
        && player.anchor.unproven.is_some_and(|since| since.unreported > 0.0);
    player.anchor.is_resting |=
        is_resumed && report.claims_ground() && is_same_spot(&player.anchor.at, &report.at);
    let class = if is_exempt {
        let is_entering = !is_exempt_player && player.anchor.at.cell.landblock() != landblock;
        Class::Exempt { is_entering }
    } else if player.limits().is_none() {
        Class::Unlimited
    } else if is_unmoved(report, player, time) {
        player.anchor.at.rotation = upright(&report.at).rotation;
        Class::Unmoved
    } else {
        Class::Stride
    };
    (class, timing)
}

/// Whether a report is the last of a player who has stopped. The server can make a player run with
/// no key down, as to something that it uses, and a landing carries it on.
fn is_standing(report: &Report, player: &Player) -> bool {
    let has_stopped = match player.keys.is_idle() {
        Some(is_idle) => is_idle && !has_run(report, player),
        None => is_same_spot(player.anchor.last_claim(), &report.at),
    };
    report.kind == ReportKind::Position && has_stopped && !player.anchor.may_be_flying()
}

/// Whether it has gone further since its last claim than a body does after its key is let go.
fn has_run(report: &Report, player: &Player) -> bool {
    /// Metres.
    const STOPPING: f32 = 1.0;
    let moved = player.anchor.last_claim().displacement_to(&report.at).length();
    moved > STOPPING + player.time.landing_metres()
}

/// Whether the gap before a report may be a stall of the link. A player who was standing still begins
/// to move with a report from where it stood, so any other first report shows that it is not.
fn may_have_stalled(context: Context, report: &Report, player: &Player) -> bool {
    let tolerances = context.tolerances;
    let longest = f64::from(tolerances.outage + REPORT_INTERVAL + tolerances.freeze);
    !has_run(report, player)
        || !player.is_standing && player.link.gap(context.time) <= longest
        || report.charging
        || player.arrival.is_some() && !player.is_standing
        || player.anchor.may_be_flying()
        || player.stamps.is_behind(report)
}

fn is_unmoved(report: &Report, player: &Player, time: f64) -> bool {
    let anchor = &player.anchor;
    let is_at = |at: &Position| is_same_spot(at, &report.at) && is_in_cell_of(at, &report.at);
    let echoes = player.arrival.as_ref().is_some_and(|arrival| {
        let placed = Position {
            cell: anchor.at.cell,
            origin: arrival.to.origin_in(anchor.at.cell.landblock()),
            ..arrival.to
        };
        time <= arrival.until && [&arrival.to, &placed, &anchor.at].into_iter().any(is_at)
    });
    let rests = anchor.is_resting && is_at(&anchor.at);
    let has_strayed = anchor.unproven.is_some_and(|since| since.unreported == 0.0);
    report.kind != ReportKind::Jump && !has_strayed && (echoes || rests)
}

fn is_same_spot(a: &Position, b: &Position) -> bool {
    a.displacement_to(b).abs().max_element() <= SAME_SPOT
}

/// A server may name any land cell, and the client the one that the point is in.
fn is_in_cell_of(at: &Position, claim: &Position) -> bool {
    at.cell == claim.cell
        || !at.cell.is_room() && at.outdoors().is_some_and(|at| at.cell == claim.cell)
}
