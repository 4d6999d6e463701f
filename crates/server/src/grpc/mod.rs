//! The gRPC service: admits each call, and hands its commands to an executor.

mod admission;
mod captures;
mod entries;
mod methods;
mod permits;
mod reader;
mod status;
mod stream;
mod survey;
mod tokens;
mod watch;

use std::sync::Arc;
use std::time::Instant;

use footfall_engine::host::Refusal;
use footfall_physics::RuleSet;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::reply::Answer;
use footfall_wire::{Numbered, pb};
use prost::Message;
use tonic::{Request, Status};

pub(crate) use self::admission::AdmissionLayer;
use self::admission::Admitted;
use crate::access::{Grant, Guard, Need, Role};
use crate::executor::SLICE;
use crate::mover_queues::MoverQueues;
use crate::state::{State, off_the_reactor};
use crate::worlds::{HostedWorld, IfTaken, checked};

/// The service, as one caller may use it.
#[derive(Clone)]
struct Service {
    state: Arc<State>,
    grant: Arc<Grant>,
    /// `None` until a call has been admitted, and `grant` allows nothing until then.
    admitted: Option<Admitted>,
}

impl Service {
    /// Checks the caller's role. Every method starts here, and goes on with the service it returns.
    fn admit<T>(&self, mut request: Request<T>, need: Need) -> Result<(Self, T), Status> {
        let admitted = request.extensions_mut().remove::<Admitted>();
        let admitted =
            admitted.ok_or_else(|| Status::internal("the call has not been admitted"))?;
        admitted.grant.require(need).map_err(|refusal| self.refuse(refusal))?;
        let (state, grant) = (self.state.clone(), admitted.grant.clone());
        Ok((Self { state, grant, admitted: Some(admitted) }, request.into_inner()))
    }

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
        if self.grant.role != Role::Viewer {
            hosted.idle_timer.note_call();
        }
        Ok(hosted)
    }

    async fn run_batch(&self, batch: pb::ExecuteRequest) -> Result<pb::ExecuteResponse, Status> {
        let hosted = self.hosted(&batch.world)?;
        let (arrived, mut replies, mut mover_queues) =
            (Instant::now(), Vec::new(), MoverQueues::default());
        self.state.metrics.batch_size.record(batch.commands.len() as f64);
        let (most, mut bytes, mut measured) = (self.state.config.limits.response_bytes, 0, 0);
        for (index, slice) in batch.commands.chunks(SLICE).enumerate() {
            if index > 0 {
                tokio::task::yield_now().await;
                bytes += replies[measured..].iter().map(pb::Reply::encoded_len).sum::<usize>();
                measured = replies.len();
            }
            let full = Refusal::Limit { name: "response_bytes", limit: most as u64 };
            let guard = Guard::of(&self.grant, &hosted, (bytes > most).then_some(full));
            hosted.with_executor(|executor| {
                executor.run(
                    &self.state,
                    &mut mover_queues,
                    guard.as_ref(),
                    slice,
                    arrived,
                    &mut replies,
                );
            });
        }
        mover_queues.drain_into(&self.state, &mut replies).await;
        Ok(pb::ExecuteResponse { epoch: hosted.epoch, replies })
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
