//! Questions, and the answers that only they have.

use footfall_physics::{Ground, ModelId, ObjectId, Static, StaticSource, SweepMode, Water};
use footfall_world::{Query, Refusal, Sight};

use crate::geometry::{cell, destination, landblock};
use crate::objects::some_id;
use crate::pb::command::Action;
use crate::{Numbered, ToDomain, ToProto, numbered, optional, pb, required};

numbered!(Water => pb::Water { None => None, Partial => Partial, Entire => Entire });

numbered!(StaticSource => pb::StaticSource {
    Building => Building,
    Landblock => Landblock,
    Scenery => Scenery,
    Interior => Interior,
});

impl ToProto for Query {
    type Proto = Action;

    fn to_proto(&self) -> Action {
        match self {
            Self::Move { object, from, to } => Action::QueryMove(Box::new(pb::QueryMove {
                object: Some(object.to_proto()),
                from: Some(from.to_proto()),
                to: Some(to.to_proto()),
            })),
            Self::Step { object, from, dt } => Action::QueryStep(Box::new(pb::QueryStep {
                object: Some(object.to_proto()),
                from: Some(from.to_proto()),
                dt: *dt,
            })),
            Self::Place { object, placement } => Action::QueryPlace(Box::new(pb::QueryPlace {
                object: Some(object.to_proto()),
                placement: Some(placement.to_proto()),
            })),
            Self::Sweep { from, to, radius, mode } => {
                Action::QuerySweep(Box::new(pb::QuerySweep {
                    from: Some(from.to_proto()),
                    to: Some(to.to_proto()),
                    radius: *radius,
                    viewer: mode.contains(SweepMode::VIEWER),
                    path_clipped: mode.contains(SweepMode::PATH_CLIPPED),
                    free_rotate: mode.contains(SweepMode::FREE_ROTATE),
                    perfect_clip: mode.contains(SweepMode::PERFECT_CLIP),
                }))
            }
            Self::Camera { from, to, viewer } => Action::QueryCamera(Box::new(pb::QueryCamera {
                from: Some(from.to_proto()),
                to: Some(to.to_proto()),
                viewer: viewer.map_or(0, |id| id.0),
            })),
            Self::LineOfSight { looker, target } => {
                Action::QuerySight(Box::new(pb::QuerySight { looker: looker.0, target: target.0 }))
            }
            Self::Cells { object, at } => Action::QueryCells(Box::new(pb::QueryCells {
                object: Some(object.to_proto()),
                at: Some(at.to_proto()),
            })),
            &Self::Ground { landblock, point: [x, y] } => {
                Action::QueryGround(Box::new(pb::QueryGround { landblock: landblock.raw(), x, y }))
            }
            Self::Walk { object, from, to, speed } => Action::QueryWalk(Box::new(pb::QueryWalk {
                object: Some(object.to_proto()),
                from: Some(from.to_proto()),
                to: Some(to.to_proto()),
                speed: *speed,
            })),
            Self::Statics { landblock } => {
                Action::QueryStatics(Box::new(pb::QueryStatics { landblock: landblock.raw() }))
            }
        }
    }
}

/// The question that `action` asks. Anything else is refused as unknown.
pub(crate) fn query(action: &Action) -> Result<Query, Refusal> {
    Ok(match action {
        Action::QueryMove(query) => Query::Move {
            object: required("object", &query.object)?,
            from: required("from", &query.from)?,
            to: destination(&query.to)?,
        },
        Action::QueryStep(query) => Query::Step {
            object: required("object", &query.object)?,
            from: required("from", &query.from)?,
            dt: query.dt,
        },
        Action::QueryPlace(query) => Query::Place {
            object: required("object", &query.object)?,
            placement: required("placement", &query.placement)?,
        },
        Action::QuerySweep(query) => Query::Sweep {
            from: required("from", &query.from)?,
            to: destination(&query.to)?,
            radius: query.radius,
            mode: sweep_mode(query),
        },
        Action::QueryCamera(query) => Query::Camera {
            from: required("from", &query.from)?,
            to: destination(&query.to)?,
            viewer: some_id(query.viewer),
        },
        Action::QuerySight(query) => {
            Query::LineOfSight { looker: ObjectId(query.looker), target: ObjectId(query.target) }
        }
        Action::QueryCells(query) => Query::Cells {
            object: required("object", &query.object)?,
            at: required("at", &query.at)?,
        },
        Action::QueryGround(query) => {
            Query::Ground { landblock: landblock(query.landblock)?, point: [query.x, query.y] }
        }
        Action::QueryWalk(query) => query.to_domain()?,
        Action::QueryStatics(query) => Query::Statics { landblock: landblock(query.landblock)? },
        _ => return Err(crate::command::unknown_action()),
    })
}

fn sweep_mode(sweep: &pb::QuerySweep) -> SweepMode {
    let mut mode = SweepMode::empty();
    mode.set(SweepMode::VIEWER, sweep.viewer);
    mode.set(SweepMode::PATH_CLIPPED, sweep.path_clipped);
    mode.set(SweepMode::FREE_ROTATE, sweep.free_rotate);
    mode.set(SweepMode::PERFECT_CLIP, sweep.perfect_clip);
    mode
}

impl ToProto for Sight {
    type Proto = pb::Sight;

    fn to_proto(&self) -> pb::Sight {
        let blocked_by = self.blocked_by.as_ref().map(ToProto::to_proto);
        pb::Sight { visible: self.visible, blocked_by }
    }
}

impl ToDomain for pb::Sight {
    type Domain = Sight;

    fn to_domain(&self) -> Result<Sight, Refusal> {
        Ok(Sight { visible: self.visible, blocked_by: optional("blocked_by", &self.blocked_by)? })
    }
}

impl ToProto for Option<Ground> {
    type Proto = pb::Ground;

    fn to_proto(&self) -> pb::Ground {
        self.map_or_else(pb::Ground::default, |ground| pb::Ground {
            found: true,
            cell: ground.cell.raw(),
            height: ground.height,
            normal: Some(ground.normal.to_proto()),
            water: ground.water.number(),
            water_depth: ground.water_depth,
        })
    }
}

impl ToDomain for pb::Ground {
    type Domain = Option<Ground>;

    fn to_domain(&self) -> Result<Option<Ground>, Refusal> {
        if !self.found {
            return Ok(None);
        }
        Ok(Some(Ground {
            cell: cell("cell", self.cell)?,
            height: self.height,
            normal: required("normal", &self.normal)?,
            water: Water::from_number("water", self.water)?,
            water_depth: self.water_depth,
        }))
    }
}

impl ToProto for Static {
    type Proto = pb::Static;

    fn to_proto(&self) -> pb::Static {
        pb::Static {
            source: self.source.number(),
            setup: self.model.0,
            at: Some(self.position.to_proto()),
            scale: self.scale,
        }
    }
}

impl ToDomain for pb::Static {
    type Domain = Static;

    fn to_domain(&self) -> Result<Static, Refusal> {
        Ok(Static {
            source: StaticSource::from_number("source", self.source)?,
            model: ModelId(self.setup),
            position: required("at", &self.at)?,
            scale: self.scale,
        })
    }
}
