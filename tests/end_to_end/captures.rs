//! Recording a running server with `footfall capture`, and replaying what it gives.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use footfall_client::{Call, Client, proto};
use footfall_physics::{Position, Vec3};
use footfall_wire::ToProto;
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Child;

use crate::harness::{
    PLAYER, SITES, Service, code, enter, finish, footfall, gap, inn_door, move_to, open_door, road,
    serve, soon,
};

/// A server, and the folder in which it and the commands run.
struct ServerInFolder {
    dir: TempDir,
    service: Service,
}

impl ServerInFolder {
    async fn new() -> Self {
        let dir = TempDir::new().unwrap();
        let mut command = serve(&["--rules", "ace"]);
        command.current_dir(dir.path()).env_remove("FOOTFALL_CAPTURE__DIR");
        Self { service: Service::run(command).await, dir }
    }

    /// The exit status, standard output and standard error. `SERVER` stands for the address.
    async fn attempt(&self, line: &str) -> (i32, String, String) {
        let line = line.replace("SERVER", &self.service.grpc);
        let mut command = footfall(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(self.dir.path()).stdin(Stdio::null());
        let output = finish(command).await;
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        (output.status.code().unwrap(), out.trim().to_owned(), err)
    }

    async fn run(&self, line: &str) -> String {
        let (status, out, err) = self.attempt(line).await;
        assert_eq!(status, 0, "{line}: {out}\n{err}");
        out
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.dir.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.path().join(name)).unwrap()
    }

    /// Records a player who is stopped by the inn's door twice, and goes in once it opens.
    async fn record_a_visit(&self, filter: &str) -> String {
        let client = &self.service.client;
        client.call(inn_door()).await.unwrap();
        enter(client, PLAYER, SITES.outside_door).await;
        let inside = move_to(PLAYER, SITES.inside_door.offset(Vec3::X * 0.1));
        client.call(inside).await.unwrap();

        let id = self.run(&format!("capture start --server SERVER{filter}")).await;
        client.call(inside).await.unwrap();
        client.call(open_door()).await.unwrap();
        client.call(inside).await.unwrap();
        assert!(self.run("capture list --server SERVER").await.contains("recording"));
        assert!(self.run("capture stop --server SERVER").await.contains("stopped"));
        self.run(&format!("capture get {id} --server SERVER")).await
    }
}

#[tokio::test]
async fn a_recording_replays_to_the_same_bits_in_process_and_through_a_server() {
    for (filter, holds_the_opening) in [("", true), (" --object 0x50000001", false)] {
        let server = ServerInFolder::new().await;
        let file = server.record_a_visit(filter).await;
        assert_eq!(server.read(&file).contains("set_state"), holds_the_opening);
        for place in ["", " --server SERVER"] {
            let summary = server.run(&format!("replay {file} --exact{place}")).await;
            assert_eq!(
                summary,
                "rules: ace; queries: 2; refused lines: 0\nidentical: 2/2 = 100.000%"
            );
        }
        assert_eq!(server.service.client.worlds().await.unwrap().len(), 1);
    }
}

#[tokio::test]
async fn a_replay_that_disagrees_fails_and_one_that_is_cut_off_or_on_other_data_warns() {
    let server = ServerInFolder::new().await;
    let file = server.record_a_visit("").await;
    let text = server.read(&file);

    server.write("doctored", &text.replace(r#""ethereal","#, ""));
    let (status, out, _) = server.attempt("replay doctored").await;
    assert!(status == 1 && out.starts_with("miss 2 (line "), "{out}");

    server.write("cut", &text[..text.len() - 20]);
    let (status, out, err) = server.attempt("replay cut").await;
    assert!(status == 0 && out.ends_with("1/1 = 100.000%") && err.contains("cut off"), "{err}");

    server.write("foreign", &text.replace(r#""built_in":true"#, r#""cell_sha256":"00""#));
    let (status, _, err) = server.attempt("replay foreign --server SERVER").await;
    assert!(status == 0 && err.contains("recorded on DAT files"), "{err}");

    let (status, _, err) = server.attempt(&format!("replay {file} --answers ./{file}")).await;
    assert!(status == 2 && err.contains("overwrite") && server.read(&file) == text, "{err}");
}

#[tokio::test]
async fn a_bad_query_is_refused_and_the_replay_goes_on() {
    let server = ServerInFolder::new().await;
    let landblock = SITES.crossroads.cell.landblock();
    let ground = |name, point| {
        format!(r#"{{"op":"ground","name":"{name}","landblock":"{landblock}","point":{point}}}"#)
    };
    server.write(
        "q",
        &[ground("a", "[1]"), ground("b", "[1e39,0]"), ground("c", "[9,9]")].join("\n"),
    );
    let local = server.run("replay q --answers -").await;
    assert_eq!(server.run("replay q --answers - --server SERVER").await, local);
    let results = local.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results: Vec<_> = results.map(|line| line["result"].clone()).collect();
    assert_eq!(
        results.iter().map(|r| &r["outcome"]).collect::<Vec<_>>(),
        ["refused", "refused", "ok"]
    );
    assert!(results[..2].iter().all(|r| r["reason"].as_str().unwrap().starts_with("point")));

    server.write("broken", "\n{\"op\":\"despawn\"}\n");
    let (status, _, err) = server.attempt("replay broken --server SERVER").await;
    assert_eq!((status, err.trim()), (2, "error: broken:2: id: is missing"));
}

#[tokio::test]
async fn a_world_cannot_reach_the_captures_of_another() {
    let server = ServerInFolder::new().await;
    let (own, other) = (&server.service.client, server.service.client.in_world("other"));
    other.create_world(proto::Rules::Retail).await.unwrap();
    let id = own.start_capture(Default::default()).await.unwrap().id;
    assert_eq!(other.captures().await.unwrap(), []);
    assert_eq!(code(other.stop_capture(&id).await), tonic::Code::NotFound);
    assert_eq!(code(other.read_capture(&id, 1, 0).await), tonic::Code::NotFound);
    assert_eq!(code(own.read_capture("../x", 1, 0).await), tonic::Code::NotFound);
}

/// Ids that `load` does not use.
const STROLLER: u64 = 0x5F00_0001;
const BLINKER: u64 = 0x5F00_0002;
const WALKER: u64 = 0x8F00_0001;
const SHUT_DOOR: u64 = 0x7F00_0001;

async fn tell<C: Call>(client: &Client, time: f64, command: C) -> C::Output {
    let command = proto::Command { time: Some(time), ..command.into_command() };
    C::output(client.execute(vec![command]).await.unwrap().remove(0)).unwrap()
}

async fn arrive(client: &Client, time: f64, id: u64, at: Position) {
    tell(client, time, proto::Teleport { id, to: Some(at.to_proto()), ..Default::default() }).await;
    tell(client, time, proto::SetLimits { id, run_speed: 7.0, jump_height: 1.0, skills: None })
        .await;
}

async fn report(client: &Client, time: f64, id: u64, at: Position) -> proto::Verdict {
    let (kind, at) = (proto::ReportKind::Position.into(), Some(at.to_proto()));
    let report = proto::Report { id, kind, at, contact: true, ..Default::default() };
    tell(client, time, report).await.verdict()
}

/// Polls until `look` finds something.
async fn wait_for<T>(mut look: impl AsyncFnMut() -> Option<T>) -> T {
    soon(async {
        loop {
            match look().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    })
    .await
}

impl ServerInFolder {
    /// Starts `load` in the default world, and waits until its movers are moving.
    async fn start_load(&self) -> Child {
        let line = "load --world default --scenario town --movers 30 --hz 10 --seconds 600";
        let mut load = footfall(&line.split(' ').collect::<Vec<_>>());
        load.args(["--timeout", "120", "--server", &self.service.grpc]);
        let load = load.current_dir(self.dir.path()).stderr(Stdio::null()).spawn().unwrap();
        let probe = self.service.client.start_capture(Default::default()).await.unwrap();
        self.wait_for_line(&probe.id, "move_object").await;
        self.service.client.stop_capture(&probe.id).await.unwrap();
        load
    }

    async fn wait_for_line(&self, id: &str, text: &str) {
        let path = self.dir.path().join("captures").join(format!("{id}.0001.jsonl"));
        // The file is made along with its first line.
        let has_it = || fs::read(&path).is_ok_and(|it| String::from_utf8_lossy(&it).contains(text));
        wait_for(async || has_it().then_some(())).await;
    }

    /// Fetches a capture, replays it both ways, and returns it.
    async fn assert_replays(&self, id: &str) -> String {
        let file = self.run(&format!("capture get {id} --server SERVER")).await;
        for place in ["", " --server SERVER"] {
            let summary = self.run(&format!("replay {file} --exact{place}")).await;
            assert!(summary.contains("refused lines: 0\nidentical: "), "{summary}");
        }
        self.read(&file)
    }
}

#[tokio::test]
async fn captures_begun_amid_load_doors_walkers_and_reports_replay_and_so_does_a_violation() {
    let server = ServerInFolder::new().await;
    let client = &server.service.client;
    let mut door = inn_door();
    door.object.as_mut().unwrap().id = SHUT_DOOR;
    tell(client, 0.0, door).await;
    tell(client, 0.0, proto::SetMirror { finished: true, loaded_only: false }).await;
    enter(client, WALKER, road(0.0)).await;
    arrive(client, 100.0, STROLLER, road(0.0)).await;
    arrive(client, 100.0, BLINKER, SITES.outside_door).await;
    assert_eq!(report(client, 101.0, BLINKER, SITES.outside_door).await, proto::Verdict::Accept);
    let _load = server.start_load().await;

    let village = format!(" --landblock {}", SITES.crossroads.cell);
    let mut ids = Vec::new();
    for filter in ["", village.as_str(), " --object 5F000002"] {
        ids.push(server.run(&format!("capture start --server SERVER{filter}")).await);
    }
    let walk = proto::Walk { to: Some(road(10.0).to_proto()), speed: 4.0 };
    client.order(WALKER, proto::order::What::Walk(walk)).await.unwrap();
    for second in [1.0_f32, 2.0, 3.0] {
        report(client, 101.0 + f64::from(second), STROLLER, road(2.0 * second)).await;
    }
    assert_eq!(report(client, 102.0, BLINKER, SITES.inside_door).await, proto::Verdict::Reject);
    report(client, 103.0, BLINKER, SITES.inside_door).await;
    // A door of load's swings, and the walker goes north on the server's own ticks.
    server.wait_for_line(&ids[0], "set_state").await;
    wait_for(async || {
        let body = client.call(proto::Get { id: WALKER }).await.unwrap().body;
        (gap(body, road(0.0)) > 2.0).then_some(())
    })
    .await;
    server.run("capture stop --server SERVER").await;

    for (id, has_moves) in ids.iter().zip([true, true, false]) {
        let capture = server.assert_replays(id).await;
        assert!(capture.contains(r#""verdict":"#));
        assert_eq!(capture.contains("move_object"), has_moves);
    }
    let find =
        async || client.captures().await.unwrap().into_iter().find(|c| c.violation.is_some());
    let violation = wait_for(find).await;
    assert_eq!(violation.filter.unwrap().object, Some(BLINKER));
    let capture = server.assert_replays(&violation.id).await;
    assert!(capture.contains(r#""name":"violation","result":{"verdict":"reject""#), "{capture}");
}

#[tokio::test]
async fn two_servers_on_one_folder_keep_each_others_recordings() {
    let dir = TempDir::new().unwrap();
    let start = async || {
        let mut command = serve(&[]);
        command.env("FOOTFALL_CAPTURE__DIR", dir.path()).env("FOOTFALL_CAPTURE__RECORDINGS", "1");
        Service::run(command).await
    };
    let record = async |service: &Service| {
        let id = service.client.start_capture(Default::default()).await.unwrap().id;
        service.client.stop_capture(&id).await.unwrap();
        dir.path().join(format!("{id}.0001.jsonl"))
    };
    let mut first = start().await;
    let firsts = record(&first).await;
    let second = start().await;
    let seconds = [record(&second).await, record(&second).await];
    assert!(firsts.exists() && !seconds[0].exists() && seconds[1].exists());

    first.process.kill().await.unwrap();
    record(&start().await).await;
    assert!(!firsts.exists() && seconds[1].exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_can_grow_no_more_ends_its_recording_and_keeps_what_it_has() {
    for (blocks, has_lines) in [(200, true), (0, false)] {
        let dir = TempDir::new().unwrap();
        let mut command =
            crate::harness::under_limit(&format!("-f {blocks}"), env!("CARGO_BIN_EXE_footfall"));
        command.current_dir(dir.path()).env_remove("FOOTFALL_CAPTURE__DIR");
        let server = ServerInFolder { service: Service::run(command).await, dir };
        let client = &server.service.client;
        enter(client, PLAYER, road(0.0)).await;
        let id = client.start_capture(Default::default()).await.unwrap().id;
        client.execute(vec![move_to(PLAYER, road(1.0)).into_command(); 2000]).await.unwrap();

        let capture = client.stop_capture(&id).await.unwrap();
        assert!(capture.error.contains("File too large"), "{capture:?}");
        let written = fs::read(server.dir.path().join(format!("captures/{id}.0001.jsonl"))).ok();
        assert_eq!((written.is_some(), capture.files.len()), (has_lines, usize::from(has_lines)));
        if let Some(written) = written {
            assert!(written.len() > 100_000 && written.ends_with(b"\n"));
            assert_eq!(client.read_capture(&id, 1, 0).await.unwrap(), written);
        }
    }
}
