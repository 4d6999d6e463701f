//! A running `footfall serve`, and short ways to write commands.

use std::process::{Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use footfall_builder::builtin::{self, Sites};
use footfall_builder::models;
use footfall_client::{Call, Client, Error, proto};
use footfall_physics::{Body, Placement, Position, State, Vec3};
use footfall_wire::{ToDomain, ToProto};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;
use tonic::transport::Channel;

pub(crate) static SITES: LazyLock<Sites> = LazyLock::new(builtin::sites);
pub(crate) const PLAYER: u64 = 0x5000_0001;
pub(crate) const DOOR: u64 = 0x7000_0001;

/// The binary, with none of the caller's own settings.
pub(crate) fn footfall(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_footfall"));
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.to_string_lossy().starts_with("FOOTFALL_")) {
        command.env_remove(name);
    }
    command.args(args).kill_on_drop(true);
    command
}

/// `footfall serve` on free ports, with temporary captures and a temporary record.
pub(crate) fn serve(args: &[&str]) -> Command {
    let mut command = footfall(&["serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]);
    command.args(args).env("FOOTFALL_CAPTURE__DIR", "");
    command
}

/// A `program` that serves on free ports, under one of the shell's limits.
#[cfg(unix)]
pub(crate) fn under_limit(limit: &str, program: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh", program]);
    command
        .args(serve(&[]).as_std().get_args())
        .env("FOOTFALL_CAPTURE__DIR", "")
        .kill_on_drop(true);
    command
}

/// Fails a test that would otherwise hang. It is not a measure of speed.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), future).await.expect("it never happened")
}

/// Waits until `is_so` says that it is.
pub(crate) async fn until(mut is_so: impl AsyncFnMut() -> bool) {
    soon(async {
        while !is_so().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

/// The status and the body of a page. Each of `headers` ends in CRLF.
pub(crate) async fn fetch(address: &str, path: &str, headers: &str) -> (u16, String) {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).await.unwrap();
    let mut response = String::new();
    soon(socket.read_to_string(&mut response)).await.unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}

pub(crate) async fn finish(mut command: Command) -> Output {
    soon(command.output()).await.unwrap()
}

/// The process is killed when this is dropped.
pub(crate) struct Service {
    pub(crate) process: Child,
    pub(crate) grpc: String,
    pub(crate) http: String,
    pub(crate) client: Client,
    log: JoinHandle<String>,
    is_log_unread: Arc<AtomicBool>,
}

impl Service {
    pub(crate) async fn start() -> Self {
        Self::run(serve(&[])).await
    }

    /// Starts `command`, and learns its addresses from its log.
    pub(crate) async fn run(mut command: Command) -> Self {
        command.env("FOOTFALL_LOG__FORMAT", "json").stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
        let mut text = String::new();
        let event = loop {
            let line = soon(log.next_line()).await.unwrap().expect("the server ended at once");
            let event: serde_json::Value = serde_json::from_str(&line).expect(&line);
            text += &line;
            if event["message"] == "serving" {
                break event;
            }
        };
        let is_log_unread = Arc::new(AtomicBool::new(false));
        let is_unread = is_log_unread.clone();
        let log = tokio::spawn(async move {
            while let Ok(Some(line)) = log.next_line().await {
                eprintln!("{line}");
                text += &line;
                if is_unread.load(Relaxed) {
                    std::future::pending::<()>().await;
                }
            }
            text
        });
        let [grpc, http] = ["grpc", "http"].map(|key| event[key].as_str().unwrap().to_owned());
        let client = Client::builder(&grpc).connect_lazily().unwrap();
        Self { process, client, grpc, http, log, is_log_unread }
    }

    /// Leaves its standard error open, and unread from the next line on.
    #[cfg_attr(windows, expect(dead_code, reason = "the test ends the server with a signal"))]
    pub(crate) fn stop_reading_the_log(&self) {
        self.is_log_unread.store(true, Relaxed);
    }

    /// Stops it, and returns all that it logged.
    pub(crate) async fn whole_log(&mut self) -> String {
        // Only a server that is asked to stop writes the lines that wait.
        #[cfg(unix)]
        self.signal("TERM");
        #[cfg(not(unix))]
        self.process.kill().await.unwrap();
        soon(&mut self.log).await.unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// A connection for generated stubs.
    pub(crate) async fn channel(&self) -> Channel {
        Channel::from_shared(format!("http://{}", self.grpc)).unwrap().connect().await.unwrap()
    }

    /// The status and the body of a page.
    pub(crate) async fn get(&self, path: &str) -> (u16, String) {
        fetch(&self.http, path, "").await
    }

    pub(crate) async fn get_bearing(&self, path: &str, token: &str) -> (u16, String) {
        fetch(&self.http, path, &format!("Authorization: Bearer {token}\r\n")).await
    }

    /// The value of one series, written as it is on the page.
    pub(crate) async fn metric(&self, series: &str) -> f64 {
        let (_, page) = self.get("/metrics").await;
        let value = page.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in\n{page}")).parse().unwrap()
    }
}

pub(crate) fn human(id: u64) -> proto::Object {
    let kind = if id >> 28 == 5 { proto::Kind::Player } else { proto::Kind::Creature };
    let (setup, state) = (models::HUMAN.0, State::WALKER.bits());
    proto::Object { id, setup, kind: kind.into(), state, ..Default::default() }
}

pub(crate) fn spawn(object: proto::Object, at: Position) -> proto::Spawn {
    proto::Spawn { object: Some(object), at: Some(Body::at(at).to_proto()), replace: false }
}

pub(crate) fn place(id: u64, at: Position) -> proto::Place {
    proto::Place { id, placement: Some(Placement::near(at).to_proto()) }
}

pub(crate) fn move_to(id: u64, to: Position) -> proto::Move {
    proto::Move { id, to: Some(to.to_proto()), velocity: None }
}

/// The inn's door, closed.
pub(crate) fn inn_door() -> proto::Spawn {
    let (setup, state) = (models::DOOR.0, State::HAS_PHYSICS_BSP.bits());
    let kind = proto::Kind::Door.into();
    let door = proto::Object { id: DOOR, setup, kind, state, ..Default::default() };
    spawn(door, builtin::doors()[0].position)
}

pub(crate) fn open_door() -> proto::Update {
    let state = Some((State::HAS_PHYSICS_BSP | State::ETHEREAL).bits());
    proto::Update { id: DOOR, state, ..Default::default() }
}

/// Spawns a human, and stands it on the ground.
pub(crate) async fn enter(client: &Client, id: u64, at: Position) {
    client.call(spawn(human(id), at)).await.unwrap();
    assert_eq!(client.call(place(id, at)).await.unwrap().footing(), proto::Footing::Walkable);
}

/// A spot on the road that leads north from the crossroads.
pub(crate) fn road(metres: f32) -> Position {
    SITES.crossroads.offset(Vec3::new(0.0, metres, 0.0))
}

/// How far a body is from `goal`, in metres.
pub(crate) fn gap(body: Option<proto::Body>, goal: Position) -> f32 {
    body.unwrap().to_domain().unwrap().position.displacement_to(&goal).length()
}

pub(crate) fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> proto::Refusal {
    match result {
        Err(Error::Refused(refusal)) => refusal,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

pub(crate) fn code<T: std::fmt::Debug>(result: Result<T, Error>) -> tonic::Code {
    match result {
        Err(Error::Status(status)) => status.code(),
        other => panic!("expected a status, got {other:?}"),
    }
}

pub(crate) const OTHER: u64 = PLAYER + 1;

pub(crate) fn at(time: f64, id: u64, call: impl Call) -> proto::Command {
    proto::Command { id, time: Some(time), ..call.into_command() }
}

pub(crate) fn report(id: u64, at: Position) -> proto::Report {
    proto::Report { id, at: Some(at.to_proto()), contact: true, ..Default::default() }
}

/// Shuts every door, and stands both players before the vault's.
pub(crate) async fn set_the_scene(client: &Client) {
    set_the_scene_with(client, Vec::new()).await;
}

/// The same, with a slab that is no door in the middle of the vault's doorway. The rooms alone do not
/// show that this seals it, so a blink into the vault takes a long search.
pub(crate) async fn set_the_scene_for_searches(client: &Client) {
    let door = builtin::doors().pop().unwrap();
    let (setup, state) = (models::DOOR.0, State::HAS_PHYSICS_BSP.bits());
    let slab = proto::Object { id: door.id.0, setup, state, ..Default::default() };
    let slab = proto::Spawn { replace: true, ..spawn(slab, door.position.offset(Vec3::Y * 0.07)) };
    set_the_scene_with(client, vec![at(0.0, 0, slab)]).await;
}

async fn set_the_scene_with(client: &Client, changes: Vec<proto::Command>) {
    let door = |door: builtin::Door| proto::Spawn {
        object: Some(proto::Object {
            id: door.id.0,
            setup: models::DOOR.0,
            kind: proto::Kind::Door.into(),
            state: State::HAS_PHYSICS_BSP.bits(),
            ..Default::default()
        }),
        at: Some(Body::at(door.position).to_proto()),
        replace: false,
    };
    let mut commands: Vec<_> = builtin::doors().into_iter().map(|d| at(0.0, 0, door(d))).collect();
    commands.extend(changes);
    commands.push(at(0.0, 0, proto::SetMirror { finished: true, loaded_only: false }));
    for id in [PLAYER, OTHER] {
        let to = Some(SITES.dungeon_outside_door.to_proto());
        commands.push(at(60.0, 0, proto::Teleport { id, to, ..Default::default() }));
        commands.push(at(
            60.0,
            0,
            proto::SetLimits { id, run_speed: 10.0, jump_height: 3.0, skills: None },
        ));
        commands.push(at(61.0, 0, report(id, SITES.dungeon_outside_door)));
    }
    let replies = client.stream().await.unwrap().exchange(commands).await.unwrap();
    assert!(
        !replies.iter().any(|reply| matches!(reply.answer, Some(proto::reply::Answer::Refusal(_))))
    );
}
