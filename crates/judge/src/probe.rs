//! Trying moves with the player's own body, and with slimmer and stouter copies of it.

use footfall_physics::{
    Actor, Body, Model, Pipeline, Position, Profile, Resolution, Sphere, State, Surface,
    Unresolved, Vec3,
};

use crate::Tolerances;

/// The radius of a human's spheres, in metres, for which tolerances are given.
const HUMAN_RADIUS: f32 = 0.48;
/// The share of its radius that a ghost keeps. The rest is the slack that lets a ghost on a lattice
/// go wherever the body could: see [`Shapes::spacing`].
const GHOST_SHARE: f32 = 7.0 / 12.0;
/// Metres by which a free flight may miss its end, through rounding.
const ARRIVAL: f32 = 0.01;

/// Radii in one move of a flight. The pipeline gives up past 1,000 sub-steps, and each one rounds.
const LONGEST_LEG: f32 = 64.0;

/// Which copy of the player's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Build {
    /// The body as it is.
    Own,
    /// Slimmer, so that it fits wherever the body does with room to spare.
    Ghost,
    /// Slimmer by the overlap that is forgiven. An honest core touches nothing.
    Core,
    /// The lower sphere, stouter by the gap that is forgiven. An honest contact has it touching.
    Aura,
}

/// The copies of one player's body.
pub(crate) struct Shapes<'a> {
    actor: Actor<'a>,
    /// The copies neither fall nor cling to edges.
    weightless: Profile,
    ghost: Model,
    core: Model,
    aura: Model,
    /// Of the lower sphere, scaled.
    pub(crate) radius: f32,
    /// The gap under a contact that is forgiven, scaled.
    pub(crate) support: f32,
}

impl<'a> Shapes<'a> {
    /// `None` if the model has no spheres, and so cannot move.
    pub(crate) fn of(actor: Actor<'a>, tolerances: &Tolerances) -> Option<Self> {
        let (model, scale) = (actor.model, actor.profile.scale);
        let radius = model.spheres.first()?.radius * scale;
        // The gap comes from the distance run in a frame, which does not shrink with the body.
        let support = tolerances.support * (radius / HUMAN_RADIUS).max(1.0);
        let state = actor.profile.state - State::GRAVITY - State::EDGE_SLIDE - State::MISSILE;
        (radius > 0.0).then(|| Self {
            actor,
            weightless: Profile { state, ..*actor.profile },
            ghost: ghost(model),
            core: resized(model, 2, 1.0 - tolerances.overlap / HUMAN_RADIUS),
            aura: resized(model, 1, 1.0 + support / radius),
            radius,
            support,
        })
    }

    pub(crate) fn actor(&self, build: Build) -> Actor<'_> {
        let model = match build {
            Build::Own => return self.actor,
            Build::Ghost => &self.ghost,
            Build::Core => &self.core,
            Build::Aura => &self.aura,
        };
        Actor { profile: &self.weightless, model }
    }

    /// The side of the search's lattice. Some chain of neighbouring points stays within half of it
    /// from any path, and that is just what a ghost is slimmer by.
    pub(crate) fn spacing(&self) -> f32 {
        2.0 * self.radius * (1.0 - GHOST_SHARE)
    }

    /// The height of the lattice's layers. It is half the side, as the ghost gives up only half as
    /// much height as width: many a window is nearly as tall as a player.
    pub(crate) fn layer(&self) -> f32 {
        self.spacing() / 2.0
    }

    /// The tallest step that the body takes. The pipeline lets it overshoot by half.
    pub(crate) fn step_up(&self) -> f32 {
        1.5 * self.actor.model.step_up * self.actor.profile.scale
    }

    /// The lower sphere's centre for a body at `at`.
    pub(crate) fn centre(&self, at: &Position) -> Vec3 {
        at.frame().map_out(self.actor.lower_centre())
    }
}

/// Slimmer spheres, moved apart so that head and foot lose only half as much as the sides.
fn ghost(model: &Model) -> Model {
    let mut ghost = resized(model, 2, GHOST_SHARE);
    if let [lower, upper] = &mut ghost.spheres[..] {
        let apart = model.spheres[0].radius * (1.0 - GHOST_SHARE) / 2.0;
        let outwards = (upper.centre - lower.centre).normalize_or_zero() * apart;
        lower.centre -= outwards;
        upper.centre += outwards;
    }
    ghost
}

/// The first `count` spheres of `model`, with their radii multiplied.
fn resized(model: &Model, count: usize, share: f32) -> Model {
    let resize = |sphere: &Sphere| Sphere { radius: sphere.radius * share, ..*sphere };
    Model {
        parts: Vec::new(),
        cylinders: Vec::new(),
        spheres: model.spheres.iter().take(count).map(resize).collect(),
        ..*model
    }
}

/// The pipeline and the shapes, and a count of the moves made.
pub(crate) struct Probe<'a> {
    pub(crate) pipeline: Pipeline<'a>,
    pub(crate) shapes: &'a Shapes<'a>,
    pub(crate) work: u32,
}

impl Probe<'_> {
    /// Moves a body by `by`, as far as it can go.
    pub(crate) fn push(
        &mut self,
        build: Build,
        from: &Body,
        by: Vec3,
    ) -> Result<Resolution, Unresolved> {
        self.work += (by.length() as u32).max(1);
        self.pipeline.move_to(self.shapes.actor(build), from, &from.position.offset(by))
    }

    /// Flies straight by `by`: where it ends, or else what is in the way.
    pub(crate) fn fly(
        &mut self,
        build: Build,
        from: &Position,
        by: Vec3,
    ) -> Result<Result<Position, Option<Surface>>, Unresolved> {
        let legs = (by.length() / (LONGEST_LEG * self.shapes.radius)).ceil().max(1.0);
        let (mut at, leg) = (*from, by / legs);
        for _ in 0..legs as u32 {
            let flown = self.push(build, &Body::at(at), leg)?;
            if !at.displacement_to(&flown.body.position).abs_diff_eq(leg, ARRIVAL) {
                return Ok(Err(flown.hit));
            }
            at = flown.body.position;
        }
        Ok(Ok(at))
    }

    /// Lowers a body by up to `depth`.
    pub(crate) fn lower(
        &mut self,
        build: Build,
        from: &Position,
        depth: f32,
    ) -> Result<Body, Unresolved> {
        Ok(self.push(build, &Body::at(*from), Vec3::NEG_Z * depth)?.body)
    }

    /// What a body at `at` is inside. Terrain lifts a body instead, and so is not found.
    pub(crate) fn overlap(
        &mut self,
        build: Build,
        at: &Position,
    ) -> Result<Option<Surface>, Unresolved> {
        self.work += 1;
        self.pipeline.obstruction(self.shapes.actor(build), at)
    }
}
