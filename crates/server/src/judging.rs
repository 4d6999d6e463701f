//! What the service does about verdicts: it counts them, logs the rejects, and saves their captures.

use std::sync::{Arc, Weak};

use footfall_capture::store::{Evidence, Violation};
use footfall_world::players::{Judgement, Verdict, Witness};
use footfall_world::{Command, Refusal, Reply, Request, World};

use crate::state::State;

/// Gives a new world the configured terms, and has its rejects captured.
pub(crate) fn swear_in(state: &Arc<State>, world: &World) {
    world.set_terms(state.config.judge.terms());
    world.set_witness(Arc::new(Clerk(Arc::downgrade(state))));
}

/// Counts and logs a command's verdict, if it has one.
#[inline]
pub(crate) fn note(state: &State, world: &World, asked: &Request, result: &Result<Reply, Refusal>) {
    let (Command::Report(claim), Ok(Reply::Judged(judgement))) = (&asked.command, result) else {
        return;
    };
    state.metrics.verdicts.count(judgement);
    if judgement.verdict == Verdict::Reject {
        tracing::info!(
            world = world.name(),
            instance = asked.instance.0,
            player = %claim.id,
            check = judgement.check.map(|check| check.name()),
            reason = judgement.reason,
            from = judgement.evidence.as_ref().map(|e| e.before.body().position.to_string()),
            to = %claim.report.at,
            corrected = judgement.correction.is_some(),
            "report rejected"
        );
    }
}

/// The state owns the worlds, so they may not own it.
struct Clerk(Weak<State>);

impl Witness for Clerk {
    fn has_room(&self) -> bool {
        self.0.upgrade().is_some_and(|state| state.captures.violations().has_room())
    }

    fn take(&self, world: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement) {
        let (Some(state), Command::Report(claim)) = (self.0.upgrade(), &report.command) else {
            return;
        };
        let violation = Violation {
            check: judgement.check.map_or("", |check| check.name()).to_owned(),
            reason: judgement.reason.clone(),
            from: judgement.evidence.as_ref().map(|evidence| evidence.before.body().position),
            to: Some(claim.report.at),
        };
        let (report, reply) = (report.clone(), Reply::Judged(Box::new(judgement.clone())));
        let evidence = Evidence { player: claim.id, violation, scene, report, reply };
        state.captures.violations().save(world, evidence);
    }
}
