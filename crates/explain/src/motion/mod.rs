//! Explaining one transition: a move, a step, a placement, a sweep or a line of sight.

use footfall_engine::host::{
    Command, Object, QueryCamera, QueryMove, QueryPlace, QuerySight, QueryStep, QuerySweep, Reply,
    Request, Session,
};
mod summary;

use footfall_physics::trace::Event;
use footfall_physics::{
    Body, CAMERA_RADIUS, CellId, Outcome, Placement, Position, Resolution, Sphere, Surface, Vec3,
};

use crate::details::Details;
use crate::events::{ContactOrigin, Hit, NestedEvent};
use crate::picture::{Neighbourhood, Picture};
use crate::steps::{EventLog, SubStep, SubStepEnd, SubStepKind, last_of};
use crate::words;

/// What a transition was asked, taken down before it changes anything.
pub(crate) struct Motion {
    kind: MotionKind,
    /// "player 0x50000001", "the camera".
    mover: String,
    /// For a placement, the wanted spot.
    from: Body,
    /// Unknown for a step or a line of sight until it has been traced.
    to: Option<Position>,
    object: Option<Object>,
    spheres: Vec<Sphere>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MotionKind {
    Move,
    Step,
    Place,
    Sight,
}

/// What the trace shows of a transition.
struct TracedMotion<'a> {
    motion: &'a Motion,
    steps: &'a [SubStep],
    wanted: Position,
    /// The name of what last stopped or turned the mover.
    obstacle: Option<String>,
    /// Whether that was met by an earlier move, whose slide the mover remembers.
    remembered: bool,
    /// Whether it was let off an edge, since it could go nowhere else.
    let_off_edge: bool,
    /// The objects that it touched and was not stopped by.
    passed: Vec<String>,
}

impl Motion {
    /// `None` if the command is no transition, or is going to be refused.
    pub(crate) fn of(session: &Session, request: &Request) -> Option<Self> {
        let registered = |id| session.world().find(request.instance, id);
        let body = |kind, object: &Object, from, to| Self::body(session, kind, object, from, to);
        let launched = |mut from: Body, velocity: &Option<Vec3>| {
            velocity.inspect(|&velocity| from.launch(velocity));
            from
        };
        match &request.command {
            Command::Move { id, to, velocity } => registered(*id).and_then(|it| {
                body(MotionKind::Move, &it.object, launched(it.body, velocity), Some(*to))
            }),
            Command::Step { id, velocity, .. } => registered(*id).and_then(|it| {
                body(MotionKind::Step, &it.object, launched(it.body, velocity), None)
            }),
            Command::Drive(drive) => registered(drive.id)
                .and_then(|it| body(MotionKind::Step, &it.object, it.body, None)),
            Command::Place { id, placement } => {
                body(MotionKind::Place, &registered(*id)?.object, spot(placement)?, None)
            }
            Command::QueryMove(query) => {
                let QueryMove { object, from, to } = &**query;
                body(MotionKind::Move, object, *from, Some(*to))
            }
            Command::QueryStep(query) => {
                let QueryStep { object, from, .. } = &**query;
                body(MotionKind::Step, object, *from, None)
            }
            Command::QueryPlace(query) => {
                let QueryPlace { object, placement } = &**query;
                body(MotionKind::Place, object, spot(placement)?, None)
            }
            Command::QuerySweep(query) => {
                let QuerySweep { from, to, radius, .. } = &**query;
                Some(Self::sphere(MotionKind::Move, "the sphere", *from, Some(*to), *radius))
            }
            Command::QueryCamera(query) => {
                let QueryCamera { from, to, .. } = &**query;
                Some(Self::sphere(MotionKind::Move, "the camera", *from, Some(*to), CAMERA_RADIUS))
            }
            Command::QuerySight(query) => {
                let QuerySight { looker, target } = &**query;
                let (looker, target) = (registered(*looker)?, registered(*target)?);
                let [a, b] = [&looker, &target].map(|it| words::object(&it.object.profile));
                let name = format!("the line of sight from {a} to {b}");
                Some(Self::sphere(MotionKind::Sight, &name, looker.body.position, None, 0.0))
            }
            _ => None,
        }
    }

    fn body(
        session: &Session,
        kind: MotionKind,
        object: &Object,
        from: Body,
        to: Option<Position>,
    ) -> Option<Self> {
        let (mover, spheres) = (words::object(&object.profile), spheres_of(session, object)?);
        Some(Self { kind, mover, from, to, object: Some(object.clone()), spheres })
    }

    fn sphere(
        kind: MotionKind,
        name: &str,
        from: Position,
        to: Option<Position>,
        radius: f32,
    ) -> Self {
        let spheres = vec![Sphere { centre: Vec3::ZERO, radius }];
        Self { kind, mover: name.to_owned(), from: Body::at(from), to, object: None, spheres }
    }

    /// Puts into words and a picture what `log` holds.
    pub(crate) fn details(
        mut self,
        session: &mut Session,
        request: &Request,
        log: &EventLog,
        reply: &Reply,
    ) -> Details {
        if let (MotionKind::Sight, Some((eye, _))) = (self.kind, log.events.first()) {
            self.from.position = *eye;
        }
        let passed = log.events.iter().map(|(at, _)| at);
        let around =
            Neighbourhood::of(session, request, &self.from.position, passed.chain(&self.to));
        let steps = log.sub_steps(&|surface| around.named_surface(surface));
        let resolution = if let Reply::Resolution(it) = reply { Some(it) } else { None };
        let blocker = blocker_in(reply);
        let recalled = blocker.is_none().then(|| self.recall(session, request, &steps, &around));
        let (recalled_surface, recalled_steps) = recalled.flatten().unzip();
        let surface = blocker.or(recalled_surface);
        let deciding_steps = recalled_steps.as_deref().unwrap_or(&steps);
        let hit = surface.and_then(|surface| last_hit_on(surface, deciding_steps));
        let touched = resolution.iter().flat_map(|it| &it.collided).map(|&id| Surface::Object(id));
        let traced = TracedMotion {
            motion: &self,
            steps: &steps,
            wanted: self.wanted(&steps),
            obstacle: surface
                .map(|it| hit.map_or_else(|| around.named_surface(it).name, Hit::name)),
            remembered: recalled_surface.is_some(),
            let_off_edge: matches!(log.events.first(), Some((_, Event::EdgeTrap))),
            passed: (touched.filter(|&it| around.is_ethereal(it)))
                .map(|it| around.named_surface(it).name)
                .collect(),
        };
        let mut picture = Picture::new(&self.from.position, &self.spheres);
        picture.set_wanted(&traced.wanted);
        picture.add_path(self.path(&steps, resolution));
        picture.add_surroundings(&around, self.object.as_ref().map(|object| object.profile.id));
        picture.mark(
            deciding_steps
                .iter()
                .filter(|step| step.aim != SubStepKind::Settle)
                .flat_map(SubStep::hits),
        );
        picture.highlight(surface.map(|surface| around.named_surface(surface)), hit);
        Details {
            summary: summary::of(&traced, reply),
            facts: traced.facts(resolution),
            hit: hit.cloned(),
            picture: Some(picture),
            sub_steps: steps,
            ..Details::default()
        }
    }

    /// A body that remembers a slide is turned before it touches anything, so its trace names no
    /// obstacle. Asking again without that memory finds the obstacle, if it is still there.
    fn recall(
        &self,
        session: &mut Session,
        request: &Request,
        steps: &[SubStep],
        around: &Neighbourhood,
    ) -> Option<(Surface, Vec<SubStep>)> {
        self.remembered_slide(steps)?;
        let from = Body { sliding_normal: None, ..self.from };
        let query = QueryMove { object: self.object.clone()?, from, to: self.wanted(steps) };
        let again = Request { command: query.into(), ..request.clone() };
        let mut log = EventLog::default();
        let surface = blocker_in(&session.execute_observed(&again, &mut log).ok()?)?;
        Some((surface, log.sub_steps(&|surface| around.named_surface(surface))))
    }

    /// The normal of the slide that it came with, if that bent its first sub-step.
    fn remembered_slide(&self, steps: &[SubStep]) -> Option<Vec3> {
        let SubStepKind::Travel { wanted, offset } = steps.first()?.aim else { return None };
        // A world forgets the slide of a registered mover whose obstacle has changed.
        let is_bent = |wall: &Vec3| offset.dot(*wall) > wanted.dot(*wall) / 2.0;
        self.from.sliding_normal.filter(|wall| wanted.dot(*wall) < 0.0).filter(is_bent)
    }

    fn wanted(&self, steps: &[SubStep]) -> Position {
        let shares = steps.iter().map(|step| match step.aim {
            SubStepKind::Travel { wanted, .. } => wanted,
            _ => Vec3::ZERO,
        });
        self.to.unwrap_or_else(|| self.from.position.offset(shares.sum()))
    }

    fn path(&self, steps: &[SubStep], resolution: Option<&Resolution>) -> Vec<Position> {
        if resolution.is_some_and(|it| !matches!(it.outcome, Outcome::Ok | Outcome::NoCell)) {
            return Vec::new();
        }
        steps
            .iter()
            .filter(|step| step.ending == SubStepEnd::Accepted)
            .map(|step| step.at.0)
            .collect()
    }
}

impl TracedMotion<'_> {
    fn facts(&self, resolution: Option<&Resolution>) -> Vec<(&'static str, String)> {
        let from = &self.motion.from;
        let stance = |body: &Body| match self.motion.object {
            Some(_) => format!("{:#}, {}", body.position, words::footing(body)),
            None => format!("{:#}", body.position),
        };
        let mut facts = Vec::new();
        if self.motion.kind != MotionKind::Place {
            facts.push(("From", stance(from)));
        }
        facts.extend(from.sliding_normal.map(|normal| ("Sliding on", words::vector(normal))));
        facts.push(("Wanted", format!("{:#}", self.wanted)));
        if let Some(it) = resolution.filter(|it| it.outcome == Outcome::Ok) {
            facts.push(("Ended", stance(&it.body)));
            facts.extend(it.collision_normal.map(|normal| ("Normal", words::vector(normal))));
            let support = it.body.contact.map(|_| self.support());
            facts.extend(support.map(|support| ("Contact", support)));
        }
        facts
    }

    fn support(&self) -> String {
        let pick = |event: &NestedEvent| match event {
            NestedEvent::Contact(support) => Some(ContactOrigin::to_string(support)),
            _ => None,
        };
        let last = self.steps.iter().rev().find_map(|step| last_of(&step.events, &pick));
        last.unwrap_or_else(|| "the plane that it came with".to_owned())
    }
}

/// The spheres with which an object moves, scaled.
pub(crate) fn spheres_of(session: &Session, object: &Object) -> Option<Vec<Sphere>> {
    let model = session.world().atlas().model(object.setup, object.motion_table).ok()?;
    let scale = object.profile.scale;
    let scaled = |s: &Sphere| Sphere { centre: s.centre * scale, radius: s.radius * scale };
    Some(model.spheres.iter().take(2).map(scaled).collect())
}

fn spot(placement: &Placement) -> Option<Body> {
    Some(Body::at(Position::from_frame(CellId::new(placement.cell)?, placement.frame)))
}

fn blocker_in(reply: &Reply) -> Option<Surface> {
    match reply {
        Reply::Resolution(resolution) => resolution.hit,
        Reply::Sight(sight) => sight.blocked_by,
        _ => None,
    }
}

/// A room is both floor and walls, so a hit in travel counts before one of a probe for the ground.
pub(crate) fn last_hit_on(surface: Surface, steps: &[SubStep]) -> Option<&Hit> {
    let steps = || steps.iter().rev().filter(|step| step.aim != SubStepKind::Settle);
    let is_on = |hit: &&Hit| hit.surface.surface == surface;
    let in_a_probe = || {
        steps().find_map(|step| {
            last_of(&step.events, &|event| match event {
                NestedEvent::Hit(hit) => Some(hit).filter(is_on),
                _ => None,
            })
        })
    };
    steps().find_map(|step| step.hits().rfind(is_on)).or_else(in_a_probe)
}
