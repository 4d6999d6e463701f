//! Replaying in this process.

use std::path::Path;

use anyhow::{Context, Result};
use footfall_engine::host::{Data, Limits, Request, Session, Universe};
use footfall_physics::RuleSet;

use super::{Answer, Backend};
use crate::offline::digests;

const WORLD: &str = "replay";

pub(super) struct Local {
    data: Data,
    universe: Universe,
    session: Option<Session>,
}

impl Local {
    /// On the DAT files in `folder`, or on the built-in world.
    pub(super) fn open(folder: Option<&Path>) -> Result<Self> {
        let data = Data::open(folder)?;
        let universe = Universe::new(data.source.clone(), Limits::default());
        Ok(Self { data, universe, session: None })
    }
}

impl Backend for Local {
    fn digests(&mut self) -> Result<Option<[String; 2]>> {
        digests(&self.data)
    }

    fn start(&mut self, rules: Option<RuleSet>) -> Result<RuleSet> {
        if self.session.take().is_some() {
            self.universe.drop_world(WORLD)?;
        }
        let rules = rules.unwrap_or_default();
        self.session = Some(Session::new(self.universe.create_world(WORLD, rules)?));
        Ok(rules)
    }

    fn execute(&mut self, requests: &[&Request]) -> Result<Vec<Answer>> {
        let session = self.session.as_mut().context("no world has been started")?;
        let answer = |request| session.execute(request).map_err(|refusal| refusal.to_string());
        Ok(requests.iter().copied().map(answer).collect())
    }
}
