//! Way: a route leads from the last position to the claimed one, in the distance that the time allows.

mod lattice;

use footfall_physics::{Position, Surface, Unresolved, Vec3};
use footfall_route::{Progress, Search};

use self::lattice::{Key, Lattice, Node, Quest};
use crate::checks::speed::Allowance;
use crate::probe::{Build, Probe};
use crate::stride::Stride;

/// Moves that each end's search makes in its turn. The first turns are short, as most ways are.
const FIRST_TURN: u32 = 600;
const LONGEST_TURN: u32 = 10_000;

/// What came of looking for a way.
pub(crate) enum Way {
    Found,
    /// There is none, because of these: the likeliest first.
    Barred(Vec<Surface>),
    /// The budget ran out.
    Undecided,
}

/// Where a search went, for those who ask.
#[derive(Default)]
pub(crate) struct Ground {
    pub(crate) covered: Vec<Position>,
    pub(crate) route: Vec<Position>,
}

/// The longest way that a stride may have taken. Whether it is too fast is another check's business.
pub(crate) fn longest(stride: &Stride, allowance: &Allowance) -> f32 {
    let direct = stride.distance() + stride.speed;
    allowance.metres().max(direct).min(allowance.longest_stride())
}

/// Looks for a way no longer than `length`, the cheap ones first, until `probe.work` is `budget`.
pub(crate) fn seek(
    stride: &Stride,
    length: f32,
    probe: &mut Probe,
    budget: u32,
    mut ground: Option<&mut Ground>,
) -> Result<Way, Unresolved> {
    let (from, to, rise) = (*stride.from(), stride.to, stride.tolerances.rise);
    if stride.distance() > length {
        return Ok(Way::Barred(Vec::new()));
    }
    let reach = stride.jump_height.max(probe.shapes.step_up()) + rise;
    let ceiling = stride.flight.apex.max(from.origin.z) + rise;
    let straight = probe.fly(Build::Ghost, &from, stride.displacement())?;
    if straight.is_ok() && to.origin.z <= ceiling || leaps(probe, &from, &to, ceiling)? {
        return Ok(Way::Found);
    }
    let ceiling = ceiling.max(stride.flight.apex_off(&stride.slopes(probe)?) + rise);
    let mut quest = Quest { from, to, length, ceiling, reach, shortest: false };
    loop {
        match race(probe, quest, budget, ground.as_deref_mut())? {
            Race::TooLong => quest.shortest = true,
            Race::Ended(Way::Barred(mut obstacles)) => {
                obstacles.splice(0..0, straight.err().flatten());
                return Ok(Way::Barred(obstacles));
            }
            Race::Ended(way) => return Ok(way),
        }
    }
}

/// Whether the ghost can go up, across and down, as over a fence or off a ledge.
fn leaps(
    probe: &mut Probe,
    from: &Position,
    to: &Position,
    ceiling: f32,
) -> Result<bool, Unresolved> {
    let lowest = from.origin.z.max(to.origin.z) + probe.shapes.spacing();
    if lowest > ceiling {
        return Ok(false);
    }
    let whole = from.displacement_to(to);
    'heights: for height in [lowest, ceiling] {
        let up = Vec3::Z * (height - from.origin.z);
        let mut at = *from;
        for leg in [up, whole.with_z(0.0), Vec3::Z * whole.z - up] {
            let Ok(end) = probe.fly(Build::Ghost, &at, leg)? else { continue 'heights };
            at = end;
        }
        return Ok(true);
    }
    Ok(false)
}

enum Race {
    Ended(Way),
    /// A way was found that will not do, though a shorter one might.
    TooLong,
}

/// Searches from both ends in turn. A blink has a small closed space at one end, more often than
/// not, and that end's search is soon exhausted.
fn race(
    probe: &mut Probe,
    quest: Quest,
    budget: u32,
    ground: Option<&mut Ground>,
) -> Result<Race, Unresolved> {
    let quests = [quest, quest.reversed()];
    let mut searches: [Search<Node, Key>; 2] =
        quests.map(|quest| Search::new(&Lattice::new(probe, quest), quest.start()));
    let longest = quest.longest_chain(probe.shapes.spacing());
    let (mut turn, mut ends) = (FIRST_TURN, 0..2);
    let outcome = 'race: loop {
        for end in ends.clone() {
            if probe.work >= budget {
                break 'race Race::Ended(Way::Undecided);
            }
            let (search, moves) = (&mut searches[end], turn.min(budget - probe.work));
            match search.advance(&mut Lattice::new(probe, quests[end]), moves)? {
                Progress::Searching => {}
                Progress::Exhausted => break 'race Race::Ended(Way::Barred(search.obstacles())),
                Progress::Found if end == 1 => ends = 0..1,
                Progress::Found => {
                    let length = search.route().last().map_or(0.0, |goal| goal.length);
                    let will_do = quest.shortest || length <= longest;
                    break 'race if will_do { Race::Ended(Way::Found) } else { Race::TooLong };
                }
            }
        }
        turn = (2 * turn).min(LONGEST_TURN);
    };
    if let Some(ground) = ground {
        ground.covered = searches.iter().flat_map(Search::covered).map(|node| node.at).collect();
        ground.route = searches[0].route().iter().map(|node| node.at).collect();
    }
    Ok(outcome)
}
