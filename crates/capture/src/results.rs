//! A command's answer as the `result` of a line.

use std::fmt::Display;

use footfall_engine::host::{Command, Reply};
use footfall_physics::{Ground, Outcome, Resolution, Static, StaticSource, Surface, Water};

use crate::json::{Out, ToJson, names};

names!(Outcome {
    Ok: "ok",
    NotFound: "not_found",
    NoCell: "no_cell",
    Still: "still",
    NoValidPosition: "no_valid_position",
    Collided: "collided",
});
names!(Water { None: "none", Partial: "partial", Entire: "entire" });
names!(StaticSource {
    Building: "building",
    Landblock: "landblock",
    Scenery: "scenery",
    Interior: "interior",
});

/// The result of a command that was refused.
pub fn refusal_json(reason: impl Display) -> String {
    Out::text(|out| {
        out.put("outcome", "refused").put("reason", &reason.to_string());
    })
}

/// The result of a command that was carried out.
pub fn result_json(command: &Command, reply: &Reply) -> String {
    Out::text(|out| write_result(command, reply, out))
}

pub(crate) fn write_result(command: &Command, reply: &Reply, out: &mut Out) {
    match reply {
        Reply::Done => ok(out),
        Reply::Resolution(resolution) => out.with(|out| write_resolution(command, resolution, out)),
        Reply::Registered(found) => {
            ok(out).put("object", &found.object).flatten(&found.body).put("cells", &found.cells)
        }
        Reply::Sight(sight) => {
            ok(out).put("visible", &sight.visible).optional("hit", &sight.blocked_by)
        }
        Reply::Judgement(judgement) => {
            out.with(|out| crate::players::write_judgement(judgement, out))
        }
        Reply::Policy(policy) => ok(out).flatten(policy),
        Reply::Ticked(ticked) => out.with(|out| crate::simulation::write_ticked(ticked, out)),
        Reply::Trip(trip) => out.with(|out| crate::simulation::write_trip(trip, out)),
        Reply::Cells(cells) => ok(out).put("cells", cells),
        Reply::Ground(None) => out.put("outcome", &Outcome::NotFound),
        Reply::Ground(Some(ground)) => write_ground(ground, out),
        Reply::Statics(statics) => ok(out).unless_default("statics", statics),
    };
}

fn ok<'a, 'b>(out: &'a mut Out<'b>) -> &'a mut Out<'b> {
    out.put("outcome", &Outcome::Ok)
}

fn write_resolution(command: &Command, resolution: &Resolution, out: &mut Out) {
    let is_step = matches!(command, Command::Step { .. } | Command::QueryStep(_));
    out.put("outcome", &resolution.outcome);
    // A step changes the velocity whatever its outcome. Anything else that fails changes nothing.
    if resolution.outcome != Outcome::Ok && !is_step {
        return;
    }
    match command {
        Command::QuerySweep(_) | Command::QueryCamera(_) => out.flatten(&resolution.body.position),
        _ => out.flatten(&resolution.body),
    };
    if matches!(command, Command::Place { .. } | Command::QueryPlace(_)) {
        return;
    }
    out.optional("collision_normal", &resolution.collision_normal)
        .unless_default("hit_environment", &resolution.hit_environment)
        .unless_default("collided", &resolution.collided.to_vec())
        .unless_default("state_cleared", &resolution.state_cleared)
        .optional("hit", &resolution.hit);
}

fn write_ground<'a, 'b>(ground: &Ground, out: &'a mut Out<'b>) -> &'a mut Out<'b> {
    ok(out)
        .put("cell", &ground.cell)
        .put("height", &ground.height)
        .put("normal", &ground.normal)
        .unless("water", &ground.water, &Water::None)
        .unless_default("water_depth", &ground.water_depth)
}

impl ToJson for Static {
    fn to_json(&self, text: &mut String) {
        Out::object(text, |out| {
            out.put("source", &self.source)
                .put("setup", &self.model)
                .flatten(&self.position)
                .unless("scale", &self.scale, &1.0);
        });
    }
}

impl ToJson for Surface {
    fn to_json(&self, text: &mut String) {
        Out::object(text, |out| {
            match self {
                Self::Terrain(cell) => out.put("kind", "terrain").put("cell", cell),
                Self::Room(cell) => out.put("kind", "room").put("cell", cell),
                Self::Building { cell, model } => {
                    out.put("kind", "building").put("cell", cell).put("setup", model)
                }
                Self::Scenery { cell, model } => {
                    out.put("kind", "scenery").put("cell", cell).put("setup", model)
                }
                Self::Object(id) => out.put("kind", "object").put("id", id),
                Self::Barrier { cell, house } => {
                    out.put("kind", "barrier").put("cell", cell).put("id", house)
                }
                Self::Edge => out.put("kind", "edge"),
            };
        });
    }
}
