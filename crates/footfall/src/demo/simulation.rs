//! The scenes in which the service moves things itself, while the demo only watches.

use anyhow::Context;
use footfall_builder::{builtin, models};
use footfall_client::proto::order::What;
use footfall_client::{Client, proto};
use footfall_engine::host::{Cause, Ending, Event, Happening, Object};
use footfall_physics::{Body, Kind, ObjectId, Position, Profile, State, Surface, Vec3};
use footfall_wire::{ToDomain, ToProto};

const DRUDGE: ObjectId = ObjectId(0x8000_0101);
const ARROW: ObjectId = ObjectId(0x8000_0102);
/// An instance of its own, so that the other scenes' objects are not in the way.
const INSTANCE: u64 = 7;
/// Metres a second: a skilled player's run, which keeps the demo short.
const SPEED: f32 = 12.0;

struct WatchingClient {
    client: Client,
    watch: footfall_client::Watch,
}

/// Returns whether each thing went as it should, with a line that tells of it.
pub(super) async fn play(
    client: &Client,
    mut report_line: impl FnMut(bool, String),
) -> anyhow::Result<()> {
    let (sites, client) = (builtin::sites(), client.in_instance(INSTANCE));
    let door = *builtin::doors().first().context("the built-in world has no door")?;
    let mut watcher =
        WatchingClient { watch: client.watch(&[builtin::VILLAGE.raw()]).await?, client };
    let closed = Profile::new(door.id, Kind::Door, State::HAS_PHYSICS_BSP);
    watcher.spawn(Object::new(closed, models::DOOR), door.position).await?;
    let drudge = Profile::new(DRUDGE, Kind::Creature, State::WALKER);
    watcher.spawn(Object::new(drudge, models::HUMAN), sites.outside_door).await?;

    say!("\nA creature outside the closed inn is told to walk to its upper floor.");
    let (ending, _, _) = watcher.walk(sites.upstairs).await?;
    report_line(
        ending == Ending::Unreachable(Cause::ClosedDoor(door.id)),
        format!("It is {ending}."),
    );

    say!("\nThe door opens, and it is told again. It finds the way by itself.");
    let state = Some((closed.state | State::ETHEREAL).bits());
    watcher.client.call(proto::Update { id: door.id.0, state, ..Default::default() }).await?;
    let (ending, seconds, end) = watcher.walk(sites.upstairs).await?;
    let climb = sites.outside_door.displacement_to(&end).z;
    let line =
        format!("It has {ending} after {seconds:.1} s, {climb:.1} m up in room {}.", end.cell);
    report_line(ending == Ending::Arrived, line);

    say!("\nAn arrow is shot at the town wall, from 20 m, at 50 m/s.");
    let bow = sites.wall_start.offset(Vec3::new(15.0, -19.0, 1.5));
    let arrow = Profile::new(ARROW, Kind::Object, State::MISSILE | State::INELASTIC);
    watcher.spawn(Object::new(arrow, models::ARROW), bow.outdoors().unwrap_or(bow)).await?;
    let velocity = Some((Vec3::Y * 50.0).to_proto());
    let event = watcher.order(ARROW, What::Launch(proto::Launch { velocity }), |_| true).await?;
    let flown = bow.displacement_to(&event.position).length();
    let hit = matches!(event.what, Happening::Collided { with: Surface::Scenery { .. }, .. });
    report_line(
        hit && (19.5..20.0).contains(&flown),
        format!("It reports its hit after {flown:.2} m."),
    );
    Ok(())
}

impl WatchingClient {
    async fn spawn(&self, object: Object, at: Position) -> anyhow::Result<()> {
        let (object, at) = (Some(object.to_proto()), Some(Body::at(at).to_proto()));
        Ok(self.client.call(proto::Spawn { object, at, replace: false }).await.map(drop)?)
    }

    /// How the creature's walk ends, after how many seconds, and where.
    async fn walk(&mut self, to: Position) -> anyhow::Result<(Ending, f64, Position)> {
        let walk = What::Walk(proto::Walk { to: Some(to.to_proto()), speed: SPEED });
        match self.order(DRUDGE, walk, |what| matches!(what, Happening::Ended { .. })).await? {
            Event { what: Happening::Ended { ending, seconds }, position, .. } => {
                Ok((ending, seconds, position))
            }
            other => anyhow::bail!("{other:?} is not the end of a walk"),
        }
    }

    /// Gives an order, and watches for the object's first event that is `wanted`.
    async fn order(
        &mut self,
        id: ObjectId,
        what: What,
        wanted: impl Fn(&Happening) -> bool,
    ) -> anyhow::Result<Event> {
        self.client.order(id.0, what).await?;
        loop {
            for event in self.watch.next().await?.context("the watch has ended")?.events {
                let event = event.to_domain()?;
                if event.id == id && wanted(&event.what) {
                    return Ok(event);
                }
            }
        }
    }
}
