//! A registered human, driven by its keys a tick at a time over a stream.

use anyhow::{anyhow, bail, ensure};
use footfall_builder::models;
use footfall_client::{Client, Stream, proto};
use footfall_engine::host::{Command, Drive, Keys, Object, PlayerLimits, Reply, Spawn};
use footfall_physics::{
    Body, Kind, ObjectId, Outcome, Placement, Position, Profile, Resolution, State, Surface, Vec3,
    heading_of,
};
use footfall_wire::{ToProto, reply_to_domain};

/// Seconds in a tick of the game.
pub(super) const TICK: f32 = 1.0 / 30.0;
const LIMITS: PlayerLimits = PlayerLimits { run_speed: 6.0, jump_height: 1.5 };

pub(super) struct DemoMover {
    pub(super) id: ObjectId,
    pub(super) body: Body,
    stream: Stream,
}

/// What came of a run.
pub(super) struct RunResult {
    pub(super) moves: u32,
    /// From where it began to where it ended.
    pub(super) covered: Vec3,
    /// The last thing that stopped or turned it, and that thing's normal.
    pub(super) hit: Option<(Surface, Vec3)>,
    /// Whether every move ended on walkable ground.
    pub(super) grounded: bool,
}

impl DemoMover {
    pub(super) async fn spawn(
        client: &Client,
        id: ObjectId,
        kind: Kind,
        at: Position,
    ) -> anyhow::Result<Self> {
        let mut mover = Self { id, body: Body::at(at), stream: client.stream().await? };
        let object = Object::new(Profile::new(id, kind, State::WALKER), models::HUMAN);
        mover.send(Spawn { object, at: mover.body }.into()).await?;
        mover.teleport(at).await?;
        mover.send(Command::SetLimits { id, limits: LIMITS }).await?;
        Ok(mover)
    }

    pub(super) async fn teleport(&mut self, to: Position) -> anyhow::Result<()> {
        let placement = Box::new(Placement::near(to));
        let outcome = self.resolve(Command::Place { id: self.id, placement }).await?.outcome;
        ensure!(outcome == Outcome::Ok, "{} cannot be placed in {}", self.id, to.cell);
        Ok(())
    }

    /// Runs in one direction for as long as it would take to cover `way` unhindered.
    pub(super) async fn run(&mut self, way: Vec3) -> anyhow::Result<RunResult> {
        let (start, seconds) = (self.body.position, way.with_z(0.0).length() / LIMITS.run_speed);
        let moves = (seconds / TICK).round() as u32;
        let frame = Drive { dt: seconds / moves as f32, ..self.running(heading_of(way)) };
        let (mut hit, mut grounded) = (None, true);
        for _ in 0..moves {
            let moved = self.resolve(frame.into()).await?;
            hit = moved.hit.zip(moved.collision_normal).or(hit);
            grounded &= moved.body.on_walkable();
        }
        Ok(RunResult { moves, covered: start.displacement_to(&self.body.position), hit, grounded })
    }

    pub(super) async fn run_to(&mut self, goal: Position) -> anyhow::Result<RunResult> {
        self.run(self.body.position.displacement_to(&goal)).await
    }

    /// Runs for a tick on this heading, jumping with this power.
    pub(super) async fn leap(&mut self, heading: f32, jump: f32) -> anyhow::Result<()> {
        self.resolve(Drive { jump, ..self.running(heading) }.into()).await.map(drop)
    }

    /// Lets a tick pass with no key down.
    pub(super) async fn wait(&mut self) -> anyhow::Result<()> {
        self.resolve(Drive { id: self.id, dt: TICK, ..Drive::default() }.into()).await.map(drop)
    }

    fn running(&self, heading: f32) -> Drive {
        let keys = Keys::FORWARD | Keys::RUN;
        Drive { id: self.id, dt: TICK, keys, heading: Some(heading), jump: 0.0 }
    }

    async fn resolve(&mut self, command: Command) -> anyhow::Result<Resolution> {
        let Reply::Resolution(resolution) = self.send(command).await? else {
            bail!("the reply is not a resolution");
        };
        self.body = resolution.body;
        Ok(resolution)
    }

    async fn send(&mut self, command: Command) -> anyhow::Result<Reply> {
        let command = proto::Command { action: Some(command.to_proto()), ..Default::default() };
        let replies = self.stream.exchange(vec![command]).await?;
        reply_to_domain(&replies[0]).map_err(|refusal| anyhow!(refusal.message))
    }
}
