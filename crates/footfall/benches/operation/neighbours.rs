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
    print_row("Alone", unruly::behave(&service, ROUNDS).await.1);
    let _callers = unruly::start(&service, 1).await;
    print_row("Among eight unruly ones", unruly::behave(&service, ROUNDS).await.1);
}

fn print_row(name: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    println!("| {name} | {:.1?} | {:.1?} |", times[times.len() / 2], times[times.len() * 99 / 100]);
}
