//! The `walk` query: a whole trip, simulated on a copy of the world with no lock held.

use std::sync::Arc;

use footfall_physics::{Actor, Body, Pipeline, Placement, Position, Unresolved};
use footfall_walker::{ARRIVAL_RADIUS, Cause, Ending, Goal, Walker};

use super::replica::Replica;
use super::{TICK_SECONDS, order, rescue};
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
        let mut body = self.ask(|pipeline| freed(pipeline, actor, &from))?.unwrap_or(from);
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
            let last = path[path.len() - 1];
            if last.displacement_to(&body.position).length() >= PATH_SPACING {
                path.push(body.position);
            }
            let mut ending = walker.accept(&step.progress, &body, TICK_SECONDS);
            if step.progress.has_stopped()
                && let Some(free) = self.ask(|pipeline| freed(pipeline, actor, &body))?
            {
                body = free;
                walker.plan_again(&body);
                let miss = body.position.displacement_to(&to).length();
                if ending == Some(Ending::Arrived) && miss > ARRIVAL_RADIUS {
                    ending = Some(Ending::Unreachable(Cause::NoRoomAtGoal));
                }
            }
            if let Some(ending) = ending {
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

/// The body as the next tick would leave it, if it is in a solid and can be freed.
fn freed(pipeline: &mut Pipeline, actor: Actor, body: &Body) -> Result<Option<Body>, Unresolved> {
    if rescue::embedded_in(pipeline, actor, &body.position)?.is_some()
        && let Some(spot) = rescue::nearest_free_spot(pipeline, actor, body)?
    {
        return Ok(Some(pipeline.place(actor, body, &Placement::exactly(spot))?.body));
    }
    Ok(None)
}
