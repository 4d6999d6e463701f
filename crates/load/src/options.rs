//! What a run is asked to do.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use footfall_physics::{MAX_QUANTUM, ModelId, RuleSet};

use crate::Scenario;
use crate::scenario::REPORT_RATE;
use crate::threshold::Threshold;

/// The most movers in a run: thirty times a full retail server.
pub(crate) const MOST_MOVERS: u32 = 100_000;
const DEFAULT_MOVERS: u32 = 1000;
/// Movers on a stream unless asked otherwise. At 30 Hz they keep a server's thread a third busy.
const MOVERS_ON_A_STREAM: u32 = 5000;
/// A server whose p99 is longer is not keeping up, whatever the rate of the moves.
const KEEPING_UP_MS: f64 = 250.0;
/// How long the ACE mod holds a move by default.
const HOLD_MS: f64 = 100.0;

/// The shape of the load, and what is required of the answers.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// How many movers or players; with --ramp, the most to try [default: 1000, or 100000 with --ramp]
    #[arg(long, visible_alias = "players", value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_MOVERS)))]
    pub(crate) movers: Option<u32>,
    /// Moves a second for the average mover
    #[arg(long, value_name = "H", default_value_t = 30.0, value_parser = within(0.01..=500.0))]
    pub(crate) hz: f64,
    /// How far a mover's own rate may be from --hz, as a share of it
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = within(0.0..=0.9))]
    pub(crate) hz_spread: f64,
    /// How long to run; with --ramp, each step [default: 10, or 5 with --ramp]
    #[arg(long, value_name = "S", value_parser = within(0.01..=1e7))]
    pub(crate) seconds: Option<f64>,
    /// Streams, each on a connection of its own [default: one for every 5000 movers]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    pub(crate) streams: Option<u32>,
    /// Where the movers are
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub(crate) scenario: Scenario,
    /// In the scenarios `players` and `reports`, the share that cheat [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = within(0.0..=1.0))]
    pub(crate) cheats: Option<f64>,
    /// How many creatures the server is to walk about by itself, besides the movers
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=i64::from(MOST_MOVERS)))]
    pub(crate) walkers: u32,
    /// Multiplies how many movers share a place before another instance of it is used
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = within(0.01..=100.0))]
    pub(crate) crowding: f64,
    /// Chooses the places, the movers and all that they decide
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Find the most movers whose p99 stays within --budget-ms
    #[arg(long)]
    pub(crate) ramp: bool,
    /// The p99 that the server must keep to [default: 250; with --ramp one tick, 1000 / H; for `reports`, 100]
    #[arg(long, value_name = "MS", value_parser = within(0.001..=1e6))]
    pub(crate) budget_ms: Option<f64>,
    /// Exit with 1 unless this holds, such as 'p99_ms<33'. Takes any number of --json; repeatable
    #[arg(long = "threshold", value_name = "RULE")]
    pub(crate) thresholds: Vec<Threshold>,
    /// Use this existing world [default: a new one, dropped afterwards]
    #[arg(long, value_name = "NAME")]
    pub(crate) world: Option<String>,
    /// The rules of the new world [default: the server's]
    #[arg(long, value_name = "retail|ace", conflicts_with = "world")]
    pub(crate) rules: Option<RuleSet>,
    /// The movers' setup
    #[arg(long, value_name = "ID", default_value = "0x02000001", value_parser = setup)]
    pub(crate) mover_setup: ModelId,
    /// The doors' setup. If the data lacks it, there are no doors
    #[arg(long, value_name = "ID", default_value = "0x020019FF", value_parser = setup)]
    pub(crate) door_setup: ModelId,
    /// Give up on a server that is silent for this many seconds
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = within(0.1..=3600.0))]
    pub(crate) timeout: f64,
}

impl Options {
    /// Refuses flags that do not go together.
    pub fn check(&self) -> anyhow::Result<()> {
        let are_players = self.scenario == Scenario::Players;
        let are_judged = self.cheats().is_some();
        ensure!(
            are_judged || self.cheats.is_none(),
            "--cheats needs --scenario players or reports"
        );
        // With fewer frames a player would fall in slow motion, which is not honest.
        let least_hz = (1.0 / (1.0 - self.hz_spread) / f64::from(MAX_QUANTUM)).ceil();
        ensure!(
            !are_players || self.hz >= least_hz,
            "--scenario players needs --hz {least_hz} or more"
        );
        Ok(())
    }

    /// The share of movers that cheat, if they are players that report.
    pub(crate) fn cheats(&self) -> Option<f64> {
        matches!(self.scenario, Scenario::Players | Scenario::Reports)
            .then_some(self.cheats.unwrap_or(0.05))
    }

    pub(crate) fn movers(&self) -> u32 {
        self.movers.unwrap_or(if self.ramp { MOST_MOVERS } else { DEFAULT_MOVERS })
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.seconds.unwrap_or(if self.ramp { 5.0 } else { 10.0 })
    }

    pub(crate) fn streams_for(&self, movers: u32) -> u32 {
        self.streams.unwrap_or(movers.div_ceil(MOVERS_ON_A_STREAM)).min(movers)
    }

    /// The timed commands that the average mover sends in a second.
    pub(crate) fn rate(&self) -> f64 {
        if self.scenario == Scenario::Reports { REPORT_RATE } else { self.hz }
    }

    pub(crate) fn budget_ms(&self) -> f64 {
        self.budget_ms.unwrap_or(match self.scenario {
            Scenario::Reports => HOLD_MS,
            _ if self.ramp => 1000.0 / self.hz,
            _ => KEEPING_UP_MS,
        })
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

fn setup(text: &str) -> Result<ModelId, &'static str> {
    let digits = text.trim().trim_start_matches("0x").trim_start_matches("0X");
    u32::from_str_radix(digits, 16).map(ModelId).map_err(|_| "give an id such as 0x02000001")
}
