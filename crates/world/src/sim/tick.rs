//! One tick of one instance: read the notes, close doors, free the embedded, plan, and move.

use std::ops::RangeInclusive;
use std::sync::Arc;

use footfall_physics::{CellId, MAX_QUANTUM, ObjectId, Position, prefetch};

use super::bodies::Fate;
use super::inbox::Task;
use super::roster::{Agent, Roster};
use super::{Event, Happening};
use crate::area::{Area, Stop};
use crate::visit::{Gate, Start, Visit};
use crate::{InstanceId, Refusal, Session, World, check};

/// The game's own tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / 30.0;
/// Seconds. In less than 1/240 a slow walker's step is within the pipeline's tolerance of nothing.
const LENGTHS: RangeInclusive<f32> = 1.0 / 240.0..=MAX_QUANTUM;
/// Ticks in one command: a minute's worth.
const COUNTS: RangeInclusive<u32> = 1..=1800;

/// What some ticks did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticked {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The bodies that are awake afterwards.
    pub awake: u32,
    /// Those of them that are on a walk.
    pub walking: u32,
    /// Those of them that are waiting for a route.
    pub planning: u32,
    /// The moves of the pipeline that were spent on planning.
    pub planning_moves: u64,
}

/// A tick in progress.
pub(super) struct Tick<'s> {
    pub(super) visit: Visit<'s, 's>,
    pub(super) dt: f32,
    /// Those who are on a walk, ascending.
    pub(super) walking: Vec<ObjectId>,
    pub(super) report: &'s mut Ticked,
}

impl World {
    /// The instances in which a tick would do anything, in ascending order.
    pub fn restless_instances(&self) -> Vec<InstanceId> {
        let instances = self.instances().into_iter();
        instances.filter(|one| one.simulation.has_work()).map(|one| one.id).collect()
    }
}

impl Session {
    pub(crate) fn tick(
        &mut self,
        id: InstanceId,
        time: f64,
        dt: f32,
        count: u32,
    ) -> Result<Ticked, Refusal> {
        check::within("dt", dt, LENGTHS)?;
        check::within("count", count, COUNTS)?;
        let (world, mut report) = (Arc::clone(self.world()), Ticked::default());
        let instance = world.instance(id)?;
        for _ in 0..count {
            let mut roster = instance.simulation.roster.lock();
            self.set_time(roster.next_time(time.max(world.clock().latest()), dt));
            let known = report.events.len();
            let mut tick =
                Tick { visit: self.visit(id, None)?, dt, walking: Vec::new(), report: &mut report };
            for (object, note) in instance.simulation.take_notes() {
                tick.read_note(&mut roster, object, note);
            }
            tick.run(&mut roster);
            world.watchers.publish(id, &report.events[known..]);
        }
        Ok(report)
    }
}

impl Tick<'_> {
    /// Does something with the zones around an object locked, as a command would.
    pub(super) fn near<T>(
        &mut self,
        id: ObjectId,
        work: impl FnMut(&mut Area) -> Result<T, Stop>,
    ) -> Result<T, Refusal> {
        self.visit.within(Gate::Shared, Start::HomeOf(id), work)
    }

    pub(super) fn tell(&mut self, id: ObjectId, position: Position, what: Happening) {
        self.report.events.push(Event { id, position, what });
    }

    fn read_note(&mut self, roster: &mut Roster, id: ObjectId, note: super::inbox::Note) {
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
                roster.wake(id).walk = super::walks::Walk::ordered(task, now).map(Box::new);
            }
            None => {}
        }
        if note.intrudes {
            self.make_way_for(roster, id);
        }
    }

    fn run(&mut self, roster: &mut Roster) {
        roster.ticks += 1;
        self.close_doors(roster);
        self.free_the_embedded(roster);
        self.plan(roster);
        self.move_bodies(roster);
    }

    /// Neighbours are moved one after another, while what they share is in the processor's cache.
    fn move_bodies(&mut self, roster: &mut Roster) {
        let (mut leaving, mut walking, mut planning) = (Vec::new(), 0, 0);
        let mut turns: Vec<_> =
            roster.awake.iter_mut().map(|(&id, agent)| (agent.cell, id, agent)).collect();
        turns.sort_by_key(|&(cell, ..)| cell.map_or(0, CellId::raw));
        let earlier_events = self.report.events.len();
        let mut rest = &mut turns[..];
        while let Some(&mut (_, id, ref mut agent)) = rest.split_off_first_mut() {
            prefetch_turns(rest);
            match self.move_body(id, agent, rest.first().map(|&(_, next, _)| next)) {
                Fate::Awake => {}
                fate => leaving.push((id, fate)),
            }
            if let Some(walk) = &agent.walk {
                walking += 1;
                planning += u32::from(walk.is_planning());
            }
            agent.content = agent.walk.as_mut().is_some_and(|walk| walk.is_content(roster.ticks));
        }
        self.report.events[earlier_events..].sort_by_key(|event| event.id);
        for (id, fate) in leaving {
            match fate {
                Fate::Asleep(supports) => roster.put_to_sleep(id, supports),
                _ => drop(roster.awake.remove(&id)),
            }
        }
        let report = &mut *self.report;
        (report.awake, report.walking, report.planning) =
            (roster.awake.len() as u32, walking, planning);
    }
}

/// Each turn's agent points to its walk, and that to its route. So they are fetched a turn apart.
fn prefetch_turns(coming: &[(Option<CellId>, ObjectId, &mut Agent)]) {
    if let [(.., next), (.., second), (.., third), ..] = coming {
        prefetch::<Agent>(third);
        second.walk.as_deref().into_iter().for_each(prefetch);
        next.walk.iter().for_each(|walk| walk.prefetch_route());
    }
}
