//! Telling an object what to do.

use std::ops::RangeInclusive;

use footfall_physics::{MAX_SPEED, ObjectId, State};
use footfall_world::{Abort, Lock, Refusal, Start, check};

use crate::command::{Follow, Order};
use crate::state::Transaction;
use crate::state::inbox::Task;
use crate::transactor::Transactor;

/// Metres a second, up to the game's limit.
const SPEEDS: RangeInclusive<f32> = 0.1..=MAX_SPEED;
/// Metres. The game's missiles reach about 80.
const DISTANCES: RangeInclusive<f32> = 0.0..=192.0;

pub(super) fn check_speed(speed: f32) -> Result<(), Refusal> {
    check::within("speed", speed, SPEEDS)
}

pub(crate) fn order(
    transactor: &mut Transactor,
    id: ObjectId,
    order: &Order,
) -> Result<(), Refusal> {
    transactor.transact(Lock::Shared, Start::HomeOf(id), |tx| take_order(tx, id, order))
}

fn take_order(tx: &mut Transaction, id: ObjectId, order: &Order) -> Result<(), Abort> {
    let order = checked(tx, id, order)?;
    let resident = tx.landblocks.resident("id", id)?;
    let simulated = match order {
        Order::Launch { .. } | Order::Walk { .. } | Order::Follow(_) => true,
        Order::Stop | Order::Close => resident.attached.attention.simulated,
        Order::Release => false,
    };
    if simulated && resident.obstacle.profile().state.contains(State::STATIC) {
        return Err(Refusal::invalid("id", format!("{id} is static, and never moves")).into());
    }
    let inbox = &tx.landblocks.instance.attached.inbox;
    check::room_for("objects", inbox.notes_waiting(), tx.store.limits.objects)?;

    tx.landblocks.change_in_place(id, |resident| {
        (resident.attached.attention.simulated, resident.attached.attention.ordered) =
            (simulated, true);
        if let Order::Launch { velocity: Some(velocity) } = order {
            resident.body.launch(velocity);
            (resident.body.sliding_normal, resident.sliding_on) = (None, None);
        }
    });
    inbox.note(id, |note| match order {
        Order::Launch { .. } => note.task = note.task.or(Some(Task::GoOn)),
        Order::Walk { to, speed } => note.task = Some(Task::Walk { to, speed }),
        Order::Follow(follow) => note.task = Some(Task::Follow(follow)),
        Order::Stop | Order::Release => note.task = Some(Task::Stop),
        Order::Close => note.closing = Some(true),
    });
    Ok(())
}

fn checked(tx: &Transaction, id: ObjectId, order: &Order) -> Result<Order, Refusal> {
    match *order {
        Order::Launch { velocity: Some(velocity) } => {
            check::velocity("velocity", velocity)?;
        }
        Order::Walk { to, speed } => {
            check_speed(speed)?;
            let to = check::position(&to).map_err(|why| why.within("to"))?;
            return Ok(Order::Walk { to, speed });
        }
        Order::Follow(Follow { target, speed, distance, .. }) => {
            check_speed(speed)?;
            check::within("distance", distance, DISTANCES)?;
            if target == id {
                return Err(Refusal::invalid("target", "an object cannot follow itself"));
            }
            let unknown = Refusal::UnknownObject { field: "target", id: target };
            tx.landblocks.instance.directory.home_of(target).ok_or(unknown)?;
        }
        _ => {}
    }
    Ok(*order)
}
