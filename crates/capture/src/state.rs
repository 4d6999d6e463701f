//! How the saved state of a landblock is written.

use footfall_engine::host::{Blocker, Restore, Saved, SavedFormer, Shadows};
use footfall_physics::Admission;

use crate::json::{Fault, Fields, Out, Record, names, record};

record!(Restore {
    landblock,
    replace = false,
    objects = Vec::new(),
    gone = Vec::new(),
    absent = Vec::new(),
    cells = Vec::new(),
    judging?,
    history?,
});
record!(SavedFormer { object, at, until });
record!(Saved { object, at, cells = Vec::new(), sliding_on?, solid_since = 0.0, player? });
record!(Shadows { cell, ids = Vec::new() });
names!(Admission { Admitted: "admitted", Refused: "refused", NoSuchHouse: "no_such_house" });

impl Record for Blocker {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        if let Some(house) = fields.optional("house")? {
            return Ok(Self::Barrier { house, admission: fields.required("admission")? });
        }
        Ok(Self::Object {
            id: fields.required("id")?,
            position: fields.required("at")?,
            state: fields.or_default("state")?,
            setup: fields.required("setup")?,
            scale: fields.or("scale", 1.0)?,
            pk: fields.or_default("pk")?,
        })
    }

    fn write(&self, out: &mut Out) {
        match self {
            Self::Barrier { house, admission } => {
                out.put("house", house).put("admission", admission)
            }
            Self::Object { id, position, state, setup, scale, pk } => out
                .put("id", id)
                .put("at", position)
                .unless_default("state", state)
                .put("setup", setup)
                .unless("scale", scale, &1.0)
                .unless_default("pk", pk),
        };
    }
}

/// The fields of a `restore` line, as an object. The API carries saved state in this form too.
pub fn restore_json(restore: &Restore) -> String {
    Out::text(|out| restore.write(out))
}

/// Reads a `restore` line.
pub fn parse_restore(json: &str) -> Result<Restore, Fault> {
    Restore::read(&Fields::parse(json).map_err(|error| Fault::new("restore", error.to_string()))?)
}
