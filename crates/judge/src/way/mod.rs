//! Looking for a way between two positions, with the real pipeline.

mod explored;
mod lattice;
mod problem;

use footfall_physics::{Position, Surface, Unresolved, Vec3};
use footfall_route::{RoomQuestion, Sealed, Search, SearchStatus};

use self::explored::Explored;
use self::lattice::{Lattice, Node};
pub(crate) use self::problem::{ArcCause, Found, Problem};
use crate::geometry::cells;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;

/// Moves that each end's search makes in its turn. The first turns are short, as most ways are.
const FIRST_TURN: u32 = 600;
const LONGEST_TURN: u32 = 10_000;
/// The most rooms that are asked about from each end.
const MOST_ROOMS: usize = 64;

/// What came of looking for a way.
#[expect(clippy::large_enum_variant, reason = "most ways are found")]
pub(crate) enum Way {
    Found(Found),
    /// There is none, because of these: the likeliest first.
    Barred {
        obstacles: Vec<Surface>,
        /// Whether there would be none for a body that could fly as it pleased.
        is_sealed: bool,
    },
    /// There may be one through a hole in the data.
    BeyondData,
    /// The budget ran out.
    Undecided,
}

/// Where a search went, for those who ask.
#[derive(Default)]
pub(crate) struct Coverage {
    pub(crate) covered: Vec<Position>,
    pub(crate) route: Vec<Position>,
}

/// Whether a tall ghost can fly straight to `to`, or else what is in the way.
pub(crate) fn straight(
    probe: &mut Probe,
    from: &Position,
    to: &Position,
) -> Result<Result<(), Option<Surface>>, Unresolved> {
    Ok(match probe.fly(Build::Tall, from, from.displacement_to(to))? {
        Ok(end) => cells::meet(probe, end.cell, to.cell)?.then_some(()).ok_or(None),
        Err(stopped) => Err(stopped.hit),
    })
}

/// Whether a tall ghost can go up, across and down, as over a fence or off a ledge.
pub(crate) fn leaps(
    probe: &mut Probe,
    from: &Position,
    to: &Position,
    ceiling: f32,
) -> Result<bool, Unresolved> {
    let lowest = (from.origin.z.max(to.origin.z) + probe.shapes.spacing()).min(ceiling);
    let whole = from.displacement_to(to);
    'heights: for height in [lowest, ceiling] {
        let up = Vec3::Z * (height - from.origin.z).max(0.0);
        let mut at = *from;
        for leg in [up, whole.with_z(0.0), Vec3::Z * whole.z - up] {
            let Ok(end) = probe.fly(Build::Tall, &at, leg)? else { continue 'heights };
            at = end;
        }
        return cells::meet(probe, at.cell, to.cell);
    }
    Ok(false)
}

/// Asks the rooms, and then searches a lattice until `probe.work` is `budget`.
pub(crate) fn search(
    probe: &mut Probe,
    mut problem: Problem,
    budget: u32,
    mut coverage: Option<&mut Coverage>,
) -> Result<Way, Unresolved> {
    if let Some(Sealed { obstacles, stopped_at, .. }) = ask_the_rooms(probe, &problem)? {
        coverage.into_iter().for_each(|coverage| coverage.covered.clone_from(&stopped_at));
        return Ok(Way::Barred { obstacles, is_sealed: true });
    }
    loop {
        match search_from_both_ends(probe, &problem, budget, coverage.as_deref_mut())? {
            Some(way) => return Ok(way),
            None => problem.shortest = true,
        }
    }
}

fn ask_the_rooms(probe: &mut Probe, problem: &Problem) -> Result<Option<Sealed>, Unresolved> {
    if problem.is_buried {
        return Ok(None);
    }
    let question = RoomQuestion {
        actor: probe.shapes.actor(Build::Own),
        ends: [&problem.to, &problem.from.at],
        longest: problem.longest_chain(probe.shapes.spacing()) + problem.near,
        most_rooms: MOST_ROOMS,
    };
    let answer = question.answer(&mut probe.pipeline())?;
    probe.work += answer.moves;
    Ok(answer.sealed)
}

/// Whether a ghost can rise far from a place, so that one which flies freely never runs out of room.
fn is_under_the_sky(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    /// Metres: higher than a building.
    const FAR: f32 = 30.0;
    match at.cell.is_room() {
        true => Ok(false),
        false => match probe.fly(Build::Ghost, at, Vec3::Z * FAR) {
            Err(Unresolved::Hole(_)) => Ok(false),
            flown => Ok(flown?.is_ok()),
        },
    }
}

/// One end's search.
struct End {
    problem: Problem,
    explored: Explored,
    search: Search<Node, u32>,
    /// Whether it has said all that it can, which was not enough.
    is_spent: bool,
}

impl End {
    fn new(probe: &mut Probe, problem: Problem) -> Self {
        let mut explored = Explored::new(problem.from.at.cell.landblock());
        let search =
            Search::new(&Lattice::new(probe, &problem, &mut explored), Node::root(&problem));
        Self { problem, explored, search, is_spent: false }
    }
}

/// Searches from both ends in turn. A blink has a small closed space at one end, more often than
/// not, and that end's search is soon exhausted. `None` if the way that it found is too long, though
/// a shorter one might do.
fn search_from_both_ends(
    probe: &mut Probe,
    problem: &Problem,
    budget: u32,
    coverage: Option<&mut Coverage>,
) -> Result<Option<Way>, Unresolved> {
    let mut ends = [problem.clone(), problem.reversed()].map(|problem| End::new(probe, problem));
    (ends[0].is_spent, ends[0].explored.met_hole) = (problem.is_buried, problem.is_buried);
    ends[1].is_spent = is_under_the_sky(probe, &problem.to)?;
    let mut turn = FIRST_TURN;
    let outcome = 'search: loop {
        for (index, end) in ends.iter_mut().enumerate().filter(|(_, end)| !end.is_spent) {
            if probe.work >= budget {
                break 'search Some(Way::Undecided);
            }
            let moves = turn.min(budget - probe.work);
            let mut lattice = Lattice::new(probe, &end.problem, &mut end.explored);
            match end.search.advance(&mut lattice, moves)? {
                SearchStatus::Searching => {}
                SearchStatus::Exhausted if !lattice.has_met_hole() => {
                    let obstacles = end.search.obstacles();
                    break 'search Some(Way::Barred { obstacles, is_sealed: index == 1 });
                }
                SearchStatus::Found if index == 0 => {
                    let route = end.search.route();
                    let length = route.last().map_or(0.0, |goal| goal.length);
                    let will_do =
                        problem.shortest || length <= problem.longest_chain(lattice.spacing());
                    break 'search lattice.found(&route).filter(|_| will_do).map(Way::Found);
                }
                SearchStatus::Exhausted | SearchStatus::Found => end.is_spent = true,
            }
        }
        if ends.iter().all(|end| end.is_spent) {
            break Some(Way::BeyondData);
        }
        turn = (2 * turn).min(LONGEST_TURN);
    };
    if let Some(coverage) = coverage {
        let nodes = ends.iter().flat_map(|end| end.search.covered());
        coverage.covered = nodes.map(|node| node.at).collect();
        coverage.route = ends[0].search.route().iter().map(|node| node.at).collect();
    }
    // Nothing will ever be known of a way that has run into a hole.
    let is_beyond_data = ends[0].is_spent && matches!(outcome, Some(Way::Undecided));
    Ok(if is_beyond_data { Some(Way::BeyondData) } else { outcome })
}
