//! Enums and flags, which are written as names in lower case, and read in any case.

use bitflags::Flags;
use footfall_engine::host::{Check, Keys, ReportKind, Unit, Verdict};
use footfall_physics::{
    Admission, Kind, Outcome, Pk, RuleSet, State, StaticSource, SweepMode, Water,
};
use serde::de::IntoDeserializer;

use crate::form::converted;
use crate::{Json, brief, record};

/// Gives each enum the names of its variants.
macro_rules! names {
    ($($type:ident $variants:tt)*) => {$(
        const _: () = {
            type Remote = $type;
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(remote = "Remote", rename_all = "snake_case")]
            enum Names $variants

            record!(@write $type, Names::serialize);
            record!(@read $type, |from| {
                let name = <String as serde::Deserialize>::deserialize(from)?;
                Names::deserialize(name.to_ascii_lowercase().into_deserializer())
            });
        };
    )*};
}

names! {
    RuleSet { Retail, Ace }
    Pk { Npk, Pk, PkLite, Free }
    Kind { Object, Door, Creature, Player, Corpse, Storage }
    Admission { Admitted, Refused, NoSuchHouse }
    Outcome { Ok, NotFound, NoCell, Still, NoValidPosition, Collided }
    Water { None, Partial, Entire }
    StaticSource { Building, Landblock, Scenery, Interior }
    ReportKind { Position, MoveState, Jump }
    Verdict { Accept, Suspect, Reject, Unknown }
    Check { Solid, Way, Door, Speed, Height, Stamps, Doubt, Data }
}

converted!(Unit as &'static str, |unit| unit.symbol());

/// The flags of a type that stand for one bit each.
fn single_flags<F: Flags<Bits: Into<u32>> + Copy>() -> impl Iterator<Item = (&'static str, F)> {
    let named = F::FLAGS.iter().map(|flag| (flag.name(), *flag.value()));
    named.filter(|(_, flag)| flag.bits().into().is_power_of_two())
}

pub(crate) fn flag_names<F: Flags<Bits: Into<u32>> + Copy>(flags: &F) -> Vec<String> {
    let set = single_flags::<F>().filter(|&(_, flag)| flags.contains(flag));
    set.map(|(name, _)| name.to_ascii_lowercase()).collect()
}

pub(crate) fn named_flags<F: Flags<Bits: Into<u32>> + Copy>(
    names: Vec<String>,
) -> Result<F, String> {
    names.iter().try_fold(F::empty(), |all, name| {
        let known = single_flags::<F>().find(|(known, _)| known.eq_ignore_ascii_case(name));
        Ok(all.union(known.ok_or_else(|| format!("unknown flag {:?}", brief(name, 40)))?.1))
    })
}

converted!(State as Vec<String>, flag_names, named_flags);
converted!(SweepMode as Vec<String>, flag_names, named_flags);
converted!(Keys as Vec<String>, flag_names, named_flags);
