//! The crowd that ACE was timed on: human-sized creatures that stride about a square.

use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use footfall_engine::host::{
    Command, InstanceId, Object, QueryGround, QueryPlace, Reply, Request, Session, Spawn, World,
};
use footfall_physics::{
    Body, Kind, LANDBLOCK_SIDE, LandblockId, ModelId, ObjectId, Outcome, Placement, Position,
    Profile, Rotation, State, Vec3,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The human male, in the game's data and in the built-in world.
pub const HUMAN: ModelId = ModelId(0x0200_0001);
/// Metres a tick.
const STRIDE: f32 = 0.2;
/// The mean number of ticks between one creature's random turns.
const TICKS_PER_TURN: u32 = 60;

/// Registered creatures in a square at the centre of a landblock.
pub struct Crowd {
    session: Session,
    instance: InstanceId,
    half_side: f32,
    creatures: Vec<Creature>,
    random: ChaCha8Rng,
}

struct Creature {
    id: ObjectId,
    at: Position,
    stride: Vec3,
    facing: Rotation,
}

impl Creature {
    fn head(&mut self, direction: Vec3) {
        self.stride = direction.with_z(0.0).normalize_or(Vec3::Y) * STRIDE;
        self.facing = Rotation::from_heading(footfall_physics::heading_of(self.stride));
    }
}

impl Crowd {
    /// Stands `count` creatures on random free spots. The same arguments give the same crowd.
    pub fn gather(
        world: &Arc<World>,
        instance: InstanceId,
        landblock: LandblockId,
        count: usize,
        side: f32,
    ) -> Result<Self> {
        /// Tries for each creature before the square is taken to be full.
        const TRIES: usize = 200;
        let (session, random) = (Session::new(Arc::clone(world)), ChaCha8Rng::seed_from_u64(1));
        let mut crowd =
            Self { session, instance, half_side: side / 2.0, creatures: Vec::new(), random };
        for index in 0..count {
            let id = ObjectId(u64::from(landblock.raw()) << 32 | index as u64);
            let object = Object::new(Profile::new(id, Kind::Creature, State::WALKER), HUMAN);
            let free = (0..TRIES).find_map(|_| crowd.try_spot(&object, landblock).transpose());
            let at = free.with_context(|| format!("{landblock} has no room for {count}"))??;
            crowd.execute(Spawn { object, at }.into())?;
            let (stride, facing) = Default::default();
            let mut creature = Creature { id, at: at.position, stride, facing };
            creature.head(random_direction(&mut crowd.random));
            crowd.creatures.push(creature);
        }
        Ok(crowd)
    }

    fn try_spot(&mut self, object: &Object, landblock: LandblockId) -> Result<Option<Body>> {
        let [x, y] = [(); 2].map(|()| {
            self.random.random_range(-self.half_side..self.half_side) + LANDBLOCK_SIDE / 2.0
        });
        let Reply::Ground(Some(ground)) =
            self.execute(QueryGround { landblock, point: [x, y] }.into())?
        else {
            return Ok(None);
        };
        let placement =
            Placement::exactly(Position::new(ground.cell, Vec3::new(x, y, ground.height)));
        Ok(match self.execute(QueryPlace { object: object.clone(), placement }.into())? {
            Reply::Resolution(placed)
                if placed.outcome == Outcome::Ok && placed.body.on_walkable() =>
            {
                Some(placed.body)
            }
            _ => None,
        })
    }

    fn execute(&mut self, command: Command) -> Result<Reply> {
        Ok(self.session.execute(&Request { instance: self.instance, ..command.into() })?)
    }

    /// Where each creature stands.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> {
        self.creatures.iter().map(|creature| creature.at)
    }

    /// Moves and commits each creature once. One that has left the square turns back.
    pub fn tick(&mut self) -> Result<()> {
        for creature in &mut self.creatures {
            let from_centre =
                creature.at.origin.with_z(0.0) - Vec3::new(1.0, 1.0, 0.0) * LANDBLOCK_SIDE / 2.0;
            if from_centre.abs().max_element() > self.half_side
                && from_centre.dot(creature.stride) > 0.0
            {
                creature.head(-from_centre);
            } else if self.random.random_ratio(1, TICKS_PER_TURN) {
                creature.head(random_direction(&mut self.random));
            }
            let to = Position { rotation: creature.facing, ..creature.at.offset(creature.stride) };
            let command = Command::Move { id: creature.id, to, velocity: None };
            match &self.session.execute(&Request { instance: self.instance, ..command.into() })? {
                Reply::Resolution(moved) => creature.at = moved.body.position,
                other => bail!("a move was answered with {other:?}"),
            }
        }
        Ok(())
    }
}

fn random_direction(random: &mut ChaCha8Rng) -> Vec3 {
    Rotation::about(Vec3::Z, random.random_range(0.0..TAU)).rotate(Vec3::Y)
}
