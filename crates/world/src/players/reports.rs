//! Judging a report with its zones locked.

use footfall_judge::{Case, Context, Ruling, Surroundings, Unfinished};
use footfall_physics::{Admission, Block, LandblockId, ObjectId, Obstacle, Scene};

use super::{Claim, Court, Judgement, Player, Report, Search};
use crate::area::{Area, Stop, Zones};
use crate::resident::Resident;
use crate::visit::{Gate, Start};
use crate::{Command, Refusal, Reply, Request, Session, check};

/// What came of a command that was not to be waited for.
#[expect(clippy::large_enum_variant, reason = "nearly all are answers, which are not to allocate")]
pub enum Heard {
    /// It has been carried out.
    Answered(Reply),
    /// It is a report that needs a long search. Finish that before the player's next command.
    Search(Box<Search>),
}

impl Session {
    /// As [`Self::execute`], but leaves a long search to be made elsewhere. The verdict is the same.
    pub fn execute_quickly(&mut self, request: &Request) -> Result<Heard, Refusal> {
        let Command::Report(claim) = &request.command else {
            return self.execute(request).map(Heard::Answered);
        };
        check::time(request.time)?;
        let report = checked(&claim.report)?;
        self.set_time(request.time);
        self.world().clock().note(request.time);
        let mut visit = self.visit(request.instance, None)?;
        let reply = visit.within(Gate::Shared, Start::HomeOf(claim.id), |area| {
            area.hear(request, claim, &report)
        })?;
        match reply {
            Some(reply) => Ok(Heard::Answered(reply)),
            None => self.defer(request).map(Heard::Search),
        }
    }

    /// Carries out a report to the end.
    pub(crate) fn judge(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match self.execute_quickly(request)? {
            Heard::Answered(reply) => Ok(reply),
            Heard::Search(search) => search.finish(self),
        }
    }
}

pub(super) fn checked(report: &Report) -> Result<Report, Refusal> {
    report.jump_velocity.map(|velocity| check::velocity("jump_velocity", velocity)).transpose()?;
    report.silence.map(|seconds| check::within("silence", seconds, 0.0..=f32::MAX)).transpose()?;
    Ok(Report { at: check::position(&report.at).map_err(|why| why.within("at"))?, ..*report })
}

impl Resident {
    /// What is remembered of it as a player, brought to where other commands have moved it. One
    /// that has only been spawned has no past.
    pub(super) fn as_player(&self, time: f64) -> Player {
        let Some(mut player) = self.player.as_deref().cloned() else {
            return Player::standing(&self.body, time);
        };
        if !player.is_at(&self.body) {
            player.catch_up(&self.body);
        }
        player
    }
}

impl Area<'_, '_> {
    /// `None` if the report needs a long search.
    fn hear(
        &mut self,
        request: &Request,
        claim: &Claim,
        report: &Report,
    ) -> Result<Option<Reply>, Stop> {
        let (court, time) = (&self.world.court, request.time);
        if !court.is_finished() && self.zones.find(claim.id)?.is_none() {
            return Ok(Some(Reply::Judged(Box::new(Judgement::of_stranger(report)))));
        }
        let (resident, terms) = (self.zones.resident("id", claim.id)?, court.terms());
        let context = Context {
            surroundings: &Live { zones: &self.zones, court },
            rules: &self.world.rules,
            tolerances: &terms.tolerances,
            actor: (&resident.obstacle).into(),
            time,
        };
        let case = Case { context, policy: &terms.policy, report, explain: claim.explain };
        let ruling = match resident.player.as_ref().filter(|player| player.is_at(&resident.body)) {
            Some(player) => case.judge_quickly(player, &mut self.tools.scratch),
            None => case.judge_quickly(&resident.as_player(time), &mut self.tools.scratch),
        };
        match ruling {
            Ok(ruling) => self.enter(request, claim, &ruling, None).map(Some),
            Err(Unfinished::Needs(landblock)) => Err(Stop::Needs(landblock)),
            Err(Unfinished::NeedsSearch) => Ok(None),
        }
    }

    /// Commits a ruling, which `search` made if it was not made here.
    pub(super) fn enter(
        &mut self,
        request: &Request,
        claim: &Claim,
        Ruling { judgement, player }: &Ruling,
        search: Option<&Search>,
    ) -> Result<Reply, Stop> {
        let cells = self.prepare_to_follow(claim.id, player)?;
        let commit = |area: &mut Self| {
            area.testify(request, claim, judgement, search);
            area.follow(claim.id, player.clone(), cells);
            Ok(Reply::Judged(Box::new(judgement.clone())))
        };
        // If a door has moved since, a replay from here would judge otherwise. The recording then
        // gets the player's new state instead of the report.
        let is_outdated = self.zones.tap.is_some() && search.is_some_and(|s| s.is_outdated(self));
        if is_outdated { commit(self) } else { self.recorded(request, commit) }
    }
}

/// The locked zones, as the judge sees them.
pub(super) struct Live<'a, 'z> {
    pub(super) zones: &'a Zones<'z>,
    pub(super) court: &'a Court,
}

impl Scene for Live<'_, '_> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.zones.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.zones.admission(house, player)
    }
}

impl Surroundings for Live<'_, '_> {
    fn changed_at(&self, id: ObjectId) -> f64 {
        self.zones.instance.directory.get(&id).map_or(f64::MIN, |listing| listing.solid_since)
    }

    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle> {
        self.zones.zone(landblock).map(|zone| zone.history.since(since)).unwrap_or_default()
    }

    fn is_mirror_finished(&self) -> bool {
        self.court.is_finished()
    }

    fn is_mirrored(&self, landblock: LandblockId) -> bool {
        self.court.is_mirrored(self.zones.instance.id, landblock)
    }
}
