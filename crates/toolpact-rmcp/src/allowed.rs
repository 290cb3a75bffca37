//! Checks allowed hosts and origins, since rmcp passes over one that it cannot read.

use std::{io, net::Ipv6Addr};

use http_types::uri::{Authority, Uri};

fn invalid(value: &str, expected: &str) -> io::Error {
    let message = format!("cannot allow {value:?}: expected {expected}, without a wildcard name");
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

/// Whether it is a plain name, with a number for its port if it has one.
fn is_plain(authority: &Authority) -> bool {
    let text = authority.as_str();
    let host = authority.host();
    !text.contains(['*', '@']) && (text == host || authority.port_u16().is_some())
}

pub(crate) fn host(host: &str) -> io::Result<String> {
    if host.parse::<Ipv6Addr>().is_ok() || host.parse().is_ok_and(|host| is_plain(&host)) {
        return Ok(host.to_owned());
    }
    Err(invalid(
        host,
        "a host such as `shop.example.com` or `shop.example.com:8080`",
    ))
}

/// The origin with its port written out, since rmcp reads a missing one as any port.
pub(crate) fn origin(origin: &str) -> io::Result<String> {
    let with_port = || {
        let named = origin.strip_suffix(":*");
        let uri: Uri = named.unwrap_or(origin).parse().ok()?;
        let scheme = uri.scheme_str()?;
        let authority = uri.authority()?;
        let port = match (named, authority.port_u16(), scheme) {
            (Some(_), Some(_), _) => return None,
            (None, Some(port), _) => port.to_string(),
            (None, None, "http") => "80".into(),
            (None, None, "https") => "443".into(),
            // Other schemes, such as a browser extension's, have no ports to tell apart.
            _ => "*".into(),
        };
        (is_plain(authority) && uri.path() == "/" && uri.query().is_none())
            .then(|| format!("{scheme}://{}:{port}", authority.host()))
    };
    match origin {
        "null" => Ok(origin.to_owned()),
        _ => with_port()
            .ok_or_else(|| invalid(origin, "an origin such as `https://app.example.com`")),
    }
}
