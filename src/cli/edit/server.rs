//! The HTTP server, and the tests that every request must pass.
//!
//! Each connection has a thread of its own, so a slow one holds up no other. `oxhttp` refuses more
//! than 8 KiB of headers.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use piecewalk_core::error::{Error, Result};

use super::assets;
use super::calls::Editor;

const MAX_BODY_BYTES: u64 = 8 << 20;
/// A connection that is silent for so long is closed, with an error that a browser would take for
/// the answer to its next request. Browsers drop an idle connection after five minutes at most.
const PATIENCE: Duration = Duration::from_secs(6 * 60);
const SECRET_BYTES: usize = 16;
const SAFE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

struct Site {
    editor: Editor,
    port: u16,
    secret: String,
}

/// Gives the page's address. Port 0 stands for any free one.
pub fn start(editor: Editor, port: u16) -> Result<(String, ListeningServer)> {
    let refusal = |error: io::Error| {
        let kind = error.kind();
        Error::input(format!(
            "cannot listen on port {port}: {kind}; choose another with --port"
        ))
    };
    let site = Site {
        editor,
        port: if port == 0 {
            free_port().map_err(refusal)?
        } else {
            port
        },
        secret: new_secret()?,
    };
    let socket = (Ipv4Addr::LOCALHOST, site.port);
    let address = format!("http://127.0.0.1:{}/{}/", site.port, site.secret);
    drop_unreadable_requests();
    let server = Server::new(move |request| site.respond(request));
    let server = server.bind(socket).with_global_timeout(PATIENCE);
    Ok((address, server.spawn().map_err(refusal)?))
}

/// `oxhttp` panics on a request whose target has no path. That only closes its connection, which is
/// the right end for it, so the user is spared the report. Every other panic is still reported.
fn drop_unreadable_requests() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_unreadable = panic.location().is_some_and(|place| {
            place.file().contains("oxhttp") && place.file().ends_with("decoder.rs")
        });
        if !is_unreadable {
            report(panic);
        }
    }));
}

/// The server does not tell which port it was given, so one is found for it.
fn free_port() -> io::Result<u16> {
    let probe = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    Ok(probe.local_addr()?.port())
}

fn new_secret() -> Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::input(format!("the system gives no random numbers: {error}")))?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

impl Site {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let name = self.name_after_secret(request.uri().path());
        let Some(name) = name.filter(|_| self.is_own(request)) else {
            return refused(
                StatusCode::FORBIDDEN,
                "use the address that `piecewalk edit` printed",
            );
        };
        match *request.method() {
            Method::GET => match assets::file(&name) {
                Some((kind, text)) => response(StatusCode::OK, kind, text),
                None => refused(StatusCode::NOT_FOUND, "there is no such file"),
            },
            Method::POST => self.call(&name, request.body_mut()),
            _ => refused(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST"),
        }
    }

    fn call(&self, name: &str, body: &mut Body) -> Response<Body> {
        let mut bytes = Vec::new();
        match body.take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 <= MAX_BODY_BYTES => {}
            Ok(_) => return refused(StatusCode::PAYLOAD_TOO_LARGE, "a request has at most 8 MiB"),
            Err(_) => return refused(StatusCode::BAD_REQUEST, "the request was cut short"),
        }
        match self.editor.call(name, &bytes) {
            Ok(Some(reply)) => response(StatusCode::OK, "application/json", reply.to_string()),
            Ok(None) => refused(StatusCode::NOT_FOUND, "there is no such call"),
            Err(error) => refused(StatusCode::BAD_REQUEST, &error.to_string()),
        }
    }

    fn name_after_secret(&self, path: &str) -> Option<String> {
        let (given, name) = path.strip_prefix('/')?.split_once('/')?;
        // Every byte is compared, so that the time taken tells nothing of a guess.
        let pairs = given.bytes().zip(self.secret.bytes());
        let difference = pairs.fold(0, |all, (given, own)| all | (given ^ own));
        (difference == 0 && given.len() == self.secret.len()).then(|| name.into())
    }

    /// Another site's page sends its own `Origin`, or its own `Host` if its name leads here.
    fn is_own(&self, request: &Request<Body>) -> bool {
        let all_name_us = |name: HeaderName, scheme: &str| {
            let mut values = request.headers().get_all(name).iter();
            values.all(|value| {
                let host = value
                    .to_str()
                    .ok()
                    .and_then(|text| text.strip_prefix(scheme));
                host.is_some_and(|host| self.is_own_host(host))
            })
        };
        request.headers().contains_key(header::HOST)
            && all_name_us(header::HOST, "")
            && all_name_us(header::ORIGIN, "http://")
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }
}

fn refused(status: StatusCode, reason: &str) -> Response<Body> {
    response(status, "text/plain", reason.into())
}

/// The text is UTF-8, which the page says of itself and of all that it loads.
fn response(status: StatusCode, kind: &'static str, text: String) -> Response<Body> {
    let mut response = Response::new(text.into());
    *response.status_mut() = status;
    for (name, value) in SAFE_HEADERS
        .into_iter()
        .chain([(header::CONTENT_TYPE, kind)])
    {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}
