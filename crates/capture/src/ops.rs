//! Each command's `op` and fields, in both directions.

use footfall_engine::host::{
    Command, Order, PlayerReport, QueryCamera, QueryCells, QueryGround, QueryMove, QueryPlace,
    QuerySight, QueryStatics, QueryStep, QuerySweep, QueryWalk, RUN_SPEED, Spawn, TICK_SECONDS,
    Update,
};
use footfall_physics::Placement;

use crate::json::{Fault, Fields, Out, Record, brief};
use crate::values::{Destination, Hex};

pub(crate) fn read_command(op: &str, line: &Fields) -> Result<Command, Fault> {
    let id = || line.required("id");
    let object = || line.required("object");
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
        "report" => PlayerReport { id: id()?, report: Record::read(line)?, explain: false }.into(),
        "teleport" => Command::Teleport {
            id: id()?,
            teleport: Record::read(line)?,
            object: line.optional("object")?.map(Box::new),
        },
        "limits" => Command::SetLimits { id: id()?, limits: Record::read(line)? },
        "set_mirror" => Command::SetMirror {
            finished: line.or_default("finished")?,
            loaded_only: line.or_default("loaded_only")?,
        },
        "set_policy" => Command::SetPolicy(Box::new(Record::read(line)?)),
        "get_policy" => Command::GetPolicy,
        "move" => QueryMove { object: object()?, from: line.required("from")?, to: to()? }.into(),
        "step" => {
            QueryStep { object: object()?, from: line.required("from")?, dt: line.required("dt")? }
                .into()
        }
        "place" => QueryPlace { object: object()?, placement: Placement::read(line)? }.into(),
        "sweep" => QuerySweep {
            from: line.required("from")?,
            to: to()?,
            radius: line.required("radius")?,
            mode: line.or_default("mode")?,
        }
        .into(),
        "camera" => QueryCamera {
            from: line.required("from")?,
            to: to()?,
            viewer: line.optional("viewer")?,
        }
        .into(),
        "line_of_sight" => {
            QuerySight { looker: line.required("looker")?, target: line.required("target")? }.into()
        }
        "walk" => QueryWalk {
            object: object()?,
            from: line.required("from")?,
            to: to()?,
            speed: line.or("speed", RUN_SPEED)?,
        }
        .into(),
        "cells" => QueryCells { object: object()?, at: line.required("at")? }.into(),
        "ground" => {
            QueryGround { landblock: line.required("landblock")?, point: line.required("point")? }
                .into()
        }
        "statics" => QueryStatics { landblock: line.required("landblock")? }.into(),
        _ => return Err(Fault::new("op", format!("unknown op {:?}", brief(op, 40)))),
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
        Command::Teleport { id, teleport, object } => {
            out.put("op", "teleport").put("id", id).flatten(teleport).optional("object", object)
        }
        Command::SetLimits { id, limits } => out.put("op", "limits").put("id", id).flatten(limits),
        Command::SetMirror { finished, loaded_only } => out
            .put("op", "set_mirror")
            .put("finished", finished)
            .unless_default("loaded_only", loaded_only),
        Command::SetPolicy(policy) => out.put("op", "set_policy").flatten(policy),
        Command::GetPolicy => out.put("op", "get_policy"),
        Command::QueryMove(query) => {
            let QueryMove { object, from, to } = &**query;
            out.put("op", "move").put("object", object).put("from", from).put("to", to)
        }

        Command::QueryStep(query) => {
            let QueryStep { object, from, dt } = &**query;
            out.put("op", "step").put("object", object).put("from", from).put("dt", dt)
        }

        Command::QueryPlace(query) => {
            let QueryPlace { object, placement } = &**query;
            out.put("op", "place").put("object", object).flatten(placement)
        }

        Command::QuerySweep(query) => {
            let QuerySweep { from, to, radius, mode } = &**query;
            out.put("op", "sweep")
                .put("from", from)
                .put("to", to)
                .put("radius", radius)
                .unless_default("mode", mode)
        }

        Command::QueryCamera(query) => {
            let QueryCamera { from, to, viewer } = &**query;
            out.put("op", "camera").put("from", from).put("to", to).optional("viewer", viewer)
        }

        Command::QuerySight(query) => {
            let QuerySight { looker, target } = &**query;
            out.put("op", "line_of_sight").put("looker", looker).put("target", target)
        }

        Command::QueryWalk(query) => {
            let QueryWalk { object, from, to, speed } = &**query;
            out.put("op", "walk")
                .put("object", object)
                .put("from", from)
                .put("to", to)
                .unless("speed", speed, &RUN_SPEED)
        }

        Command::QueryCells(query) => {
            let QueryCells { object, at } = &**query;
            out.put("op", "cells").put("object", object).put("at", at)
        }

        Command::QueryGround(query) => {
            let QueryGround { landblock, point } = &**query;
            out.put("op", "ground").put("landblock", landblock).put("point", point)
        }

        Command::QueryStatics(query) => {
            let QueryStatics { landblock } = &**query;
            out.put("op", "statics").put("landblock", landblock)
        }
    };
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
