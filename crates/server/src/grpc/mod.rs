//! The gRPC service: admits each call, and hands its commands to an executor.

mod arrivals;
mod captures;
mod methods;
mod status;
mod stream;
mod survey;
mod watch;

use std::sync::Arc;
use std::time::Instant;

use footfall_physics::RuleSet;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{Numbered, ToProto, pb};
use footfall_world::Refusal;
use tonic::{Request, Status};

use crate::executor::SLICE;
use crate::lanes::Lanes;
use crate::state::{State, off_the_reactor};
use crate::worlds::Tenant;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) state: Arc<State>,
}

impl Service {
    /// Lets a call in, or turns it away. Every method starts here.
    fn admit<T>(&self, request: Request<T>) -> Result<T, Status> {
        if self.state.stopping.is_cancelled() {
            return Err(status::stopping());
        }
        Ok(request.into_inner())
    }

    /// Counts the refusal of a whole call, and makes it a status.
    fn refuse(&self, refusal: Refusal) -> Status {
        let refusal = refusal.to_proto();
        self.state.metrics.refused(refusal.reason());
        status::of(&refusal)
    }

    fn tenant(&self, world: &str) -> Result<Arc<Tenant>, Status> {
        self.state.worlds.get(world).map_err(|refusal| self.refuse(refusal))
    }

    async fn run_batch(&self, batch: pb::ExecuteRequest) -> Result<pb::ExecuteResponse, Status> {
        let tenant = self.tenant(&batch.world)?;
        let (arrived, mut replies, mut lanes) = (Instant::now(), Vec::new(), Lanes::default());
        self.state.metrics.batch_size.record(batch.commands.len() as f64);
        for slice in batch.commands.chunks(SLICE) {
            if !replies.is_empty() {
                tokio::task::yield_now().await;
            }
            tenant.with_executor(|executor| {
                executor.run(&self.state, &mut lanes, slice, arrived, &mut replies);
            });
        }
        lanes.drain_into(&self.state, &mut replies).await;
        Ok(pb::ExecuteResponse { epoch: tenant.epoch, replies })
    }

    /// Carries out the command of a unary call, whose refusal is a status.
    async fn run_one(
        &self,
        scope: Option<pb::Scope>,
        action: Option<Action>,
    ) -> Result<Option<Answer>, Status> {
        if action.is_none() {
            return Err(self.refuse(footfall_wire::missing("command")));
        }
        let pb::Scope { world, instance, time } = scope.unwrap_or_default();
        let commands = vec![pb::Command { id: 0, instance, time, action }];
        let mut response = self.run_batch(pb::ExecuteRequest { world, commands }).await?;
        match response.replies.pop().and_then(|reply| reply.answer) {
            Some(Answer::Refusal(refusal)) => Err(status::of(&refusal)),
            answer => Ok(answer),
        }
    }

    async fn description(
        &self,
        asked: pb::DescribeRequest,
    ) -> Result<pb::DescribeResponse, Status> {
        let world = self.tenant(&asked.world)?.describe();
        let data = self.state.data.clone();
        let files = tokio::task::spawn_blocking(move || data.files())
            .await
            .map_err(|error| Status::internal(error.to_string()))?
            .map_err(|error| Status::data_loss(error.to_string()))?;
        Ok(pb::DescribeResponse { version: crate::VERSION.into(), world: Some(world), files })
    }

    async fn create(
        &self,
        asked: pb::CreateWorldRequest,
    ) -> Result<pb::CreateWorldResponse, Status> {
        let rules = match asked.rules {
            0 => Ok(self.state.config.rules),
            number => RuleSet::from_number("rules", number),
        };
        let tenant = rules
            .and_then(|rules| {
                self.state.worlds.create(&asked.name, rules, asked.stepped, asked.exist_ok)
            })
            .map_err(|refusal| self.refuse(refusal))?;
        Ok(pb::CreateWorldResponse { world: Some(tenant.describe()) })
    }

    async fn discard(&self, asked: pb::DropWorldRequest) -> Result<pb::DropWorldResponse, Status> {
        off_the_reactor(|| self.state.worlds.remove(&asked.name))
            .map_err(|refusal| self.refuse(refusal))?;
        Ok(pb::DropWorldResponse {})
    }

    async fn list(&self, _: pb::ListWorldsRequest) -> Result<pb::ListWorldsResponse, Status> {
        let worlds = self.state.worlds.all().iter().map(|tenant| tenant.describe()).collect();
        Ok(pb::ListWorldsResponse { worlds })
    }
}
