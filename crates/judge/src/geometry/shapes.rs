//! A player's body, and the slimmer and stouter copies with which moves are tried.

use footfall_physics::{Actor, Model, Position, Profile, Sphere, State, Vec3};
use serde::{Deserialize, Serialize};

use crate::tolerances::Tolerances;

/// The radius of a human's spheres, in metres, for which tolerances are given.
const HUMAN_RADIUS: f32 = 0.48;
/// The share of its radius that a ghost keeps. The rest is the slack that lets a ghost on a lattice
/// go wherever the body could: see [`Shapes::spacing`].
const GHOST_SHARE: f32 = footfall_route::SLIM_SHARE;
/// The deepest step down that a ghost takes, in its own radii; it falls down any other. The pipeline
/// tests only the middle and the end of a step, so a deeper one could pass through a floor.
const GHOST_STEP_DOWN: f32 = 3.0;
/// The share of the ghost's lost height that a tall copy has back. The rest is for rounding.
const TALL_SHARE: f32 = 0.97;

/// All about a player that decides where it can go, in a form that can be kept after it changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Physique {
    /// The centre and radius of each sphere, at scale 1.
    spheres: [Option<(Vec3, f32)>; 2],
    step_up: f32,
    step_down: f32,
    pub(crate) scale: f32,
    is_ethereal: bool,
    ignores_barriers: bool,
}

impl Physique {
    pub(crate) fn of(Actor { profile, model }: Actor) -> Self {
        Self {
            spheres: [0, 1].map(|index| model.spheres.get(index).map(|s| (s.centre, s.radius))),
            step_up: model.step_up,
            step_down: model.step_down,
            scale: profile.scale,
            is_ethereal: profile.state.contains(State::ETHEREAL),
            ignores_barriers: profile.ignores_barriers,
        }
    }
}

/// Which copy of the player's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Build {
    /// The body as it is.
    Own,
    /// Slimmer, so that it fits wherever the body does with room to spare.
    Ghost,
    /// As slim as that, but all but as tall as the body.
    Tall,
    /// Slimmer by the overlap that is forgiven. An honest core touches nothing.
    Core,
    /// The lower sphere, stouter by the gap that is forgiven. An honest contact has it touching.
    Stout,
    /// Both spheres, twice as stout. It touches whatever a short step of the body can.
    Swollen,
}

/// How well a body fits at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// A ghost does, with room for the body's height.
    Clear,
    /// Only the core does, so it is pressed into something.
    Pressed,
}

/// The copies of one player's body.
pub(crate) struct Shapes {
    /// The body itself falls, and does not walk off edges. The copies do neither.
    walker: Profile,
    weightless: Profile,
    own: Model,
    ghost: Model,
    tall: Model,
    core: Model,
    stout: Model,
    swollen: Model,
    /// Of the lower sphere, scaled.
    pub(crate) radius: f32,
    /// The gap under a contact that is forgiven, scaled.
    pub(crate) support: f32,
    /// What a flight may rise above its arc, scaled.
    pub(crate) rise: f32,
}

impl Shapes {
    /// `None` if the body has no spheres, and so cannot move.
    pub(crate) fn of(actor: Actor, physique: &Physique, tolerances: &Tolerances) -> Option<Self> {
        let Physique { scale, ignores_barriers, .. } = *physique;
        let radius = Some(physique.spheres[0]?.1 * scale).filter(|&radius| radius > 0.0)?;
        // Both gaps come partly from the distance run in a frame, which does not shrink with the body.
        let growth = (radius / HUMAN_RADIUS).max(1.0);
        let support = tolerances.support * growth;
        let mut state = actor.profile.state - State::MISSILE - State::HIDDEN - State::WALKER;
        state.set(State::ETHEREAL, physique.is_ethereal);
        let weightless = Profile { state, scale, ignores_barriers, ..*actor.profile };
        let resized = |count: usize, share: f32| {
            let spheres = physique.spheres.iter().flatten().take(count);
            let resize =
                |&(centre, radius): &(Vec3, f32)| Sphere { centre, radius: radius * share };
            Model {
                parts: Vec::new(),
                cylinders: Vec::new(),
                spheres: spheres.map(resize).collect(),
                step_up: physique.step_up,
                step_down: physique.step_down,
                ..*actor.model
            }
        };
        Some(Self {
            walker: Profile { state: state | State::WALKER, ..weightless },
            weightless,
            own: resized(2, 1.0),
            ghost: Model {
                step_down: physique.step_down.min(GHOST_STEP_DOWN * GHOST_SHARE * radius / scale),
                ..lengthened(resized(2, GHOST_SHARE), 0.5)
            },
            tall: match physique.spheres[1] {
                Some(_) => lengthened(resized(2, GHOST_SHARE), TALL_SHARE),
                None => resized(1, TALL_SHARE),
            },
            core: resized(2, 1.0 - tolerances.overlap / HUMAN_RADIUS),
            stout: resized(1, 1.0 + support / radius),
            swollen: resized(2, 2.0),
            radius,
            support,
            rise: tolerances.rise * growth,
        })
    }

    pub(crate) fn actor(&self, build: Build) -> Actor<'_> {
        let model = match build {
            Build::Own => return Actor { profile: &self.walker, model: &self.own },
            Build::Ghost => &self.ghost,
            Build::Tall => &self.tall,
            Build::Core => &self.core,
            Build::Stout => &self.stout,
            Build::Swollen => &self.swollen,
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

    /// How much lower than the body's a ghost's origin is, when both stand on the same floor.
    pub(crate) fn ghost_sink(&self) -> Vec3 {
        Vec3::Z * if self.ghost.spheres.len() > 1 { self.layer() / 2.0 } else { self.layer() }
    }

    /// From the body's feet to the top of its head.
    pub(crate) fn height(&self) -> f32 {
        let tops = self.own.spheres.iter().map(|sphere| sphere.centre.z + sphere.radius);
        tops.fold(0.0, f32::max) * self.walker.scale
    }

    /// The tallest step that the body takes. The pipeline lets it overshoot by half.
    pub(crate) fn step_up(&self) -> f32 {
        1.5 * self.own.step_up * self.walker.scale
    }

    /// The deepest drop that it walks down without falling.
    pub(crate) fn step_down(&self) -> f32 {
        self.own.step_down * self.walker.scale
    }

    /// The lower sphere's centre for a body at `at`.
    pub(crate) fn centre(&self, at: &Position) -> Vec3 {
        at.frame().map_out(self.actor(Build::Own).lower_centre())
    }
}

/// Moves a ghost's spheres apart, so that head and foot get back this share of what they lost.
fn lengthened(mut ghost: Model, share: f32) -> Model {
    if let [lower, upper] = &mut ghost.spheres[..] {
        let apart = lower.radius * (1.0 / GHOST_SHARE - 1.0) * share;
        let outwards = (upper.centre - lower.centre).normalize_or_zero() * apart;
        lower.centre -= outwards;
        upper.centre += outwards;
    }
    ghost
}
