//! The questions that can be asked of a scene. Each borrows it and returns a value.

mod commit;
mod motion;
mod place;
mod sight;

use crate::Vec3;
pub use motion::{GRAVITY, MAX_SPEED, SMALL_SPEED};
pub use sight::SIGHT_PROBE;

use crate::body::Body;
use crate::cells::{self, Layouts};
use crate::ids::{CellId, LandblockId, ObjectId};
use crate::model::Model;
use crate::obstacle::Obstacle;
use crate::position::{Position, land_cell_under};
use crate::profile::{Profile, State};
use crate::request::SweepMode;
use crate::resolution::{Outcome, Resolution, Surface, Unresolved};
use crate::rules::Rules;
use crate::scene::{Block, Scene, SceneCursor, Without};
use crate::survey::Ground;
use crate::trace::{Event, Observer};
use crate::transition::{Mover, Scratch, Transition};

/// A sweep of more sub-steps than this has no result, as in ACE.
const MOST_SUB_STEPS: u32 = 1000;

/// Runs `$body` with `$transition` bound to a new transition, traced only if there is an observer.
macro_rules! with_transition {
    ($pipeline:ident, $mover:expr, $at:expr, |$transition:ident| $body:expr) => {{
        let scene = $crate::scene::SceneCursor::new($pipeline.scene, $at.cell.landblock())?;
        let (rules, scratch) = ($pipeline.rules, &mut *$pipeline.scratch);
        match &mut $pipeline.observer {
            None => {
                let mut $transition =
                    Transition::<false>::new(scene, rules, scratch, None, $mover, $at);
                $body
            }
            Some(observer) => {
                let observer = Some(&mut **observer as &mut dyn $crate::trace::Observer);
                let mut $transition =
                    Transition::<true>::new(scene, rules, scratch, observer, $mover, $at);
                $body
            }
        }
    }};
}
use with_transition;

/// The game's physics, applied to a scene.
///
/// Inputs must be finite, with rotations of about unit length and scales above zero.
pub struct Pipeline<'a> {
    scene: &'a dyn Scene,
    rules: &'a Rules,
    scratch: &'a mut Scratch,
    observer: Option<&'a mut dyn Observer>,
}

/// Who is moving.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    /// Its identity and settings.
    pub profile: &'a Profile,
    /// Its shapes and step heights.
    pub model: &'a Model,
}

impl Actor<'_> {
    /// The centre of its lower sphere, at its scale and in its own frame.
    #[inline]
    pub fn lower_centre(&self) -> Vec3 {
        self.model.spheres.first().map_or(Vec3::ZERO, |lower| lower.centre) * self.profile.scale
    }
}

impl<'a> From<&'a Obstacle> for Actor<'a> {
    #[inline]
    fn from(obstacle: &'a Obstacle) -> Self {
        Self { profile: obstacle.profile(), model: obstacle.model() }
    }
}

impl<'a> Pipeline<'a> {
    /// A pipeline over `scene`. Making one costs nothing; keep the scratch space instead.
    #[inline]
    pub fn new(scene: &'a dyn Scene, rules: &'a Rules, scratch: &'a mut Scratch) -> Self {
        Self { scene, rules, scratch, observer: None }
    }

    /// The same pipeline, telling `observer` all that it does.
    #[must_use]
    pub fn observed_by(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Has its observer, if it has one, forget what it has seen so far.
    pub fn restart_observer(&mut self) {
        self.observer.iter_mut().for_each(|observer| observer.restart());
    }

    /// Tells its observer, if it has one, of something that its caller has decided.
    pub fn observe(&mut self, at: &Position, event: Event) {
        self.observer.iter_mut().for_each(|observer| observer.see(at, event));
    }

    /// Moves a body as far towards `to` as it can go. No time passes.
    pub fn move_to(
        &mut self,
        actor: Actor,
        from: &Body,
        to: &Position,
    ) -> Result<Resolution, Unresolved> {
        let mover = Mover::travelling(actor.profile, actor.model);
        self.travel(&mover, from, to, MOST_SUB_STEPS, |body| body.velocity = from.velocity)
    }

    /// Sweeps a bare sphere's centre from `from` towards `to`. It passes through `ignored`.
    pub fn sweep(
        &mut self,
        from: &Position,
        to: &Position,
        radius: f32,
        mode: SweepMode,
        ignored: Option<ObjectId>,
    ) -> Result<Resolution, Unresolved> {
        /// No object has this id, and unlike 0 it does not pass through scenery.
        const NOBODY: ObjectId = ObjectId(u64::MAX);
        let mover = Mover::sphere(ignored.unwrap_or(NOBODY), radius, mode);
        let mut resolution = self.travel(&mover, &Body::at(*from), to, MOST_SUB_STEPS, |_| {})?;
        resolution.body = Body::at(resolution.body.position);
        Ok(resolution)
    }

    /// Sweeps a body, and commits. If that fails the body stays, and `on_failure` may amend it.
    #[inline(always)]
    fn travel(
        &mut self,
        mover: &Mover,
        from: &Body,
        to: &Position,
        most_sub_steps: u32,
        on_failure: impl FnOnce(&mut Body),
    ) -> Result<Resolution, Unresolved> {
        with_transition!(self, mover, from.position, |transition| {
            transition.seed(from);
            let has_result = transition.sweep(to, most_sub_steps)?;
            let velocity = if transition.found.stopped { Vec3::ZERO } else { from.velocity };
            let mut body = Body { velocity, ..*from };
            if has_result && transition.current().in_cell {
                return Ok(commit::commit(body, &mover.profile, &transition));
            }
            on_failure(&mut body);
            Ok(Resolution::untouched(
                if has_result { Outcome::NoCell } else { Outcome::NotFound },
                body,
            ))
        })
    }

    /// Whether a body standing at `at` overlaps `obstacle`, as one in a closing door does. Pairs
    /// that pass through each other do not overlap.
    pub fn overlaps(
        &mut self,
        actor: Actor,
        at: &Position,
        obstacle: &Obstacle,
    ) -> Result<bool, Unresolved> {
        let mover = Mover::travelling(actor.profile, actor.model);
        Ok(with_transition!(self, &mover, *at, |transition| transition.overlaps(obstacle)))
    }

    /// The solid that a body at `at` is inside, if any.
    pub fn obstruction(
        &mut self,
        actor: Actor,
        at: &Position,
    ) -> Result<Option<Surface>, Unresolved> {
        let mover = Mover::of(actor.profile, actor.model);
        with_transition!(self, &mover, *at, |transition| transition.obstruction())
    }

    /// Asks questions, unobserved, of the scene without the spawned objects that `gone` picks.
    pub fn without<T>(
        &mut self,
        gone: impl Fn(&Profile) -> bool,
        ask: impl FnOnce(&mut Pipeline) -> T,
    ) -> T {
        ask(&mut Pipeline::new(&Without(self.scene, gone), self.rules, self.scratch))
    }

    /// Asks questions, unobserved, with every barrier checked whatever the rule set.
    pub fn checking_barriers<T>(&mut self, ask: impl FnOnce(&mut Pipeline) -> T) -> T {
        let rules = Rules { barriers_always_checked: true, ..*self.rules };
        ask(&mut Pipeline::new(self.scene, &rules, self.scratch))
    }

    /// One landblock of its scene.
    pub fn block(&self, id: LandblockId) -> Result<Block<'a>, Unresolved> {
        self.scene.block(id).ok_or(Unresolved::Needs(id))
    }

    /// The cell list of the last question asked.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.scratch.cells()
    }

    /// Makes [`Self::cells`] those in which an object is shadowed when put somewhere untested.
    pub fn find_shadow(&mut self, obstacle: &Obstacle) -> Result<(), Unresolved> {
        let (profile, list) = (obstacle.profile(), &mut self.scratch.cells);
        let mut scene = SceneCursor::new(self.scene, obstacle.position().cell.landblock())?;
        if obstacle.model().parts.is_empty() || profile.state.contains(State::PARTICLE_EMITTER) {
            list.clear();
        } else if profile.state.contains(State::STATIC) {
            cells::of_static(list, &mut scene, obstacle, profile.scale, self.rules)?;
        } else {
            cells::of_dynamic(list, &mut scene, obstacle, self.rules)?;
        }
        for cell in list.cells() {
            if let Some(hole) = scene.layout(cell.landblock())?.hole_in(cell) {
                return Err(hole.into());
            }
        }
        Ok(())
    }

    /// The terrain at a point given in `landblock`'s coordinates, which it may lie beyond. `None` if
    /// it is off the map, or rounding puts it in neither of its cell's triangles.
    pub fn ground(
        &self,
        landblock: LandblockId,
        x: f32,
        y: f32,
    ) -> Result<Option<Ground>, Unresolved> {
        let Some((cell, point)) = land_cell_under(landblock, Vec3::new(x, y, 0.0)) else {
            return Ok(None);
        };
        let layout = self.block(cell.landblock())?.landblock.layout();
        match layout.square(cell) {
            Some(square) => Ok(square.ground(cell, point)),
            None => layout.hole_in(cell).map_or(Ok(None), |hole| Err(hole.into())),
        }
    }
}
