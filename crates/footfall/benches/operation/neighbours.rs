//! One game server's round trips, alone and among callers that misbehave.

use std::time::Duration;

use crate::harness::{Service, serve};
use crate::unruly;

const ROUNDS: u32 = 1000;

pub(crate) async fn run() {
    let command = serve(&[]);
    let service = Service::run(command).await;
    println!("| The calm caller | p50 | p99 |");
    println!("| --- | --: | --: |");
    print_row("Alone", round_trips(&service).await);
    let _callers = unruly::start(&service, 1).await;
    print_row("Among eight unruly ones", round_trips(&service).await);
}

/// On a thread of its own, or it would wait while the unruly callers build their requests.
async fn round_trips(service: &Service) -> Vec<Duration> {
    let address = service.grpc.clone();
    let run = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(unruly::behave(&address, ROUNDS)).1
    };
    tokio::task::spawn_blocking(run).await.unwrap()
}

fn print_row(name: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    println!("| {name} | {:.1?} | {:.1?} |", times[times.len() / 2], times[times.len() * 99 / 100]);
}
