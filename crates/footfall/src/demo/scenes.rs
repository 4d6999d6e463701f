//! The scenes. Each prints what the service answered, and checks that it is what should happen.

use anyhow::Context;
use footfall_builder::builtin::{self, Door, Sites};
use footfall_builder::models;
use footfall_client::{Client, proto};
use footfall_engine::host::Object;
use footfall_physics::{Body, Kind, ObjectId, Position, Profile, State, Surface, Vec3};
use footfall_wire::{ToDomain, ToProto};

use super::mover::{DemoMover, RunResult, TICK};

const PLAYER: ObjectId = ObjectId(0x5000_0001);
const GUARD: ObjectId = ObjectId(0x8000_0001);
pub(super) const CLOSED: State = State::HAS_PHYSICS_BSP.union(State::REPORT_COLLISIONS);
/// Where the camera's arm is fixed, above a player's feet.
const HEAD: Vec3 = Vec3::new(0.0, 0.0, 1.5);
/// How near a goal counts as there, in metres.
const ARRIVED: f32 = 0.3;

pub(super) struct MoveScenes {
    client: Client,
    sites: Sites,
    inn_door: Door,
    player: DemoMover,
    /// How many things have not gone as they should.
    pub(super) failures: usize,
}

impl MoveScenes {
    /// Spawns the doors, all closed, and brings in the player.
    pub(super) async fn new(client: Client) -> anyhow::Result<Self> {
        let doors = builtin::doors();
        for door in &doors {
            let object = Object::new(Profile::new(door.id, Kind::Door, CLOSED), models::DOOR);
            let (object, at) = (Some(object.to_proto()), Some(Body::at(door.position).to_proto()));
            client.call(proto::Spawn { object, at, replace: false }).await?;
        }
        let sites = builtin::sites();
        let player = DemoMover::spawn(&client, PLAYER, Kind::Player, sites.outside_door).await?;
        let inn_door = *doors.first().context("the built-in world has no door")?;
        Ok(Self { client, sites, inn_door, player, failures: 0 })
    }

    pub(super) async fn door(&mut self) -> anyhow::Result<()> {
        say!("\nA player runs at the closed door of the inn.");
        let run = self.player.run_to(self.sites.inside_door).await?;
        let stopped = self.was_stopped_by(&run, self.inn_door.id, self.sites.inside_door);
        self.report_line(stopped, format!("Stopped by the door: {}.", describe(&run)));

        say!("\nThe door opens, and the player runs on.");
        let state = Some((CLOSED | State::ETHEREAL).bits());
        let opening = proto::Update { id: self.inn_door.id.0, state, ..Default::default() };
        self.client.call(opening).await?;
        let run = self.player.run_to(self.sites.inside_door).await?;
        let (inside, room) = (self.is_at(self.sites.inside_door), self.player.body.position.cell);
        self.report_line(
            inside,
            format!("Through the door and into room {room}: {}.", describe(&run)),
        );
        Ok(())
    }

    pub(super) async fn stairs(&mut self) -> anyhow::Result<()> {
        say!("\nThe player takes the stairs. It only holds the forward key.");
        self.player.run_to(self.sites.stairs_foot).await?;
        self.flight("Up the stairs", self.sites.stairs_top).await?;
        self.player.teleport(self.sites.cellar_stairs_top).await?;
        self.flight("Down to the cellar", self.sites.cellar_stairs_foot).await
    }

    async fn flight(&mut self, what: &str, end: Position) -> anyhow::Result<()> {
        let RunResult { moves, covered, grounded, .. } = self.player.run_to(end).await?;
        let footing = if grounded { "never off the ground" } else { "at times in the air" };
        let line = format!("{what}: {:+.2} m in {moves} moves, {footing}.", covered.z);
        self.report_line(grounded && self.is_at(end), line);
        Ok(())
    }

    pub(super) async fn wall(&mut self) -> anyhow::Result<()> {
        say!("\nThe player pushes 10 m north and 10 m east, into the town wall.");
        self.player.teleport(self.sites.wall_start).await?;
        let RunResult { covered, hit, .. } = self.player.run(Vec3::new(10.0, 10.0, 0.0)).await?;
        let line =
            format!("Slid along the wall: {:.2} m north, {:.2} m east.", covered.y, covered.x);
        self.report_line(hit.is_some() && covered.y < 1.0 && covered.x > 9.0, line);
        Ok(())
    }

    pub(super) async fn creature(&mut self) -> anyhow::Result<()> {
        say!("\nA guard walks into the road, and the player runs straight at the guard.");
        let crossroads = self.sites.crossroads;
        let side = crossroads.offset(Vec3::new(2.0, 3.0, 0.0));
        let mut guard = DemoMover::spawn(&self.client, GUARD, Kind::Creature, side).await?;
        guard.run(Vec3::new(-2.0, 0.0, 0.0)).await?;
        self.player.teleport(guard.body.position.offset(Vec3::new(0.0, -3.0, 0.0))).await?;
        let run = self.player.run_to(guard.body.position).await?;
        let stopped = self.was_stopped_by(&run, GUARD, guard.body.position);
        self.report_line(stopped, format!("Stopped by the guard: {}.", describe(&run)));
        Ok(())
    }

    pub(super) async fn jump(&mut self) -> anyhow::Result<()> {
        /// Far longer than the jump should take.
        const MOST_TICKS: u32 = 150;
        say!("\nThe player takes a running jump to the east, at full power.");
        let start = self.player.body.position;
        self.player.leap(90.0, 1.0).await?;
        let (mut ticks, mut peak) = (1, 0.0_f32);
        while !self.player.body.on_walkable() && ticks < MOST_TICKS {
            self.player.wait().await?;
            peak = peak.max(self.player.body.position.origin.z - start.origin.z);
            ticks += 1;
        }
        let (far, seconds) =
            (start.displacement_to(&self.player.body.position).x, ticks as f32 * TICK);
        let line = format!("Rose {peak:.2} m, and landed {far:.2} m on after {seconds:.2} s.");
        self.report_line(peak > 1.0 && self.player.body.on_walkable(), line);
        Ok(())
    }

    pub(super) async fn camera(&mut self) -> anyhow::Result<()> {
        const ARM: Vec3 = Vec3::new(0.0, 4.0, 0.0);
        say!("\nThe camera wants to be {} m from the player's head.", ARM.y);
        let open = self.camera_reach(self.sites.paddock, ARM).await?;
        self.report_line(open > ARM.y - 0.01, format!("In the open it stays {open:.2} m out."));
        let walled = self.camera_reach(self.sites.wall_start, ARM).await?;
        self.report_line(
            walled < 1.0,
            format!("1 m from the wall, the camera is pulled in to {walled:.2} m."),
        );
        Ok(())
    }

    /// How far along `arm` the camera gets, with the player at `site`.
    async fn camera_reach(&mut self, site: Position, arm: Vec3) -> anyhow::Result<f32> {
        self.player.teleport(site).await?;
        let head = self.player.body.position.offset(HEAD);
        let (from, to) = (Some(head.to_proto()), Some(head.offset(arm).to_proto()));
        let swept = self.client.call(proto::QueryCamera { from, to, viewer: PLAYER.0 }).await?;
        Ok(head.displacement_to(&swept.to_domain()?.body.position).length())
    }

    fn is_at(&self, goal: Position) -> bool {
        self.player.body.position.displacement_to(&goal).length() < ARRIVED
    }

    fn was_stopped_by(&self, run: &RunResult, id: ObjectId, goal: Position) -> bool {
        run.hit.is_some_and(|(surface, _)| surface == Surface::Object(id)) && !self.is_at(goal)
    }

    pub(super) fn report_line(&mut self, passed: bool, line: String) {
        self.failures += usize::from(!passed);
        say!("  {}{line}", if passed { "" } else { "NOT AS EXPECTED: " });
    }
}

/// How far a run got, and the object that it hit, if any.
fn describe(run: &RunResult) -> String {
    let progress = format!("{:.2} m in {} moves", run.covered.length(), run.moves);
    let Some((Surface::Object(id), normal)) = run.hit else { return progress };
    // Rounding and adding zero keeps "-0.00" out of the text.
    let [x, y, z] =
        normal.normalize_or_zero().to_array().map(|v| (v * 100.0).round() / 100.0 + 0.0);
    format!("{progress}, against object {id} with normal ({x}, {y}, {z})")
}
