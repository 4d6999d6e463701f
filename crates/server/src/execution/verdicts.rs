//! Counting verdicts, and logging the rejects.

use std::time::Instant;

use footfall_engine::host::{Command, Reply, Request, Verdict};

use crate::state::State;
use crate::worlds::HostedWorld;

/// Counts and logs a command's verdict, if it has one.
#[inline]
pub(super) fn note(state: &State, hosted: &HostedWorld, asked: &Request, reply: &Reply) {
    let (Command::Report(claim), Reply::Judgement(judgement)) = (&asked.command, reply) else {
        return;
    };
    state.metrics.verdicts.count(judgement);
    if judgement.verdict == Verdict::Reject
        && let Some(left_out) =
            hosted.reject_log.admit((asked.instance, claim.id), state.clock(Instant::now()))
    {
        tracing::info!(
            world = hosted.name,
            instance = asked.instance.0,
            player = %claim.id,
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
