//! An explanation as plain text.

use std::fmt::{self, Display, Formatter};

use crate::Explanation;
use crate::events::Happening;
use crate::steps::{Aim, Ending, SubStep};
use crate::words::{list, printable, vector};

/// Of the objects that one cell skips for one reason, this many are named. JSON has them all.
const SKIPS_NAMED: usize = 3;

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.account.summary))?;
        for warning in &self.warnings {
            writeln!(f, "Warning: {}.", printable(warning))?;
        }
        writeln!(f, "\n{:<12}{}", "Query", printable(&self.name))?;
        for (label, fact) in &self.account.facts {
            writeln!(
                f,
                "{label:<12}{}",
                fact.lines().map(printable).collect::<Vec<_>>().join("\n            ")
            )?;
        }
        for (index, step) in self.account.sub_steps.iter().enumerate() {
            write!(f, "\n{}. {step}", index + 1)?;
        }
        Ok(())
    }
}

impl Display for SubStep {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.aim {
            Aim::Travel { wanted, offset } => {
                let (wanted, offset) = (vector(wanted), vector(offset));
                let bent =
                    if offset == wanted { String::new() } else { format!(", bent to {offset}") };
                writeln!(f, "Sub-step {wanted}{bent}")?;
            }
            Aim::LeaveWalls => writeln!(f, "Let walls and terrain push it out")?,
            Aim::TrySpot => writeln!(f, "Try a spot")?,
            Aim::Settle => writeln!(f, "Settle onto the ground")?,
        }
        write_events(f, &self.events, 1)?;
        let ending = match self.ending {
            Ending::Accepted => "accepted",
            Ending::Undone => "refused",
            Ending::Stalled => "nothing is left of it, so the move ends",
            Ending::CutShort => "not recorded to its end",
        };
        writeln!(f, "   {ending}, at {:#.3}", self.at)
    }
}

fn write_events(f: &mut Formatter<'_>, events: &[Happening], depth: usize) -> fmt::Result {
    let mut in_cell = false;
    for run in events.chunk_by(are_skipped_alike) {
        let event = &run[0];
        // A probe that follows a hit is that surface's doing; any other comes after all the cells.
        in_cell &= !matches!(
            event,
            Happening::Cell { .. }
                | Happening::StepDown(_)
                | Happening::CheckFooting(_)
                | Happening::Edge { .. }
        );
        let depth = depth + usize::from(in_cell);
        in_cell |= matches!(event, Happening::Cell { .. });
        write!(f, "{:1$}", "", 3 * depth)?;
        match event {
            Happening::Skipped { reason, .. } => writeln!(f, "skipped {}: {reason}", skipped(run))?,
            _ => writeln!(f, "{event}")?,
        }
        if let Some(probe) = event.probe() {
            write_events(f, &probe.events, depth + 1)?;
        }
    }
    Ok(())
}

fn are_skipped_alike(a: &Happening, b: &Happening) -> bool {
    matches!((a, b), (Happening::Skipped { reason: a, .. }, Happening::Skipped { reason: b, .. }) if a == b)
}

fn skipped(run: &[Happening]) -> String {
    let names = run.iter().take(SKIPS_NAMED).filter_map(|event| match event {
        Happening::Skipped { surface, .. } => Some(&surface.name),
        _ => None,
    });
    match run.len().saturating_sub(SKIPS_NAMED) {
        0 => list(names),
        more => format!("{} and {more} more", list(names)),
    }
}
