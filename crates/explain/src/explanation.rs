//! Carries out one command under observation, and gathers what there is to say about it.

use footfall_capture::{refusal_json, result_json};
use footfall_engine::host::{Reply, Request, Session};
use footfall_physics::{Outcome, Position};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::events::Hit;
use crate::motion::Motion;
use crate::picture::{self, Picture};
use crate::steps::{Recording, SubStep};
use crate::words::{self, Text};
use crate::{report, walk};

/// Why a command came out as it did. It displays as text, and serialises as JSON.
#[derive(Serialize)]
pub struct Explanation {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) account: Account,
    /// As a capture would record it.
    pub(crate) result: Box<RawValue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
}

/// The part of an explanation that depends on the kind of command.
#[derive(Default, Serialize)]
pub(crate) struct Account {
    /// One plain sentence.
    pub(crate) summary: String,
    /// Labelled lines for people.
    #[serde(serialize_with = "labelled")]
    pub(crate) facts: Vec<(&'static str, String)>,
    /// The shape that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hit: Option<Hit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sub_steps: Vec<SubStep>,
    /// The way that a walker took, or that a search found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) route: Vec<Text<Position>>,
    /// The places that a search reached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) covered: Vec<Text<Position>>,
    #[serde(skip)]
    pub(crate) picture: Option<Picture>,
}

fn labelled<S: Serializer>(facts: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(label, fact)| (label, fact)))
}

/// Carries out `request`, which changes the world as it always does, and explains the answer.
pub fn explain(session: &mut Session, name: &str, request: &Request) -> Explanation {
    let motion = Motion::of(session, request);
    let mut recording = Recording::default();
    let answer = match motion {
        Some(_) => session.execute_observed(request, &mut recording),
        None => session.execute(&report::with_evidence(request)),
    };
    let reply = match answer {
        Ok(reply) => reply,
        Err(refusal) => return Explanation::refused(name, &refusal.to_string()),
    };
    let account = match (motion, &reply) {
        (Some(motion), _) => Some(motion.account(session, request, &recording, &reply)),
        (None, Reply::Trip(trip)) => walk::account(session, request, trip),
        (None, Reply::Judgement(judgement)) => report::account(session, request, judgement),
        (None, _) => None,
    };
    let plain = || Account { summary: plain_answer(&reply), ..Account::default() };
    let account = account.unwrap_or_else(plain);
    let mut explanation = Explanation::new(name, account, result_json(&request.command, &reply));
    if recording.dropped > 0 {
        explanation.warn(format!("the last {} events are left out", recording.dropped));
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
    fn new(name: &str, account: Account, result: String) -> Self {
        let result = RawValue::from_string(result).unwrap_or_default();
        Self { name: name.to_owned(), account, result, warnings: Vec::new() }
    }

    pub(crate) fn refused(name: &str, reason: &str) -> Self {
        let summary = format!("The command was refused: {reason}.");
        Self::new(name, Account { summary, ..Account::default() }, refusal_json(reason))
    }

    /// The one plain sentence.
    pub fn summary(&self) -> &str {
        &self.account.summary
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
        picture::page(&self.name, &self.account.summary, self.account.picture.as_ref())
    }
}
