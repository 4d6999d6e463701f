//! Positions, bodies and objects.

use bitflags::bitflags;
use footfall_engine::host::{HouseAccess, InstanceId, Object, Scope, Spawn, Update};
use footfall_physics::{
    Body, CellId, Contact, Frame, Kind, LandblockId, ModelId, ObjectId, Pk, Placement, Plane,
    Position, Profile, Rotation, Scatter, State, Stationary, Vec3,
};

use crate::form::{converted, default_value, is_default, is_zero};
use crate::ids::{Hex, LooseCell};
use crate::names::{flag_names, named_flags};
use crate::{Json, record};

converted!(Vec3 as [f32; 3], Vec3::to_array, |xyz| Ok(xyz.into()));
converted!(Plane as [f32; 4], |plane| plane.normal.extend(plane.d).into(), |[x, y, z, d]| {
    Ok(Plane { normal: Vec3::new(x, y, z), d })
});
record!(Rotation { w: f32, x: f32, y: f32, z: f32 });

default_value!(one: f32 = 1.0);
default_value!(friction: f32 = Profile::FRICTION);
default_value!(elasticity: f32 = Profile::ELASTICITY);

fn unrotated() -> Rotation {
    Rotation::IDENTITY
}

fn is_unrotated(&Rotation { w, x, y, z }: &Rotation) -> bool {
    w == 1.0 && [x, y, z].iter().all(is_zero)
}

fn is_still(velocity: &Vec3) -> bool {
    velocity.to_array().iter().all(is_zero)
}

/// Declares a record that begins with the fields of a position, whose cell is a `$cell`.
macro_rules! positioned {
    ([$($head:tt)*], $cell:ident, { $($fields:tt)* }) => {
        record!($($head)* {
            cell: $cell,
            origin: Vec3,
            #[serde(default = "unrotated", skip_serializing_if = "is_unrotated")]
            rotation: Rotation,
            $($fields)*
        });
    };
}

positioned!([Position], CellId, {});
positioned!([struct LoosePosition], LooseCell, {});
positioned!([struct HintedPosition], Hex, {});

/// A position of which only the landblock half of the cell has to make sense.
#[derive(Clone, Copy)]
pub(crate) struct Destination(pub(crate) Position);

converted!(
    Destination as LoosePosition,
    |&Destination(Position { cell, origin, rotation })| LoosePosition {
        cell: LooseCell(cell),
        origin,
        rotation
    },
    |LoosePosition { cell, origin, rotation }| Ok(Destination(Position {
        cell: cell.0,
        origin,
        rotation
    })),
);

record!(Scatter {
    radius: [f32; 2],
    tries: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u64,
    always: bool,
});
record!(
    struct PlacementFields {
        at: HintedPosition,
        slide: bool,
        entering_world: bool,
        scatter: Option<Scatter>,
    }
);
converted!(
    Placement as PlacementFields,
    |&Placement { cell, frame: Frame { origin, rotation }, slide, entering_world, scatter }| {
        let at = HintedPosition { cell: Hex(cell), origin, rotation };
        PlacementFields { at, slide, entering_world, scatter }
    },
    |PlacementFields { at, slide, entering_world, scatter }| {
        let frame = Frame { origin: at.origin, rotation: at.rotation };
        Ok(Placement { cell: at.cell.0, frame, slide, entering_world, scatter })
    },
);

bitflags! {
    /// A body's `flags`.
    #[derive(Clone, Copy, Default, PartialEq)]
    struct BodyFlags: u32 {
        // The lowest three are the bits of `Stationary`.
        const STATIONARY_FALL = 1;
        const STATIONARY_STOP = 2;
        const STATIONARY_STUCK = 4;
        const CONTACT = 8;
        const ON_WALKABLE = 16;
        const SLIDING = 32;
        const WATER_CONTACT = 64;
    }
}

converted!(BodyFlags as Vec<String>, flag_names, named_flags);
positioned!([struct BodyFields], CellId, {
    #[serde(default, skip_serializing_if = "is_default")]
    flags: BodyFlags,
    contact_plane: Option<Plane>,
    contact_cell: Option<Hex>,
    sliding_normal: Option<Vec3>,
    #[serde(default, skip_serializing_if = "is_still")]
    velocity: Vec3,
    #[serde(default, skip_serializing_if = "is_still")]
    omega: Vec3,
    touching_environment: bool,
});
converted!(Body as BodyFields, body_fields, body);

fn body_fields(body: &Body) -> BodyFields {
    let Body { position: Position { cell, origin, rotation }, contact, .. } = *body;
    let mut flags = BodyFlags::from_bits_truncate(body.stationary.bits().into());
    flags.set(BodyFlags::CONTACT, contact.is_some());
    flags.set(BodyFlags::ON_WALKABLE, body.on_walkable());
    flags.set(BodyFlags::SLIDING, body.sliding_normal.is_some());
    flags.set(BodyFlags::WATER_CONTACT, contact.is_some_and(|contact| contact.water));
    BodyFields {
        cell,
        origin,
        rotation,
        flags,
        contact_plane: contact.map(|contact| contact.plane),
        contact_cell: contact.map(|contact| Hex(contact.cell.map_or(0, CellId::raw))),
        sliding_normal: body.sliding_normal,
        velocity: body.velocity,
        omega: body.omega,
        touching_environment: body.touching_environment,
    }
}

fn body(fields: BodyFields) -> Result<Body, String> {
    let BodyFields { cell, origin, rotation, flags, velocity, omega, .. } = fields;
    let contact = || {
        let given = fields.contact_plane.zip(fields.contact_cell);
        let (plane, Hex(raw)) =
            given.ok_or("the flag contact needs contact_plane and contact_cell")?;
        let cell = (raw != 0).then(|| CellId::new(raw).ok_or("contact_cell is no cell of the map"));
        let [walkable, water] =
            [BodyFlags::ON_WALKABLE, BodyFlags::WATER_CONTACT].map(|flag| flags.contains(flag));
        Ok::<_, &str>(Contact { plane, cell: cell.transpose()?, walkable, water })
    };
    let sliding_normal = || fields.sliding_normal.ok_or("the flag sliding needs sliding_normal");
    Ok(Body {
        position: Position { cell, origin, rotation },
        contact: flags.contains(BodyFlags::CONTACT).then(contact).transpose()?,
        sliding_normal: flags.contains(BodyFlags::SLIDING).then(sliding_normal).transpose()?,
        stationary: Stationary::from_bits_truncate(flags.bits() as u8),
        velocity,
        omega,
        touching_environment: fields.touching_environment,
    })
}

record!(HouseAccess { open: bool, guests: Vec<ObjectId> });
record!(
    struct ObjectFields {
        id: ObjectId,
        #[serde(default, skip_serializing_if = "is_default")]
        kind: Kind,
        #[serde(default, skip_serializing_if = "is_default")]
        pk: Pk,
        #[serde(default, skip_serializing_if = "is_default")]
        state: State,
        #[serde(default = "one::value", skip_serializing_if = "one::is")]
        scale: f32,
        target: Option<ObjectId>,
        #[serde(default = "friction::value", skip_serializing_if = "friction::is")]
        friction: f32,
        #[serde(default = "elasticity::value", skip_serializing_if = "elasticity::is")]
        elasticity: f32,
        ignores_barriers: bool,
        setup: ModelId,
        motion_table: Option<Hex>,
        access: Option<HouseAccess>,
    }
);
converted!(
    Object as ObjectFields,
    |object| {
        let Profile { id, kind, pk, state, scale, target, friction, elasticity, ignores_barriers } =
            object.profile;
        let (setup, motion_table, access) =
            (object.setup, object.motion_table.map(Hex), object.access.clone());
        ObjectFields {
            id,
            kind,
            pk,
            state,
            scale,
            target,
            friction,
            elasticity,
            ignores_barriers,
            setup,
            motion_table,
            access,
        }
    },
    |fields| {
        let ObjectFields {
            id,
            kind,
            pk,
            state,
            scale,
            target,
            friction,
            elasticity,
            ignores_barriers,
            ..
        } = fields;
        Ok(Object {
            profile: Profile {
                id,
                kind,
                pk,
                state,
                scale,
                target,
                friction,
                elasticity,
                ignores_barriers,
            },
            setup: fields.setup,
            motion_table: fields.motion_table.map(|Hex(id)| id),
            access: fields.access,
        })
    },
);
record!(Spawn { object: Object, at: Body });

record!(
    struct UpdateFields {
        id: ObjectId,
        at: Option<Body>,
        state: Option<State>,
        setup: Option<ModelId>,
        /// 0 stands for none.
        motion_table: Option<Hex>,
        scale: Option<f32>,
        pk: Option<Pk>,
        ignores_barriers: Option<bool>,
        access: Option<HouseAccess>,
    }
);
converted!(
    Update as UpdateFields,
    |update| {
        let Update { id, at, state, setup, motion_table, scale, pk, ignores_barriers, access } =
            update.clone();
        let motion_table = motion_table.map(|id| Hex(id.unwrap_or(0)));
        UpdateFields { id, at, state, setup, motion_table, scale, pk, ignores_barriers, access }
    },
    |UpdateFields { id, at, state, setup, motion_table, scale, pk, ignores_barriers, access }| {
        let motion_table = motion_table.map(|Hex(id)| (id != 0).then_some(id));
        Ok(Update { id, at, state, setup, motion_table, scale, pk, ignores_barriers, access })
    },
);

record!(Scope { instance: Option<InstanceId>, landblock: Option<LandblockId>, object: Option<ObjectId> });
