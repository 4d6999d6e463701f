//! A server in a child process. It prints its address, then answers each line of its input with the
//! CPU time that it has used, and ends when its input does.

use std::io::{self, BufRead, BufReader, Lines, Write};
use std::net::SocketAddr;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use footfall_server::{Config, Server};

use crate::{echo, reference};

const VARIABLE: &str = "BENCH_PEER";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Footfall,
    Echo,
}

impl Kind {
    pub(crate) const BOTH: [Self; 2] = [Self::Footfall, Self::Echo];

    /// What this process was started to serve, if it is a child.
    pub(crate) fn of_this_process() -> Option<Self> {
        let name = std::env::var(VARIABLE).ok()?;
        Self::BOTH.into_iter().find(|kind| format!("{kind:?}") == name)
    }
}

/// The child's side. Both kinds get the runtime that `footfall serve` has.
pub(crate) fn serve(kind: Kind) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let config = Config { dat: Some(reference::world()), ..Config::on_free_ports() };
    let (address, _server) = match kind {
        Kind::Echo => (runtime.block_on(echo::start())?, None),
        Kind::Footfall => {
            let server = runtime.block_on(Server::start(&config))?;
            (server.grpc_address(), Some(server))
        }
    };
    println!("{address}");
    for _ in io::stdin().lines().map_while(Result::ok) {
        let used = metrics_process::collector::collect().cpu_seconds_total;
        println!("{}", used.context("this system does not report CPU time")?);
    }
    Ok(())
}

/// The parent's side.
pub(crate) struct Peer {
    pub(crate) address: SocketAddr,
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    pub(crate) fn start(kind: Kind) -> Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .env(VARIABLE, format!("{kind:?}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut output = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        let address = output.next().context("the server did not start")??.parse()?;
        Ok(Self { address, child, output })
    }

    pub(crate) fn cpu_seconds(&mut self) -> Result<f64> {
        writeln!(self.child.stdin.as_mut().context("no pipe")?)?;
        Ok(self.output.next().context("the server has ended")??.parse()?)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.child.wait();
    }
}
