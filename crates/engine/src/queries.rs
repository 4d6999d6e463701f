//! Questions that change nothing.

use std::sync::Arc;

use footfall_physics::{
    Actor, Body, CAMERA_RADIUS, CellId, Ground, ObjectId, Pipeline, Position, Resolution, Static,
    SweepMode, Unresolved,
};
use footfall_world::{Abort, Object, Refusal, check};

use crate::command::{
    QueryCamera, QueryCells, QueryGround, QueryMove, QueryPlace, QueryStatics, QueryStep,
    QuerySweep,
};
use crate::state::Transaction;

pub(crate) fn move_to(tx: &mut Transaction, query: &QueryMove) -> Result<Resolution, Abort> {
    let from = check::body(&query.from).map_err(|why| why.within("from"))?;
    let to = check::destination(&from.position, &query.to, &tx.store.limits)?;
    tx.landblocks.require_cell("from.cell", from.position.cell)?;
    resolve(tx, &query.object, |pipeline, actor| pipeline.move_to(actor, &from, &to))
}

pub(crate) fn step(tx: &mut Transaction, query: &QueryStep) -> Result<Resolution, Abort> {
    let from = check::body(&query.from).map_err(|why| why.within("from"))?;
    check::quantum(query.dt)?;
    tx.landblocks.require_cell("from.cell", from.position.cell)?;
    resolve(tx, &query.object, |pipeline, actor| pipeline.step(actor, &from, query.dt))
}

pub(crate) fn place(tx: &mut Transaction, query: &QueryPlace) -> Result<Resolution, Abort> {
    let placement = check::placement(&query.placement)?;
    // The body has been nowhere, so it needs only some cell to be well formed.
    let cell = CellId::new(placement.cell).unwrap_or(CellId::FIRST);
    let from = Body::at(Position::from_frame(cell, placement.frame));
    resolve(tx, &query.object, |pipeline, actor| pipeline.place(actor, &from, &placement))
}

pub(crate) fn sweep(tx: &mut Transaction, query: &QuerySweep) -> Result<Resolution, Abort> {
    sweep_ignoring(tx, query, None)
}

pub(crate) fn camera(tx: &mut Transaction, query: &QueryCamera) -> Result<Resolution, Abort> {
    let QueryCamera { from, to, viewer } = *query;
    sweep_ignoring(
        tx,
        &QuerySweep { from, to, radius: CAMERA_RADIUS, mode: SweepMode::all() },
        viewer,
    )
}

pub(crate) fn cells(tx: &mut Transaction, query: &QueryCells) -> Result<Vec<CellId>, Abort> {
    let at = check::position(&query.at).map_err(|why| why.within("at"))?;
    let obstacle = tx.obstacle(&query.object, at)?;
    let mut cells = tx.shadow_of(&obstacle)?.into_vec();
    cells.sort_unstable();
    Ok(cells)
}

pub(crate) fn ground(tx: &mut Transaction, query: &QueryGround) -> Result<Option<Ground>, Abort> {
    let [x, y] = query.point;
    check::point("point", [x, y, 0.0].into())?;
    Ok(tx.pipeline().0.ground(query.landblock, x, y)?)
}

pub(crate) fn statics(tx: &mut Transaction, query: &QueryStatics) -> Result<Vec<Static>, Abort> {
    let layout = tx.landblocks.layout(query.landblock)?;
    match layout.holes().first() {
        Some(hole) => Err(Refusal::Hole(hole.clone()).into()),
        None => Ok(layout.statics().to_vec()),
    }
}

fn resolve(
    tx: &mut Transaction,
    object: &Object,
    ask: impl FnOnce(&mut Pipeline, Actor) -> Result<Resolution, Unresolved>,
) -> Result<Resolution, Abort> {
    let model = Arc::clone(tx.models.of(tx.store.atlas(), object)?);
    Ok(ask(&mut tx.pipeline().0, Actor { profile: &object.profile, model: &model })?)
}

fn sweep_ignoring(
    tx: &mut Transaction,
    query: &QuerySweep,
    ignored: Option<ObjectId>,
) -> Result<Resolution, Abort> {
    let from = check::position(&query.from).map_err(|why| why.within("from"))?;
    let to = check::destination(&from, &query.to, &tx.store.limits)?;
    check::radius(query.radius)?;
    tx.landblocks.require_cell("from.cell", from.cell)?;
    Ok(tx.pipeline().0.sweep(&from, &to, query.radius, query.mode, ignored)?)
}
