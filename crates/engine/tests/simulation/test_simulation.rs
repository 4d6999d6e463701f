//! A world to give orders in, and the usual cast.

use std::sync::Arc;

use footfall_builder::{HOME, Landscape, models};
use footfall_engine::host::{
    Command, Ending, Event, Happening, InstanceId, Limits, Object, Order, QueryPlace, Refusal,
    Reply, Request, Session, Spawn, TICK_SECONDS, Ticked, Universe, Update,
};
use footfall_physics::{
    Body, Kind, ModelId, ObjectId, Outcome, Placement, Position, Profile, Rules, State, Surface,
    Vec3,
};

pub(crate) const WALKER: ObjectId = ObjectId(0x8000_0001);
pub(crate) const OTHER: ObjectId = ObjectId(0x8000_0002);
pub(crate) const DOOR: ObjectId = ObjectId(0x7000_0001);
pub(crate) const SOLID: State = State::HAS_PHYSICS_BSP.union(State::REPORT_COLLISIONS);
pub(crate) const OPEN: State = SOLID.union(State::ETHEREAL);
pub(crate) const DROP: Order = Order::Launch { velocity: None };

pub(crate) fn creature(id: ObjectId) -> Object {
    Object::new(Profile::new(id, Kind::Creature, State::WALKER), models::HUMAN)
}

pub(crate) fn thing(id: ObjectId, model: ModelId, state: State) -> Object {
    Object::new(Profile::new(id, Kind::Object, state), model)
}

pub(crate) fn door(state: State) -> Object {
    Object::new(Profile::new(DOOR, Kind::Door, state), models::DOOR)
}

pub(crate) struct TestSimulation {
    pub(crate) land: Arc<Landscape>,
    pub(crate) session: Session,
    pub(crate) instance: InstanceId,
    /// Every event so far.
    pub(crate) events: Vec<Event>,
}

impl TestSimulation {
    pub(crate) fn new(land: Landscape) -> Self {
        Self::under(Rules::RETAIL, land)
    }

    pub(crate) fn under(rules: Rules, land: Landscape) -> Self {
        let land = Arc::new(land);
        let universe = Universe::new(land.clone(), Limits::default());
        let session = Session::new(universe.create_world("stage", rules).unwrap());
        Self { land, session, instance: InstanceId::default(), events: Vec::new() }
    }

    /// The same world, through a session of its own.
    pub(crate) fn in_instance(&self, instance: u64) -> Self {
        let session = Session::new(self.session.world().clone());
        Self { land: self.land.clone(), session, instance: InstanceId(instance), events: vec![] }
    }

    pub(crate) fn attempt(&mut self, command: impl Into<Command>) -> Result<Reply, Refusal> {
        let (instance, command) = (self.instance, command.into());
        self.session.execute(&Request { instance, time: 0.0, command })
    }

    #[track_caller]
    pub(crate) fn run(&mut self, command: impl Into<Command>) -> Reply {
        self.attempt(command).unwrap()
    }

    pub(crate) fn spawn(&mut self, object: Object, at: Position) {
        self.run(Spawn { object, at: Body::at(at) });
    }

    /// Stands a creature on a point of the floor.
    #[track_caller]
    pub(crate) fn enter(&mut self, id: ObjectId, floor: impl Into<Vec3>) {
        self.stand(creature(id), self.land.stand(floor));
    }

    #[track_caller]
    pub(crate) fn stand(&mut self, object: Object, at: Position) {
        let id = object.profile.id;
        self.spawn(object, at);
        self.run(Command::Place { id, placement: Box::new(Placement::near(at)) });
        assert!(self.body(id).on_walkable());
    }

    pub(crate) fn set_state(&mut self, id: ObjectId, state: State) {
        self.run(Update { id, state: Some(state), ..Update::default() });
    }

    pub(crate) fn order(&mut self, id: ObjectId, order: Order) {
        self.run(order.to(id));
    }

    pub(crate) fn send(&mut self, id: ObjectId, floor: impl Into<Vec3>) {
        self.order(id, Order::Walk { to: self.land.stand(floor), speed: 4.0 });
    }

    pub(crate) fn launch(&mut self, id: ObjectId, velocity: impl Into<Vec3>) {
        self.order(id, Order::Launch { velocity: Some(velocity.into()) });
    }

    pub(crate) fn tick(&mut self, count: u32) -> Ticked {
        let Reply::Ticked(ticked) = self.run(Command::Tick { dt: TICK_SECONDS, count }) else {
            panic!("a tick is answered by Ticked");
        };
        self.events.extend(&ticked.events);
        *ticked
    }

    /// Ticks until every body sleeps. Returns one body as it was after each tick.
    #[track_caller]
    pub(crate) fn play_out(&mut self, followed: ObjectId) -> Vec<Body> {
        let mut track = vec![self.body(followed)];
        while self.tick(1).awake > 0 {
            track.push(self.body(followed));
            assert!(track.len() < 30 * 120, "still awake after two minutes: {:?}", track.last());
        }
        track
    }

    pub(crate) fn object(&mut self, id: ObjectId) -> (Object, Body) {
        let Reply::Registered(found) = self.run(Command::Get(id)) else { panic!() };
        (found.object, found.body)
    }

    pub(crate) fn body(&mut self, id: ObjectId) -> Body {
        self.object(id).1
    }

    /// Where an object is, in the coordinates that the scene was built in.
    pub(crate) fn at(&mut self, id: ObjectId) -> Vec3 {
        point(&self.body(id))
    }

    pub(crate) fn happenings(&self, id: ObjectId) -> Vec<Happening> {
        self.events.iter().filter(|event| event.id == id).map(|event| event.what).collect()
    }

    pub(crate) fn freed_from(&self, id: ObjectId) -> Vec<Surface> {
        let solid = |what| match what {
            Happening::Freed { solid, .. } => Some(solid),
            _ => None,
        };
        self.happenings(id).into_iter().filter_map(solid).collect()
    }

    pub(crate) fn endings(&self, id: ObjectId) -> Vec<Ending> {
        let ending = |what| match what {
            Happening::Ended { ending, .. } => Some(ending),
            _ => None,
        };
        self.happenings(id).into_iter().filter_map(ending).collect()
    }

    #[track_caller]
    pub(crate) fn assert_arrived(&mut self, id: ObjectId, floor: impl Into<Vec3>) {
        assert_eq!(self.endings(id), [Ending::Arrived], "at {}", self.at(id));
        assert_near(self.at(id), floor, 0.05);
        self.assert_stands_free(id);
    }

    /// It is on the ground, and a placement where it is leaves it there.
    #[track_caller]
    pub(crate) fn assert_stands_free(&mut self, id: ObjectId) {
        let (object, body) = self.object(id);
        let placement = Placement::near(body.position);
        let Reply::Resolution(placed) = self.run(QueryPlace { object, placement }) else {
            panic!()
        };
        assert!(body.on_walkable() && placed.outcome == Outcome::Ok, "{body:?}");
        assert_near(point(&placed.body), point(&body), 0.02);
    }
}

pub(crate) fn point(body: &Body) -> Vec3 {
    body.position.origin_in(HOME)
}

/// The metres walked along a track.
pub(crate) fn length(track: &[Body]) -> f32 {
    track.windows(2).map(|pair| point(&pair[0]).distance(point(&pair[1]))).sum()
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not near {expected}");
}
