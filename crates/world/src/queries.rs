//! Questions that change nothing.

use std::sync::Arc;

use footfall_physics::{
    Actor, Body, CAMERA_RADIUS, CellId, LandblockId, ObjectId, Pipeline, Position, Resolution,
    SIGHT_PROBE, SweepMode, Unresolved,
};

use crate::area::{Area, Stop};
use crate::visit::Start;
use crate::{Object, Query, Refusal, Reply, Sight, check};

impl Query {
    pub(crate) fn start(&self) -> Start {
        match self {
            Self::Move { from: Body { position: at, .. }, .. }
            | Self::Step { from: Body { position: at, .. }, .. }
            | Self::Walk { from: Body { position: at, .. }, .. }
            | Self::Sweep { from: at, .. }
            | Self::Camera { from: at, .. }
            | Self::Cells { at, .. } => Start::Landblock(at.cell.landblock()),
            Self::Ground { landblock, .. } | Self::Statics { landblock } => {
                Start::Landblock(*landblock)
            }
            Self::Place { placement, .. } => {
                LandblockId::of(placement.cell).map_or(Start::Nowhere, Start::Landblock)
            }
            Self::LineOfSight { looker, .. } => Start::HomeOf(*looker),
        }
    }
}

impl Area<'_, '_> {
    pub(crate) fn answer(&mut self, query: &Query) -> Result<Reply, Stop> {
        let limits = &self.world.shared.limits;
        match query {
            Query::Move { object, from, to } => {
                let from = check::body(from).map_err(|why| why.within("from"))?;
                let to = check::destination(&from.position, to, limits)?;
                self.zones.require_cell("from.cell", from.position.cell)?;
                self.resolve(object, |pipeline, actor| pipeline.move_to(actor, &from, &to))
            }
            Query::Step { object, from, dt } => {
                let from = check::body(from).map_err(|why| why.within("from"))?;
                check::quantum(*dt)?;
                self.zones.require_cell("from.cell", from.position.cell)?;
                self.resolve(object, |pipeline, actor| pipeline.step(actor, &from, *dt))
            }
            Query::Place { object, placement } => {
                let placement = check::placement(placement)?;
                // The body has been nowhere, so it needs only some cell to be well formed.
                let cell = CellId::new(placement.cell).unwrap_or(CellId::FIRST);
                let from = Body::at(Position::from_frame(cell, placement.frame));
                self.resolve(object, |pipeline, actor| pipeline.place(actor, &from, &placement))
            }
            Query::Sweep { from, to, radius, mode } => self.sweep(from, to, *radius, *mode, None),
            Query::Camera { from, to, viewer } => {
                self.sweep(from, to, CAMERA_RADIUS, SweepMode::all(), *viewer)
            }
            Query::LineOfSight { looker, target } => self.sight(*looker, *target).map(Reply::Sight),
            Query::Cells { object, at } => {
                let at = check::position(at).map_err(|why| why.within("at"))?;
                let obstacle = self.obstacle(object, at)?;
                let mut cells = self.shadow_of(&obstacle)?.into_vec();
                cells.sort_unstable();
                Ok(Reply::Cells(cells))
            }
            Query::Ground { landblock, point: [x, y] } => {
                check::point("point", [*x, *y, 0.0].into())?;
                Ok(Reply::Ground(self.pipeline().0.ground(*landblock, *x, *y)?))
            }
            Query::Walk { .. } => unreachable!("a session rehearses a walk with nothing locked"),
            Query::Statics { landblock } => {
                let layout = self.zones.layout(*landblock)?;
                match layout.holes().first() {
                    Some(hole) => Err(Refusal::Hole(hole.clone()).into()),
                    None => Ok(Reply::Statics(layout.statics().to_vec())),
                }
            }
        }
    }

    fn resolve(
        &mut self,
        object: &Object,
        ask: impl FnOnce(&mut Pipeline, Actor) -> Result<Resolution, Unresolved>,
    ) -> Result<Reply, Stop> {
        let model = Arc::clone(self.tools.models.of(self.world.atlas(), object)?);
        let actor = Actor { profile: &object.profile, model: &model };
        Ok(Reply::Resolved(ask(&mut self.pipeline().0, actor)?))
    }

    fn sweep(
        &mut self,
        from: &Position,
        to: &Position,
        radius: f32,
        mode: SweepMode,
        ignored: Option<ObjectId>,
    ) -> Result<Reply, Stop> {
        let from = check::position(from).map_err(|why| why.within("from"))?;
        let to = check::destination(&from, to, &self.world.shared.limits)?;
        check::radius(radius)?;
        self.zones.require_cell("from.cell", from.cell)?;
        Ok(Reply::Resolved(self.pipeline().0.sweep(&from, &to, radius, mode, ignored)?))
    }

    fn sight(&mut self, looker: ObjectId, target: ObjectId) -> Result<Sight, Stop> {
        let probe = match self.world.atlas().model(SIGHT_PROBE, None) {
            Err(hole) if hole.record == SIGHT_PROBE.0 && hole.damage.is_none() => None,
            found => Some(found.map_err(Refusal::Hole)?),
        };
        let (mut pipeline, zones) = self.pipeline();
        let (looker, target) =
            (zones.resident("looker", looker)?, zones.resident("target", target)?);
        let line = pipeline.sight(&looker.obstacle, &target.obstacle, probe.as_deref())?;
        Ok(Sight { visible: line.is_ok(), blocked_by: line.err().flatten() })
    }
}
