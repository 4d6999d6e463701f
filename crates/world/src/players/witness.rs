//! Saving just enough of the world to judge a rejected report again.

use std::collections::BTreeSet;

use footfall_physics::{Kind, ObjectId, Obstacle, Shape};

use super::{Judgement, Search, Verdict};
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

/// A creature matters only if it can be stood on, and a player never does.
pub(super) fn bears_on_verdicts(object: &Obstacle) -> bool {
    match object.profile().kind {
        Kind::Player => false,
        Kind::Creature => object.shape() == Shape::Cylinders,
        _ => true,
    }
}

impl Area<'_, '_> {
    /// A zone without the objects that no verdict depends on.
    pub(super) fn save_setting(&self, zone: &Zone) -> Restore {
        let residents = zone.residents.values().map(|resident| &resident.obstacle);
        let all = residents.chain(zone.registry.obstacles());
        let kept = all.filter(|object| bears_on_verdicts(object)).map(|one| one.profile().id);
        let (kept, instance): (BTreeSet<_>, _) = (kept.collect(), self.zones.instance);
        let mut saved =
            zone.save_part(instance, &kept, &zone.registry.cells().into_iter().collect());
        saved.cells.iter_mut().for_each(|shadows| shadows.ids.retain(|id| kept.contains(id)));
        saved.cells.retain(|shadows| !shadows.ids.is_empty());
        Restore { judging: Some(self.world.court.save(instance.id, zone.id)), ..saved }
    }

    /// Tells the witness of a reject. The player must still be as it was before.
    pub(super) fn testify(
        &self,
        request: &Request,
        id: ObjectId,
        judgement: &Judgement,
        search: Option<&Search>,
    ) {
        let witness = (judgement.verdict == Verdict::Reject).then(|| self.world.court.witness());
        let Some(witness) = witness.flatten().filter(|witness| witness.has_room(id)) else {
            return;
        };
        let locked = || self.zones.locked.iter().map(|zone| &**zone);
        let mut scene = match search {
            Some(search) => search.setting(),
            None => locked().map(|zone| self.save_setting(zone)).collect(),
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
