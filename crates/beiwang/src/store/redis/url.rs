//! From a `store` URL to its servers. No error quotes the URL, which may hold a password.

use std::time::Duration;

use redis::cluster::ClusterClient;
use redis::{Client, ClientTlsConfig, RedisError, TlsCertificates, parse_redis_url};

use super::connection::Servers;
use crate::store::invalid;
use crate::{Error, Result};

pub(super) fn servers(url: &str, timeout: Duration) -> Result<Servers> {
    let (scheme, rest) = url.split_once("://").ok_or_else(malformed)?;
    let (scheme, is_cluster) = scheme.strip_suffix("+cluster").map_or((scheme, false), |plain| (plain, true));
    if !matches!(scheme, "redis" | "rediss") || rest.contains('#') {
        return Err(malformed());
    }
    let (authority, tail) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (login, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let nodes: Vec<String> = hosts.split(',').map(|host| format!("{scheme}://{login}{host}{tail}")).collect();
    let certificates = certificates(&nodes[0])?;
    if scheme == "rediss" {
        // The client panics unless the choice is clear. This fails if the application has chosen.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
        let _ = rustls::crypto::ring::default_provider().install_default();
    } else if certificates.is_some() {
        return Err(invalid("certificates need rediss://"));
    }

    if is_cluster {
        if !matches!(tail.split('?').next(), Some("" | "/" | "/0")) {
            return Err(invalid("a cluster has no numbered databases"));
        }
        // One node that hangs must leave time for the others.
        let mut cluster = ClusterClient::builder(nodes).connection_timeout(timeout / 3);
        cluster = cluster.retries(3).min_retry_wait(2).max_retry_wait(10);
        if let Some(certificates) = certificates {
            cluster = cluster.certs(certificates);
        }
        return Ok(Servers::Cluster(Box::new(cluster.build().map_err(refused)?)));
    }
    let client = match (nodes.as_slice(), certificates) {
        ([node], None) => Client::open(node.as_str()),
        ([node], Some(certificates)) => Client::build_with_tls(node.as_str(), certificates),
        _ => return Err(invalid("several hosts need redis+cluster://")),
    };
    Ok(Servers::One(Box::new(client.map_err(refused)?.get_connection_info().clone())))
}

/// Reads the PEM files that the query names. The names are redis-py's, so one URL serves both.
fn certificates(node: &str) -> Result<Option<TlsCertificates>> {
    let (mut root_cert, mut client_cert, mut client_key) = (None, None, None);
    for (name, path) in parse_redis_url(node).ok_or_else(malformed)?.query_pairs() {
        let file = match &*name {
            "ssl_ca_certs" => &mut root_cert,
            "ssl_certfile" => &mut client_cert,
            "ssl_keyfile" => &mut client_key,
            _ => return Err(invalid("the URL's query takes only ssl_ca_certs, ssl_certfile and ssl_keyfile")),
        };
        *file = Some(std::fs::read(&*path).map_err(|cause| invalid(&format!("cannot read {name}: {cause}")))?);
    }
    let client_tls = match (client_cert, client_key) {
        (Some(client_cert), Some(client_key)) => Some(ClientTlsConfig { client_cert, client_key }),
        (None, None) => None,
        _ => return Err(invalid("ssl_certfile and ssl_keyfile go together")),
    };
    Ok((root_cert.is_some() || client_tls.is_some()).then_some(TlsCertificates { client_tls, root_cert }))
}

fn malformed() -> Error {
    invalid("not a URL such as redis://user:password@host:6379/0 (percent-encode / ? # in a password)")
}

fn refused(_: RedisError) -> Error {
    invalid("the URL's host, database number or certificates cannot be used (percent-encode / ? # in a password)")
}
