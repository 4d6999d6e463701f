//! A player on whom the server has put a solid. The game's physics is not made for that, and can
//! throw the body far in one frame.

use footfall_physics::{CELL_SIDE, Kind, Position, Rotation, Unresolved};

use super::{Examination, Examined, Progress};
use crate::checks::solid;
use crate::checks::way::{Halt, Question};
use crate::findings::Finding;
use crate::geometry::cells;
use crate::geometry::probe::Probe;
use crate::geometry::shapes::Build;
use crate::geometry::support::Support;
use crate::player::anchor::{Anchor, Launch, Place};
use crate::stride::Stride;
use crate::verdict::Check;

/// Metres across: from one cell to the far side of the next.
const FURTHEST: f32 = 2.0 * CELL_SIDE;
/// Metres by which the way there may be longer than the throw, which passes through what is small.
const ROUND_A_TREE: f32 = 2.0;

impl Examination<'_> {
    /// Explains a claim by such a throw: to a free spot, past no wall, and no higher than a step.
    /// It counts as a doubt, so that nobody travels by it.
    pub(super) fn thrown_out(&self, probe: &mut Probe) -> Result<Option<Examined>, Halt> {
        let upright = |at: Position| Position { rotation: Rotation::IDENTITY, ..at };
        let (from, claim) = (upright(self.anchor.at), upright(self.report.at));
        let away = from.displacement_to(&claim);
        if self.anchor.unproven.is_some()
            || away.length() > FURTHEST
            || away.z > probe.shapes.step_up() + probe.shapes.rise
            || !is_in_a_new_solid(probe, &from)?
        {
            return Ok(None);
        }
        let Some(to) = cells::locate(probe, &claim)? else { return Ok(None) };
        let Ok(fit) = solid::check(probe, &to, self.tolerances)? else { return Ok(None) };
        let question = Question {
            stride: &Stride { to, ..self.stride(None) },
            from: &Place { start: from, footing: None, flight: None },
            is_buried: false,
            unproven: None,
            fit,
            support: Support::Air,
            is_on_creature: false,
            is_walked: false,
            is_flying_falsely: false,
            is_rejected: false,
            length: away.length() + ROUND_A_TREE,
            effort: self.effort,
        };
        if !question.has_way_below(probe, from.origin.z + probe.shapes.step_up())? {
            return Ok(None);
        }
        let reason = "left an object that had appeared around it as only a throw can";
        let given = Anchor::given(&to, Launch::Rest, probe.view.since);
        let anchor = Anchor { floor: self.anchor.floor, is_resting: self.report.contact, ..given };
        Ok(Some(Examined {
            findings: Finding::suspect(Check::Way, reason).counted_as_doubt().into(),
            progress: Progress::Proven {
                anchor,
                safe_spot: None,
                on_foot: None,
                is_strained: true,
            },
            time: self.player.time,
        }))
    }
}

/// No door shuts on a body.
fn is_in_a_new_solid(probe: &mut Probe, at: &Position) -> Result<bool, Unresolved> {
    for object in probe.uncertain_objects(at, probe.shapes.radius)? {
        if object.profile().kind != Kind::Door && probe.overlaps(Build::Own, at, object)? {
            return Ok(true);
        }
    }
    Ok(false)
}
