//! `QueryWalk`: a whole trip, simulated on a copy of the world with no lock held.

use std::sync::Arc;

use footfall_physics::{Actor, Body, Pipeline, Position, Registry, Unresolved};
use footfall_walker::{Goal, Walker};
use footfall_world::{Lock, Refusal, Snapshot, Start, check};

use super::order::check_speed;
use super::path::{self, WalkedStep};
use super::rescue::freed;
use crate::command::{QueryWalk, TICK_SECONDS, Trip};
use crate::pacer;
use crate::state::roster::Solids;
use crate::transactor::Transactor;

struct TrialWalk<'t, 's, 'o> {
    transactor: &'t mut Transactor<'s, 'o>,
    snapshot: Snapshot,
}

pub(crate) fn walk(transactor: &mut Transactor, query: &QueryWalk) -> Result<Box<Trip>, Refusal> {
    let from = check::body(&query.from).map_err(|why| why.within("from"))?;
    let to = check::position(&query.to).map_err(|why| why.within("to"))?;
    check_speed(query.speed)?;
    let model = Arc::clone(transactor.handle.models.of(transactor.world.atlas(), &query.object)?);
    let cell = from.position.cell;
    let start = Start::Landblock(cell.landblock());
    transactor.transact(Lock::Shared, start, |tx| tx.landblocks.require_cell("from.cell", cell))?;

    let actor = Actor { profile: &query.object.profile, model: &model };
    let mut trial = TrialWalk { snapshot: transactor.world.empty_snapshot(), transactor };
    trial.walk(actor, from, to, query.speed).map(Box::new)
}

impl TrialWalk<'_, '_, '_> {
    fn walk(
        &mut self,
        actor: Actor,
        from: Body,
        to: Position,
        speed: f32,
    ) -> Result<Trip, Refusal> {
        let mut body = self.ask(|pipeline| freed(pipeline, actor, &from, Solids::All))?;
        let mut walker = Walker::new(Goal::at(to), speed, &body);
        let (mut start, mut strides) = (from, Vec::new());
        let ending = loop {
            pacer::proceed(self.transactor.pacer)?;
            let mut budget = i64::from(self.transactor.world.limits.planning_moves);
            if let Some(ending) = self.ask(|pipeline| walker.plan(pipeline, actor, &mut budget))? {
                break ending;
            }
            let step =
                self.ask(|pipeline| walker.step(pipeline, actor, &body, &[], TICK_SECONDS))?;
            let before = std::mem::replace(&mut body, step.resolution.body).position;
            if step.progress.has_stopped() {
                body = self.ask(|pipeline| freed(pipeline, actor, &body, Solids::Inanimate))?;
            }
            if body.position.origin != before.origin {
                let rotation = body.position.rotation;
                let aim = Position { rotation, ..before.offset(step.progress.asked()) };
                strides.push(WalkedStep { aim, end: body });
            } else if strides.is_empty() {
                start.contact = body.contact;
            }
            if let Some(ending) = walker.accept(&step.progress, &body, TICK_SECONDS) {
                break ending;
            }
        };
        let path = self.ask(|pipeline| path::along(pipeline, actor, &start, &strides))?;
        Ok(Trip { ending, body, seconds: walker.seconds(), path })
    }

    fn ask<T>(
        &mut self,
        question: impl FnMut(&mut Pipeline) -> Result<T, Unresolved>,
    ) -> Result<T, Refusal> {
        self.transactor.ask(&mut self.snapshot, Registry::clone, question)
    }
}
