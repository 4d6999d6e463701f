//! An explanation as plain text.

use std::fmt::{self, Display, Formatter};

use crate::Explanation;
use crate::events::NestedEvent;
use crate::steps::{SubStep, SubStepEnd, SubStepKind};
use crate::words::{list, printable, vector};

/// Of the objects that one cell skips for one reason, this many are named. JSON has them all.
const SKIPS_NAMED: usize = 3;

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.details.summary))?;
        for warning in &self.warnings {
            writeln!(f, "Warning: {}.", printable(warning))?;
        }
        writeln!(f, "\n{:<12}{}", "Query", printable(&self.name))?;
        for (label, fact) in &self.details.facts {
            writeln!(
                f,
                "{label:<12}{}",
                fact.lines().map(printable).collect::<Vec<_>>().join("\n            ")
            )?;
        }
        for (index, step) in self.details.sub_steps.iter().enumerate() {
            write!(f, "\n{}. {step}", index + 1)?;
        }
        Ok(())
    }
}

impl Display for SubStep {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.aim {
            SubStepKind::Travel { wanted, offset } => {
                let (wanted, offset) = (vector(wanted), vector(offset));
                let bent =
                    if offset == wanted { String::new() } else { format!(", bent to {offset}") };
                writeln!(f, "Sub-step {wanted}{bent}")?;
            }
            SubStepKind::LeaveWalls => writeln!(f, "Let walls and terrain push it out")?,
            SubStepKind::TrySpot => writeln!(f, "Try a spot")?,
            SubStepKind::Settle => writeln!(f, "Settle onto the ground")?,
        }
        write_events(f, &self.events, 1)?;
        let ending = match self.ending {
            SubStepEnd::Accepted => "accepted",
            SubStepEnd::Undone => "refused",
            SubStepEnd::Stalled => "nothing is left of it, so the move ends",
            SubStepEnd::CutShort => "not recorded to its end",
        };
        writeln!(f, "   {ending}, at {:#.3}", self.at)
    }
}

fn write_events(f: &mut Formatter<'_>, events: &[NestedEvent], depth: usize) -> fmt::Result {
    let mut in_cell = false;
    for run in events.chunk_by(are_skipped_alike) {
        let event = &run[0];
        // A probe that follows a hit is that surface's doing; any other comes after all the cells.
        in_cell &= !matches!(
            event,
            NestedEvent::Cell { .. }
                | NestedEvent::StepDown(_)
                | NestedEvent::CheckFooting(_)
                | NestedEvent::Edge { .. }
        );
        let depth = depth + usize::from(in_cell);
        in_cell |= matches!(event, NestedEvent::Cell { .. });
        write!(f, "{:1$}", "", 3 * depth)?;
        match event {
            NestedEvent::Skipped { reason, .. } => {
                writeln!(f, "skipped {}: {reason}", skipped(run))?
            }
            _ => writeln!(f, "{event}")?,
        }
        if let Some(probe) = event.probe() {
            write_events(f, &probe.events, depth + 1)?;
        }
    }
    Ok(())
}

fn are_skipped_alike(a: &NestedEvent, b: &NestedEvent) -> bool {
    matches!((a, b), (NestedEvent::Skipped { reason: a, .. }, NestedEvent::Skipped { reason: b, .. }) if a == b)
}

fn skipped(run: &[NestedEvent]) -> String {
    let names = run.iter().take(SKIPS_NAMED).filter_map(|event| match event {
        NestedEvent::Skipped { surface, .. } => Some(&surface.name),
        _ => None,
    });
    match run.len().saturating_sub(SKIPS_NAMED) {
        0 => list(names),
        more => format!("{} and {more} more", list(names)),
    }
}
