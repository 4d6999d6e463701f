//! Records the pipeline's flat stream of events, and folds it into sub-steps.

use std::iter::Peekable;

use footfall_physics::trace::{
    Answer, ContactSource, Event, Observer, ProbeKind, Skip, Stage as Placing,
};
use footfall_physics::{Contact, Position, Surface, Vec3};
use serde::Serialize;

use crate::events::{self, Happening, Hit, Probe, Support};
use crate::words::{Text, Thing};

/// The most events kept. A move of 15 m through a town gives a few thousand; a tiny body's search
/// for a free spot in a crowd can give millions.
const MOST_EVENTS: usize = 200_000;

/// The events of one command.
#[derive(Default)]
pub(crate) struct Recording {
    pub(crate) events: Vec<(Position, Event)>,
    /// Those past the limit.
    pub(crate) dropped: usize,
}

impl Observer for Recording {
    fn see(&mut self, at: &Position, event: Event) {
        if self.events.len() < MOST_EVENTS {
            self.events.push((*at, event));
        } else {
            self.dropped += 1;
        }
    }

    fn restart(&mut self) {
        *self = Self::default();
    }
}

/// A sub-step of a move, or a stage of a placement.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SubStep {
    #[serde(flatten)]
    pub(crate) aim: Aim,
    pub(crate) events: Vec<Happening>,
    pub(crate) ending: Ending,
    /// Where it left the mover.
    pub(crate) at: Text<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
pub(crate) enum Aim {
    Travel { wanted: Vec3, offset: Vec3 },
    LeaveWalls,
    TrySpot,
    Settle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Accepted,
    Undone,
    /// Nothing was left of it once it had been bent along the obstacle.
    Stalled,
    /// The recording stops within it.
    CutShort,
}

impl SubStep {
    /// Whether it stepped up onto something.
    pub(crate) fn climbs(&self) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Happening::StepUp(Probe { found: true, .. })))
    }

    /// The hits that were not part of a probe.
    pub(crate) fn hits(&self) -> impl DoubleEndedIterator<Item = &Hit> {
        self.events.iter().filter_map(|event| match event {
            Happening::Hit(hit) => Some(hit),
            _ => None,
        })
    }
}

/// The last of `events`, at any depth, of which `pick` makes something. Outer ones come first.
pub(crate) fn last_of<'a, T>(
    events: &'a [Happening],
    pick: &impl Fn(&'a Happening) -> Option<T>,
) -> Option<T> {
    let nested = || events.iter().rev().find_map(|event| last_of(&event.probe()?.events, pick));
    events.iter().rev().find_map(pick).or_else(nested)
}

impl Recording {
    pub(crate) fn sub_steps(&self, name: &dyn Fn(Surface) -> Thing) -> Vec<SubStep> {
        let mut folder = Folder { events: self.events.iter().peekable(), name };
        let mut steps = Vec::new();
        while let Some(&(begin, event)) = folder.events.next() {
            let aim = match event {
                Event::SubStep { wanted, offset } => Aim::Travel { wanted, offset },
                Event::Placing(Placing::LeaveWalls) => Aim::LeaveWalls,
                Event::Placing(Placing::TrySpot) => Aim::TrySpot,
                Event::Placing(Placing::Settle) => Aim::Settle,
                _ => continue,
            };
            let events = folder.level();
            let (at, ending) = match folder.events.next() {
                Some(&(at, Event::SubStepEnded { accepted: true })) => (at, Ending::Accepted),
                Some(&(at, Event::SubStepEnded { accepted: false })) => (at, Ending::Undone),
                Some(&(at, Event::Stalled)) => (at, Ending::Stalled),
                _ => (begin, Ending::CutShort),
            };
            steps.push(SubStep { aim, events, ending, at: Text(at) });
        }
        steps
    }
}

struct Folder<'a> {
    events: Peekable<std::slice::Iter<'a, (Position, Event)>>,
    name: &'a dyn Fn(Surface) -> Thing,
}

impl Folder<'_> {
    /// Takes events up to the one that ends the enclosing sub-step or probe, and leaves that.
    fn level(&mut self) -> Vec<Happening> {
        let ends = |event: &Event| {
            matches!(event, Event::SubStepEnded { .. } | Event::Stalled | Event::ProbeEnded { .. })
        };
        let mut level = Vec::new();
        while let Some(&(at, event)) = self.events.next_if(|(_, event)| !ends(event)) {
            let happening = self.fold(at, event, &level);
            level.extend(happening);
        }
        level
    }

    fn fold(&mut self, at: Position, event: Event, before: &[Happening]) -> Option<Happening> {
        let name = self.name;
        Some(match event {
            Event::Cell(cell, mode) => {
                Happening::Cell { cell: Text(cell), mode: events::mode(mode) }
            }
            Event::Touched { surface, feature, normal } => {
                Happening::Hit(Hit { surface: name(surface), feature, normal, at: Text(at) })
            }
            Event::Tested(surface, _, Answer::Clear) if !was_met(surface, before) => {
                Happening::Missed { surface: name(surface) }
            }
            Event::Tested(_, _, Answer::Clear) if matches!(before, [.., Happening::Contact(_)]) => {
                return None;
            }
            Event::Tested(surface, _, answer) => {
                Happening::Answered { surface: name(surface), answer: events::answer(answer) }
            }
            Event::Skipped(_, Skip::Itself) => return None,
            Event::Skipped(surface, skip) => {
                Happening::Skipped { surface: name(surface), reason: events::reason(skip) }
            }
            Event::Probe(ProbeKind::StepUp(reach)) => Happening::StepUp(self.probe(Some(reach))),
            Event::Probe(ProbeKind::StepDown(reach)) => {
                Happening::StepDown(self.probe(Some(reach)))
            }
            Event::Probe(ProbeKind::Support) => Happening::CheckFooting(self.probe(None)),
            Event::Slide(normal, answer) => {
                Happening::Slide { normal, answer: events::answer(answer) }
            }
            Event::Edge(answer) => Happening::Edge { answer: events::answer(answer) },
            Event::Contact(contact, source) => {
                Happening::Contact(self.support(&contact, source, before))
            }
            Event::SubStep { .. }
            | Event::Placing(_)
            | Event::EdgeTrap
            | Event::Stalled
            | Event::SubStepEnded { .. }
            | Event::ProbeEnded { .. } => return None,
        })
    }

    fn probe(&mut self, reach: Option<f32>) -> Probe {
        let events = self.level();
        let end = self.events.next_if(|(_, event)| matches!(event, Event::ProbeEnded { .. }));
        Probe { reach, found: matches!(end, Some((_, Event::ProbeEnded { found: true }))), events }
    }

    fn support(&self, contact: &Contact, source: ContactSource, before: &[Happening]) -> Support {
        let (source, surface, origin) = match (source, before.last()) {
            (ContactSource::Surface(on), Some(Happening::Hit(hit)))
                if hit.surface.surface == on =>
            {
                ("surface", Some(hit.surface.clone()), hit.name())
            }
            (ContactSource::Surface(on), _) => {
                let thing = (self.name)(on);
                ("surface", Some(thing.clone()), thing.name)
            }
            (ContactSource::LastKnown, _) => {
                ("last_known", None, "where it stood before the blocked sub-step".to_owned())
            }
            (ContactSource::Wedged, _) => {
                ("wedged", None, "the floor that the game gives a wedged body".to_owned())
            }
        };
        let plane = contact.plane.normal.extend(contact.plane.d).to_array();
        Support { plane, source, surface, origin }
    }
}

/// Whether the mover has touched or rested on a surface since the test of this cell began.
fn was_met(surface: Surface, before: &[Happening]) -> bool {
    let mut this_cell = before.iter().rev().take_while(|e| !matches!(e, Happening::Cell { .. }));
    this_cell.any(|event| match event {
        Happening::Hit(Hit { surface: met, .. })
        | Happening::Contact(Support { surface: Some(met), .. }) => met.surface == surface,
        _ => false,
    })
}
