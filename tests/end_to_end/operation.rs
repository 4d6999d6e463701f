use footfall_client::{Call, proto};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::*;

#[tokio::test]
async fn it_says_that_it_is_healthy_over_both_protocols() {
    let service = Service::start().await;
    assert_eq!(service.get("/healthz").await.0, 200);
    assert_eq!(service.get("/readyz").await.0, 200);
    let mut health = HealthClient::new(service.channel().await);
    for name in ["", "footfall.v1.FootfallService"] {
        let answer = health.check(HealthCheckRequest { service: name.into() }).await.unwrap();
        assert_eq!(answer.into_inner().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn the_metrics_count_exactly_the_moves_and_steps_that_were_sent() {
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let mut batch: Vec<_> =
        (2..9).map(|y| move_to(PLAYER, road(y as f32)).into_command()).collect();
    batch.push(proto::Step { id: PLAYER, dt: 0.03, velocity: None }.into_command());
    batch.push(move_to(99, road(1.0)).into_command());
    service.client.stream().await.unwrap().exchange(batch).await.unwrap();

    for (series, value) in [
        (r#"footfall_moves_total{outcome="ok"}"#, 7.0),
        (r#"footfall_moves_total{outcome="still"}"#, 1.0),
        (r#"footfall_moves_total{outcome="refused"}"#, 1.0),
        (r#"footfall_refusals_total{reason="unknown_object"}"#, 1.0),
        ("footfall_commands_total", 11.0),
        ("footfall_batch_size_commands_sum", 11.0),
        ("footfall_queue_wait_seconds_count", 1.0),
        ("footfall_objects", 1.0),
    ] {
        assert_eq!(service.metric(series).await, value, "{series}");
    }
    for series in [
        "footfall_shadows",
        "footfall_loaded_landblocks",
        "footfall_resolve_duration_seconds_count",
        "footfall_landblock_load_duration_seconds_count",
        "process_resident_memory_bytes",
    ] {
        assert!(service.metric(series).await > 0.0, "{series}");
    }
}

#[tokio::test]
async fn the_manual_lists_every_metric() {
    let (_, page) = Service::start().await.get("/metrics").await;
    let manual = include_str!("../../docs/metrics.md");
    let names: Vec<_> =
        page.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    assert!(names.len() > 10);
    for name in names {
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in docs/metrics.md");
    }
}

#[tokio::test]
async fn idle_geometry_leaves_and_its_objects_stay() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_GEOMETRY_IDLE_SECONDS", "1");
    let service = Service::run(command).await;
    enter(&service.client, PLAYER, road(1.0)).await;

    soon(async {
        while service.metric("footfall_loaded_landblocks").await > 0.0 {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    })
    .await;
    let moved = service.client.call(move_to(PLAYER, road(2.0))).await.unwrap();
    assert!(gap(moved.body, road(2.0)) < 0.01);
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_ends_open_streams_and_then_the_process() {
    for signal in ["TERM", "INT"] {
        let mut service = Service::start().await;
        let (_sender, mut receiver) = service.client.stream().await.unwrap().split();
        service.signal(signal);

        assert_eq!(code(soon(receiver.receive()).await), tonic::Code::Unavailable);
        assert!(soon(service.process.wait()).await.unwrap().success());
    }
}

#[tokio::test]
async fn it_goes_on_serving_when_nobody_reads_its_log() {
    use tokio::io::{AsyncBufReadExt, BufReader};
    let mut command = serve(&[]);
    command.env("FOOTFALL_LOG__FORMAT", "json").stderr(std::process::Stdio::piped());
    let mut process = command.spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
    let address = loop {
        let line = soon(log.next_line()).await.unwrap().unwrap();
        let event: serde_json::Value = serde_json::from_str(&line).unwrap();
        if let Some(address) = event["grpc"].as_str() {
            break address.to_owned();
        }
    };
    drop(log);

    let client = footfall_client::Client::connect(address).await.unwrap().in_world("unlogged");
    client.create_world(proto::Rules::Retail).await.unwrap();
    client.drop_world().await.unwrap();
}

#[tokio::test]
async fn a_variable_can_complete_a_section_of_the_file() {
    const SECRET: &str = "a-secret-kept-out-of-the-file";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "[access.tokens.ace]\nrole = 'server'\nworlds = ['*']").unwrap();
    let start = || serve(&["--config", file.path().to_str().unwrap()]);
    let complaint = String::from_utf8(finish(start()).await.stderr).unwrap();
    assert!(complaint.contains(file.path().to_str().unwrap()) && complaint.contains("secret"));

    let mut command = start();
    command.env("FOOTFALL_ACCESS__TOKENS__ACE__SECRET", SECRET);
    command.env("FOOTFALL_JUDGE__ENFORCE", "door,way");
    let service = Service::run(command).await;
    let policy = service.bearing(SECRET).await.call(proto::GetPolicy {}).await.unwrap();
    assert_eq!(policy.enforce.len(), 2);
}

#[tokio::test]
async fn without_tokens_the_map_answers_only_to_its_own_names() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_ACCESS__HOSTS", "Physics.lan");
    let service = Service::run(command).await;
    let status = async |path, host: &str| {
        crate::harness::fetch(&service.http, path, &format!("Host: {host}\r\n")).await.0
    };
    for host in [&service.http, "localhost:7421", "[::1]:7421", "physics.LAN"] {
        assert_eq!(status("/map/api/worlds", host).await, 200, "{host}");
    }
    for host in ["rebound.example:7421", "localhost.example", "127.0.0.1.example", ""] {
        assert_eq!(
            [status("/map/api/worlds", host).await, status("/metrics", host).await],
            [403, 200],
            "{host}"
        );
    }
    // HTTP/2 gives the name in the address, as this form does.
    assert_eq!(status("http://rebound.example/map/api/worlds", "localhost").await, 403);
}
