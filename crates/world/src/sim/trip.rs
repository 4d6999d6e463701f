//! The `walk` query: a whole trip, simulated on a copy of the world with no lock held.

use std::sync::Arc;

use footfall_physics::{
    Actor, Admission, Block, Body, LandblockId, ObjectId, Pipeline, Placement, Position, Scene,
    Scratch, Snapshot, Unresolved,
};
use footfall_walker::{Ending, Goal, Walker};

use super::{TICK_SECONDS, order, rescue};
use crate::instance::Instance;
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

/// The landblocks that a trip has needed so far, each as it was when it was first needed.
struct Copy {
    snapshot: Snapshot,
    instance: Arc<Instance>,
}

impl Scene for Copy {
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.snapshot.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.instance.admission(house, player)
    }
}

struct Rehearsal<'v, 's, 'o> {
    visit: &'v mut Visit<'s, 'o>,
    copy: Copy,
    scratch: Scratch,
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

        let instance = Arc::clone(&self.foothold.instance);
        let copy = Copy { snapshot: Snapshot::default(), instance };
        let mut rehearsal = Rehearsal { visit: self, copy, scratch: Scratch::default() };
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
        let mut body = self.ask(|pipeline| freed(pipeline, actor, &from))?;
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
            if let Some(ending) = walker.accept(&step, TICK_SECONDS) {
                break ending;
            }
        };
        path.extend((path.last() != Some(&body.position)).then_some(body.position));
        Ok(Trip { ending, body, seconds: walker.seconds(), path })
    }

    /// Asks a question of the copy, adding to that whatever landblocks it turns out to need.
    fn ask<T>(
        &mut self,
        mut question: impl FnMut(&mut Pipeline) -> Result<T, Unresolved>,
    ) -> Result<T, Refusal> {
        loop {
            let rules = &self.visit.world.rules;
            match question(&mut Pipeline::new(&self.copy, rules, &mut self.scratch)) {
                Ok(answer) => return Ok(answer),
                Err(Unresolved::Hole(hole)) => return Err(Refusal::Hole(*hole)),
                Err(Unresolved::Needs(id)) => self.copy_in(id)?,
            }
        }
    }

    fn copy_in(&mut self, id: LandblockId) -> Result<(), Refusal> {
        let (geometry, registry) =
            self.visit.within(Gate::Shared, Start::Landblock(id), |area| {
                let zone = area.zones.zone(id)?;
                let geometry = zone.geometry.clone().ok_or(Unresolved::Needs(id))?;
                Ok((geometry, zone.registry.clone()))
            })?;
        self.copy.snapshot.insert(geometry, registry);
        Ok(())
    }
}

/// The body as its first tick would leave it, if it starts in a solid.
fn freed(pipeline: &mut Pipeline, actor: Actor, body: &Body) -> Result<Body, Unresolved> {
    if rescue::embedded_in(pipeline, actor, &body.position)?.is_some()
        && let Some(spot) = rescue::nearest_free_spot(pipeline, actor, body)?
    {
        return Ok(pipeline.place(actor, body, &Placement::exactly(spot))?.body);
    }
    Ok(*body)
}
