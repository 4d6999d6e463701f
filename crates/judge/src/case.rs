//! Judging one report, in four steps: classify it, run the checks, apply the policy, and change the
//! player's state.

use footfall_physics::{Body, LandblockId, Position, Scratch, Unresolved};
use smallvec::SmallVec;

use crate::accounts::link::Timing;
use crate::checks::way::{Effort, Halt};
use crate::classify::{Class, classify};
use crate::context::Context;
use crate::examination::{Examination, Examined, Explanation, Progress};
use crate::findings::{Finding, Findings, UNMIRRORED};
use crate::geometry::placement::Landing;
use crate::geometry::shapes::{Build, Physique, Shapes};
use crate::geometry::support::{CREATURE_RANGE, creatures_around};
use crate::geometry::{cells, placement};
use crate::judgement::{Evidence, Judgement};
use crate::limits::Limits;
use crate::player::anchor::{Anchor, Launch, Unproven};
use crate::player::{Melee, Player};
use crate::policy::Policy;
use crate::report::{Report, ReportKind, SAME_SPOT};
use crate::stride::{Ability, MeleeSpeed};
use crate::verdict::Check;
use crate::way::Coverage;

/// A report, and all that bears on it but the player's past.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// The world, the player's body, and when the report arrived.
    pub context: Context<'a>,
    /// What is done about a reject.
    pub policy: &'a Policy,
    /// What the player claims.
    pub report: &'a Report,
    /// Whether to tell where the search went.
    pub explain: bool,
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

/// What the checks have found, whatever the class of the report.
#[derive(Default)]
struct Checked {
    findings: Findings,
    /// What following the claim does to the player. `None` leaves it where it is.
    change: Option<Change>,
    /// Whether the claim is out of date, or else whether it is to be kept from the game if any check
    /// is enforced.
    is_stale: bool,
    is_withheld: bool,
    is_exempt: bool,
    work: u32,
    coverage: Coverage,
}

#[expect(clippy::large_enum_variant, reason = "nearly every change is by a stride")]
enum Change {
    /// It is taken to be at the claim, unjudged.
    Given,
    /// It has placed itself there after a teleport, as the game does.
    Placed(Body),
    /// It may have gone anywhere near.
    Unlocated,
    Stride(Examined, Ability),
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

    /// Judges it with all of the search's budget, or names a landblock that the surroundings lack.
    pub fn judge_to_the_end(
        &self,
        before: &Player,
        scratch: &mut Scratch,
    ) -> Result<Ruling, LandblockId> {
        self.judge(before, scratch, Effort::Full).map_err(|unfinished| match unfinished {
            Unfinished::Needs(landblock) => landblock,
            Unfinished::NeedsSearch => {
                unreachable!("a full effort searches, and answers for holes")
            }
        })
    }

    fn judge(
        &self,
        before: &Player,
        scratch: &mut Scratch,
        effort: Effort,
    ) -> Result<Ruling, Unfinished> {
        let mut player = before.clone();
        let (class, timing) = classify(self.context, self.policy, self.report, &mut player);
        let mut checked =
            self.check(class, &timing, &mut player, scratch, effort).map_err(unfinished)?;

        let enforces = |check| self.report.binding || self.policy.enforces(check);
        let is_enforced = checked.findings.checks_not_passed().any(enforces);
        let discard =
            is_enforced || checked.is_stale || checked.is_withheld && enforces(Check::Doubt);
        let is_rejected = checked.findings.rejects();
        let safe_spot = match is_rejected {
            true => self.safe_spot(&player, scratch).map_err(|why| unfinished(why.into()))?,
            false => None,
        };
        let (put_back, correction) =
            (safe_spot.unwrap_or(player.put_back), safe_spot.filter(|_| is_enforced));

        match (correction, checked.change.take()) {
            (Some(to), _) => {
                player.stamps.correct(self.report, to, timing.arrived);
                player.return_to(to, timing.arrived);
            }
            (None, Some(change)) if !is_enforced => {
                self.follow(&mut player, change, &checked.findings, &timing)
            }
            (None, _) => {}
        }

        player.keys.note(self.report.keys);

        let Coverage { covered, route } = checked.coverage;
        let evidence = || Box::new(Evidence { before: before.clone(), covered, route });
        let judgement = Judgement {
            put_back: is_rejected.then_some(put_back),
            correction,
            discard,
            exempt: checked.is_exempt && !is_rejected,
            work: checked.work,
            evidence: (is_rejected || self.explain).then(evidence),
            ..Judgement::of(checked.findings.gravest().cloned(), player.anchor.at)
        };
        Ok(Ruling { judgement, player })
    }

    fn check(
        &self,
        class: Class,
        timing: &Timing,
        player: &mut Player,
        scratch: &mut Scratch,
        effort: Effort,
    ) -> Result<Checked, Halt> {
        let given = |finding: Finding| Checked {
            findings: finding.into(),
            change: Some(Change::Given),
            ..Checked::default()
        };
        let mut checked = match class {
            Class::Stale(finding) => {
                Checked { findings: finding.into(), is_stale: true, ..Checked::default() }
            }
            Class::Overdue(finding) => given(finding),
            Class::Unmoved => {
                player.keys.rest(timing, self.context.tolerances);
                Checked::default()
            }
            Class::Unlimited => {
                given(Finding::unknown(Check::Data, "the player has not been given limits"))
            }
            Class::Exempt { is_entering } => {
                self.check_exempt(is_entering, timing, player, scratch)?
            }
            Class::Stride => self.check_stride(timing, player, scratch, effort)?,
        };
        // A spot that no search can settle is one doubt, however long the player stands on it.
        let is_repeat = |doubt: &&Finding| {
            let is_here =
                |it: Unproven| it.at.displacement_to(&self.report.at).length() <= SAME_SPOT;
            doubt.check == Check::Way && player.anchor.unproven.is_some_and(is_here)
        };
        if let Some(doubt) = checked.findings.doubt().filter(|doubt| !is_repeat(doubt)) {
            let too_many = player.doubts.count(doubt, timing.arrived, self.context.tolerances);
            checked.findings.add(too_many);
        }
        // Until the game server says that it is ready, nothing counts against anybody, apart from a game
        // client that moves itself.
        let surroundings = self.context.surroundings;
        let is_blind =
            !surroundings.is_mirrored(self.report.at.cell.landblock()) && !checked.is_exempt;
        if !surroundings.is_mirror_finished() && !self.report.binding && checked.findings.rejects()
        {
            checked = Checked {
                change: Some(Change::Unlocated),
                work: checked.work,
                ..Checked::default()
            };
        }
        checked.findings.add(is_blind.then(|| Finding::unknown(Check::Data, UNMIRRORED)));
        Ok(checked)
    }

    /// An exemption covers a landblock, and not every point that is named after one of its cells.
    fn check_exempt(
        &self,
        is_entering: bool,
        timing: &Timing,
        player: &Player,
        scratch: &mut Scratch,
    ) -> Result<Checked, Halt> {
        let (mut findings, physique) = (Findings::default(), Physique::of(self.context.actor));
        let mut is_located = true;
        if let Some(shapes) = self.context.shapes(&physique) {
            let located = cells::locate(
                &mut self.context.probe(&shapes, timing.arrived, scratch),
                &self.report.at,
            );
            is_located = match located {
                Err(Unresolved::Hole(_)) => false,
                located => located?.is_some(),
            };
        }
        if let Some(ability) = self.ability(player, timing).filter(|_| is_entering) {
            let melee =
                if player.melee.is_some() { MeleeSpeed::Sticking } else { MeleeSpeed::None };
            let ability = Ability { melee, ..ability };
            findings = self
                .examination(player, &player.anchor, ability, timing, Effort::Quick)
                .by_speed()
                .findings;
        }
        let change = Some(if is_located { Change::Given } else { Change::Unlocated });
        Ok(Checked { findings, change, is_exempt: true, ..Checked::default() })
    }

    /// The client may have any body that the player has had of late, and may have stayed where it was
    /// if its teleport found no room. The first of those that explains the stride best is taken.
    fn check_stride(
        &self,
        timing: &Timing,
        player: &mut Player,
        scratch: &mut Scratch,
        effort: Effort,
    ) -> Result<Checked, Halt> {
        let since = self.world_since(player, &player.anchor, timing);
        let placed = self.review_arrival(player, since, scratch)?;
        if let Some(body) = placed.filter(|body| is_placed_as(body, self.report)) {
            return Ok(Checked { change: Some(Change::Placed(body)), ..Checked::default() });
        }
        // A body that has grown may be stuck where the old one fitted, and keeps that until it is clear.
        if player.physiques.has_any_before(since)
            && player.left_behind().is_empty()
            && !self.is_stuck(&player.anchor.at, since, scratch)?
        {
            player.physiques.forget_before(since);
        }
        let is_outgrown = player.physiques.has_any_before(f64::MAX)
            && self.is_stuck(&self.report.at, since, scratch)?;
        let physiques = || {
            [Physique::of(self.context.actor)].into_iter().chain(player.physiques.past().copied())
        };
        // Another body than the server placed may not have been set down.
        let raw = player.arrival.as_ref().map(|arrival| arrival.to).filter(|to| {
            let down = to.displacement_to(&player.anchor.at);
            down.z < -SAME_SPOT && down.truncate().length() <= SAME_SPOT
        });
        let raw = raw.filter(|_| player.physiques.has_any_before(f64::MAX));
        let raw = raw.map(|to| Anchor::given(&to, Launch::Rest, player.anchor.objects_since));
        // They share one search budget, so the likeliest goes first.
        let away = |anchor: &Anchor| anchor.at.displacement_to(&self.report.at).length();
        let mut anchors: SmallVec<[_; 1]> =
            [&player.anchor].into_iter().chain(&raw).chain(player.left_behind()).collect();
        anchors.sort_by(|a, b| away(a).total_cmp(&away(b)));
        let (mut checked, mut best) = (Checked::default(), None::<(Examined, Ability)>);
        for (anchor, physique) in
            anchors.into_iter().flat_map(|anchor| physiques().map(move |body| (anchor, body)))
        {
            let (Some(shapes), Some(mut ability)) =
                (self.context.shapes(&physique), self.ability(player, timing))
            else {
                continue;
            };
            let mut probe =
                self.context.probe(&shapes, self.world_since(player, anchor, timing), scratch);
            probe.work = checked.work;
            if let Some(Melee { target, .. }) = &player.melee {
                let target = player.anchor.last_claim().offset(*target);
                let ends = [anchor.last_claim(), &self.report.at];
                ability.melee = Examination::melee_speed(&probe, &target, ends)?;
            }
            let coverage = (self.explain && best.is_none()).then_some(&mut checked.coverage);
            let examination = self.examination(player, anchor, ability, timing, effort);
            let examined = Examination { is_outgrown, ..examination }.run(&mut probe, coverage)?;
            checked.work = probe.work;
            let explanation = examined.explanation();
            if best.as_ref().is_none_or(|(best, _)| explanation > best.explanation()) {
                best = Some((examined, ability));
            }
            if explanation == Explanation::Plain {
                break;
            }
        }
        let Some((mut examined, ability)) = best else {
            checked.findings.add(Finding::unknown(Check::Data, "its setup has no spheres"));
            return Ok(Checked { change: Some(Change::Given), ..checked });
        };
        checked.findings = std::mem::take(&mut examined.findings);
        checked.is_withheld =
            matches!(examined.progress, Progress::Unproven { is_withheld: true, .. });
        if let Progress::Proven { on_foot: Some(distance), .. } = examined.progress
            && ability.melee == MeleeSpeed::None
        {
            let limits = (ability.limits, ability.scales.1);
            checked.findings.add(player.keys.charge(
                distance,
                limits,
                timing,
                self.context.tolerances,
            ));
        }
        Ok(Checked { change: Some(Change::Stride(examined, ability)), ..checked })
    }

    /// The client places itself some time after a teleport, among what has come there since. Returns
    /// the body as it would be placed now.
    fn review_arrival(
        &self,
        player: &mut Player,
        since: f64,
        scratch: &mut Scratch,
    ) -> Result<Option<Body>, Unresolved> {
        let arrival = player.arrival.as_mut().filter(|arrival| !arrival.left_behind.is_empty());
        let shapes =
            arrival.as_ref().and_then(|_| self.context.shapes(&Physique::of(self.context.actor)));
        let Some((arrival, shapes)) = arrival.zip(shapes) else { return Ok(None) };
        match placement::land(&mut self.context.probe(&shapes, since, scratch), &arrival.to) {
            Err(Unresolved::Hole(_)) => {
                arrival.may_fail = true;
                Ok(None)
            }
            landing => {
                let Landing { placed, may_fail, .. } = landing?;
                arrival.may_fail |= may_fail;
                arrival.is_crowded |= may_fail;
                Ok(placed)
            }
        }
    }

    /// Whether the body that the player has now is inside anything at `at`, doors aside.
    fn is_stuck(
        &self,
        at: &Position,
        since: f64,
        scratch: &mut Scratch,
    ) -> Result<bool, Unresolved> {
        let Some(shapes) = self.context.shapes(&Physique::of(self.context.actor)) else {
            return Ok(false);
        };
        let mut probe = self.context.probe(&shapes, since, scratch);
        probe.view.unlocked = true;
        match probe.obstruction(Build::Own, at) {
            Err(Unresolved::Hole(_)) => Ok(false),
            found => Ok(found?.is_some()),
        }
    }

    /// The time after which the client may not have known of changes to the world.
    fn world_since(&self, player: &Player, anchor: &Anchor, timing: &Timing) -> f64 {
        if !self.context.surroundings.is_mirror_finished() {
            return f64::MIN;
        }
        self.informed_until(player, anchor, timing) - f64::from(self.context.tolerances.door_delay)
    }

    /// The time after which it may not have heard what the server said, when it set out from `anchor`.
    fn informed_until(&self, player: &Player, anchor: &Anchor, timing: &Timing) -> f64 {
        let jump = player.limits.highest_since(f64::MIN).map_or(0.0, Limits::highest_jump);
        timing.informed_until(anchor.seconds_in_the_air(self.report.at.origin.z, jump))
    }

    fn ability(&self, player: &Player, timing: &Timing) -> Option<Ability> {
        let delay = f64::from(self.context.tolerances.limits_delay);
        let since = self.informed_until(player, &player.anchor, timing) - delay;
        let limits = player.limits.highest_since(since)?;
        let own = self.context.actor.profile.scale;
        let widen =
            |(least, most): (f32, f32), it: &Physique| (least.min(it.scale), most.max(it.scale));
        let scales = player.physiques.past().fold((own, own), widen);
        Some(Ability { limits, scales, melee: MeleeSpeed::None })
    }

    fn examination<'e>(
        &'e self,
        player: &'e Player,
        anchor: &'e Anchor,
        ability: Ability,
        timing: &'e Timing,
        effort: Effort,
    ) -> Examination<'e> {
        let (report, tolerances) = (self.report, self.context.tolerances);
        Examination {
            report,
            timing,
            tolerances,
            player,
            anchor,
            ability,
            effort,
            is_outgrown: false,
        }
    }

    /// Where to put the player back, in the world as it is now.
    fn safe_spot(
        &self,
        player: &Player,
        scratch: &mut Scratch,
    ) -> Result<Option<Position>, Unresolved> {
        let shapes: Option<Shapes> = self.context.shapes(&Physique::of(self.context.actor));
        let Some(shapes) = shapes else { return Ok(None) };
        let mut probe = self.context.probe(&shapes, self.context.time, scratch);
        let creatures = creatures_around(&probe, &self.report.at, CREATURE_RANGE)?;
        match placement::safe_spot(&mut probe, &player.put_back, &creatures) {
            Err(Unresolved::Hole(_)) => Ok(None),
            spot => spot,
        }
    }

    /// Takes the player to be where it claims. An observed reject is followed too, so that one offence
    /// counts once.
    fn follow(&self, player: &mut Player, change: Change, findings: &Findings, timing: &Timing) {
        let (report, tolerances, is_rejected) =
            (self.report, self.context.tolerances, findings.rejects());
        let is_flying = !report.contact || report.kind == ReportKind::Jump;
        let launch = if is_flying { Launch::Jump } else { Launch::Rest };
        let mut given = Anchor::given(&report.at, launch, timing.told_until);
        if is_rejected {
            // Height that was not earned pays for no speed.
            given.floor = given.floor.min(player.anchor.floor);
            given.is_offending = findings.rejects_by(Check::Height);
            player.stamps.forget_corrections();
        }
        match change {
            Change::Unlocated if !is_rejected => {
                player.anchor = player.anchor.clone().with_lost_reports(tolerances.outage);
                return;
            }
            Change::Placed(body) => {
                let anchor = Anchor::of_body(&body, player.anchor.objects_since);
                player.anchor = Anchor { is_resting: true, ..anchor };
            }
            Change::Given | Change::Unlocated => {
                if report.claims_ground() && !is_rejected {
                    player.put_back = given.at;
                }
                player.anchor = given;
            }
            Change::Stride(Examined { progress, time, .. }, ability) => {
                player.time = time;
                if let Some(melee) = &mut player.melee {
                    let target = player.anchor.last_claim().offset(melee.target);
                    let reach = match ability.melee {
                        MeleeSpeed::Following { reach, .. } => reach,
                        _ => 0.0,
                    };
                    melee.target =
                        report.at.displacement_to(&target).with_z(0.0).clamp_length_max(reach);
                }
                match progress {
                    Progress::Proven { anchor, safe_spot, .. } => {
                        player.anchor = anchor;
                        player.put_back =
                            safe_spot.filter(|_| !is_rejected).unwrap_or(player.put_back);
                    }
                    Progress::Unproven { since_anchor, .. } if !is_rejected => {
                        player.anchor.unproven = Some(since_anchor);
                        return;
                    }
                    Progress::Unproven { .. } | Progress::Refuted => player.anchor = given,
                }
            }
        }
        player.arrival = None;
    }
}

fn is_placed_as(body: &Body, report: &Report) -> bool {
    let (placed, claim) = (&body.position, &report.at);
    report.kind != ReportKind::Jump
        && placed.cell == claim.cell
        && placed.displacement_to(claim).length() <= SAME_SPOT
}

fn unfinished(halt: Halt) -> Unfinished {
    match halt {
        Halt::Unresolved(Unresolved::Needs(landblock)) => Unfinished::Needs(landblock),
        Halt::NeedsSearch | Halt::Unresolved(Unresolved::Hole(_)) => Unfinished::NeedsSearch,
    }
}
