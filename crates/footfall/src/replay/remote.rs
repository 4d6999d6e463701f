//! Replaying through a server, in a world of the replay's own.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use footfall_client::{Client, Stream, proto};
use footfall_engine::host::Request;
use footfall_physics::RuleSet;
use footfall_wire::{Numbered, ToProto, reply_to_domain};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::{Answer, Backend};

/// How long to wait for the server to drop the world, when it may be the server that failed.
const DROP_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Remote {
    runtime: Runtime,
    /// Aimed at the replay's world.
    client: Client,
    world: String,
    exists: bool,
    stream: Option<Stream>,
    /// Ends at Ctrl-C, which is caught so that the world is dropped on the way out.
    interrupt: JoinHandle<io::Result<()>>,
}

impl Remote {
    pub(super) fn connect(server: footfall_client::Builder, world: Option<String>) -> Result<Self> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let random = || format!("replay-{:016x}", RandomState::new().hash_one(std::process::id()));
        let world = world.unwrap_or_else(random);
        let client = runtime.block_on(server.connect())?.in_world(&world);
        let interrupt = runtime.spawn(tokio::signal::ctrl_c());
        Ok(Self { runtime, client, world, exists: false, stream: None, interrupt })
    }

    fn drop_world(&mut self) -> Result<()> {
        self.stream = None;
        if std::mem::take(&mut self.exists) {
            self.runtime
                .block_on(async { timeout(DROP_TIMEOUT, self.client.drop_world()).await })??;
        }
        Ok(())
    }
}

impl Backend for Remote {
    fn digests(&mut self) -> Result<Option<[String; 2]>> {
        let files = self.runtime.block_on(self.client.describe())?.files;
        let digest = |part| files.iter().find(|f| f.name.contains(part)).map(|f| f.sha256.clone());
        Ok(digest("portal").zip(digest("cell")).map(Into::into))
    }

    fn start(&mut self, rules: Option<RuleSet>) -> Result<RuleSet> {
        self.drop_world()?;
        let rules = proto::Rules::try_from(rules.map_or(0, RuleSet::number))?;
        let created = self.runtime.block_on(self.client.create_stepped_world(rules));
        let world = created.context("cannot create a world to replay in")?;
        self.exists = true;
        self.stream = Some(self.runtime.block_on(self.client.stream())?);
        Ok(RuleSet::from_number("rules", world.rules)?)
    }

    fn execute(&mut self, requests: &[&Request]) -> Result<Vec<Answer>> {
        let stream = self.stream.as_mut().context("no world has been started")?;
        let commands = requests.iter().map(|request| request.to_proto()).collect();
        let replies = self.runtime.block_on(async {
            tokio::select! {
                biased;
                _ = &mut self.interrupt => Err(anyhow!("interrupted")),
                replies = stream.exchange(commands) => Ok(replies?),
            }
        })?;
        Ok(replies.iter().map(|reply| reply_to_domain(reply).map_err(|r| r.message)).collect())
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if let Err(error) = self.drop_world() {
            eprintln!("warning: the world {} is left on the server: {error}", self.world);
        }
    }
}
