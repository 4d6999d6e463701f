//! The simulation: bodies that the world moves by itself, a tick at a time.
//!
//! It is opt-in. An object is simulated from its first order until it is released; all others
//! move only when their caller moves them.
//!
//! Commands never wait for a tick. They leave notes in their instance's inbox, which the next tick
//! reads in order of object id. A tick then visits its bodies by cell and id, each as a command
//! of its own would, so the same commands give the same bits on any thread.

mod bodies;
mod order;
mod path;
mod planning;
mod rescue;
mod tick;
mod trip;
mod turning_solid;
mod walking;

use std::ops::RangeInclusive;
use std::time::Duration;

use footfall_physics::{MAX_QUANTUM, ObjectId};
use footfall_world::{Refusal, check};
use rustc_hash::FxHashSet;

pub(crate) use self::order::order;
use self::tick::Tick;
pub(crate) use self::trip::walk;
use crate::command::Ticked;
use crate::pacer;
use crate::state::inbox::{Note, Task};
use crate::state::roster::Roster;
use crate::state::walk::Walk;
use crate::transactor::Transactor;
use crate::world::World;

/// Seconds. In less than 1/240 a slow walker's step is within the pipeline's tolerance of nothing.
const LENGTHS: RangeInclusive<f32> = 1.0 / 240.0..=MAX_QUANTUM;
/// Ticks in one command: a minute's worth.
const COUNTS: RangeInclusive<u32> = 1..=1800;

/// Events in one reply, which then fits in what a gRPC client accepts by default.
const MOST_EVENTS: usize = 20_000;
const ROSTER_WAIT: Duration = Duration::from_millis(2);

/// The few objects that touch one another.
type Ids = smallvec::SmallVec<[ObjectId; 4]>;

/// Runs `count` ticks of `dt` seconds, from `time` or the world's own time if that is later.
pub(crate) fn tick(
    transactor: &mut Transactor,
    time: f64,
    dt: f32,
    count: u32,
) -> Result<Box<Ticked>, Refusal> {
    check::within("dt", dt, LENGTHS)?;
    check::within("count", count, COUNTS)?;
    let (world, mut report) = (transactor.world, Box::<Ticked>::default());
    let instance = world.store.instance(transactor.handle.instance().id)?;
    for _ in 0..count {
        // Whoever has the roster may be waiting for its turn to go on.
        let mut roster = loop {
            pacer::proceed(transactor.pacer)?;
            if let Some(roster) = instance.attached.roster.try_lock_for(ROSTER_WAIT) {
                break roster;
            }
        };
        let _damage = DamageOnPanic(world);
        transactor.handle.now = roster.next_time(time.max(world.clock().latest()), dt);
        let known = report.events.len();
        let tick = &mut Tick { transactor, dt, walking: Vec::new(), report: &mut report };
        let mut woken = FxHashSet::default();
        for (id, note) in instance.attached.inbox.take_notes() {
            tick.let_others_run();
            read_note(tick, &mut roster, id, note, &mut woken);
        }
        roster.ticks += 1;
        turning_solid::close_doors(tick, &mut roster);
        rescue::free_the_embedded(tick, &mut roster);
        planning::plan(tick, &mut roster);
        walking::settle_jams(&mut roster);
        bodies::move_bodies(tick, &mut roster);
        walking::show_gaits(&world.watchers, &instance, &roster);
        world.watchers.publish(instance.id, &report.events[known..]);
        report.missed_events += report.events.len().saturating_sub(MOST_EVENTS) as u64;
        report.events.truncate(MOST_EVENTS);
    }
    Ok(report)
}

/// A tick that panics has taken orders that it will never carry out.
struct DamageOnPanic<'w>(&'w World);

impl Drop for DamageOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store.mark_damaged();
        }
    }
}

/// `woken` holds the bodies that this tick has already woken for being in something.
fn read_note(
    tick: &mut Tick,
    roster: &mut Roster,
    id: ObjectId,
    note: Note,
    woken: &mut FxHashSet<ObjectId>,
) {
    if note.gone || note.stirred {
        woken.remove(&id);
    }
    if note.gone {
        roster.forget(id);
    } else if note.stirred && !roster.awake.contains_key(&id) {
        roster.wake(id);
    }
    if note.stirred {
        roster.wake_those_on(id);
    }
    match note.closing {
        Some(true) => drop(roster.closing.insert(id)),
        Some(false) => drop(roster.closing.remove(&id)),
        None => {}
    }
    match note.task {
        // Its rest is news even if something stops it on the spot.
        Some(Task::GoOn) => roster.wake(id).has_moved = true,
        Some(task) => {
            let now = roster.ticks;
            roster.wake(id).walk = Walk::ordered(task, now).map(Box::new);
        }
        None => {}
    }
    if note.intrudes {
        turning_solid::make_way_for(tick, roster, id, woken);
    }
}
