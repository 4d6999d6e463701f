//! What the checks have against a report. The policy plays no part in it.

use footfall_physics::Surface;

use crate::verdict::{Check, Measure, Unit, Verdict};

/// The reason given for a report in a landblock whose objects are not known.
pub(crate) const UNMIRRORED: &str =
    "the mirror is not finished (see SetMirror), or the landblock is not loaded";

/// What one check has against a report.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) verdict: Verdict,
    pub(crate) check: Check,
    pub(crate) reason: String,
    pub(crate) blocked_by: Option<Surface>,
    pub(crate) measure: Option<Measure>,
    /// Whether it is a doubt of the player's own making, of which only so many are let pass.
    pub(crate) is_doubt: bool,
    /// The checks that its reject keeps from being made. It is enforced if any of them is.
    pub(crate) precludes: &'static [Check],
}

impl Finding {
    fn new(verdict: Verdict, check: Check, reason: impl Into<String>) -> Self {
        let (reason, precludes) = (reason.into(), &[]);
        Self { verdict, check, reason, blocked_by: None, measure: None, is_doubt: false, precludes }
    }

    pub(crate) fn reject(check: Check, reason: impl Into<String>) -> Self {
        Self::new(Verdict::Reject, check, reason)
    }

    pub(crate) fn suspect(check: Check, reason: impl Into<String>) -> Self {
        Self::new(Verdict::Suspect, check, reason)
    }

    pub(crate) fn unknown(check: Check, reason: impl Into<String>) -> Self {
        Self::new(Verdict::Unknown, check, reason)
    }

    pub(crate) fn measuring(self, value: f32, allowed: f32, unit: Unit) -> Self {
        Self { measure: Some(Measure { value, allowed, unit }), ..self }
    }

    pub(crate) fn blocked_by(self, surface: Option<Surface>) -> Self {
        Self { blocked_by: surface, ..self }
    }

    pub(crate) fn precluding(self, precludes: &'static [Check]) -> Self {
        Self { precludes, ..self }
    }

    pub(crate) fn counted_as_doubt(self) -> Self {
        Self { is_doubt: true, ..self }
    }
}

/// Every finding against one report, in the order of the checks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings(Vec<Finding>);

impl Findings {
    pub(crate) fn add(&mut self, finding: impl Into<Option<Finding>>) {
        self.0.extend(finding.into());
    }

    pub(crate) fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// Notes that the rejects so far have kept these checks from being made.
    pub(crate) fn preclude(&mut self, checks: &'static [Check]) {
        for finding in self.0.iter_mut().filter(|finding| finding.verdict == Verdict::Reject) {
            finding.precludes = checks;
        }
    }

    /// The one that speaks for them all: the first of the gravest.
    pub(crate) fn gravest(&self) -> Option<&Finding> {
        self.0.iter().rev().max_by_key(|finding| finding.verdict)
    }

    fn all_rejects(&self) -> impl Iterator<Item = &Finding> {
        self.0.iter().filter(|finding| finding.verdict == Verdict::Reject)
    }

    /// The checks that have rejected the report, or that a reject has kept from being made.
    pub(crate) fn checks_not_passed(&self) -> impl Iterator<Item = Check> {
        self.all_rejects().flat_map(|it| it.precludes.iter().copied().chain([it.check]))
    }

    pub(crate) fn rejects(&self) -> bool {
        self.all_rejects().next().is_some()
    }

    pub(crate) fn rejects_by(&self, check: Check) -> bool {
        self.all_rejects().any(|finding| finding.check == check)
    }

    pub(crate) fn doubt(&self) -> Option<&Finding> {
        self.0.iter().find(|finding| finding.is_doubt)
    }
}

impl From<Finding> for Findings {
    fn from(finding: Finding) -> Self {
        Self(vec![finding])
    }
}

/// A surface as a reason names it.
pub(crate) fn describe(surface: Surface) -> String {
    match surface {
        Surface::Terrain(cell) => format!("the ground of cell {cell}"),
        Surface::Room(cell) => format!("a wall, floor or ceiling of room {cell}"),
        Surface::Building { model, .. } => format!("building {model}"),
        Surface::Scenery { model, .. } => format!("scenery {model}"),
        Surface::Object(id) => format!("object {id}"),
        Surface::Barrier { house, .. } => format!("the barrier of house {house}"),
        Surface::Edge => "a ledge".into(),
    }
}
