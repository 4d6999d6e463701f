//! The gRPC service: admits each call, and hands its commands to an executor.

mod captures;
mod entries;
mod layer;
mod methods;
mod reader;
mod record;
mod status;
mod stream;
mod stream_buffers;
mod survey;
mod tokens;
mod watch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use footfall_engine::host::Refusal;
use footfall_physics::RuleSet;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{Numbered, pb};
use tonic::{Request, Status};

pub(crate) use self::layer::AdmissionLayer;
use self::layer::Admitted;
use crate::admission::{Grant, Need};
use crate::execution::{Executor, Pause, Response};
use crate::state::{State, off_the_reactor};
use crate::world_name::checked;
use crate::worlds::{HostedWorld, IfTaken};

/// The service that tonic calls.
#[derive(Clone)]
struct Methods(Arc<State>);

/// The service, as one admitted call may use it.
#[derive(Clone)]
struct Service {
    state: Arc<State>,
    grant: Arc<Grant>,
    admitted: Admitted,
}

impl Methods {
    /// Checks the caller's role. Every method starts here, and goes on with the service it returns.
    fn admit<T>(&self, mut request: Request<T>, need: Need) -> Result<(Service, T), Status> {
        let admitted = request.extensions_mut().remove::<Admitted>();
        let admitted =
            admitted.ok_or_else(|| Status::internal("the call has not been admitted"))?;
        admitted.grant.require(need).map_err(|refusal| status::counted(&self.0, refusal))?;
        let (state, grant) = (self.0.clone(), admitted.grant.clone());
        Ok((Service { state, grant, admitted }, request.into_inner()))
    }
}

impl Service {
    fn refuse(&self, refusal: Refusal) -> Status {
        status::counted(&self.state, refusal)
    }

    /// The world that `name` means, if the caller's token is for it.
    fn world_name<'a>(&self, field: &str, name: &'a str) -> Result<&'a str, Status> {
        let name = checked(field, name).map_err(|refusal| self.refuse(refusal))?;
        self.grant.require_world(name).map_err(|refusal| self.refuse(refusal))?;
        Ok(name)
    }

    fn hosted(&self, world: &str) -> Result<Arc<HostedWorld>, Status> {
        let hosted = self.state.worlds.get(self.world_name("world", world)?);
        let hosted = hosted.map_err(|refusal| self.refuse(refusal))?;
        if !self.grant.only_looks() {
            hosted.idle_timer.note_call();
        }
        Ok(hosted)
    }

    /// Waits while the caller's connection holds all that it may of responses that it has not read.
    async fn wait_for_reader(&self) {
        while self.admitted.caller.responses.room() == 0 && !self.state.stopping.is_cancelled() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    fn executor(&self, hosted: &Arc<HostedWorld>) -> Executor {
        Executor::new(&self.state, hosted, &self.grant, &self.admitted.caller)
    }

    async fn run_batch(&self, batch: pb::ExecuteRequest) -> Result<pb::ExecuteResponse, Status> {
        let (hosted, arrived) = (self.hosted(&batch.world)?, Instant::now());
        self.state.metrics.batch_size.record(batch.commands.len() as f64);
        let (most, caller) = (self.admitted.response_bytes, &self.admitted.caller);
        let response =
            Response::whole(&batch.commands, most, self.state.config.limits.response_bytes, caller);
        let mut response = response.map_err(|refusal| self.refuse(refusal))?;
        let (mut executor, mut left) = (self.executor(&hosted), &batch.commands[..]);
        while !left.is_empty() || executor.waiting() > 0 {
            let run =
                |session: &mut _| executor.run(session, &mut left, (arrived, None), &mut response);
            let late = match hosted.with_session(run) {
                Some(Pause::Long(command)) => Some(command.await),
                Some(Pause::SliceOver) => {
                    tokio::task::yield_now().await;
                    None
                }
                _ if executor.waiting() > 0 => {
                    Some(executor.next_late().await.ok_or_else(status::stopping)?)
                }
                _ => None,
            };
            late.into_iter().for_each(|late| response.push_late(late));
        }
        Ok(pb::ExecuteResponse { epoch: hosted.epoch, replies: response.into_replies() })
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
        let world = self.hosted(&asked.world)?.describe();
        let data = self.state.data.clone();
        let files = tokio::task::spawn_blocking(move || crate::data::files(&data))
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
        let name = self.world_name("name", &asked.name)?;
        let if_taken = match (asked.replace, asked.exist_ok) {
            (true, _) => IfTaken::Replace,
            (false, true) => IfTaken::Join,
            (false, false) => IfTaken::Refuse,
        };
        let create = |rules| self.state.worlds.create(name, rules, asked.stepped, if_taken);
        let hosted =
            off_the_reactor(|| rules.and_then(create)).map_err(|refusal| self.refuse(refusal))?;
        hosted.idle_timer.note_call();
        Ok(pb::CreateWorldResponse { world: Some(hosted.describe()) })
    }

    async fn discard(&self, asked: pb::DropWorldRequest) -> Result<pb::DropWorldResponse, Status> {
        let name = self.world_name("name", &asked.name)?;
        off_the_reactor(|| self.state.worlds.remove(name))
            .map_err(|refusal| self.refuse(refusal))?;
        Ok(pb::DropWorldResponse {})
    }

    async fn list(&self, _: pb::ListWorldsRequest) -> Result<pb::ListWorldsResponse, Status> {
        let mut worlds: Vec<_> = self.state.worlds.all().iter().map(|one| one.describe()).collect();
        worlds.retain(|world| self.grant.reaches(&world.name));
        Ok(pb::ListWorldsResponse { worlds })
    }
}
