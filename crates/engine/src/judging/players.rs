//! Teleports and limits, and keeping a player's object where the judge takes the player to be.

use std::ops::RangeInclusive;
use std::sync::Arc;

use footfall_judge::{Context, LimitedMover, Limits as PlayerLimits, Player, Skills, Teleport};
use footfall_physics::{Kind, ModelId, ObjectId, Obstacle, Profile, State};
use footfall_world::{Abort, Cells, Object, Refusal, Shadow, Update, check};

use super::surroundings::LiveSurroundings;
use crate::state::{Resident, Transaction};
use crate::world::World;

/// The setup of a human. A player has it unless it is given another.
pub const HUMAN: ModelId = ModelId(0x0200_0001);
/// The game's are 4 to 18 m/s and up to 9 m at scale 1. Forks and staff go far beyond.
const RUN_SPEEDS: RangeInclusive<f32> = 0.01..=1000.0;
const JUMP_HEIGHTS: RangeInclusive<f32> = 0.0..=1000.0;
/// The game stops a player from picking things up at 3.
const BURDENS: RangeInclusive<f32> = 0.0..=1000.0;

pub(crate) fn teleport(
    world: &World,
    tx: &mut Transaction,
    id: ObjectId,
    teleport: &Teleport,
    object: Option<&Object>,
) -> Result<(), Abort> {
    let to = check::position(&teleport.to).map_err(|why| why.within("to"))?;
    let (teleport, time) = (Teleport { to, ..*teleport }, tx.landblocks.now);
    let known = tx.landblocks.find(id)?;
    let player = known.and_then(|known| known.attached.player.clone());
    let object = match (object, known) {
        (Some(object), _) => Object {
            profile: Profile { id, kind: Kind::Player, ..object.profile },
            ..object.clone()
        },
        (None, Some(known)) => known.object(None),
        (None, None) => Object::new(Profile::new(id, Kind::Player, State::WALKER), HUMAN),
    };
    let model = Arc::clone(tx.models.of(tx.store.atlas(), &object)?);
    let mut obstacle = Obstacle::new(object.profile, model, to);
    let terms = world.judge.terms();
    let context = Context {
        surroundings: &LiveSurroundings { landblocks: &tx.landblocks, judge: &world.judge },
        rules: world.rules(),
        tolerances: &terms.tolerances,
        actor: (&obstacle).into(),
        time,
    };
    let player = Box::new(context.teleport(player.as_deref(), &teleport, tx.scratch)?);
    let body = player.body();
    obstacle.set(object.profile, body.position);
    let cells = shadow_of_player(tx, &obstacle)?;

    let mut resident = Resident::new(obstacle, object.motion_table, body, cells);
    resident.attached.player = Some(player);
    tx.replace(resident)
}

pub(crate) fn set_limits(
    tx: &mut Transaction,
    id: ObjectId,
    limits: PlayerLimits,
) -> Result<(), Abort> {
    check::within("run_speed", limits.run_speed, RUN_SPEEDS)?;
    check::within("jump_height", limits.jump_height, JUMP_HEIGHTS)?;
    tx.landblocks.resident("id", id)?;
    let time = tx.landblocks.now;
    tx.landblocks.change_in_place(id, |resident| {
        let standing = || Box::new(Player::standing(&resident.body, time));
        resident.attached.player.get_or_insert_with(standing).set_limits(limits, time);
    });
    Ok(())
}

/// Changes an object. If it is a player, the judge learns of its new body.
pub(crate) fn update(tx: &mut Transaction, update: &Update) -> Result<(), Abort> {
    tx.update(update)?;
    let time = tx.landblocks.now;
    if tx.landblocks.standing(update.id).is_some_and(|it| it.attached.player.is_some()) {
        tx.landblocks.change_in_place(update.id, |Resident { obstacle, attached, .. }| {
            if let Some(player) = &mut attached.player {
                player.set_body((&*obstacle).into(), time);
            }
        });
    }
    Ok(())
}

pub(crate) fn set_skills(
    world: &World,
    tx: &mut Transaction,
    id: ObjectId,
    skills: Skills,
) -> Result<(), Abort> {
    check::within("skills.burden", skills.burden, BURDENS)?;
    let scale = tx.landblocks.resident("id", id)?.obstacle.profile().scale;
    set_limits(tx, id, skills.limits(scale, world.rules()))
}

/// Finds the cells that a registered player will be shadowed in, once it is as `player` says.
pub(super) fn prepare_to_follow(
    tx: &mut Transaction,
    id: ObjectId,
    player: &Player,
) -> Result<Cells, Abort> {
    let mut moved = tx.landblocks.resident("id", id)?.obstacle.clone();
    moved.set(*moved.profile(), player.body().position);
    shadow_of_player(tx, &moved)
}

pub(super) fn follow(tx: &mut Transaction, id: ObjectId, player: Player, cells: Cells) {
    let shadow = Shadow::MovesTo(cells.into_iter());
    tx.landblocks.change(id, shadow, |resident| {
        (resident.body, resident.sliding_on) = (player.body(), None);
        resident.obstacle.set(*resident.obstacle.profile(), resident.body.position);
        resident.attached.player = Some(Box::new(player));
    });
}

/// A player can be where the data has a hole. It is shadowed nowhere while it is.
fn shadow_of_player(tx: &mut Transaction, player: &Obstacle) -> Result<Cells, Abort> {
    let cell = player.position().cell;
    if !tx.landblocks.layout(cell.landblock())?.has_cell(cell) {
        return Ok(Cells::new());
    }
    match tx.shadow_of(player) {
        Err(Abort::Refused(refusal)) if matches!(*refusal, Refusal::Hole(_)) => Ok(Cells::new()),
        cells => cells,
    }
}

pub(crate) fn limited_mover(tx: &Transaction, id: ObjectId) -> Result<Option<LimitedMover>, Abort> {
    let mover = tx.landblocks.resident("id", id)?;
    let (body, scale) = (mover.body, mover.obstacle.profile().scale);
    let limits = mover.attached.player.as_ref().and_then(|player| player.limits());
    Ok(limits.map(|limits| LimitedMover { body, limits, scale }))
}

/// What is remembered of an object as a player, brought to where other commands have moved it. One
/// that has only been spawned has no past.
pub(super) fn as_player(resident: &Resident, time: f64) -> Player {
    let Some(mut player) = resident.attached.player.as_deref().cloned() else {
        return Player::standing(&resident.body, time);
    };
    if !player.is_at(&resident.body) {
        player.catch_up(&resident.body);
    }
    player
}
