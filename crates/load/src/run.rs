//! A whole run: its world, its stages, and clearing up after each.

use std::hash::{BuildHasher, RandomState};

use anyhow::Context;
use footfall_capture::Header;
use footfall_client::Client;
use footfall_physics::RuleSet;
use footfall_wire::{Numbered, pb};
use tokio_util::sync::CancellationToken;

use crate::actors::Actor;
use crate::cast::Cast;
use crate::ramp::Ramp;
use crate::stage::{Director, Stage};
use crate::summary::Step;
use crate::target::patiently;
use crate::troupe::BATCH;
use crate::{Options, Progress, Summary, Target};

/// All that a run found.
pub struct Report {
    /// Its figures and findings.
    pub summary: Summary,
    pub(crate) stages: Vec<Stage>,
    pub(crate) options: Options,
    pub(crate) server: String,
    rules: Option<RuleSet>,
}

impl Report {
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
    mut show: impl FnMut(&Progress) + Send,
) -> anyhow::Result<Report> {
    options.check()?;
    let nonce = RandomState::new().hash_one(0);
    let world = options.world.clone().unwrap_or_else(|| format!("load-{:08x}", nonce as u32));
    let client = target.connect(&world).await?;
    let mut run = Run {
        client,
        director: Director { target, options, world: &world, interrupt, show: &mut show },
        // Ids are far above the game's, and apart from those of another run in the same world.
        id_prefix: if options.world.is_some() { 0x8000 | (nonce >> 32) as u16 } else { 0 },
        rules: None,
        stages: Vec::new(),
        notes: Vec::new(),
    };
    let played = if options.ramp { run.ramp().await } else { run.stage(options.movers()).await };
    match played.with_context(|| format!("loading {}", target.address())) {
        Err(error) if run.stages.is_empty() => return Err(error),
        Err(error) => run.count_failure(&error),
        Ok(()) => {}
    }
    let summary = Summary::of(&run.stages, options, interrupt.is_cancelled(), run.notes);
    let (stages, rules, server) = (run.stages, run.rules, target.address().to_owned());
    Ok(Report { summary, stages, options: options.clone(), server, rules })
}

struct Run<'a> {
    client: Client,
    director: Director<'a>,
    id_prefix: u16,
    rules: Option<RuleSet>,
    stages: Vec<Stage>,
    notes: Vec<String>,
}

impl Run<'_> {
    async fn ramp(&mut self) -> anyhow::Result<()> {
        let (options, interrupt) = (self.director.options, self.director.interrupt);
        let mut ramp = Ramp::up_to(options.movers());
        while let Some(movers) = ramp.next() {
            self.stage(movers).await?;
            let whole = self.stages.last().filter(|s| !s.broke && !interrupt.is_cancelled());
            let Some(stage) = whole else { break };
            ramp.learn(movers, Step::of(stage, options).passed);
        }
        Ok(())
    }

    /// Plays one stage, and takes away what it brought however it ends.
    async fn stage(&mut self, movers: u32) -> anyhow::Result<()> {
        self.open_world().await?;
        let played = self.play(movers).await;
        if let Err(error) = self.clear_up(played.as_deref().unwrap_or_default()).await {
            let world = self.director.world;
            self.notes.push(format!("objects may be left in the world {world:?}: {error:#}"));
        }
        played.map(drop)
    }

    async fn open_world(&mut self) -> anyhow::Result<()> {
        let Director { options, world, .. } = self.director;
        let opened = if options.world.is_some() {
            let worlds = patiently(options.patience(), self.client.worlds()).await?;
            let found = worlds.into_iter().find(|known| known.name == world);
            found.with_context(|| format!("there is no world named {world:?}"))?
        } else {
            let rules = options.rules.and_then(|rules| rules.number().try_into().ok());
            let creating = self.client.create_world(rules.unwrap_or(pb::Rules::Unspecified));
            patiently(options.patience(), creating).await.context("creating a world")?
        };
        self.rules = RuleSet::from_number("rules", opened.rules).ok();
        Ok(())
    }

    async fn play(&mut self, movers: u32) -> anyhow::Result<Vec<Actor>> {
        let options = self.director.options;
        // Whether another's world is ready to be judged in is for its owner to say.
        if options.cheats().is_some() && options.world.is_none() {
            let finished = pb::SetMirror { finished: true, ..Default::default() };
            patiently(options.patience(), self.client.call(finished)).await?;
        }
        let cast = Cast::assemble(&self.client, options, movers, self.id_prefix);
        let Some(cast) = self.director.interrupt.run_until_cancelled(cast).await else {
            return Ok(Vec::new());
        };
        let (stage, actors) = self.director.perform(cast?, movers).await?;
        self.stages.push(stage);
        Ok(actors)
    }

    /// It connects afresh, since the stage may have ended with a broken connection.
    async fn clear_up(&self, actors: &[Actor]) -> anyhow::Result<()> {
        let Director { target, options, world, .. } = self.director;
        let client = target.connect(world).await?;
        if options.world.is_none() {
            return patiently(options.patience(), client.drop_world()).await;
        }
        for actors in actors.chunks(BATCH) {
            let removals = actors.iter().flat_map(Actor::removals).collect();
            patiently(options.patience(), client.execute(removals)).await?;
        }
        Ok(())
    }

    fn count_failure(&mut self, error: &anyhow::Error) {
        if let Some(stage) = self.stages.last_mut() {
            stage.tally.error("setup", 1, &format!("{error:#}"));
        }
    }
}
