//! Counting verdicts, telling the record of them, and logging the rejects.

use std::time::Instant;

use footfall_engine::host::{Check, Command, Judgement, PlayerReport, Reply, Request, Verdict};
use footfall_physics::{Kind, State as StateBits, Surface};
use footfall_record::{Blocker, Finding, Judged};
use footfall_wire::FIRST_LOAD_ID;

use crate::state::State;
use crate::worlds::HostedWorld;

/// Notes a command's verdict, or that it has opened a door.
#[inline]
pub(super) fn note(state: &State, hosted: &HostedWorld, asked: &Request, reply: &Reply) {
    match (&asked.command, reply) {
        (Command::Report(claim), Reply::Judgement(judgement)) => {
            note_verdict(state, hosted, asked, claim, judgement);
        }
        (Command::Update(update), _)
            if update.state.is_some_and(|it| it.contains(StateBits::ETHEREAL)) =>
        {
            hosted.intake.opened(hosted.epoch, update.id, footfall_record::now());
        }
        _ => {}
    }
}

fn note_verdict(
    state: &State,
    hosted: &HostedWorld,
    asked: &Request,
    claim: &PlayerReport,
    judgement: &Judgement,
) {
    let intake = &hosted.intake;
    let is_of_load = claim.id.0 >= FIRST_LOAD_ID;
    match intake.is_kept() && !is_of_load {
        true => state.metrics.verdicts.count(judgement),
        false => state.metrics.verdicts.of_tests[judgement.verdict as usize].increment(1),
    }
    if is_of_load {
        return;
    }
    let report = Judged {
        player: claim.id,
        instance: asked.instance.0,
        at: claim.report.at,
        epoch: hosted.epoch,
        clock: asked.time,
        time: footfall_record::now(),
    };
    match (judgement.verdict, judgement.check) {
        _ if judgement.exempt => {
            intake.unjudged(&report, "exempt", "the player or its landblock is exempt")
        }
        (Verdict::Unknown, Some(check)) => {
            intake.unjudged(&report, check.name(), &judgement.reason)
        }
        (_, Some(check)) => intake.found(&report, finding(hosted, asked, judgement, check)),
        (_, None) => intake.accepted(&report),
    }
    if judgement.verdict == Verdict::Reject
        && let Some(left_out) =
            hosted.reject_log.admit((asked.instance, claim.id), state.clock(Instant::now()))
    {
        tracing::info!(
            world = hosted.name,
            instance = asked.instance.0,
            player = %claim.id,
            name = intake.name_of(claim.id).as_deref(),
            check = judgement.check.map(|check| check.name()),
            reason = judgement.reason,
            from = judgement.evidence.as_ref().map(|e| e.before.body().position.to_string()),
            to = %claim.report.at,
            corrected = judgement.correction.is_some(),
            left_out = Some(left_out).filter(|&count| count > 0),
            "report rejected"
        );
    }
}

fn finding(hosted: &HostedWorld, asked: &Request, judgement: &Judgement, check: Check) -> Finding {
    let world = &hosted.world;
    let blocker = |surface| {
        let (Surface::Object(id) | Surface::Barrier { house: id, .. }) = surface else {
            return None;
        };
        let found = world.find(asked.instance, id)?;
        let kind = match found.object.profile.kind {
            _ if found.object.access.is_some() => "house",
            Kind::Door => "door",
            _ => "object",
        };
        let (name, solid_since) = (format!("{kind} {id}"), world.solid_since(asked.instance, id)?);
        let has_opened = hosted.intake.has_opened(hosted.epoch, id, footfall_record::now());
        Some(Blocker { id, name, at: found.body.position, solid_since, has_opened })
    };
    let before = judgement.evidence.iter().flat_map(|evidence| evidence.before.recent());
    Finding {
        is_reject: judgement.verdict == Verdict::Reject,
        check: check.name(),
        has_place: !matches!(check, Check::Speed | Check::Stamps),
        reason: judgement.reason.clone(),
        is_corrected: judgement.correction.is_some(),
        blocker: judgement.blocked_by.and_then(blocker),
        before: before.map(|(time, report)| (*time, report.at)).collect(),
    }
}
