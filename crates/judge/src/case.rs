//! Judging one report: which checks are asked, and what the policy makes of their findings.

use footfall_physics::{Actor, LandblockId, Position, Rules, Scratch, Unresolved};

use crate::checks::solid::upright;
use crate::checks::speed::Pace;
use crate::checks::stamps::Reading;
use crate::checks::way::Ground;
use crate::findings::Findings;
use crate::flight::Flight;
use crate::judgement::Finding;
use crate::player::{Basis, Track};
use crate::trial::Trial;
use crate::{
    Check, Evidence, Judgement, Player, Policy, Report, ReportKind, Surroundings, Tolerances,
    Verdict,
};

/// A report, and all that bears on it but the player's past.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// The world.
    pub surroundings: &'a dyn Surroundings,
    /// Its rules.
    pub rules: &'a Rules,
    /// What is forgiven.
    pub tolerances: &'a Tolerances,
    /// What is done about the rest.
    pub policy: &'a Policy,
    /// The player's body.
    pub actor: Actor<'a>,
    /// What it claims.
    pub report: &'a Report,
    /// When that arrived.
    pub time: f64,
    /// Whether to tell where the search went.
    pub explain: bool,
}

/// How long a judgement may take. Any that is given is the same with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    Full,
}

/// Why there is no judgement yet. Nothing has been changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    /// Add this landblock to the surroundings, and ask again.
    Needs(LandblockId),
    /// Ask for it to be judged to the end.
    NeedsSearch,
}

/// A judgement, and the player after it.
#[derive(Clone, Debug)]
pub struct Ruling {
    /// The answer.
    pub judgement: Judgement,
    /// What to judge the next report from.
    pub player: Player,
}

/// Why a trial stopped early.
pub(crate) enum Halt {
    Unfinished(Unfinished),
    /// The data has a hole, or the mirror does.
    Blind(String),
}

impl From<Unresolved> for Halt {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::Needs(landblock) => Self::Unfinished(Unfinished::Needs(landblock)),
            Unresolved::Hole(hole) => Self::Blind(format!("hole in the data: {hole}")),
        }
    }
}

impl Case<'_> {
    /// Judges the report as coming from `before`, if that takes only a few milliseconds at most.
    /// It does for nearly every honest report.
    pub fn judge_quickly(
        &self,
        before: &Player,
        scratch: &mut Scratch,
    ) -> Result<Ruling, Unfinished> {
        self.judge(before, scratch, Effort::Quick)
    }

    /// Judges it with all of the search's budget. A landblock that the surroundings lack counts as
    /// missing data.
    pub fn judge_to_the_end(&self, before: &Player, scratch: &mut Scratch) -> Ruling {
        self.judge(before, scratch, Effort::Full).unwrap_or_else(|_| {
            let (mut player, mut findings) = (before.clone(), Findings::new(self));
            findings
                .add(Finding::unknown(Check::Data, "the search went beyond the next landblock"));
            self.trust(&mut player, &findings);
            self.rule(before, player, findings, Ground::default())
        })
    }

    fn judge(
        &self,
        before: &Player,
        scratch: &mut Scratch,
        effort: Effort,
    ) -> Result<Ruling, Unfinished> {
        let (mut player, mut findings) = (before.clone(), Findings::new(self));
        player.remember(self.report, self.time);
        let exempt = self.is_exempt(before);
        match player.stamps.read(self.report, self.time, self.tolerances) {
            Reading::Current => {}
            Reading::Corrected(to) => player.return_to(to),
            Reading::InFlight(finding) => {
                findings.add(finding);
                findings.discard = true;
            }
            Reading::Overdue { .. } if exempt || !self.is_mirrored(&self.report.at) => {}
            Reading::Overdue { finding, ignores_correction } => {
                findings.add(finding);
                findings.enforced |= ignores_correction;
            }
        }
        let mut ground = Ground::default();
        if findings.discard || findings.enforced {
            // The player stays where it was.
        } else if exempt {
            findings.exempt = true;
            self.trust(&mut player, &findings);
        } else {
            let ground = self.explain.then_some(&mut ground);
            Trial { case: self, findings: &mut findings, effort, ground }
                .hold(&mut player, scratch)?;
        }
        Ok(self.rule(before, player, findings, ground))
    }

    fn is_exempt(&self, player: &Player) -> bool {
        self.policy.exempt_players.contains(&self.actor.profile.id)
            || self.policy.exempt_landblocks.contains(&player.track.at.cell.landblock())
    }

    pub(crate) fn is_mirrored(&self, at: &Position) -> bool {
        self.surroundings.is_mirrored(at.cell.landblock())
    }

    /// Follows the player unjudged. In the air, it may be on any flight at all.
    pub(crate) fn trust(&self, player: &mut Player, findings: &Findings) {
        let at = upright(&self.report.at);
        let standing = self.report.contact && self.report.kind != ReportKind::Jump;
        let flight = (!standing).then(|| Flight::unseen(at, self.time));
        player.track = Track { flight, ..Track::new(at, self.time, Basis::Trusted) };
        player.pace = Pace::default();
        if self.report.claims_ground() && findings.verdict() != Verdict::Reject {
            player.put_back = self.report.at;
        }
    }

    fn rule(&self, before: &Player, mut player: Player, found: Findings, ground: Ground) -> Ruling {
        let finding =
            found.gravest.unwrap_or_else(|| Finding::new(Verdict::Accept, Check::Data, ""));
        let rejected = finding.verdict == Verdict::Reject;
        let (put_back, discard) = (player.put_back, found.discard || found.enforced);
        if found.enforced {
            player.stamps.correct(self.report, put_back, self.time);
            player.return_to(upright(&put_back));
        }
        let Ground { covered, route } = ground;
        let evidence = || Box::new(Evidence { before: before.clone(), covered, route });
        let rotation = if discard { put_back.rotation } else { self.report.at.rotation };
        let judgement = Judgement {
            put_back: rejected.then_some(put_back),
            correction: found.enforced.then_some(put_back),
            discard,
            exempt: found.exempt,
            work: found.work,
            evidence: (rejected || self.explain).then(evidence),
            ..Judgement::of(finding, Position { rotation, ..player.track.at })
        };
        Ruling { judgement, player }
    }
}
