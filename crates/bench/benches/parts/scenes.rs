//! The reference queries, sorted by the part of the pipeline that they exercise.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use footfall_capture::{Line, Reader};
use footfall_engine::host::{Command, InstanceId, Session, Snapshot, Universe};
use footfall_physics::trace::{Event, Observer, ProbeKind};
use footfall_physics::{
    Actor, Body, CellId, LandblockId, Model, Pipeline, Position, Resolution, RuleSet, Rules,
    Scratch, Surface, Unresolved,
};

use crate::reference;

/// A move belongs to the last of the first five that it fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// A move out of doors.
    Terrain,
    /// A move in a room.
    Room,
    /// A move that tries to climb something.
    StepUp,
    /// A move that is turned aside.
    WallSlide,
    /// A move that touches a creature, an object or scenery.
    Objects,
    Placement,
    Camera,
    /// One step in time of a free body.
    Step,
}

impl Part {
    pub(crate) const ALL: [Self; 8] = [
        Self::Terrain,
        Self::Room,
        Self::StepUp,
        Self::WallSlide,
        Self::Objects,
        Self::Placement,
        Self::Camera,
        Self::Step,
    ];
}

/// Refines a move's part by what happens in it.
impl Observer for Part {
    fn see(&mut self, _: &Position, event: Event) {
        let seen = match event {
            Event::Touched { surface: Surface::Object(_) | Surface::Scenery { .. }, .. } => {
                Self::Objects
            }
            Event::Slide(..) => Self::WallSlide,
            Event::Probe(ProbeKind::StepUp(_)) => Self::StepUp,
            _ => return,
        };
        *self = seen.max(*self);
    }
}

/// Some landblocks as they were at one point of a file, and the queries asked of them then.
pub(crate) struct Scene {
    /// Those in the snapshot. The queries start in the first.
    #[cfg_attr(not(feature = "peers"), expect(dead_code, reason = "Rapier is given them"))]
    pub(crate) landblocks: Vec<LandblockId>,
    pub(crate) snapshot: Snapshot,
    pub(crate) cases: Vec<Case>,
}

/// A query, with its mover's model if it has a mover.
pub(crate) struct Case {
    pub(crate) query: Command,
    pub(crate) model: Option<Arc<Model>>,
}

impl Case {
    pub(crate) fn ask(&self, pipeline: &mut Pipeline) -> Result<Resolution, Unresolved> {
        match (&self.query, &self.model) {
            (Command::QueryMove(query), Some(model)) => pipeline.move_to(
                Actor { profile: &query.object.profile, model },
                &query.from,
                &query.to,
            ),
            (Command::QueryStep(query), Some(model)) => pipeline.step(
                Actor { profile: &query.object.profile, model },
                &query.from,
                query.dt,
            ),
            (Command::QueryPlace(query), Some(model)) => {
                let from = Body::at(Position::from_frame(CellId::FIRST, query.placement.frame));
                pipeline.place(
                    Actor { profile: &query.object.profile, model },
                    &from,
                    &query.placement,
                )
            }
            (Command::QuerySweep(query), _) => {
                pipeline.sweep(&query.from, &query.to, query.radius, query.mode, None)
            }
            _ => unreachable!("no other query becomes a case"),
        }
    }
}

type Sorted = BTreeMap<Part, Vec<Scene>>;

static SCENES: OnceLock<Sorted> = OnceLock::new();

pub(crate) fn rules() -> Rules {
    RuleSet::Retail.into()
}

pub(crate) fn of(part: Part) -> &'static [Scene] {
    &SCENES.get().expect("main reads them first")[&part]
}

pub(crate) fn count(part: Part) -> usize {
    of(part).iter().map(|scene| scene.cases.len()).sum()
}

/// Answers every query afresh.
pub(crate) fn run(scenes: &[Scene], scratch: &mut Scratch) {
    let rules = rules();
    for scene in scenes {
        let mut pipeline = Pipeline::new(&scene.snapshot, &rules, scratch);
        for case in &scene.cases {
            assert!(black_box(&case.ask(&mut pipeline)).is_ok(), "a scene lacks a landblock");
        }
    }
}

pub(crate) fn read() -> Result<()> {
    let (universe, mut sorted) = (reference::universe()?, Sorted::new());
    for name in reference::MOVE_FILES.into_iter().chain(["placement", "camera"]) {
        read_file(&universe, name, &mut sorted)?;
    }
    ensure!(sorted.len() == Part::ALL.len(), "the vectors exercise only {:?}", sorted.keys());
    SCENES.get_or_init(|| sorted);
    Ok(())
}

fn read_file(universe: &Universe, name: &str, sorted: &mut Sorted) -> Result<()> {
    let mut session = Session::new(universe.create_world(name, rules())?);
    // The queries since the world last changed, by the landblock that they start in.
    let mut pending = BTreeMap::<LandblockId, Vec<(Part, Case)>>::new();
    for line in Reader::open(&reference::vectors(name))? {
        let Line::Entry(entry) = line? else { continue };
        let Ok(request) = entry.request else { continue };
        let query = &request.command;
        if !query.is_read_only() {
            sort(&mut session, std::mem::take(&mut pending), sorted)?;
            session.execute(&request)?;
            continue;
        }
        let Some((part, start)) = first_guess(query) else { continue };
        if session.execute(&request).is_ok() {
            let object = match query {
                Command::QueryMove(query) => Some(&query.object),
                Command::QueryStep(query) => Some(&query.object),
                Command::QueryPlace(query) => Some(&query.object),
                _ => None,
            };
            let model = object
                .map(|one| universe.atlas().model(one.setup, one.motion_table))
                .transpose()?;
            let case = Case { query: query.clone(), model };
            pending.entry(start).or_default().push((part, case));
        }
    }
    sort(&mut session, pending, sorted)
}

/// The part of a query in which nothing happens, and the landblock that it starts in.
fn first_guess(query: &Command) -> Option<(Part, LandblockId)> {
    let (part, cell) = match query {
        Command::QueryMove(query) if query.from.position.cell.is_room() => {
            (Part::Room, query.from.position.cell)
        }
        Command::QueryMove(query) => (Part::Terrain, query.from.position.cell),
        Command::QueryStep(query) => (Part::Step, query.from.position.cell),
        Command::QueryPlace(query) => (Part::Placement, CellId::new(query.placement.cell)?),
        Command::QuerySweep(query) => (Part::Camera, query.from.cell),
        _ => return None,
    };
    Some((part, cell.landblock()))
}

/// Files some queries under their parts, with the world as it is now.
fn sort(
    session: &mut Session,
    pending: BTreeMap<LandblockId, Vec<(Part, Case)>>,
    sorted: &mut Sorted,
) -> Result<()> {
    let (rules, mut scratch) = (rules(), Scratch::default());
    for (start, cases) in pending {
        let mut landblocks = vec![start];
        let mut snapshot = session.snapshot(InstanceId::default(), &landblocks)?;
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for (mut part, case) in cases {
            while let Err(unresolved) =
                case.ask(&mut Pipeline::new(&snapshot, &rules, &mut scratch).observed_by(&mut part))
            {
                let Unresolved::Needs(id) = unresolved else { bail!(unresolved) };
                landblocks.push(id);
                snapshot = session.snapshot(InstanceId::default(), &landblocks)?;
            }
            parts.entry(part).or_default().push(case);
        }
        for (part, cases) in parts {
            let scene = Scene { landblocks: landblocks.clone(), snapshot: snapshot.clone(), cases };
            sorted.entry(part).or_default().push(scene);
        }
    }
    Ok(())
}
