//! The service's own process: `serve`, in its data folder and with its log in files.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use footfall_server::Config;
use known_folders::KnownFolder::ProgramData;
use tokio_util::sync::CancellationToken;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use windows_service::service::{
    ServiceControl, ServiceControlAccept, ServiceExitCode, ServiceState, ServiceStatus, ServiceType,
};
use windows_service::service_control_handler::{self, ServiceControlHandlerResult};
use windows_service::{define_windows_service, service_dispatcher};

use super::{NAME, folder_in};
use crate::log::Log;

/// In the data folder.
pub(super) const CONFIG: &str = "footfall.toml";
pub(super) const LOGS: &str = "logs";
/// Each day has a file.
const DAYS_LOGGED: usize = 14;
/// What Windows is told to allow for starting or stopping.
const WAIT_HINT: Duration = Duration::from_secs(30);

define_windows_service!(entry_point, service_main);

pub(super) fn dispatch() -> Result<()> {
    service_dispatcher::start(NAME, entry_point)
        .context("only Windows can start this; try `footfall serve`")
}

fn service_main(_: Vec<OsString>) {
    let stop = CancellationToken::new();
    let asked = stop.clone();
    let control = move |control| {
        match control {
            ServiceControl::Stop | ServiceControl::Shutdown => asked.cancel(),
            ServiceControl::Interrogate => {}
            _ => return ServiceControlHandlerResult::NotImplemented,
        }
        ServiceControlHandlerResult::NoError
    };
    let Ok(handle) = service_control_handler::register(NAME, control) else { return };
    let tell = |current_state, exit_code| {
        let controls_accepted = match current_state {
            ServiceState::Running => ServiceControlAccept::STOP | ServiceControlAccept::SHUTDOWN,
            _ => ServiceControlAccept::empty(),
        };
        // There is nobody else to tell if this fails.
        _ = handle.set_service_status(ServiceStatus {
            service_type: ServiceType::OWN_PROCESS,
            current_state,
            controls_accepted,
            exit_code,
            checkpoint: 0,
            wait_hint: WAIT_HINT,
            process_id: None,
        });
    };
    tell(ServiceState::StartPending, ServiceExitCode::NO_ERROR);
    let served = serve(async {
        tell(ServiceState::Running, ServiceExitCode::NO_ERROR);
        stop.cancelled().await;
        tell(ServiceState::StopPending, ServiceExitCode::NO_ERROR);
    });
    let failed = ServiceExitCode::ServiceSpecific(1);
    tell(ServiceState::Stopped, served.map_or(failed, |()| ServiceExitCode::NO_ERROR));
}

fn serve(until: impl Future<Output = ()>) -> Result<()> {
    std::env::set_current_dir(folder_in(ProgramData)?)?;
    let files =
        || {
            let builder =
                RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_LOGGED);
            builder.filename_prefix(NAME).filename_suffix("log").build(LOGS).map(|it| {
                anstream::StripStream::new(Box::new(it) as Box<dyn std::io::Write + Send>)
            })
        };
    let config = Config::load(Some(Path::new(CONFIG))).map_err(anyhow::Error::from);
    let started = config.and_then(|config| Ok((Log::start(&config.log, files()?)?, config)));
    // Settings that cannot be used are told of in a log with the default ones.
    let (_log, served) = match started {
        Ok((log, config)) => {
            let served = crate::serve::serve(&config, &log, || Ok(until));
            (log, served)
        }
        Err(error) => (Log::start(&Config::default().log, files()?)?, Err(error)),
    };
    served.inspect_err(|error| tracing::error!("footfall cannot run: {error:#}"))
}
