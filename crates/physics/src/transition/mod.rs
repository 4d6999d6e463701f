//! Sweeping and placing a mover.
//!
//! A sweep is cut into sub-steps ([`sweep`]). Each proposes a *check* position and tries to make it
//! acceptable ([`insert`]) by testing the cells around it ([`cell`]). Shapes answer by refusing,
//! sliding or lifting the mover ([`tree`], [`sphere`], [`cylinder`], [`terrain`]), and may start a
//! step up, which tests the cells again ([`step`]). The sub-step is then accepted or undone
//! ([`validate`]). What is known not to change an answer is left out ([`listing`], [`repeats`]).
//!
//! There is one copy of the state, and nested operations share it. Nothing is restored except where
//! the game restores it: what a failed attempt leaves behind shows in results.

mod cell;
mod cylinder;
mod edge;
mod insert;
mod listing;
mod mover;
mod objects;
mod place;
mod repeats;
mod slide;
mod sphere;
mod step;
mod sweep;
mod terrain;
mod tree;
mod validate;

use crate::Vec3;

pub(crate) use self::mover::Mover;
use self::mover::Offsets;
use crate::body::Contact;
use crate::cells::CellList;
use crate::ids::{CellId, LandblockId, ObjectId};
use crate::math::{Plane, Sphere, unit};
use crate::position::Position;
use crate::profile::State;
use crate::resolution::{Surface, Unresolved};
use crate::rules::Rules;
use crate::scene::SceneCursor;
use crate::shape::{Polygon, Pose};
use crate::trace::{ContactSource, Event, Mode, Observer};

/// The least z of the normal of anything that a falling mover can come to rest on: 85°.
const LANDING_Z: f32 = 0.087_155_7;
/// Terrain and round shapes may give back a tenth more than the whole of a probe or a fall.
const OVERSHOOT: f32 = -0.1;

/// Buffers that transitions reuse, so that a move allocates nothing.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) cells: CellList,
    /// The objects hit, in order of first hit.
    pub(crate) touched: Vec<(ObjectId, State)>,
}

impl Scratch {
    /// The cell list that the last transition ended with: the cells that its mover reached.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.cells.cells()
    }
}

/// One sweep or placement in progress. `TRACED` says whether it has an observer.
pub(crate) struct Transition<'a, const TRACED: bool> {
    scene: SceneCursor<'a>,
    rules: &'a Rules,
    scratch: &'a mut Scratch,
    observer: Option<&'a mut dyn Observer>,
    mover: &'a Mover,
    /// The cell that it began in.
    begin: CellId,
    current: Current,
    check: Check,
    /// A single slot, not a stack.
    saved: Spot,
    pub(crate) found: Results,
    work: Work<'a>,
    /// Once set, every cell answers `Blocked`, and the transition ends at the next chance.
    fault: Option<Unresolved>,
}

/// A position, and whether any cell holds it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    pub(crate) position: Position,
    pub(crate) in_cell: bool,
}

/// The last accepted place, which is the answer.
#[derive(Clone, Copy, PartialEq)]
struct Current {
    spot: Spot,
    centres: [Vec3; 2],
    /// The lower centre as trees work it out, which differs after a free rotation.
    lower_for_trees: Vec3,
}

/// The place under test.
struct Check {
    spot: Spot,
    /// Carried along by additions, and not turned until the next reset. Trees use `offsets` instead.
    centres: [Vec3; 2],
    low_point: Vec3,
    offsets: Offsets,
    /// Bounds the spheres horizontally, whichever way they are worked out.
    reach: f32,
}

/// What the transition has learnt.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Results {
    pub(crate) contact: Support,
    /// The contact as of the previous sub-step. Slides read its normal even when it is invalid.
    pub(crate) last_known: Support,
    /// Whether the mover was supported before this sub-step, and whether that was walkable.
    pub(crate) grounded: bool,
    pub(crate) on_walkable: bool,
    /// It stays through all later sub-steps.
    pub(crate) collision_normal: Option<Vec3>,
    pub(crate) sliding_normal: Option<Vec3>,
    pub(crate) hit: Option<Surface>,
    pub(crate) hit_environment: bool,
    /// Sweeps in a row in which a fall got nowhere.
    pub(crate) stationary: u8,
    /// Whether the body's velocity is to be zeroed, even if the sweep fails.
    pub(crate) stopped: bool,
}

/// A contact plane. Its numbers remain when it is dropped.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Support {
    pub(crate) plane: Plane,
    pub(crate) cell: Option<CellId>,
    pub(crate) water: bool,
    pub(crate) valid: bool,
}

impl Support {
    #[inline]
    pub(crate) fn contact(&self) -> Option<Contact> {
        let walkable = self.plane.normal.z >= crate::WALKABLE_Z;
        self.valid.then_some(Contact {
            plane: self.plane,
            cell: self.cell,
            walkable,
            water: self.water,
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Insert {
    #[default]
    Transition,
    /// Shapes are asked only whether they overlap.
    Placement,
    /// Trees push the mover out, and objects are not tested.
    InitialPlacement,
}

/// The state that nested operations pass to the shapes and back.
#[derive(Clone, Copy, Default, PartialEq)]
struct Work<'a> {
    insert: Insert,
    /// A step probe is running: shapes lift the mover onto their tops.
    probing: bool,
    /// That probe serves a step up.
    stepping_up: bool,
    /// A support probe is running: shapes answer `Blocked` for "there is ground here".
    seeking_support: bool,
    /// An airborne mover struck something with this normal, and shapes now look for a landing.
    landing: Option<Vec3>,
    probe_height: f32,
    /// The share of the probe, or of the fall, not yet given back.
    interpolation: f32,
    /// Shapes take for ground only normals whose z is above this.
    allowance: f32,
    walkable: Option<StoodOn<'a>>,
    graze: Option<Graze>,
    listed: Option<listing::Listed>,
    /// The listed cell that held the mover, when that was last looked for.
    containing: Option<CellId>,
    /// No shape has been met since the home cell's test began.
    met_nothing: bool,
    touches_interior: bool,
    testing_building: bool,
    /// A house has let the mover in.
    admitted: bool,
    /// What last objected in this sub-step, and whether a collision normal was recorded in it.
    obstruction: Option<Surface>,
    deflected: bool,
}

/// The tree polygon last stood on. Terrain and round shapes neither set nor forget it.
#[derive(Clone, Copy)]
struct StoodOn<'a> {
    polygon: &'a Polygon,
    pose: &'a Pose,
    /// The lower sphere, in the tree's space.
    sphere: Sphere,
}

impl PartialEq for StoodOn<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.polygon, other.polygon)
            && std::ptr::eq(self.pose, other.pose)
            && self.sphere == other.sphere
    }
}

/// A polygon that a grounded mover overlaps but is not moving into. It is acted on once all the
/// cells have answered `Clear`.
#[derive(Clone, Copy, PartialEq)]
struct Graze {
    /// The polygon's normal, reversed.
    normal: Vec3,
    by_upper: bool,
    surface: Surface,
}

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    #[inline(always)]
    pub(crate) fn new(
        scene: SceneCursor<'a>,
        rules: &'a Rules,
        scratch: &'a mut Scratch,
        observer: Option<&'a mut dyn Observer>,
        mover: &'a Mover,
        position: Position,
    ) -> Self {
        scratch.cells.clear();
        scratch.touched.clear();
        let spot = Spot { position, in_cell: true };
        let offsets = mover.offsets(position.rotation);
        let centres = offsets.centres.map(|offset| position.origin + offset);
        let low_point = position.origin + offsets.low_point;
        Self {
            scene,
            rules,
            scratch,
            observer,
            mover,
            begin: position.cell,
            current: Current { spot, centres, lower_for_trees: centres[0] },
            check: Check { spot, centres, low_point, offsets, reach: offsets.reach },
            saved: spot,
            found: Results::default(),
            work: Work::default(),
            fault: None,
        }
    }

    /// The last accepted place.
    #[inline]
    pub(crate) fn current(&self) -> &Spot {
        &self.current.spot
    }

    /// The objects hit, in order of first hit, with their states.
    #[inline]
    pub(crate) fn touched(&self) -> &[(ObjectId, State)] {
        &self.scratch.touched
    }

    #[inline]
    fn trace(&mut self, event: impl FnOnce(&Self) -> Event) {
        if TRACED {
            let event = event(self);
            if let Some(observer) = &mut self.observer {
                observer.see(&self.check.spot.position, event);
            }
        }
    }

    fn mode(&self) -> Mode {
        match self.work.insert {
            Insert::InitialPlacement => Mode::PushOut,
            Insert::Placement => Mode::Overlap,
            Insert::Transition if self.work.seeking_support => Mode::Footing,
            Insert::Transition if self.work.probing => Mode::Ground,
            Insert::Transition if self.work.landing.is_some() => Mode::Landing,
            Insert::Transition => Mode::Travel,
        }
    }

    #[inline]
    fn check_cell(&self) -> CellId {
        self.check.spot.position.cell
    }

    /// The landblock whose coordinates the check position is in.
    #[inline]
    fn landblock(&self) -> LandblockId {
        self.check_cell().landblock()
    }

    /// Moves the check position. Its cell stays, even if the point has left it.
    #[inline]
    fn shift(&mut self, by: Vec3) {
        self.check.spot.position.origin += by;
        self.check.centres[0] += by;
        self.check.centres[1] += by;
        self.check.low_point += by;
    }

    /// Turns the check position, leaving its cached spheres as they are.
    #[inline]
    fn turn(&mut self, rotation: crate::Rotation) {
        self.check.spot.position.rotation = rotation;
        if rotation != self.check.offsets.rotation {
            self.check.offsets = self.mover.offsets(rotation);
            self.work.listed = None;
            if self.check.offsets.reach > self.check.reach {
                self.check.reach = self.check.offsets.reach;
            }
        }
    }

    /// Replaces the check position, and works its spheres out afresh.
    #[inline]
    fn reset(&mut self, spot: Spot) {
        self.check.spot = spot;
        self.turn(spot.position.rotation);
        let (origin, offsets) = (spot.position.origin, &self.check.offsets);
        self.check.centres = offsets.centres.map(|offset| origin + offset);
        self.check.low_point = origin + offsets.low_point;
        self.check.reach = offsets.reach;
    }

    #[inline]
    fn save(&mut self) {
        self.saved = self.check.spot;
    }

    #[inline]
    fn restore(&mut self) {
        self.reset(self.saved);
    }

    /// Makes the check position the current one.
    #[inline]
    fn accept(&mut self) {
        let spot = self.check.spot;
        let centres = self.check.offsets.centres.map(|offset| spot.position.origin + offset);
        self.current = Current { spot, centres, lower_for_trees: centres[0] };
    }

    /// What must be added to check coordinates to express them in the current landblock's.
    #[inline]
    fn crossing(&self) -> Vec3 {
        self.current.spot.position.cell.offset_to(self.check_cell())
    }

    /// How far a sphere has come in this sub-step.
    #[inline]
    fn travel(&self, sphere: usize) -> Vec3 {
        self.crossing() + (self.check.centres[sphere] - self.current.centres[sphere])
    }

    /// Records a collision normal as given, without normalising it.
    #[inline]
    fn deflect(&mut self, normal: Vec3) {
        self.found.collision_normal = Some(unit(normal).map_or(Vec3::ZERO, |_| normal));
        self.work.deflected = true;
    }

    /// Notes what objects to the check position, unless that is only a probe finding ground.
    #[inline]
    fn note_obstruction(&mut self, surface: Surface) {
        if !self.work.probing && !self.work.seeking_support {
            self.work.obstruction = Some(surface);
        }
    }

    #[inline]
    fn take_contact(
        &mut self,
        plane: Plane,
        cell: Option<CellId>,
        water: bool,
        from: ContactSource,
    ) {
        self.found.contact = Support { plane, cell, water, valid: true };
        self.trace(|t| Event::Contact(t.found.contact.contact().unwrap_or_default(), from));
    }

    #[inline]
    fn drop_contact(&mut self) {
        self.found.contact.valid = false;
        self.found.contact.water = false;
    }

    /// An airborne mover struck something: the next tests look for a place to land.
    fn begin_landing(&mut self, normal: Vec3) {
        self.save();
        self.work.landing = Some(normal);
        self.work.interpolation = 1.0;
        self.work.allowance = LANDING_Z;
    }

    /// Takes `share` off what is left of a probe or a fall, unless that would overshoot.
    #[inline]
    fn remaining_after(&self, share: f32) -> Option<f32> {
        let left = (1.0 - share) * self.work.interpolation;
        if left >= self.work.interpolation || left < OVERSHOOT { None } else { Some(left) }
    }

    #[inline]
    fn faults(&mut self) -> Result<(), Unresolved> {
        self.fault.take().map_or(Ok(()), Err)
    }
}
