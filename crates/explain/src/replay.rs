//! Replays a capture as far as one query.

use std::sync::Arc;

use footfall_capture::{Entry, Header, Line, ReadError, Reader, difference};
use footfall_engine::host::{Limits, Refusal, Session, Universe};
use footfall_physics::RuleSet;
use footfall_physics::records::Source;

use crate::words::printable;
use crate::{Explanation, explain};

const WORLD: &str = "explain";

/// A query that was found and explained.
pub struct ExplainedQuery {
    /// Why it came out as it did.
    pub explanation: Explanation,
    /// The header that it stands under, or an empty one.
    pub header: Header,
}

/// Why a capture gave no explanation.
#[derive(Debug, thiserror::Error)]
pub enum NotExplained {
    /// A line before the query cannot be read.
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// No world could be made for it.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// It has no such query.
    #[error("{0}")]
    Absent(String),
}

/// Explains the first query called `name`, or else the last of all, in the world that the lines
/// before it have made. `rules` take the place of the capture's own.
pub fn find(
    mut reader: Reader,
    name: Option<&str>,
    source: Arc<dyn Source>,
    rules: Option<RuleSet>,
) -> Result<ExplainedQuery, NotExplained> {
    let mut replay = CaptureReplay::new(source, rules)?;
    // The newest query and the lines after it wait, in case it is the one.
    let (mut query, mut since) = (None::<Entry>, Vec::new());
    let mut like = None;
    for line in &mut reader {
        match line? {
            Line::Entry(entry) if entry.name.is_some() => {
                let waiting = query.take().map(Line::Entry).into_iter().chain(since.drain(..));
                waiting.into_iter().try_for_each(|line| replay.take(line))?;
                if entry.name.as_deref() == name {
                    return Ok(replay.explain(&entry));
                }
                if like.is_none() {
                    like =
                        entry.name.clone().filter(|own| name.is_some_and(|it| resembles(own, it)));
                }
                query = Some(entry);
            }
            line if query.is_some() => since.push(line),
            line => replay.take(line)?,
        }
    }
    let why = match (query, name) {
        (Some(last), None) => return Ok(replay.explain(&last)),
        (None, _) => "has no queries".to_owned(),
        (Some(last), Some(name)) => {
            let example = printable(&like.or(last.name).unwrap_or_default());
            format!("has no query named \"{}\"; one of its own is \"{example}\"", printable(name))
        }
    };
    let cut_off = reader.cut_off().map(|warning| format!(" ({warning})")).unwrap_or_default();
    Err(NotExplained::Absent(format!("{} {why}{cut_off}", reader.file())))
}

fn resembles(own: &str, asked: &str) -> bool {
    own.to_lowercase().contains(&asked.trim().to_lowercase())
}

struct CaptureReplay {
    universe: Universe,
    session: Session,
    asked: Option<RuleSet>,
    header: Header,
    lost: u64,
}

/// A capture holds all the objects that it needs, so its mirror is finished from the start.
fn fresh_world(universe: &Universe, rules: RuleSet) -> Result<Session, Refusal> {
    let mut session = Session::new(universe.create_world(WORLD, rules)?);
    session.execute(&footfall_engine::host::Command::MIRRORED.into())?;
    Ok(session)
}

impl CaptureReplay {
    fn new(source: Arc<dyn Source>, asked: Option<RuleSet>) -> Result<Self, Refusal> {
        let universe = Universe::new(source, Limits::default());
        let session = fresh_world(&universe, asked.unwrap_or_default())?;
        Ok(Self { universe, session, asked, header: Header::default(), lost: 0 })
    }

    fn take(&mut self, line: Line) -> Result<(), Refusal> {
        match line {
            Line::Header(header) => {
                let rules = self.asked.or(header.rules).unwrap_or_default();
                self.universe.drop_world(WORLD)?;
                self.session = fresh_world(&self.universe, rules)?;
                (self.header, self.lost) = (header, 0);
            }
            Line::Gap { lost } => self.lost = self.lost.saturating_add(lost),
            Line::Entry(Entry { request: Ok(request), .. }) if !request.command.is_read_only() => {
                drop(self.session.execute(&request));
            }
            // Neither a question nor a line at fault changes anything.
            Line::Entry(_) => {}
        }
        Ok(())
    }

    fn explain(mut self, entry: &Entry) -> ExplainedQuery {
        let name = entry.name.as_deref().unwrap_or_default();
        let mut explanation = match &entry.request {
            Ok(request) => explain(&mut self.session, name, request),
            Err(fault) => Explanation::refused(name, &fault.to_string()),
        };
        let rules = self.asked.or(self.header.rules).unwrap_or_default();
        let parse = |json: &str| serde_json::from_str(json).ok();
        let both = entry.result.as_deref().and_then(parse).zip(parse(explanation.result()));
        if let Some(differs) = both.and_then(|(recorded, now)| difference(&recorded, &now)) {
            explanation.warn(format!("under the {rules} rules it is not as recorded ({differs})"));
        }
        if self.lost > 0 {
            explanation.warn(format!("{} commands before it were not recorded", self.lost));
        }
        ExplainedQuery { explanation, header: self.header }
    }
}
