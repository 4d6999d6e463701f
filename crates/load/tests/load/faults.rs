//! What the generator makes of a server that stalls, lies or goes away.

use std::sync::Arc;
use std::time::Duration;

use footfall_builder::{Landscape, builtin, outdoors};
use footfall_capture::{Line, Reader, difference, result_json};
use footfall_engine::host::{Limits, Session, Universe};
use footfall_load::{LoadReport, Summary};
use footfall_physics::{RuleSet, Vec3};
use footfall_wire::{ToProto, pb};

use crate::faulty_proxy::FaultyProxy;
use crate::{load, serve};

/// Holds back the `nth` answer, and all behind it.
fn stall_at(nth: u32, seconds: f64) -> impl FnMut(&mut pb::Resolution) -> Duration {
    let mut answers = 0;
    move |_| {
        answers += 1;
        Duration::from_secs_f64(if answers == nth { seconds } else { 0.0 })
    }
}

async fn run_with_lie(land: Landscape, flags: &str, lie: fn(&mut pb::Resolution)) -> LoadReport {
    let server = serve(land).await;
    let alter = move |resolution: &mut _| {
        lie(resolution);
        Duration::ZERO
    };
    let proxy = FaultyProxy::before(&server, alter).await;
    load(proxy.address, &format!("--movers 10 --seconds 1 {flags}")).await.unwrap()
}

fn body(resolution: &mut pb::Resolution) -> &mut pb::Body {
    resolution.body.as_mut().unwrap()
}

fn assert_all_found(summary: &Summary, count: u64, why: &str) {
    assert!(count > 0, "{summary}");
    assert_eq!(summary.findings.len() as u64, count, "{summary}");
    assert!(summary.findings.iter().all(|finding| finding.why.contains(why)), "{summary}");
}

/// The names of a report's cases that a sound engine answers as recorded, and otherwise.
fn replay(report: &LoadReport, land: Landscape) -> (Vec<String>, Vec<String>) {
    let universe = Universe::new(Arc::new(land), Limits::default());
    let mut session = Session::new(universe.create_world("replay", RuleSet::Retail).unwrap());
    let (mut same, mut different) = (Vec::new(), Vec::new());
    for line in Reader::new("cases", std::io::Cursor::new(report.cases())).unwrap() {
        let Line::Entry(entry) = line.unwrap() else { continue };
        let request = entry.request.unwrap();
        let ours = result_json(&request.command, &session.execute(&request).unwrap());
        let [recorded, ours] = [entry.result.unwrap(), ours].map(|json| json.parse().unwrap());
        let agrees = difference(&recorded, &ours).is_none();
        if agrees { &mut same } else { &mut different }.push(entry.name.unwrap());
    }
    (same, different)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stall_shows_in_the_latency_of_every_move_that_was_due_during_it() {
    let server = serve(builtin::world()).await;
    let proxy = FaultyProxy::before(&server, stall_at(100, 2.0)).await;

    let flags = "--movers 20 --seconds 3 --threshold p99_ms<1000";
    let summary = load(proxy.address, flags).await.unwrap().summary;

    // Two thirds of the moves fall in the stall, and wait from 2 s down to nothing. A generator
    // that waited for answers would see only twenty slow ones.
    assert!(summary.p50_ms > 400.0 && summary.p99_ms > 1900.0, "{summary}");
    assert!((summary.counts.moves + summary.counts.missed).abs_diff(20 * 30 * 3) <= 20);
    assert!(!summary.passed && summary.counts.errors == 0, "{summary}");
}

#[tokio::test(flavor = "multi_thread")]
async fn moves_that_are_never_answered_are_errors_and_count_in_the_latency() {
    let server = serve(builtin::world()).await;
    let proxy = FaultyProxy::before(&server, stall_at(1, 3600.0)).await;

    let summary = load(proxy.address, "--movers 5 --seconds 1 --timeout 4").await.unwrap().summary;

    assert!(summary.counts.errors > 100 && summary.p50_ms > 4000.0, "{summary}");
    assert!(!summary.passed && summary.to_string().contains("silent"), "{summary}");
}

#[tokio::test(flavor = "multi_thread")]
async fn movers_put_under_the_terrain_have_escaped_and_their_cases_show_the_wrong_answer() {
    let sink = |answer: &mut pb::Resolution| body(answer).origin.as_mut().unwrap().z -= 2.0;
    let report = run_with_lie(Landscape::flat(), "--scenario country", sink).await;

    assert_all_found(&report.summary, report.summary.counts.escaped, "under the terrain");
    assert!(!report.summary.passed);
    let (same, different) = replay(&report, Landscape::flat());
    assert!(!same.is_empty() && !different.is_empty());
    assert!(different.iter().all(|name| name.ends_with("/arrival")), "{different:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn movers_put_outside_a_dungeons_rooms_have_escaped() {
    let lift = |answer: &mut pb::Resolution| body(answer).origin.as_mut().unwrap().z = 60.0;
    let summary = run_with_lie(builtin::world(), "--scenario dungeon", lift).await.summary;

    assert_all_found(&summary, summary.counts.escaped, "in no cell");
}

#[tokio::test(flavor = "multi_thread")]
async fn movers_said_to_be_in_a_cell_that_cannot_exist_have_escaped() {
    let summary = run_with_lie(builtin::world(), "", |answer| body(answer).cell = 0).await.summary;

    assert_all_found(&summary, summary.counts.escaped, "not a cell id");
}

#[tokio::test(flavor = "multi_thread")]
async fn movers_put_in_a_shaft_too_narrow_for_them_are_stuck_and_their_cases_repeat_it() {
    let walls = [[51.0, 52.3], [51.0, 51.0]].into_iter();
    let land = || {
        walls.clone().fold(Landscape::flat(), |land, [a, b]| {
            let land = land.block([a, b, 0.0], [a + 2.0, b + 0.7, 4.0]);
            land.block([b, a, 0.0], [b + 0.7, a + 2.0, 4.0])
        })
    };
    let entomb = |answer: &mut pb::Resolution| {
        let inside = outdoors(Vec3::new(52.0, 52.0, 0.005));
        *body(answer) = footfall_physics::Body::at(inside).to_proto();
    };
    let report = run_with_lie(land(), "--scenario country --threshold stuck<=0", entomb).await;

    assert_all_found(&report.summary, report.summary.counts.stuck, "none of 16 directions");
    assert!(report.summary.findings[0].position.contains("[52.000000 52.000000"));
    assert!(!report.summary.passed);
    assert!(replay(&report, land()).0.len() >= 16);
    assert!(report.html().contains(&report.summary.findings[0].name));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_stops_in_mid_run_fails_it_and_what_was_measured_is_kept() {
    let server = serve(builtin::world()).await;
    let (moving, moved) = tokio::sync::watch::channel(0);
    let count = move |_: &mut _| {
        moving.send_modify(|answers| *answers += 1);
        Duration::ZERO
    };
    let proxy = FaultyProxy::before(&server, count).await;
    let stop = async {
        moved.clone().wait_for(|&answers| answers > 100).await.unwrap();
        server.stop().await;
    };

    let (report, ()) = tokio::join!(load(proxy.address, "--movers 10 --seconds 600"), stop);

    let summary = report.unwrap().summary;
    assert!(summary.counts.moves > 0 && summary.counts.errors > 0 && !summary.passed, "{summary}");
    assert!(summary.outcome.starts_with("Failed: the server went away"), "{summary}");
    assert!(!summary.generator_limited, "{summary}");
}
