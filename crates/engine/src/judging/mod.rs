//! Players under judgement: teleports, limits and reports, and the terms on which a world judges.
//!
//! A player is a registered object that carries a `Player`. Most reports are judged at once, with
//! their landblocks locked. One that needs a long search becomes a [`Search`], which holds no lock.

mod players;
mod reports;
mod search;
mod surroundings;
mod violations;

use footfall_judge::Policy;
use footfall_world::{Abort, Refusal};

pub use self::players::HUMAN;
pub(crate) use self::players::{limited_mover, set_limits, set_skills, teleport, update};
pub(crate) use self::reports::judge_quickly;
pub use self::search::Search;
use crate::command::{PlayerReport, Reply, Request};
use crate::transactor::Transactor;
use crate::world::World;

/// Judges a request's report to the end.
pub(crate) fn judge(
    transactor: &mut Transactor,
    request: &Request,
    report: &PlayerReport,
) -> Result<Reply, Refusal> {
    match judge_quickly(transactor, request, report)? {
        Some(reply) => Ok(reply),
        None => Search::begin(transactor, request, report)?.finish(transactor),
    }
}

pub(crate) fn set_mirror(world: &World, finished: bool, loaded_only: bool) -> Result<(), Abort> {
    world.judge.set_mirror(finished, loaded_only);
    world.keep_history_for_judging();
    Ok(())
}

pub(crate) fn set_policy(world: &World, policy: &Policy) -> Result<(), Abort> {
    Ok(world.judge.set_policy(policy)?)
}

pub(crate) fn policy(world: &World) -> Result<Box<Policy>, Abort> {
    Ok(Box::new(world.judge.terms().policy.clone()))
}
