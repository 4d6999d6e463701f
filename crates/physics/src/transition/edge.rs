//! What a walker does when it finds no ground: walk off, or follow the edge.

use std::ops::ControlFlow::{Break, Continue};

use crate::Vec3;

use super::insert::Round;
use super::{StoodOn, Transition};
use crate::math::unit;
use crate::resolution::Surface;
use crate::trace::{Answer, Event};

impl<const TRACED: bool> Transition<'_, TRACED> {
    /// Ground following has failed. What its probes left behind decides.
    pub(super) fn meet_edge(&mut self) -> Round {
        let contact = self.found.contact;
        let too_steep = contact.valid && contact.plane.normal.z < self.step_limits().least_z;
        let keeps_to_edges = self.found.on_walkable && self.mover.edge_slide;
        let walkable = self.work.walkable.take();
        if !keeps_to_edges || !too_steep && walkable.is_none() && contact.valid {
            self.back_out();
            return Break(Answer::Clear);
        }
        let answer = match walkable {
            _ if too_steep => {
                self.slide_and_back_out(|t| t.slide_along_cliff(contact.plane.normal))
            }
            Some(ledge) => self.slide_and_back_out(|t| t.slide_along_ledge(&ledge)),
            None => self.look_back(),
        };
        self.work.obstruction.get_or_insert(Surface::Edge);
        self.trace(|_| Event::Edge(answer));
        if answer == Answer::Blocked { Break(answer) } else { Continue(answer) }
    }

    /// ACE backs out after sliding, which throws the slide away and keeps only its normal. Its
    /// movers follow the edge from the next sub-step on.
    fn slide_and_back_out(&mut self, slide: impl FnOnce(&mut Self) -> Answer) -> Answer {
        if self.rules.keep_edge_slide {
            self.back_out();
            return slide(self);
        }
        let answer = slide(self);
        self.back_out();
        answer
    }

    /// Finds the edge that was crossed by probing for the polygon that the mover came from.
    fn look_back(&mut self) -> Answer {
        let limits = self.step_limits();
        self.shift(self.current.centres[0] - self.check.centres[0]);
        self.probe(self.mover.probe_plan(limits.down).0, limits.least_z);
        self.back_out();
        let Some(ledge) = self.work.walkable.take() else { return Answer::Blocked };
        self.slide_along_ledge(&StoodOn { sphere: self.local_sphere(ledge.pose, 0), ..ledge })
    }

    /// Follows the line where the steep plane meets the last ground.
    fn slide_along_cliff(&mut self, steep: Vec3) -> Answer {
        let line = crate::math::cross(steep, self.found.last_known.plane.normal);
        let Some(across) = unit(Vec3::new(-line.y, line.x, 0.0)) else { return Answer::Clear };
        let crossed = across.dot(self.travel(0));
        // When `crossed` is negative this doubles it instead of cancelling it, as in the game.
        self.shift(across * -crossed.abs());
        self.deflect(if crossed > 0.0 { -across } else { across });
        Answer::Adjusted
    }

    fn slide_along_ledge(&mut self, ledge: &StoodOn) -> Answer {
        let Some(inward) = ledge.polygon.crossed_edge(ledge.sphere.centre, ledge.pose.up()) else {
            return Answer::Blocked;
        };
        self.work.stepping_up = false;
        let normal = ledge.pose.direction(inward);
        self.slide(if normal.dot(self.travel(0)) > 0.0 { -normal } else { normal }, 0)
    }
}
