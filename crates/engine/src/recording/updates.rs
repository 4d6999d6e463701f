//! Keeping each recorder up to date on the landblocks that a command has locked.

use std::mem::take;

use footfall_physics::{Layout, ObjectId};
use footfall_world::{Abort, InstanceId, Touched};
use smallvec::SmallVec;

use super::save::{save, save_history, save_part};
use crate::command::{Command, Reply, Request, Restore};
use crate::state::backlog::Backlog;
use crate::state::judge::JudgeState;
use crate::state::recorders::{Recorders, Scope, Subscription};
use crate::state::{LandblockNotes, LockedLandblocks};
use crate::world::World;

/// A recorder that takes a command, with its segment. One without has no room for it.
type Taker = (Subscription, Option<u64>);

/// Finds who takes a command, and brings them up to date.
#[cold]
pub(super) fn prepare(
    world: &World,
    landblocks: &mut LockedLandblocks,
    request: &Request,
) -> Result<SmallVec<[Taker; 2]>, Abort> {
    note_changes(&world.recorders, landblocks, &[]);
    let subject = request.command.describe().subject;
    let judge = matches!(request.command, Command::Report(_)).then_some(&world.judge);
    let mut takers = SmallVec::new();
    for taker in world.recorders.subscriptions().iter() {
        if !is_in(&taker.scope, landblocks, subject.as_slice()) {
            continue;
        }
        let segment = taker.recorder.segment();
        if let Some(segment) = segment {
            catch_up(landblocks, taker, segment, judge);
            require_guards(landblocks, taker)?;
            note_newcomer(landblocks, taker, segment, request);
        }
        takers.push((taker.clone(), segment));
    }
    Ok(takers)
}

#[cold]
pub(super) fn hand_over(
    recorders: &Recorders,
    landblocks: &mut LockedLandblocks,
    takers: &[Taker],
    request: &Request,
    reply: &Reply,
) {
    for (Subscription { recorder, .. }, segment) in takers {
        match *segment {
            Some(segment) => recorder.record(segment, as_replayed(request), reply.clone()),
            None => recorder.lose(),
        }
    }
    note_changes(recorders, landblocks, takers);
}

/// Reads the transaction's changes, and notes them for all but those who have recorded their cause.
#[cold]
pub(super) fn note_changes(
    recorders: &Recorders,
    landblocks: &mut LockedLandblocks,
    takers: &[Taker],
) {
    let touched = landblocks.changes.touched.as_mut().filter(|touched| !touched.objects.is_empty());
    let Some(Touched { objects, mut cells }) = touched.map(take) else { return };
    let subscriptions = recorders.subscriptions();
    let residents = objects.iter().filter_map(|&id| landblocks.standing(id));
    cells.extend(residents.flat_map(|resident| &resident.cells));
    let taker = |id| takers.iter().find(|(taker, _)| taker.id == id);
    landblocks.edit_attached(|state, LandblockNotes { backlogs, .. }| {
        backlogs.retain_mut(|backlog| {
            if !matches!(taker(backlog.recorder), Some((_, Some(_)))) {
                backlog.objects.extend(&objects);
                backlog.cells.extend(cells.iter().filter(|cell| cell.landblock() == state.id));
            }
            backlog.is_worth_keeping(state.residents.len())
                && subscriptions.iter().any(|one| one.id == backlog.recorder)
        });
    });
    // What a recorder asked to see is shown now, since no command of its own may follow.
    for other in subscriptions.iter().filter(|other| taker(other.id).is_none()) {
        if is_in(&other.scope, landblocks, &objects) {
            match other.recorder.segment() {
                Some(segment) => catch_up(landblocks, other, segment, None),
                None => other.recorder.lose(),
            }
        }
    }
}

fn is_in(scope: &Scope, landblocks: &LockedLandblocks, objects: &[ObjectId]) -> bool {
    scope.instance.is_none_or(|id| id == landblocks.instance.id)
        && scope.landblock.is_none_or(|id| landblocks.get(id).is_ok())
        && scope.object.is_none_or(|id| objects.contains(&id))
}

/// Records whatever a segment lacks of each locked landblock, and of `judge` if that is given.
fn catch_up(
    landblocks: &mut LockedLandblocks,
    to: &Subscription,
    segment: u64,
    judge: Option<&JudgeState>,
) {
    let (instance, time) = (landblocks.instance, landblocks.now);
    landblocks.edit_attached(|state, LandblockNotes { backlogs, .. }| {
        let own = backlogs.iter().position(|backlog| backlog.recorder == to.id);
        let known = own.map(|at| backlogs.swap_remove(at)).filter(|b| b.segment == segment);
        let mut restore = match &known {
            Some(backlog) => {
                save_part(state, &instance.directory, &backlog.objects, &backlog.cells)
            }
            None => save(state, &instance.directory),
        };
        let mut backlog = known.unwrap_or_else(|| Backlog::new(to.id, segment));
        backlog.objects.clear();
        backlog.cells.clear();
        if backlog.guards.is_none() {
            backlog.guards = state.geometry.as_ref().map(|geometry| guards(geometry.layout()));
        }
        let guards = backlog.guards.iter().flatten().copied();
        let absent: Vec<_> =
            guards.filter(|&id| instance.directory.home_of(id).is_none()).collect();
        if absent != backlog.absent {
            restore.absent.clone_from(&absent);
            backlog.absent = absent;
        }
        if let Some(judge) = judge.filter(|judge| backlog.judging != Some(judge.revision())) {
            backlog.judging = Some(judge.revision());
            restore.judging = Some(judge.save(instance.id, state.id));
        }
        if judge.is_some()
            && backlog.history.replace(state.history.revision) != Some(state.history.revision)
        {
            restore.history = Some(save_history(state));
        }
        backlogs.push(backlog);
        if restore != Restore::nothing(state.id) {
            record_restore(to, segment, instance.id, time, restore);
        }
    });
}

/// A replay may still hold a player who left unrecorded, and would take an arrival for a return.
fn note_newcomer(
    landblocks: &LockedLandblocks,
    to: &Subscription,
    segment: u64,
    request: &Request,
) {
    if let (&Command::Teleport { id, .. }, Some(state)) =
        (&request.command, landblocks.iter().next())
        && landblocks.instance.directory.home_of(id).is_none()
    {
        let restore = Restore { absent: vec![id], ..Restore::nothing(state.id) };
        record_restore(to, segment, request.instance, request.time, restore);
    }
}

/// A move may ask a house that stands in another landblock, so that must be recorded too.
fn require_guards(landblocks: &LockedLandblocks, of: &Subscription) -> Result<(), Abort> {
    let backlogs = landblocks.iter().flat_map(|state| &state.attached.backlogs);
    let guards = backlogs.filter(|b| b.recorder == of.id).flat_map(|b| b.guards.iter().flatten());
    let mut homes = guards.filter_map(|&house| landblocks.instance.directory.home_of(house));
    homes.try_for_each(|home| landblocks.get(home).map(drop))
}

fn record_restore(
    to: &Subscription,
    segment: u64,
    instance: InstanceId,
    time: f64,
    restore: Restore,
) {
    to.recorder.record(segment, Request { instance, time, command: restore.into() }, Reply::Done);
}

/// The houses that guard a landblock's cells.
fn guards(layout: &Layout) -> Vec<ObjectId> {
    let outdoors = layout.id().land_cells().filter_map(|cell| layout.restriction(cell));
    let mut houses: Vec<_> =
        outdoors.chain(layout.rooms().filter_map(|r| r.restriction())).collect();
    houses.sort_unstable();
    houses.dedup();
    houses
}

/// The request for a replay, whose world may still hold an object that was removed unrecorded.
fn as_replayed(request: &Request) -> Request {
    let mut request = request.clone();
    if let Command::Spawn { replace, .. } = &mut request.command {
        *replace = true;
    }
    request
}
