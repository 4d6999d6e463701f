//! The record: how it lasts, its command line, who may change it, and its alerts.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use footfall_client::{Client, proto};
use footfall_wire::ToProto;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::sync::mpsc;

use crate::harness::*;

const AWKWARD_NAME: &str = "=1+1,\"<b>@everyone\n\u{1b}[31m";

fn serve_in(folder: &Path) -> Command {
    let mut command = serve(&[]);
    command.env("FOOTFALL_CAPTURE__DIR", folder);
    command
}

/// Has `PLAYER` blink into the vault once in each of these minutes.
async fn blink(client: &Client, name: &str, minutes: std::ops::Range<u32>) {
    for time in minutes.map(|minute| f64::from(minute + 2) * 60.0) {
        let (to, player_name) = (Some(SITES.dungeon_outside_door.to_proto()), name.into());
        let commands = vec![
            at(time, 0, proto::Teleport { id: PLAYER, to, player_name, ..Default::default() }),
            at(time + 1.0, 0, report(PLAYER, SITES.dungeon_outside_door)),
            at(time + 2.0, 0, report(PLAYER, SITES.dungeon_vault)),
        ];
        client.execute(commands).await.unwrap();
    }
}

async fn record(service: &Service, args: &[&str]) -> String {
    let output = finish(footfall(&[&["record", "--server", &service.grpc], args].concat())).await;
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn page(service: &Service, path: &str) -> Value {
    let (status, body) = service.get(&format!("/map/api/{path}")).await;
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}

#[tokio::test]
async fn a_restart_a_kill_and_a_load_test_each_leave_it_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut service = Service::run(serve_in(folder.path())).await;
    set_the_scene(&service.client).await;
    blink(&service.client, "Sly", 0..1).await;
    until(async || !service.client.captures().await.unwrap().is_empty()).await;
    #[cfg(windows)]
    record(&service, &["players"]).await;
    service.whole_log().await;

    let mut service = Service::run(serve_in(folder.path())).await;
    set_the_scene(&service.client).await;
    blink(&service.client, "", 0..1).await;
    let before = record(&service, &["incidents", "--json"]).await;
    service.process.kill().await.unwrap();

    let mut command = serve_in(folder.path());
    command.env("FOOTFALL_CAPTURE__VIOLATIONS", "2").env("FOOTFALL_RECORD__INCIDENTS", "2");
    let service = Service::run(command).await;
    for world in ["load-1", "flood"] {
        let client = service.client.in_world(world);
        client.create_world(proto::Rules::Retail).await.unwrap();
        set_the_scene(&client).await;
        blink(&client, "Noise", 0..5).await;
    }
    assert_eq!(record(&service, &["incidents", "--json"]).await, before);
    assert_eq!(record(&service, &["players", "--json", "--world", "load-1"]).await, "[]\n");
    let players: Value =
        serde_json::from_str(&record(&service, &["players", "--json"]).await).unwrap();
    let worst = ["id", "name", "incidents"].map(|key| players[0][key].clone());
    assert_eq!(worst, [json!("0x50000001"), json!("Sly"), json!(2)]);
    let evidence = page(&service, "record/evidence?world=default&id=1").await;
    assert!(evidence["text"].as_str().unwrap().contains("rejected by the door check"));
}

#[tokio::test]
async fn the_command_line_lists_and_reviews_and_a_name_stays_text() {
    let service = Service::start().await;
    set_the_scene(&service.client).await;
    blink(&service.client, AWKWARD_NAME, 0..3).await;

    let table = record(&service, &["players"]).await;
    assert!(table.lines().count() == 2 && !table.contains('\u{1b}'), "{table}");
    let csv = record(&service, &["players", "--csv"]).await;
    assert!(csv.contains("\n30.0,\"'=1+1,\"\"<b>@everyone  [31m\",,0x50000001,3,"), "{csv}");
    assert!(record(&service, &["places"]).await.contains("door 0x7000000A"));
    assert!(record(&service, &["readiness"]).await.starts_with("Review 3 open incidents"));

    record(&service, &["review", "2", "dismissed", "--note", "@lag"]).await;
    let dismissed = ["incidents", "--csv", "--player", "everyone", "--review", "dismissed"];
    let csv = record(&service, &dismissed).await;
    assert!(csv.lines().count() == 2 && csv.ends_with(",'@lag\n"), "{csv}");
    assert_eq!(record(&service, &["incidents", "--limit", "2"]).await.lines().count(), 3);
}

#[tokio::test]
async fn judging_goes_on_if_it_cannot_be_written_and_the_page_says_so() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("record.sqlite")).unwrap();
    let service = Service::run(serve_in(folder.path())).await;
    let status = async || page(&service, "status?world=default").await;
    assert_eq!(status().await["why_not_judging"], "no game server is connected");

    set_the_scene(&service.client).await;
    blink(&service.client, "Sly", 0..1).await;
    until(async || status().await["record_problem"].is_string()).await;
    assert_eq!(status().await["why_not_judging"], Value::Null);
    assert_eq!(service.metric("footfall_record_failing").await, 1.0);

    std::fs::remove_dir(folder.path().join("record.sqlite")).unwrap();
    until(async || status().await["record_problem"].is_null()).await;
    assert!(record(&service, &["players"]).await.contains("Sly"));
}

/// The status of a dismissal of the first incident, with these headers.
async fn dismiss(service: &Service, headers: &str) -> String {
    let body = r#"{"id":1,"review":"dismissed"}"#;
    let request = format!(
        "POST /map/api/record/review?world=default HTTP/1.0\r\nHost: 127.0.0.1\r\n\
         Content-Length: {}\r\n{headers}\r\n\r\n{body}",
        body.len()
    );
    let (mut socket, mut response) =
        (TcpStream::connect(&service.http).await.unwrap(), String::new());
    socket.write_all(request.as_bytes()).await.unwrap();
    soon(socket.read_to_string(&mut response)).await.unwrap();
    response.split(' ').nth(1).unwrap().into()
}

#[tokio::test]
async fn only_a_moderator_changes_it_and_not_from_another_site() {
    let mut command = serve(&[]);
    let secret = |role: &str| format!("the-secret-of-a-{role}");
    for role in ["server", "moderator", "viewer"] {
        let key = |key| format!("FOOTFALL_ACCESS__TOKENS__{}__{key}", role.to_uppercase());
        command.envs([
            (key("SECRET"), secret(role)),
            (key("ROLE"), role.into()),
            (key("WORLDS"), "*".into()),
        ]);
    }
    let service = Service::run(command).await;
    let client =
        |role| Client::builder(&service.grpc).token(secret(role)).connect_lazily().unwrap();
    set_the_scene(&client("server")).await;
    blink(&client("server"), "Sly", 0..1).await;
    let of = |role, more: &str| format!("Authorization: Bearer {}\r\n{more}", secret(role));
    let json = "Content-Type: application/json";

    assert_eq!(dismiss(&service, &of("viewer", json)).await, "403");
    assert_eq!(dismiss(&service, &of("moderator", "Content-Type: text/plain")).await, "415");
    for foreign in ["Origin: http://elsewhere.example", "Sec-Fetch-Site: cross-site"] {
        assert_eq!(
            dismiss(&service, &of("moderator", &format!("{json}\r\n{foreign}"))).await,
            "403"
        );
    }
    let asked = proto::ReviewIncidentRequest { id: 1, pinned: Some(true), ..Default::default() };
    assert_eq!(
        code(client("viewer").review_incident(asked.clone()).await),
        tonic::Code::PermissionDenied
    );
    let untouched = client("moderator").review_incident(asked).await.unwrap().incident.unwrap();
    assert_eq!(
        (untouched.review(), &*untouched.reviewer),
        (proto::Review::Unspecified, "moderator")
    );
    assert_eq!(dismiss(&service, &of("moderator", json)).await, "200");
    let forbidden = client("moderator").call(proto::Remove { id: PLAYER }).await;
    assert_eq!(refusal(forbidden).reason(), proto::Reason::Denied);
}

#[tokio::test]
async fn the_webhook_waits_as_it_is_told_mentions_nobody_and_its_address_is_never_logged() {
    const RETRY_AFTER: f64 = 2.5;
    let (sender, mut posts) = mpsc::unbounded_channel();
    let answers = Arc::new(std::sync::Mutex::new(vec![
        StatusCode::NO_CONTENT,
        StatusCode::TOO_MANY_REQUESTS,
        StatusCode::BAD_GATEWAY,
    ]));
    let receive = async move |axum::Json(body): axum::Json<Value>| {
        sender.send((Instant::now(), body)).unwrap();
        (answers.lock().unwrap().pop().unwrap(), axum::Json(json!({ "retry_after": RETRY_AFTER })))
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}/api/webhooks/1/s3cret", listener.local_addr().unwrap());
    let discord = axum::Router::new().route("/api/webhooks/1/s3cret", axum::routing::post(receive));
    tokio::spawn(axum::serve(listener, discord).into_future());
    let mut command = serve(&[]);
    command.env("FOOTFALL_ALERTS__DISCORD_WEBHOOK", address).env("FOOTFALL_LOG__LEVEL", "debug");
    let mut service = Service::run(command).await;

    set_the_scene(&service.client).await;
    blink(&service.client, AWKWARD_NAME, 0..2).await;

    let mut next = async || soon(posts.recv()).await.unwrap();
    let [(_, failed), (throttled_at, _), (sent_at, sent)] =
        [next().await, next().await, next().await];
    assert!(sent_at - throttled_at >= Duration::from_secs_f64(RETRY_AFTER));
    assert_eq!((&sent, &sent["allowed_mentions"]), (&failed, &json!({ "parse": [] })));
    let text = sent["content"].as_str().unwrap();
    assert!(text.contains("\\<b\\>@\u{200B}everyone") && text.contains("a score of 20"), "{text}");
    let log = service.whole_log().await;
    assert!(log.contains("has not reached Discord") && !log.contains("s3cret"));
}
