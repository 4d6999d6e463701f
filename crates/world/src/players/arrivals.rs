//! Teleports and limits, and keeping a player's object where the judge takes the player to be.

use std::ops::RangeInclusive;
use std::sync::Arc;

use footfall_judge::Context;
use footfall_physics::{Kind, ModelId, ObjectId, Obstacle, Profile, State};

use super::reports::Live;
use super::{Player, PlayerLimits, Teleport};
use crate::area::{Area, Stop};
use crate::commit::Shadow;
use crate::resident::{Cells, Resident};
use crate::{Object, Refusal, check};

/// The setup of a player whose own is not given.
const HUMAN: ModelId = ModelId(0x0200_0001);
/// The game's are 4 to 18 m/s and up to 9 m at scale 1. Forks and staff go far beyond.
const RUN_SPEEDS: RangeInclusive<f32> = 0.01..=1000.0;
const JUMP_HEIGHTS: RangeInclusive<f32> = 0.0..=1000.0;

impl Area<'_, '_> {
    pub(super) fn teleport(
        &mut self,
        id: ObjectId,
        teleport: &Teleport,
        object: Option<&Object>,
    ) -> Result<(), Stop> {
        let to = check::position(&teleport.to).map_err(|why| why.within("to"))?;
        let (teleport, time) = (Teleport { to, ..*teleport }, self.zones.now);
        let known = self.zones.find(id)?;
        let (is_new, player) = (known.is_none(), known.and_then(|known| known.player.clone()));
        let object = match (object, known) {
            (Some(object), _) => Object {
                profile: Profile { id, kind: Kind::Player, ..object.profile },
                ..object.clone()
            },
            (None, Some(known)) => known.object(None),
            (None, None) => Object::new(Profile::new(id, Kind::Player, State::WALKER), HUMAN),
        };
        let model = Arc::clone(self.tools.models.of(self.world.atlas(), &object)?);
        let mut obstacle = Obstacle::new(object.profile, model, to);
        let (court, terms) = (&self.world.court, self.world.court.terms());
        let context = Context {
            surroundings: &Live { zones: &self.zones, court },
            rules: &self.world.rules,
            tolerances: &terms.tolerances,
            actor: (&obstacle).into(),
            time,
        };
        let player =
            Box::new(context.teleport(player.as_deref(), &teleport, &mut self.tools.scratch)?);
        let body = player.body();
        obstacle.set(object.profile, body.position);
        let cells = self.shadow_of_player(&obstacle)?;

        self.world.count_objects(usize::from(is_new), 0)?;
        self.zones.evict(id, &self.world.rules);
        let (sliding_on, attention) = Default::default();
        let (motion_table, player) = (object.motion_table, Some(player));
        let resident =
            Resident { obstacle, motion_table, body, cells, sliding_on, attention, player };
        self.zones.admit(resident, None, &self.world.rules);
        Ok(())
    }

    pub(super) fn set_limits(&mut self, id: ObjectId, limits: PlayerLimits) -> Result<(), Stop> {
        check::within("run_speed", limits.run_speed, RUN_SPEEDS)?;
        check::within("jump_height", limits.jump_height, JUMP_HEIGHTS)?;
        self.zones.resident("id", id)?;
        let (time, stays) = (self.zones.now, Shadow::<std::iter::Empty<_>>::Stays);
        self.zones.change(id, stays, &self.world.rules, |resident| {
            let standing = || Box::new(Player::standing(&resident.body, time));
            resident.player.get_or_insert_with(standing).set_limits(limits, time);
        });
        Ok(())
    }

    /// Finds the cells that a registered player will be shadowed in, once it is as `player` says.
    pub(super) fn prepare_to_follow(
        &mut self,
        id: ObjectId,
        player: &Player,
    ) -> Result<Cells, Stop> {
        let mut moved = self.zones.resident("id", id)?.obstacle.clone();
        moved.set(*moved.profile(), player.body().position);
        self.shadow_of_player(&moved)
    }

    pub(super) fn follow(&mut self, id: ObjectId, player: Player, cells: Cells) {
        let shadow = Shadow::MovesTo(cells.into_iter());
        self.zones.change(id, shadow, &self.world.rules, |resident| {
            (resident.body, resident.sliding_on) = (player.body(), None);
            resident.obstacle.set(*resident.obstacle.profile(), resident.body.position);
            resident.player = Some(Box::new(player));
        });
    }

    /// A player can be where the data has a hole. It is shadowed nowhere while it is.
    fn shadow_of_player(&mut self, player: &Obstacle) -> Result<Cells, Stop> {
        let cell = player.position().cell;
        if !self.zones.layout(cell.landblock())?.has_cell(cell) {
            return Ok(Cells::new());
        }
        match self.shadow_of(player) {
            Err(Stop::Refused(refusal)) if matches!(*refusal, Refusal::Hole(_)) => Ok(Cells::new()),
            cells => cells,
        }
    }
}
