//! Reads the server's certificate and key.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::config::{Tls, read_text};

/// What shakes hands for the application `protocol`, or `None` if no certificate is configured.
pub(crate) fn acceptor(tls: &Tls, protocol: &str) -> Result<Option<TlsAcceptor>, String> {
    if tls.certificate.is_none() && tls.key.is_none() {
        return Ok(None);
    }
    let chain = read("tls.certificate", &tls.certificate, "certificate", |pem| {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().ok()?;
        (!chain.is_empty()).then_some(chain)
    })?;
    let key = read("tls.key", &tls.key, "private key without a password", |pem| {
        PrivateKeyDer::from_pem_slice(pem).ok()
    })?;
    let mut config = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| format!("tls.key cannot be used with tls.certificate: {error}"))?;
    config.alpn_protocols = vec![protocol.into()];
    Ok(Some(Arc::new(config).into()))
}

#[allow(deprecated, reason = "ring has no post-quantum exchange, but builds everywhere")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// The parser's own errors are left out, since they can quote the file.
fn read<T>(
    key: &str,
    path: &Option<PathBuf>,
    what: &str,
    parse: impl FnOnce(&[u8]) -> Option<T>,
) -> Result<T, String> {
    let path: &Path = path.as_ref().ok_or_else(|| format!("{key}: TLS needs this too"))?;
    let text = read_text(path).map_err(|error| format!("{key}: {}: {error}", path.display()))?;
    parse(text.as_bytes()).ok_or_else(|| format!("{key}: {} holds no PEM {what}", path.display()))
}
