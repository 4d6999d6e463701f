//! Carries out one command under observation, and gathers what there is to say about it.

use footfall_capture::{refusal_json, result_json};
use footfall_engine::host::{Reply, Request, Session};
use footfall_physics::Outcome;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::details::Details;
use crate::motion::Motion;
use crate::steps::EventLog;
use crate::{picture, report, walk, words};

/// Why a command came out as it did. It displays as text, and serialises as JSON.
#[derive(Serialize)]
pub struct Explanation {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) details: Details,
    /// As a capture would record it.
    pub(crate) result: Box<RawValue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
}

/// Carries out `request`, which changes the world as it always does, and explains the answer.
pub fn explain(session: &mut Session, name: &str, request: &Request) -> Explanation {
    let motion = Motion::of(session, request);
    let mut log = EventLog::default();
    let answer = match motion {
        Some(_) => session.execute_observed(request, &mut log),
        None => session.execute(&report::with_evidence(request)),
    };
    let reply = match answer {
        Ok(reply) => reply,
        Err(refusal) => return Explanation::refused(name, &refusal.to_string()),
    };
    let details = match (motion, &reply) {
        (Some(motion), _) => Some(motion.details(session, request, &log, &reply)),
        (None, Reply::Trip(trip)) => walk::details(session, request, trip),
        (None, Reply::Judgement(judgement)) => report::details(session, request, judgement),
        (None, _) => None,
    };
    let plain = || Details { summary: plain_answer(&reply), ..Details::default() };
    let details = details.unwrap_or_else(plain);
    let mut explanation = Explanation::new(name, details, result_json(&request.command, &reply));
    if log.dropped > 0 {
        explanation.warn(format!("the last {} events are left out", log.dropped));
    }
    explanation
}

/// For a command that moves nothing, the answer is all that there is to say.
fn plain_answer(reply: &Reply) -> String {
    match reply {
        Reply::Cells(cells) if cells.is_empty() => "It would be shadowed in no cell.".to_owned(),
        Reply::Cells(cells) => format!("It would be shadowed in {}.", words::list(cells)),
        Reply::Ground(Some(ground)) => format!(
            "The terrain there is that of {}, at height {:.3} with normal {}.",
            ground.cell,
            ground.height,
            words::vector(ground.normal)
        ),
        Reply::Ground(None) => "No terrain triangle lies under that point.".to_owned(),
        Reply::Statics(statics) => format!("The data puts {} objects there.", statics.len()),
        Reply::Registered(found) => {
            let (name, at) = (words::object(&found.object.profile), &found.body.position);
            format!("{} is at {}.", words::capitalised(&name), words::place(at))
        }
        Reply::Resolution(resolution) if resolution.outcome == Outcome::NoCell => {
            "It was not placed: no cell can have that id.".to_owned()
        }
        _ => "The command was carried out, and moved nothing.".to_owned(),
    }
}

impl Explanation {
    fn new(name: &str, details: Details, result: String) -> Self {
        let result = RawValue::from_string(result).unwrap_or_default();
        Self { name: name.to_owned(), details, result, warnings: Vec::new() }
    }

    pub(crate) fn refused(name: &str, reason: &str) -> Self {
        let summary = format!("The command was refused: {reason}.");
        Self::new(name, Details { summary, ..Details::default() }, refusal_json(reason))
    }

    /// The one plain sentence.
    pub fn summary(&self) -> &str {
        &self.details.summary
    }

    /// The answer, as a capture would record it.
    pub fn result(&self) -> &str {
        self.result.get()
    }

    /// Adds a reason to doubt it.
    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// The picture, from above and from the side. For a command that moves nothing it is the
    /// sentence alone.
    pub fn svg(&self) -> String {
        picture::page(&self.name, &self.details.summary, self.details.picture.as_ref())
    }
}
