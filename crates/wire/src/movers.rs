//! Placements, and where a mover ended.

use footfall_engine::host::Refusal;
use footfall_physics::{
    Footing, ModelId, ObjectId, Outcome, Placement, Resolution, Scatter, State, Surface,
};

use crate::geometry::{cell, frame, vector};
use crate::{Numbered, ToDomain, ToProto, missing, numbered, optional, pb, required};

numbered!(Outcome => pb::Outcome {
    Ok => Ok,
    NotFound => NotFound,
    NoCell => NoCell,
    Still => Still,
    NoValidPosition => NoValidPosition,
    Collided => Collided,
});

numbered!(Footing => pb::Footing { Walkable => Walkable, Steep => Steep, Airborne => Airborne });

impl ToProto for Placement {
    type Proto = pb::Placement;

    fn to_proto(&self) -> pb::Placement {
        let scatter = |Scatter { radius: [radius_x, radius_y], tries, seed, always }| pb::Scatter {
            radius_x,
            radius_y,
            tries,
            seed,
            always,
        };
        pb::Placement {
            at: Some(pb::Position {
                cell: self.cell,
                origin: Some(self.frame.origin.to_proto()),
                rotation: Some(self.frame.rotation.to_proto()),
            }),
            slide: self.slide,
            entering_world: self.entering_world,
            scatter: self.scatter.map(scatter),
        }
    }
}

impl ToDomain for pb::Placement {
    type Domain = Placement;

    fn to_domain(&self) -> Result<Placement, Refusal> {
        let at = self.at.ok_or_else(|| missing("at"))?;
        let scatter = |pb::Scatter { radius_x, radius_y, tries, seed, always }| Scatter {
            radius: [radius_x, radius_y],
            tries,
            seed,
            always,
        };
        Ok(Placement {
            cell: at.cell,
            frame: frame(at.origin, at.rotation).map_err(|refusal| refusal.within("at"))?,
            slide: self.slide,
            entering_world: self.entering_world,
            scatter: self.scatter.map(scatter),
        })
    }
}

impl ToProto for Resolution {
    type Proto = pb::Resolution;

    #[inline]
    fn to_proto(&self) -> pb::Resolution {
        pb::Resolution {
            outcome: self.outcome.number(),
            body: Some(self.body.to_proto()),
            footing: self.body.footing().number(),
            hit: self.hit.as_ref().map(ToProto::to_proto),
            collision_normal: self.collision_normal.as_ref().map(ToProto::to_proto),
            hit_environment: self.hit_environment,
            collided: self.collided.iter().map(|id| id.0).collect(),
            state_cleared: self.state_cleared.bits(),
        }
    }
}

impl ToDomain for pb::Resolution {
    type Domain = Resolution;

    fn to_domain(&self) -> Result<Resolution, Refusal> {
        Ok(Resolution {
            outcome: Outcome::from_number("outcome", self.outcome)?,
            body: required("body", &self.body)?,
            collision_normal: self.collision_normal.map(vector),
            hit: optional("hit", &self.hit)?,
            hit_environment: self.hit_environment,
            collided: self.collided.iter().copied().map(ObjectId).collect(),
            state_cleared: State::from_bits_retain(self.state_cleared),
        })
    }
}

impl ToProto for Surface {
    type Proto = pb::Surface;

    fn to_proto(&self) -> pb::Surface {
        use pb::SurfaceKind as Kind;
        let (kind, cell, setup, object) = match *self {
            Self::Terrain(cell) => (Kind::Terrain, cell.raw(), 0, 0),
            Self::Room(cell) => (Kind::Room, cell.raw(), 0, 0),
            Self::Building { cell, model } => (Kind::Building, cell.raw(), model.0, 0),
            Self::Scenery { cell, model } => (Kind::Scenery, cell.raw(), model.0, 0),
            Self::Object(id) => (Kind::Object, 0, 0, id.0),
            Self::Barrier { cell, house } => (Kind::Barrier, cell.raw(), 0, house.0),
            Self::Edge => (Kind::Edge, 0, 0, 0),
        };
        pb::Surface { kind: kind.into(), cell, setup, object }
    }
}

impl ToDomain for pb::Surface {
    type Domain = Surface;

    fn to_domain(&self) -> Result<Surface, Refusal> {
        use pb::SurfaceKind as Kind;
        let cell = || cell("cell", self.cell);
        let (model, object) = (ModelId(self.setup), ObjectId(self.object));
        Ok(match self.kind() {
            Kind::Terrain => Surface::Terrain(cell()?),
            Kind::Room => Surface::Room(cell()?),
            Kind::Building => Surface::Building { cell: cell()?, model },
            Kind::Scenery => Surface::Scenery { cell: cell()?, model },
            Kind::Object => Surface::Object(object),
            Kind::Barrier => Surface::Barrier { cell: cell()?, house: object },
            Kind::Edge => Surface::Edge,
            _ => return Err(Refusal::invalid("kind", "is not a known value")),
        })
    }
}
