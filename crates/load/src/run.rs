//! A whole run: its world, its trials, and clearing up after each.

use std::hash::{BuildHasher, RandomState};

use anyhow::Context;
use footfall_capture::Header;
use footfall_client::Client;
use footfall_physics::RuleSet;
use footfall_wire::{FIRST_LOAD_ID, Numbered, pb};
use tokio_util::sync::CancellationToken;

use crate::actor_group::BATCH;
use crate::actors::LoadActor;
use crate::population::Population;
use crate::ramp::Ramp;
use crate::summary::{Provenance, RampStep};
use crate::target::with_timeout;
use crate::trial::{TrialResult, TrialRunner};
use crate::{LoadProgress, Options, Summary, Target};

/// All that a run found.
pub struct LoadReport {
    /// Its figures and findings.
    pub summary: Summary,
    pub(crate) trials: Vec<TrialResult>,
    pub(crate) options: Options,
    pub(crate) server: String,
    rules: Option<RuleSet>,
}

impl LoadReport {
    /// A capture that holds the case of each finding.
    pub fn cases(&self) -> String {
        let header = Header { rules: self.rules, ..Header::default() }.to_line();
        let lines = self.summary.findings.iter().flat_map(|finding| &finding.case);
        std::iter::once(&header).chain(lines).flat_map(|line| [line, "\n"]).collect()
    }
}

/// Loads a server. It fails only if the load cannot begin. After `interrupt` it stops, clears up
/// and reports as usual.
pub async fn run(
    target: &Target,
    options: &Options,
    interrupt: &CancellationToken,
    mut show: impl FnMut(&LoadProgress) + Send,
) -> anyhow::Result<LoadReport> {
    options.check()?;
    let nonce = RandomState::new().hash_one(0);
    let world = options.world.clone().unwrap_or_else(|| format!("load-{:08x}", nonce as u32));
    let client = target.connect(&world).await?;
    let described = with_timeout(options.timeout(), client.in_world("").describe()).await;
    let provenance = Provenance::now(described.map_or("unknown".into(), |it| it.version));
    let mut run = LoadRun {
        client,
        runner: TrialRunner { target, options, world: &world, interrupt, show: &mut show },
        // Ids are far above the game's, and apart from those of another run in the same world.
        id_prefix: if options.world.is_some() {
            (FIRST_LOAD_ID >> 48 | nonce >> 52) as u16
        } else {
            0
        },
        rules: None,
        trials: Vec::new(),
        notes: Vec::new(),
    };
    let outcome = if options.ramp { run.ramp().await } else { run.trial(options.movers()).await };
    match outcome.with_context(|| format!("loading {}", target.address())) {
        Err(error) if run.trials.is_empty() => return Err(error),
        Err(error) => run.count_failure(&error),
        Ok(()) => {}
    }
    let summary = Summary::of(&run.trials, options, interrupt.is_cancelled(), run.notes);
    let summary = Summary { provenance, ..summary };
    let (trials, rules, server) = (run.trials, run.rules, target.address().to_owned());
    Ok(LoadReport { summary, trials, options: options.clone(), server, rules })
}

struct LoadRun<'a> {
    client: Client,
    runner: TrialRunner<'a>,
    id_prefix: u16,
    rules: Option<RuleSet>,
    trials: Vec<TrialResult>,
    notes: Vec<String>,
}

impl LoadRun<'_> {
    async fn ramp(&mut self) -> anyhow::Result<()> {
        let (options, interrupt) = (self.runner.options, self.runner.interrupt);
        let mut ramp = Ramp::up_to(options.movers());
        while let Some(movers) = ramp.next() {
            self.trial(movers).await?;
            let whole =
                self.trials.last().filter(|it| it.broke.is_none() && !interrupt.is_cancelled());
            let Some(trial) = whole else { break };
            ramp.learn(movers, RampStep::of(trial, options).passed);
        }
        Ok(())
    }

    /// Runs one trial, and takes away what it brought however it ends.
    async fn trial(&mut self, movers: u32) -> anyhow::Result<()> {
        self.open_world().await?;
        let outcome = self.populate_and_run(movers).await;
        if let Err(error) = self.clear_up(outcome.as_deref().unwrap_or_default()).await {
            let world = self.runner.world;
            self.notes.push(format!("objects may be left in the world {world:?}: {error:#}"));
        }
        outcome.map(drop)
    }

    async fn open_world(&mut self) -> anyhow::Result<()> {
        let TrialRunner { options, world, .. } = self.runner;
        let opened = if options.world.is_some() {
            let worlds = with_timeout(options.timeout(), self.client.worlds()).await?;
            let found = worlds.into_iter().find(|known| known.name == world);
            found.with_context(|| format!("there is no world named {world:?}"))?
        } else {
            let rules = options.rules.and_then(|rules| rules.number().try_into().ok());
            let creating = self.client.create_world(rules.unwrap_or(pb::Rules::Unspecified));
            with_timeout(options.timeout(), creating).await.context("creating a world")?
        };
        self.rules = RuleSet::from_number("rules", opened.rules).ok();
        Ok(())
    }

    async fn populate_and_run(&mut self, movers: u32) -> anyhow::Result<Vec<LoadActor>> {
        let options = self.runner.options;
        // Whether another's world is ready to be judged in is for its owner to say.
        if options.cheats().is_some() && options.world.is_none() {
            let finished = pb::SetMirror { finished: true, ..Default::default() };
            with_timeout(options.timeout(), self.client.call(finished)).await?;
        }
        let population = Population::create(&self.client, options, movers, self.id_prefix);
        let Some(population) = self.runner.interrupt.run_until_cancelled(population).await else {
            return Ok(Vec::new());
        };
        let (trial, actors) = self.runner.run(population?, movers).await?;
        self.trials.push(trial);
        Ok(actors)
    }

    /// It connects afresh, since the trial may have ended with a broken connection.
    async fn clear_up(&self, actors: &[LoadActor]) -> anyhow::Result<()> {
        let TrialRunner { target, options, world, .. } = self.runner;
        let client = target.connect(world).await?;
        if options.world.is_none() {
            return with_timeout(options.timeout(), client.drop_world()).await;
        }
        for actors in actors.chunks(BATCH) {
            let removals = actors.iter().flat_map(LoadActor::removals).collect();
            with_timeout(options.timeout(), client.execute(removals)).await?;
        }
        Ok(())
    }

    fn count_failure(&mut self, error: &anyhow::Error) {
        if let Some(trial) = self.trials.last_mut() {
            trial.measurements.error("setup", 1, &format!("{error:#}"));
        }
    }
}
