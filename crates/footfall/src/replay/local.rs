//! Replaying in this process.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use footfall_dat::Dats;
use footfall_physics::RuleSet;
use footfall_physics::records::Source;
use footfall_world::{Limits, Request, Session, Universe};

use super::{Answer, Engine};

const WORLD: &str = "replay";

pub(super) struct Local {
    dats: Option<Arc<Dats>>,
    universe: Universe,
    session: Option<Session>,
}

impl Local {
    /// On the DAT files in `folder`, or on the built-in world.
    pub(super) fn open(folder: Option<&Path>) -> Result<Self> {
        let dats = folder.map(Dats::open).transpose()?.map(Arc::new);
        let source: Arc<dyn Source> = match &dats {
            Some(dats) => dats.clone(),
            None => Arc::new(footfall_builder::builtin::world()),
        };
        Ok(Self { dats, universe: Universe::new(source, Limits::default()), session: None })
    }
}

impl Engine for Local {
    fn digests(&mut self) -> Result<Option<[String; 2]>> {
        let fingerprints = self.dats.as_ref().map(|dats| dats.fingerprints()).transpose()?;
        Ok(fingerprints.map(|both| [both.portal, both.cell]))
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
