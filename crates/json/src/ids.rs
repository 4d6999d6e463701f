//! Ids, which are written in hexadecimal.

use footfall_engine::host::InstanceId;
use footfall_physics::{CellId, LandblockId, ModelId, ObjectId};
use serde::Deserialize;

use crate::form::{as_they_are, converted};
use crate::{Json, brief};

/// An id of 32 bits with no type of its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Hex(pub(crate) u32);

fn hex(raw: impl Into<u64>) -> String {
    format!("0x{:08X}", raw.into())
}

/// The id that `text` gives, if `id` takes its number.
fn parse<N: TryFrom<u64>, T>(
    text: &str,
    expected: &str,
    id: impl Fn(N) -> Option<T>,
) -> Result<T, String> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    let digits = digits.filter(|digits| !digits.starts_with('+'));
    let raw = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()?.try_into().ok());
    raw.and_then(id).ok_or_else(|| format!("expected {expected}, found {:?}", brief(text, 40)))
}

converted!(Hex as String, |id| hex(id.0), |text| {
    parse(&text, "an id like \"0xA9B40029\"", |raw| Some(Hex(raw)))
});
converted!(ObjectId as String, |id| hex(id.0), |text| {
    parse(&text, "an id like \"0x50000001\"", |raw| Some(ObjectId(raw)))
});
converted!(ModelId as String, |id| hex(id.0), |text| {
    parse(&text, "an id like \"0x02000001\"", |raw| Some(ModelId(raw)))
});
converted!(CellId as String, |id| hex(id.raw()), |text| {
    parse(&text, "a cell of the map, like \"0xA9B40029\"", CellId::new)
});
converted!(LandblockId as String, |id| hex(id.raw()), |text| {
    parse(&text, "a landblock of the map, like \"0xA9B4FFFF\"", LandblockId::of)
});

/// A cell of which only the landblock half has to make sense.
pub(crate) struct LooseCell(pub(crate) CellId);

converted!(LooseCell as String, |id| hex(id.0.raw()), |text| {
    let cell = |raw| CellId::new(raw).or(Some(LandblockId::of(raw)?.land_cell(0, 0)));
    parse(&text, "a landblock of the map, like \"0xA9B4FFFF\"", cell).map(LooseCell)
});

#[derive(serde::Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, or an id like \"0x2A\"")]
enum NumberOrId {
    Number(u64),
    Id(String),
}

as_they_are!(NumberOrId);

// It is written as an id, since many readers of JSON lose the low bits of a large number.
converted!(InstanceId as NumberOrId, |id| NumberOrId::Id(hex(id.0)), |form| match form {
    NumberOrId::Number(raw) => Ok(InstanceId(raw)),
    NumberOrId::Id(text) => parse(&text, "an id like \"0x2A\"", |raw| Some(InstanceId(raw))),
});
