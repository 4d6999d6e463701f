//! A world to act scenes in, and the usual cast.

use std::sync::Arc;

use footfall_builder::{HOME, Landscape, models};
use footfall_engine::host::{
    Command, InstanceId, Limits, Object, QueryCamera, Refusal, Registered, Reply, Request, Session,
    Spawn, Universe, Update,
};
use footfall_physics::{
    Body, CellId, Kind, ModelId, ObjectId, Outcome, Placement, Position, Profile, Resolution,
    Rules, State, Vec3,
};

pub(crate) const PLAYER: ObjectId = ObjectId(0x5000_0001);
pub(crate) const DOOR: ObjectId = ObjectId(0x7000_0001);
/// The radius of a human's spheres.
pub(crate) const RADIUS: f32 = 0.48;
/// How far a runner goes in one frame.
pub(crate) const STRIDE: f32 = 0.25;
pub(crate) const CLOSED: State = State::HAS_PHYSICS_BSP.union(State::REPORT_COLLISIONS);
pub(crate) const OPEN: State = CLOSED.union(State::ETHEREAL);

pub(crate) fn player() -> Object {
    Object::new(Profile::new(PLAYER, Kind::Player, State::WALKER), models::HUMAN)
}

pub(crate) fn creature(id: u64) -> Object {
    Object::new(Profile::new(ObjectId(id), Kind::Creature, State::WALKER), models::HUMAN)
}

pub(crate) fn door() -> Object {
    Object::new(Profile::new(DOOR, Kind::Door, CLOSED), models::DOOR)
}

pub(crate) fn thing(id: u64, model: ModelId, state: State) -> Object {
    Object::new(Profile::new(ObjectId(id), Kind::Object, state), model)
}

/// Where a result lies, in the coordinates that the scene was built in.
pub(crate) fn end(resolution: &Resolution) -> Vec3 {
    resolution.body.position.origin_in(HOME)
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

pub(crate) struct TestScene {
    pub(crate) land: Arc<Landscape>,
    /// The instance that commands go to.
    pub(crate) instance: InstanceId,
    pub(crate) session: Session,
}

impl TestScene {
    pub(crate) fn new(land: Landscape) -> Self {
        Self::under(Rules::RETAIL, land)
    }

    pub(crate) fn under(rules: Rules, land: impl Into<Arc<Landscape>>) -> Self {
        let land = land.into();
        let world = Universe::new(land.clone(), Limits::default()).create_world("stage", rules);
        Self { session: Session::new(world.unwrap()), land, instance: InstanceId::default() }
    }

    pub(crate) fn attempt(&mut self, command: impl Into<Command>) -> Result<Reply, Refusal> {
        self.session.execute(&Request {
            instance: self.instance,
            time: 0.0,
            command: command.into(),
        })
    }

    #[track_caller]
    pub(crate) fn run(&mut self, command: impl Into<Command>) -> Reply {
        self.attempt(command).unwrap()
    }

    #[track_caller]
    pub(crate) fn resolve(&mut self, command: impl Into<Command>) -> Resolution {
        match self.run(command) {
            Reply::Resolution(resolution) => resolution,
            other => panic!("expected a resolution, got {other:?}"),
        }
    }

    pub(crate) fn get(&mut self, id: ObjectId) -> Registered {
        match self.run(Command::Get(id)) {
            Reply::Registered(registered) => *registered,
            other => panic!("expected an object, got {other:?}"),
        }
    }

    pub(crate) fn shadows(&mut self, id: ObjectId) -> Vec<CellId> {
        self.get(id).cells
    }

    /// Registers an object exactly there, or puts it there if it is registered already.
    pub(crate) fn spawn(&mut self, object: Object, at: Position) {
        let spawn = Box::new(Spawn { object, at: Body::at(at) });
        self.run(Command::Spawn { spawn, replace: true });
    }

    pub(crate) fn set_state(&mut self, id: ObjectId, state: State) {
        self.run(Update { id, state: Some(state), ..Update::default() });
    }

    pub(crate) fn place(&mut self, id: ObjectId, placement: Placement) -> Resolution {
        self.resolve(Command::Place { id, placement: Box::new(placement) })
    }

    /// Stands an object on the ground at a position where it must fit.
    #[track_caller]
    pub(crate) fn stand(&mut self, object: Object, at: Position) -> Resolution {
        let id = object.profile.id;
        self.spawn(object, at);
        let placed = self.place(id, Placement::near(at));
        assert!(placed.outcome == Outcome::Ok && placed.body.on_walkable(), "{at:?}: {placed:?}");
        assert_near(at.displacement_to(&placed.body.position), Vec3::ZERO, 0.01);
        placed
    }

    /// Stands the player on this point of the floor.
    #[track_caller]
    pub(crate) fn enter(&mut self, floor: impl Into<Vec3>) -> Resolution {
        self.stand(player(), self.land.stand(floor))
    }

    /// One move of the player, however long.
    pub(crate) fn dash(&mut self, by: impl Into<Vec3>) -> Resolution {
        let to = self.get(PLAYER).body.position.offset(by.into());
        self.resolve(Command::Move { id: PLAYER, to, velocity: None })
    }

    /// The player holds one direction for as many strides as `by` is long.
    pub(crate) fn strides(&mut self, by: impl Into<Vec3>, stride: f32) -> Vec<Resolution> {
        let by = by.into();
        let count = (by.length() / stride).ceil();
        (0..count as usize).map(|_| self.dash(by / count)).collect()
    }

    /// As `strides` at a runner's pace, never losing the ground. Returns where that ends.
    #[track_caller]
    pub(crate) fn walk(&mut self, by: impl Into<Vec3>) -> Vec3 {
        let strides = self.strides(by, STRIDE);
        assert_grounded(&strides);
        end(strides.last().unwrap())
    }

    /// The player heads for a position until it is there, never losing the ground.
    #[track_caller]
    pub(crate) fn walk_to(&mut self, goal: Position, stride: f32) {
        let left = |scene: &mut Self| scene.get(PLAYER).body.position.displacement_to(&goal);
        for _ in 0..(3.0 * left(self).length() / stride) as usize + 3 {
            let way = left(self).with_z(0.0);
            if way.length() > 0.005 {
                assert_grounded(&[self.dash(way.clamp_length_max(stride))]);
            }
        }
        let at = self.get(PLAYER).body.position;
        assert!(left(self).length() < 0.02 && at.cell == goal.cell, "{at:?} is not {goal:?}");
    }

    /// The player's camera, swung from one point towards another.
    pub(crate) fn camera(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Resolution {
        let (head, eye) = (from.into(), to.into());
        let from = self.land.locate(head);
        self.resolve(QueryCamera { from, to: from.offset(eye - head), viewer: Some(PLAYER) })
    }
}

#[track_caller]
pub(crate) fn assert_grounded(strides: &[Resolution]) {
    for stride in strides {
        assert!(stride.body.on_walkable(), "lost the ground: {stride:?}");
    }
}
