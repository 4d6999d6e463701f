//! What the checks have against one report, and what the policy makes of it.

use crate::judgement::Finding;
use crate::{Case, Check, Policy, Verdict};

/// What the checks have found so far.
pub(crate) struct Findings<'a> {
    policy: &'a Policy,
    binding: bool,
    /// An enforced reject if there is one, and otherwise the first of the gravest.
    pub(crate) gravest: Option<Finding>,
    /// The first doubt of the player's own making, which no graver finding hides.
    pub(crate) doubt: Option<Finding>,
    /// Whether the player is to be corrected.
    pub(crate) enforced: bool,
    /// Whether the report is out of date.
    pub(crate) discard: bool,
    pub(crate) exempt: bool,
    pub(crate) work: u32,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(case: &Case<'a>) -> Self {
        let (policy, binding) = (case.policy, case.report.binding);
        let (gravest, doubt) = (None, None);
        Self {
            policy,
            binding,
            gravest,
            doubt,
            enforced: false,
            discard: false,
            exempt: false,
            work: 0,
        }
    }

    pub(crate) fn add(&mut self, finding: impl Into<Option<Finding>>) {
        let Some(finding) = finding.into().filter(|_| !self.enforced) else { return };
        let is_doubt = matches!(finding.verdict, Verdict::Unknown | Verdict::Suspect);
        if is_doubt && !matches!(finding.check, Check::Data | Check::Stamps) {
            self.doubt.get_or_insert_with(|| finding.clone());
        }
        self.enforced = finding.verdict == Verdict::Reject && self.enforces_any(&[finding.check]);
        if self.enforced || finding.verdict > self.verdict() {
            self.gravest = Some(finding);
        }
    }

    /// Adds a gap in the data that the player has brought about itself.
    pub(crate) fn add_provoked(&mut self, reason: impl Into<String>) {
        let finding = Finding::unknown(Check::Data, reason);
        self.doubt.get_or_insert_with(|| finding.clone());
        self.add(finding);
    }

    pub(crate) fn enforces_any(&self, checks: &[Check]) -> bool {
        self.binding || checks.iter().any(|check| self.policy.enforce.contains(check))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.gravest.as_ref().map_or(Verdict::Accept, |finding| finding.verdict)
    }

    /// Whether any of these checks could still change the outcome. Tripping a check that is only
    /// observed must not get a client past one that is enforced.
    pub(crate) fn await_any(&self, checks: &[Check]) -> bool {
        !self.enforced && (self.verdict() != Verdict::Reject || self.enforces_any(checks))
    }
}
