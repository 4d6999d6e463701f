//! Installing the service, and removing it.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, bail};
use footfall_dat::Dats;
use footfall_server::Config;
use known_folders::KnownFolder::{ProgramData, ProgramFiles};
use windows_service::service::{
    Service, ServiceAccess, ServiceAction, ServiceActionType, ServiceErrorControl,
    ServiceFailureActions, ServiceFailureResetPeriod, ServiceInfo, ServiceStartType, ServiceState,
    ServiceType,
};
use windows_service::service_manager::{ServiceManager, ServiceManagerAccess};

use super::run::{CONFIG, LOGS};
use super::{NAME, folder_in};

const DEFAULTS: &str = include_str!("../../../../config/footfall.toml");
/// It can read what any user can, and has no other rights.
const ACCOUNT: &str = r"NT AUTHORITY\LocalService";
/// How long the service is given to start or to stop, and the pause between two looks.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(200);
/// After a crash.
const RESTART_AFTER: Duration = Duration::from_secs(5);

pub(super) fn install(dat: Option<&Path>) -> Result<()> {
    let (manager, data) = (manager()?, folder_in(ProgramData)?);
    let config = write_config(&data.join(CONFIG), dat)?;
    let installed = manager.open_service(NAME, ServiceAccess::ALL_ACCESS).ok();
    installed.as_ref().map(stop).transpose()?;
    let (own, program) = (std::env::current_exe()?, folder_in(ProgramFiles)?.join("footfall.exe"));
    // The service's account may not read the folder that the archive was unpacked in.
    if program.canonicalize().ok() != Some(own.canonicalize()?) {
        replace(&program, &fs::read(own)?)?;
    }
    let info = ServiceInfo {
        name: NAME.into(),
        display_name: NAME.into(),
        service_type: ServiceType::OWN_PROCESS,
        start_type: ServiceStartType::AutoStart,
        error_control: ServiceErrorControl::Normal,
        executable_path: program,
        launch_arguments: vec!["service".into(), "run".into()],
        dependencies: Vec::new(),
        account_name: Some(ACCOUNT.into()),
        account_password: None,
    };
    let service = match installed {
        Some(service) => service,
        None => {
            manager.create_service(&info, ServiceAccess::ALL_ACCESS).context("cannot install it")?
        }
    };
    service.set_description("Judges the movement of players of an Asheron's Call server.")?;
    service.update_failure_actions(ServiceFailureActions {
        reset_period: ServiceFailureResetPeriod::Never,
        reboot_msg: None,
        command: None,
        actions: Some(vec![ServiceAction {
            action_type: ServiceActionType::Restart,
            delay: RESTART_AFTER,
        }]),
    })?;
    let (started, logs) = (service.start::<&str>(&[]), data.join(LOGS));
    if started.is_err() || settled(&service)? != ServiceState::Running {
        bail!(
            "the service is installed, but has not started; the newest file in {} says why",
            logs.display()
        );
    }
    println!("footfall is running as a service, and starts with Windows.");
    println!("  Console:  http://{}/\n  Settings: {}", config.http, data.join(CONFIG).display());
    println!("  Logs:     {}", logs.display());
    if config.dat.is_none() {
        println!("It has only its built-in world. For the game's, install it again with --dat.");
    }
    Ok(())
}

pub(super) fn uninstall() -> Result<()> {
    let service = manager()?.open_service(NAME, ServiceAccess::ALL_ACCESS);
    let service = service.context("the service is not installed")?;
    stop(&service)?;
    service.delete().context("cannot remove it")?;
    let [program, data] = [folder_in(ProgramFiles)?, folder_in(ProgramData)?];
    println!("The service is removed. You may delete {}.", program.display());
    println!("Its settings, logs and record are still in {}.", data.display());
    Ok(())
}

fn manager() -> Result<ServiceManager> {
    ServiceManager::local_computer(
        None::<&str>,
        ServiceManagerAccess::CONNECT | ServiceManagerAccess::CREATE_SERVICE,
    )
    .context("cannot manage services; open the console with \"Run as administrator\"")
}

/// Writes the defaults if there are no settings yet, and sets `dat` in them. It fails before it writes
/// if the files cannot be used.
fn write_config(path: &Path, dat: Option<&Path>) -> Result<Config> {
    if let Some(dat) = dat {
        Dats::open(dat)?;
    }
    if !path.exists() {
        replace(path, DEFAULTS.as_bytes())?;
    }
    let config = Config::load(Some(path))?;
    let Some(dat) =
        dat.map(std::path::absolute).transpose()?.filter(|it| config.dat.as_ref() != Some(it))
    else {
        return Ok(config);
    };
    let cannot = || format!("cannot set dat in {}; set it there by hand", path.display());
    let mut settings: toml_edit::DocumentMut =
        fs::read_to_string(path).with_context(cannot)?.parse().with_context(cannot)?;
    settings["dat"] = toml_edit::value(dat.to_str().with_context(cannot)?);
    replace(path, settings.to_string().as_bytes())?;
    Ok(Config { dat: Some(dat), ..config })
}

/// A service that has just stopped keeps its program open for a moment, so this tries for a while.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write =
        || path.parent().map(fs::create_dir_all).transpose().and_then(|_| fs::write(path, bytes));
    let mut written = write();
    for _ in 0..25 {
        if written.is_err() {
            thread::sleep(PAUSE);
            written = write();
        }
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn stop(service: &Service) -> Result<()> {
    if settled(service)? != ServiceState::Stopped {
        service.stop().context("cannot stop the service")?;
    }
    wait_for(service, |state| state == ServiceState::Stopped).map(drop)
}

/// Its state, once it is neither starting nor stopping.
fn settled(service: &Service) -> Result<ServiceState> {
    wait_for(service, |state| {
        ![ServiceState::StartPending, ServiceState::StopPending].contains(&state)
    })
}

fn wait_for(service: &Service, is_awaited: impl Fn(ServiceState) -> bool) -> Result<ServiceState> {
    for _ in 0..PATIENCE.as_millis() / PAUSE.as_millis() {
        let state = service.query_status()?.current_state;
        if is_awaited(state) {
            return Ok(state);
        }
        thread::sleep(PAUSE);
    }
    bail!("the service has not answered for {PATIENCE:?}")
}
