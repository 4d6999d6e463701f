//! One thread that plays a script to a server of its own, and waits for each answer.

use std::iter::Cycle;
use std::slice::Iter;

use anyhow::{Context, Result, bail};
use footfall_wire::pb::command::Action;
use footfall_wire::pb::footfall_service_client::FootfallServiceClient;
use footfall_wire::pb::{self, reply::Answer};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;
use tonic::transport::Channel;

use crate::peer::{Kind, Peer};
use crate::script::Script;

pub(crate) struct Caller<'a> {
    commands: Cycle<Iter<'a, pb::Command>>,
    moves: usize,
    client: FootfallServiceClient<Channel>,
    requests: UnboundedSender<pb::StreamRequest>,
    responses: Streaming<pb::StreamResponse>,
    runtime: Runtime,
    peer: Peer,
}

/// The server's CPU time, and the moves that it had been sent by then.
#[derive(Clone, Copy)]
pub(crate) struct Spent {
    seconds: f64,
    moves: usize,
}

impl Spent {
    pub(crate) fn ns_per_move_since(self, earlier: Self) -> f64 {
        (self.seconds - earlier.seconds) * 1e9 / (self.moves - earlier.moves) as f64
    }
}

impl<'a> Caller<'a> {
    /// Starts a server, and warms it with the script's opening and one round.
    pub(crate) fn start(kind: Kind, script: &'a Script) -> Result<Self> {
        let peer = Peer::start(kind)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let address = format!("http://{}", peer.address);
        let mut client = runtime.block_on(FootfallServiceClient::connect(address))?;
        let (requests, outgoing) = unbounded_channel();
        let opened = runtime.block_on(client.stream(UnboundedReceiverStream::new(outgoing)))?;
        let (commands, responses) = (script.round.iter().cycle(), opened.into_inner());
        let mut caller = Self { commands, moves: 0, client, requests, responses, runtime, peer };
        for batch in script.opening.chunks(crate::BATCH).chain(script.round.chunks(crate::BATCH)) {
            caller.exchange(batch.to_vec())?;
        }
        Ok(caller)
    }

    /// Sends the next commands on the stream, as one batch.
    pub(crate) fn send(&mut self, count: usize) -> Result<()> {
        let commands = self.commands.by_ref().take(count).cloned().collect();
        self.exchange(commands)
    }

    fn exchange(&mut self, commands: Vec<pb::Command>) -> Result<()> {
        let is_move =
            |it: &&pb::Command| matches!(it.action, Some(Action::Move(_) | Action::QueryMove(_)));
        self.moves += commands.iter().filter(is_move).count();
        let mut awaited = commands.len();
        self.requests.send(pb::StreamRequest { commands, ..Default::default() })?;
        while awaited > 0 {
            let response = self.runtime.block_on(self.responses.message())?;
            for reply in response.context("the stream has ended")?.replies {
                if let Some(Answer::Refusal(refusal)) = reply.answer {
                    bail!("command {} was refused: {}", reply.id, refusal.message);
                }
                awaited -= 1;
            }
        }
        Ok(())
    }

    /// Sends the next command, which must be a move, as a unary call.
    pub(crate) fn call(&mut self) -> Result<()> {
        let Some(Action::Move(command)) = self.commands.next().and_then(|it| it.action.clone())
        else {
            bail!("the script holds more than moves");
        };
        let asked = pb::MoveRequest { scope: None, command: Some(command) };
        let answer = self.runtime.block_on(self.client.r#move(asked))?;
        answer.into_inner().result.map(drop).context("the move has no result")
    }

    pub(crate) fn spent(&mut self) -> Result<Spent> {
        Ok(Spent { seconds: self.peer.cpu_seconds()?, moves: self.moves })
    }
}
