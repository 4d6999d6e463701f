//! Objects, and changes to them.

use footfall_engine::host::{HouseAccess, Object, Refusal, Registered, Spawn, Update};
use footfall_physics::{Kind, ModelId, ObjectId, Pk, Profile, State};

use crate::geometry::cells;
use crate::{Numbered, ToDomain, ToProto, numbered, optional, pb, required};

numbered!(Kind => pb::Kind {
    Object => Object,
    Door => Door,
    Creature => Creature,
    Player => Player,
    Corpse => Corpse,
    Storage => Storage,
} or Object);

numbered!(Pk => pb::Pk { Npk => NonKiller, Pk => Killer, PkLite => Lite, Free => Free } or Npk);

/// An id for which 0 means none.
pub(crate) fn some_id(raw: u64) -> Option<ObjectId> {
    (raw != 0).then_some(ObjectId(raw))
}

fn some_record(raw: u32) -> Option<u32> {
    (raw != 0).then_some(raw)
}

impl ToProto for Object {
    type Proto = pb::Object;

    fn to_proto(&self) -> pb::Object {
        let profile = &self.profile;
        pb::Object {
            id: profile.id.0,
            setup: self.setup.0,
            kind: profile.kind.number(),
            state: profile.state.bits(),
            scale: Some(profile.scale),
            pk: profile.pk.number(),
            target: profile.target.map_or(0, |id| id.0),
            friction: Some(profile.friction),
            elasticity: Some(profile.elasticity),
            motion_table: self.motion_table.unwrap_or(0),
            ignores_barriers: profile.ignores_barriers,
            access: self.access.as_ref().map(ToProto::to_proto),
        }
    }
}

impl ToDomain for pb::Object {
    type Domain = Object;

    fn to_domain(&self) -> Result<Object, Refusal> {
        let profile = Profile {
            id: ObjectId(self.id),
            kind: Kind::from_number("kind", self.kind)?,
            pk: Pk::from_number("pk", self.pk)?,
            state: State::from_bits_retain(self.state),
            scale: self.scale.unwrap_or(1.0),
            target: some_id(self.target),
            friction: self.friction.unwrap_or(Profile::FRICTION),
            elasticity: self.elasticity.unwrap_or(Profile::ELASTICITY),
            ignores_barriers: self.ignores_barriers,
        };
        Ok(Object {
            profile,
            setup: ModelId(self.setup),
            motion_table: some_record(self.motion_table),
            access: optional("access", &self.access)?,
        })
    }
}

impl ToProto for HouseAccess {
    type Proto = pb::HouseAccess;

    fn to_proto(&self) -> pb::HouseAccess {
        pb::HouseAccess { open: self.open, guests: self.guests.iter().map(|id| id.0).collect() }
    }
}

impl ToDomain for pb::HouseAccess {
    type Domain = HouseAccess;

    fn to_domain(&self) -> Result<HouseAccess, Refusal> {
        let guests = self.guests.iter().copied().map(ObjectId).collect();
        Ok(HouseAccess { open: self.open, guests })
    }
}

impl ToProto for Spawn {
    type Proto = pb::Resident;

    fn to_proto(&self) -> pb::Resident {
        pb::Resident { object: Some(self.object.to_proto()), at: Some(self.at.to_proto()) }
    }
}

impl ToDomain for pb::Resident {
    type Domain = Spawn;

    fn to_domain(&self) -> Result<Spawn, Refusal> {
        Ok(Spawn { object: required("object", &self.object)?, at: required("at", &self.at)? })
    }
}

impl ToProto for Update {
    type Proto = pb::Update;

    fn to_proto(&self) -> pb::Update {
        pb::Update {
            id: self.id.0,
            at: self.at.as_ref().map(ToProto::to_proto),
            state: self.state.map(|state| state.bits()),
            setup: self.setup.map(|setup| setup.0),
            motion_table: self.motion_table.map(|table| table.unwrap_or(0)),
            scale: self.scale,
            pk: self.pk.map(Pk::number),
            ignores_barriers: self.ignores_barriers,
            access: self.access.as_ref().map(ToProto::to_proto),
        }
    }
}

impl ToDomain for pb::Update {
    type Domain = Update;

    fn to_domain(&self) -> Result<Update, Refusal> {
        Ok(Update {
            id: ObjectId(self.id),
            at: optional("at", &self.at)?,
            state: self.state.map(State::from_bits_retain),
            setup: self.setup.map(ModelId),
            motion_table: self.motion_table.map(some_record),
            scale: self.scale,
            pk: self.pk.map(|pk| Pk::from_number("pk", pk)).transpose()?,
            ignores_barriers: self.ignores_barriers,
            access: optional("access", &self.access)?,
        })
    }
}

impl ToProto for Registered {
    type Proto = pb::Registered;

    fn to_proto(&self) -> pb::Registered {
        pb::Registered {
            object: Some(self.object.to_proto()),
            body: Some(self.body.to_proto()),
            cells: self.cells.iter().map(|cell| cell.raw()).collect(),
        }
    }
}

impl ToDomain for pb::Registered {
    type Domain = Registered;

    fn to_domain(&self) -> Result<Registered, Refusal> {
        Ok(Registered {
            object: required("object", &self.object)?,
            body: required("body", &self.body)?,
            cells: cells(&self.cells)?,
        })
    }
}
