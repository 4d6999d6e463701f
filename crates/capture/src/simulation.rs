//! The lines that give orders, and the results of ticks and walks.

use footfall_engine::host::{
    Cause, Ending, Event, Follow, Happening, Order, RUN_SPEED, Ticked, Trip,
};

use crate::json::{Fault, Fields, Out, Record, ToJson, brief};
use crate::values::Destination;

impl Record for Order {
    fn read(line: &Fields) -> Result<Self, Fault> {
        let speed = || line.or("speed", RUN_SPEED);
        Ok(match line.required::<String>("do")?.to_ascii_lowercase().as_str() {
            "launch" => Self::Launch { velocity: line.optional("velocity")? },
            "walk" => {
                Self::Walk { to: line.required("to").map(|Destination(to)| to)?, speed: speed()? }
            }
            "follow" => Self::Follow(Follow {
                target: line.required("target")?,
                speed: speed()?,
                distance: line.or_default("distance")?,
                persist: line.or_default("persist")?,
            }),
            "stop" => Self::Stop,
            "release" => Self::Release,
            "close" => Self::Close,
            other => {
                let known = "launch, walk, follow, stop, release or close";
                return Err(Fault::new("do", format!("{:?} is not {known}", brief(other, 40))));
            }
        })
    }

    fn write(&self, out: &mut Out) {
        match self {
            Self::Launch { velocity } => out.put("do", "launch").optional("velocity", velocity),
            Self::Walk { to, speed } => {
                out.put("do", "walk").put("to", to).unless("speed", speed, &RUN_SPEED)
            }
            Self::Follow(follow) => out
                .put("do", "follow")
                .put("target", &follow.target)
                .unless("speed", &follow.speed, &RUN_SPEED)
                .unless_default("distance", &follow.distance)
                .unless_default("persist", &follow.persist),
            Self::Stop => out.put("do", "stop"),
            Self::Release => out.put("do", "release"),
            Self::Close => out.put("do", "close"),
        };
    }
}

pub(crate) fn write_trip(trip: &Trip, out: &mut Out) {
    out.put("outcome", trip.ending.name());
    write_cause_and_time(trip.ending, trip.seconds, out);
    out.flatten(&trip.body);
}

pub(crate) fn write_ticked(ticked: &Ticked, out: &mut Out) {
    out.put("outcome", "ok").put("awake", &ticked.awake).unless_default("events", &ticked.events);
}

fn write_cause_and_time(ending: Ending, seconds: f64, out: &mut Out) {
    if let Some(cause) = ending.cause() {
        out.put("reason", cause.name()).optional("hit", &Cause::obstacle(cause));
    }
    // Ticks are f32, so the further digits of their sum are noise.
    out.put("seconds", &(seconds as f32));
}

impl ToJson for Event {
    fn to_json(&self, text: &mut String) {
        Out::object(text, |out| {
            out.put("event", self.what.name()).put("id", &self.id).flatten(&self.position);
            match &self.what {
                Happening::Collided { with, velocity } => {
                    out.put("hit", with).put("velocity", velocity);
                }
                &Happening::Ended { ending, seconds } => write_cause_and_time(ending, seconds, out),
                Happening::Freed { solid, from } => {
                    out.put("hit", solid).put("from", from);
                }
                Happening::Trapped { solid } => {
                    out.put("hit", solid);
                }
                Happening::Rested | Happening::Closed | Happening::Halted => {}
            }
        });
    }
}
