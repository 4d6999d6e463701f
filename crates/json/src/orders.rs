//! Orders.

use footfall_engine::host::{Follow, Order, RUN_SPEED};
use footfall_physics::{ObjectId, Vec3};

use crate::form::{converted, default_value, is_zero};
use crate::values::Destination;
use crate::{Json, brief, record};

default_value!(run_speed: f32 = RUN_SPEED);

record!(
    /// Those of all the kinds of order.
    struct OrderFields {
        #[serde(rename = "do")]
        kind: String,
        velocity: Option<Vec3>,
        to: Option<Destination>,
        target: Option<ObjectId>,
        #[serde(default = "run_speed::value", skip_serializing_if = "run_speed::is")]
        speed: f32,
        #[serde(default, skip_serializing_if = "is_zero")]
        distance: f32,
        persist: bool,
        search_moves: Option<u32>,
    }
);
converted!(Order as OrderFields, order_fields, order);

fn order_fields(order: &Order) -> OrderFields {
    let (velocity, to, target, distance, persist, search_moves) = Default::default();
    let bare = |kind: &str| OrderFields {
        kind: kind.into(),
        velocity,
        to,
        target,
        speed: RUN_SPEED,
        distance,
        persist,
        search_moves,
    };
    match *order {
        Order::Launch { velocity } => OrderFields { velocity, ..bare("launch") },
        Order::Walk { to, speed } => {
            OrderFields { to: Some(Destination(to)), speed, ..bare("walk") }
        }
        Order::Follow(Follow { target, speed, distance, persist, search_moves }) => OrderFields {
            target: Some(target),
            speed,
            distance,
            persist,
            search_moves,
            ..bare("follow")
        },
        Order::Stop => bare("stop"),
        Order::Release => bare("release"),
        Order::Close => bare("close"),
    }
}

fn order(fields: OrderFields) -> Result<Order, String> {
    let OrderFields { kind, velocity, to, target, speed, distance, persist, search_moves } = fields;
    Ok(match kind.to_ascii_lowercase().as_str() {
        "launch" => Order::Launch { velocity },
        "walk" => Order::Walk { to: to.ok_or("missing field `to`")?.0, speed },
        "follow" => {
            let target = target.ok_or("missing field `target`")?;
            Order::Follow(Follow { target, speed, distance, persist, search_moves })
        }
        "stop" => Order::Stop,
        "release" => Order::Release,
        "close" => Order::Close,
        other => {
            let known = "launch, walk, follow, stop, release or close";
            return Err(format!("do: {:?} is not {known}", brief(other, 40)));
        }
    })
}
