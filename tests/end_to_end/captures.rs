//! Recording a running server with `footfall capture`, and replaying what it gives.

use std::fs;
use std::process::Stdio;

use footfall_client::proto;
use footfall_physics::Vec3;
use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{
    PLAYER, SITES, Service, code, enter, finish, footfall, inn_door, move_to, open_door, serve,
};

/// A server, and the folder in which it and the commands run.
struct Desk {
    dir: TempDir,
    service: Service,
}

impl Desk {
    async fn new() -> Self {
        let dir = TempDir::new().unwrap();
        let mut command = serve(&["--rules", "ace"]);
        command.current_dir(dir.path());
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
        let desk = Desk::new().await;
        let file = desk.record_a_visit(filter).await;
        assert_eq!(desk.read(&file).contains("set_state"), holds_the_opening);
        for place in ["", " --server SERVER"] {
            let summary = desk.run(&format!("replay {file} --exact{place}")).await;
            assert_eq!(
                summary,
                "rules: ace; queries: 2; refused lines: 0\nidentical: 2/2 = 100.000%"
            );
        }
        assert_eq!(desk.service.client.worlds().await.unwrap().len(), 1);
    }
}

#[tokio::test]
async fn a_replay_that_disagrees_fails_and_one_that_is_cut_off_or_on_other_data_warns() {
    let desk = Desk::new().await;
    let file = desk.record_a_visit("").await;
    let text = desk.read(&file);

    desk.write("doctored", &text.replace(r#""ethereal","#, ""));
    let (status, out, _) = desk.attempt("replay doctored").await;
    assert!(status == 1 && out.starts_with("miss 2 (line "), "{out}");

    desk.write("cut", &text[..text.len() - 20]);
    let (status, out, err) = desk.attempt("replay cut").await;
    assert!(status == 0 && out.ends_with("1/1 = 100.000%") && err.contains("cut off"), "{err}");

    desk.write("foreign", &text.replace(r#""built_in":true"#, r#""cell_sha256":"00""#));
    let (status, _, err) = desk.attempt("replay foreign --server SERVER").await;
    assert!(status == 0 && err.contains("recorded on DAT files"), "{err}");

    let (status, _, err) = desk.attempt(&format!("replay {file} --answers ./{file}")).await;
    assert!(status == 2 && err.contains("overwrite") && desk.read(&file) == text, "{err}");
}

#[tokio::test]
async fn a_bad_query_is_refused_and_the_replay_goes_on() {
    let desk = Desk::new().await;
    let landblock = SITES.crossroads.cell.landblock();
    let ground = |name, point| {
        format!(r#"{{"op":"ground","name":"{name}","landblock":"{landblock}","point":{point}}}"#)
    };
    desk.write(
        "q",
        &[ground("a", "[1]"), ground("b", "[1e39,0]"), ground("c", "[9,9]")].join("\n"),
    );
    let local = desk.run("replay q --answers -").await;
    assert_eq!(desk.run("replay q --answers - --server SERVER").await, local);
    let results = local.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results: Vec<_> = results.map(|line| line["result"].clone()).collect();
    assert_eq!(
        results.iter().map(|r| &r["outcome"]).collect::<Vec<_>>(),
        ["refused", "refused", "ok"]
    );
    assert!(results[..2].iter().all(|r| r["reason"].as_str().unwrap().starts_with("point: ")));

    desk.write("broken", "\n{\"op\":\"despawn\"}\n");
    let (status, _, err) = desk.attempt("replay broken --server SERVER").await;
    assert_eq!((status, err.trim()), (2, "error: broken:2: id: is missing"));
}

#[tokio::test]
async fn a_world_cannot_reach_the_captures_of_another() {
    let desk = Desk::new().await;
    let (own, other) = (&desk.service.client, desk.service.client.in_world("other"));
    other.create_world(proto::Rules::Retail).await.unwrap();
    let id = own.start_capture(Default::default()).await.unwrap().id;
    assert_eq!(other.captures().await.unwrap(), []);
    assert_eq!(code(other.stop_capture(&id).await), tonic::Code::NotFound);
    assert_eq!(code(other.read_capture(&id, 1, 0).await), tonic::Code::NotFound);
    assert_eq!(code(own.read_capture("../x", 1, 0).await), tonic::Code::NotFound);
}
