//! Questions, and the answers that only they have.

use footfall_engine::host::{
    QueryCamera, QueryCells, QueryGround, QueryMove, QueryPlace, QuerySight, QueryStatics,
    QueryStep, QuerySweep, QueryWalk, RUN_SPEED, Refusal, Sight,
};
use footfall_physics::{Ground, ModelId, ObjectId, Static, StaticSource, SweepMode, Water};

use crate::geometry::{cell, destination, landblock};
use crate::objects::some_id;
use crate::simulation::or;
use crate::{Numbered, ToDomain, ToProto, numbered, optional, pb, required};

numbered!(Water => pb::Water { None => None, Partial => Partial, Entire => Entire });

numbered!(StaticSource => pb::StaticSource {
    Building => Building,
    Landblock => Landblock,
    Scenery => Scenery,
    Interior => Interior,
});

impl ToProto for QueryMove {
    type Proto = pb::QueryMove;

    fn to_proto(&self) -> pb::QueryMove {
        let Self { object, from, to } = self;
        pb::QueryMove {
            object: Some(object.to_proto()),
            from: Some(from.to_proto()),
            to: Some(to.to_proto()),
        }
    }
}

impl ToDomain for pb::QueryMove {
    type Domain = QueryMove;

    fn to_domain(&self) -> Result<QueryMove, Refusal> {
        Ok(QueryMove {
            object: required("object", &self.object)?,
            from: required("from", &self.from)?,
            to: destination(&self.to)?,
        })
    }
}

impl ToProto for QueryStep {
    type Proto = pb::QueryStep;

    fn to_proto(&self) -> pb::QueryStep {
        let Self { object, from, dt } = self;
        pb::QueryStep { object: Some(object.to_proto()), from: Some(from.to_proto()), dt: *dt }
    }
}

impl ToDomain for pb::QueryStep {
    type Domain = QueryStep;

    fn to_domain(&self) -> Result<QueryStep, Refusal> {
        Ok(QueryStep {
            object: required("object", &self.object)?,
            from: required("from", &self.from)?,
            dt: self.dt,
        })
    }
}

impl ToProto for QueryPlace {
    type Proto = pb::QueryPlace;

    fn to_proto(&self) -> pb::QueryPlace {
        let Self { object, placement } = self;
        pb::QueryPlace { object: Some(object.to_proto()), placement: Some(placement.to_proto()) }
    }
}

impl ToDomain for pb::QueryPlace {
    type Domain = QueryPlace;

    fn to_domain(&self) -> Result<QueryPlace, Refusal> {
        Ok(QueryPlace {
            object: required("object", &self.object)?,
            placement: required("placement", &self.placement)?,
        })
    }
}

impl ToProto for QuerySweep {
    type Proto = pb::QuerySweep;

    fn to_proto(&self) -> pb::QuerySweep {
        let Self { from, to, radius, mode } = self;
        pb::QuerySweep {
            from: Some(from.to_proto()),
            to: Some(to.to_proto()),
            radius: *radius,
            viewer: mode.contains(SweepMode::VIEWER),
            path_clipped: mode.contains(SweepMode::PATH_CLIPPED),
            free_rotate: mode.contains(SweepMode::FREE_ROTATE),
            perfect_clip: mode.contains(SweepMode::PERFECT_CLIP),
        }
    }
}

impl ToDomain for pb::QuerySweep {
    type Domain = QuerySweep;

    fn to_domain(&self) -> Result<QuerySweep, Refusal> {
        Ok(QuerySweep {
            from: required("from", &self.from)?,
            to: destination(&self.to)?,
            radius: self.radius,
            mode: sweep_mode(self),
        })
    }
}

impl ToProto for QueryCamera {
    type Proto = pb::QueryCamera;

    fn to_proto(&self) -> pb::QueryCamera {
        let Self { from, to, viewer } = self;
        pb::QueryCamera {
            from: Some(from.to_proto()),
            to: Some(to.to_proto()),
            viewer: viewer.map_or(0, |id| id.0),
        }
    }
}

impl ToDomain for pb::QueryCamera {
    type Domain = QueryCamera;

    fn to_domain(&self) -> Result<QueryCamera, Refusal> {
        Ok(QueryCamera {
            from: required("from", &self.from)?,
            to: destination(&self.to)?,
            viewer: some_id(self.viewer),
        })
    }
}

impl ToProto for QuerySight {
    type Proto = pb::QuerySight;

    fn to_proto(&self) -> pb::QuerySight {
        let Self { looker, target } = self;
        pb::QuerySight { looker: looker.0, target: target.0 }
    }
}

impl ToDomain for pb::QuerySight {
    type Domain = QuerySight;

    fn to_domain(&self) -> Result<QuerySight, Refusal> {
        Ok(QuerySight { looker: ObjectId(self.looker), target: ObjectId(self.target) })
    }
}

impl ToProto for QueryCells {
    type Proto = pb::QueryCells;

    fn to_proto(&self) -> pb::QueryCells {
        let Self { object, at } = self;
        pb::QueryCells { object: Some(object.to_proto()), at: Some(at.to_proto()) }
    }
}

impl ToDomain for pb::QueryCells {
    type Domain = QueryCells;

    fn to_domain(&self) -> Result<QueryCells, Refusal> {
        Ok(QueryCells { object: required("object", &self.object)?, at: required("at", &self.at)? })
    }
}

impl ToProto for QueryGround {
    type Proto = pb::QueryGround;

    fn to_proto(&self) -> pb::QueryGround {
        let Self { landblock, point: [x, y] } = *self;
        pb::QueryGround { landblock: landblock.raw(), x, y }
    }
}

impl ToDomain for pb::QueryGround {
    type Domain = QueryGround;

    fn to_domain(&self) -> Result<QueryGround, Refusal> {
        Ok(QueryGround { landblock: landblock(self.landblock)?, point: [self.x, self.y] })
    }
}

impl ToProto for QueryWalk {
    type Proto = pb::QueryWalk;

    fn to_proto(&self) -> pb::QueryWalk {
        let Self { object, from, to, speed } = self;
        pb::QueryWalk {
            object: Some(object.to_proto()),
            from: Some(from.to_proto()),
            to: Some(to.to_proto()),
            speed: *speed,
        }
    }
}

impl ToDomain for pb::QueryWalk {
    type Domain = QueryWalk;

    fn to_domain(&self) -> Result<QueryWalk, Refusal> {
        Ok(QueryWalk {
            object: required("object", &self.object)?,
            from: required("from", &self.from)?,
            to: destination(&self.to)?,
            speed: or(self.speed, RUN_SPEED),
        })
    }
}

impl ToProto for QueryStatics {
    type Proto = pb::QueryStatics;

    fn to_proto(&self) -> pb::QueryStatics {
        let Self { landblock } = self;
        pb::QueryStatics { landblock: landblock.raw() }
    }
}

impl ToDomain for pb::QueryStatics {
    type Domain = QueryStatics;

    fn to_domain(&self) -> Result<QueryStatics, Refusal> {
        Ok(QueryStatics { landblock: landblock(self.landblock)? })
    }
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
