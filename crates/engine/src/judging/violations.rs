//! Saving just enough of the world to judge a rejected report again.

use std::collections::BTreeSet;

use footfall_judge::{CREATURE_RANGE, Judgement, Verdict};
use footfall_physics::Obstacle;

use crate::command::{PlayerReport, Request, Restore};
use crate::recording::{save_history, save_part, save_some};
use crate::state::{Instance, LandblockState, LockedLandblocks};
use crate::world::World;

/// Whether an object can matter to the verdict on a report. A creature does only if it is near.
pub(super) fn bears_on_verdict(object: &Obstacle, asked: &PlayerReport) -> bool {
    /// Metres by which the judge may move a claim, to put it in its cell.
    const MARGIN: f32 = 1.0;
    let (profile, away) = (object.profile(), asked.report.at.displacement_to(object.position()));
    !profile.kind.is_creature()
        || profile.id != asked.id && away.with_z(0.0).length() <= CREATURE_RANGE + MARGIN
}

/// A landblock without what the verdict on a report does not depend on.
fn save_for_verdict(
    world: &World,
    instance: &Instance,
    state: &LandblockState,
    asked: &PlayerReport,
) -> Restore {
    let saved = save_some(state, &instance.directory, |object| bears_on_verdict(object, asked));
    Restore {
        judging: Some(world.judge.save(instance.id, state.id)),
        history: Some(save_history(state)).filter(|states| !states.is_empty()),
        ..saved
    }
}

/// Hands a reject to the world's sink, with the landblocks that it was judged in: the `copied` ones,
/// or else the locked ones. The player must still be as it was before.
pub(super) fn save_violation(
    world: &World,
    landblocks: &LockedLandblocks,
    (request, asked): (&Request, &PlayerReport),
    judgement: &Judgement,
    copied: Option<&dyn Fn() -> Vec<Restore>>,
) {
    let (id, instance) = (asked.id, landblocks.instance);
    let sink = (judgement.verdict == Verdict::Reject).then(|| world.violation_sink());
    let Some(sink) = sink.flatten().filter(|sink| sink.has_room(id)) else { return };
    let mut scene: Vec<_> = match copied {
        Some(copied) => copied(),
        None => {
            landblocks.iter().map(|state| save_for_verdict(world, instance, state, asked)).collect()
        }
    };
    for home in landblocks.iter().filter(|state| state.residents.contains_key(&id)) {
        let mut own = save_part(home, &instance.directory, &[id].into(), &BTreeSet::new());
        own.objects.iter_mut().for_each(|player| player.cells.clear());
        // A report that is rejected on its stamps looks at no landblock, and so brings no terms.
        own.judging = scene.is_empty().then(|| world.judge.save(instance.id, home.id));
        scene.push(own);
    }
    let restore = |saved: Restore| Request { command: saved.into(), ..*request };
    sink.take(world, scene.into_iter().map(restore).collect(), request, judgement);
}
