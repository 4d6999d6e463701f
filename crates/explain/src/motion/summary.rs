//! The one sentence that comes first.

use footfall_engine::host::Reply;
use footfall_physics::{Footing, Outcome, Resolution, Vec3};

use super::{MotionKind, TracedMotion};
use crate::steps::{SubStep, SubStepEnd, SubStepKind};
use crate::words::{self, capitalised, place};

/// A distance under this, in metres, prints as 0.00 and is not worth a mention.
const NEGLIGIBLE: f32 = 0.005;
/// A mover that an obstacle turns by less than this, in metres, was stopped rather than slid.
const LEAST_SLIDE: f32 = 0.02;
/// So was one that met it within 15° of square. This is that angle's cosine.
const HEAD_ON: f32 = 0.966;

pub(super) fn of(traced: &TracedMotion, reply: &Reply) -> String {
    let deed = match reply {
        Reply::Resolution(resolution) if traced.motion.kind == MotionKind::Place => {
            traced.placement(resolution)
        }
        Reply::Resolution(resolution) => traced.travel(resolution),
        Reply::Sight(sight) if sight.visible => "is clear".to_owned(),
        _ => format!("is blocked by {}", traced.obstacle.as_deref().unwrap_or("something")),
    };
    let passed = match &traced.passed[..] {
        [] => String::new(),
        passed => format!(", passing through {}", passed.join(" and ")),
    };
    let let_off_edge = match traced.let_off_edge {
        true => ", which edges held on every side, was let off them for one stride and",
        false => "",
    };
    format!("{}{let_off_edge} {deed}{passed}.", capitalised(&traced.motion.mover))
}

impl TracedMotion<'_> {
    fn travel(&self, resolution: &Resolution) -> String {
        let from = place(&self.motion.from.position);
        match (resolution.outcome, &self.obstacle) {
            (Outcome::Ok, Some(obstacle)) => self.obstructed(resolution, obstacle),
            (Outcome::Ok, None) => self.unobstructed(resolution),
            (Outcome::NoCell, _) => format!("stayed at {from}: the move would end in no cell"),
            (Outcome::Still, _) => format!("stayed at {from}: the step is too small to try"),
            (_, Some(obstacle)) => format!(
                "was stopped at {from} by {obstacle}, which it was already pressed against, and \
                 did not move"
            ),
            (_, None) => format!("did not move from {from}: {}", self.why_nothing_happened()),
        }
    }

    fn why_nothing_happened(&self) -> String {
        match self.motion.remembered_slide(self.steps) {
            Some(normal) => format!(
                "it pushes straight into a slide that it remembers (normal {}), though nothing is \
                 in its way now",
                words::vector(normal)
            ),
            None if self.steps.is_empty() => "the move needs too many sub-steps".to_owned(),
            None => "nothing is left of the move once it is bent along the ground".to_owned(),
        }
    }

    fn obstructed(&self, resolution: &Resolution, obstacle: &str) -> String {
        let (from, end) = (&self.motion.from, &resolution.body);
        let (at, short) =
            (place(&end.position), end.position.displacement_to(&self.wanted).length());
        let wanted = from.position.displacement_to(&self.wanted);
        let made = from.position.displacement_to(&end.position);
        // The ground bends a walker's path up and down, so only a turn to the side is a slide.
        let flat = |v: Vec3| if from.on_walkable() { v.with_z(0.0) } else { v };
        let aside = flat(made).reject_from_normalized(flat(wanted).normalize_or_zero()).length();
        let facing =
            |normal: Vec3| flat(normal).normalize_or_zero().dot(flat(-wanted).normalize_or_zero());
        let is_head_on = resolution.collision_normal.is_some_and(|normal| facing(normal) > HEAD_ON);
        let pressed = if self.remembered { ", which it was already pressed against," } else { "" };
        if from.footing() == Footing::Airborne && end.contact.is_some() {
            format!("landed on {obstacle} at {at}")
        } else if aside >= LEAST_SLIDE && !is_head_on {
            format!("slid along {obstacle}{pressed} to {at}, {short:.2} m from where it wanted")
        } else if short < NEGLIGIBLE {
            format!("just touched {obstacle} at {at}")
        } else {
            format!("was stopped by {obstacle}{pressed} at {at}, {short:.2} m short")
        }
    }

    fn unobstructed(&self, resolution: &Resolution) -> String {
        let (from, end) = (&self.motion.from, &resolution.body);
        let (made, at) =
            (from.position.displacement_to(&end.position).length(), place(&end.position));
        let stance = match end.footing() {
            footing if footing == from.footing() => String::new(),
            _ => format!(", and is now {}", words::footing(end)),
        };
        let is_refused = self.steps.iter().any(|step| step.ending == SubStepEnd::Undone);
        match self.motion.remembered_slide(self.steps).map(words::vector) {
            Some(normal) => format!(
                "went {made:.2} m to {at}, turned by a slide that it remembers (normal {normal})\
                 {stance}"
            ),
            None if is_refused => {
                format!("went only {made:.2} m, to {at}: no cell holds the rest of the way{stance}")
            }
            None if self.steps.iter().any(SubStep::climbs) => {
                let rise = from.position.displacement_to(&end.position).z;
                format!("went {made:.2} m to {at}, stepping up on the way ({rise:+.2} m){stance}")
            }
            None => format!("went {made:.2} m to {at} with nothing in its way{stance}"),
        }
    }

    fn placement(&self, resolution: &Resolution) -> String {
        let wanted = place(&self.wanted);
        let tries = self.steps.iter().filter(|step| step.aim == SubStepKind::TrySpot).count();
        let cause = self.obstacle.as_ref().map(|obstacle| format!("{obstacle} is in the way"));
        match resolution.outcome {
            Outcome::Ok => {
                let end = &resolution.body;
                let (at, stance) = (place(&end.position), words::footing(end));
                let away = end.position.displacement_to(&self.wanted).length();
                let cause = cause.map(|cause| format!(", because {cause}")).unwrap_or_default();
                if away < NEGLIGIBLE {
                    format!("was placed where it asked, at {at}, {stance}")
                } else {
                    format!("was placed {stance} at {at}, {away:.2} m from where it asked{cause}")
                }
            }
            Outcome::NoCell => format!("was not placed: no cell holds {wanted}"),
            _ => {
                let cause = cause.unwrap_or_else(|| "it would end in another cell".to_owned());
                let search = if tries > 1 {
                    format!(" or {} spots near it", tries - 1)
                } else {
                    String::new()
                };
                format!("found no room at {wanted}{search}: {cause}")
            }
        }
    }
}
