//! The ways in which a system asks a process to stop.

use std::io;

/// Listens from now on for Ctrl-C and SIGTERM. The future ends at the first.
#[cfg(unix)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Listens from now on for Ctrl-C, Ctrl-Break, the console closing and the system shutting down.
/// The future ends at the first.
#[cfg(windows)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut broken) = (ctrl_c()?, ctrl_break()?);
    let (mut closed, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = broken.recv() => {}
            _ = closed.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// Ends when the terminal hangs up. Under `nohup` there is no terminal, and it never does.
#[cfg(unix)]
pub(crate) async fn hung_up() {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
    match has_terminal.then(|| signal(SignalKind::hangup())) {
        Some(Ok(mut hangup)) => _ = hangup.recv().await,
        _ => std::future::pending().await,
    }
}

/// A closing console is among the requests to stop.
#[cfg(windows)]
pub(crate) async fn hung_up() {
    std::future::pending().await
}

/// Has a write past the system's limit on a file's size fail, where it would end the process.
pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(libc::SIGXFSZ.into())?);
    Ok(())
}
