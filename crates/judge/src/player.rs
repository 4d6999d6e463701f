//! All that is remembered of a player from one report to the next.

use std::collections::VecDeque;

use footfall_physics::{Body, Contact, Position};
use serde::{Deserialize, Serialize};

use crate::checks::doubt::Doubts;
use crate::checks::speed::Pace;
use crate::checks::stamps::Stamps;
use crate::flight::Flight;
use crate::limits::LimitHistory;
use crate::{Limits, Report, Teleport};

/// Reports kept to show what led up to a reject: some seconds of play.
const RECENT_REPORTS: usize = 16;

/// A player under judgement. Saving and restoring it changes no later verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub(crate) track: Track,
    /// The last accepted position on the ground.
    pub(crate) put_back: Position,
    pub(crate) limits: LimitHistory,
    pub(crate) stamps: Stamps,
    pub(crate) pace: Pace,
    pub(crate) doubts: Doubts,
    recent: VecDeque<(f64, Report)>,
}

/// The place that the next report is judged from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) at: Position,
    /// The walkable ground there, if it stands on any.
    pub(crate) ground: Option<Contact>,
    /// When the news of it arrived.
    pub(crate) time: f64,
    pub(crate) basis: Basis,
    pub(crate) flight: Option<Flight>,
    /// An object that it is inside may be left, if that turned solid after this time.
    pub(crate) doors_since: f64,
}

/// How a track came to be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// By the last report.
    Reported,
    /// By a report, since which the player has been in cells that the data does not have.
    Interrupted,
    /// By the server. The client may have slid to a free spot, or fallen.
    Placed,
    /// By a report from inside a solid, from which no way can be sought.
    Buried,
    /// By a report that was not judged.
    Trusted,
    /// By hearsay: the next report is taken on trust.
    Unsure,
}

impl Track {
    pub(crate) fn new(at: Position, time: f64, basis: Basis) -> Self {
        Self { at, ground: None, time, basis, flight: None, doors_since: time }
    }
}

impl Player {
    /// A player that the server has at `body`. Its first report's stamps are taken as current.
    pub fn standing(body: &Body, time: f64) -> Self {
        Self {
            track: Track::new(body.position, time, Basis::Placed),
            put_back: body.position,
            limits: LimitHistory::default(),
            stamps: Stamps::unknown(time),
            pace: Pace::default(),
            doubts: Doubts::default(),
            recent: VecDeque::new(),
        }
    }

    /// Takes it to where the server has put it. `placed` is where it fits, if anywhere near. Its
    /// limits and the doubts about it stay.
    pub fn teleport(&mut self, teleport: &Teleport, placed: Option<&Body>, time: f64) {
        let placed = placed.filter(|_| !teleport.resume);
        self.put_back = placed.map_or(teleport.to, |body| body.position);
        let basis = if placed.is_some() { Basis::Placed } else { Basis::Unsure };
        self.track = Track::new(self.put_back, time, basis);
        self.track.ground = placed.and_then(|body| body.contact).filter(|ground| ground.walkable);
        self.stamps = Stamps::after(teleport, time);
        self.pace = Pace::default();
    }

    /// Gives it new limits. The old ones stay good for as long as lag explains.
    pub fn set_limits(&mut self, limits: Limits, time: f64) {
        self.limits.set(limits, time);
    }

    /// The limits that it was last given.
    pub fn limits(&self) -> Option<Limits> {
        self.limits.current()
    }

    /// Where it is taken to be, and on what ground.
    pub fn body(&self) -> Body {
        Body { contact: self.track.ground, ..Body::at(self.track.at) }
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

    /// The client has obeyed a correction. It may have been standing in a door.
    pub(crate) fn return_to(&mut self, at: Position) {
        let Track { time, doors_since, .. } = self.track;
        self.track = Track { doors_since, ..Track::new(at, time, Basis::Reported) };
    }
}
