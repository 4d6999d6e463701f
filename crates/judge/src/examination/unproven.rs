//! Claims that can be neither proven nor refuted, and so leave the anchor where it is.

use super::{Examination, Examined, Progress};
use crate::checks::height;
use crate::checks::speed::{Allowance, Course};
use crate::findings::{Finding, UNMIRRORED};
use crate::geometry::probe::Probe;
use crate::player::anchor::Unproven;
use crate::report::{REPORT_INTERVAL, ReportKind};
use crate::stride::Stride;
use crate::verdict::Check;
use footfall_physics::{Position, Unresolved, Vec3};

impl Examination<'_> {
    /// A claim that can be judged only on its speed. No slope is taken to have helped it along.
    pub(super) fn unproven(
        &self,
        stride: &Stride,
        finding: Finding,
        note: impl FnOnce(&mut Unproven),
    ) -> Examined {
        let allowance =
            Allowance::of(stride, &Course { landing_tilt: Some(0.0), ..Course::default() });
        let (mut findings, time) = self.check_speed(stride, &allowance);
        let metres = match self.anchor.unproven {
            Some(since) if since.unreported == 0.0 => {
                let detour = self.ability.top_speed() * self.timing.gap.min(REPORT_INTERVAL);
                since.metres + stride.distance() + detour
            }
            _ => self.length(stride, &allowance),
        };
        let before = self.anchor.unproven.unwrap_or(Unproven::at(stride.to));
        let mut since_anchor = Unproven { at: stride.to, metres, unreported: 0.0, ..before };
        since_anchor.may_have_jumped |= self.report.kind == ReportKind::Jump;
        note(&mut since_anchor);
        let is_withheld = finding.is_doubt;
        findings.add(finding);
        Examined { findings, progress: Progress::Unproven { since_anchor, is_withheld }, time }
    }

    /// Deals with a claim in a cell that the data does not have. Unless the data shows that it lacks
    /// some there, or the server has put the player in one, the cell is made up.
    pub(super) fn in_missing_cell(
        &self,
        probe: &Probe,
        stride: &Stride,
    ) -> Result<Option<Examined>, Unresolved> {
        let (cell, anchored) = (stride.to.cell, self.anchor.at.cell);
        let layout = probe.layout(cell.landblock())?;
        if layout.has_cell(cell) {
            return Ok(None);
        }
        let is_plausible = cell.landblock() == anchored.landblock()
            && (!layout.has_cell(anchored) || cell.is_room() && layout.lacks_rooms());
        let finding = Finding::unknown(Check::Data, format!("the data has no cell {cell}"));
        if is_plausible {
            return Ok(Some(self.unproven(stride, finding, |since| since.is_beyond_data = true)));
        }
        // A fall to a made-up place, or from one, buys no distance.
        let level = stride.to.offset(Vec3::NEG_Z * stride.displacement().z);
        Ok(Some(self.unproven(
            &Stride { to: level, ..*stride },
            finding.counted_as_doubt(),
            |_| {},
        )))
    }

    /// A claim that needs something to stand on where the objects are not known.
    pub(super) fn among_unknown_objects(&self, probe: &Probe, stride: &Stride) -> Examined {
        let finding = Finding::unknown(Check::Data, UNMIRRORED);
        let finding =
            if is_mirrored(probe, &stride.to) { finding.counted_as_doubt() } else { finding };
        let mut examined = self.unproven(stride, finding, |since| since.may_have_climbed = true);
        if !stride.could_have_climbed() {
            examined.findings.add(height::out_of_reach(stride, false, probe.shapes.rise));
        }
        examined
    }
}

pub(super) fn is_mirrored(probe: &Probe, at: &Position) -> bool {
    // A claim may name a landblock that it is not in.
    let is_in_it = probe.layout(at.cell.landblock()).is_ok_and(|layout| layout.has_cell(at.cell));
    let cell = if is_in_it { at.cell } else { at.outdoors().map_or(at.cell, |at| at.cell) };
    probe.view.surroundings.is_mirrored(cell.landblock())
}
