//! What one world has told the record, until it is written.

use std::sync::Arc;

use footfall_physics::{ObjectId, Position};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alerts::Alerts;
use crate::patch::patch_of;
use crate::text::one_line;

/// Events of one world that may wait for the disk: a minute of 1,000 cheats. Later ones are counted as lost.
const WAITING: usize = 65_536;
/// Players and visits that a world remembers between writes, before it starts afresh.
const REMEMBERED: usize = 100_000;
/// Reports after a finding that are kept as its path.
const FOLLOWED_REPORTS: u8 = 8;

/// Seconds for which a door that was opened counts as mirrored.
const OPENED_OF_LATE: f64 = 3600.0;

/// A report, and when it came.
#[derive(Clone, Copy, Debug)]
pub struct Judged {
    /// Whose it is.
    pub player: ObjectId,
    /// Its instance.
    pub instance: u64,
    /// What it claims.
    pub at: Position,
    /// The world's epoch.
    pub epoch: u64,
    /// Seconds on the world's own clock.
    pub clock: f64,
    /// Seconds since 1970.
    pub time: f64,
}

/// What the judge has against a report.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Whether it is a reject, and not only a suspect.
    pub is_reject: bool,
    /// The check's name.
    pub check: &'static str,
    /// Whether the data or the mirror at its place could be to blame.
    pub has_place: bool,
    /// For people.
    pub reason: String,
    /// Whether the player was pulled back.
    pub is_corrected: bool,
    /// The registered object that was in the way.
    pub blocker: Option<Blocker>,
    /// The player's earlier reports, each with its time on the world's clock.
    pub before: Vec<(f64, Position)>,
}

/// A registered object in a player's way.
#[derive(Clone, Debug)]
pub struct Blocker {
    /// Its id.
    pub id: ObjectId,
    /// Such as "door 0x7000000A".
    pub name: String,
    /// Where it stands.
    pub at: Position,
    /// When it last shut, moved or appeared, on the world's clock.
    pub solid_since: f64,
    /// Whether the game server has opened it of late, and so is mirroring it.
    pub has_opened: bool,
}

pub(crate) enum Event {
    Named {
        player: ObjectId,
        name: Arc<str>,
        account: String,
        time: f64,
    },
    /// With the id of its capture, if one was saved.
    Found(Judged, Box<Finding>, Option<String>),
    /// A report soon after a finding.
    Followed(Judged),
    /// An accepted report where somebody has failed.
    Visited(Judged),
}

/// What a world has been judging of late.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// When the last report came, in seconds since 1970.
    pub last_report: Option<f64>,
    /// When the last one came that was judged.
    pub last_judged: Option<f64>,
    /// Why the last one that was not judged was not.
    pub why_unjudged: String,
}

/// Takes one world's verdicts and names. No call waits for the disk.
pub struct Intake {
    /// Whether anything is written. If not, only the activity and the names are kept.
    is_kept: bool,
    state: Mutex<State>,
    pub(crate) alerts: Mutex<Alerts>,
}

#[derive(Default)]
struct State {
    batch: Batch,
    lost: u64,
    activity: Activity,
    names: FxHashMap<ObjectId, Arc<str>>,
    /// The capture of each player's reject that is about to be told of.
    captures: FxHashMap<ObjectId, String>,
    /// When each door was last opened, in seconds since 1970, by its epoch and id.
    opened: FxHashMap<(u64, ObjectId), f64>,
    /// How many more of each player's reports are wanted.
    followed: FxHashMap<ObjectId, u8>,
    /// The patches of ground in which somebody has failed, and who is known to have been in them.
    watched: FxHashSet<i64>,
    visits: FxHashSet<(i64, ObjectId)>,
}

/// What is written together.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) events: Vec<Event>,
    /// Reports by their hour, and by why they were not judged.
    pub(crate) tallies: FxHashMap<(i64, &'static str), i64>,
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.tallies.is_empty()
    }
}

impl Intake {
    pub(crate) fn new(is_kept: bool) -> Self {
        Self { is_kept, state: Mutex::default(), alerts: Mutex::default() }
    }

    /// Whether what it is told is written.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Notes who a player is. An empty text leaves what was known.
    pub fn name(&self, player: ObjectId, name: &str, account: &str, time: f64) {
        let (name, account) = (Arc::<str>::from(one_line(name)), one_line(account));
        let state = &mut *self.state.lock();
        if state.names.len() >= REMEMBERED {
            state.names.clear();
        }
        if !name.is_empty() {
            state.names.insert(player, Arc::clone(&name));
        }
        self.push(state, Event::Named { player, name, account, time });
    }

    /// The name that a player has been given since the server started.
    pub fn name_of(&self, player: ObjectId) -> Option<Arc<str>> {
        self.state.lock().names.get(&player).cloned()
    }

    /// Notes that the game server has opened a door.
    pub fn opened(&self, epoch: u64, door: ObjectId, time: f64) {
        let opened = &mut self.state.lock().opened;
        if opened.len() >= REMEMBERED {
            opened.clear();
        }
        opened.insert((epoch, door), time);
    }

    /// Whether it has, not long before `time`.
    pub fn has_opened(&self, epoch: u64, door: ObjectId, time: f64) -> bool {
        self.state.lock().opened.get(&(epoch, door)).is_some_and(|at| time - at <= OPENED_OF_LATE)
    }

    /// Notes the capture of the reject that [`Self::found`] is about to be told of.
    pub fn captured(&self, player: ObjectId, id: String) {
        self.state.lock().captures.insert(player, id);
    }

    /// Notes a report that was accepted.
    pub fn accepted(&self, report: &Judged) {
        let (state, patch) = (&mut *self.state.lock(), patch_of(&report.at));
        self.count(state, report, "");
        self.follow(state, report);
        if state.watched.contains(&patch) && state.visits.insert((patch, report.player)) {
            self.push(state, Event::Visited(*report));
            if state.visits.len() >= REMEMBERED {
                state.visits.clear();
            }
        }
    }

    /// Notes a report that was not judged, with the name of the check that says so and its reason.
    pub fn unjudged(&self, report: &Judged, check: &'static str, why: &str) {
        let state = &mut *self.state.lock();
        self.count(state, report, check);
        self.follow(state, report);
        why.clone_into(&mut state.activity.why_unjudged);
    }

    /// Notes a reject or a suspect.
    pub fn found(&self, report: &Judged, finding: Finding) {
        let state = &mut *self.state.lock();
        self.count(state, report, "");
        if state.followed.len() >= REMEMBERED {
            state.followed.clear();
        }
        state.followed.insert(report.player, FOLLOWED_REPORTS);
        if finding.has_place && finding.blocker.is_none() && state.watched.len() < REMEMBERED {
            state.watched.insert(patch_of(&report.at));
        }
        let capture = state.captures.remove(&report.player);
        self.push(state, Event::Found(*report, Box::new(finding), capture));
    }

    /// What its world has been judging.
    pub fn activity(&self) -> Activity {
        self.state.lock().activity.clone()
    }

    fn count(&self, state: &mut State, report: &Judged, unjudged: &'static str) {
        state.activity.last_report = Some(report.time);
        if unjudged.is_empty() {
            state.activity.last_judged = Some(report.time);
        }
        if self.is_kept {
            *state.batch.tallies.entry((hour_of(report.time), unjudged)).or_default() += 1;
        }
    }

    fn follow(&self, state: &mut State, report: &Judged) {
        let Some(left) = state.followed.get_mut(&report.player) else { return };
        *left -= 1;
        if *left == 0 {
            state.followed.remove(&report.player);
        }
        self.push(state, Event::Followed(*report));
    }

    fn push(&self, state: &mut State, event: Event) {
        match self.is_kept {
            true if state.batch.events.len() < WAITING => state.batch.events.push(event),
            true => state.lost += 1,
            false => {}
        }
    }

    pub(crate) fn has_waiting(&self) -> bool {
        !self.state.lock().batch.is_empty()
    }

    /// What waits, and how many events have been lost since the last call.
    pub(crate) fn take(&self) -> (Batch, u64) {
        let state = &mut *self.state.lock();
        (std::mem::take(&mut state.batch), std::mem::take(&mut state.lost))
    }

    /// Puts back a batch that could not be written, ahead of what has come since.
    pub(crate) fn put_back(&self, earlier: Batch) {
        let state = &mut *self.state.lock();
        let later = std::mem::replace(&mut state.batch, earlier);
        later.events.into_iter().for_each(|event| self.push(state, event));
        for (key, reports) in later.tallies {
            *state.batch.tallies.entry(key).or_default() += reports;
        }
    }

    /// Has it tell of accepted reports in these patches, where players failed before the server started.
    pub(crate) fn watch(&self, patches: Vec<i64>) {
        self.state.lock().watched.extend(patches.into_iter().take(REMEMBERED));
    }
}

pub(crate) fn hour_of(time: f64) -> i64 {
    (time / 3600.0) as i64
}
