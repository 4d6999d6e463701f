//! What every new world judges with: the configured terms, and the captures that take its rejects.

use std::sync::{Arc, Weak};

use footfall_capture::store::{Captures, Evidence, Violation};
use footfall_engine::host::{Command, Judgement, Reply, Request, Terms, ViolationSink, World};
use footfall_physics::ObjectId;

/// What every new world judges with.
pub(crate) struct JudgeDefaults {
    terms: Terms,
    sink: Arc<CaptureSink>,
}

impl JudgeDefaults {
    pub(crate) fn new(terms: Terms, captures: &Arc<Captures>) -> Self {
        Self { terms, sink: Arc::new(CaptureSink(Arc::downgrade(captures))) }
    }

    /// Gives a world the configured terms, and has its rejects captured.
    pub(crate) fn attach(&self, world: &World) {
        world.set_terms(self.terms.clone());
        world.set_violation_sink(self.sink.clone());
    }
}

/// A recording owns its world, so a world may not own the captures.
struct CaptureSink(Weak<Captures>);

impl ViolationSink for CaptureSink {
    fn has_room(&self, player: ObjectId) -> bool {
        self.0.upgrade().is_some_and(|captures| captures.violations().has_room(player))
    }

    fn take(&self, world: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement) {
        let (Some(captures), Command::Report(asked_report)) = (self.0.upgrade(), &report.command)
        else {
            return;
        };
        let violation = Violation {
            check: judgement.check.map_or("", |check| check.name()).to_owned(),
            reason: judgement.reason.clone(),
            from: judgement.evidence.as_ref().map(|evidence| evidence.before.body().position),
            to: Some(asked_report.report.at),
        };
        let (report, reply) = (report.clone(), Reply::Judgement(Box::new(judgement.clone())));
        let evidence = Evidence { player: asked_report.id, violation, scene, report, reply };
        captures.violations().save(world, evidence);
    }
}
