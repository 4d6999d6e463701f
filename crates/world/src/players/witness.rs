//! Saving just enough of the world to judge a rejected report again.

use std::collections::BTreeSet;

use footfall_judge::CREATURE_RANGE;
use footfall_physics::{ObjectId, Obstacle};

use super::{Claim, Judgement, Search, Verdict};
use crate::area::Area;
use crate::recording::Restore;
use crate::zone::Zone;
use crate::{Command, Request, World};

/// Takes a world's rejects. It is called with locks held, so it must not wait for anything.
pub trait Witness: Send + Sync {
    /// Whether it will take one more of this player's. Saving the scene costs something, so it is
    /// asked first.
    fn has_room(&self, player: ObjectId) -> bool;

    /// Takes a report, its judgement, and the commands after which it is judged so again.
    fn take(&self, world: &World, scene: Vec<Request>, report: &Request, judgement: &Judgement);
}

/// Whether an object can matter to the verdict on a claim. A creature does only if it is near.
pub(super) fn bears_on_verdict(object: &Obstacle, claim: &Claim) -> bool {
    /// Metres by which the judge may move a claim, to put it in its cell.
    const MARGIN: f32 = 1.0;
    let (profile, away) = (object.profile(), claim.report.at.displacement_to(object.position()));
    !profile.kind.is_creature()
        || profile.id != claim.id && away.with_z(0.0).length() <= CREATURE_RANGE + MARGIN
}

impl Area<'_, '_> {
    /// A zone without what the verdict on a claim does not depend on.
    pub(super) fn save_setting(&self, zone: &Zone, claim: &Claim) -> Restore {
        let residents = zone.residents.values().map(|resident| &resident.obstacle);
        let all = residents
            .filter(|one| !one.profile().kind.is_creature())
            .chain(zone.registry.obstacles());
        let kept = all.filter(|object| bears_on_verdict(object, claim)).map(|one| one.profile().id);
        let (kept, instance): (BTreeSet<_>, _) = (kept.collect(), self.zones.instance);
        let mut saved =
            zone.save_part(instance, &kept, &zone.registry.cells().into_iter().collect());
        saved.objects.iter_mut().for_each(|other| other.player = None);
        saved.cells.iter_mut().for_each(|shadows| shadows.ids.retain(|id| kept.contains(id)));
        saved.cells.retain(|shadows| !shadows.ids.is_empty());
        let judging = Some(self.world.court.save(instance.id, zone.id));
        Restore {
            judging,
            history: Some(zone.save_history()).filter(|states| !states.is_empty()),
            ..saved
        }
    }

    /// Tells the witness of a reject. The player must still be as it was before.
    pub(super) fn testify(
        &self,
        request: &Request,
        claim: &Claim,
        judgement: &Judgement,
        search: Option<&Search>,
    ) {
        let id = claim.id;
        let witness = (judgement.verdict == Verdict::Reject).then(|| self.world.court.witness());
        let Some(witness) = witness.flatten().filter(|witness| witness.has_room(id)) else {
            return;
        };
        let locked = || self.zones.locked.iter().map(|zone| &**zone);
        let mut scene = match search {
            Some(search) => search.setting(),
            None => locked().map(|zone| self.save_setting(zone, claim)).collect(),
        };
        for home in locked().filter(|zone| zone.residents.contains_key(&id)) {
            let mut own = home.save_part(self.zones.instance, &[id].into(), &BTreeSet::new());
            own.objects.iter_mut().for_each(|player| player.cells.clear());
            // A report that is rejected on its stamps looks at no landblock, and so brings no terms.
            own.judging =
                scene.is_empty().then(|| self.world.court.save(request.instance, home.id));
            scene.push(own);
        }
        let restore = |saved| Request { command: Command::Restore(Box::new(saved)), ..*request };
        witness.take(self.world, scene.into_iter().map(restore).collect(), request, judgement);
    }
}
