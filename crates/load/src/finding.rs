//! A mover that is where none should be, and the case that shows it.

use footfall_capture::request_line;
use footfall_engine::host::{Command, Object, Reply};
use footfall_physics::{Body, ObjectId, Position};
use serde::Serialize;

use crate::movement::AnsweredMovement;

/// What is wrong with a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trouble {
    /// It is free on no side, other bodies aside.
    Stuck,
    /// It is under the terrain, or in no cell.
    Escaped,
}

/// One stuck or escaped mover.
#[derive(Clone, Debug, Serialize)]
pub struct AuditFinding {
    /// What is wrong with it.
    pub trouble: Trouble,
    /// Unique in the run. The queries of its case are named `NAME/...`.
    pub name: String,
    /// How that is known.
    pub why: String,
    /// Where it is, as ACE's `@loc` prints it.
    pub position: String,
    /// Lines of a capture: the move that brought it there, and the questions asked about it.
    pub case: Vec<String>,
    #[serde(skip)]
    pub(crate) at: Position,
}

/// All that is known of a mover at one moment.
pub(crate) struct MoverSnapshot {
    pub(crate) object: Object,
    pub(crate) body: Body,
    /// The last move that changed its position, if there was one and it is still known.
    pub(crate) last_answered: Option<AnsweredMovement>,
    /// Whether its last move got nowhere.
    pub(crate) halted: bool,
    /// What has been asked about it, and the answers.
    pub(crate) evidence: Vec<(Command, Reply)>,
}

impl MoverSnapshot {
    pub(crate) fn id(&self) -> ObjectId {
        self.object.profile.id
    }

    pub(crate) fn finding(&self, trouble: Trouble, why: String) -> AuditFinding {
        let name = format!("{trouble:?}-{:x}", self.id().0).to_lowercase();
        let line = |label: &str, (query, reply): (Command, Reply)| {
            request_line(&query.into(), Some((&format!("{name}/{label}"), &reply)))
        };
        let arrival = self
            .last_answered
            .iter()
            .map(|answered| line("arrival", answered.as_query(&self.object)));
        let checks = (1..).zip(&self.evidence);
        let checks = checks.map(|(number, asked)| line(&format!("check-{number}"), asked.clone()));
        let (case, at) = (arrival.chain(checks).collect(), self.body.position);
        AuditFinding { trouble, name, why, position: at.to_string(), case, at }
    }
}
