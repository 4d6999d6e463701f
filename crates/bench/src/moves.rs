//! Timing the `move` queries of a capture.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use footfall_capture::{Header, Line, Reader};
use footfall_engine::host::{Command, InstanceId, QueryMove, Request, Session, Universe};
use footfall_physics::{
    Actor, Body, LandblockId, Model, Pipeline, Position, Profile, RuleSet, Rules, Scene, Scratch,
    Unresolved,
};

/// A capture's moves, parsed and checked, with the changes to the world between them.
pub struct Moves {
    /// The capture's first header, or an empty one.
    pub header: Header,
    /// The rules that they are timed under.
    pub rules: RuleSet,
    /// Queries that are left out because they are malformed, or moves that the world refuses.
    pub refused: usize,
    segments: Vec<Segment>,
    scratch: Scratch,
}

enum Segment {
    /// The world starts afresh.
    Restart,
    Change(Request),
    /// Consecutive moves that start in one landblock, and the landblocks that they reach.
    Run {
        instance: InstanceId,
        landblocks: Vec<LandblockId>,
        moves: Vec<Timed>,
    },
}

/// One move query.
pub struct Timed {
    /// The mover.
    pub profile: Profile,
    /// Its model.
    pub model: Arc<Model>,
    /// Its state before the move.
    pub from: Body,
    /// Its destination.
    pub to: Position,
}

/// What one pass over a capture took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pass {
    /// The moves timed.
    pub moves: usize,
    /// The time in them.
    pub time: Duration,
}

impl Pass {
    /// The mean time of a move.
    pub fn ns_per_move(&self) -> f64 {
        self.time.as_secs_f64() * 1e9 / self.moves as f64
    }
}

impl std::iter::Sum for Pass {
    fn sum<I: Iterator<Item = Self>>(passes: I) -> Self {
        passes
            .fold(Self::default(), |a, b| Self { moves: a.moves + b.moves, time: a.time + b.time })
    }
}

const WORLD: &str = "bench";

fn fresh_session(universe: &Universe, rules: RuleSet) -> Result<Session> {
    if universe.world(WORLD).is_ok() {
        universe.drop_world(WORLD)?;
    }
    Ok(Session::new(universe.create_world(WORLD, rules)?))
}

impl Moves {
    /// Reads a capture and replays it once, which also loads its geometry. Without `rules`, it takes
    /// those of the capture's header, or else the default.
    pub fn read(path: &Path, universe: &Universe, rules: Option<RuleSet>) -> Result<Self> {
        let lines = Reader::open(path)?.collect::<Result<Vec<_>, _>>()?;
        let header = match lines.first() {
            Some(Line::Header(header)) => header.clone(),
            _ => Header::default(),
        };
        let rules = rules.or(header.rules).unwrap_or_default();
        let mut all =
            Self { header, rules, refused: 0, segments: Vec::new(), scratch: Scratch::default() };
        let mut session = fresh_session(universe, rules)?;
        for line in lines {
            match line {
                Line::Header(_) => {
                    session = fresh_session(universe, rules)?;
                    all.segments.push(Segment::Restart);
                }
                Line::Entry(entry) => match entry.request {
                    Ok(request) => all.add(&mut session, request)?,
                    Err(_) => all.refused += 1,
                },
                Line::Gap { .. } => {}
            }
        }
        let (file, refused) = (path.display(), all.refused);
        match all.iter().next() {
            None if refused > 0 => {
                bail!("{file}: all {refused} queries were refused; `footfall replay` says why")
            }
            None => bail!("{file} has no `move` queries to time"),
            Some(_) => {}
        }
        Ok(all)
    }

    fn add(&mut self, session: &mut Session, request: Request) -> Result<()> {
        let Command::QueryMove(query) = &request.command else {
            if !request.command.is_read_only() && session.execute(&request).is_ok() {
                self.segments.push(Segment::Change(request));
            }
            return Ok(());
        };
        let QueryMove { object, from, to } = &**query;
        if session.execute(&request).is_err() {
            self.refused += 1;
            return Ok(());
        }
        let model = session.world().atlas().model(object.setup, object.motion_table)?;
        let timed = Timed { profile: object.profile, model, from: *from, to: *to };
        let start = from.position.cell.landblock();
        match self.segments.last_mut() {
            Some(Segment::Run { instance, landblocks, moves })
                if *instance == request.instance && landblocks[0] == start =>
            {
                moves.push(timed)
            }
            _ => self.segments.push(Segment::Run {
                instance: request.instance,
                landblocks: vec![start],
                moves: vec![timed],
            }),
        }
        Ok(())
    }

    /// Every move, in file order.
    pub fn iter(&self) -> impl Iterator<Item = &Timed> {
        self.segments.iter().flat_map(|segment| match segment {
            Segment::Run { moves, .. } => moves.as_slice(),
            Segment::Restart | Segment::Change(_) => &[],
        })
    }

    /// Leaves out the moves that `keep` does not want.
    pub fn retain(&mut self, keep: impl Fn(&Timed) -> bool) {
        for segment in &mut self.segments {
            if let Segment::Run { moves, .. } = segment {
                moves.retain(&keep);
            }
        }
    }

    /// The fastest of `passes` passes, after one that is not counted.
    pub fn fastest(&mut self, universe: &Universe, passes: usize) -> Result<Pass> {
        let passes = (0..=passes).map(|_| self.pass(universe)).collect::<Result<Vec<_>>>()?;
        Ok(passes.into_iter().skip(1).min_by_key(|pass| pass.time).unwrap_or_default())
    }

    /// Times the whole transition of every move, in file order, in a fresh world.
    pub fn pass(&mut self, universe: &Universe) -> Result<Pass> {
        self.pass_with(universe, &mut |run| run())
    }

    /// As [`Self::pass`], with each run of consecutive moves made through `around`.
    pub fn pass_with(
        &mut self,
        universe: &Universe,
        around: &mut dyn FnMut(&mut dyn FnMut()),
    ) -> Result<Pass> {
        let (mut session, rules) = (fresh_session(universe, self.rules)?, Rules::from(self.rules));
        let mut pass = Pass::default();
        for segment in &mut self.segments {
            match segment {
                Segment::Restart => session = fresh_session(universe, self.rules)?,
                Segment::Change(request) => drop(session.execute(request)?),
                Segment::Run { instance, landblocks, moves } => {
                    pass.moves += moves.len();
                    // The first pass learns which landblocks to copy, so later ones never start over.
                    pass.time += loop {
                        let scene = session.snapshot(*instance, landblocks)?;
                        landblocks.iter().for_each(|&id| _ = scene.block(id));
                        let mut timed = Ok(Duration::ZERO);
                        around(&mut || timed = time(&scene, &rules, &mut self.scratch, moves));
                        match timed {
                            Err(Unresolved::Needs(id)) => landblocks.push(id),
                            timed => break timed?,
                        }
                    };
                }
            }
        }
        Ok(pass)
    }
}

fn time(
    scene: &dyn Scene,
    rules: &Rules,
    scratch: &mut Scratch,
    moves: &[Timed],
) -> Result<Duration, Unresolved> {
    let mut pipeline = Pipeline::new(scene, rules, scratch);
    let began = Instant::now();
    for Timed { profile, model, from, to } in moves {
        let answer = pipeline.move_to(Actor { profile, model }, from, to);
        if let Err(unresolved) = black_box(&answer) {
            return Err(unresolved.clone());
        }
    }
    Ok(began.elapsed())
}
