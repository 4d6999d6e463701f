//! What must stay true however the pipeline is tuned: its answers, and that it does not allocate.

mod allocations;
mod answers;
#[expect(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/reference/mod.rs"]
mod reference;
mod shortcuts;
