//! Records the pipeline's flat stream of events, and folds it into sub-steps.

use std::iter::Peekable;

use footfall_physics::trace::{
    Answer, ContactSource, Event, Observer, ProbeKind, Skip, Stage as Placing,
};
use footfall_physics::{Contact, Position, Surface, Vec3};
use serde::Serialize;

use crate::events::{self, ContactOrigin, GroundTest, Hit, NestedEvent};
use crate::words::{AsText, NamedSurface};

/// The most events kept. A move of 15 m through a town gives a few thousand; a tiny body's search
/// for a free spot in a crowd can give millions.
const MOST_EVENTS: usize = 200_000;

/// The events of one command.
#[derive(Default)]
pub(crate) struct EventLog {
    pub(crate) events: Vec<(Position, Event)>,
    /// Those past the limit.
    pub(crate) dropped: usize,
}

impl Observer for EventLog {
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
    pub(crate) aim: SubStepKind,
    pub(crate) events: Vec<NestedEvent>,
    pub(crate) ending: SubStepEnd,
    /// Where it left the mover.
    pub(crate) at: AsText<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
pub(crate) enum SubStepKind {
    Travel { wanted: Vec3, offset: Vec3 },
    LeaveWalls,
    TrySpot,
    Settle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SubStepEnd {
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
            .any(|event| matches!(event, NestedEvent::StepUp(GroundTest { found: true, .. })))
    }

    /// The hits that were not part of a probe.
    pub(crate) fn hits(&self) -> impl DoubleEndedIterator<Item = &Hit> {
        self.events.iter().filter_map(|event| match event {
            NestedEvent::Hit(hit) => Some(hit),
            _ => None,
        })
    }
}

/// The last of `events`, at any depth, of which `pick` makes something. Outer ones come first.
pub(crate) fn last_of<'a, T>(
    events: &'a [NestedEvent],
    pick: &impl Fn(&'a NestedEvent) -> Option<T>,
) -> Option<T> {
    let nested = || events.iter().rev().find_map(|event| last_of(&event.probe()?.events, pick));
    events.iter().rev().find_map(pick).or_else(nested)
}

impl EventLog {
    pub(crate) fn sub_steps(&self, name: &dyn Fn(Surface) -> NamedSurface) -> Vec<SubStep> {
        let mut nester = EventNester { events: self.events.iter().peekable(), name };
        let mut steps = Vec::new();
        while let Some(&(begin, event)) = nester.events.next() {
            let aim = match event {
                Event::SubStep { wanted, offset } => SubStepKind::Travel { wanted, offset },
                Event::Placing(Placing::LeaveWalls) => SubStepKind::LeaveWalls,
                Event::Placing(Placing::TrySpot) => SubStepKind::TrySpot,
                Event::Placing(Placing::Settle) => SubStepKind::Settle,
                _ => continue,
            };
            let events = nester.level();
            let (at, ending) = match nester.events.next() {
                Some(&(at, Event::SubStepEnded { accepted: true })) => (at, SubStepEnd::Accepted),
                Some(&(at, Event::SubStepEnded { accepted: false })) => (at, SubStepEnd::Undone),
                Some(&(at, Event::Stalled)) => (at, SubStepEnd::Stalled),
                _ => (begin, SubStepEnd::CutShort),
            };
            steps.push(SubStep { aim, events, ending, at: AsText(at) });
        }
        steps
    }
}

struct EventNester<'a> {
    events: Peekable<std::slice::Iter<'a, (Position, Event)>>,
    name: &'a dyn Fn(Surface) -> NamedSurface,
}

impl EventNester<'_> {
    /// Takes events up to the one that ends the enclosing sub-step or probe, and leaves that.
    fn level(&mut self) -> Vec<NestedEvent> {
        let ends = |event: &Event| {
            matches!(event, Event::SubStepEnded { .. } | Event::Stalled | Event::ProbeEnded { .. })
        };
        let mut level = Vec::new();
        while let Some(&(at, event)) = self.events.next_if(|(_, event)| !ends(event)) {
            let nested = self.fold(at, event, &level);
            level.extend(nested);
        }
        level
    }

    fn fold(&mut self, at: Position, event: Event, before: &[NestedEvent]) -> Option<NestedEvent> {
        let name = self.name;
        Some(match event {
            Event::Cell(cell, mode) => {
                NestedEvent::Cell { cell: AsText(cell), mode: events::mode(mode) }
            }
            Event::Touched { surface, feature, normal } => {
                NestedEvent::Hit(Hit { surface: name(surface), feature, normal, at: AsText(at) })
            }
            Event::Tested(surface, _, Answer::Clear) if !was_met(surface, before) => {
                NestedEvent::Missed { surface: name(surface) }
            }
            Event::Tested(_, _, Answer::Clear)
                if matches!(before, [.., NestedEvent::Contact(_)]) =>
            {
                return None;
            }
            Event::Tested(surface, _, answer) => {
                NestedEvent::Answered { surface: name(surface), answer: events::answer(answer) }
            }
            Event::Skipped(_, Skip::Itself) => return None,
            Event::Skipped(surface, skip) => {
                NestedEvent::Skipped { surface: name(surface), reason: events::reason(skip) }
            }
            Event::Probe(ProbeKind::StepUp(reach)) => NestedEvent::StepUp(self.probe(Some(reach))),
            Event::Probe(ProbeKind::StepDown(reach)) => {
                NestedEvent::StepDown(self.probe(Some(reach)))
            }
            Event::Probe(ProbeKind::Support) => NestedEvent::CheckFooting(self.probe(None)),
            Event::Slide(normal, answer) => {
                NestedEvent::Slide { normal, answer: events::answer(answer) }
            }
            Event::Edge(answer) => NestedEvent::Edge { answer: events::answer(answer) },
            Event::Contact(contact, source) => {
                NestedEvent::Contact(self.support(&contact, source, before))
            }
            Event::SubStep { .. }
            | Event::Placing(_)
            | Event::EdgeTrap
            | Event::Stalled
            | Event::SubStepEnded { .. }
            | Event::ProbeEnded { .. } => return None,
        })
    }

    fn probe(&mut self, reach: Option<f32>) -> GroundTest {
        let events = self.level();
        let end = self.events.next_if(|(_, event)| matches!(event, Event::ProbeEnded { .. }));
        GroundTest {
            reach,
            found: matches!(end, Some((_, Event::ProbeEnded { found: true }))),
            events,
        }
    }

    fn support(
        &self,
        contact: &Contact,
        source: ContactSource,
        before: &[NestedEvent],
    ) -> ContactOrigin {
        let (source, surface, origin) = match (source, before.last()) {
            (ContactSource::Surface(on), Some(NestedEvent::Hit(hit)))
                if hit.surface.surface == on =>
            {
                ("surface", Some(hit.surface.clone()), hit.name())
            }
            (ContactSource::Surface(on), _) => {
                let named_surface = (self.name)(on);
                ("surface", Some(named_surface.clone()), named_surface.name)
            }
            (ContactSource::LastKnown, _) => {
                ("last_known", None, "where it stood before the blocked sub-step".to_owned())
            }
            (ContactSource::Wedged, _) => {
                ("wedged", None, "the floor that the game gives a wedged body".to_owned())
            }
        };
        let plane = contact.plane.normal.extend(contact.plane.d).to_array();
        ContactOrigin { plane, source, surface, origin }
    }
}

/// Whether the mover has touched or rested on a surface since the test of this cell began.
fn was_met(surface: Surface, before: &[NestedEvent]) -> bool {
    let mut this_cell = before.iter().rev().take_while(|e| !matches!(e, NestedEvent::Cell { .. }));
    this_cell.any(|event| match event {
        NestedEvent::Hit(Hit { surface: met, .. })
        | NestedEvent::Contact(ContactOrigin { surface: Some(met), .. }) => met.surface == surface,
        _ => false,
    })
}
