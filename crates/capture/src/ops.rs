//! Each command's `op` and fields, in both directions.

use footfall_physics::Placement;
use footfall_world::{Command, Order, Query, RUN_SPEED, Spawn, TICK_SECONDS, Update};

use crate::json::{Fault, Fields, Out, Record, brief};
use crate::values::{Destination, Hex};

pub(crate) fn read_command(op: &str, line: &Fields) -> Result<Command, Fault> {
    let id = || line.required("id");
    let to = || line.required("to").map(|Destination(to)| to);
    Ok(match op {
        "spawn" => Command::Spawn {
            spawn: Box::new(Spawn::read(line)?),
            replace: line.or_default("replace")?,
        },
        "set_state" => {
            Update { id: id()?, state: Some(line.or_default("state")?), ..Update::default() }.into()
        }
        "update" => Update::read(line)?.into(),
        "despawn" => Command::Remove(id()?),
        "get" => Command::Get(id()?),
        "load_landblock" => Command::LoadLandblock {
            landblock: line.required("landblock")?,
            objects: line.or_default("objects")?,
            replace: line.or_default("replace")?,
        },
        "unload_landblock" => Command::UnloadLandblock(line.required("landblock")?),
        "move_object" => {
            Command::Move { id: id()?, to: to()?, velocity: line.optional("velocity")? }
        }
        "place_object" => Command::Place { id: id()?, placement: Box::new(Placement::read(line)?) },
        "step_object" => Command::Step {
            id: id()?,
            dt: line.required("dt")?,
            velocity: line.optional("velocity")?,
        },
        "order" => Order::read(line)?.to(id()?),
        "tick" => Command::Tick { dt: line.or("dt", TICK_SECONDS)?, count: line.or("count", 1)? },
        "restore" => Command::Restore(Box::new(Record::read(line)?)),
        _ => match crate::players::read_command(op, line)? {
            Some(command) => command,
            None => read_query(op, line)?.into(),
        },
    })
}

pub(crate) fn write_command(command: &Command, out: &mut Out) {
    match command {
        Command::Spawn { spawn, replace } => {
            out.put("op", "spawn").flatten(&**spawn).unless_default("replace", replace)
        }
        Command::Update(update) if sets_only_state(update) => {
            out.put("op", "set_state").flatten(&**update)
        }
        Command::Update(update) => out.put("op", "update").flatten(&**update),
        Command::Remove(id) => out.put("op", "despawn").put("id", id),
        Command::Get(id) => out.put("op", "get").put("id", id),
        Command::LoadLandblock { landblock, objects, replace } => out
            .put("op", "load_landblock")
            .put("landblock", landblock)
            .unless_default("objects", objects)
            .unless_default("replace", replace),
        Command::UnloadLandblock(landblock) => {
            out.put("op", "unload_landblock").put("landblock", landblock)
        }
        Command::Move { id, to, velocity } => {
            out.put("op", "move_object").put("id", id).put("to", to).optional("velocity", velocity)
        }
        Command::Place { id, placement } => {
            out.put("op", "place_object").put("id", id).flatten(&**placement)
        }
        Command::Step { id, dt, velocity } => {
            out.put("op", "step_object").put("id", id).put("dt", dt).optional("velocity", velocity)
        }
        Command::Order { id, order } => out.put("op", "order").put("id", id).flatten(order),
        Command::Tick { dt, count } => {
            out.put("op", "tick").unless("dt", dt, &TICK_SECONDS).unless("count", count, &1)
        }
        Command::Restore(restore) => out.put("op", "restore").flatten(&**restore),
        Command::Report(claim) => {
            out.put("op", "report").put("id", &claim.id).flatten(&claim.report)
        }
        Command::Notice(notice) => out.with(|out| crate::players::write_notice(notice, out)),
        Command::Query(query) => write_query(query, out),
    };
}

fn read_query(op: &str, line: &Fields) -> Result<Query, Fault> {
    let object = || line.required("object");
    let to = || line.required("to").map(|Destination(to)| to);
    Ok(match op {
        "move" => Query::Move { object: object()?, from: line.required("from")?, to: to()? },
        "step" => Query::Step {
            object: object()?,
            from: line.required("from")?,
            dt: line.required("dt")?,
        },
        "place" => Query::Place { object: object()?, placement: Placement::read(line)? },
        "sweep" => Query::Sweep {
            from: line.required("from")?,
            to: to()?,
            radius: line.required("radius")?,
            mode: line.or_default("mode")?,
        },
        "camera" => Query::Camera {
            from: line.required("from")?,
            to: to()?,
            viewer: line.optional("viewer")?,
        },
        "line_of_sight" => Query::LineOfSight {
            looker: line.required("looker")?,
            target: line.required("target")?,
        },
        "walk" => Query::Walk {
            object: object()?,
            from: line.required("from")?,
            to: to()?,
            speed: line.or("speed", RUN_SPEED)?,
        },
        "cells" => Query::Cells { object: object()?, at: line.required("at")? },
        "ground" => {
            Query::Ground { landblock: line.required("landblock")?, point: line.required("point")? }
        }
        "statics" => Query::Statics { landblock: line.required("landblock")? },
        _ => return Err(Fault::new("op", format!("unknown op {:?}", brief(op, 40)))),
    })
}

fn write_query<'a, 'b>(query: &Query, out: &'a mut Out<'b>) -> &'a mut Out<'b> {
    match query {
        Query::Move { object, from, to } => {
            out.put("op", "move").put("object", object).put("from", from).put("to", to)
        }
        Query::Step { object, from, dt } => {
            out.put("op", "step").put("object", object).put("from", from).put("dt", dt)
        }
        Query::Place { object, placement } => {
            out.put("op", "place").put("object", object).flatten(placement)
        }
        Query::Sweep { from, to, radius, mode } => out
            .put("op", "sweep")
            .put("from", from)
            .put("to", to)
            .put("radius", radius)
            .unless_default("mode", mode),
        Query::Camera { from, to, viewer } => {
            out.put("op", "camera").put("from", from).put("to", to).optional("viewer", viewer)
        }
        Query::LineOfSight { looker, target } => {
            out.put("op", "line_of_sight").put("looker", looker).put("target", target)
        }
        Query::Walk { object, from, to, speed } => out
            .put("op", "walk")
            .put("object", object)
            .put("from", from)
            .put("to", to)
            .unless("speed", speed, &RUN_SPEED),
        Query::Cells { object, at } => out.put("op", "cells").put("object", object).put("at", at),
        Query::Ground { landblock, point } => {
            out.put("op", "ground").put("landblock", landblock).put("point", point)
        }
        Query::Statics { landblock } => out.put("op", "statics").put("landblock", landblock),
    }
}

fn sets_only_state(update: &Update) -> bool {
    update.state.is_some()
        && *update == Update { id: update.id, state: update.state, ..Update::default() }
}

impl Record for Update {
    fn read(fields: &Fields) -> Result<Self, Fault> {
        Ok(Self {
            id: fields.required("id")?,
            at: fields.optional("at")?,
            state: fields.optional("state")?,
            setup: fields.optional("setup")?,
            motion_table: fields.optional("motion_table")?.map(|Hex(id)| (id != 0).then_some(id)),
            scale: fields.optional("scale")?,
            pk: fields.optional("pk")?,
            ignores_barriers: fields.optional("ignores_barriers")?,
            access: fields.optional("access")?,
        })
    }

    fn write(&self, out: &mut Out) {
        out.put("id", &self.id)
            .optional("at", &self.at)
            .optional("state", &self.state)
            .optional("setup", &self.setup)
            .optional("motion_table", &self.motion_table.map(|id| Hex(id.unwrap_or(0))))
            .optional("scale", &self.scale)
            .optional("pk", &self.pk)
            .optional("ignores_barriers", &self.ignores_barriers)
            .optional("access", &self.access);
    }
}
