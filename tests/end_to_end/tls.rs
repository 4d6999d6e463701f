//! TLS and tokens, from the client and from each command that connects.

use std::path::Path;

use footfall_client::{Client, Error};
use tempfile::TempDir;

use crate::access::{SERVER, guarded};
use crate::harness::*;

/// A new self-signed certificate and its key, saved as PowerShell would, and the certificate's text.
fn certify() -> (TempDir, String) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, pem) in
        [("cert.pem", made.cert.pem()), ("key.pem", made.signing_key.serialize_pem())]
    {
        let text = format!("\u{FEFF}{}", pem.replace("\r\n", "\n").replace('\n', "\r\n"));
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    (folder, made.cert.pem())
}

fn secured(certificate: &Path, key: &Path) -> tokio::process::Command {
    let mut command = guarded();
    command.env("FOOTFALL_TLS__CERTIFICATE", certificate).env("FOOTFALL_TLS__KEY", key);
    command
}

async fn start(folder: &TempDir) -> Service {
    Service::run(secured(&folder.path().join("cert.pem"), &folder.path().join("key.pem"))).await
}

#[tokio::test]
async fn only_a_client_that_trusts_the_certificate_is_served() {
    let ((folder, pem), (_, other)) = (certify(), certify());
    let service = start(&folder).await;
    let builder = || Client::builder(&service.grpc).token(SERVER);
    let _silent = tokio::net::TcpStream::connect(&service.grpc).await.unwrap();

    enter(&builder().certificate_authority(pem).connect().await.unwrap(), PLAYER, road(1.0)).await;
    let deceived = builder().certificate_authority(other).connect().await;
    assert!(matches!(deceived, Err(Error::Connect { cause, .. }) if cause.contains("certificate")));
    let plain = soon(builder().connect_lazily().unwrap().describe()).await.unwrap_err();
    assert!(plain.to_string().contains("TLS"), "{plain:?}");
}

#[tokio::test]
async fn every_command_that_connects_takes_the_token_and_the_certificate() {
    let (folder, _) = certify();
    let service = start(&folder).await;
    let query = r#"{"op":"ground","name":"a","landblock":"0xA9B4FFFF","point":[1,1]}"#;
    std::fs::write(folder.path().join("one.jsonl"), query).unwrap();
    for args in [
        &["capture", "list"][..],
        &["replay", "one.jsonl"],
        &["load", "--movers", "4", "--seconds", "0.2", "--timeout", "100", "--budget-ms", "100000"],
    ] {
        for (token, status) in [(SERVER, 0), ("a-secret-that-nobody-has", 2)] {
            let mut command = footfall(args);
            command.args(["--server", &service.grpc, "--ca-file", "cert.pem", "--shard", "a"]);
            command.env("FOOTFALL_TOKEN", token).current_dir(folder.path());
            let output = finish(command).await;
            let said = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(status), "{args:?}: {said}");
            assert_eq!(said.contains("token is not known"), status == 2, "{args:?}: {said}");
        }
    }
}

#[tokio::test]
async fn a_certificate_that_cannot_be_used_is_named_at_the_start() {
    let ((one, _), (other, _)) = (certify(), certify());
    let [certificate, key] = ["cert.pem", "key.pem"].map(|name| one.path().join(name));
    for (certificate, key, expected) in [
        (&key, &key, "holds no PEM certificate"),
        (&certificate, &certificate, "holds no PEM private key"),
        (&certificate, &other.path().join("key.pem"), "cannot be used with tls.certificate"),
        (&certificate, &other.path().join("gone.pem"), "gone.pem"),
    ] {
        let said = String::from_utf8(finish(secured(certificate, key)).await.stderr).unwrap();
        assert!(said.contains(expected), "{said}");
    }
}
