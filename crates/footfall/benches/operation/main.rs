//! What a real server does when it is given too much: `cargo bench --bench operation`.
//!
//! It needs no reference data. Add `-- overload`, `-- neighbours` or `-- growth` for one part.

mod growth;
#[path = "../../../../tests/end_to_end/harness.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod harness;
mod neighbours;
mod overload;
mod pacer;
#[path = "../../../../tests/end_to_end/unruly.rs"]
mod unruly;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    if is_wanted("overload") {
        overload::run().await;
    }
    if is_wanted("neighbours") {
        neighbours::run().await;
    }
    if is_wanted("growth") {
        growth::run().await;
    }
}
