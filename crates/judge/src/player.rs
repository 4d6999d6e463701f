//! All that is remembered of a player from one report to the next.

use std::collections::VecDeque;

use footfall_physics::{Body, Contact, Position, Vec3};
use serde::{Deserialize, Serialize};

use crate::checks::doubt::Doubts;
use crate::checks::solid::upright;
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
    /// Seconds that it may have run since, by its reports from rooms that the data does not have.
    #[serde(default)]
    pub(crate) unseen: f32,
    /// Metres that the server's own placement slid from a teleport's destination.
    #[serde(default)]
    pub(crate) slid: f32,
    /// How it came to be inside a solid, if it is.
    #[serde(default)]
    pub(crate) burial: Option<Burial>,
}

/// A player's last position outside a solid, from which a way must lead to its next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burial {
    pub(crate) from: Position,
    pub(crate) basis: Basis,
    /// The length of its strides since.
    pub(crate) metres: f32,
}

/// How a track came to be where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// By the last report.
    #[serde(alias = "interrupted")]
    Reported,
    /// By the server. The client may have slid to a free spot, or fallen.
    Placed,
    /// By a report from inside a solid, from which no way can be sought.
    Buried,
    /// By a report that was not judged.
    Trusted,
    /// By the server's word alone: the next report is taken on trust.
    Unsure,
}

impl Track {
    pub(crate) fn new(at: Position, time: f64, basis: Basis) -> Self {
        let (ground, flight, burial) = Default::default();
        Self { at, ground, time, basis, flight, doors_since: time, unseen: 0.0, slid: 0.0, burial }
    }

    /// The burial that a stride of `metres` into a solid begins or carries on.
    pub(crate) fn buried_after(&self, metres: f32) -> Option<Burial> {
        let begun = Burial { from: self.at, basis: self.basis, metres: 0.0 };
        let burial = if self.basis == Basis::Buried { self.burial? } else { begun };
        Some(Burial { metres: burial.metres + metres, ..burial })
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
        self.track.slid = teleport.to.displacement_to(&self.put_back).with_z(0.0).length();
        self.stamps = Stamps::after(teleport, time);
        self.pace = Pace::default();
    }

    /// Whether `body` is where the last report or teleport left it.
    pub fn is_at(&self, body: &Body) -> bool {
        let (at, body) = (&self.track.at, &body.position);
        (at.cell, at.origin) == (body.cell, body.origin)
    }

    /// Takes it to where the server's own moves have brought its body, by `time`.
    pub fn catch_up(&mut self, body: &Body, time: f64) {
        self.return_to(upright(&body.position));
        self.track.ground = body.contact.filter(|ground| ground.walkable);
        if self.track.ground.is_some() {
            self.put_back = body.position;
        } else if body.velocity != Vec3::ZERO {
            self.track.flight = Some(Flight::thrown(self.track.at, time, body.velocity));
        }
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
