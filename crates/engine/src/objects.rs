//! The commands about objects that need more than the store does for them.

use footfall_physics::{LandblockId, ObjectId, Resolution};
use footfall_world::{Abort, Spawn};

use crate::command::{Event, Happening};
use crate::state::{ObjectState, Transaction};
use crate::world::World;

/// Players under judgement come and go by themselves, and not with their landblock.
fn belongs_to_landblock(object: &ObjectState) -> bool {
    object.player.is_none()
}

pub(crate) fn load_landblock(
    world: &World,
    tx: &mut Transaction,
    landblock: LandblockId,
    objects: &[Spawn],
    replace: bool,
) -> Result<(), Abort> {
    tx.load_landblock(landblock, objects, |object| replace && belongs_to_landblock(object))?;
    world.judge.mark(tx.landblocks.instance.id, landblock, true);
    Ok(())
}

pub(crate) fn unload_landblock(
    world: &World,
    tx: &mut Transaction,
    landblock: LandblockId,
) -> Result<(), Abort> {
    tx.unload_landblock(landblock, belongs_to_landblock)?;
    world.judge.mark(tx.landblocks.instance.id, landblock, false);
    Ok(())
}

/// Makes a move, and tells watchers if the mover has run into something new.
#[inline]
pub(crate) fn watched_move(
    world: &World,
    tx: &mut Transaction,
    id: ObjectId,
    make: impl FnOnce(&mut Transaction) -> Result<Resolution, Abort>,
) -> Result<Resolution, Abort> {
    let mover = world.watchers.any().then(|| tx.landblocks.standing(id)).flatten();
    let free = mover.filter(|mover| mover.body.sliding_normal.is_none());
    let velocity = free.map(|mover| mover.body.velocity);
    make(tx).inspect(|resolution| {
        if let (Some(velocity), Some(with)) = (velocity, resolution.hit) {
            let (position, what) =
                (resolution.body.position, Happening::Collided { with, velocity });
            world.watchers.publish(tx.landblocks.instance.id, &[Event { id, position, what }]);
        }
    })
}
