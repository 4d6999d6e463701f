//! The objects shadowed in a cell: their order, who is exempt from whom, and what is recorded.

use super::{Insert, Transition};
use crate::footprint::MoverFootprint;
use crate::ids::{CellId, ObjectId};
use crate::obstacle::{Obstacle, Shape};
use crate::profile::{Kind, Pk, Profile, State};
use crate::shadow::ShadowList;
use crate::trace::{Answer, Event, Skip};

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    /// In most cells nothing is near, which is settled without leaving the caller.
    #[inline(always)]
    pub(super) fn test_objects(&mut self, cell: CellId) -> Answer {
        let block = match self.scene.block(cell.landblock()) {
            Ok(block) => block,
            Err(fault) => return self.fail(fault),
        };
        let (fixed, spawned) = (block.landblock.list(cell), block.registry.list(cell));
        if fixed.is_empty() && spawned.is_empty() {
            return Answer::Clear;
        }
        // The data's own objects are older than any that were spawned.
        let oldest_first = self.rules.oldest_obstacle_first;
        let test_fixed = |t: &mut Self| t.test_list(cell, fixed, |one| one);
        let test_spawned =
            |t: &mut Self| t.test_list(cell, spawned, |&slot| block.registry.obstacle(slot));
        let near = self.footprint(cell);
        match (TRACED || fixed.any_near(near), TRACED || spawned.any_near(near)) {
            (false, false) => Answer::Clear,
            (true, false) => test_fixed(self),
            (false, true) => test_spawned(self),
            (true, true) => {
                match if oldest_first { test_fixed(self) } else { test_spawned(self) } {
                    Answer::Clear if oldest_first => test_spawned(self),
                    Answer::Clear => test_fixed(self),
                    answer => answer,
                }
            }
        }
    }

    #[inline(never)]
    fn test_list<T>(
        &mut self,
        cell: CellId,
        list: &'a ShadowList<T>,
        obstacle_of: impl Fn(&'a T) -> &'a Obstacle,
    ) -> Answer {
        if TRACED {
            let near = self.footprint(cell);
            for obstacle in list.entries().iter().map(&obstacle_of) {
                if !near.overlaps(obstacle.footprint(cell.landblock())) {
                    self.trace(|_| Event::Skipped(obstacle.surface(), Skip::OutOfReach));
                }
            }
        }
        let (mut rest, near) = (0..list.entries().len(), self.footprint(cell));
        while let Some(entry) = list.next_near(&mut rest, near, self.rules.oldest_obstacle_first) {
            let answer = self.test_object(obstacle_of(entry));
            if answer != Answer::Clear {
                return answer;
            }
        }
        Answer::Clear
    }

    /// The ground within which an object can answer anything but `Clear`. It holds for a whole cell
    /// test, since a step up that succeeds only lifts the mover.
    #[inline(always)]
    pub(super) fn footprint(&self, cell: CellId) -> MoverFootprint {
        if self.work.landing.is_some() && self.lands_on_distant_spheres() {
            return MoverFootprint::EVERYWHERE;
        }
        MoverFootprint::around(
            self.check.spot.position.origin - self.check_cell().offset_to(cell),
            self.check.reach,
        )
    }

    fn test_object(&mut self, obstacle: &'a Obstacle) -> Answer {
        let other = obstacle.profile();
        let is_static = other.state.contains(State::STATIC);
        let is_ethereal = other.state.contains(State::ETHEREAL);
        // The two may pass through each other, so shapes are asked only whether they overlap.
        let passable =
            is_ethereal || self.mover.profile.state.contains(State::ETHEREAL) && !is_static;
        if let Some(why) = self.exemption(other, passable) {
            // This one exemption lasts only as long as the probe.
            self.work.met_nothing &= why != Skip::Ethereal;
            self.trace(|_| Event::Skipped(obstacle.surface(), why));
            return Answer::Clear;
        }
        let answer = match obstacle.shape() {
            Shape::Parts => self.test_parts(obstacle, passable),
            Shape::Cylinders => self.test_cylinders(obstacle, passable),
            Shape::Spheres => self.test_spheres(obstacle, passable),
        };
        if answer != Answer::Clear && !self.work.probing {
            self.record_hit(other, passable);
            let disregarded = is_ethereal
                && self.work.insert == Insert::Placement
                && !self.rules.ethereal_statics_block_placement;
            if passable && !is_static || disregarded {
                self.trace(|_| Event::Skipped(obstacle.surface(), Skip::Ethereal));
                return Answer::Clear;
            }
            self.note_obstruction(obstacle.surface());
        }
        self.trace(|t| Event::Tested(obstacle.surface(), t.mode(), answer));
        answer
    }

    /// Whether the mover, where it stands, overlaps this one object.
    pub(crate) fn overlaps(&mut self, obstacle: &'a Obstacle) -> bool {
        self.work.insert = Insert::Placement;
        self.test_object(obstacle) != Answer::Clear
    }

    #[inline]
    fn exemption(&self, other: &Profile, passable: bool) -> Option<Skip> {
        let own = &self.mover.profile;
        let is_missile = other.state.contains(State::MISSILE);
        if other.id == own.id && !(own.id == ObjectId::SCENERY && self.rules.scenery_blocks_sight) {
            Some(Skip::Itself)
        } else if other.state.contains(State::ETHEREAL | State::IGNORE_COLLISIONS)
            || other.id != ObjectId::SCENERY && self.scene.scene.overlooks(other)
        {
            Some(Skip::Intangible)
        } else if self.mover.is_viewer() && other.kind.is_creature() {
            Some(Skip::CreatureToCamera)
        } else if passable && self.work.probing {
            Some(Skip::Ethereal)
        } else if own.kind == Kind::Player
            && other.kind == Kind::Player
            && !collide(own.pk, other.pk)
        {
            Some(Skip::PlayersPass)
        } else if is_missile {
            let meets = own.kind == Kind::Player && other.target.is_none_or(|aim| aim == own.id);
            (self.rules.missiles_never_obstruct || !meets).then_some(Skip::Missile)
        } else if self.mover.is_missile() && other.id != own.target.unwrap_or(ObjectId::SCENERY) {
            let bystander = other.kind.is_creature() && own.target.is_some();
            (bystander || other.state.contains(State::ETHEREAL)).then_some(Skip::NotTheTarget)
        } else {
            None
        }
    }

    fn record_hit(&mut self, other: &Profile, passable: bool) {
        if other.state.contains(State::STATIC) {
            self.found.hit_environment |= !self.found.grounded;
            return;
        }
        if !self.scratch.touched.iter().any(|&(id, _)| id == other.id) {
            self.scratch.touched.push((other.id, other.state));
        }
        // As in the game, this forgets the normal whatever set it.
        if passable {
            self.found.collision_normal = None;
        }
    }
}

/// Whether two players with these statuses are solid to each other.
fn collide(a: Pk, b: Pk) -> bool {
    a == Pk::Free || b == Pk::Free || a == b && a != Pk::Npk
}

/// The first answer other than `Clear`.
#[inline]
pub(super) fn first_not_clear(mut answers: impl Iterator<Item = Answer>) -> Answer {
    answers.find(|&answer| answer != Answer::Clear).unwrap_or(Answer::Clear)
}
