use footfall_client::proto::Rules;
use tokio::process::Command;

use crate::harness::*;

/// The message of a command that ends with the status for bad input.
async fn complaint(command: Command) -> String {
    let output = finish(command).await;
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn settings(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[tokio::test]
async fn the_demo_plays_every_scene_as_it_should() {
    let output = finish(footfall(&["demo"])).await;
    let story = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{story}");
    for scene in ["by the door", "Through the door", "Up the stairs", "along the wall", "pulled in"]
    {
        assert!(story.contains(scene), "{scene:?} is not in\n{story}");
    }
}

#[tokio::test]
async fn flags_override_the_environment_which_overrides_the_file() {
    let file = settings("rules = 'ace'");
    let rules = async |variable: Option<&str>, flags: &[&str]| {
        let mut command = serve(flags);
        command.arg("--config").arg(file.path()).envs(variable.map(|v| ("FOOTFALL_RULES", v)));
        let service = Service::run(command).await;
        service.client.describe().await.unwrap().world.unwrap().rules()
    };
    assert_eq!(rules(None, &[]).await, Rules::Ace);
    assert_eq!(rules(Some("retail"), &[]).await, Rules::Retail);
    assert_eq!(rules(Some("retail"), &["--rules", "ace"]).await, Rules::Ace);
}

#[tokio::test]
async fn a_bad_setting_is_named() {
    let file = settings("[limits]\nobjcts = 5");
    let path = file.path().to_str().unwrap();
    let message = complaint(serve(&["--config", path])).await;
    assert!(message.contains(path) && message.contains("`limits.objcts`"), "{message}");

    for (variable, value, named) in [
        ("FOOTFALL_LIMITS__WORLDS", "many", "FOOTFALL_LIMITS__WORLDS"),
        ("FOOTFALL_LIMITS__WRLDS", "5", "FOOTFALL_LIMITS__WRLDS"),
        ("FOOTFALL_LOG__LEVEL", "loud", "log.level"),
    ] {
        let mut command = serve(&[]);
        command.env(variable, value);
        let message = complaint(command).await;
        assert!(message.contains(named), "{message}");
    }
}

#[tokio::test]
async fn the_variables_that_kubernetes_sets_do_not_stop_it() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_PORT", "tcp://footfall:7420");
    assert_eq!(Service::run(command).await.get("/readyz").await.0, 200);
}

#[tokio::test]
async fn a_folder_without_the_files_or_a_port_in_use_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let message = complaint(serve(&["--dat", empty.path().to_str().unwrap()])).await;
    assert!(message.contains("client_portal.dat"), "{message}");

    let first = Service::start().await;
    let second = footfall(&["serve", "--listen", &first.grpc, "--http", "127.0.0.1:0"]);
    assert!(complaint(second).await.contains(&format!("cannot listen on {}", first.grpc)));
}
