//! Links that lose their server, alone and behind HAProxy.

use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use footfall_client::{Call, Client, Error, proto};
use footfall_physics::Vec3;
use footfall_wire::ToProto;
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::harness::*;

const WORLDS: usize = 12;
const CREATURES: u64 = 4;
const RUN_SPEED: f32 = 4.0;
const TICK: Duration = Duration::from_millis(100);

/// What a game server has seen.
#[derive(Clone, Debug, Default)]
struct Diary {
    epoch: u64,
    resends: u32,
    lost_batches: u32,
    /// When a report was first accepted in this epoch.
    served_since: Option<Instant>,
    accepted: u32,
    rejects: Vec<String>,
}

/// A game server, with an honest player and some creatures who run up and down the road.
struct Game {
    client: Client,
    world: String,
    diary: Arc<Mutex<Diary>>,
    task: JoinHandle<()>,
}

impl Game {
    fn start(address: &str, world: &str) -> Self {
        let client = Client::builder(address).connect_lazily().unwrap().in_world(world);
        let diary = Arc::<Mutex<Diary>>::default();
        let task = tokio::spawn(play(client.clone(), diary.clone()));
        Self { client, world: world.into(), diary, task }
    }

    fn diary(&self) -> Diary {
        assert!(!self.task.is_finished(), "the game server of {} has failed", self.world);
        self.diary.lock().unwrap().clone()
    }

    /// Waits until more reports have been accepted, in an epoch other than `stale`.
    async fn plays_on(&self, stale: u64) -> Diary {
        let goal = self.diary().accepted + 3;
        let is_served = |now: Diary| now.accepted > goal && now.served_since.is_some();
        until(async || self.diary().epoch != stale && is_served(self.diary())).await;
        self.diary()
    }

    async fn assert_in_one_piece(&self) {
        let reached = self.client.describe().await.unwrap().world.unwrap().epoch;
        assert_eq!(reached, self.diary().epoch, "calls and the stream of {} part ways", self.world);
        assert_eq!(self.diary().rejects, [""; 0]);
    }
}

async fn play(client: Client, diary: Arc<Mutex<Diary>>) {
    let (mut link, mut was) = (client.link(proto::Rules::Retail), 0.0);
    loop {
        // The game keeps its own time, so that a busy machine slows it and does not make it leap.
        let time = was + TICK.as_secs_f64();
        let world = || {
            diary.lock().unwrap().resends += 1;
            whole_world(was)
        };
        match link.exchange(tick(time), world).await {
            Ok(mut replies) => {
                let judged = proto::Report::output(replies.pop().unwrap()).unwrap();
                replies.into_iter().for_each(|reply| drop(proto::Move::output(reply).unwrap()));
                diary.lock().unwrap().note(link.epoch().unwrap(), judged);
            }
            Err(Error::Interrupted(_)) => diary.lock().unwrap().lost_batches += 1,
            Err(error) => panic!("{error}"),
        }
        was = time;
        sleep(TICK).await;
    }
}

impl Diary {
    fn note(&mut self, epoch: u64, judged: proto::Judgement) {
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.served_since = None;
        }
        match judged.verdict() {
            proto::Verdict::Accept => {
                self.accepted += 1;
                self.served_since.get_or_insert_with(Instant::now);
            }
            proto::Verdict::Reject => self.rejects.push(judged.reason),
            _ => {}
        }
    }
}

/// Where the player is, or with an id above 0 a creature: on a beat of 20 m, at running speed.
fn spot(time: f64, id: u64) -> footfall_physics::Position {
    let along = ((time as f32 * RUN_SPEED) % 40.0 - 20.0).abs();
    road(1.0 + along).offset(Vec3::Y * 1.5 * id as f32)
}

fn at_time(time: f64, commands: impl IntoIterator<Item = proto::Command>) -> Vec<proto::Command> {
    commands.into_iter().map(|command| proto::Command { time: Some(time), ..command }).collect()
}

fn whole_world(time: f64) -> Vec<proto::Command> {
    let creatures = (1..=CREATURES).map(|id| spawn(human(id), spot(time, id)).into_command());
    let to = Some(spot(time, 0).to_proto());
    let rest = [
        inn_door().into_command(),
        proto::SetMirror { finished: true, ..Default::default() }.into_command(),
        proto::Teleport { id: PLAYER, to, resume: true, ..Default::default() }.into_command(),
        proto::SetLimits { id: PLAYER, run_speed: RUN_SPEED, jump_height: 1.0, skills: None }
            .into_command(),
    ];
    at_time(time, creatures.chain(rest))
}

fn tick(time: f64) -> Vec<proto::Command> {
    let moves = (1..=CREATURES).map(|id| move_to(id, spot(time, id)).into_command());
    let at = Some(spot(time, 0).to_proto());
    let report = proto::Report { id: PLAYER, at, contact: true, ..Default::default() };
    at_time(time, moves.chain([report.into_command()]))
}

async fn restart(node: &mut Service) {
    *node = Service::run(footfall(&["serve", "--listen", &node.grpc, "--http", &node.http])).await;
}

#[tokio::test]
async fn a_link_waits_for_its_server_to_return_and_resends_the_world() {
    let mut node = Service::start().await;
    let game = Game::start(&node.grpc, "default");
    let before = game.plays_on(0).await;

    node.process.kill().await.unwrap();
    restart(&mut node).await;
    game.plays_on(before.epoch).await;
    game.assert_in_one_piece().await;
    assert_eq!(node.metric("footfall_objects").await, CREATURES as f64 + 2.0);
}

#[tokio::test]
async fn a_link_leaves_nothing_of_a_stale_copy_of_its_world() {
    let node = Service::start().await;
    enter(&node.client, 99, road(1.0)).await;
    Game::start(&node.grpc, "default").plays_on(0).await;
    let ghost = refusal(node.client.call(proto::Get { id: 99 }).await);
    assert_eq!(ghost.reason(), proto::Reason::UnknownObject);
}

#[tokio::test]
async fn a_shared_link_keeps_what_others_have_put_in_its_world() {
    let node = Service::start().await;
    enter(&node.client, 99, road(1.0)).await;
    let mut link = node.client.link(proto::Rules::Retail).shared();
    let ask = [99, DOOR].map(|id| proto::Get { id }.into_command()).to_vec();
    for reply in link.exchange(ask, || vec![inn_door().into_command()]).await.unwrap() {
        proto::Get::output(reply).unwrap();
    }
}

/// A proxy that only hashes leaves a stream where it is, and sends new calls elsewhere.
#[cfg(unix)]
#[tokio::test]
#[ignore = "needs haproxy"]
async fn a_link_follows_its_calls_to_another_node() {
    use tokio::io::AsyncWriteExt;
    let nodes = [Service::start().await, Service::start().await];
    let folder = tempfile::tempdir().unwrap();
    let (config, socket) = (folder.path().join("haproxy.cfg"), folder.path().join("admin"));
    let (address, [first, second]) = (free_address(), [&nodes[0].grpc, &nodes[1].grpc]);
    let settings = format!(
        "global\n stats socket {} level admin\n\
         listen nodes\n mode http\n timeout connect 1s\n timeout client 1h\n timeout server 1h\n\
         bind {address} proto h2\n\
         server first {first} proto h2\n server second {second} proto h2 backup\n",
        socket.display()
    );
    std::fs::write(&config, settings).unwrap();
    let _proxy =
        Command::new("haproxy").args(["-db", "-f"]).arg(config).kill_on_drop(true).spawn().unwrap();
    let game = Game::start(&address, "wanderer");
    let before = game.plays_on(0).await;

    let mut admin = tokio::net::UnixStream::connect(socket).await.unwrap();
    admin.write_all(b"set server nodes/first state drain\n").await.unwrap();
    game.plays_on(before.epoch).await;
    game.assert_in_one_piece().await;
    assert_eq!(game.diary().lost_batches, 0);
    assert_eq!(nodes[1].metric("footfall_objects").await, CREATURES as f64 + 2.0);
}

fn free_address() -> String {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

struct Cluster {
    nodes: Vec<Service>,
    games: Vec<Game>,
    _proxy: Child,
}

impl Cluster {
    async fn start() -> Self {
        let mut proxy = Command::new("haproxy");
        let mut nodes = Vec::new();
        for number in 1..=3 {
            let node = Service::start().await;
            proxy.env(format!("NODE{number}"), &node.grpc);
            proxy.env(format!("NODE{number}_HTTP_PORT"), node.http.rsplit_once(':').unwrap().1);
            nodes.push(node);
        }
        let free = free_address();
        let config = concat!(env!("CARGO_MANIFEST_DIR"), "/../../deploy/haproxy.cfg");
        proxy.args(["-db", "-f", config]).env("PROXY_LISTEN", &free);
        let _proxy = proxy.stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        let start = |index| Game::start(&free, &format!("world-{index}"));
        let cluster = Self { nodes, games: (0..WORLDS).map(start).collect(), _proxy };
        for game in &cluster.games {
            game.plays_on(0).await;
        }
        cluster
    }

    /// Which of the worlds each node holds.
    async fn holdings(&self) -> Vec<Vec<String>> {
        let mut holdings = Vec::new();
        for node in &self.nodes {
            let worlds = node.client.worlds().await.unwrap().into_iter().map(|world| world.name);
            holdings.push(worlds.filter(|name| name != "default").collect());
        }
        holdings
    }

    /// Has `lose` take out the first node, and returns how long its worlds went unserved.
    async fn lose_a_node(&mut self, lose: impl AsyncFnOnce(&mut Service)) -> Duration {
        let lost = self.holdings().await.remove(0);
        assert!(!lost.is_empty() && lost.len() < WORLDS, "the first node has {lost:?}");
        let before: Vec<_> = self.games.iter().map(Game::diary).collect();
        let (moment, mut outage) = (Instant::now(), Duration::ZERO);
        lose(&mut self.nodes[0]).await;
        for (game, before) in self.games.iter().zip(&before).filter(|g| lost.contains(&g.0.world)) {
            outage = outage.max(game.plays_on(before.epoch).await.served_since.unwrap() - moment);
        }
        for (game, before) in self.games.iter().zip(&before).filter(|g| !lost.contains(&g.0.world))
        {
            let story = |diary: &Diary| (diary.epoch, diary.resends, diary.lost_batches);
            assert_eq!(story(&game.plays_on(0).await), story(before), "{} noticed", game.world);
        }
        println!("{} of {WORLDS} worlds moved, and were served again in {outage:.2?}", lost.len());
        outage
    }

    /// Waits until the proxy uses the first node again, and checks that no world has gone back.
    async fn assert_no_world_is_split(&self) {
        let epochs = || self.games.iter().map(|game| game.diary().epoch).collect::<Vec<_>>();
        let (before, mut newcomers) = (epochs(), 0..);
        until(async || {
            let name = format!("newcomer-{}", newcomers.next().unwrap());
            let through_proxy = self.games[0].client.in_world(&name);
            through_proxy.create_world(proto::Rules::Retail).await.unwrap();
            let is_there = self.nodes[0].client.in_world(name).describe().await.is_ok();
            through_proxy.drop_world().await.unwrap();
            is_there
        })
        .await;
        for game in &self.games {
            game.plays_on(0).await;
            game.assert_in_one_piece().await;
        }
        assert_eq!(epochs(), before);
        assert_eq!(self.nodes[0].metric("footfall_open_streams").await, 0.0);
    }
}

#[tokio::test]
#[ignore = "needs haproxy"]
async fn the_worlds_of_a_killed_node_move_within_two_seconds_and_stay_whole_when_it_returns() {
    let mut cluster = Cluster::start().await;
    let outage = cluster.lose_a_node(async |node| node.process.kill().await.unwrap()).await;
    assert!(outage < Duration::from_secs(2));

    restart(&mut cluster.nodes[0]).await;
    cluster.assert_no_world_is_split().await;
    assert_eq!(cluster.holdings().await.concat().len(), WORLDS);
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs haproxy"]
async fn no_stream_stays_behind_on_a_node_that_only_froze() {
    let mut cluster = Cluster::start().await;
    cluster.lose_a_node(async |node| node.signal("STOP")).await;

    cluster.nodes[0].signal("CONT");
    cluster.assert_no_world_is_split().await;
}
