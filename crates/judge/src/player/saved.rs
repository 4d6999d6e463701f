//! A player's state as captures hold it, in today's form and in that of release 0.1.0.

use std::collections::VecDeque;

use footfall_physics::{Body, Contact, Position};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::anchor::{Anchor, Basis, Launch, Place};
use super::history::LimitHistory;
use super::{Arrival, LONGEST_ARRIVAL, Player};
use crate::accounts::doubts::Doubts;
use crate::accounts::link::Link;
use crate::accounts::stamps::Stamps;
use crate::arc::Arc;
use crate::flight::{Flight, Origin};
use crate::report::Report;
use crate::tolerances::Tolerances;

impl Serialize for Player {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Player {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Saved {
            Current(#[serde(deserialize_with = "current")] Box<Player>),
            PlayerV1(Box<PlayerV1>),
        }
        fn current<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<Player>, D::Error> {
            Player::deserialize(deserializer).map(Box::new)
        }
        match Saved::deserialize(deserializer) {
            Ok(Saved::Current(player)) => Ok(*player),
            Ok(Saved::PlayerV1(player)) => Ok((*player).into()),
            Err(_) => Err(D::Error::custom("not a player's state as footfall saves it")),
        }
    }
}

/// What release 0.1.0 saved, less what has no meaning now.
#[derive(Deserialize)]
struct PlayerV1 {
    track: Track,
    put_back: Position,
    limits: LimitHistory,
    stamps: Stamps,
    pace: Pace,
    doubts: Doubts,
    recent: VecDeque<(f64, Report)>,
}

#[derive(Deserialize)]
struct Track {
    at: Position,
    ground: Option<Contact>,
    time: f64,
    basis: String,
    flight: Option<FlightV1>,
    doors_since: f64,
}

#[derive(Deserialize)]
struct FlightV1 {
    from: Position,
    since: f64,
    apex: f32,
    speed: f32,
}

#[derive(Deserialize)]
struct Pace {
    sent: Option<f64>,
}

impl From<PlayerV1> for Player {
    fn from(old: PlayerV1) -> Self {
        let PlayerV1 { track, put_back, limits, stamps, pace, doubts, recent } = old;
        let body = Body { contact: track.ground, ..Body::at(track.at) };
        let mut player =
            Self { put_back, limits, stamps, doubts, recent, ..Self::standing(&body, track.time) };
        player.anchor = match (&*track.basis, &track.flight) {
            ("unsure", _) => Anchor::given(&track.at, Launch::Jump, track.doors_since)
                .with_lost_reports(Tolerances::default().outage),
            _ => Anchor::of_body(&body, track.doors_since),
        };
        if let Some(FlightV1 { from, since, apex, speed }) = track.flight {
            let z = track.at.origin.z;
            let [first, arc] = [from.origin.z, z].map(|z| Arc::new(z, (apex - z).max(0.0), speed));
            let take_off = Origin { at: from, footing: None, arc: Some(first) };
            let metres = from.displacement_to(&track.at).length();
            let flight = Some(Flight::new(take_off, metres, arc, z, since));
            let place = Place { start: track.at, footing: None, flight };
            (player.anchor.basis, player.anchor.floor) = (Basis::Proven(place), from.origin.z);
        }
        if track.basis == "placed" {
            player.arrival = Some(Box::new(Arrival::plain(track.at, track.time + LONGEST_ARRIVAL)));
        }
        player.link = Link::new(player.recent.back().map_or(track.time, |&(time, _)| time));
        let by_lag = track.time - f64::from(Tolerances::default().lag);
        player.time.sent = Some(pace.sent.map_or(by_lag, |sent| sent.max(by_lag)));
        player
    }
}
