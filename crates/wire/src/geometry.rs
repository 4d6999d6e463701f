//! Ids, positions and bodies.

use footfall_engine::host::Refusal;
use footfall_physics::{
    Body, CellId, Contact, Frame, LandblockId, Plane, Position, Rotation, Stationary, Vec3,
};

use crate::{ToDomain, ToProto, missing, optional, pb};

#[inline]
pub(crate) fn cell(field: &str, raw: u32) -> Result<CellId, Refusal> {
    CellId::new(raw).ok_or_else(|| Refusal::invalid(field, format!("0x{raw:08X} is not a cell id")))
}

pub(crate) fn cells(raw: &[u32]) -> Result<Vec<CellId>, Refusal> {
    raw.iter().map(|&raw| cell("cells", raw)).collect()
}

/// Insists on the game's own form, since a bare `0xA9B4` would otherwise mean landblock 0.
pub(crate) fn landblock(raw: u32) -> Result<LandblockId, Refusal> {
    LandblockId::of(raw).filter(|landblock| landblock.raw() == raw).ok_or_else(|| {
        let why = format!("0x{raw:08X} is not a landblock id, such as 0xA9B4FFFF");
        Refusal::invalid("landblock", why)
    })
}

/// The field `to`, of whose cell only the landblock half need make sense.
#[inline]
pub(crate) fn destination(to: &Option<pb::Position>) -> Result<Position, Refusal> {
    let to = to.as_ref().ok_or_else(|| missing("to"))?;
    let cell = match (CellId::new(to.cell), LandblockId::of(to.cell)) {
        (Some(cell), _) => cell,
        (None, Some(landblock)) if to.cell != 0 => landblock.land_cell(0, 0),
        _ => cell("to.cell", to.cell)?,
    };
    let frame = frame(to.origin, to.rotation).map_err(|refusal| refusal.within("to"))?;
    Ok(Position::from_frame(cell, frame))
}

#[inline]
pub(crate) fn frame(
    origin: Option<pb::Vec3>,
    rotation: Option<pb::Rotation>,
) -> Result<Frame, Refusal> {
    Ok(Frame {
        origin: origin.map(vector).ok_or_else(|| missing("origin"))?,
        rotation: rotation.map_or(Rotation::IDENTITY, |pb::Rotation { w, x, y, z }| Rotation {
            w,
            x,
            y,
            z,
        }),
    })
}

#[inline]
pub(crate) fn vector(pb::Vec3 { x, y, z }: pb::Vec3) -> Vec3 {
    Vec3::new(x, y, z)
}

#[inline]
fn unless_zero(vector: Vec3) -> Option<pb::Vec3> {
    (vector != Vec3::ZERO).then(|| vector.to_proto())
}

impl ToProto for Vec3 {
    type Proto = pb::Vec3;

    #[inline]
    fn to_proto(&self) -> pb::Vec3 {
        pb::Vec3 { x: self.x, y: self.y, z: self.z }
    }
}

impl ToDomain for pb::Vec3 {
    type Domain = Vec3;

    #[inline]
    fn to_domain(&self) -> Result<Vec3, Refusal> {
        Ok(vector(*self))
    }
}

impl ToProto for Rotation {
    type Proto = pb::Rotation;

    #[inline]
    fn to_proto(&self) -> pb::Rotation {
        pb::Rotation { w: self.w, x: self.x, y: self.y, z: self.z }
    }
}

impl ToProto for Position {
    type Proto = pb::Position;

    #[inline]
    fn to_proto(&self) -> pb::Position {
        pb::Position {
            cell: self.cell.raw(),
            origin: Some(self.origin.to_proto()),
            rotation: Some(self.rotation.to_proto()),
        }
    }
}

impl ToDomain for pb::Position {
    type Domain = Position;

    #[inline]
    fn to_domain(&self) -> Result<Position, Refusal> {
        Ok(Position::from_frame(cell("cell", self.cell)?, frame(self.origin, self.rotation)?))
    }
}

impl ToProto for Body {
    type Proto = pb::Body;

    #[inline]
    fn to_proto(&self) -> pb::Body {
        let pb::Position { cell, origin, rotation } = self.position.to_proto();
        pb::Body {
            cell,
            origin,
            rotation,
            contact: self.contact.as_ref().map(ToProto::to_proto),
            sliding_normal: self.sliding_normal.as_ref().map(ToProto::to_proto),
            velocity: unless_zero(self.velocity),
            omega: unless_zero(self.omega),
            stationary: self.stationary.bits().into(),
            touching_environment: self.touching_environment,
        }
    }
}

impl ToDomain for pb::Body {
    type Domain = Body;

    fn to_domain(&self) -> Result<Body, Refusal> {
        let Self { cell, origin, rotation, .. } = *self;
        let stationary = u8::try_from(self.stationary).ok().and_then(Stationary::from_bits);
        Ok(Body {
            position: pb::Position { cell, origin, rotation }.to_domain()?,
            contact: optional("contact", &self.contact)?,
            sliding_normal: self.sliding_normal.map(vector),
            stationary: stationary
                .ok_or_else(|| Refusal::invalid("stationary", "must be at most 7"))?,
            velocity: self.velocity.map_or(Vec3::ZERO, vector),
            omega: self.omega.map_or(Vec3::ZERO, vector),
            touching_environment: self.touching_environment,
        })
    }
}

impl ToProto for Contact {
    type Proto = pb::Contact;

    #[inline]
    fn to_proto(&self) -> pb::Contact {
        let Self { plane: Plane { normal, d }, cell, walkable, water } = *self;
        let cell = cell.map_or(0, CellId::raw);
        pb::Contact { nx: normal.x, ny: normal.y, nz: normal.z, d, cell, walkable, water }
    }
}

impl ToDomain for pb::Contact {
    type Domain = Contact;

    fn to_domain(&self) -> Result<Contact, Refusal> {
        Ok(Contact {
            plane: Plane { normal: Vec3::new(self.nx, self.ny, self.nz), d: self.d },
            cell: (self.cell != 0).then(|| cell("cell", self.cell)).transpose()?,
            walkable: self.walkable,
            water: self.water,
        })
    }
}
