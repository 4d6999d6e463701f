//! Judging a report with its landblocks locked, and committing a ruling.

use footfall_judge::{Case, Context, Judgement, Report, Ruling, Unfinished};
use footfall_world::{Abort, Lock, Refusal, Start, check};

use super::players::{as_player, follow, prepare_to_follow};
use super::surroundings::LiveSurroundings;
use super::violations::save_violation;
use crate::command::{PlayerReport, Reply, Request, Restore};
use crate::recording;
use crate::state::Transaction;
use crate::transactor::Transactor;
use crate::world::World;

/// What a ruling was made in, if that was a copy of the world.
#[derive(Clone, Copy)]
pub(super) struct CopiedScene<'a> {
    /// Gives the landblocks that it looked at, as they were.
    pub(super) landblocks: &'a dyn Fn() -> Vec<Restore>,
    /// Whether a recording would hold them otherwise by now, as when a door has moved.
    pub(super) is_outdated: bool,
}

pub(super) fn checked(report: &Report) -> Result<Report, Refusal> {
    report.jump_velocity.map(|velocity| check::velocity("jump_velocity", velocity)).transpose()?;
    report.silence.map(|seconds| check::within("silence", seconds, 0.0..=f32::MAX)).transpose()?;
    Ok(Report { at: check::position(&report.at).map_err(|why| why.within("at"))?, ..*report })
}

/// Judges a request's report. `None` if that needs a long search; nothing has been changed then.
pub(crate) fn judge_quickly(
    transactor: &mut Transactor,
    request: &Request,
    asked: &PlayerReport,
) -> Result<Option<Reply>, Refusal> {
    let (world, report, time) = (transactor.world, &checked(&asked.report)?, request.time);
    transactor.transact(Lock::Shared, Start::HomeOf(asked.id), |tx| {
        if !world.judge.is_finished() && tx.landblocks.find(asked.id)?.is_none() {
            return Ok(Some(Reply::Judgement(Box::new(Judgement::of_stranger(report)))));
        }
        let (resident, terms) = (tx.landblocks.resident("id", asked.id)?, world.judge.terms());
        let context = Context {
            surroundings: &LiveSurroundings { landblocks: &tx.landblocks, judge: &world.judge },
            rules: world.rules(),
            tolerances: &terms.tolerances,
            actor: (&resident.obstacle).into(),
            time,
        };
        let case = Case { context, policy: &terms.policy, report, explain: asked.explain };
        let ruling =
            match resident.attached.player.as_ref().filter(|player| player.is_at(&resident.body)) {
                Some(player) => case.judge_quickly(player, tx.scratch),
                None => case.judge_quickly(&as_player(resident, time), tx.scratch),
            };
        match ruling {
            Ok(ruling) => commit(world, tx, (request, asked), &ruling, None).map(Some),
            Err(Unfinished::Needs(landblock)) => Err(Abort::Needs(landblock)),
            Err(Unfinished::NeedsSearch) => Ok(None),
        }
    })
}

/// Commits a ruling, which was made in `copy` if it was not made in this transaction.
pub(super) fn commit(
    world: &World,
    tx: &mut Transaction,
    (request, asked): (&Request, &PlayerReport),
    Ruling { judgement, player }: &Ruling,
    copy: Option<CopiedScene>,
) -> Result<Reply, Abort> {
    let cells = prepare_to_follow(tx, asked.id, player)?;
    let commit = |tx: &mut Transaction| {
        let scene = copy.map(|copy| copy.landblocks);
        save_violation(world, &tx.landblocks, (request, asked), judgement, scene);
        follow(tx, asked.id, player.clone(), cells);
        Ok(Reply::Judgement(Box::new(judgement.clone())))
    };
    match copy {
        // A replay from here would judge otherwise, so the recording gets the player's new state
        // instead of the report.
        Some(CopiedScene { is_outdated: true, .. }) => commit(tx),
        _ => recording::recorded(world, tx, request, commit, Reply::clone),
    }
}
