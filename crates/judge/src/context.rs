//! The world and the moment in which a player is judged.

use footfall_physics::{Actor, Body, Rules, Scratch, Unresolved};

use crate::geometry::placement::{self, Landing};
use crate::geometry::probe::Probe;
use crate::geometry::shapes::{Physique, Shapes};
use crate::geometry::view::{Surroundings, View};
use crate::player::Player;
use crate::report::Teleport;
use crate::tolerances::Tolerances;

/// All that the judge is lent, apart from what it is asked.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The world.
    pub surroundings: &'a dyn Surroundings,
    /// Its rules.
    pub rules: &'a Rules,
    /// What is forgiven.
    pub tolerances: &'a Tolerances,
    /// The player's body.
    pub actor: Actor<'a>,
    /// When the report or the teleport came.
    pub time: f64,
}

impl<'a> Context<'a> {
    /// The player after the server has put it somewhere. `before` is `None` at a login.
    pub fn teleport(
        &self,
        before: Option<&Player>,
        teleport: &Teleport,
        scratch: &mut Scratch,
    ) -> Result<Player, Unresolved> {
        let standing = || Player::standing(&Body::at(teleport.to), self.time);
        let mut player = before.cloned().unwrap_or_else(standing);
        let physique = Physique::of(self.actor);
        player.physiques.note(physique, || self.time);
        let since = self.time - f64::from(self.tolerances.lag + self.tolerances.door_delay);
        let nowhere = || Landing { placed: None, is_crowded: false, may_fail: true };
        let landing = match self.shapes(&physique) {
            _ if teleport.resume => None,
            Some(shapes) => {
                match placement::land(&mut self.probe(&shapes, since, scratch), &teleport.to) {
                    Err(Unresolved::Hole(_)) => Some(nowhere()),
                    landing => Some(landing?),
                }
            }
            None => Some(nowhere()),
        };
        player.teleport(teleport, landing, before.is_none(), (self.time, self.tolerances));
        Ok(player)
    }

    /// Notes in `player` the body that it has now.
    pub(crate) fn note_body(&self, player: &mut Player) {
        let changed = || self.surroundings.changed_at(self.actor.profile.id).min(self.time);
        player.physiques.note(Physique::of(self.actor), changed);
    }

    pub(crate) fn shapes(&self, physique: &Physique) -> Option<Shapes> {
        Shapes::of(self.actor, physique, self.tolerances)
    }

    /// A probe of the world as a client may see it that knows of no change after `since`.
    pub(crate) fn probe<'p>(
        &self,
        shapes: &'p Shapes,
        since: f64,
        scratch: &'p mut Scratch,
    ) -> Probe<'p>
    where
        'a: 'p,
    {
        let view = View::new(self.surroundings, self.time, since);
        Probe { view, shapes, rules: self.rules, scratch, work: 0 }
    }
}
