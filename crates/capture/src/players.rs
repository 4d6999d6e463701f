//! The lines of players: reports and their judgements, teleports, limits, and saved state.

use std::collections::BTreeSet;
use std::sync::Arc;

use footfall_engine::host::{
    Check, Judgement, Judging, Measure, Player, PlayerLimits, Policy, Report, ReportKind, Teleport,
    Terms, Tolerances, Unit, Verdict,
};
use serde_json::value::RawValue;

use crate::json::{Fault, Fields, FromJson, Out, Record, ToJson, names, record};

names!(ReportKind { Position: "position", MoveState: "move_state", Jump: "jump" });
names!(Verdict { Accept: "accept", Suspect: "suspect", Reject: "reject", Unknown: "unknown" });
names!(Check {
    Solid: "solid",
    Way: "way",
    Door: "door",
    Speed: "speed",
    Height: "height",
    Stamps: "stamps",
    Doubt: "doubt",
    Data: "data",
});
names!(Unit { Metres: "m", MetresPerSecond: "m/s", Seconds: "s", Reports: "reports" });
record!(Report {
    kind,
    at,
    contact = false,
    jump_velocity?,
    teleport_stamp = 0,
    force_stamp = 0,
    charging = false,
    binding = false,
    keys?,
    silence?,
});
record!(Teleport { to, teleport_stamp = 0, force_stamp?, resume = false });
record!(PlayerLimits { run_speed, jump_height });
record!(Measure { value, allowed, unit });

pub(crate) fn write_judgement(judgement: &Judgement, out: &mut Out) {
    out.put("verdict", &judgement.verdict)
        .optional("check", &judgement.check)
        .unless_default("reason", &judgement.reason)
        .optional("blocked_by", &judgement.blocked_by)
        .optional("measure", &judgement.measure)
        .put("resolved", &judgement.resolved)
        .optional("put_back", &judgement.put_back)
        .optional("correction", &judgement.correction)
        .unless_default("discard", &judgement.discard)
        .unless_default("exempt", &judgement.exempt)
        .put("work", &judgement.work);
}

fn read_set<T: FromJson + Ord>(fields: &Fields, key: &str) -> Result<BTreeSet<T>, Fault> {
    Ok(fields.or_default::<Vec<T>>(key)?.into_iter().collect())
}

impl Record for Policy {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        Ok(Self {
            enforce: read_set(fields, "enforce")?,
            exempt_players: read_set(fields, "exempt_players")?,
            exempt_landblocks: read_set(fields, "exempt_landblocks")?,
        })
    }

    fn write(&self, out: &mut Out) {
        out.unless_default("enforce", &Vec::from_iter(self.enforce.clone()))
            .unless_default("exempt_players", &Vec::from_iter(self.exempt_players.clone()))
            .unless_default("exempt_landblocks", &Vec::from_iter(self.exempt_landblocks.clone()));
    }
}

impl Record for Judging {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        let tolerances: Tolerances = fields.or_default("tolerances")?;
        tolerances.validate().map_err(|why| Fault::new("tolerances", why))?;
        let terms = Arc::new(Terms { tolerances, policy: Policy::read(fields)? });
        Ok(Self {
            terms,
            mirrored: fields.required("mirrored")?,
            finished: fields.or("finished", true)?,
        })
    }

    fn write(&self, out: &mut Out) {
        out.put("mirrored", &self.mirrored)
            .unless("finished", &self.finished, &true)
            .put("tolerances", &self.terms.tolerances)
            .flatten(&self.terms.policy);
    }
}

/// The judge's own state is written as it describes itself.
macro_rules! as_serialized {
    ($($type:ty),*) => {$(
        impl FromJson for $type {
            fn from_json(json: &RawValue) -> Result<Self, Fault> {
                serde_json::from_str(json.get()).map_err(|error| Fault::new("", error.to_string()))
            }
        }

        impl ToJson for $type {
            fn to_json(&self, out: &mut String) {
                out.push_str(serde_json::to_string(self).as_deref().unwrap_or("null"));
            }
        }
    )*};
}

as_serialized!(Box<Player>, Tolerances);
