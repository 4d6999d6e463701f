//! What every new world judges with: the configured terms, and where its findings go.

use std::sync::{Arc, Weak};

use footfall_capture::store::{Captures, Evidence, Violation};
use footfall_engine::host::{Command, Judgement, Reply, Request, Terms, ViolationSink, World};
use footfall_physics::ObjectId;
use footfall_record::{Intake, Record};
use footfall_wire::FIRST_LOAD_ID;

use crate::world_name::is_temporary;

/// What every new world judges with.
pub(crate) struct JudgeDefaults {
    pub(crate) terms: Terms,
    pub(crate) captures: Arc<Captures>,
    pub(crate) record: Arc<Record>,
}

impl JudgeDefaults {
    /// Gives a world the configured terms, has its rejects captured, and returns its way into the record.
    pub(crate) fn attach(&self, world: &World) -> Arc<Intake> {
        world.set_terms(self.terms.clone());
        let intake = self.record.intake(world.name(), !is_temporary(world.name()));
        if intake.is_kept() {
            let (captures, name) = (Arc::downgrade(&self.captures), world.name().to_owned());
            world.set_violation_sink(Arc::new(CaptureSink {
                captures,
                name,
                intake: intake.clone(),
            }));
        }
        intake
    }
}

struct CaptureSink {
    /// A recording owns its world, so a world may not own the captures.
    captures: Weak<Captures>,
    /// The world's.
    name: String,
    intake: Arc<Intake>,
}

impl ViolationSink for CaptureSink {
    fn has_room(&self, player: ObjectId) -> bool {
        player.0 < FIRST_LOAD_ID
            && self
                .captures
                .upgrade()
                .is_some_and(|it| it.violations().has_room(&self.name, player))
    }

    fn take(&self, world: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement) {
        let (Some(captures), Command::Report(asked)) = (self.captures.upgrade(), &report.command)
        else {
            return;
        };
        let violation = Violation {
            check: judgement.check.map_or("", |check| check.name()).to_owned(),
            reason: judgement.reason.clone(),
            from: judgement.evidence.as_ref().map(|evidence| evidence.before.body().position),
            to: Some(asked.report.at),
        };
        let (report, reply) = (report.clone(), Reply::Judgement(Box::new(judgement.clone())));
        let evidence = Evidence { player: asked.id, violation, scene, report, reply };
        if let Some(id) = captures.violations().save(world, evidence) {
            self.intake.captured(asked.id, id);
        }
    }
}
