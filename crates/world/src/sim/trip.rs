//! The `walk` query: a whole trip, simulated on a copy of the world with no lock held.

use std::sync::Arc;

use footfall_physics::{Actor, Body, Pipeline, Position, Unresolved};
use footfall_walker::{Ending, Goal, Walker};

use super::replica::Replica;
use super::rescue::{Solids, freed};
use super::{TICK_SECONDS, order};
use crate::visit::{Gate, Start, Visit};
use crate::{Object, Refusal, check};

/// Metres between the points of a trip's path.
const PATH_SPACING: f32 = 0.5;

/// How a walk would go, if nothing else moved.
#[derive(Clone, Debug, PartialEq)]
pub struct Trip {
    /// How it ends.
    pub ending: Ending,
    /// The walker at the end.
    pub body: Body,
    /// The simulated time that it takes, planning included.
    pub seconds: f64,
    /// Where it passes, about every half metre, from its start to its end.
    pub path: Vec<Position>,
}

struct Rehearsal<'v, 's, 'o> {
    visit: &'v mut Visit<'s, 'o>,
    replica: Replica,
}

impl Visit<'_, '_> {
    pub(crate) fn rehearse(
        &mut self,
        object: &Object,
        from: &Body,
        to: &Position,
        speed: f32,
    ) -> Result<Trip, Refusal> {
        let from = check::body(from).map_err(|why| why.within("from"))?;
        let to = check::position(to).map_err(|why| why.within("to"))?;
        order::check_speed(speed)?;
        let model = Arc::clone(self.tools.models.of(self.world.atlas(), object)?);
        let start = Start::Landblock(from.position.cell.landblock());
        self.within(Gate::Shared, start, |a| {
            a.zones.require_cell("from.cell", from.position.cell)
        })?;

        let mut rehearsal = Rehearsal { replica: Replica::of(self), visit: self };
        rehearsal.walk(Actor { profile: &object.profile, model: &model }, from, to, speed)
    }
}

impl Rehearsal<'_, '_, '_> {
    fn walk(
        &mut self,
        actor: Actor,
        from: Body,
        to: Position,
        speed: f32,
    ) -> Result<Trip, Refusal> {
        let mut body = self.ask(|pipeline| freed(pipeline, actor, &from, Solids::All))?;
        let mut walker = Walker::new(Goal::at(to), speed, &body);
        let mut path = vec![from.position];
        let ending = loop {
            let mut budget = i64::from(self.visit.world.shared.limits.planning_moves);
            if let Some(ending) = self.ask(|pipeline| walker.plan(pipeline, actor, &mut budget))? {
                break ending;
            }
            let step =
                self.ask(|pipeline| walker.step(pipeline, actor, &body, &[], TICK_SECONDS))?;
            body = step.resolution.body;
            if step.progress.has_stopped() {
                body = self.ask(|pipeline| freed(pipeline, actor, &body, Solids::Inanimate))?;
            }
            let last = path[path.len() - 1];
            if last.displacement_to(&body.position).length() >= PATH_SPACING {
                path.push(body.position);
            }
            if let Some(ending) = walker.accept(&step.progress, &body, TICK_SECONDS) {
                break ending;
            }
        };
        path.extend((path.last() != Some(&body.position)).then_some(body.position));
        Ok(Trip { ending, body, seconds: walker.seconds(), path })
    }

    fn ask<T>(
        &mut self,
        question: impl FnMut(&mut Pipeline) -> Result<T, Unresolved>,
    ) -> Result<T, Refusal> {
        self.replica.ask(self.visit, question)
    }
}
