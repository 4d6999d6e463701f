//! All that is remembered of a player from one report to the next.

pub(crate) mod anchor;
mod history;
mod saved;

use std::collections::VecDeque;

use footfall_physics::{Actor, Body, Position, Vec3};
use serde::{Deserialize, Serialize};

use self::anchor::{Anchor, Basis, Launch, Place, upright};
use self::history::{LimitHistory, PhysiqueHistory};
use crate::accounts::doubts::Doubts;
use crate::accounts::keys::KeyAccount;
use crate::accounts::link::Link;
use crate::accounts::stamps::Stamps;
use crate::accounts::time::TimeAccount;
use crate::geometry::placement::Landing;
use crate::geometry::shapes::Physique;
use crate::limits::Limits;
use crate::report::{Report, Teleport};
use crate::tolerances::Tolerances;

/// Reports kept to show what led up to a reject: some seconds of play.
const RECENT_REPORTS: usize = 16;
/// Seconds that a game server waits for a client to come out of a teleport.
const LONGEST_ARRIVAL: f64 = 300.0;
/// Teleports in a row that may all have found no room.
const MOST_FAILED_TELEPORTS: usize = 4;

/// A player under judgement. Saving and restoring it changes no later verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Player {
    pub(crate) anchor: Anchor,
    pub(crate) arrival: Option<Box<Arrival>>,
    /// The last accepted position on the ground.
    pub(crate) put_back: Position,
    pub(crate) limits: LimitHistory,
    pub(crate) physiques: PhysiqueHistory,
    pub(crate) melee: Option<Melee>,
    pub(crate) stamps: Stamps,
    pub(crate) link: Link,
    pub(crate) time: TimeAccount,
    pub(crate) keys: KeyAccount,
    pub(crate) doubts: Doubts,
    /// Whether its last report was the timer's, from where it had stopped.
    pub(crate) is_standing: bool,
    recent: VecDeque<(f64, Report)>,
}

/// A teleport or a correction, until the client reports from anywhere else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrival {
    /// What the server asked for. The client echoes it as it is, before it places itself.
    pub(crate) to: Position,
    /// It may do so until then.
    pub(crate) until: f64,
    /// Whether the client may have slid from there to somewhere that the server cannot tell.
    pub(crate) is_crowded: bool,
    /// Whether nothing may fit there. The client then stays where it was.
    pub(crate) may_fail: bool,
    /// Where that may be, the latest first, as the teleports before may have failed too.
    pub(crate) left_behind: Vec<Anchor>,
}

impl Arrival {
    fn plain(to: Position, until: f64) -> Self {
        Self { to, until, is_crowded: false, may_fail: false, left_behind: Vec::new() }
    }
}

/// The server's word that a player charges at a target or sticks to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Melee {
    /// When it last said so.
    pub(crate) time: f64,
    /// Where the target must be from the player's last claim, if it is not registered.
    pub(crate) target: Vec3,
}

impl Player {
    /// A player that the server has at `body`. Its first report's stamps are taken as current.
    pub fn standing(body: &Body, time: f64) -> Self {
        Self {
            anchor: Anchor::of_body(body, time),
            arrival: None,
            put_back: body.position,
            limits: LimitHistory::default(),
            physiques: PhysiqueHistory::default(),
            melee: None,
            stamps: Stamps::unknown(time),
            link: Link::new(time),
            time: TimeAccount::default(),
            keys: KeyAccount::default(),
            doubts: Doubts::default(),
            is_standing: false,
            recent: VecDeque::new(),
        }
    }

    /// Takes it to where the server has put it. `landing` is what its client will make of that, and
    /// `is_new` whether it has just logged in. Its limits, its time and the doubts about it stay.
    pub(crate) fn teleport(
        &mut self,
        teleport: &Teleport,
        landing: Option<Landing>,
        is_new: bool,
        (time, tolerances): (f64, &Tolerances),
    ) {
        let (to, since) = (teleport.to, time - f64::from(tolerances.lag + tolerances.door_delay));
        self.stamps = Stamps::after(teleport, time);
        let Some(Landing { placed, is_crowded, may_fail }) = landing else {
            // It may have been standing in a door since before footfall knew of either.
            let since = since.min(self.anchor.objects_since);
            self.anchor =
                Anchor::given(&to, Launch::Jump, since).with_lost_reports(tolerances.outage);
            self.time.sent.get_or_insert(time - f64::from(tolerances.outage));
            // A teleport may have been under way, whose echo is still to come.
            let arrival = self.arrival.take().filter(|arrival| arrival.to == to);
            self.arrival = arrival.or_else(|| {
                Some(Box::new(Arrival::plain(to, time + f64::from(tolerances.outage))))
            });
            // A key may have gone down or up unseen.
            (self.put_back, self.keys, self.is_standing) = (to, KeyAccount::default(), false);
            return;
        };
        let anchor = match &placed {
            Some(body) => Anchor::of_body(body, since),
            None => Anchor { is_resting: true, ..Anchor::given(&to, Launch::Rest, f64::MIN) },
        };
        let before = std::mem::replace(&mut self.anchor, anchor);
        let earlier = self.arrival.take().filter(|it| it.may_fail).map(|it| it.left_behind);
        let left_behind = ((!is_new).then(|| before.with_lost_reports(tolerances.outage)))
            .into_iter()
            .chain(earlier.into_iter().flatten())
            .take(MOST_FAILED_TELEPORTS)
            .collect();
        if placed.is_some() || is_new {
            self.put_back = self.anchor.at;
        }
        self.arrival = Some(Box::new(Arrival {
            to,
            until: time + LONGEST_ARRIVAL,
            is_crowded,
            may_fail,
            left_behind,
        }));
    }

    /// The client is to go to `to`, or has done so. It keeps its velocity, and it may have been
    /// standing in a door there.
    pub(crate) fn return_to(&mut self, to: Position, time: f64) {
        self.anchor = Anchor::given(&to, Launch::Jump, self.anchor.objects_since);
        self.arrival = Some(Box::new(Arrival::plain(to, time + LONGEST_ARRIVAL)));
        self.put_back = to;
    }

    /// Where it may still be, if its teleport has found no room.
    pub(crate) fn left_behind(&self) -> &[Anchor] {
        self.arrival.as_ref().filter(|it| it.may_fail).map_or(&[], |it| &it.left_behind)
    }

    /// Whether `body` is where the last report or teleport left it.
    pub fn is_at(&self, body: &Body) -> bool {
        let (at, body) = (&self.anchor.at, &body.position);
        (at.cell, at.origin) == (body.cell, body.origin)
    }

    /// Takes it to where the server's own moves have brought its body.
    pub fn catch_up(&mut self, body: &Body) {
        let (at, before) = (upright(&body.position), &self.anchor);
        let falls_on = !body.on_walkable() && at.origin.z <= before.at.origin.z;
        let mut anchor = Anchor::of_body(body, before.objects_since);
        // A step in the air does not begin a flight anew.
        if let Basis::Proven(Place { footing: None, flight, .. }) = before.basis
            && falls_on
        {
            anchor.basis = Basis::Proven(Place { start: at, footing: None, flight });
            anchor.floor = before.floor;
        }
        if body.on_walkable() {
            self.put_back = body.position;
        }
        (self.anchor, self.arrival) = (anchor, None);
    }

    /// Gives it new limits. The old ones stay good for as long as lag explains.
    pub fn set_limits(&mut self, limits: Limits, time: f64) {
        self.limits.set(limits, time);
    }

    /// Notes the body that it has at `time`. Its client may have that for a while, even if it is
    /// changed again before the next report.
    pub fn set_body(&mut self, body: Actor, time: f64) {
        self.physiques.note(Physique::of(body), || time);
    }

    /// The limits that it was last given.
    pub fn limits(&self) -> Option<Limits> {
        self.limits.current()
    }

    /// Where it is taken to be, and on what ground.
    pub fn body(&self) -> Body {
        Body { contact: self.anchor.ground(), ..Body::at(self.anchor.at) }
    }

    /// Its last reports with their times of arrival, oldest first.
    pub fn recent(&self) -> impl Iterator<Item = &(f64, Report)> {
        self.recent.iter()
    }

    pub(crate) fn remember(&mut self, report: &Report, time: f64) {
        if self.recent.len() >= RECENT_REPORTS {
            self.recent.pop_front();
        }
        self.recent.push_back((time, *report));
    }
}
