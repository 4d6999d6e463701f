//! Prometheus's standard metrics of a process.
//!
//! They are written out here because the recorder's counters are whole numbers, and CPU time in
//! whole seconds would make a useless rate.

/// Those of the metrics that this system can give, in the text format.
pub(super) fn render() -> String {
    let now = metrics_process::collector::collect();
    let gauge = |name, help, value: Option<u64>| (name, "gauge", help, value.map(|v| v as f64));
    [
        ("cpu_seconds_total", "counter", "User and system CPU time.", now.cpu_seconds_total),
        gauge("resident_memory_bytes", "Resident memory.", now.resident_memory_bytes),
        gauge("start_time_seconds", "Start time, since the Unix epoch.", now.start_time_seconds),
        gauge("open_fds", "Open file descriptors or handles.", now.open_fds),
    ]
    .into_iter()
    .filter_map(|(name, kind, help, value)| {
        let name = format!("process_{name}");
        Some(format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{name} {}\n\n", value?))
    })
    .collect()
}
