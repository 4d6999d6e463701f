//! How a physics tree responds: one of six paths, or the push-out of a placement.

use crate::Vec3;

use super::objects::first_not_clear;
use super::{Graze, Insert, StoodOn, Transition};
use crate::layout::{Building, Room};
use crate::math::{EPSILON, Sphere};
use crate::obstacle::Obstacle;
use crate::resolution::Surface;
use crate::shape::{GroundFilter, Polygon, Pose, PushOut, Rest, Strike, Touching, Tree};
use crate::trace::{Answer, ContactSource, Event, Feature};

/// A tree under test, with the mover's lower sphere in its space.
struct TreeTest<'a> {
    tree: &'a Tree,
    pose: &'a Pose,
    owner: Owner<'a>,
    lower: Touching<'a>,
}

/// What a tree belongs to.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Room(&'a Room),
    Building(&'a Building),
    /// An object, and the index of one of its parts.
    Part(&'a Obstacle, usize),
}

impl TreeTest<'_> {
    #[inline]
    fn surface(&self) -> Surface {
        match self.owner {
            Owner::Room(room) => Surface::Room(room.id),
            Owner::Building(building) => building.surface(),
            Owner::Part(obstacle, _) => obstacle.surface(),
        }
    }
}

impl<'a, const TRACED: bool> Transition<'a, TRACED> {
    #[inline]
    pub(super) fn test_parts(&mut self, obstacle: &'a Obstacle, passable: bool) -> Answer {
        first_not_clear(obstacle.trees().map(|(part, tree, pose)| {
            self.test_tree(tree, pose, Owner::Part(obstacle, part), passable)
        }))
    }

    /// Most tests meet nothing, and end here.
    #[inline(always)]
    pub(super) fn test_tree(
        &mut self,
        tree: &'a Tree,
        pose: &'a Pose,
        owner: Owner<'a>,
        passable: bool,
    ) -> Answer {
        // A probe sees only ground under the lower sphere. But once it has lifted the mover, the rest
        // is looked at too, for the sake of the overlap test that follows.
        let work = &self.work;
        let lifted = work.probing && work.met_nothing && work.interpolation < 1.0;
        let only_ground =
            (work.probing || work.seeking_support) && !lifted && !self.tests_overlap(passable);
        self.work.met_nothing &= !only_ground;
        let lower =
            tree.touching(self.local_sphere(pose, 0), only_ground.then(|| self.ground(pose)));
        if !lower.any()
            && (only_ground || !self.meets_otherwise(tree, pose, &lower.sphere, passable))
        {
            return Answer::Clear;
        }
        let answer = self.respond(&TreeTest { tree, pose, owner, lower }, passable);
        self.work.met_nothing = false;
        answer
    }

    #[inline(always)]
    fn tests_overlap(&self, passable: bool) -> bool {
        passable || self.work.insert != Insert::Transition
    }

    #[inline(always)]
    fn ground(&self, pose: &Pose) -> GroundFilter {
        GroundFilter { up: pose.up(), allowance: self.work.allowance }
    }

    /// Whether a tree whose polygons the lower sphere misses can still matter.
    #[inline(never)]
    fn meets_otherwise(&self, tree: &Tree, pose: &Pose, lower: &Sphere, passable: bool) -> bool {
        // Only an overlap test sees solid space, but one may follow a walker that has met nothing.
        let overlap = self.tests_overlap(passable) || self.work.met_nothing;
        let upper = self.local_sphere(pose, 1);
        self.mover.has_upper() && tree.touching(upper, None).any()
            || overlap && self.tests_centre() && (tree.buries(lower) || tree.buries(&upper))
            || self.work.insert == Insert::InitialPlacement
    }

    /// The upper sphere, which is the lower one again if there is no other.
    #[inline(never)]
    fn upper(&self, test: &TreeTest<'a>) -> Touching<'a> {
        test.tree.touching(self.local_sphere(test.pose, 1), None)
    }

    /// A room is always consulted, and a part only if a sphere comes near its root. That decides only
    /// for a root that is a solid leaf.
    fn is_near(&self, test: &TreeTest) -> bool {
        let root = test.tree.bounds();
        let is_near = |sphere: Sphere| {
            let reach = root.radius + sphere.radius;
            (root.centre - sphere.centre).length_squared() - reach * reach < EPSILON
        };
        matches!(test.owner, Owner::Room(_))
            || is_near(test.lower.sphere)
            || is_near(self.local_sphere(test.pose, 1))
    }

    /// A building's shell is solid throughout, and a mover in its rooms is not buried in it.
    #[inline]
    fn tests_centre(&self) -> bool {
        !(self.work.testing_building && self.work.touches_interior)
    }

    #[inline]
    pub(super) fn local_sphere(&self, pose: &Pose, sphere: usize) -> Sphere {
        let centre = self.check.spot.position.origin + self.check.offsets.centres[sphere];
        Sphere {
            centre: pose.localize(self.landblock(), centre),
            radius: self.mover.radius_of(sphere) * pose.inverse_scale,
        }
    }

    /// Where the lower centre was before this sub-step, in the tree's space.
    #[inline]
    fn local_start(&self, pose: &Pose) -> Vec3 {
        pose.localize(self.current.spot.position.cell.landblock(), self.current.lower_for_trees)
    }

    #[inline(never)]
    fn respond(&mut self, test: &TreeTest<'a>, passable: bool) -> Answer {
        let TreeTest { tree, pose, lower, .. } = test;
        let movement = |t: &Self| lower.sphere.centre - t.local_start(pose);
        if self.tests_overlap(passable) {
            self.test_overlap(test)
        } else if self.work.seeking_support {
            let by_corners = self.rules.corners_give_support;
            blocked_if(tree.footing(lower, self.ground(pose), by_corners))
        } else if self.work.probing {
            let depth = self.work.probe_height * self.work.interpolation;
            self.rest_on(test, (pose.up() * -depth) * pose.inverse_scale)
        } else if self.work.landing.is_some() {
            self.rest_on(test, movement(self))
        } else if self.found.grounded {
            self.walk_into(test, movement(self))
        } else {
            self.fly_into(test, movement(self))
        }
    }

    #[inline(never)]
    fn test_overlap(&mut self, test: &TreeTest<'a>) -> Answer {
        if !self.is_near(test) {
            return Answer::Clear;
        }
        if TRACED {
            self.trace_overlap(test);
        }
        let (tree, centre_test) = (test.tree, self.tests_centre());
        if self.work.insert == Insert::InitialPlacement {
            return self.push_out(test, centre_test);
        }
        blocked_if(
            tree.overlaps(&test.lower, centre_test)
                || tree.overlaps(&self.upper(test), centre_test),
        )
    }

    /// An overlap test answers only yes or no, so the polygon is looked up for the trace alone.
    fn trace_overlap(&mut self, test: &TreeTest<'a>) {
        let touched = |sphere| test.tree.strike(&sphere, Vec3::ZERO);
        if let Some(strike) = touched(test.lower).or_else(|| touched(self.upper(test))) {
            self.touch(test, strike.polygon());
        }
    }

    /// The polygon's normal in the landblock's axes.
    #[inline]
    fn touch(&mut self, test: &TreeTest, polygon: &Polygon) -> Vec3 {
        let normal = test.pose.direction(polygon.plane.normal);
        self.trace(|_| {
            let polygon = test.tree.index_of(polygon).unwrap_or_default();
            let part = if let Owner::Part(_, part) = test.owner { part } else { 0 };
            let feature = Feature::Polygon { part, polygon };
            Event::Touched { surface: test.surface(), feature, normal }
        });
        normal
    }

    /// Moves the mover so that its lower centre is at a point of the tree's space.
    #[inline]
    fn shift_to(&mut self, test: &TreeTest, centre: Vec3) {
        self.shift(test.pose.direction(centre - test.lower.sphere.centre) * test.pose.scale);
    }

    /// Backs the lower sphere up along `movement` onto walkable polygons. The upper sphere and steep
    /// polygons are left to a later overlap test.
    #[inline]
    fn rest_on(&mut self, test: &TreeTest<'a>, movement: Vec3) -> Answer {
        let pose = test.pose;
        let rest =
            test.tree.rest(&test.lower, self.ground(pose), movement, self.work.interpolation);
        let Some(Rest { polygon, centre, interpolation }) = rest else { return Answer::Clear };
        self.work.interpolation = interpolation;
        self.shift_to(test, centre);
        if TRACED {
            self.touch(test, polygon);
        }
        let plane = pose.plane(self.landblock(), &polygon.plane);
        self.take_contact(
            plane,
            Some(self.check_cell()),
            false,
            ContactSource::Surface(test.surface()),
        );
        self.work.walkable = Some(StoodOn {
            polygon,
            pose,
            sphere: Sphere { centre, radius: test.lower.sphere.radius },
        });
        Answer::Adjusted
    }

    #[inline]
    fn walk_into(&mut self, test: &TreeTest<'a>, movement: Vec3) -> Answer {
        let lower = test.tree.strike(&test.lower, movement);
        if let Some(Strike::Struck(polygon)) = lower {
            let normal = self.touch(test, polygon);
            return self.step_up(normal);
        }
        // A mover with one sphere never records a graze.
        if !self.mover.has_upper() {
            return Answer::Clear;
        }
        let upper = test.tree.strike(&self.upper(test), movement);
        let Some(strike) = upper.or(lower) else { return Answer::Clear };
        let normal = self.touch(test, strike.polygon());
        if let Strike::Struck(_) = strike {
            return self.slide(normal, 0);
        }
        let by_upper = upper.is_some();
        self.work.graze = Some(Graze { normal: -normal, by_upper, surface: test.surface() });
        Answer::Clear
    }

    /// In the air a graze counts the same as a strike.
    fn fly_into(&mut self, test: &TreeTest<'a>, movement: Vec3) -> Answer {
        let lower = test.tree.strike(&test.lower, movement);
        let Some(strike) = lower.or_else(|| test.tree.strike(&self.upper(test), movement)) else {
            return Answer::Clear;
        };
        let normal = self.touch(test, strike.polygon());
        if lower.is_some() && !self.mover.is_path_clipped() {
            self.begin_landing(normal);
            Answer::Adjusted
        } else if lower.is_some() && self.mover.is_perfect_clip() {
            self.stop_at_impact(test, strike.polygon(), normal)
        } else {
            self.deflect(normal);
            Answer::Blocked
        }
    }

    /// Searches the sub-step for the last moment at which the lower sphere is clear. ACE's search
    /// fails for every input, and leaves no normal.
    fn stop_at_impact(&mut self, test: &TreeTest<'a>, first: &'a Polygon, normal: Vec3) -> Answer {
        /// Tries for both phases of the search together.
        const TRIES: usize = 15;
        /// The share of the sub-step to which the impact is found.
        const PRECISION: f32 = 0.02;
        if !self.rules.exact_polygon_impact {
            return Answer::Blocked;
        }
        let start = Sphere { centre: self.local_start(test.pose), ..test.lower.sphere };
        let movement = test.lower.sphere.centre - start.centre;
        let at = |time: f32| Sphere { centre: start.centre + movement * time, ..start };
        let (mut clear, mut blocked, mut tries, mut polygon) = (0.0, 1.0, TRIES, first);

        // First jump to the plane of whatever is struck, until that is clear.
        loop {
            let time = polygon.time_to_reach(&start, movement);
            if time == 1.0 {
                break;
            }
            let Some(Strike::Struck(next)) =
                test.tree.strike(&test.tree.touching(at(time), None), movement)
            else {
                clear = time;
                break;
            };
            (polygon, blocked, tries) = (next, time, tries - 1);
            if tries == 0 {
                return Answer::Blocked;
            }
        }
        // Then close the gap by halves.
        for _ in 0..tries {
            let time = (clear + blocked) * 0.5;
            match test.tree.strike(&test.tree.touching(at(time), None), movement) {
                Some(Strike::Struck(_)) => blocked = time,
                _ => clear = time,
            }
            if blocked - clear < PRECISION {
                break;
            }
        }
        self.deflect(normal);
        self.shift_to(test, at(clear).centre);
        Answer::Adjusted
    }

    fn push_out(&mut self, test: &TreeTest, centre_test: bool) -> Answer {
        let mut spheres = [test.lower.sphere, self.local_sphere(test.pose, 1)];
        match test.tree.push_out(&mut spheres[..self.mover.sphere_count], centre_test, self.rules) {
            PushOut::Clear => Answer::Clear,
            PushOut::Stuck => Answer::Blocked,
            PushOut::To(centre) => {
                // The game leaves the tree's scale out of this one shift.
                self.shift(test.pose.direction(centre - test.lower.sphere.centre));
                Answer::Adjusted
            }
        }
    }
}

fn blocked_if(blocked: bool) -> Answer {
    if blocked { Answer::Blocked } else { Answer::Clear }
}
