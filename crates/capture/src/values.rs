//! How ids, positions, bodies and objects are written.

use bitflags::{Flags, bitflags};
use footfall_engine::host::{HouseAccess, InstanceId, Keys, Object, Spawn};
use footfall_physics::{
    Body, CellId, Contact, Frame, Kind, LandblockId, ModelId, ObjectId, Pk, Placement, Plane,
    Position, Profile, Rotation, RuleSet, Scatter, State, Stationary, SweepMode, Vec3,
};
use serde_json::value::RawValue;

use crate::json::{Fault, Fields, FromJson, Out, Record, Text, ToJson, append, names, record};

/// An id of 32 bits with no type of its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Hex(pub(crate) u32);

fn hex(json: &RawValue) -> Option<u64> {
    let text = Text::of(json)?;
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    u64::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn narrow(raw: u64) -> Option<u32> {
    raw.try_into().ok()
}

macro_rules! ids {
    ($($type:ty: $what:literal, $from:expr, $raw:expr;)*) => {$(
        impl FromJson for $type {
            fn from_json(json: &RawValue) -> Result<Self, Fault> {
                hex(json).and_then($from).ok_or_else(|| Fault::expected($what, json))
            }
        }

        impl ToJson for $type {
            fn to_json(&self, out: &mut String) {
                append(out, format_args!("\"0x{:08X}\"", $raw(*self)));
            }
        }
    )*};
}

ids! {
    Hex: "an id like \"0xA9B40029\"", |raw| narrow(raw).map(Hex), |Hex(raw)| raw;
    ObjectId: "an id like \"0x50000001\"", |raw| Some(ObjectId(raw)), |ObjectId(raw)| raw;
    ModelId: "an id like \"0x02000001\"", |raw| narrow(raw).map(ModelId), |ModelId(raw)| raw;
    CellId: "a cell of the map, like \"0xA9B40029\"", |raw| CellId::new(narrow(raw)?), CellId::raw;
    LandblockId: "a landblock of the map, like \"0xA9B4FFFF\"",
        |raw| LandblockId::of(narrow(raw)?), LandblockId::raw;
}

/// Written as an id, since many readers of JSON lose the low bits of a large number.
impl ToJson for InstanceId {
    fn to_json(&self, out: &mut String) {
        ObjectId(self.0).to_json(out);
    }
}

impl FromJson for InstanceId {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        let raw = hex(json).or_else(|| json.get().parse().ok());
        raw.map(Self).ok_or_else(|| Fault::expected("a whole number, or an id like \"0x2A\"", json))
    }
}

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

/// The flags of a type that stand for one bit each, by their names in lower case.
fn single_flags<F: Flags<Bits: Into<u32>>>() -> impl Iterator<Item = (&'static str, &'static F)> {
    let named = F::FLAGS.iter().map(|flag| (flag.name(), flag.value()));
    named.filter(|(_, flag)| flag.bits().into().is_power_of_two())
}

fn read_flags<F: Flags<Bits: Into<u32>> + Copy>(json: &RawValue) -> Result<F, Fault> {
    Vec::<String>::from_json(json)?.iter().try_fold(
        F::empty(),
        |all, name| match single_flags::<F>().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, &flag)) => Ok(all.union(flag)),
            None => Err(Fault::new("", format!("unknown flag {:?}", crate::json::brief(name, 40)))),
        },
    )
}

fn write_flags<F: Flags<Bits: Into<u32>> + Copy>(flags: F, out: &mut String) {
    let set = single_flags::<F>().filter(|&(_, &flag)| flags.contains(flag));
    set.map(|(name, _)| name.to_ascii_lowercase()).collect::<Vec<_>>().to_json(out);
}

macro_rules! flag_lists {
    ($($type:ty),*) => {$(
        impl FromJson for $type {
            fn from_json(json: &RawValue) -> Result<Self, Fault> {
                read_flags(json)
            }
        }

        impl ToJson for $type {
            fn to_json(&self, out: &mut String) {
                write_flags(*self, out);
            }
        }
    )*};
}

flag_lists!(State, SweepMode, BodyFlags, Keys);

names!(RuleSet { Retail: "retail", Ace: "ace" });
names!(Pk { Npk: "npk", Pk: "pk", PkLite: "pk_lite", Free: "free" });
names!(Kind {
    Object: "object",
    Door: "door",
    Creature: "creature",
    Player: "player",
    Corpse: "corpse",
    Storage: "storage",
});

record!(Rotation { w, x, y, z });
record!(Position { cell, origin, rotation = Rotation::IDENTITY });
record!(Frame { origin, rotation = Rotation::IDENTITY });
record!(Scatter { radius, tries, seed = 0, always = false });
record!(HouseAccess { open = false, guests = Vec::new() });
record!(Spawn { object, at });

impl FromJson for Vec3 {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        FromJson::from_json(json).map(Self::from_array)
    }
}

impl ToJson for Vec3 {
    fn to_json(&self, out: &mut String) {
        self.to_array().to_json(out);
    }
}

impl FromJson for Plane {
    fn from_json(json: &RawValue) -> Result<Self, Fault> {
        <[f32; 4]>::from_json(json).map(|[x, y, z, d]| Self { normal: Vec3::new(x, y, z), d })
    }
}

impl ToJson for Plane {
    fn to_json(&self, out: &mut String) {
        [self.normal.x, self.normal.y, self.normal.z, self.d].to_json(out);
    }
}

/// A position of which only the landblock half of the cell has to make sense.
pub(crate) struct Destination(pub(crate) Position);

impl Record for Destination {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        let landblock: LandblockId = fields.required("cell")?;
        let cell = fields.required("cell").unwrap_or(landblock.land_cell(0, 0));
        Ok(Self(Position::from_frame(cell, Frame::read(fields)?)))
    }

    fn write(&self, out: &mut Out) {
        out.flatten(&self.0);
    }
}

/// A position whose cell is only a hint, and so can be any number.
struct Spot(Hex, Frame);

impl Record for Spot {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        Ok(Self(fields.required("cell")?, Frame::read(fields)?))
    }

    fn write(&self, out: &mut Out) {
        out.put("cell", &self.0).flatten(&self.1);
    }
}

impl Record for Placement {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        let Spot(Hex(cell), frame) = fields.required("at")?;
        Ok(Self {
            cell,
            frame,
            slide: fields.or_default("slide")?,
            entering_world: fields.or_default("entering_world")?,
            scatter: fields.optional("scatter")?,
        })
    }

    fn write(&self, out: &mut Out) {
        out.put("at", &Spot(Hex(self.cell), self.frame))
            .unless_default("slide", &self.slide)
            .unless_default("entering_world", &self.entering_world)
            .optional("scatter", &self.scatter);
    }
}

impl Record for Body {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        let flags: BodyFlags = fields.or_default("flags")?;
        let contact = || {
            Ok(Contact {
                plane: fields.required("contact_plane")?,
                cell: match fields.required("contact_cell")? {
                    Hex(0) => None,
                    _ => Some(fields.required("contact_cell")?),
                },
                walkable: flags.contains(BodyFlags::ON_WALKABLE),
                water: flags.contains(BodyFlags::WATER_CONTACT),
            })
        };
        let sliding_normal = || fields.required("sliding_normal");
        Ok(Self {
            position: Position::read(fields)?,
            contact: flags.contains(BodyFlags::CONTACT).then(contact).transpose()?,
            sliding_normal: flags.contains(BodyFlags::SLIDING).then(sliding_normal).transpose()?,
            stationary: Stationary::from_bits_truncate(flags.bits() as u8),
            velocity: fields.or_default("velocity")?,
            omega: fields.or_default("omega")?,
            touching_environment: fields.or_default("touching_environment")?,
        })
    }

    fn write(&self, out: &mut Out) {
        let mut flags = BodyFlags::from_bits_truncate(self.stationary.bits().into());
        flags.set(BodyFlags::CONTACT, self.contact.is_some());
        flags.set(BodyFlags::ON_WALKABLE, self.on_walkable());
        flags.set(BodyFlags::SLIDING, self.sliding_normal.is_some());
        flags.set(BodyFlags::WATER_CONTACT, self.contact.is_some_and(|contact| contact.water));
        out.flatten(&self.position).unless_default("flags", &flags);
        if let Some(Contact { plane, cell, .. }) = &self.contact {
            out.put("contact_plane", plane).put("contact_cell", &Hex(cell.map_or(0, CellId::raw)));
        }
        out.optional("sliding_normal", &self.sliding_normal)
            .unless_default("velocity", &self.velocity)
            .unless_default("omega", &self.omega)
            .unless_default("touching_environment", &self.touching_environment);
    }
}

record!(Profile {
    id,
    kind = Kind::Object,
    pk = Pk::Npk,
    state = State::empty(),
    scale = 1.0,
    target?,
    friction = Profile::FRICTION,
    elasticity = Profile::ELASTICITY,
    ignores_barriers = false,
});

impl Record for Object {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        Ok(Self {
            profile: Profile::read(fields)?,
            setup: fields.required("setup")?,
            motion_table: fields.optional("motion_table")?.map(|Hex(id)| id),
            access: fields.optional("access")?,
        })
    }

    fn write(&self, out: &mut Out) {
        out.flatten(&self.profile)
            .put("setup", &self.setup)
            .optional("motion_table", &self.motion_table.map(Hex))
            .optional("access", &self.access);
    }
}
