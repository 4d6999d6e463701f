//! Explaining a verdict: the check, its numbers, and the ground that the search covered.

use std::collections::BTreeSet;

use footfall_engine::host::{
    Check, Command, Evidence, Judgement, Measure, Object, PlayerReport, QueryMove, QueryPlace,
    Report, ReportKind, Request, Session, Verdict,
};
use footfall_physics::{Body, Bounds, Placement, Position, Surface};

use crate::details::Details;
use crate::events::Hit;
use crate::motion::{last_hit_on, spheres_of};
use crate::picture::{Neighbourhood, Picture};
use crate::steps::EventLog;
use crate::words::{self, AsText, place};

/// Of the cells that a search covered, this many are named.
const CELLS_NAMED: usize = 8;

/// The same request, asking the judge for its evidence if it is a report.
pub(crate) fn with_evidence(request: &Request) -> Request {
    let mut request = request.clone();
    if let Command::Report(claim) = &mut request.command {
        claim.explain = true;
    }
    request
}

pub(crate) fn details(
    session: &mut Session,
    request: &Request,
    judgement: &Judgement,
) -> Option<Details> {
    let Command::Report(claim) = &request.command else { return None };
    let mut details = Details {
        summary: summary(claim, judgement),
        facts: verdict_facts(&claim.report, judgement),
        ..Details::default()
    };
    let player = session.world().find(request.instance, claim.id);
    let Some((evidence, player)) = judgement.evidence.as_deref().zip(player) else {
        return Some(details);
    };
    let (from, to) = (evidence.before.body(), claim.report.at);
    let past: Vec<_> = evidence.before.recent().map(|(_, report)| report.at).collect();
    let around = Neighbourhood::of(session, request, &from.position, [&to].into_iter());
    let obstacle = judgement.blocked_by.map(|surface| around.named_surface(surface));
    let claimed_move = ClaimedMove { object: &player.object, from, to };
    details.hit =
        judgement.blocked_by.and_then(|it| claimed_move.hit(session, request, it, &around));
    let in_the_way = details.hit.as_ref().map(Hit::name).or(obstacle.clone().map(|it| it.name));
    details.facts.extend(in_the_way.map(|name| ("In the way", name)));
    details.facts.extend(evidence_facts(request.time, &to, judgement, evidence));

    let mut picture = Picture::new(&from.position, &spheres_of(session, &player.object)?);
    picture.captions = ["claimed move", "way found"];
    picture.set_wanted(&to);
    picture.add_path(evidence.route.iter().copied());
    picture.search(&past, &evidence.covered);
    picture.add_surroundings(&around, Some(claim.id));
    picture.highlight(obstacle, details.hit.as_ref());
    details.picture = Some(picture);
    details.route = evidence.route.iter().copied().map(AsText).collect();
    details.covered = evidence.covered.iter().copied().map(AsText).collect();
    Some(details)
}

fn summary(claim: &PlayerReport, judgement: &Judgement) -> String {
    let subject = format!("Player {}'s report at {}", claim.id, place(&claim.report.at));
    let check = judgement.check.map_or("", |check| check.name());
    let reason = judgement.reason.trim_end_matches('.');
    match judgement.verdict {
        Verdict::Accept if judgement.exempt => {
            format!("{subject} was accepted unjudged, being exempt.")
        }
        Verdict::Accept => format!("{subject} was accepted: an honest client could have sent it."),
        Verdict::Reject => format!("{subject} was rejected by the {check} check: {reason}."),
        Verdict::Suspect => format!("{subject} is suspect to the {check} check: {reason}."),
        Verdict::Unknown => {
            format!("{subject} could not be judged by the {check} check: {reason}.")
        }
    }
}

fn verdict_facts(report: &Report, judgement: &Judgement) -> Vec<(&'static str, String)> {
    let action = match (judgement.correction, judgement.discard) {
        (Some(to), _) => format!("the player is put back to {}", place(&to)),
        (None, true) => "the report is discarded".to_owned(),
        (None, false) => "the player is left where it claims to be".to_owned(),
    };
    let mut facts = vec![("Verdict", format!("{}; {action}", judgement.verdict.name()))];
    facts.extend(judgement.check.map(|check| ("Check", check.name().to_owned())));
    facts.extend(judgement.measure.map(|Measure { value, allowed, unit }| {
        let unit = unit.symbol();
        let sought_a_way =
            value <= allowed && matches!(judgement.check, Some(Check::Way | Check::Door));
        let against =
            if sought_a_way { " in a straight line, with a way of up to" } else { ", against" };
        ("Measured", format!("{value:.2} {unit}{against} {allowed:.2} {unit} allowed"))
    }));
    facts.push(("Claimed", claimed(report)));
    facts
}

fn claimed(report: &Report) -> String {
    let how = match (report.kind, report.jump_velocity) {
        (ReportKind::Jump, Some(velocity)) => format!("jumping at {} m/s", words::vector(velocity)),
        _ if report.contact => "on the ground".to_owned(),
        _ => "in the air".to_owned(),
    };
    format!("{}, {how}", place(&report.at))
}

fn evidence_facts(
    now: f64,
    to: &Position,
    judgement: &Judgement,
    evidence: &Evidence,
) -> Vec<(&'static str, String)> {
    let Evidence { before, covered, route } = evidence;
    let from = before.body().position;
    let way = from.displacement_to(to);
    let (across, up) = (way.truncate().length(), way.z);
    let mut facts =
        vec![("From", format!("{}: {across:.2} m across, {up:+.2} m up", place(&from)))];
    facts.extend(before.limits().map(|limits| {
        let (run, jump) = (limits.run_speed, limits.jump_height);
        ("Limits", format!("runs at {run:.2} m/s, and jumps {jump:.2} m"))
    }));
    facts.push(("Searched", searched(&from, covered, judgement.work)));
    if !route.is_empty() {
        facts.push((
            "Way found",
            format!("{:.1} m\n{}", words::length(route), words::itinerary(route)),
        ));
    }
    let earlier =
        before.recent().map(|(time, report)| format!("{:6.2} s  {}", time - now, claimed(report)));
    let earlier = earlier.collect::<Vec<_>>().join("\n");
    facts.extend((!earlier.is_empty()).then_some(("Earlier", earlier)));
    facts
}

fn searched(from: &Position, covered: &[Position], work: u32) -> String {
    let points = covered.iter().map(|at| at.origin_in(from.cell.landblock()));
    let Some(Bounds { min, max }) = Bounds::around(points) else {
        return format!("no search was needed; {work} trial moves decided it");
    };
    let cells: BTreeSet<_> = covered.iter().map(|at| at.cell).collect();
    let more = match cells.len().saturating_sub(CELLS_NAMED) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let size = max - min;
    format!(
        "{} places within {:.1} x {:.1} x {:.1} m, by {work} trial moves\nin {}{more}",
        covered.len(),
        size.x,
        size.y,
        size.z,
        words::list(cells.iter().take(CELLS_NAMED)),
    )
}

/// The straight move that a report claims.
struct ClaimedMove<'a> {
    object: &'a Object,
    from: Body,
    to: Position,
}

impl ClaimedMove<'_> {
    /// A verdict names a surface. Trying the move, or else standing at its end, finds the shape.
    fn hit(
        &self,
        session: &mut Session,
        request: &Request,
        surface: Surface,
        around: &Neighbourhood,
    ) -> Option<Hit> {
        let Self { object, from, to } = *self;
        let going = QueryMove { object: object.clone(), from, to };
        let standing = QueryPlace { object: object.clone(), placement: Placement::exactly(to) };
        [going.into(), standing.into()].into_iter().find_map(|command| {
            let mut log = EventLog::default();
            let request = Request { command, ..request.clone() };
            session.execute_observed(&request, &mut log).ok()?;
            let steps = log.sub_steps(&|surface| around.named_surface(surface));
            steps.chunks(1).find_map(|step| last_hit_on(surface, step)).cloned()
        })
    }
}
