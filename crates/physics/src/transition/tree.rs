//! How a physics tree responds: one of six paths, or the push-out of a placement.

use crate::Vec3;

use super::objects::first_objection;
use super::{Graze, Insert, Transition, Walkable};
use crate::landblock::{Building, Room};
use crate::math::{EPSILON, Sphere};
use crate::obstacle::Obstacle;
use crate::resolution::Surface;
use crate::shape::{Ground, Polygon, Pose, PushOut, Rest, Strike, Touching, Tree};
use crate::trace::{Answer, ContactSource, Event, Feature};

/// A tree under test, with the mover's lower sphere in its space.
struct Meeting<'a> {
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

impl Meeting<'_> {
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
    pub(super) fn test_parts(&mut self, obstacle: &'a Obstacle, ghostly: bool) -> Answer {
        first_objection(obstacle.trees().map(|(part, tree, pose)| {
            self.test_tree(tree, pose, Owner::Part(obstacle, part), ghostly)
        }))
    }

    /// Most tests meet nothing, and end here.
    #[inline(never)]
    pub(super) fn test_tree(
        &mut self,
        tree: &'a Tree,
        pose: &'a Pose,
        owner: Owner<'a>,
        ghostly: bool,
    ) -> Answer {
        // A probe passes through steep polygons, though a later test may not.
        let work = &self.work;
        let probe =
            (work.probing || work.seeking_support) && work.insert == Insert::Transition && !ghostly;
        let lower = tree.touching(self.local_sphere(pose, 0), probe.then(|| self.ground(pose)));
        self.work.undisturbed &= !lower.near_steep;
        if !lower.any() && !self.meets_otherwise(tree, pose, &lower.sphere, ghostly) {
            return Answer::Clear;
        }
        let answer = self.respond(&Meeting { tree, pose, owner, lower }, ghostly);
        self.work.undisturbed = false;
        answer
    }

    #[inline(always)]
    fn ground(&self, pose: &Pose) -> Ground {
        Ground { up: pose.up(), allowance: self.work.allowance }
    }

    /// Whether a tree whose polygons the lower sphere misses can still matter.
    #[inline(always)]
    fn meets_otherwise(&self, tree: &Tree, pose: &Pose, lower: &Sphere, ghostly: bool) -> bool {
        // Only an overlap test sees solid space, but one is about to follow an undisturbed walker.
        let overlap = self.work.insert != Insert::Transition || ghostly || self.work.undisturbed;
        // A step probe looks only at the lower sphere.
        if self.work.probing && !overlap {
            return false;
        }
        let upper = self.local_sphere(pose, 1);
        self.mover.has_upper() && tree.touching(upper, None).any()
            || overlap && self.tests_centre() && (tree.buries(lower) || tree.buries(&upper))
            || self.work.insert == Insert::InitialPlacement
    }

    /// The upper sphere, which is the lower one again if there is no other.
    #[inline(never)]
    fn upper(&self, meeting: &Meeting<'a>) -> Touching<'a> {
        meeting.tree.touching(self.local_sphere(meeting.pose, 1), None)
    }

    /// A room is always consulted, and a part only if a sphere comes near its root. That decides only
    /// for a root that is a solid leaf.
    fn is_near(&self, meeting: &Meeting) -> bool {
        let root = meeting.tree.bounds();
        let is_near = |sphere: Sphere| {
            let reach = root.radius + sphere.radius;
            (root.centre - sphere.centre).length_squared() - reach * reach < EPSILON
        };
        matches!(meeting.owner, Owner::Room(_))
            || is_near(meeting.lower.sphere)
            || is_near(self.local_sphere(meeting.pose, 1))
    }

    /// A building's shell is solid throughout, and a mover in its rooms is not buried in it.
    #[inline]
    fn tests_centre(&self) -> bool {
        !(self.work.testing_building && self.work.touches_interior)
    }

    #[inline]
    pub(super) fn local_sphere(&self, pose: &Pose, sphere: usize) -> Sphere {
        let centre = self.check.spot.position.origin + self.check.arms.centres[sphere];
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
    fn respond(&mut self, meeting: &Meeting<'a>, ghostly: bool) -> Answer {
        let Meeting { tree, pose, lower, .. } = meeting;
        let movement = |t: &Self| lower.sphere.centre - t.local_start(pose);
        if self.work.insert != Insert::Transition || ghostly {
            self.test_overlap(meeting)
        } else if self.work.seeking_support {
            let by_corners = self.rules.corners_give_support;
            blocked_if(tree.footing(lower, self.ground(pose), by_corners))
        } else if self.work.probing {
            let depth = self.work.probe_height * self.work.interpolation;
            self.rest_on(meeting, (pose.up() * -depth) * pose.inverse_scale)
        } else if self.work.landing.is_some() {
            self.rest_on(meeting, movement(self))
        } else if self.found.grounded {
            self.walk_into(meeting, movement(self))
        } else {
            self.fly_into(meeting, movement(self))
        }
    }

    #[inline(never)]
    fn test_overlap(&mut self, meeting: &Meeting<'a>) -> Answer {
        if !self.is_near(meeting) {
            return Answer::Clear;
        }
        if TRACED {
            self.trace_overlap(meeting);
        }
        let (tree, centre_test) = (meeting.tree, self.tests_centre());
        if self.work.insert == Insert::InitialPlacement {
            return self.push_out(meeting, centre_test);
        }
        blocked_if(
            tree.overlaps(&meeting.lower, centre_test)
                || tree.overlaps(&self.upper(meeting), centre_test),
        )
    }

    /// An overlap test answers only yes or no, so the polygon is looked up for the trace alone.
    fn trace_overlap(&mut self, meeting: &Meeting<'a>) {
        let touched = |sphere| meeting.tree.strike(&sphere, Vec3::ZERO);
        if let Some(strike) = touched(meeting.lower).or_else(|| touched(self.upper(meeting))) {
            self.touch(meeting, strike.polygon());
        }
    }

    /// The polygon's normal in the landblock's axes.
    #[inline]
    fn touch(&mut self, meeting: &Meeting, polygon: &Polygon) -> Vec3 {
        let normal = meeting.pose.direction(polygon.plane.normal);
        self.trace(|_| {
            let polygon = meeting.tree.index_of(polygon).unwrap_or_default();
            let part = if let Owner::Part(_, part) = meeting.owner { part } else { 0 };
            let feature = Feature::Polygon { part, polygon };
            Event::Touched { surface: meeting.surface(), feature, normal }
        });
        normal
    }

    /// Moves the mover so that its lower centre is at a point of the tree's space.
    #[inline]
    fn shift_to(&mut self, meeting: &Meeting, centre: Vec3) {
        self.shift(
            meeting.pose.direction(centre - meeting.lower.sphere.centre) * meeting.pose.scale,
        );
    }

    /// Backs the lower sphere up along `movement` onto walkable polygons. The upper sphere and steep
    /// polygons are left to a later overlap test.
    #[inline]
    fn rest_on(&mut self, meeting: &Meeting<'a>, movement: Vec3) -> Answer {
        let pose = meeting.pose;
        let rest =
            meeting.tree.rest(&meeting.lower, self.ground(pose), movement, self.work.interpolation);
        let Some(Rest { polygon, centre, interpolation }) = rest else { return Answer::Clear };
        self.work.interpolation = interpolation;
        self.shift_to(meeting, centre);
        if TRACED {
            self.touch(meeting, polygon);
        }
        let plane = pose.plane(self.landblock(), &polygon.plane);
        self.take_contact(
            plane,
            Some(self.check_cell()),
            false,
            ContactSource::Surface(meeting.surface()),
        );
        self.work.walkable = Some(Walkable {
            polygon,
            pose,
            sphere: Sphere { centre, radius: meeting.lower.sphere.radius },
        });
        Answer::Adjusted
    }

    #[inline]
    fn walk_into(&mut self, meeting: &Meeting<'a>, movement: Vec3) -> Answer {
        let lower = meeting.tree.strike(&meeting.lower, movement);
        if let Some(Strike::Struck(polygon)) = lower {
            let normal = self.touch(meeting, polygon);
            return self.step_up(normal);
        }
        // A mover with one sphere never records a graze.
        if !self.mover.has_upper() {
            return Answer::Clear;
        }
        let upper = meeting.tree.strike(&self.upper(meeting), movement);
        let Some(strike) = upper.or(lower) else { return Answer::Clear };
        let normal = self.touch(meeting, strike.polygon());
        if let Strike::Struck(_) = strike {
            return self.slide(normal, 0);
        }
        let by_upper = upper.is_some();
        self.work.graze = Some(Graze { normal: -normal, by_upper, surface: meeting.surface() });
        Answer::Clear
    }

    /// In the air a graze counts the same as a strike.
    fn fly_into(&mut self, meeting: &Meeting<'a>, movement: Vec3) -> Answer {
        let lower = meeting.tree.strike(&meeting.lower, movement);
        let Some(strike) = lower.or_else(|| meeting.tree.strike(&self.upper(meeting), movement))
        else {
            return Answer::Clear;
        };
        let normal = self.touch(meeting, strike.polygon());
        if lower.is_some() && !self.mover.is_path_clipped() {
            self.arm_landing(normal);
            Answer::Adjusted
        } else if lower.is_some() && self.mover.is_perfect_clip() {
            self.stop_at_impact(meeting, strike.polygon(), normal)
        } else {
            self.deflect(normal);
            Answer::Blocked
        }
    }

    /// Searches the sub-step for the last moment at which the lower sphere is clear. ACE's search
    /// fails for every input, and leaves no normal.
    fn stop_at_impact(
        &mut self,
        meeting: &Meeting<'a>,
        first: &'a Polygon,
        normal: Vec3,
    ) -> Answer {
        /// Tries for both phases of the search together.
        const TRIES: usize = 15;
        /// The share of the sub-step to which the impact is found.
        const PRECISION: f32 = 0.02;
        if !self.rules.exact_polygon_impact {
            return Answer::Blocked;
        }
        let start = Sphere { centre: self.local_start(meeting.pose), ..meeting.lower.sphere };
        let movement = meeting.lower.sphere.centre - start.centre;
        let at = |time: f32| Sphere { centre: start.centre + movement * time, ..start };
        let (mut clear, mut blocked, mut tries, mut polygon) = (0.0, 1.0, TRIES, first);

        // First jump to the plane of whatever is struck, until that is clear.
        loop {
            let time = polygon.time_to_reach(&start, movement);
            if time == 1.0 {
                break;
            }
            let Some(Strike::Struck(next)) =
                meeting.tree.strike(&meeting.tree.touching(at(time), None), movement)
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
            match meeting.tree.strike(&meeting.tree.touching(at(time), None), movement) {
                Some(Strike::Struck(_)) => blocked = time,
                _ => clear = time,
            }
            if blocked - clear < PRECISION {
                break;
            }
        }
        self.deflect(normal);
        self.shift_to(meeting, at(clear).centre);
        Answer::Adjusted
    }

    fn push_out(&mut self, meeting: &Meeting, centre_test: bool) -> Answer {
        let mut spheres = [meeting.lower.sphere, self.local_sphere(meeting.pose, 1)];
        match meeting.tree.push_out(
            &mut spheres[..self.mover.sphere_count],
            centre_test,
            self.rules,
        ) {
            PushOut::Clear => Answer::Clear,
            PushOut::Stuck => Answer::Blocked,
            PushOut::To(centre) => {
                // The game leaves the tree's scale out of this one shift.
                self.shift(meeting.pose.direction(centre - meeting.lower.sphere.centre));
                Answer::Adjusted
            }
        }
    }
}

fn blocked_if(blocked: bool) -> Answer {
    if blocked { Answer::Blocked } else { Answer::Clear }
}
